import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import Papa from 'papaparse';
import { BelayError } from '#shared/errors';
import { writeWhole } from '../files';
// oxlint-disable-next-line import/default -- the build gives this module its default export
import workbookWriter from './workbook-worker?worker-script';

export type Cell = string | number | boolean | null;

/** A further sheet of a workbook. The first row of `grid` holds the headings. */
export interface Sheet {
  name: string;
  grid: Cell[][];
}

const MAX_SHEET_NAME_LENGTH = 31;

/** What a spreadsheet would run. A plain signed number is harmless. */
const FORMULA = /^(?![-+]\d[\d.,]*$)\s*[=+\-@\t\r＝＋－＠]/;

/** Takes off the apostrophe that `writeTable` puts before such a cell. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}

/** Makes the names valid in Excel: short, without `[]/\:*?`, not `History`, and distinct ignoring case. */
function normalizeSheetNames(sheets: Sheet[]): Sheet[] {
  const usedNames = new Set(['', 'history']);
  return sheets.map(({ name, grid }) => {
    const stem = name.replace(/[[\]/\\:*?'\p{Cc}]/gu, '_');
    for (let number = 1; ; number++) {
      const suffix = number > 1 ? ` ${number}` : '';
      const candidate = stem.slice(0, MAX_SHEET_NAME_LENGTH - suffix.length).toWellFormed() + suffix;
      if (usedNames.has(candidate.toLowerCase())) continue;
      usedNames.add(candidate.toLowerCase());
      return { name: candidate, grid };
    }
  });
}

/** The library builds a sheet in one go, which for a large fleet would hold up the window. */
async function encodeWorkbook(sheets: Sheet[]): Promise<Uint8Array> {
  const worker = new Worker(workbookWriter, { eval: true, workerData: normalizeSheetNames(sheets) });
  try {
    return (await once(worker, 'message'))[0] as Uint8Array;
  } finally {
    await worker.terminate();
  }
}

async function encode(extension: string, grid: Cell[][], extraSheets: Sheet[]): Promise<Uint8Array | string> {
  if (extension === '.xlsx') return encodeWorkbook([{ name: 'Sheet1', grid }, ...extraSheets]);
  if (extension !== '.csv' && extension !== '.tsv')
    throw new BelayError('bad_input', 'The file name must end in .csv, .tsv or .xlsx.');
  const text = Papa.unparse(grid, { delimiter: extension === '.tsv' ? '\t' : ',', escapeFormulae: FORMULA });
  // Excel reads UTF-8 only after this mark.
  return `\ufeff${text}\r\n`;
}

/** Writes .csv, .tsv or .xlsx, by the path's ending. Text stays text: no cell is a live formula. Only .xlsx holds `extraSheets`. */
export async function writeTable(
  path: string,
  columns: string[],
  rows: Cell[][],
  extraSheets: Sheet[] = [],
): Promise<void> {
  const content = await encode(extname(path).toLowerCase(), [columns, ...rows], extraSheets);
  await writeWhole(path, (file) => file.writeFile(content));
}
