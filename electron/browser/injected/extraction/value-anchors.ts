import type { ElementDescriptor } from '#shared/descriptor';
import type { AnchorMethod, AnchorOptions } from '#shared/model/anchor';
import type { OutputType } from '#shared/output';
import { getDigits } from '#shared/util/field-text';
import { INLINE, normalise, parentOf } from '../../page/dom';
import { describeSite, findValue } from '../../page/read-value';
import { identitySelector } from '../../page/routine/attributes';
import { compact } from '../../page/routine/decide';
import { holds, type Piece, piecesOf } from '../../page/routine/pieces';
import {
  figuresIn,
  isValuePiece,
  shownText,
  type Site,
  siteOf,
  type Split,
  splitAt,
  splitsOf,
} from '../../page/routine/value-sites';
import { sameKey, wordsOf, wordsOfName } from '../../page/routine/wording';
import { runWithChangedData } from './anchor-test';
import { describeCollection } from './collections';
import { describeByPosition, describeBySelector } from './structural-values';
import { markRedrawn } from '../dom/mutations';

const MAX_OCCURRENCES = 200;
/** An output with such a name means a position in a list, not the item that is there now. */
const ORDINAL =
  /\b(newest|latest|first|last|oldest|top|recent|next|highest|lowest|neueste|letzte|erste|dernier|premier|[uú]ltim[oa])/i;

/** How an output's name relates to the words around a value. */
export interface NameFit {
  /** How many words of the name they have. */
  sharedCount: number;
  /** They have every word of the name. */
  isComplete: boolean;
  /** The value's own label has no word that the name lacks. */
  isExclusive: boolean;
  /** Its label has a word that neither the name nor the goal has, as "Previous balance" does for `balance`. */
  isQualified: boolean;
}

/** Equal words, or forms of one word that differ in their last letter, such as `spend` and `spent`. */
const isSameWord = (a: string, b: string): boolean =>
  a === b || (/^\p{L}{5,}$/u.test(a) && a.length === b.length && a.slice(0, -1) === b.slice(0, -1));

export function getNameFit(
  { label, suffix, column, nearby, section, period, attributes }: ElementDescriptor,
  name: string,
  goal = '',
): NameFit {
  const words = wordsOfName(name);
  const acronym = words.length > 2 ? words.map((word) => word[0]).join('') : undefined;
  const own = wordsOf([label, suffix, column, nearby].join(' ')).flatMap((word) => (word === acronym ? words : word));
  const around = wordsOf([section, attributes?.id].join(' '));
  const includesWord = (list: string[], word: string): boolean => list.some((other) => isSameWord(word, other));
  const shared = words.filter((word) => includesWord(own, word) || includesWord(around, word));
  const isComplete = shared.length > 0 && words.every((word) => shared.includes(word) || period?.includes(word));
  const requested = [...words, ...wordsOf(goal)];
  return {
    sharedCount: shared.length,
    isComplete,
    isExclusive: own.length > 0 && own.every((word) => includesWord(words, word)),
    isQualified: own.some((word) => !includesWord(requested, word)),
  };
}

/** Returns the smallest element that shows the value. */
function getValueElement({ piece, raw }: Site): Element {
  const inner = piece.nodes.find((node) => node.isConnected && normalise(node.data).includes(raw))?.parentElement;
  return inner ?? piece.element;
}

/** Whether `descriptor` leads to `site`, now and with other numbers on the page. */
function leadsTo(descriptor: ElementDescriptor, site: Site, as: OutputType, isDataChanged = true): boolean {
  const isSite = (found: ReturnType<typeof findValue>): boolean =>
    'element' in found && (holds(site.piece.element, found.element) || holds(found.element, site.piece.element));
  const found = findValue(descriptor, as);
  if (!isSite(found) || !('raw' in found) || found.raw !== site.raw) return false;
  return !isDataChanged || runWithChangedData(descriptor, () => isSite(findValue(descriptor, as)));
}

function describeByLabel(site: Site, as: OutputType): ElementDescriptor | undefined {
  const descriptor = describeSite(site, as);
  if (leadsTo(descriptor, site, as)) return descriptor;
  // The label was a neighbouring figure. The value's own words or id may do without it.
  const unlabelled = compact({ ...descriptor, label: undefined });
  if ((unlabelled.suffix ?? identitySelector(unlabelled)) && leadsTo(unlabelled, site, as)) return unlabelled;
  // In "Top 10 keywords", the number is part of the name.
  return /^\p{L}\D+\d+ \p{L}/u.test(descriptor.label ?? '') && leadsTo(descriptor, site, as, false)
    ? descriptor
    : undefined;
}

/** Whether the value means "the first item's", as opposed to "that of the item with this name". */
function prefersPosition(
  site: Site,
  byLabel: ElementDescriptor,
  byPosition: ElementDescriptor,
  as: OutputType,
  hint: string,
): boolean {
  const key = byLabel.nearby ?? byLabel.label ?? '';
  const hintWords = wordsOfName(hint);
  const isKeyNamed = wordsOf(key).some((word) => hintWords.includes(word));
  const hasOwnId = identitySelector(byLabel) !== '';
  if (isKeyNamed || hasOwnId || (byPosition.item_index !== 0 && byPosition.item_index !== -1)) return false;
  const isTitle = as === 'string' && getValueElement(site).closest('a,h2,h3,h4,h5') !== null;
  return isTitle || ORDINAL.test(hintWords.join(' ')) || (byPosition.item_index === 0 && /\d/.test(key));
}

