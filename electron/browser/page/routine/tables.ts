import type { ElementDescriptor } from '#shared/descriptor';
import { isConcealed } from '../../injected/dom/visible-text';
import { closestDeep, INLINE, normalise, textOf } from '../dom';
import { isInitials, piecesOf } from './pieces';
import { isFigure, isPlaceholder, sameKey, sameWords } from './wording';

export const TABLE = 'table,[role=table],[role=grid],[role=treegrid]';
export const ROW = 'tr,[role=row]';
export const CELL = 'td,th,[role=cell],[role=gridcell],[role=rowheader],[role=columnheader]';
const MAX_HEADER_ROWS = 4;
const MAX_SPLIT_DEPTH = 4;
const MAX_ROWS_COMPARED = 100;
const NAME_HEADER = /\b(name|title|titel|nom|nombre|nome|e-?mail|sku|subject)\b/i;
const ID_HEADER = /\b(id|no|nr|number|code|date|day|month|datum|order|invoice)\b/i;
const STATE_HEADER = /\b(status|state|statut|estado|stato|actions?|modify|enabled|updated|modified)\b/i;
const ACTION_WORD = /^(edit|view|open|delete|remove|details|select|modify|clone)$/i;

export function cellsOf(row: Element): Element[] {
  return row instanceof HTMLTableRowElement ? [...row.cells] : [...row.querySelectorAll(CELL)];
}

export function rowsOf(table: Element): ArrayLike<Element> & Iterable<Element> {
  return table instanceof HTMLTableElement ? table.rows : table.querySelectorAll(ROW);
}

function isBold(cell: Element): boolean {
  return Number(getComputedStyle(cell.querySelector('b,strong') ?? cell).fontWeight) >= 600;
}

function isHeaderRow(row: Element, index: number): boolean {
  if (row.parentElement?.localName === 'thead') return cellsOf(row).some((cell) => piecesOf(cell, 1).length > 0);
  const filled = cellsOf(row).filter((cell) => cell.firstChild && textOf(cell, 20) !== '');
  // The part of a header above a pinned column may be one cell.
  if (filled.length < 2) return filled[0]?.matches('[role=columnheader]') ?? false;
  if (filled.every((cell) => cell.matches('th,[role=columnheader]'))) return true;
  // Old applications set their headers in bold cells.
  return index === 0 && filled.every((cell) => isBold(cell) && !isFigure(textOf(cell)));
}

/** A table with a fixed header is often two: one with only the header, and one with only the rows. */
function findAdjacentTable(table: Element, direction: 1 | -1): Element | undefined {
  const { left, width } = table.getBoundingClientRect();
  let scope = table.parentElement;
  for (let depth = 0; scope && depth < MAX_SPLIT_DEPTH; depth++, scope = scope.parentElement) {
    const tables = [...scope.querySelectorAll(TABLE)];
    const adjacent = tables[tables.indexOf(table) + direction];
    const box = adjacent?.getBoundingClientRect();
    if (box) return Math.abs(box.left - left) < 4 && Math.abs(box.width - width) < 24 ? adjacent : undefined;
  }
  return undefined;
}

export function isHeaderOnly(table: Element): boolean {
  const body = rowsOf(table).length === listOwnHeaderRows(table).length && findAdjacentTable(table, 1);
  // With no rows below it, the header stands for the empty table.
  return body ? rowsOf(body).length > 0 && listOwnHeaderRows(body).length === 0 : false;
}

export function headerRowsOf(table: Element): Element[] {
  const own = listOwnHeaderRows(table);
  const header = own.length === 0 && findAdjacentTable(table, -1);
  return header && isHeaderOnly(header) ? listOwnHeaderRows(header) : own;
}

function listOwnHeaderRows(table: Element): Element[] {
  const rows = rowsOf(table);
  const headers: Element[] = [];
  for (let index = 0; index < MAX_HEADER_ROWS; index++) {
    const row = rows[index];
    if (!row) break;
    if (isHeaderRow(row, headers.length)) headers.push(row);
    else if (headers.length > 0 || cellsOf(row).length > 1) break;
  }
  return headers;
}

/** Gives a cell's column header. Going by layout covers spanned and hidden cells, and grids that are not tables. */
export function columnNamer(table: Element): (cell: Element) => string {
  const rows = headerRowsOf(table).map((row) =>
    cellsOf(row).map((cell) => ({
      box: cell.getBoundingClientRect(),
      text: textOf(cell, 80, isConcealed).replace(/[\s▲▼△▽▴▾↑↓⇅↕=]+$/, ''),
    })),
  );
  return (cell) => {
    const { left, right } = cell.getBoundingClientRect();
    const above = rows.flatMap((headers) =>
      headers.filter(({ box }) => box.left <= left + 4 && right - 4 <= box.right),
    );
    return normalise(above.map(({ text }) => text).join(' '));
  };
}

