import type { CollectionPage } from '#shared/model/collection';
import { textOf } from '../../page/dom';
import { piecesOf, precedes } from '../../page/routine/pieces';
import { headerRowsOf } from '../../page/routine/tables';
import type { Collection } from './collections';
import { PAGE_WORD, ROW_NOUN } from './paging-words';

const MAX_STATEMENT_LENGTH = 160;
const INTEGER = /\d{1,3}(?:[,.\u00a0\u202f']\d{3})+(?!\d)|\d+/g;
/** A total with a qualifier, as in `1–10 of more than 10` or `1–10 of 100+`. */
const ESTIMATE = /^[\d.,]+ (?!out of)\p{L}+ \p{L}\D*\d|\d\+|[>~]/u;

export type StatedTotal = NonNullable<CollectionPage['total']>;

/** Reads `1–25 of 80`, in any language, by its numbers: the range must have as many rows as the page. */
function parseStatedTotal(text: string, rowCount: number): StatedTotal | undefined {
  const matches = [...text.matchAll(INTEGER)];
  const numbers = matches.map(([digits]) => Number(digits.replace(/\D/g, '')));
  for (const [index, from] of numbers.entries()) {
    const [to = -1, start, end] = [numbers[index + 1], matches[index], matches[index + 1]];
    const between = text.slice((start?.index ?? 0) + (start?.[0].length ?? 0), end?.index);
    const total = numbers[index + 2] ?? numbers[index - 1] ?? -1;
    const isRange = to - from + 1 === rowCount && /^ ?(?:[-–—~〜]|\p{L}{1,4}) ?$/u.test(between);
    const isYear = total > 1990 && total < 2100 && !ROW_NOUN.test(text) && !/ of /.test(text);
    if (isRange && total >= to && !isYear && !/\d[-/.]\d+[-/.]\d/.test(text))
      return { counts: [total], isCertain: !ESTIMATE.test(text.slice(end?.index)) };
  }
  const [first = -1, second = -1] = numbers;
  if (PAGE_WORD.test(text) || !ROW_NOUN.test(text) || /select/i.test(text) || text.length > 40) return undefined;
  if (numbers.length === 1) return { counts: [first], isCertain: false };
  return numbers.length === 2 && first === rowCount && second >= first
    ? { counts: [second], isCertain: true }
    : undefined;
}

export function findStatedTotal(
  { element, rows }: Collection,
  statements: string[],
  headings: Element[],
): StatedTotal | undefined {
  const rowCount = Number(element.getAttribute('aria-rowcount'));
  // A grid with pinned columns draws each header row in several parts.
  const headerCount = new Set(headerRowsOf(element).map((row) => Math.round(row.getBoundingClientRect().top))).size;
  if (rowCount > 0) return { counts: [rowCount - headerCount, rowCount], isCertain: true };
  const setSize = Number(rows[0]?.element.getAttribute('aria-setsize'));
  if (setSize > 0) return { counts: [setSize], isCertain: true };
  const totals = statements.flatMap((text) => parseStatedTotal(text, rows.length) ?? []);
  const [, inHeading] =
    /^\D+\((\d[\d,.]*)\)$/.exec(headings.findLast((each) => precedes(each, element))?.textContent.trim() ?? '') ?? [];
  const byHeading =
    inHeading === undefined ? undefined : { counts: [Number(inHeading.replace(/\D/g, ''))], isCertain: false };
  return totals.find(({ isCertain }) => isCertain) ?? totals[0] ?? byHeading;
}

/** Returns the short texts with numbers that accompany `element`, each alone and with its neighbours. */
export function listStatements(element: Element, scope: Element, isOwn: (element: Element) => boolean): string[] {
  return piecesOf(scope, Infinity, element)
    .filter(({ text, element: owner }) => /\d/.test(text) && text.length <= MAX_STATEMENT_LENGTH && isOwn(owner))
    .flatMap(({ text, element: owner }) => [text, textOf(owner.parentElement ?? owner, MAX_STATEMENT_LENGTH + 1)])
    .filter((text) => text.length <= MAX_STATEMENT_LENGTH);
}

/** Reads `Page 1 of 3`, and returns how many pages follow. */
export function parseRemainingPages(text: string): number | undefined {
  const [, page, count] = /^\D*(\d{1,5}) ?(?:\/|\p{L}{1,4}) ?(\d{1,5})\D*$/u.exec(text) ?? [];
  return PAGE_WORD.test(text) && Number(page) <= Number(count) ? Number(count) - Number(page) : undefined;
}
