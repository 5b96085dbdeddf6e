import { isVisible, queryDeep } from '../../page/dom';
import { looksGenerated } from '../../page/routine/attributes';
import { ancestorsOf, piecesOf } from '../../page/routine/pieces';
import { shownText } from '../../page/routine/value-sites';
import { isFigure } from '../../page/routine/wording';

const MAX_ITEM_DEPTH = 8;
const SAMPLE_ITEM_COUNT = 30;
const MAX_ITEM_ELEMENTS = 150;
const MAX_GROUP_DEPTH = 2;
/** A class that fewer of the items use is a state, such as `unread`, and no part of their structure. */
const MIN_CLASS_SHARE = 0.75;
const POSITION = /:nth-of-type\(\d+\):nth-last-of-type\(\d+\)/g;
const STATE_CLASS = /^(is-|has-)|^(odd|even|first|last|active|selected|open|closed|read|unread)$/;

/** Sibling elements of one structure, such as list items, cards or the rows of a table without headers. */
export interface RepeatedItems {
  container: Element;
  /** Selects the items within `container`. */
  selector: string;
  items: Element[];
}

type ListLocator = Omit<RepeatedItems, 'items'>;

const listClasses = (element: Element): string[] =>
  [...element.classList].filter((name) => !looksGenerated(name) && !STATE_CLASS.test(name));

function listDescendants(item: Element): Element[] {
  return item.querySelectorAll('*').values().take(MAX_ITEM_ELEMENTS).toArray();
}

function hasSameStructure(item: Element, other: Element): boolean {
  if (item.localName !== other.localName || !isVisible(other)) return false;
  const [classes = [], otherClasses = []] = [item, other].map(listClasses);
  if (classes.length + otherClasses.length > 0 && !classes.some((name) => otherClasses.includes(name)))
    return item.matches('li,tr') && item.childElementCount === other.childElementCount;
  const [tags = new Set(), otherTags = new Set()] = [item, other].map(
    (each) => new Set(listDescendants(each).map(({ localName }) => localName)),
  );
  return 2 * tags.intersection(otherTags).size >= tags.union(otherTags).size;
}

function buildSharedSelector(elements: Element[]): string {
  const [first] = elements;
  if (!first) return '*';
  const shared = listClasses(first).find((name) => elements.every(({ classList }) => classList.contains(name)));
  return CSS.escape(first.localName) + (shared ? `.${CSS.escape(shared)}` : '');
}

function listSimilarSiblings(item: Element): Element[] {
  const siblings = [...(item.parentElement?.children ?? [])];
  const index = siblings.indexOf(item);
  return siblings
    .slice(Math.max(0, index - SAMPLE_ITEM_COUNT), index + SAMPLE_ITEM_COUNT)
    .filter((other) => hasSameStructure(item, other));
}

export function selectItems(container: Element, selector: string): Element[] {
  return [...container.querySelectorAll(selector)].filter((item) => isVisible(item) && piecesOf(item, 1).length > 0);
}

/** A list may be divided into groups, as by day. The items of all groups count. */
function buildListLocator(item: Element): ListLocator | null {
  let container = item.parentElement;
  if (!container) return null;
  let path = buildSharedSelector(listSimilarSiblings(item));
  let found = { container, selector: `:scope > ${path}` };
  for (let depth = 0; depth < MAX_GROUP_DEPTH && container.parentElement; depth++) {
    const groups = listSimilarSiblings(container).filter((group) => group.querySelector(`:scope > ${path}`));
    const isGrouped = groups.length > 1 && !container.querySelector('h1,h2') && !container.id;
    path = `${buildSharedSelector(groups)} > ${path}`;
    container = container.parentElement;
    if (isGrouped && /\.|tbody/.test(path.split(' > ')[0] ?? '')) found = { container, selector: `:scope > ${path}` };
  }
  return found;
}

