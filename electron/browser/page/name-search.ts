import type { NameElement } from '#shared/identity';
import { closestDeep, INLINE, NEVER_TEXT, normalise, parentOf, queryDeep } from './dom';
import { getMarkupText, isDisplayed } from './markup-text';
import { classOf, looksGenerated } from './routine/attributes';
import { stableSelector } from './routine/selector';

const NAME_ATTRIBUTES = ['aria-label', 'title', 'alt', 'content'];
const LAYOUT = 'header,nav,aside,footer,[role=banner],[role=navigation],[role=menu],[role=menubar],[role=toolbar]';
const LAYOUT_HINT = /header|nav|menu|toolbar|top-?bar|sidebar|masthead/i;
const MAX_RESULT_COUNT = 40;
const MAX_TEXT_LENGTH = 200;
const MAX_GROUP_CONTROL_COUNT = 15;
const ANCESTOR_COUNT = 4;

/** Returns `element` and its ancestors below `body`, innermost first. */
function listAncestors(element: Element): Element[] {
  const ancestors = [];
  for (let node: Element | null = element; node && !node.matches('body,html'); node = parentOf(node))
    ancestors.push(node);
  return ancestors;
}

const getStructureKey = (element: Element): string =>
  [element.localName, classOf(element), looksGenerated(element.id) ? '' : element.id].join(' ');

/** Whether a sibling of `element`, or of a near ancestor, has an element of the same structure at the same depth. */
function hasSimilarElement(element: Element): boolean {
  const path = listAncestors(element).slice(0, ANCESTOR_COUNT);
  const matchesPath = (candidate: Element, depth: number): boolean =>
    getStructureKey(candidate) === getStructureKey(path[depth] ?? element) &&
    (depth === 0
      ? candidate.textContent.trim() !== '' || element.textContent.trim() === ''
      : [...candidate.children].some((child) => matchesPath(child, depth - 1)));
  return path.some((node, depth) =>
    [...(node.parentElement?.children ?? [])].some((sibling) => sibling !== node && matchesPath(sibling, depth)),
  );
}

function isInContent(element: Element): boolean {
  const table = closestDeep(element, 'table,[role=table],[role=grid]');
  const isDataTable =
    table !== null &&
    (!table.matches('table') || table.querySelector('th,tr+tr') !== null) &&
    !table.querySelector('table');
  return isDataTable || closestDeep(element, 'article,blockquote,address,[role=article],[role=feed]') !== null;
}

function listNearbyControls(element: Element): string[] {
  const groups = listAncestors(element).map((node) => [...node.querySelectorAll('a,button,input,[role=menuitem]')]);
  const controls = groups.slice(0, ANCESTOR_COUNT).findLast((group) => group.length <= MAX_GROUP_CONTROL_COUNT) ?? [];
  return controls.map((control) =>
    normalise(control.textContent || (control.getAttribute('value') ?? '')).slice(0, 60),
  );
}

/** Limits a class or tag selector to its layout region: on another page, it may also match content. */
function buildScopedSelector(element: Element): string {
  const selector = stableSelector(element);
  if (selector.includes('#')) return selector;
  const root = element.getRootNode() as ParentNode;
  const scopes = listAncestors(element)
    .slice(1)
    .flatMap((node) => {
      if (node.id && !looksGenerated(node.id)) return `#${CSS.escape(node.id)}`;
      return node.matches('header,nav,aside,footer') ? node.localName : [];
    });
  return scopes.map((scope) => `${scope} ${selector}`).find((each) => root.querySelector(each) === element) ?? selector;
}

function describeNameElement(element: Element, name: string, attribute?: string): NameElement {
  const hasName = (text: string): boolean => text.toLowerCase().includes(name);
  const isPositional = (selector: string): boolean => selector.includes(':nth-of-type');
  const ancestors = listAncestors(element);
  const block = ancestors.find((node) => !INLINE.has(node.localName)) ?? element;
  const text = attribute ? normalise(element.getAttribute(attribute) ?? '') : getMarkupText(element);
  const containerSelector = ancestors
    .slice(ancestors.indexOf(block))
    .values()
    .map(buildScopedSelector)
    .find((selector) => !isPositional(selector));
  const selector = buildScopedSelector(element);
  const getHints = (node: Element): string =>
    ['id', 'class', 'name', 'rel', 'itemprop', 'data-testid'].map((key) => node.getAttribute(key) ?? '').join(' ');
  const isInLayout =
    closestDeep(element, LAYOUT) !== null || ancestors.some((node) => LAYOUT_HINT.test(`${node.id} ${classOf(node)}`));
  return {
    selector,
    ...(attribute ? { attribute } : !isDisplayed(element) && { hidden: true }),
    text,
    isPositional: isPositional(selector),
    line: attribute ? text : (getMarkupText(block).split('\n').find(hasName) ?? text),
    containerSelector: containerSelector ?? null,
    hints: ancestors.slice(0, 3).map(getHints).join(' '),
    isInLayout: isInLayout && closestDeep(element, 'main,[role=main]') === null,
    isInContent: isInContent(element),
    isRepeated: hasSimilarElement(element),
    nearbyControls: listNearbyControls(element),
  };
}

/** Returns the innermost elements that contain `name`, in the live document or in `scope.html`. */
export function findNameElements(name: string, scope: { html?: string; selector?: string }): NameElement[] {
  const root = scope.html === undefined ? document : new DOMParser().parseFromString(scope.html, 'text/html');
  const foldedName = normalise(name).toLowerCase();
  const hasName = (text: string | null): boolean => text !== null && normalise(text).toLowerCase().includes(foldedName);
  // A short name occurs inside many words, which must not use up `MAX_RESULT_COUNT`.
  const wholeName = new RegExp(String.raw`(?<![\p{L}\p{N}])${RegExp.escape(foldedName)}(?![\p{L}\p{N}])`, 'iu');
  const isMatch = (text: string | null): boolean =>
    text !== null && text.length <= MAX_TEXT_LENGTH && wholeName.test(normalise(text));
  const elements = queryDeep(scope.selector ? `${scope.selector},${scope.selector} *` : 'meta[name],body *', root);
  const matches = elements.flatMap((element): [Element, string?][] => {
    if (NEVER_TEXT.has(element.localName) || element.matches('option,input')) return [];
    const attributes = NAME_ATTRIBUTES.filter((attribute) => isMatch(element.getAttribute(attribute)));
    const isInnermost =
      hasName(element.textContent) && ![...element.children].some((child) => wholeName.test(child.textContent));
    return [
      ...(isInnermost && isMatch(getMarkupText(element)) ? [[element] as [Element]] : []),
      ...attributes.map((attribute): [Element, string] => [element, attribute]),
    ];
  });
  return matches
    .toSorted(([a], [b]) => Number(isInContent(a)) - Number(isInContent(b)))
    .slice(0, MAX_RESULT_COUNT)
    .map(([element, attribute]) => describeNameElement(element, foldedName, attribute));
}
