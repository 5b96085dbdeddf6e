import { closestDeep, isVisible, parentOf, queryDeep } from './dom';
import { EDITOR, TEXT_FIELDS } from './field-facts';

export const BUTTONS = 'button,input[type=submit],input[type=button],input[type=image],[role=button]';
const FARTHEST_GROUP = 5;
const LARGEST_GROUP = 150;

export function isSubmitButton(element: Element): boolean {
  return (
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type)
  );
}

export function formOf(element: Element): HTMLFormElement | null {
  const form =
    'form' in element && element.form instanceof HTMLFormElement ? element.form : closestDeep(element, 'form');
  return form instanceof HTMLFormElement ? form : null;
}

/** The form around a control or, where a page uses none, the nearest small box that holds both a field and a button. */
export function groupOf(element: Element): Element | null {
  const form = formOf(element);
  if (form) return form;
  let box = parentOf(element);
  for (let step = 0; box && step < FARTHEST_GROUP; step++, box = parentOf(box)) {
    if (box.getElementsByTagName('*').length > LARGEST_GROUP) break;
    if (queryDeep(`${TEXT_FIELDS},${EDITOR}`, box).length > 0 && queryDeep(BUTTONS, box).length > 0) return box;
  }
  return null;
}

/** The button that Enter presses in a form: its first submit button, shown or not, wherever in the document it stands. */
export function defaultButton(form: HTMLFormElement): HTMLElement | null {
  const root = form.getRootNode();
  const buttons = root instanceof ShadowRoot ? root : document;
  const candidates = buttons.querySelectorAll<HTMLButtonElement | HTMLInputElement>(
    'button,input[type=submit],input[type=image]',
  );
  return [...candidates].find((button) => button.form === form && isSubmitButton(button)) ?? null;
}

/** The button that a script would most likely press on Enter: the group's only one. */
export function onlyButton(group: Element): HTMLElement | null {
  const [button, second] = queryDeep(BUTTONS, group).filter(isVisible);
  return button instanceof HTMLElement && !second ? button : null;
}
