/** What decides how a number or a date is read. */
export interface LocaleContext {
  /** The page's declared language, then the browser's locale. A page may format its values by either. */
  locales: readonly string[];
  /** Other numbers and dates on the page. */
  samples?: readonly string[];
  /** The other cells of the value's column, which share its format. */
  peers?: readonly string[];
}

/** Their month names and multipliers are recognised on every page, because pages often declare the wrong language. */
export const SUPPORTED_LOCALES = 'en en-GB en-IN de fr es pt pt-PT it nl pl tr ru ja ko zh zh-Hant'.split(' ');
export const MAX_VALUE_LENGTH = 200;
const MAX_SAMPLE_COUNT = 500;
const MAX_CACHE_SIZE = 200;

/** Returns the valid locales of `context`, or `en-US`. Pages declare anything as their language. */
export function listLocales({ locales }: LocaleContext): string[] {
  const valid = locales.flatMap((locale) => {
    try {
      return Intl.NumberFormat.supportedLocalesOf(locale.replaceAll('_', '-'));
    } catch {
      return [];
    }
  });
  return valid.length > 0 ? [...new Set(valid)] : ['en-US'];
}

/** Caches `compute` by locale. `Intl` formatters are slow to construct. */
export function memoizeByLocale<Result>(compute: (locale: string) => Result): (locale: string) => Result {
  const cache = new Map<string, Result>();
  return (locale) => {
    if (cache.size >= MAX_CACHE_SIZE) cache.clear();
    if (!cache.has(locale)) cache.set(locale, compute(locale));
    return cache.get(locale) as Result;
  };
}

/** Returns the distinct runs of digits and separators in `text`, for `LocaleContext.samples`. */
export function collectFormatSamples(text: string): string[] {
  const samples = new Set(text.match(/(?<![\p{L}\d.,])\d{1,15}(?:[.,/-]\d{1,4}){1,5}(?!\d)/gu));
  return [...samples].slice(0, MAX_SAMPLE_COUNT);
}

/** Unicode encodes each script's digits consecutively from zero, so a digit's value is its offset in that run. */
function toAsciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let offset = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - offset - 1))) offset++;
  return String(offset % 10);
}

/** Returns `text` with ASCII digits, minus signs and apostrophes, and without direction marks or superscripts. */
export function normalizeDigits(text: string): string {
  return text
    .replace(/[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069²³¹]/g, '')
    .normalize('NFKC')
    .replace(/(?![0-9])\p{Nd}/gu, toAsciiDigit)
    .replace(/[−–‒‐]/g, '-')
    .replace(/[’ʼ٬]/g, "'");
}
