import type { ElementQuery } from '#shared/identity';
import { INLINE, isVisible, NEVER_TEXT, normalise, queryDeep } from './dom';

const HIDDEN_MARKUP = '[hidden],[style*="display:none" i],[style*="display: none" i]';

export function isSelector(selector: string): boolean {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/** Whether `element` is displayed. A parsed document has no layout, so only its markup counts there. */
export function isDisplayed(element: Element): boolean {
  return element.ownerDocument === document ? isVisible(element) : element.closest(HIDDEN_MARKUP) === null;
}

/** Returns the text of `root` with a line for each block, like `innerText`, but without using layout. */
export function getMarkupText(root: Element): string {
  if (root instanceof HTMLSelectElement) return root.selectedOptions[0]?.label ?? '';
  if (root instanceof HTMLInputElement) return root.type === 'password' ? '' : root.value;
  const collectText = (node: Node): string => {
    if (node instanceof Text) return node.data.replaceAll(/\s+/g, ' ');
    if (!(node instanceof Element) || NEVER_TEXT.has(node.localName) || node.matches(HIDDEN_MARKUP)) return '';
    const text = [...node.childNodes].map(collectText).join('');
    return INLINE.has(node.localName) ? text : `\n${text}\n`;
  };
  return [...root.childNodes].map(collectText).join('').split('\n').map(normalise).filter(Boolean).join('\n');
}

/** Returns the attribute or text that `query` selects in `root`, or null if no element matches. */
export function queryElementText(root: Document, { selector, attribute, hidden }: ElementQuery): string | null {
  if (!isSelector(selector)) return null;
  const isMatch = (element: Element): boolean =>
    attribute ? element.hasAttribute(attribute) : hidden === true || isDisplayed(element);
  const element = [...root.querySelectorAll(selector)].find(isMatch) ?? queryDeep(selector, root).find(isMatch);
  if (!element) return null;
  return attribute ? element.getAttribute(attribute) : getMarkupText(element);
}
