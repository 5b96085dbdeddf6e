import { computeAccessibleName, getRole } from 'dom-accessibility-api';

const MAX_NAME_LENGTH = 200;
/** The full name algorithm reads the style of every descendant, so it is kept for small subtrees. */
const MAX_NAME_ELEMENTS = 40;
const MAX_TEXT_NODES = 600;

export const FIELDS = 'input:not([type=hidden],[type=submit],[type=button],[type=reset],[type=image]),select,textarea';
export const ACTIONABLE = [
  'a[href],button,input:not([type=hidden]),select,textarea,summary,label,[onclick]',
  '[contenteditable]:not([contenteditable=false])',
  '[role=button],[role=link],[role=tab],[role=checkbox],[role=radio],[role=switch],[role=option],[role=treeitem]',
  '[role=menuitem],[role=menuitemcheckbox],[role=menuitemradio],[role=combobox],[role=textbox],[role=searchbox]',
  '[role=slider],[role=spinbutton]',
].join(',');
export const NEVER_TEXT = new Set(['script', 'style', 'noscript', 'template', 'select', 'textarea', 'title']);
export const INLINE = new Set('a abbr b bdi code em font i mark s small span strong sub sup time u'.split(' '));

/** Collapses white space and drops invisible characters. Case is kept. */
export function normalise(text: string): string {
  return text
    .replaceAll(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/g, '')
    .replaceAll(/\s+/g, ' ')
    .trim();
}

/** The ARIA role, or `generic`. Password, date and similar fields, which ARIA leaves out, are text boxes. */
export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role) return role;
  if (element instanceof HTMLInputElement) return element.type === 'file' ? 'button' : 'textbox';
  return element.matches('[contenteditable]:not([contenteditable=false])') ? 'textbox' : 'generic';
}

/** The parent, or the host for the top of a shadow tree. */
export function parentOf(node: Node): Element | null {
  return node.parentNode instanceof ShadowRoot ? node.parentNode.host : node.parentElement;
}

export function closestDeep(element: Element, selector: string): Element | null {
  const root = element.getRootNode();
  return element.closest(selector) ?? (root instanceof ShadowRoot ? closestDeep(root.host, selector) : null);
}

/** The control that a click on this element reaches, or the element itself when it is in none. */
export function actionableAncestor(element: Element): Element {
  return closestDeep(element, ACTIONABLE) ?? element;
}

export function queryDeep(selector: string, root: ParentNode = document): Element[] {
  const found = [...root.querySelectorAll(selector)];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    if (node instanceof Element && node.shadowRoot) found.push(...queryDeep(selector, node.shadowRoot));
  }
  return found;
}

/** Rendered with some area, on screen or not. Transparent counts: styled checkboxes are built that way. */
export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return (width > 0 && height > 0) || [...element.children].some(isVisible);
}

export function renderedChildren(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement) return element.assignedNodes({ flatten: true });
  return (element.shadowRoot ?? element).childNodes;
}

export function isRendered(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true }) || getComputedStyle(element).display === 'contents';
}

let textFilter: ((node: Text) => string) | undefined;

export function getNodeText(node: Text): string {
  return textFilter ? textFilter(node) : node.data;
}

/** While `work` runs, each text node reads as `filter` returns it. */
export function withTextFilter<Result>(filter: (node: Text) => string, work: () => Result): Result {
  textFilter = filter;
  try {
    return work();
  } finally {
    textFilter = undefined;
  }
}

/** The start of the text that an element shows, at a bounded cost and without what any field holds. */
export function textOf(root: Element, limit = MAX_NAME_LENGTH, skip?: (element: Element) => boolean): string {
  let text = '';
  let budget = Math.max(MAX_TEXT_NODES, limit);
  const visit = (element: Element): void => {
    for (const node of renderedChildren(element)) {
      if (text.length > limit || budget-- <= 0) return;
      if (node instanceof Text)
        text += getNodeText(node)
          .slice(0, limit + 1000)
          .replaceAll(/\s+/g, ' ');
      if (!(node instanceof Element) || NEVER_TEXT.has(node.localName)) continue;
      const gap = INLINE.has(node.localName) ? '' : ' ';
      text += gap;
      if (!skip?.(node) && isRendered(node)) visit(node);
      text += gap;
    }
  };
  if (!NEVER_TEXT.has(root.localName)) visit(root);
  return normalise(text).slice(0, limit);
}

export function namingElements(element: Element): Element[] {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/).filter(Boolean) ?? [];
  const root = element.getRootNode();
  if (ids.length > 0 && (root instanceof Document || root instanceof ShadowRoot)) {
    return ids.flatMap((id) => root.getElementById(id) ?? []);
  }
  return 'labels' in element && element.labels instanceof NodeList
    ? [...element.labels].filter((label) => label instanceof Element)
    : [];
}

function isSmallAndFieldless(root: Element): boolean {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  let count = 0;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (++count > MAX_NAME_ELEMENTS || (node instanceof Element && node.matches(FIELDS))) return false;
  }
  return true;
}

/** The accessible name. Unlike the standard one, it never takes in the value of a field. */
export function nameOf(element: Element): string {
  const sources = namingElements(element);
  const isField = element.matches(FIELDS);
  if (!isField && [element, ...sources].every((source) => !source.matches(FIELDS) && isSmallAndFieldless(source))) {
    const name = computeAccessibleName(element, { computedStyleSupportsPseudoElements: false });
    return normalise(name).slice(0, MAX_NAME_LENGTH);
  }
  const labelled = sources.map((source) => textOf(source)).join(' ');
  const candidates = [
    element.hasAttribute('aria-labelledby') ? labelled : '',
    element.getAttribute('aria-label'),
    labelled,
    !isField && element.matches(ACTIONABLE) && roleOf(element) !== 'textbox' ? textOf(element) : '',
    element.getAttribute('title'),
    element.getAttribute('placeholder'),
  ];
  return (candidates.map((name) => normalise(name ?? '')).find(Boolean) ?? '').slice(0, MAX_NAME_LENGTH);
}
