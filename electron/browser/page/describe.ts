import type { ElementDescriptor } from '#shared/descriptor';
import { LIST_OPENER } from '../injected/dom/control-state';
import { describeCalendarDay } from '../injected/locator/calendar';
import { FIELDS, isVisible, nameOf, roleOf, textOf } from './dom';
import { attributesOf } from './routine/attributes';
import { type Candidate, compact, toldApartBy } from './routine/decide';
import { labelOf } from './routine/labels';
import { surroundingsOf } from './routine/surroundings';
import { findDropDownBox } from '../injected/dom/combobox';

const MAX_TEXT_NAME_LENGTH = 80;
const MAX_ELEMENTS_COMPARED = 500;
const MAX_TWINS = 4;

export function isField(element: Element): boolean {
  return element.matches(
    `${FIELDS},${LIST_OPENER},[role=textbox],[role=combobox],[contenteditable]:not([contenteditable=false])`,
  );
}

/** An element that only a script makes clickable has no accessible name, so its text stands in. */
export function shownName(element: Element): string {
  const ownName = nameOf(element);
  // A custom drop-down shows its current choice, which differs by account.
  const name = element.matches(LIST_OPENER) ? ownName.replace(textOf(element), '').trim() : ownName;
  if (name || isField(element)) return name;
  const text = textOf(element, MAX_TEXT_NAME_LENGTH + 1);
  return text.length > MAX_TEXT_NAME_LENGTH ? '' : text;
}

/** The clues that the element itself and its surroundings give. */
export function cluesOf(element: Element, name = shownName(element)): ElementDescriptor {
  const kind = isField(element) ? 'field' : 'control';
  const label =
    kind === 'field' && !name
      ? labelOf({ element: findDropDownBox(element) ?? element, nodes: [], text: '' })?.text
      : undefined;
  const wording = label ?? name;
  return compact({
    role: roleOf(element),
    name,
    tag: element.localName,
    label,
    ...surroundingsOf({ element, kind, wording }),
    attributes: attributesOf(element, !/[\p{L}\p{N}]/u.test(wording) && kind === 'control'),
  });
}

/** Cheap to compare, and equal for most elements of one name. */
function outline(element: Element): string {
  if (element instanceof HTMLInputElement) return element.matches(FIELDS) ? element.type : element.value;
  return isField(element) || element.childElementCount > 3 ? '' : element.textContent.trim();
}

/** Two links to one address, or the buttons at the top and the foot of one form. */
export function doTheSame(a: Candidate, b: Candidate): boolean {
  const [one, other] = [a.element, b.element];
  if (one instanceof HTMLAnchorElement && other instanceof HTMLAnchorElement) {
    return Boolean(a.found.attributes?.href) && one.href === other.href;
  }
  const formOf = (button: Element): unknown =>
    'form' in button && 'type' in button && button.type === 'submit' && button.form;
  const submitsAlike = Boolean(formOf(one)) && formOf(one) === formOf(other) && one.isEqualNode(other);
  return submitsAlike && a.found.section === b.found.section && !a.found.nearby && !b.found.nearby;
}

function twinsOf(element: Element, own: ElementDescriptor): ElementDescriptor[] {
  if (own.role === 'generic' || (!own.name && !own.label)) return [];
  const scope = (own.nearby && element.closest('tr,li')) || document;
  const peers = scope.getElementsByTagName(element.localName);
  const shape = outline(element);
  const twins: ElementDescriptor[] = [];
  let budget = isField(element) ? 30 : MAX_TWINS * 2;
  for (let index = 0; index < MAX_ELEMENTS_COMPARED && twins.length < MAX_TWINS && budget > 0; index++) {
    const peer = peers[index];
    if (!peer) break;
    if (peer === element || outline(peer) !== shape || !isVisible(peer)) continue;
    budget--;
    const twin = shownName(peer) === own.name ? cluesOf(peer, own.name) : null;

    if (twin && twin.label === own.label && !doTheSame({ element, found: own }, { element: peer, found: twin }))
      twins.push(twin);
  }
  return twins;
}

/** Runs on every step of an agent, so each clue has a bounded cost. */
export function describeElement(element: Element): ElementDescriptor {
  const own = cluesOf(element);
  const calendar = describeCalendarDay(element, own.name);
  if (calendar) return { role: own.role, name: own.name, tag: own.tag, calendar };
  return compact({ ...own, told_apart_by: toldApartBy(own, twinsOf(element, own)) });
}
