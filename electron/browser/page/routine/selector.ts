import { attributesOf, identitySelector, looksGenerated } from './attributes';

const STATE_CLASS = /^(is-|has-)|active|open|selected|hover|focus|show|loading/;

/** From the most to the least lasting. None holds text or a link, which differ by account. */
function ownSelectors(element: Element): string[] {
  const tag = CSS.escape(element.localName);
  const attributes = attributesOf(element, false);
  const classes = [...element.classList].filter((name) => !looksGenerated(name) && !STATE_CLASS.test(name));
  const text = element.textContent.trim().toLowerCase();
  return [
    attributes?.id ? `#${CSS.escape(attributes.id)}` : '',
    ...identitySelector({ attributes }).split(','),
    ...classes.map((name) => `${tag}.${CSS.escape(name)}`),
    tag,
  ].filter((selector) => selector && (selector === tag || text.length < 3 || !selector.toLowerCase().includes(text)));
}

function positionOf(element: Element, isCountFixed: boolean): string {
  const peers = [...(element.parentNode?.children ?? [])].filter((peer) => peer.localName === element.localName);
  const index = peers.indexOf(element);
  const fromEnd = isCountFixed ? `:nth-last-of-type(${peers.length - index})` : '';
  return `${CSS.escape(element.localName)}:nth-of-type(${index + 1})${fromEnd}`;
}

/** A CSS selector that matches only this element in its document or shadow root. Position is the last resort.
 * With `isCountFixed`, a position stops matching when a sibling is added, where it would otherwise select another element. */
export function stableSelector(element: Element, isCountFixed = false): string {
  const root = element.getRootNode() as ParentNode;
  const isUnique = (selector: string): boolean => root.querySelectorAll(selector).length === 1;
  const own = ownSelectors(element);
  // A bare tag may be unique today and not on the next page.
  const specific = own.slice(0, -1).find(isUnique);
  if (specific) return specific;
  for (let ancestor = element.parentElement; ancestor; ancestor = ancestor.parentElement) {
    const scopes = ownSelectors(ancestor).slice(0, ancestor.matches('header,nav,aside,footer,main') ? undefined : -1);
    const scoped = scopes.flatMap((scope) => own.map((selector) => `${scope} ${selector}`)).find(isUnique);
    if (scoped) return scoped;
  }
  const parent = element.parentElement;
  if (!parent || element === document.body) return own.find(isUnique) ?? positionOf(element, isCountFixed);
  return `${stableSelector(parent, isCountFixed)} > ${positionOf(element, isCountFixed)}`;
}

/** As `stableSelector`, from the document: `>>>` steps from a host into its shadow root. */
export function getDeepSelector(element: Element, isCountFixed = false): string {
  const root = element.getRootNode();
  const selector = stableSelector(element, isCountFixed);
  return root instanceof ShadowRoot ? `${getDeepSelector(root.host, isCountFixed)} >>> ${selector}` : selector;
}