/** The element's cell, unless its table only lays the page out. */
export function dataCellOf(element: Element): { cell: Element; row: Element; table: Element } | null {
  const cell = closestDeep(element, CELL);
  const row = cell?.closest(ROW);
  const table = row?.closest(TABLE);
  if (!cell || !row || !table || table.matches('[role=presentation],[role=none]')) return null;
  if (row.querySelector('table,h1,h2,fieldset')) return null;
  return rowsOf(table).length > 1 || piecesOf(cell, 4).length < 4 ? { cell, row, table } : null;
}

/** A row that stands for several, or that lacks a cell, so that its others may have slipped under the wrong headers. */
export function isIrregular(
  { cell, row, table }: { cell: Element; row: Element; table: Element },
  key?: string,
): boolean {
  const [header] = headerRowsOf(table);
  if (!(cell instanceof HTMLTableCellElement && row instanceof HTMLTableRowElement)) return false;
  if (!(header instanceof HTMLTableRowElement)) return false;
  const edge = ({ cells }: HTMLTableRowElement): number =>
    Math.max(...Array.from(cells, (one) => one.getBoundingClientRect().right));
  const lastHeader = [...header.cells].findLast((one) => textOf(one, 20) !== '' && !STATE_HEADER.test(textOf(one, 20)));
  const isShort =
    row.cells.length < header.cells.length &&
    getComputedStyle(row).direction === 'ltr' &&
    edge(row) <= (lastHeader?.getBoundingClientRect().left ?? 0) + 4;
  return isShort || [...row.cells].some((one) => one.rowSpan > cell.rowSpan && sameKey(keyText(one), key));
}

/** A cell's name, without the badge, button or second line that may follow it. */
function keyText(cell: Element): string {
  const pieces = piecesOf(cell, 4).filter(
    (piece) => piece.text !== '' && !piece.element.closest('button') && !isInitials(piece),
  );
  const [first] = pieces;
  if (!first) return '';
  const standsAlone = first.element.localName === 'a' || !INLINE.has(first.element.localName);
  return (standsAlone ? first.text : pieces.map(({ text }) => text).join(' ')).slice(0, 200);
}

/** Rules out, cheaply, the rows that cannot be the one with this name. */
export function mayBeNamed(row: Element, key = ''): boolean {
  if (key === '') return true;
  const text = normalise(row.textContent).toLowerCase();
  if (
    !key
      .toLowerCase()
      .split(' ')
      .every((word) => text.includes(word))
  )
    return false;
  return dataCellOf(cellsOf(row)[0] ?? row) === null || cellsOf(row).some((cell) => sameKey(keyText(cell), key));
}

function neighbourRows(row: Element): Element[] {
  const rows: Element[] = [];
  for (const step of ['previousElementSibling', 'nextElementSibling'] as const) {
    let count = 0;
    for (let other = row[step]; other && count++ < MAX_ROWS_COMPARED; other = other[step]) rows.push(other);
  }
  return rows;
}

type RowClues = Pick<ElementDescriptor, 'nearby' | 'nearby_column' | 'beside'>;

/** What names a row. `valueCell` is being read, so it cannot be that. */
export function rowClues(row: Element, columnOf: (cell: Element) => string, valueCell?: Element): RowClues {
  const others = neighbourRows(row);
  const keys = cellsOf(row)
    .map((cell, index) => ({ cell, index, text: keyText(cell), header: columnOf(cell) }))
    .filter(({ cell, text }) => cell !== valueCell && !isPlaceholder(text) && !ACTION_WORD.test(text))
    .filter(({ header }) => !STATE_HEADER.test(header) || NAME_HEADER.test(header))
    .filter(({ cell, text, header }) => !isFigure(text) || ID_HEADER.test(header) || cell.localName === 'th');
  const rank = ({ cell, text, header }: (typeof keys)[number]): number => {
    if (cell.matches('th,[role=rowheader]')) return 0;
    if (isFigure(text)) return 3;
    return NAME_HEADER.test(header) ? 1 : 2;
  };
  const [key, ...rest] = keys.toSorted((a, b) => rank(a) - rank(b));
  if (!key) return {};
  const sharing = (rows: Element[], { cell, index, text }: typeof key): Element[] =>
    rows.filter((other) => {
      const twin = other.children[index];
      return (
        twin && (twin.textContent === cell.textContent || (twin.textContent.includes(text) && keyText(twin) === text))
      );
    });
  let twins = sharing(others, key);
  const beside: string[] = [];
  for (const extra of rest) {
    const left = sharing(twins, extra);
    if (left.length < twins.length) beside.push(extra.text);
    twins = left;
  }
  return { nearby: key.text, nearby_column: key.header || undefined, beside: beside.length > 0 ? beside : undefined };
}

export function rowIsNamed(
  { row, table }: { row: Element; table: Element },
  wanted: RowClues,
  found: RowClues,
): boolean {
  const columnOf = columnNamer(table);
  const cells = cellsOf(row);
  const keyCell = cells.find((cell) => wanted.nearby_column && sameWords(columnOf(cell), wanted.nearby_column));
  return (
    sameKey(keyCell ? keyText(keyCell) : found.nearby, wanted.nearby) &&
    (wanted.beside ?? []).every((text) => cells.some((cell) => sameKey(keyText(cell), text)))
  );
}
