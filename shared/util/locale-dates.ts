import {
  listLocales,
  type LocaleContext,
  MAX_VALUE_LENGTH,
  memoizeByLocale,
  normalizeDigits,
  SUPPORTED_LOCALES,
} from './locale-context';

type DateOrder = 'day' | 'month' | 'year';
type DateParts = [year: number, month: number, day: number];

const OPTIONS = { timeZone: 'UTC', calendar: 'gregory', numberingSystem: 'latn' } as const;
const DATE = new RegExp(
  String.raw`(?<!\d)(?:` +
    [
      String.raw`\d{4} ?[-/.年년] ?\d{1,2} ?[-/.月월] ?\d{1,2}[日일]?`,
      String.raw`\d{2}\. \d{1,2}\. \d{1,2}\.`,
      String.raw`\d{1,2}(?:[-/]\d{1,2}[-/]|\. ?\d{1,2}\. ?)(?:\d{4}|\d{2})`,
      String.raw`\d{1,2}(?:st|nd|rd|th|er|o|\.)?[ -](?:de |of )?\p{L}{3,12}\.?,?[ -](?:del? )?\d{4}(?: ?[гr]\.?(?!\p{L}))?`,
      String.raw`(?<!\p{L})\p{L}{3,12}\.? \d{1,2}(?:st|nd|rd|th)?,? \d{4}`,
    ].join('|') +
    String.raw`)(?!\d)`,
  'gu',
);

function toMonthKey(word: string): string {
  return word
    .normalize('NFD')
    .replace(/[\p{M}.]/gu, '')
    .toLowerCase()
    .replaceAll('ı', 'i');
}

const getMonthNumbers = memoizeByLocale((locale): Map<string, number> => {
  const months = new Map([['sept', 9]]);
  for (const month of ['long', 'short'] as const) {
    // Slavic months are spelled one way alone and another beside a day.
    for (const day of [undefined, 'numeric'] as const) {
      const format = new Intl.DateTimeFormat(locale, { ...OPTIONS, month, day });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find((part) => part.type === 'month');
        if (name) months.set(toMonthKey(name.value), index + 1);
      }
    }
  }
  return months;
});

/** Returns the months that `name` can mean: in `locales` or English, and failing those in any supported language. */
function listMonths(name: string, locales: readonly string[]): number[] {
  const lookUp = (each: readonly string[]): number[] =>
    each.flatMap((locale) => getMonthNumbers(locale).get(toMonthKey(name)) ?? []);
  const months = lookUp([...locales, 'en']);
  return months.length > 0 ? months : lookUp(SUPPORTED_LOCALES);
}

/** Returns `text` with each whole date, in any supported language, replaced by a digit. */
export function maskDates(text: string): string {
  return normalizeDigits(text).replace(DATE, (raw) => {
    const [monthName] = /\p{L}{3,}/u.exec(raw) ?? [];
    return monthName && listMonths(monthName, []).length === 0 ? raw : '0';
  });
}

/** The first field of a locale's numeric dates, and the character after it. */
const getNumericFormat = memoizeByLocale((locale): { order: DateOrder; separator: string } => {
  const [first, second] = new Intl.DateTimeFormat(locale, OPTIONS).formatToParts(0);
  return { order: first?.type as DateOrder, separator: normalizeDigits(second?.value ?? '').charAt(0) };
});

function formatIsoDate([year, month, day]: DateParts): string | null {
  const date = new Date(Date.UTC(year, month - 1, day));
  const isValid = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return isValid ? date.toISOString().slice(0, 10) : null;
}

function parseNumericDate(raw: string, order: DateOrder): string | null {
  const [first = 0, second = 0, third = 0] = (raw.match(/\d+/g) ?? []).map(Number);
  if (order === 'year') return third < 100 ? formatIsoDate([2000 + first, second, third]) : null;
  const year = third >= 100 ? third : third + (third < 70 ? 2000 : 1900);
  return formatIsoDate(order === 'month' ? [year, first, second] : [year, second, first]);
}

/** Returns the orders that `samples` with this separator prove, by a day above 12. */
function listProvenOrders(samples: readonly string[] = [], separator: string): DateOrder[] {
  const orders = samples
    .flatMap((sample) => sample.match(/(?<![\d./-])\d{1,2}[-/.]\d{1,2}[-/.]\d{4}(?!\d)/g) ?? [])
    .filter((raw) => raw.includes(separator))
    .map((raw) => (['day', 'month'] as const).filter((order) => parseNumericDate(raw, order)));
  return [...new Set(orders.filter((possible) => possible.length === 1).flat())];
}

/** Returns every date that `raw` can mean in `context`. */
function listReadings(raw: string, context: LocaleContext): (string | null)[] {
  const locales = listLocales(context);
  const [first = 0, second = 0, third = 0] = (raw.match(/\d+/g) ?? []).map(Number);
  const [monthName] = /\p{L}{3,}/u.exec(raw) ?? [];
  if (monthName) {
    return listMonths(monthName, locales).map((month) => formatIsoDate([second, month, first]));
  }
  if (/^\d{4}/.test(raw)) return [formatIsoDate([first, second, third])];
  const separator = /\D/.exec(raw)?.[0] ?? '';
  const formats = locales.map(getNumericFormat);
  const printing = formats.filter((format) => format.separator === separator);
  const parse = (orders: readonly DateOrder[]): string[] =>
    orders.flatMap((order) => parseNumericDate(raw, order) ?? []);
  // No locale writes the month first between dots.
  const orders = (printing.length > 0 ? printing : formats).map(({ order }) =>
    order === 'month' && separator === '.' ? 'day' : order,
  );
  const isYearFirst = orders.includes('year') && third < 100;
  const byValue = parse(['day', 'month']);
  if (!isYearFirst && new Set(byValue).size === 1) return byValue;
  const byPeers = listProvenOrders(context.peers, separator);
  const proven = byPeers.length > 0 ? byPeers : listProvenOrders(context.samples, separator);
  if (proven.length > 0 && !isYearFirst) return parse(proven);
  return parse(orders);
}

/** Yields each whole calendar date in `text` that has one reading, as `YYYY-MM-DD`. */
export function* findDates(text: string, context: LocaleContext): Generator<{ raw: string; value: string }> {
  for (const [raw] of normalizeDigits(text).matchAll(DATE)) {
    const [value, other] = new Set(listReadings(raw, context));
    if (value && other === undefined) yield { raw, value };
  }
}

/** Parses the one date in `text` as `YYYY-MM-DD`. Returns null if there is none or several, or two readings are possible. */
export function parseDate(text: string, context: LocaleContext): string | null {
  if (text.length > MAX_VALUE_LENGTH || (normalizeDigits(text).match(DATE)?.length ?? 0) > 1) return null;
  const [date] = findDates(text, context);
  return date?.value ?? null;
}
