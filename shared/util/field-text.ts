const PLAIN_NUMBER = /^[^\p{L}\d]{0,3}\d[\d.,' \u00a0\u202f]*[^\p{L}\d]{0,3}$/u;
/** A mask may put a country code before what is typed. */
const MAX_MASK_PREFIX_LENGTH = 3;

const keepAlphanumeric = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The values that `text` has with either decimal mark. A separator before exactly three digits may group thousands. */
function listNumbers(text: string): number[] {
  const sign = /[-−]/.test(text) ? -1 : 1;
  const digits = text.replace(/[^\d.,]/g, '');
  const [, whole = digits, fraction = ''] = /^(.*)[.,](\d*)$/.exec(digits) ?? [];
  const asDecimal = Number(`${whole.replace(/\D/g, '')}.${fraction}0`);
  return [asDecimal, ...(fraction.length === 3 ? [Number(digits.replace(/\D/g, ''))] : [])].map(
    (value) => sign * value,
  );
}

/** Whether a field that shows `actual` holds `expected`, whatever a mask or an editor has done to its formatting. */
export function holdsText(actual: string, expected: string): boolean {
  if (actual === expected) return true;
  const [actualCore, expectedCore] = [keepAlphanumeric(actual), keepAlphanumeric(expected)];
  const isCode = /^0\d/.test(expectedCore) && !/[.,]/.test(expected);
  if (PLAIN_NUMBER.test(actual.trim()) && PLAIN_NUMBER.test(expected.trim()) && !isCode && expectedCore.length < 10) {
    const [expectedNumber] = listNumbers(expected).toReversed();
    return listNumbers(actual).some((value) => value === expectedNumber || value === listNumbers(expected)[0]);
  }
  const hasMaskPrefix = actual.startsWith('+') && actualCore.length - expectedCore.length <= MAX_MASK_PREFIX_LENGTH;
  return actualCore === expectedCore || (hasMaskPrefix && expectedCore !== '' && actualCore.endsWith(expectedCore));
}

/** Whether the lines that a code editor has drawn include the end of `expected`, where its cursor is. */
export function editorShowsText(drawn: string, expected: string): boolean {
  return keepAlphanumeric(drawn).includes(keepAlphanumeric(expected.trimEnd().split('\n').at(-1) ?? ''));
}

/** Returns `text` from its first digit to its last. */
export function getDigits(text: string): string {
  return text.replace(/^\P{Nd}+|\P{Nd}+$/gu, '');
}