/** Cells repeat too, so an item with several texts is preferred. */
function locateList(element: Element): ListLocator | null {
  const chain = [element, ...ancestorsOf(element).take(MAX_ITEM_DEPTH)].filter((each) => !each.matches('body,main'));
  const children = piecesOf(element, 3).length > 2 ? [...element.children].slice(0, 3) : [];
  const repeated = [...chain, ...children].filter(
    (each) => !each.matches('td,th,tbody') && (each.matches('li') || listSimilarSiblings(each).length > 1),
  );
  const isItem = (each: Element): boolean => each.matches('li,tr,[role=listitem]') || piecesOf(each, 2).length > 1;
  const item = repeated.find(isItem) ?? repeated[0];
  return item ? buildListLocator(item) : null;
}

const addItems = (list: ListLocator): RepeatedItems => ({ ...list, items: selectItems(list.container, list.selector) });

/** Returns the list that `element` is in, or is. */
export function findRepeatedItems(element: Element): RepeatedItems | null {
  const list = locateList(element);
  return list && addItems(list);
}

/** Returns each list on the page, outside `excluded`, that has an element whose text passes `isMatch`. */
export function findListsShowing(
  isMatch: (text: string) => boolean,
  limit: number,
  excluded?: Element,
): RepeatedItems[] {
  const lists = piecesOf(document.body, Infinity, excluded)
    .values()
    .filter(({ text }) => isMatch(text))
    .take(limit)
    .toArray()
    .flatMap(({ element }) => locateList(element) ?? []);
  return lists
    .filter((list, index) => lists.findIndex(({ container }) => container === list.container) === index)
    .map(addItems);
}

/** A field's text may be a link in one item and plain in another, so a link that fills its parent gives way to that. */
function findFieldElement(element: Element, item: Element): Element {
  const parent = element.parentElement;
  const isWrapper = element.matches('a,b,i,em,strong,bdi') && parent?.textContent.trim() === element.textContent.trim();
  return isWrapper && element !== item && parent !== item ? findFieldElement(parent, item) : element;
}

/** Returns a selector for `element` within `item` that selects the same field in the other `items`. */
export function buildFieldSelector(element: Element, item: Element, items: Element[]): string {
  const chain = element === item ? [] : [element, ...ancestorsOf(element)];
  const samples = items.slice(0, SAMPLE_ITEM_COUNT);
  const pinned = chain.slice(0, Math.max(0, chain.indexOf(item))).reduceRight((parentSelector, node) => {
    const tag = `${parentSelector} > ${CSS.escape(node.localName)}`;
    const countMatches = (selector: string): number[] => samples.map((each) => each.querySelectorAll(selector).length);
    const withTag = countMatches(tag).filter(Boolean).length;
    // A class such as `link1` names a field by its stem, and that field's state by its digit.
    const stems = [...node.classList].flatMap((name) => /^([a-z]{4,})\d$/i.exec(name)?.[1] ?? []);
    const byClass = [
      ...listClasses(node).map((name) => `${tag}.${CSS.escape(name)}`),
      ...stems.map((stem) => `${tag}[class*=${stem}]`),
    ];
    const isUnique = (selector: string): boolean => item.querySelectorAll(selector).length === 1;
    const isShared = (selector: string): boolean =>
      countMatches(selector).filter(Boolean).length >= MIN_CLASS_SHARE * withTag;
    const counts = new Set(countMatches(tag));
    // Where the number of siblings varies, a rare class is an optional field. Where it is fixed, it is a state.
    const named =
      byClass.find((each) => isUnique(each) && isShared(each)) ??
      (counts.size > 1 ? byClass.find(isUnique) : undefined);
    if (named || isUnique(tag) || counts.size > 1) return named ?? byClass.find(isShared) ?? tag;
    const siblings = [...(node.parentElement?.children ?? [])].filter(({ localName }) => localName === node.localName);
    const index = siblings.indexOf(node);
    return `${tag}:nth-of-type(${index + 1}):nth-last-of-type(${siblings.length - index})`;
  }, ':scope');
  const unpinned = pinned.replaceAll(POSITION, '');
  const isUnambiguous = [item, ...samples].every((each) => each.querySelectorAll(unpinned).length <= 1);
  // Without a class after it, only the position tells the field from one that this sample happens to lack.
  return isUnambiguous && pinned.split(POSITION).at(-1)?.includes('.') ? unpinned : pinned;
}

