import type { ElementDescriptor } from '#shared/descriptor';
import { closestDeep, isVisible, queryDeep, roleOf, textOf } from '../../page/dom';
import { attributesOf, classOf } from '../../page/routine/attributes';
import { type Candidate, compact, decide, type Drift, toldApartBy } from '../../page/routine/decide';
import { pageIsBusy } from '../../page/routine/loading';
import { getDeepSelector } from '../../page/routine/selector';
import { surroundingsOf } from '../../page/routine/surroundings';
import { cellsOf, columnNamer, headerRowsOf, isHeaderOnly, rowsOf, TABLE } from '../../page/routine/tables';
import { shownPeriod } from '../../page/routine/value-sites';
import { sameText, sameWords } from '../../page/routine/wording';
import {
  findHeaderRow,
  findRepeatedItems,
  listFieldSelectors,
  queryVisible,
  type RepeatedItems,
  selectField,
  selectItems,
} from './repeated-items';
import { piecesOf } from '../../page/routine/pieces';
import { TOTAL_LABEL } from './paging-words';

export type ReadProblem = Drift<'missing' | 'ambiguous' | 'loading'>;

export interface CollectionRow {
  element: Element;
  /** The elements that show each column of the descriptor, by its key. */
  cells: Record<string, Element[]>;
}

/** A table with headers, or a list of repeated elements, as far as the page has drawn it. */
export interface Collection {
  element: Element;
  rows: CollectionRow[];
  /** The page has drawn more rows than `findCollection` was asked for. */
  isTruncated?: boolean;
}

function listHeaders(table: Element): string[] {
  const getColumn = columnNamer(table);
  const cells = headerRowsOf(table).flatMap(cellsOf).filter(isVisible);
  // A header that spans others is part of their names, not a column.
  const columns = cells.filter((cell) => !(cell instanceof HTMLTableCellElement) || cell.colSpan === 1);
  const names = columns.map(getColumn);
  return names.filter((name) => name !== '' && names.indexOf(name) === names.lastIndexOf(name));
}

export function listTables(): Element[] {
  return queryDeep(TABLE).filter((table) => isVisible(table) && headerRowsOf(table).length > 0 && !isHeaderOnly(table));
}

/** A caption is inside its table, so the search for a heading starts in there. */
function describeSurroundings(element: Element): Partial<ElementDescriptor> {
  const start = element instanceof HTMLTableElement ? (element.tBodies[0] ?? element) : element;
  return { ...surroundingsOf({ element: start, kind: 'value', wording: '' }), period: shownPeriod() };
}

function buildTableCandidate(element: Element): Candidate {
  const columns = Object.fromEntries(listHeaders(element).map((header) => [header, header]));
  const properties = { columns, ...describeSurroundings(element), attributes: attributesOf(element, false) };
  return { element, found: compact({ role: 'table', name: '', tag: element.localName, ...properties }) };
}

function buildListCandidate(element: Element): Candidate {
  const { section, region, period } = describeSurroundings(element.firstElementChild ?? element);
  return {
    element,
    found: compact({ role: roleOf(element), name: '', tag: element.localName, section, region, period }),
  };
}

function findSimilarHeader(headers: string[], header: string): string | undefined {
  const similar = headers.filter((other) => sameWords(other, header));
  return headers.find((other) => sameText(other, header)) ?? (similar.length === 1 ? similar[0] : undefined);
}

function listSimilarTables({ columns = {}, selector }: ElementDescriptor): Candidate[] {
  return (selector ? queryVisible(selector) : listTables())
    .map(buildTableCandidate)
    .filter(({ found }) =>
      Object.values(columns).every((header) => findSimilarHeader(Object.keys(found.columns ?? {}), header)),
    );
}

export function describeTable(table: Element, columns?: Record<string, string>): ElementDescriptor {
  const { found } = buildTableCandidate(table);
  const own = { ...found, columns: columns ?? found.columns };
  const others = listSimilarTables(own).flatMap((other) => (other.element === table ? [] : other.found));
  return compact({ ...own, told_apart_by: toldApartBy(own, others) });
}

function getFieldKey(element: Element, index: number): string {
  const name = classOf(element).split(' ')[0]?.split('__').at(-1);
  return (
    name || (element.matches('a,h1,h2,h3,h4,h5') ? 'title' : element.matches('time') ? 'time' : `column_${index + 1}`)
  );
}

export function describeList(list: RepeatedItems): ElementDescriptor {
  const header = findHeaderRow(list);
  const columns: Record<string, string> = {};
  if (header)
    for (const text of [...header.children].map((cell) => textOf(cell, 80)).filter(Boolean)) columns[text] = text;
  else {
    for (const [index, [selector, element]] of [...listFieldSelectors(list)].entries()) {
      const key = getFieldKey(element, index);
      columns[Object.hasOwn(columns, key) ? `${key}_${index + 1}` : key] = selector;
    }
  }
  const { found } = buildListCandidate(list.container);
  return { ...found, selector: getDeepSelector(list.container, true), items: list.selector, columns };
}

/** Describes the table or list that `element` is in, or is. */
export function describeCollection(element: Element): ElementDescriptor | null {
  const tables = listTables();
  const enclosing = closestDeep(element, TABLE);
  const table = tables.find((each) => each === enclosing || headerRowsOf(each).some((row) => row.contains(element)));
  const [inner, other] = tables.filter((each) => element.contains(each));
  if (table ?? (inner && !other)) return describeTable(table ?? inner ?? element);
  const list = findRepeatedItems(element);
  return list && describeList(list);
}

