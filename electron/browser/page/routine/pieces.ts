import { getGeneratedText, isConcealed } from '../../injected/dom/visible-text';
import { FIELDS, getNodeText, INLINE, isRendered, NEVER_TEXT, normalise, parentOf, renderedChildren } from '../dom';
import { isCurrencyCode } from './wording';

/** A run of text that reads as one thing, or a form field, whose text is left empty. */
export interface Piece {
  element: Element;
  nodes: Text[];
  text: string;
}

const NOT_CONTENT =
  's,del,svg,[role=tooltip],.sr-only,.visually-hidden,[class*=material-icons],[class*=material-symbols]';
const NUMBER_PART = /^([-−+()%\p{Sc}]+|[kKMB]|[kKMGT]i?B|m?s|min|h|hrs?|hours?|days?|k?g|km|mi|[.,]\d+)$/u;
const ELEMENTS_PER_PIECE = 25;

/** A number set in parts, such as a sign, the whole number, the cents and a unit. */
function isSplitNumber(element: Element): boolean {
  if (element.childElementCount < 2 || element.childElementCount > 5) return false;
  if (![...element.children].every((child) => INLINE.has(child.localName))) return false;
  const rest = [...element.children]
    .map((child) => child.textContent.trim())
    .filter((text) => text !== '' && !NUMBER_PART.test(text) && !isCurrencyCode(text));
  // Raised cents with no decimal mark run together with the whole number, which then has no single reading.
  const partCount = element.lastElementChild?.matches('sup') ? 2 : 1;
  return rest.length > 0 && rest.length <= partCount && rest.every((text) => /^[-−\p{Sc} ]*\d[\d\s.,']*$/u.test(text));
}

/** The initials that stand in for a picture. */
export function isInitials({ element, text }: Piece): boolean {
  return text.length <= 3 && element.closest('[class*=avatar i],[role=img],[aria-hidden=true]') !== null;
}

function isProse(element: Element): boolean {
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text && /[^\s|·•]/.test(node.data)) return true;
  }
  return isSplitNumber(element);
}

/** What an element shows, in reading order. With a limit, the cost does not depend on the element's size. */
export function piecesOf(root: Element | null, limit = Infinity, excluded?: Element): Piece[] {
  // `document.body` is null in an SVG document, and early in the parsing of an HTML one.
  if (!root) return [];
  const pieces: Piece[] = [];
  let budget = limit * ELEMENTS_PER_PIECE;
  let run: Text[] = [];
  const endRun = (element: Element): void => {
    const text = normalise(run.map(getNodeText).join(''));
    if (/[^\s|·•]/.test(text)) pieces.push({ element, nodes: run, text });
    run = [];
  };
  const visit = (element: Element, owner: Element): void => {
    let prose: boolean | undefined = element === owner ? undefined : true;
    for (const node of renderedChildren(element)) {
      if (pieces.length >= limit || budget-- <= 0) return;
      if (node instanceof Text) run.push(node);
      if (!(node instanceof Element) || !isRendered(node) || node.matches(NOT_CONTENT) || node === excluded) continue;
      // A styled checkbox is transparent, and still holds a value.
      if (!node.matches(FIELDS) && isConcealed(node)) continue;
      if (INLINE.has(node.localName) && (prose ??= isProse(element))) {
        visit(node, owner);
        continue;
      }
      endRun(owner);
      if (node.matches(FIELDS)) {
        pieces.push({ element: node, nodes: [], text: '' });
      } else if (!NEVER_TEXT.has(node.localName)) {
        visit(node, node);
        endRun(node);
      }
    }
    const generated = getGeneratedText(element);
    if (generated) run.push(generated);
  };
  if (root.matches(FIELDS)) return [{ element: root, nodes: [], text: '' }];
  visit(root, root);
  endRun(root);
  return pieces;
}

export function* ancestorsOf(element: Element): Generator<Element> {
  for (let parent = parentOf(element); parent && parent !== document.documentElement; parent = parentOf(parent)) {
    yield parent;
  }
}

export function holds(outer: Element, inner: Element): boolean {
  return outer.contains(inner) || ancestorsOf(inner).some((ancestor) => ancestor === outer);
}

export function samePiece(a: Piece, b: Piece): boolean {
  return a.element === b.element && a.nodes[0] === b.nodes[0];
}

export function looksAlike(a: Element, b: Element): boolean {
  return a.localName === b.localName && a.classList[0] === b.classList[0];
}

/** Whether `a` comes before `b`, also across shadow roots. */
export function precedes(a: Element, b: Element): boolean {
  const [chain, otherChain] = [
    [a, ...ancestorsOf(a)],
    [b, ...ancestorsOf(b)],
  ];
  const first = chain.find((each) => otherChain.some((other) => other.getRootNode() === each.getRootNode())) ?? a;
  const second = otherChain.find((each) => each.getRootNode() === first.getRootNode()) ?? b;
  return (first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}
