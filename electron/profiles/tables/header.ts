import { cleanCell } from './cells';

export const MAX_COLUMNS = 200;
export const HEADER_WITHIN_ROWS = 50;
const MAX_NAME_LENGTH = 100;
/** A URL, an email address, or a host and port. */
const ADDRESS = /:\/\/|@.*\.|:\d{2,5}(:|$)/;

export interface HeaderRule {
  /** Whether a cell is a column name that the caller knows. The row with most of them is the header. */
  isKnownName(name: string): boolean;
  /** Whether the header may also be found by its shape, for a caller that asks what unknown columns hold. */
  allowsUnknownNames?: boolean;
  /** Appended to the error when no header is found. */
  advice: string;
}

/** `score` is 0 without a header. Its integer part counts the known names, at least 1, and its fraction grows with the width. */
export interface HeaderMatch {
  index: number;
  score: number;
}

/** The index of the first row that is as wide as most rows are, if all of its cells can be names. Otherwise -1. */
function findHeaderByShape(rows: string[][]): number {
  const widths = rows.map((cells) => cells.findLastIndex(Boolean) + 1);
  const groups = Object.values(Object.groupBy(widths.filter(Boolean), (width) => width));
  const usualWidth = groups.toSorted((a = [], b = []) => a.length - b.length).at(-1)?.[0] ?? 0;
  const index = widths.findIndex((width) => width >= Math.max(2, usualWidth));
  const names = rows[index]?.filter(Boolean) ?? [];
  const isName = (name: string): boolean =>
    name.length < MAX_NAME_LENGTH && /\p{L}|^[#№]$/u.test(name) && !ADDRESS.test(name) && !/^direct$/i.test(name);
  return names.length >= 2 && names.every(isName) ? index : -1;
}

export function findHeader(grid: string[][], rule: HeaderRule): HeaderMatch {
  const rows = grid.slice(0, HEADER_WITHIN_ROWS).map((cells) => cells.slice(0, MAX_COLUMNS * 10).map(cleanCell));
  const knownCounts = rows.map((cells) =>
    cells.some((cell) => ADDRESS.test(cell.slice(0, 300)))
      ? 0
      : new Set(cells.filter((name) => name && name.length < MAX_NAME_LENGTH && rule.isKnownName(name))).size,
  );
  const getScore = (index: number): number =>
    (knownCounts[index] || 1) + Math.min(rows[index]?.filter(Boolean).length ?? 0, MAX_COLUMNS) / 1000;
  const scores = knownCounts.map((knownCount, index) => (knownCount > 0 ? getScore(index) : 0));
  const score = Math.max(0, ...scores);
  // A single known word may be part of a title or of the data.
  const shapeIndex = rule.allowsUnknownNames && score < 2 ? findHeaderByShape(rows) : -1;
  return shapeIndex >= 0 ? { index: shapeIndex, score: getScore(shapeIndex) } : { index: scores.indexOf(score), score };
}
