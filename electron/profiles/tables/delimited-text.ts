import Papa from 'papaparse';
import { BelayError } from '#shared/errors';
import { getLineNumber } from '../source';
import { findHeader, HEADER_WITHIN_ROWS, MAX_COLUMNS, type HeaderRule } from './header';

export const MAX_ROWS = 50_000;
export const TOO_MANY_ROWS = `The table has more than ${MAX_ROWS.toLocaleString('en')} rows. Split it.`;
const MAX_LINE_LENGTH = 1_000_000;
export const DELIMITERS = [',', '\t', ';', '|'];
/** The fast mode splits the whole text into lines first, whatever the row limit. */
const PARSE_OPTIONS = { newline: '\n', fastMode: false } as const;

/** Bounds the cells of a line before the parser allocates them. */
function assertLineLimit(text: string): void {
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    if (end - start > MAX_LINE_LENGTH)
      throw new BelayError(
        'bad_input',
        `Line ${getLineNumber(text, start)} is longer than ${MAX_LINE_LENGTH.toLocaleString('en')} characters.`,
      );
  }
}

/** Bounds the cells of a row that spans lines, by the cells of the largest table. */
function assertCellLimit(text: string, delimiter: string): void {
  let cellCount = 0;
  for (let index = text.indexOf(delimiter); index >= 0; index = text.indexOf(delimiter, index + 1))
    if (++cellCount > MAX_ROWS * MAX_COLUMNS)
      throw new BelayError(
        'bad_input',
        `The table has more than ${(cellCount - 1).toLocaleString('en')} cells. Split it.`,
      );
}

/** The rows among which a header can be. */
export function previewRows(text: string, delimiter: string): string[][] {
  const options = { ...PARSE_OPTIONS, delimiter, preview: HEADER_WITHIN_ROWS };
  return Papa.parse<string[]>(text.slice(0, MAX_LINE_LENGTH), options).data;
}

/** The delimiter that gives the best header row. */
export function selectDelimiter(text: string, rule: HeaderRule): string {
  const scores = DELIMITERS.map((delimiter) => findHeader(previewRows(text, delimiter), rule).score);
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ',';
}

/** The rows of `text`, each without its trailing empty cells. */
export function parseDelimitedText(text: string, delimiter: string): string[][] {
  assertLineLimit(text);
  assertCellLimit(text, delimiter);
  const grid: string[][] = [];
  Papa.parse<string[]>(text, {
    ...PARSE_OPTIONS,
    delimiter,
    step({ data, errors }) {
      if (errors.length > 0)
        throw new BelayError(
          'bad_input',
          `Row ${grid.length + 1} has a quotation mark that is not closed where its cell ends.`,
        );
      // Empty rows and repeated headers do not count towards MAX_ROWS.
      if (grid.push(data.slice(0, data.findLastIndex(Boolean) + 1)) >= MAX_ROWS * 3)
        throw new BelayError('bad_input', TOO_MANY_ROWS);
    },
  });
  return grid;
}