/** Returns each way of finding `site` that passes the test, the preferred one first. */
export function listAnchors(
  site: Site,
  as: OutputType,
  { name = '', goal = '', selector }: AnchorOptions,
): [AnchorMethod, ElementDescriptor][] {
  const value = { element: getValueElement(site), raw: site.raw };
  const verify = (descriptor: ElementDescriptor | null): ElementDescriptor | undefined =>
    descriptor && leadsTo(descriptor, site, as) ? descriptor : undefined;
  const label = describeByLabel(site, as);
  const position = verify(describeByPosition(value, as));
  const isPositional = position && (!label || prefersPosition(site, label, position, as, `${name} ${goal}`));
  const anchors = {
    ...(isPositional ? { position, label } : { label, position }),
    selector: verify(describeBySelector(value, as, selector)),
  };
  return Object.entries(anchors).flatMap(([method, descriptor]): [AnchorMethod, ElementDescriptor][] =>
    descriptor ? [[method as AnchorMethod, markRedrawn(descriptor, value.element)]] : [],
  );
}

export function findPointedSite(element: Element, as: OutputType): Site {
  let line = element;
  while (INLINE.has(line.localName)) line = parentOf(line) ?? document.body;
  const isTouched = (piece: Piece): boolean =>
    holds(element, piece.element) || piece.nodes.some((node) => element.contains(node));
  const pieces = piecesOf(line);
  const touched = pieces.some(isTouched) ? pieces.filter(isTouched) : pieces.slice(0, 1);
  const isFigureExpected = as === 'number' || as === 'date';
  const piece = touched.find(({ text }) => isFigureExpected && /\p{Nd}/u.test(text)) ??
    touched.findLast(isValuePiece) ??
    touched[0] ?? { element, nodes: [], text: '' };
  const own = normalise(element.textContent);
  const splits = splitsOf(piece, as);
  const isPart = own !== '' && own !== piece.text && piece.text.includes(own);
  const pointed = isPart
    ? splits.find(({ raw }) => raw !== piece.text && (raw.includes(own) || own === `(${raw})`))
    : undefined;
  const inSentence = isPart && !isFigureExpected ? splitAt(piece.text, piece.text.lastIndexOf(own), own) : undefined;
  return siteOf(piece, pointed ?? inSentence ?? splits[0] ?? { raw: piece.text });
}

/** Describes a value by its label, or its row and column, and never by what it says now. */
export function describeValue(element: Element, as: OutputType): ElementDescriptor | null {
  return as === 'table' ? describeCollection(element) : describeSite(findPointedSite(element, as), as);
}

function findSplit(piece: Piece, raw: string, as: OutputType): Split | undefined {
  const text = shownText(piece);
  const start = text.toLowerCase().indexOf(as === 'number' ? getDigits(raw) : raw.toLowerCase());
  if (start < 0) return undefined;
  if (as === 'number')
    return [...splitsOf(piece, as).slice(0, -1), ...figuresIn(text)].find(
      (figure) => getDigits(figure.raw) === getDigits(raw),
    );
  const whole = splitsOf(piece, as).find(
    (split) => sameKey(split.raw, raw) || (as === 'date' && split.raw.includes(raw)),
  );
  if (whole) return whole;
  if (/[\p{L}\p{N}]/u.test(text.charAt(start - 1) + text.charAt(start + raw.length))) return undefined;
  const split = splitAt(text, start, text.slice(start, start + raw.length));
  // What follows in brackets, as in "Kim Ode (kim)", differs by account too.
  return text.startsWith(' (', start + raw.length) ? { ...split, suffix: '(' } : split;
}

/** Returns each site that shows `raw`, or none if there are too many to compare. */
export function findSitesShowing(raw: string, as: OutputType): Site[] {
  const text = normalise(raw);
  const matches = (text === '' ? [] : piecesOf(document.body)).filter(isValuePiece).flatMap((piece) => {
    const split = findSplit(piece, text, as);
    return split ? [{ piece, split }] : [];
  });
  return matches.length > MAX_OCCURRENCES ? [] : matches.map(({ piece, split }) => siteOf(piece, split));
}

/** Of several sites with one value, one counts only if it has the whole name, or every other has a label of its own. */
function selectNamedSite(sites: Site[], name: string): Site | undefined {
  const getScore = ({ found }: Site): number => {
    const { sharedCount, isExclusive } = getNameFit(found, name);
    return sharedCount === 0 ? 0 : 2 * sharedCount + Number(isExclusive);
  };
  const [best, ...others] = sites.toSorted((a, b) => getScore(b) - getScore(a));
  // A count that the model made itself is likely to equal some cell by chance.
  if (!best || (best.found.column !== undefined && /^\d{1,2}$/.test(best.raw) && getScore(best) === 0))
    return undefined;
  const isLabelled = ({ found, raw }: Site): boolean =>
    /^\p{L}[^#]*$/u.test(found.label ?? found.column ?? '') && !raw.startsWith('#');
  const isClear = getNameFit(best.found, name).isComplete || others.every(isLabelled);
  return isClear && others.every((other) => getScore(best) > getScore(other)) ? best : undefined;
}

/** Returns how to find again the value that the page shows as `raw`. Null unless one site is clearly meant. */
export function anchorValue(raw: string, as: OutputType, name = '', goal = ''): ElementDescriptor | null {
  const site = selectNamedSite(findSitesShowing(raw, as), name);
  const anchors = site ? listAnchors(site, as, { name, goal }) : [];
  const [method, descriptor] = anchors[0] ?? [];
  // A small number in a list that nothing names may be the model's own count, and equal that text by chance.
  const isChance =
    method === 'position' &&
    /^\d{1,2}$/.test(site?.raw ?? '') &&
    !ORDINAL.test(wordsOfName(`${name} ${goal}`).join(' '));
  return isChance ? null : (descriptor ?? null);
}
