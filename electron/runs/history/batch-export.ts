import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { ResultRow } from '#shared/api/runs';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import type { ReportedRow } from '#shared/model/collection';
import { paced, type Job } from '../../profiles/pace';
import { writeTable, type Cell, type Sheet } from '../../profiles/tables/write-table';
import type { Batches } from '../batches';

const MAX_RUNS_PER_READ = 250;
const TABLE_ROWS_PER_READ = 40_000;
const MAX_EXCEL_CELL_LENGTH = 32_767;
/** In all table sheets together. A row has at least four cells, so this also keeps a sheet within Excel's 1,048,576 rows. */
const MAX_TABLE_CELL_COUNT = 4_000_000;
const LEADING_COLUMNS = ['profile_id', 'account_label', 'status'] as const;
const TRAILING_COLUMNS = ['reason', 'detail', 'cost_usd', 'run_id'] as const;
const TABLE_KEY_COLUMNS = ['profile_id', 'account_label', 'run_id'] as const;

/** Prefixes each of `names` that is also one of Belay's `ownColumns`. */
const qualifyNames = (names: string[], ownColumns: readonly string[]): string[] =>
  names.map((name) => (ownColumns.includes(name.toLowerCase()) ? `output.${name}` : name));

/** Collects each table output of a batch into one sheet, with the rows of all accounts. */
class TableSheets {
  readonly #tables = new Map<string, { columns: Set<string>; rows: Cell[][] }>();

  /** Throws `bad_input` as soon as the sheets would exceed `MAX_TABLE_CELL_COUNT`. */
  addRows(name: string, run: ResultRow, rows: ReportedRow[]): void {
    const table = this.#tables.get(name) ?? { columns: new Set<string>(), rows: [] };
    this.#tables.set(name, table);
    for (const row of rows) for (const column of Object.keys(row)) table.columns.add(column);
    const cellCount = this.#tables
      .values()
      .map(
        (each) =>
          (each.rows.length + (each === table ? rows.length : 0)) * (each.columns.size + TABLE_KEY_COLUMNS.length),
      )
      .reduce((sum, each) => sum + each, 0);
    if (cellCount > MAX_TABLE_CELL_COUNT)
      throw new BelayError(
        'bad_input',
        `The tables of this batch have more than ${count(MAX_TABLE_CELL_COUNT, 'cell')}, the limit for .xlsx. Export as .csv.`,
      );
    const columns = [...table.columns];
    for (const row of rows) {
      const cells = columns.map((column) => (Object.hasOwn(row, column) ? (row[column] ?? null) : null));
      table.rows.push([run.profile_id, run.account_label, run.id, ...cells]);
    }
  }

  listSheets(): Sheet[] {
    return Array.from(this.#tables, ([name, { columns, rows }]) => ({
      name,
      grid: [[...TABLE_KEY_COLUMNS, ...qualifyNames([...columns], TABLE_KEY_COLUMNS)], ...rows],
    }));
  }
}

/** Returns how many runs to read at once, judging by the tables of one run. */
function getPageSize(batches: Batches, id: string): number {
  const [sample] = batches.get({ id, statuses: ['succeeded'], offset: 0, limit: 1 }).rows;
  const rowCount = Object.values(sample?.output ?? {}).flat().length;
  return Math.min(MAX_RUNS_PER_READ, Math.ceil(TABLE_ROWS_PER_READ / rowCount));
}

function assertCellsFitExcel(rows: Cell[][]): void {
  const row = rows.find((cells) =>
    cells.some((cell) => typeof cell === 'string' && cell.length > MAX_EXCEL_CELL_LENGTH),
  );
  if (row)
    throw new BelayError(
      'bad_input',
      `A result of ${row[1] ?? row[0]} is longer than the ${count(MAX_EXCEL_CELL_LENGTH, 'character')} of an Excel cell. Export as .csv.`,
    );
}

/** In a workbook a table output has a sheet of its own. In CSV and TSV it is JSON in one cell. */
export async function exportBatch(
  batches: Batches,
  { id, path }: ParsedInputOf<'batches.export'>,
  job: Job,
): Promise<OutputOf<'batches.export'>> {
  const isWorkbook = /\.xlsx$/i.test(path);
  const tableSheets = new TableSheets();
  const exportValue = (run: ResultRow, name: string): Cell => {
    const value = run.output?.[name] ?? null;
    if (!Array.isArray(value)) return value;
    if (!isWorkbook) return JSON.stringify(value);
    tableSheets.addRows(name, run, value);
    return count(value.length, 'row');
  };
  const { total, outputs } = batches.get({ id, offset: 0, limit: 0 });
  const pageSize = getPageSize(batches, id);
  const offsets = Array.from({ length: Math.ceil(total / pageSize) }, (_, page) => page * pageSize);
  const rows: Cell[][] = [];
  await paced(offsets, job, (offset) => {
    for (const run of batches.get({ id, offset, limit: pageSize }).rows) {
      const fields = { ...run, run_id: run.id };
      rows.push([
        ...LEADING_COLUMNS.map((name) => fields[name]),
        ...outputs.map((name) => exportValue(run, name)),
        ...TRAILING_COLUMNS.map((name) => fields[name]),
      ]);
    }
  });
  const sheets = tableSheets.listSheets();
  if (isWorkbook) for (const grid of [rows, ...sheets.map((sheet) => sheet.grid)]) assertCellsFitExcel(grid);
  const columns = qualifyNames(outputs, [...LEADING_COLUMNS, ...TRAILING_COLUMNS]);
  await writeTable(path, [...LEADING_COLUMNS, ...columns, ...TRAILING_COLUMNS], rows, sheets);
  return { path, rows: rows.length };
}
