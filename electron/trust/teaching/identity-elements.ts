import type { NameElement } from '#shared/identity';
import type { IdentitySource } from '#shared/site';
import { identityFrom, sameIdentity } from '../identity';
import { matchWholeName, patternFor, toLoosePattern } from '../teaching-identity';
import { says } from '../words';
import {
  AUTHORSHIP_WORD,
  SESSION_WORD,
  sortByScore,
  splitIdentifier,
  type IdentityCandidate,
} from './identity-candidate';

const MAX_PATTERN_LENGTH = 200;
const MAX_INITIALS_LENGTH = 2;
const GREETING = /^(?:hi|hello|hey|howdy|welcome)\b|\b(?:signed|logged) (?:in )?as\b/;

function getContext(element: NameElement, name: string): { label: string; hints: string; isNearSignOut: boolean } {
  return {
    label: splitIdentifier(element.line.slice(0, matchWholeName(name, element.line)?.index ?? 0).slice(-60)),
    hints: splitIdentifier(element.hints),
    isNearSignOut: element.nearbyControls.some((control) => says('signOut', control)),
  };
}

/** Returns why `element` does not show who is signed in although it contains `name`, or null if it may. */
export function findElementProblem(element: NameElement, name: string): string | null {
  const match = matchWholeName(name, element.text);
  if (!match) return 'it is part of a longer name';
  if (/^(?:…|\.{3})/.test(element.text.slice(match.index + match[0].length))) return 'it is cut off';
  const { label, hints, isNearSignOut } = getContext(element, name);
  if (GREETING.test(label) && !element.isInContent) return null;
  const isAccountMenu = element.isInLayout && isNearSignOut;
  if (AUTHORSHIP_WORD.test(label) || (AUTHORSHIP_WORD.test(hints) && !isAccountMenu))
    return 'it names the author or owner of content';
  if (element.isInContent && !isNearSignOut) return 'it is part of a table or an article';
  // In a menu, the entries beside the name are commands. Other names can share a class with it only in a list of users.
  const isMenuEntry = isNearSignOut && !/\b(?:accounts|users)\b/.test(hints);
  const hasSessionLabel = SESSION_WORD.test(label) && label.split(' ').length <= 3;
  if (element.isRepeated && !isMenuEntry && !hasSessionLabel) return 'it is one entry of a list';
  return null;
}

/** Returns a pattern that finds the name on a line like `line`, among the other lines of a container. */
function buildLinePattern(line: string, name: string): string | null {
  const match = matchWholeName(name, line);
  if (!match || !/\p{L}/u.test(line.slice(0, match.index))) return null;
  const [before, after] = [line.slice(0, match.index), line.slice(match.index + match[0].length)];
  // What stands between the label and a bracket is the account's display name, and the name may occur a second time.
  const [, label, bracket] = /^(.*:)[^:]*([(<[])$/.exec(before) ?? [];
  const generalize = (text: string): string => text.split(name).map(toLoosePattern).join('.+?');
  const opening = label && bracket ? `${toLoosePattern(label)}.*${toLoosePattern(bracket)}` : generalize(before);
  const pattern = String.raw`(?:^|\n)\s*${opening}(.+?)${generalize(after)}\s*(?:\n|$)`;
  return pattern.length <= MAX_PATTERN_LENGTH && identityFrom({ pattern }, line) ? pattern : null;
}

function buildSource(element: NameElement, name: string): { source: IdentitySource; text: string } | null {
  const { selector, attribute, hidden, text, line, isPositional, containerSelector } = element;
  const query = { selector, ...(attribute && { attribute }), ...(hidden && { hidden }) };
  // An index changes with the page's content, so a label inside a stable container is preferred.
  const linePattern = isPositional && !attribute ? buildLinePattern(line, name) : null;
  if (linePattern && containerSelector)
    return { source: { ...query, selector: containerSelector, pattern: linePattern }, text: line };
  if (sameIdentity(text, name)) return { source: query, text };
  const pattern = patternFor(text, name);
  return pattern ? { source: { ...query, pattern }, text } : null;
}

/** Returns the sources among `elements` that have evidence of naming the signed-in account, best first. */
export function rankNameElements(elements: NameElement[], name: string): IdentityCandidate[] {
  const candidates = elements.flatMap((element) => {
    const built = findElementProblem(element, name) === null ? buildSource(element, name) : null;
    // A selector that contains the name matches no other account's page.
    if (!built || built.source.selector?.split(/[^\p{L}\p{N}]+/u).some((word) => sameIdentity(word, name))) return [];
    const { label, hints, isNearSignOut } = getContext(element, name);
    const isLabelled = GREETING.test(label) || SESSION_WORD.test(label);
    // The initials of an account with a short name equal that name.
    if (name.length <= MAX_INITIALS_LENGTH && !isLabelled && /avatar|initial|icon|profile|badge/.test(hints)) return [];
    const evidence =
      3 * Number(isLabelled) +
      2 * Number(element.isInLayout) +
      2 * Number(isNearSignOut) +
      2 * Number(SESSION_WORD.test(hints));
    if (evidence === 0) return [];
    const isPositional = built.source.selector === element.selector && element.isPositional;
    const penalty = 3 * Number(isPositional) + Number(Boolean(element.hidden ?? element.attribute));
    return { ...built, score: evidence - penalty };
  });
  return sortByScore(candidates);
}
