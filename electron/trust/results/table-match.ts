import { type CollectionCandidate, isCellShowing, type ReportedRow } from '#shared/model/collection';

/** A model's rows, found in a table of the page. */
export interface TableMatch {
  /** Each key of the model's rows, with the candidate's column that it came from. */
  columns: Record<string, string>;
  /** For each drawn row, the index of the reported row that it shows, or -1. */
  reportedIndexes: number[];
  /** Why the rows are not what the table shows. */
  problem: string | null;
}

const splitWords = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];
const hasSameWords = (a: string, b: string): boolean =>
  splitWords(a).toSorted().join() === splitWords(b).toSorted().join();

/** Finds the column that each key came from, and the row that each drawn row is. Null if they are not this table's rows. */
export function matchTable(reported: ReportedRow[], { rows, context }: CollectionCandidate): TableMatch | null {
  const keys = Object.keys(reported[0] ?? {});
  const headers = Object.keys(rows[0] ?? {});
  const cache = new Map<string, boolean>();
  const shows = (text: string | undefined, value: ReportedRow[string] | undefined): boolean => {
    const cacheKey = `${text}\0${JSON.stringify(value)}`;
    if (!cache.has(cacheKey)) cache.set(cacheKey, text === value || isCellShowing(text ?? '', value, context));
    return cache.get(cacheKey) ?? false;
  };
  // The table's pages are compared one at a time, so the sample is of the drawn rows.
  const sample = rows.slice(0, 30);
  const countMatches = (key: string, header: string): number =>
    sample.filter(
      (row) =>
        row[header] !== '' &&
        reported.slice(0, 2000).some((other) => other[key] !== null && shows(row[header], other[key])),
    ).length;
  const columns: Record<string, string> = {};
  let problem: string | null = null;
  for (const key of keys) {
    const named = headers.find((header) => hasSameWords(header, key));
    const counts = headers.map((header) => countMatches(key, header));
    const bestCount = Math.max(0, ...counts);
    const best = headers.filter((_, index) => counts[index] === bestCount);
    const isEmpty = reported.every((row) => row[key] === null || row[key] === '');
    const header =
      named !== undefined && (best.includes(named) || isEmpty) ? named : bestCount > 0 ? best[0] : undefined;
    if (header === undefined) return null;
    if (named !== undefined && header !== named && keys.some((other) => hasSameWords(other, header)))
      problem = `"${key}" holds the cells of the column "${header}".`;
    columns[key] = header;
  }
  const unused = new Set(reported.keys());
  const reportedIndexes = rows.map((row) => {
    const index =
      unused.values().find((each) => keys.every((key) => shows(row[columns[key] ?? ''], reported[each]?.[key]))) ?? -1;
    unused.delete(index);
    return index;
  });
  return keys.length > 0 && reportedIndexes.some((index) => index >= 0) ? { columns, reportedIndexes, problem } : null;
}
