import type { ElementDescriptor } from '#shared/descriptor';
import { type CollectionCandidate, isCellShowing, type ReportedRow } from '#shared/model/collection';
import { piecesOf } from '../../page/routine/pieces';
import { rowsOf, TABLE } from '../../page/routine/tables';
import { readRowTexts } from './collection-page';
import { describeList, describeTable, findCollection, listTables } from './collections';
import { getLocaleContext } from './locale';
import { findListsShowing } from './repeated-items';
import { findPager } from './pager';
import { markRedrawn } from '../dom/mutations';

const MAX_TABLES = 6;
const MAX_LISTS = 6;
/** A model's rows are compared with this many. The rest of a longer table is read like its further pages. */
const MAX_ROWS = 2000;
const MAX_START_PIECES = 12;

function readCandidate(element: ElementDescriptor): CollectionCandidate[] {
  const collection = findCollection(element, MAX_ROWS);
  if ('problem' in collection) return [];
  const rows = readRowTexts(collection);
  const { next, more } = collection.isTruncated ? {} : findPager(collection, 1);
  const context = getLocaleContext(collection.element, JSON.stringify(rows));
  const inView = collection.rows.map((row) => {
    const { top, bottom } = row.element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
  return [
    {
      element: markRedrawn(element, collection.element),
      rows,
      inView,
      context,
      hasMoreRows: collection.isTruncated === true || (next ?? more) !== undefined,
    },
  ];
}

/** Returns the tables and lists of the page. With `sample`, the lists that show a cell of that row; otherwise the largest. */
export function listCollections(sample?: ReportedRow): CollectionCandidate[] {
  const cells = Object.values(sample ?? {}).filter((cell) => cell !== null && cell !== '');
  const context = getLocaleContext(document.body, '');
  const texts = piecesOf(document.querySelector('main') ?? document.body, 2000).filter(
    ({ element }) => !element.closest(`nav,${TABLE}`),
  );
  const spread = new Set(
    texts.filter((_, index) => index % Math.ceil(texts.length / MAX_START_PIECES) === 0).map(({ text }) => text),
  );
  const isStart = (text: string): boolean =>
    sample
      ? cells.some((cell) => isCellShowing(text, cell, context) || (typeof cell === 'string' && text.includes(cell)))
      : spread.has(text);
  const tables = listTables();
  const longTable = tables.find((table) => rowsOf(table).length > MAX_ROWS);
  const lists = findListsShowing(isStart, MAX_START_PIECES, longTable)
    .filter(({ container }) => !tables.some((table) => table.contains(container)))
    .toSorted((a, b) => b.items.length - a.items.length);
  return [
    ...tables.slice(0, MAX_TABLES).map((table) => describeTable(table)),
    ...lists.slice(0, MAX_LISTS).map(describeList),
  ].flatMap(readCandidate);
}