/** Returns the elements of a field. Null if the item has other siblings than it had, so that a position means nothing. */
export function selectField(item: Element, selector: string): Element[] | null {
  const elements = selector === ':scope' ? [item] : [...item.querySelectorAll(selector)];
  const hasOtherSiblings = ({ index, 0: position }: RegExpExecArray): boolean =>
    item.querySelector(selector.slice(0, index)) !== null && !item.querySelector(selector.slice(0, index) + position);
  return elements.length === 0 && selector.matchAll(POSITION).some(hasOtherSiblings) ? null : elements;
}

export function getFieldText(elements: Element[]): string {
  const pieces = elements.filter(isVisible).flatMap((element) => piecesOf(element));
  const content = pieces.filter(({ element }) => !element.closest('button'));
  return (content.length > 0 ? content : pieces).map(shownText).join(' ');
}

/** Returns the selector of each element that has text of its own in any of the first items. */
export function listFieldSelectors({ items }: RepeatedItems): Map<string, Element> {
  const fields = new Map<string, Element>();
  for (const item of items.slice(0, SAMPLE_ITEM_COUNT / 3)) {
    const shown = new Set<unknown>(
      piecesOf(item).flatMap(({ nodes }) => nodes.map((node) => node.data.trim() && node.parentElement)),
    );
    for (const element of [item, ...listDescendants(item)]) {
      if (!shown.has(element) || element.closest('button')) continue;
      const field = findFieldElement(element, item);
      const pinned = buildFieldSelector(field, item, items);
      if (fields.has(pinned)) continue;
      const selector = items.every((each) => selectField(each, pinned)) ? pinned : pinned.replaceAll(POSITION, '');
      if (!fields.has(selector)) fields.set(selector, listClasses(field).length > 0 ? field : element);
    }
  }
  return fields;
}

/** Returns the row of headings above a list that is laid out in columns. It may be the list's own first item. */
export function findHeaderRow({ container, items }: RepeatedItems): Element | undefined {
  const [first, second] = items;
  const last = items.at(-1);
  if (!first || !last) return undefined;
  const getWeight = (row: Element): string => getComputedStyle(piecesOf(row, 1)[0]?.element ?? row).fontWeight;
  const isHeader = (row: Element | null): row is Element => {
    if (!row || row.childElementCount < 2 || row.childElementCount !== last.childElementCount) return false;
    const cells = [...row.children].map((cell) => cell.getBoundingClientRect());
    const isAligned = [...last.children].every((cell, index) => {
      const { left, right } = cell.getBoundingClientRect();
      return Math.abs(left - (cells[index]?.left ?? 0)) < 24 && right <= (cells[index + 1]?.left ?? Infinity) + 24;
    });
    return isAligned && piecesOf(row).every(({ text }) => !isFigure(text));
  };
  const isSetApart =
    second &&
    (/head/i.test(first.className) || (getWeight(first) !== getWeight(last) && !/\d/.test(first.textContent)));
  const previous = container.previousElementSibling;
  return [isSetApart ? first : null, first.previousElementSibling, previous, previous?.firstElementChild ?? null].find(
    isHeader,
  );
}

/** Returns the visible elements that `selector` matches. An invalid selector matches none. */
export function queryVisible(selector: string): Element[] {
  const [first = '', ...inner] = selector.split('>>>').map((part) => part.trim());
  const isValid = (part: string): boolean =>
    CSS.supports(`selector(:is(${part}))`) && CSS.supports(`selector(${part.split(',')[0]})`);
  if (![first, ...inner].every(isValid)) return [];
  return inner
    .reduce(
      (hosts, part) => hosts.flatMap(({ shadowRoot }) => [...(shadowRoot?.querySelectorAll(part) ?? [])]),
      queryDeep(first),
    )
    .filter((element) => element.checkVisibility({ visibilityProperty: true }));
}
