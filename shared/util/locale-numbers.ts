import { listLocales, type LocaleContext, MAX_VALUE_LENGTH, normalizeDigits } from './locale-context';
import { getHomeGroupSeparators, getMultiplier, getNumberConventions } from './number-conventions';

const DIGITS = /(?:(?<![\p{L}\d.,])[.,])?(?:\d{1,3}(?: \d{3})+(?!\d)|\d+)(?:[.,'٫]\d+)*/gu;
const GROUPED = /^[1-9]\d{0,2}(?:([., '])\d{3}(?:\1\d{3})*|(?:,\d{2})+,\d{3})$/;
/** One separator before three digits is a group separator in some locales and a decimal mark in others. */
const AMBIGUOUS = /^[1-9]\d{0,2}([.,])\d{3}$/;
const IP_ADDRESS = /^[12]?\d{1,2}(\.[0-2]\d\d){3}$/;
const CURRENCY = String.raw`(?:\p{L}{0,3}\p{Sc}\p{Lu}{0,3}|\p{L}{1,4}\.?|%)`;
const MINUS_BEFORE = new RegExp(String.raw`(?:^|[^\p{L}\d-])-(?:${CURRENCY} ?)?$|^- (?:${CURRENCY} ?)?$`, 'u');
const MINUS_AFTER_CURRENCY = /(?:\p{Sc}|^\p{L}{1,4}\.?|(?<!\p{L})\p{Lu}{3}) ?-$|^\p{Sc} - $/u;
const MINUS_AFTER = /^(?:-(?: ?\p{Sc})?|(?: ?\p{Sc})? ?-)$/u;
const OPENING_BRACKET = new RegExp(String.raw`\( ?(?:${CURRENCY} ?)?$`, 'u');
const CLOSING_BRACKET = new RegExp(String.raw`^(?: ?${CURRENCY})? ?\)`, 'u');
/** A bound, an estimate or a direction: the digits alone are not the value. */
const QUALIFIER_BEFORE = new RegExp(String.raw`[<>≤≥~≈±▼▽↓↘] ?(?:${CURRENCY} ?)?$`, 'u');
const QUALIFIER_AFTER = /^(?:\+|(?: ?\p{Sc})? ?(?:[CD][Rr])(?!\p{L})| ?%? ?[▼▽↓↘])/u;
/** Japanese accounts mark a negative amount with a triangle. Elsewhere it marks a rise. */
const TRIANGLE_BEFORE = /[▲△] ?\p{Sc}?$/u;
const WORD_AFTER = /^ ?([\p{sc=Han}\p{sc=Hangul}]|\p{L}+)/u;
const CONTEXT_LENGTH = 16;

export interface ParsedNumber {
  value: number;
  /** It has a multiplier, as in `1.2K`, so the exact figure is not on the page. */
  isRounded: boolean;
}

interface Occurrence {
  before: string;
  digits: string;
  after: string;
}

const getOtherMark = (mark: string): string => (mark === '.' ? ',' : '.');

function parseDigits(digits: string, decimal: string): number | null {
  const [whole = '', fraction = '0', ...rest] = digits.replace('٫', decimal).split(decimal);
  if (rest.length > 0 || !/^\d+$/.test(fraction) || !(/^\d*$/.test(whole) || GROUPED.test(whole))) return null;
  const value = Number(`${whole.replace(/\D/g, '')}.${fraction}`);
  return value <= Number.MAX_SAFE_INTEGER ? value : null;
}

/** Returns the decimal marks that `samples` prove. With `isStrict`, only by a sample that has several separators. */
function listProvenMarks(samples: readonly string[] = [], isStrict = false): Set<string> {
  const marks = samples
    .flatMap((sample) => normalizeDigits(sample).match(DIGITS) ?? [])
    .filter((digits) => !IP_ADDRESS.test(digits) && (!isStrict || /\D\d+\D/.test(digits)))
    .map((digits) => ['.', ','].filter((mark) => parseDigits(digits, mark) !== null));
  return new Set(marks.filter((possible) => possible.length === 1).flat());
}

/** For digits such as `12.345`: whether `separator` groups thousands. Null if both readings remain possible. */
function isGroupSeparator(separator: string, { before, after }: Occurrence, context: LocaleContext): boolean | null {
  const byPeers = listProvenMarks(context.peers);
  if (byPeers.size === 1) return !byPeers.has(separator);
  const [prefix] = /(?<![\p{L}\p{Sc}])[\p{L}\p{Sc}]+(?= ?-?$)/u.exec(before) ?? [];
  const [suffix] = /(?<=^ ?)[\p{L}\p{Sc}]+/u.exec(after) ?? [];
  const symbol = prefix ?? suffix ?? '';
  // These symbols are written in every locale's format. Any other keeps the format of its own country.
  if (symbol.length > 0 && symbol.length <= 3 && !/^[$€£¥]$/.test(symbol)) {
    const separators = getHomeGroupSeparators(symbol);
    if (separators.size === 1 && separators.has(separator)) return true;
  }
  const possible = listLocales(context)
    .map(getNumberConventions)
    .filter(({ decimal, group }) => decimal === separator || group === separator);
  const byPosition = possible.filter(({ isCurrencyFirst }) => isCurrencyFirst === (prefix !== undefined));
  const conventions = /\p{Sc}/u.test(symbol) && byPosition.length > 0 ? byPosition : possible;
  const readings = new Set(conventions.map(({ group }) => group === separator));
  // A page's fixed text and its data may be formatted differently, so its other numbers never prove three decimals.
  const proven = listProvenMarks(context.samples, readings.size === 1);
  const [provesGroup, provesDecimal] = [proven.has(getOtherMark(separator)), proven.has(separator)];
  if (provesGroup && !provesDecimal) return true;
  if (readings.size !== 1) return null;
  return readings.has(true) ? (provesDecimal && !provesGroup ? null : true) : provesGroup ? null : false;
}

function parseMagnitude(occurrence: Occurrence, context: LocaleContext): number | null {
  const { before, digits, after } = occurrence;
  const separator = AMBIGUOUS.exec(digits)?.[1];
  if (separator) {
    const isGroup = isGroupSeparator(separator, occurrence, context);
    return isGroup === null ? null : parseDigits(digits, isGroup ? getOtherMark(separator) : separator);
  }
  const [, mark] = /^\d*([.,])\d+$/.exec(digits) ?? [];
  // Where nothing uses that mark, `1,5` is as likely a list as a number.
  const isForeign =
    mark !== undefined &&
    !/\p{Sc}|%/u.test(before.slice(-2) + after.slice(0, 2)) &&
    !listLocales(context).some((locale) => getNumberConventions(locale).decimal === mark) &&
    !listProvenMarks([...(context.samples ?? []), ...(context.peers ?? [])].filter((other) => other !== digits)).has(
      mark,
    );
  return isForeign ? null : (parseDigits(digits, '.') ?? parseDigits(digits, ','));
}

/** Applies the multiplier and the minus sign. Brackets are left to the caller. */
function parseOccurrence(occurrence: Occurrence, context: LocaleContext): ParsedNumber | null {
  const { before, after } = occurrence;
  const magnitude = parseMagnitude(occurrence, context);
  if (magnitude === null || QUALIFIER_BEFORE.test(before) || QUALIFIER_AFTER.test(after)) return null;
  const locales = listLocales(context);
  const word = WORD_AFTER.exec(after)?.[1];
  const factor = word ? getMultiplier(word, locales, /\p{Sc}/u.test(before.slice(-3) + after)) : 1;
  const triangleSigns = new Set(TRIANGLE_BEFORE.test(before) ? locales.map((locale) => locale.startsWith('ja')) : []);
  // Spanish counts in "mil millones".
  const secondWord = factor === 1 ? undefined : /^ ?\p{L}+\.? (\p{L}+)/u.exec(after)?.[1];
  const hasTwoMultipliers = secondWord !== undefined && getMultiplier(secondWord, locales, true) !== 1;
  if (factor === null || hasTwoMultipliers || triangleSigns.size > 1) return null;
  const isNegative =
    MINUS_BEFORE.test(before) ||
    MINUS_AFTER_CURRENCY.test(before) ||
    MINUS_AFTER.test(after) ||
    triangleSigns.has(true);
  const value = factor === 1 ? magnitude : Number((magnitude * factor).toPrecision(15));
  return { value: isNegative && value !== 0 ? -value : value, isRounded: factor !== 1 };
}

/**
 * Parses the one number in `text`. `12%` is 12 and `($5)` is -5. Returns null if there is none or several, if two
 * readings are possible, or if a sign or bracket beside the digits is left unexplained.
 */
export function parseNumber(text: string, context: LocaleContext): ParsedNumber | null {
  if (text.length > MAX_VALUE_LENGTH) return null;
  const normalized = normalizeDigits(text).trim();
  const [match, second] = normalized.matchAll(DIGITS);
  if (!match || second) return null;
  const [digits] = match;
  const [before, after] = [normalized.slice(0, match.index), normalized.slice(match.index + digits.length)];
  const parsed = parseOccurrence({ before, digits, after }, context);
  if (!parsed || parsed.value === 0) return parsed;
  // A dash after a label may be a minus sign or punctuation.
  if (parsed.value > 0 && /-[^\p{L}]{0,3}$/u.test(before)) return null;
  if (!/[()[\]]/.test(before.slice(-5) + after.slice(0, 5))) return parsed;
  if (/^(?:\p{Sc} ?|\p{Lu}{3} )?\([^()]*\)(?: ?\p{Sc}| ?%)?$/u.test(normalized))
    return { ...parsed, value: -Math.abs(parsed.value) };
  const isCountAfterLabel = /\p{L} ?\($/u.test(before) && /^\d+$/.test(digits) && after === ')';
  const isBracketElsewhere = !/[([] ?\p{Sc}? ?$/u.test(before) && !/^ ?\p{Sc}?[)\]]/u.test(after);
  return isCountAfterLabel || isBracketElsewhere ? parsed : null;
}

/** Yields each number that stands by itself in `text`: not a part of a date, a time or a code such as `A12`. */
export function* findNumbers(text: string, context: LocaleContext): Generator<{ raw: string; value: number }> {
  const source = normalizeDigits(text);
  for (const match of source.matchAll(DIGITS)) {
    const [digits] = match;
    const end = match.index + digits.length;
    const before = source.slice(Math.max(0, match.index - CONTEXT_LENGTH), match.index).replace(/.*[\n\t]/s, '');
    const after = source.slice(end, end + CONTEXT_LENGTH).replace(/[\n\t].*/s, '');
    const isAfterCurrency = /(?:^|[^A-Za-z])(?:[A-Z]{3}|R[pMs]?|kr)$/.test(before);
    if ((/(?:\d[-/:]|[A-Za-z][-_]?)$/.test(before) && !isAfterCurrency) || /^[-/:]\d/.test(after)) continue;
    const parsed = parseOccurrence({ before, digits, after }, context);
    if (!parsed) continue;
    const { value } = parsed;
    const raw = digits + (parsed.isRounded ? (WORD_AFTER.exec(after)?.[0] ?? '') : '');
    const isBracketed = OPENING_BRACKET.test(before) && CLOSING_BRACKET.test(after);
    // Brackets mean a loss in accounts, and nothing in `Inbox (12)`.
    if (isBracketed && /[.,\p{Sc}]/u.test(before.slice(-1) + digits))
      yield { raw: `(${raw})`, value: -Math.abs(value) };
    if (!isBracketed || /\p{L} ?\(\p{Sc}? ?$/u.test(before) || /^\d+$/.test(digits))
      yield { raw: value < 0 ? `-${raw}` : raw, value };
  }
}