/** A cell that spans rows counts in each. A row that is one wide note, or repeats the header, counts as none. */
function listTableRows(table: Element, columns: Record<string, string>, maxRowCount: number): CollectionRow[] {
  const getColumn = columnNamer(table);
  const headers = listHeaders(table);
  const headerRows = headerRowsOf(table);
  const sources = Object.entries(columns).map(
    ([key, header]) => [key, findSimilarHeader(headers, header) ?? header] as const,
  );
  const bodyRows = [...rowsOf(table)].filter(
    (row) => !headerRows.includes(row) && !row.closest('tfoot,thead') && row.checkVisibility(),
  );
  // A grid with pinned columns draws each row in several parts, and a virtual one reuses rows in any order.
  const byOffset = Map.groupBy(bodyRows, (row) => Math.round(row.getBoundingClientRect().top));
  const spanning = new Map<string, { cell: Element; endIndex: number }>();
  const rows = [...byOffset]
    .toSorted(([a], [b]) => a - b)
    .values()
    .flatMap(([, parts], index) => {
      const cells = parts.flatMap(cellsOf).filter((cell) => cell.checkVisibility());
      const byHeader = new Map(
        [...spanning].flatMap(([header, { cell, endIndex }]) => (index < endIndex ? [[header, [cell]]] : [])),
      );
      const isRepeatedHeader =
        cells.length > 1 && cells.every((cell) => cell.matches('th,[role=columnheader]') && !/\d/.test(textOf(cell)));
      if (isRepeatedHeader || (headers.length > 1 && cells.length + byHeader.size < 2)) return [];
      for (const [header, group] of Map.groupBy(cells, getColumn)) {
        const [cell] = group;
        byHeader.set(header, group);
        if (cell instanceof HTMLTableCellElement) spanning.set(header, { cell, endIndex: index + cell.rowSpan });
      }
      const row = Object.fromEntries(sources.map(([key, header]) => [key, byHeader.get(header) ?? []]));
      return [{ element: parts[0] ?? table, cells: row }];
    })
    .take(maxRowCount)
    .toArray();
  return isTotalRow(rows.at(-1)?.element, rows.at(-2)?.element) ? rows.slice(0, -1) : rows;
}

/** Whether the last row is a footer that is only not marked as one: it says so, and is built unlike the row before it. */
function isTotalRow(row: Element | undefined, previous: Element | undefined): boolean {
  if (!row || !previous || !TOTAL_LABEL.test(piecesOf(row, 1)[0]?.text ?? '')) return false;
  const describeBuild = (each: Element): string =>
    `${piecesOf(each).length} ${getComputedStyle(piecesOf(each, 1)[0]?.element ?? each).fontWeight}`;
  return describeBuild(row) !== describeBuild(previous);
}

function listItemRows(
  container: Element,
  selector: string,
  columns: Record<string, string>,
  maxRowCount: number,
): CollectionRow[] | ReadProblem {
  const items = selectItems(container, selector);
  const header = findHeaderRow({ container, selector, items });
  const headers = [...(header?.children ?? [])].map((cell) => textOf(cell, 80));
  const rows: CollectionRow[] = [];
  for (const element of items.filter((item) => item !== header).slice(0, maxRowCount)) {
    const cells: CollectionRow['cells'] = {};
    for (const [key, source] of Object.entries(columns)) {
      const cell =
        element.childElementCount === headers.length &&
        element.children[headers.indexOf(findSimilarHeader(headers, source) ?? '\0')];
      const elements = source.startsWith(':scope') ? selectField(element, source) : cell ? [cell] : null;
      if (!elements)
        return {
          problem: 'ambiguous',
          detail: `An item of the list is built differently, so "${key}" cannot be found in it.`,
        };
      cells[key] = elements;
    }
    rows.push({ element, cells });
  }
  const getOffset = ({ element }: CollectionRow): number => element.getBoundingClientRect().top;
  const isRecycled = rows.some(({ element }) => getComputedStyle(element).position === 'absolute');
  const isFieldMissing = (key: string): boolean => rows.every(({ cells }) => cells[key]?.length === 0);
  const hasOtherItems = rows.length === 0 && [...container.children].filter(isVisible).length > 2;
  if (hasOtherItems || (rows.length > 0 && Object.keys(columns).every(isFieldMissing)))
    return { problem: 'missing', detail: 'The items of the list are built differently than they were.' };
  return isRecycled ? rows.toSorted((a, b) => getOffset(a) - getOffset(b)) : rows;
}

export function findCollection(descriptor: ElementDescriptor, maxRowCount = Infinity): Collection | ReadProblem {
  const { columns = {}, selector = '', items } = descriptor;
  if (Object.keys(columns).length === 0)
    return { problem: 'missing', detail: 'A table is read by its columns, and none is named.' };
  const candidates = items ? queryVisible(selector).map(buildListCandidate) : listSimilarTables(descriptor);
  const decision = decide(descriptor, candidates, { mayMove: false });
  if ('problem' in decision)
    return decision.problem === 'missing' && pageIsBusy() ? { ...decision, problem: 'loading' } : decision;
  const { element } = decision;
  // One further row shows that there are more, and the one after it may be a total that is dropped.
  const limit = maxRowCount + 2;
  const rows = items ? listItemRows(element, items, columns, limit) : listTableRows(element, columns, limit);
  return 'problem' in rows
    ? rows
    : { element, rows: rows.slice(0, maxRowCount), isTruncated: rows.length > maxRowCount };
}
