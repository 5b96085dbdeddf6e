import type { Action } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { type CollectionPage, MAX_TABLE_ROWS, type OversizedPage } from '#shared/model/collection';
import { closestDeep, textOf } from '../../page/dom';
import { inThisFrame } from '../../page/pointing';
import { isBusy } from '../../page/routine/loading';
import { ancestorsOf } from '../../page/routine/pieces';
import { getDeepSelector } from '../../page/routine/selector';
import { isPlaceholder } from '../../page/routine/wording';
import { getChangeState } from '../dom/mutations';
import { type Collection, findCollection, type ReadProblem } from './collections';
import { getLocaleContext } from './locale';
import { findPager } from './pager';
import { getFieldText } from './repeated-items';

const MAX_CANDIDATE_COUNT = 10;

/** The innermost element that scrolls the rows vertically, or the document. */
function findScroller({ element, rows }: Collection): Element {
  const start = rows.at(-1)?.element ?? element;
  const isScroller = (each: Element): boolean =>
    each.scrollHeight > each.clientHeight + 1 &&
    /auto|scroll/.test(getComputedStyle(each).overflowY) &&
    each !== document.body;
  return ancestorsOf(start).find(isScroller) ?? document.scrollingElement ?? document.documentElement;
}

const getViewportTop = (scroller: Element): number =>
  scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;

function buildPagingAction(control: Element): Action {
  const element = control.closest('select') ?? control;
  const target = {
    element: inThisFrame({ role: 'button', name: '', tag: element.localName, selector: getDeepSelector(element) }),
  };
  return control instanceof HTMLOptionElement
    ? { kind: 'select', target, option: control.label }
    : { kind: 'click', target };
}

export function readRowTexts({ rows }: Collection): Record<string, string>[] {
  return rows.map(({ cells }) =>
    Object.fromEntries(Object.entries(cells).map(([key, elements]) => [key, getFieldText(elements)])),
  );
}

/**
 * Reads the rows that the page has drawn, with the ways to reach the others. `pageNumber` counts from 1. Of more than
 * `MAX_TABLE_ROWS` rows it reads the first `neededRowCount`, or none if that is too many as well.
 */
export function readCollectionPage(
  descriptor: ElementDescriptor,
  pageNumber: number,
  neededRowCount: number,
): CollectionPage | OversizedPage | ReadProblem {
  const found = findCollection(descriptor, MAX_TABLE_ROWS);
  if ('problem' in found) return found;
  if (found.isTruncated && neededRowCount > MAX_TABLE_ROWS) return { isOversized: true, isChanging: false };
  const collection = found.isTruncated ? { ...found, rows: found.rows.slice(0, neededRowCount) } : found;
  const { element, rows } = collection;
  const texts = readRowTexts(collection);
  const cellTexts = texts.flatMap((row) => Object.values(row));
  // A dash in one cell is an empty cell. An ellipsis, or nothing but dashes, is still to come.
  const isPending = (text: string): boolean => isPlaceholder(text) && /…|\.{3}|^l/i.test(text);
  const notice = rows.length === 0 ? textOf(element.querySelector('tbody') ?? element, 200) : '';
  if (
    isBusy(element) ||
    isPending(notice) ||
    cellTexts.some(isPending) ||
    (rows.length > 0 && cellTexts.every(isPlaceholder))
  )
    return { problem: 'loading', detail: 'The table is still loading.' };
  const scroller = findScroller(collection);
  const origin = getViewportTop(scroller) - scroller.scrollTop;
  const { next, previous, more, total, remainingPageCount, candidates } = findPager(found, pageNumber);
  return {
    rows: rows.map(({ element: row }, index) => {
      const { top, height } = row.getBoundingClientRect();
      const links = Array.from(row.querySelectorAll('a[href]'), (link) =>
        link.getAttribute('href')?.replace(/[?#].*/, ''),
      );
      return {
        cells: texts[index] ?? {},
        key: `${textOf(row, 2000)} ${links.join(' ')}`,
        offset: top - origin,
        height,
      };
    }),
    context: getLocaleContext(element, cellTexts.join(' ')),
    heading: textOf(closestDeep(element, 'main,body')?.querySelector('h1') ?? document.createElement('h1')),
    notice,
    isChanging: getChangeState(rows[0]?.element ?? element, element).isChanging,
    canScroll: scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 1,
    isScrolled: scroller.scrollTop > 0,
    next: next && buildPagingAction(next),
    previous: previous && buildPagingAction(previous),
    more: more && buildPagingAction(more),
    total,
    remainingPageCount,
    candidates: candidates.slice(0, MAX_CANDIDATE_COUNT).map((control) => ({
      label: textOf(control, 80),
      url: control instanceof HTMLAnchorElement ? control.href : undefined,
      action: buildPagingAction(control),
    })),
  };
}

/** `forward` puts the last drawn row at the top of the view, which makes a virtual grid draw the rows after it. */
export function scrollCollection(descriptor: ElementDescriptor, to: 'start' | 'forward' | 'end'): object | ReadProblem {
  const collection = findCollection(descriptor);
  if ('problem' in collection) return collection;
  const scroller = findScroller(collection);
  const last = (collection.rows.at(-1)?.element ?? collection.element).getBoundingClientRect();
  const forward = scroller.scrollTop + last.top - getViewportTop(scroller) - last.height;
  const top = to === 'start' ? 0 : to === 'end' ? scroller.scrollHeight : Math.max(forward, scroller.scrollTop);
  if (scroller !== document.scrollingElement) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  scroller.scrollTo({ top, behavior: 'instant' });
  return {};
}
