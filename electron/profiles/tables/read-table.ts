import type { Source } from '#shared/api/imports';
import { BelayError } from '#shared/errors';
import { decodeSource, readSource } from '../source';
import { cleanCell } from './cells';
import { MAX_ROWS, parseDelimitedText, selectDelimiter, TOO_MANY_ROWS } from './delimited-text';
import { findHeader, MAX_COLUMNS, type HeaderRule } from './header';

const ZIP_SIGNATURE = '504b0304';
const COMPOUND_FILE_SIGNATURE = 'd0cf11e0';
const KDBX_SIGNATURE = '03d9a29a';

export interface TableRow {
  /** As a spreadsheet numbers it. */
  row: number;
  /** One for each column. */
  cells: string[];
  /** The cells before trimming, for a file that a program wrote. */
  rawCells: string[];
  /** Set when the cells cannot be trusted to be under the right columns. */
  problem?: string;
}

export interface Table {
  headerRow: number;
  columns: string[];
  rows: TableRow[];
}

async function readSheet(bytes: Buffer, rule: HeaderRule): Promise<string[][]> {
  const { readWorkbook } = await import('./workbook');
  const sheets = (await readWorkbook(bytes)).map((sheet) => ({ ...sheet, ...findHeader(sheet.grid, rule) }));
  // A cover sheet may happen to hold one known word, or to be shaped like a table.
  const minScore = Math.min(2, Math.max(...sheets.map((sheet) => sheet.score)));
  const tables = sheets.filter(({ grid, index, score }) => score > 0 && score >= minScore && grid.length > index + 1);
  if (tables.length > 1)
    throw new BelayError(
      'bad_input',
      `Several sheets hold such a table: ${tables.map(({ name }) => name).join(', ')}. Save each as its own file.`,
    );
  return (tables[0] ?? sheets.find(({ score }) => score >= minScore))?.grid ?? [];
}

/** The table of a workbook, or the text of any other file. */
export async function readWorkbookOrText(source: Source, rule: HeaderRule): Promise<Table | string> {
  const bytes = await readSource(source);
  switch (bytes.toString('hex', 0, 4)) {
    case ZIP_SIGNATURE:
      return buildTable(await readSheet(bytes, rule), rule);
    case COMPOUND_FILE_SIGNATURE:
      throw new BelayError(
        'bad_input',
        'This is an .xls or password-protected workbook. Save it as a plain .xlsx or as CSV.',
      );
    case KDBX_SIGNATURE:
      throw new BelayError('bad_input', 'This is an encrypted KeePass database. Export it as CSV.');
    default:
      return decodeSource(bytes, source);
  }
}

export function parseTable(text: string, rule: HeaderRule): Table {
  if (/^\s*<[?!\w]/.test(text)) throw new BelayError('bad_input', 'The file is XML or HTML. Export it as CSV.');
  return buildTable(parseDelimitedText(text, selectDelimiter(text, rule)), rule);
}

/** CSV, TSV, XLSX or pasted cells. Titles above the header, empty rows and repeated headers are skipped. */
export async function readTable(source: Source, rule: HeaderRule): Promise<Table> {
  const content = await readWorkbookOrText(source, rule);
  return typeof content === 'string' ? parseTable(content, rule) : content;
}

function buildTable(grid: string[][], rule: HeaderRule): Table {
  const { index, score } = findHeader(grid, rule);
  if (score === 0) throw new BelayError('bad_input', `No header row was found. ${rule.advice}`);
  return createTable(grid[index] ?? [], grid.slice(index + 1), index + 1);
}

/** `headerRow` is the row number of `header`: 0 where the file has none. */
export function createTable(header: string[], grid: string[][], headerRow: number): Table {
  const names = header.map(cleanCell);
  const namedIndexes = names.flatMap((name, index) => (name ? [index] : []));
  if (namedIndexes.length > MAX_COLUMNS)
    throw new BelayError('bad_input', `The table has more than ${MAX_COLUMNS} columns.`);
  const columns = names.filter(Boolean);
  const duplicate = columns.find(
    (name, index) => columns.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
  );
  if (duplicate) throw new BelayError('bad_input', `Two columns are named "${duplicate}". Rename or remove one.`);
  // Whitespace around the names shows that the whitespace around the values is padding too.
  const isPadded = namedIndexes.some((index) => header[index] !== names[index]);

  const rows = grid.flatMap((raw, offset): TableRow[] => {
    const all = raw.map(cleanCell);
    const cells = namedIndexes.map((index) => all[index] ?? '');
    const isComment = /^(# |```)/.test(all[0] ?? '') && !all.slice(1).some(Boolean);
    if (!all.some(Boolean) || isComment || cells.every((cell, index) => cell === columns[index])) return [];
    // Unnamed columns on the left are row numbers. On the right they come of a delimiter inside a value.
    const problem =
      all.findLastIndex(Boolean) > (namedIndexes.at(-1) ?? -1)
        ? 'It has more cells than the header has names. Name every column, and put quotes around a value that holds the separator.'
        : undefined;
    const isRowPadded = isPadded || raw.slice(1).every((cell) => !cell || cell !== cell.trim());
    const rawCells = isRowPadded ? cells : namedIndexes.map((index) => raw[index] ?? '');
    return [{ row: headerRow + offset + 1, cells, rawCells, problem }];
  });
  if (rows.length > MAX_ROWS) throw new BelayError('bad_input', TOO_MANY_ROWS);
  if (rows.length === 0) throw new BelayError('bad_input', 'The table has no rows below its header.');
  return { headerRow, columns, rows };
}
