import { findNumbers } from '#shared/util/locale-numbers';
import { showsText } from '../result';

/** Whether a page's text shows what was entered. A number may have been formatted. */
export function showsEnteredText(pageText: string, entered: string): boolean {
  if (showsText(pageText, entered)) return true;
  if (!/^-?\d+([.,]\d+)?$/.test(entered.trim())) return false;
  const expected = Number(entered.replace(',', '.'));
  return ['en', 'de'].some((locale) =>
    findNumbers(pageText, { locales: [locale] }).some(({ value }) => value === expected),
  );
}
