import { maskDates } from '#shared/util/locale-dates';
import { normalise } from '../dom';

const MAX_LABEL_LENGTH = 60;
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const UNITS = /^(k|m|b|bn|mio|mrd|kr|zł|kč|ft|lei|fr|r|rs|us|ca|au?|nz|hk|mx|am|pm|utc|t|z|円|元|원|年|月|日|万|руб)$/i;
const MONTHS =
  /^(jan(uary?)?|feb(ruary?)?|mar(ch)?|märz|apr(il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(ust)?|sep(t|tember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)$/i;
const FILLERS = new Set('a an the my your our of for please now change'.split(' '));
const PERIODS = new RegExp(
  String.raw`(?<!\p{L})(${[
    String.raw`(?<!\d)\d+ (?:hours|days|weeks|months|tage|jours|días|dias)|q[1-4]`,
    'today|yesterday|tomorrow|daily|weekly|monthly|yearly|annual|week|month|quarter|year|lifetime|all time|last|previous',
    'heute|gestern|woche|monat|jahr|aujourd|hier|semaine|mois|année|hoy|ayer|semana|mes|año|hoje|ontem|mês|oggi|ieri',
  ].join('|')})(?!\p{L})`,
  'gu',
);
const PLACEHOLDER =
  /^(?:[-–—−_.…·•*\s\p{Sc}%]*|nan|undefined|null|(?:loading|fetching|calculating|please wait|wird geladen|lädt|laden|chargement|cargando|carregando|caricamento|загрузка|読み込み中|加载中)(?:[\p{L} ]{0,30}(?:…|\.{3})|[.…\s]*))$/iu;

export function isCurrencyCode(word: string): boolean {
  return CURRENCIES.has(word);
}

let currencySymbols: Set<string> | undefined;

/** Whether `word` is a symbol such as `Rp` or `zł`. The set takes some milliseconds to build, so few words get that far. */
function isCurrencySymbol(word: string): boolean {
  if (word.length < 2 || word.length > 3) return false;
  currencySymbols ??= new Set(
    CURRENCIES.values().map((currency) => {
      const parts = new Intl.NumberFormat('en', {
        style: 'currency',
        currency,
        currencyDisplay: 'narrowSymbol',
      }).formatToParts(1);
      return parts.find(({ type }) => type === 'currency')?.value ?? '';
    }),
  );
  return currencySymbols.has(word);
}

/** Drops case, and what decorates the edges of a name: colons, asterisks, arrows and pictures. */
export function fold(text: string): string {
  const plain = normalise(text).toLowerCase().replaceAll('’', "'");
  return plain.replace(/^[^\p{L}\p{N}(#%+\p{Sc}-]+/u, '').replace(/[^\p{L}\p{M}\p{N})#%+\p{Sc}]+$/u, '') || plain;
}

export function sameText(a: string | undefined, b: string | undefined): boolean {
  return fold(a ?? '') === fold(b ?? '');
}

/** Keys are data, so nothing in them is decoration. */
export function sameKey(a: string | undefined, b: string | undefined): boolean {
  return normalise(a ?? '').toLowerCase() === normalise(b ?? '').toLowerCase();
}

export function withoutCount(text: string): string {
  return text.replace(/(?<!\s)\s*\(\d[\d,.]*\+?\)$/, '');
}

export function wordsOf(text: string): string[] {
  const withoutCurrency = text.replace(/\((\p{Sc}|[A-Z]{3})\)/u, (whole, unit: string) =>
    unit.length === 1 || isCurrencyCode(unit) ? '' : whole,
  );
  return (
    fold(withoutCurrency)
      .replaceAll("'s", '')
      .match(/[\p{L}\p{M}\p{N}#+]+|%/gu) ?? []
  )
    .map((word) => word.replace(/(?<=\p{L}{3})s$/u, ''))
    .filter((word, index) => !FILLERS.has(word) || (index === 0 ? word === 'change' || word === 'now' : word === 'a'));
}

/** The words of an output's name, such as `daily_budget` or `dailyBudget`. */
export function wordsOfName(name: string): string[] {
  return wordsOf(name.replaceAll(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' '));
}

/** "Spend today" and "Today's spend", or "Save" and "Save changes". A word more or less may change the meaning. */
export function sameWords(a: string, b: string): boolean {
  if (sameText(a, b)) return true;
  // With a direction or a ratio, order is meaning.
  const ordered = /\b(to|from|per|by|into|vs)\b|[/→]/i.test(a);
  const spell = (text: string): string => (ordered ? wordsOf(text) : wordsOf(text).toSorted()).join(' ');
  return spell(a) !== '' && spell(a) === spell(b);
}

/** One wording only adds words to the other, and none of them names a period. */
export function extendsWording(a: string, b: string): boolean {
  const [shorter = [], longer = []] = [wordsOf(a), wordsOf(b)].toSorted((x, y) => x.length - y.length);
  return shorter.length > 0 && shorter.every((word) => longer.includes(word)) && periodOf(a) === periodOf(b);
}

export function periodOf(text = ''): string {
  return (text.toLowerCase().match(PERIODS) ?? []).join(' ');
}

/** Whether a heading says that what stands under it is not the account's own, present data. */
export function namesSamples(heading = ''): boolean {
  return /\b(example|sample|demo|preview|forecast|projected|benchmark|beispiel|exemple|ejemplo)s?\b/i.test(heading);
}

/** An amount, a percentage, a date or a time, with no other words. */
export function isFigure(text: string): boolean {
  const mayHoldDate = text.length <= MAX_LABEL_LENGTH && /\d{4}/.test(text);
  const words = (mayHoldDate ? maskDates(text) : text).match(/\p{L}+/gu) ?? [];
  return (
    /\p{Nd}/u.test(text) &&
    words.every(
      (word) =>
        isCurrencyCode(word) || UNITS.test(word) || MONTHS.test(word) || (words.length === 1 && isCurrencySymbol(word)),
    )
  );
}

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

export function isWording(text: string): boolean {
  return text.length <= MAX_LABEL_LENGTH && /\p{L}/u.test(text) && !isFigure(text) && !isPlaceholder(text);
}

export function withoutColon(text: string): string {
  return text.replace(/(?<!\s)\s*[:：]\s*$/, '');
}
