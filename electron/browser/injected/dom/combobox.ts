import { ACTIONABLE, closestDeep } from '../../page/dom';

const SEARCH_FIELD = 'input[role=combobox]';
const MAX_BOX_DEPTH = 3;
const MAX_BOX_HEIGHT = 60;

/** Whether `box` draws one drop-down, and not yet its label or another control. */
function isOneDropDown(box: Element): boolean {
  return (
    box.getBoundingClientRect().height <= MAX_BOX_HEIGHT &&
    !box.matches('label,form') &&
    box.querySelector('label') === null &&
    box.querySelectorAll('input:not([type=hidden]),select,a[href]').length === 1
  );
}

/** Returns the box that shows a drop-down's choice, if its search field `input` is narrow or transparent. */
export function findDropDownBox(input: Element): Element | undefined {
  if (!(input instanceof HTMLInputElement) || !input.matches(SEARCH_FIELD) || input.value !== '') return undefined;
  let box = input.parentElement;
  for (let depth = 0; box && depth < MAX_BOX_DEPTH && isOneDropDown(box); depth++, box = box.parentElement) {
    const { left, right } = input.getBoundingClientRect();
    const overlaps = (other: Element): boolean => {
      const bounds = other.getBoundingClientRect();
      return (
        !other.contains(input) && other.textContent.trim() !== '' && bounds.left < right && left < bounds.right + 4
      );
    };
    if ([...box.children].some(overlaps)) return box;
  }
  return undefined;
}

/** Returns the control that a click on `element` reaches. In such a drop-down's box, that is its search field. */
export function findControl(element: Element): Element {
  const actionable = closestDeep(element, ACTIONABLE);
  if (actionable) return actionable;
  let box: Element | null = element;
  for (let depth = 0; box && depth < MAX_BOX_DEPTH && box.childElementCount < 6; depth++, box = box.parentElement) {
    const input = box.querySelector(SEARCH_FIELD);
    if (input) return findDropDownBox(input)?.contains(element) ? input : element;
  }
  return element;
}
