import type { ElementDescriptor } from '#shared/descriptor';
import { describeTarget } from '#shared/routine-text';
import { queryVisible } from '../injected/extraction/repeated-items';
import { describeCalendarDay, locateCalendarDay } from '../injected/locator/calendar';
import { cluesOf, doTheSame, isField, shownName } from './describe';
import { ACTIONABLE, isVisible, normalise, queryDeep, roleOf, textOf } from './dom';
import { identitySelector, sharesAttribute, sharesIdentity } from './routine/attributes';
import { type Candidate, decide, type Drift } from './routine/decide';
import { mayBeNamed, ROW } from './routine/tables';
import { extendsWording, sameText, sameWords, withoutCount, wordsOf } from './routine/wording';

const ROLE_FAMILIES = [
  ['button', 'link', 'menuitem', 'tab', 'generic'],
  ['textbox', 'searchbox', 'spinbutton', 'combobox', 'listbox'],
  ['checkbox', 'switch', 'menuitemcheckbox'],
];
const NAMED_BY_MORE_THAN_TEXT = '[aria-label],[aria-labelledby],[title],[alt],input,slot,svg title';

type Evidence = (wanted: ElementDescriptor, candidate: Candidate) => boolean;

const wordingOf = ({ name, label }: ElementDescriptor): string => name || (label ?? '');

function sameLooks(wanted: ElementDescriptor, found: ElementDescriptor): boolean {
  if (sharesIdentity(wanted, found) || sharesAttribute(wanted, found, 'href', 'name')) return true;
  if (wanted.attributes?.icon) return sharesAttribute(wanted, found, 'icon');
  if (wanted.attributes?.class) return sharesAttribute(wanted, found, 'class');
  return wanted.nearby !== undefined && wanted.role === found.role && sameText(wanted.column, found.column);
}

/** From strong to weak. A button whose words changed may do something else, whatever its id: "Pause" and "Resume". */
const EVIDENCE: Evidence[] = [
  (wanted, { found }) =>
    wordingOf(wanted) ? sameText(wordingOf(wanted), wordingOf(found)) : !wordingOf(found) && sameLooks(wanted, found),
  (wanted, { element, found }) => {
    const [before, after] = [wordingOf(wanted), wordingOf(found)];
    const sameHandle = sharesIdentity(wanted, found) || sharesAttribute(wanted, found, 'href', 'name');
    if (!before) return sameHandle;
    if (found.role !== 'link' || sameHandle || found.region === 'navigation') {
      if (sameWords(withoutCount(before), withoutCount(after)) && !sameText(before, wanted.nearby)) return true;
    }
    if (
      sameText(
        before,
        textOf(element, undefined, (part) => part.localName === 'kbd'),
      )
    )
      return true;
    if (isField(element)) return sameHandle && (after === '' || extendsWording(before, after));
    // A menu's button shows the current choice or user, and a menu link is known by where it leads.
    if (element.matches('[aria-haspopup]:not([aria-haspopup=false])')) return sharesIdentity(wanted, found);
    return found.region === 'navigation' && sharesAttribute(wanted, found, 'href');
  },
];

/** Rules out most of a large page before any accessible name is computed. */
function cheapFilter(wanted: ElementDescriptor): (element: Element) => boolean {
  const [word = ''] = wordsOf(withoutCount(wanted.name)).toSorted((a, b) => b.length - a.length);
  const mentionsWord = (element: Element): boolean => normalise(element.textContent).toLowerCase().includes(word);
  const identity = identitySelector(wanted);
  return (element) => {
    const row = wanted.nearby_column && element.closest(ROW);
    if (row && !mayBeNamed(row, wanted.nearby)) return false;
    if (isField(element) || element.shadowRoot || (identity && element.matches(identity))) return true;
    if (mentionsWord(element) || element.matches(`${NAMED_BY_MORE_THAN_TEXT},nav a,[role=navigation] a`)) return true;
    return element.querySelector(NAMED_BY_MORE_THAN_TEXT) !== null;
  };
}

/** Finds the one element that a descriptor names. Position is never a clue, and a doubt is never settled by a guess. */
export function locateElement(wanted: ElementDescriptor): { element: Element } | Drift {
  if (wanted.calendar ?? wanted.selector) {
    const [element, other] = wanted.calendar ? [locateCalendarDay(wanted)] : queryVisible(wanted.selector ?? '');
    if (other) return { problem: 'ambiguous', detail: `Several elements could be ${describeTarget(wanted)}.` };
    return element ? { element } : { problem: 'missing', detail: `The page does not show ${describeTarget(wanted)}.` };
  }
  const roles = ROLE_FAMILIES.find((family) => family.includes(wanted.role)) ?? [wanted.role];
  const isFieldWanted = roles.includes('textbox');
  const pool = queryDeep(`${ACTIONABLE},${CSS.escape(wanted.tag) || 'a'}`)
    .filter(cheapFilter(wanted))
    .filter((element) => {
      const role = roleOf(element);
      const fits = role === 'generic' ? element.localName === wanted.tag && wanted.role === role : roles.includes(role);
      return fits && isVisible(element);
    })
    .map((element) => ({ element, found: cluesOf(element, shownName(element)) }))
    // A step of 0.1.0 does not say which month it meant. A day that only fills a calendar's margin is never it.
    .filter(({ element, found }) => !describeCalendarDay(element, found.name)?.month)
    .filter(({ found }) => !isFieldWanted || found.attributes?.type === wanted.attributes?.type)
    .filter(
      ({ found }) => wanted.role !== 'radio' || !wanted.attributes?.name || sharesAttribute(wanted, found, 'name'),
    );
  let drift: Drift | undefined;
  for (const agrees of EVIDENCE) {
    const matches = pool.filter((candidate) => agrees(wanted, candidate));
    const innermost = matches.filter(({ element }, index) => !element.contains(matches[index + 1]?.element ?? null));
    const decision = decide(wanted, innermost, { mayMove: true, equivalent: doTheSame });
    if ('element' in decision) return { element: decision.element };
    if (decision.problem === 'ambiguous') return decision;
    drift ??= decision;
  }
  return drift ?? { problem: 'missing', detail: 'The page does not show the element.' };
}
