import type { ColumnRole, Source } from '#shared/api/imports';
import { looksLikeJson } from '#shared/util/json-text';
import { foldName } from '#shared/util/fold-name';
import { DELIMITERS, parseDelimitedText, previewRows } from '../tables/delimited-text';
import type { HeaderRule } from '../tables/header';
import { createTable, parseTable, readWorkbookOrText, type Table } from '../tables/read-table';
import { getAliasRole } from './column-aliases';
import { parseJsonTable } from './json-tables';
import { findExportFormat, KEEPER, type ExportFormat } from './password-managers';

const KEEPASS_HEADER = '"Account","Login Name","Password","Web Site","Comments"';
const KEEPER_COLUMNS = ['Folder', 'Title', 'Login', 'Password', 'Website Address', 'Notes', 'Shared Folder', 'TOTP'];
const KEEPER_URL_INDEX = 4;
const KEEPER_CUSTOM_FIELDS_INDEX = 7;

export interface AccountTable extends Table {
  /** The password manager whose columns the table has. */
  format?: ExportFormat;
}

/** Whether the rows, from the first on, are entries whose fifth cell is a URL or empty. A header has a name there. */
function isKeeperCsv(text: string, delimiter: string): boolean {
  const rows = previewRows(text, delimiter).filter((cells) => cells.length > KEEPER_URL_INDEX && cells.some(Boolean));
  const urls = rows.map((cells) => cells[KEEPER_URL_INDEX]?.trim() ?? '').filter(Boolean);
  const isUrl = (cell: string): boolean => /^(https?:\/\/|[\w.-]+\.\p{L}{2,}(\/|$))/iu.test(cell.slice(0, 300));
  const hasKnownHeader = rows.some((cells) => cells.filter(getAliasRole).length >= 3);
  return (
    (rows[0]?.length ?? 0) >= KEEPER_CUSTOM_FIELDS_INDEX - 1 &&
    isUrl(urls[0] ?? '') &&
    urls.filter(isUrl).length >= urls.length / 2 &&
    !hasKnownHeader
  );
}

/** Keeper's CSV has no header: six fixed cells, a shared folder, and then the name and value of each custom field. */
function parseKeeperTable(text: string, delimiter: string): AccountTable {
  const grid = parseDelimitedText(text, delimiter);
  const totps = grid.map((cells) => {
    const index = cells.findIndex((cell) => /^(TFC:Keeper|\$oneTimeCode)/.test(cell.trim()));
    return index < KEEPER_CUSTOM_FIELDS_INDEX ? '' : (cells[index + 1] ?? '');
  });
  const rows = grid.map((cells, rowIndex) =>
    KEEPER_COLUMNS.map((name, index) => (name === 'TOTP' ? totps[rowIndex] : cells[index]) ?? ''),
  );
  return { ...createTable(KEEPER_COLUMNS, rows, 0), format: { ...KEEPER, isInferred: !totps.some(Boolean) } };
}

function parseAccountText(text: string, rule: HeaderRule): AccountTable {
  if (looksLikeJson(text)) return parseJsonTable(text);
  // KeePass escapes a quotation mark and a backslash with a backslash.
  if (text.startsWith(KEEPASS_HEADER))
    return parseTable(
      text.replace(/\\(["\\])/g, (_, escaped) => (escaped === '"' ? '""' : '\\')),
      rule,
    );
  const keeperDelimiter = DELIMITERS.find((delimiter) => isKeeperCsv(text, delimiter));
  return keeperDelimiter ? parseKeeperTable(text, keeperDelimiter) : parseTable(text, rule);
}

function fillEmptyUsernames({ columns, rows }: Table, alternateColumn: string): void {
  const names = columns.map(foldName);
  for (const { cells } of rows) cells[names.indexOf('username')] ||= cells[names.indexOf(alternateColumn)] ?? '';
}

/** Reads a table of accounts, a JSON list of them, or a password manager's export. */
export async function readAccountTable(source: Source, mapping: Record<string, ColumnRole>): Promise<AccountTable> {
  const mappedNames = new Set(Object.keys(mapping).map(foldName));
  const rule: HeaderRule = {
    isKnownName: (name) => getAliasRole(name) !== undefined || mappedNames.has(foldName(name)),
    allowsUnknownNames: true,
    advice: 'The table must name its columns, at least "id" and "proxy".',
  };
  const content = await readWorkbookOrText(source, rule);
  const table: AccountTable = typeof content === 'string' ? parseAccountText(content, rule) : content;
  const format = table.format ?? findExportFormat(table.columns);
  if (format?.alternateUsername) fillEmptyUsernames(table, format.alternateUsername);
  return { ...table, format };
}
