import { memoizeByLocale, SUPPORTED_LOCALES } from './locale-context';

/** Newspaper abbreviations that `Intl` does not print. */
const INFORMAL_MULTIPLIERS = { k: 1e3, tsd: 1e3, 千: 1e3, mn: 1e6, mm: 1e6, bn: 1e9 };
const PLURAL_SAMPLES = [1, 1.5, 2, 5];

export interface NumberConventions {
  decimal: string;
  group: string;
  isCurrencyFirst: boolean;
}

export const getNumberConventions = memoizeByLocale((locale): NumberConventions => {
  const options = { numberingSystem: 'latn', style: 'currency', currency: 'EUR' } as const;
  const parts = new Intl.NumberFormat(locale, options).formatToParts(1_234_567.5);
  const findPart = (type: string): string => parts.find((part) => part.type === type)?.value ?? '';
  return { decimal: findPart('decimal'), group: findPart('group'), isCurrencyFirst: parts[0]?.type === 'currency' };
});

/** The compact suffixes of a locale, such as `K` or `Mio`, with their factors. */
const getMultipliers = memoizeByLocale((locale): Map<string, number> => {
  const multipliers = new Map<string, number>();
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(locale, { notation: 'compact', compactDisplay, numberingSystem: 'latn' });
    for (let exponent = 3; exponent <= 12; exponent++) {
      for (const sample of PLURAL_SAMPLES) {
        const parts = format.formatToParts(sample * 10 ** exponent);
        const suffixes = parts.filter(({ type }) => type === 'compact');
        const integer = parts.flatMap(({ type, value }) => (type === 'integer' ? value : [])).join('');
        if (integer === String(Math.trunc(sample)) && suffixes.length === 1)
          multipliers.set(suffixes[0]?.value.replace(/\.$/, '') ?? '', 10 ** exponent);
      }
    }
  }
  return multipliers;
});

const listMultiplierWords = memoizeByLocale(
  (locale): Set<string> =>
    new Set(
      [locale, ...SUPPORTED_LOCALES]
        .flatMap((each) => [...getMultipliers(each).keys(), ...Object.keys(INFORMAL_MULTIPLIERS)])
        .map((word) => word.toLowerCase()),
    ),
);

/** Returns the factor that `word` stands for: 1 if it is no multiplier, and null if it may mean several things. */
export function getMultiplier(word: string, locales: string[], hasCurrency: boolean): number | null {
  const lowerWord = word.toLowerCase();
  if (!locales.some((locale) => listMultiplierWords(locale).has(lowerWord))) return 1;
  // Without a currency these are also metres, minutes, bytes, tonnes or litres.
  if (!hasCurrency && /^(m|mm|mn|[bBtTlL])$/.test(word)) return null;
  const factors = new Set(
    locales
      .flatMap((locale) => [...getMultipliers(locale), ...Object.entries(INFORMAL_MULTIPLIERS)])
      .flatMap(([suffix, factor]) => (suffix.toLowerCase() === lowerWord ? factor : [])),
  );
  return factors.size === 1 ? ([...factors][0] ?? null) : null;
}

let groupSeparatorsBySymbol: Map<string, Set<string>> | undefined;

/** Returns the group separators of the countries whose own currency symbol is `symbol`, such as `.` for `Rp`. */
export function getHomeGroupSeparators(symbol: string): ReadonlySet<string> {
  if (!groupSeparatorsBySymbol) {
    groupSeparatorsBySymbol = new Map();
    for (const currency of Intl.supportedValuesOf('currency')) {
      // A currency's code starts with its country's.
      const locale = new Intl.Locale(`und-${currency.slice(0, 2)}`).maximize();
      const parts = new Intl.NumberFormat(locale, { style: 'currency', currency }).formatToParts(1e7);
      const [own = '', group = ''] = ['currency', 'group'].map(
        (type) => parts.find((part) => part.type === type)?.value,
      );
      groupSeparatorsBySymbol.set(own, (groupSeparatorsBySymbol.get(own) ?? new Set<string>()).add(group));
    }
  }
  return groupSeparatorsBySymbol.get(symbol) ?? new Set();
}
