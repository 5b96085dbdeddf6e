import type { ControlState } from '#shared/model/expectation';
import { closestDeep, isVisible, normalise, textOf } from '../../page/dom';
import { findControl, findDropDownBox } from './combobox';

const NATIVE_TOGGLE = 'input[type=checkbox]';
const ARIA_TOGGLE =
  ':is([role=switch],[role=checkbox],[role=menuitemcheckbox])[aria-checked],[aria-pressed],[aria-multiselectable=true] [role=option]:is([aria-selected],[aria-checked])';
const RADIO = 'input[type=radio],[role=radio][aria-checked],[role=menuitemradio][aria-checked]';
const SWITCH_CLASS = /switch(?!er)|(?<!dropdown-|menu-)toggle(?!r)/i;
const MAX_SWITCH_WIDTH = 90;
const ON_STATE = /(^|[-_])(on|active|checked|enabled|selected|true)$/i;
const TEXT_INPUT =
  'textarea,input:not([type=checkbox],[type=radio],[type=file],[type=button],[type=submit],[type=reset],[type=image])';
export const SECRET = '[type=password],[autocomplete*=password],[autocomplete=one-time-code],[autocomplete^=cc-]';
export const LIST_OPENER = '[role=combobox]:not(input,select),[aria-haspopup=listbox]:not(input,select)';

function isSwitchShaped(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 1.4 * height && width <= MAX_SWITCH_WIDTH && height > 0;
}

/** Returns the element that draws a switch with no role or input, whose state shows only in a class or a data attribute. */
function findDrawnSwitch(element: Element): Element | undefined {
  return [element, element.parentElement].findLast(
    (each): each is Element =>
      each !== null &&
      SWITCH_CLASS.test(each.getAttribute('class') ?? '') &&
      each.childElementCount <= 3 &&
      [each, ...each.children].some(isSwitchShaped) &&
      !each.matches('input,select,textarea,[aria-expanded],[aria-haspopup],:has(input,button,a)'),
  );
}

function isDrawnAsOn(drawn: Element): boolean {
  const { state = '', checked = '' } = drawn instanceof HTMLElement ? drawn.dataset : {};
  return [...drawn.classList, state, checked].some((name) => ON_STATE.test(name));
}

/** Returns `classes` without those that show a drawn switch's state, which differs by account. */
export function removeStateClasses(element: Element, classes: string): string {
  const isState = (name: string): boolean => ON_STATE.test(name) || /(^|[-_])(off|inactive|unchecked)$/i.test(name);
  return findDrawnSwitch(element)
    ? classes
        .split(' ')
        .filter((name) => !isState(name))
        .join(' ')
    : classes;
}

/** Returns the control that input to `reached` changes. A label or a styled wrapper stands for its hidden checkbox. */
function resolveControl(reached: Element): Element {
  const element = closestDeep(reached, 'select') ?? findControl(reached);
  if (element instanceof HTMLLabelElement) return element.control ?? element;
  if (element.matches(`${ARIA_TOGGLE},${RADIO},a[href],input`)) return element;
  const wrapper = [element, element.parentElement].find(
    (each) => each && each.childElementCount <= 3 && textOf(each, 20).length < 20 && each.querySelector(NATIVE_TOGGLE),
  );
  const [toggle, other] = wrapper?.querySelectorAll(NATIVE_TOGGLE) ?? [];
  const isStyled = toggle && !other && !(isVisible(toggle) && toggle.checkVisibility({ opacityProperty: true }));
  return isStyled ? toggle : element;
}

function isChecked(control: Element): boolean | undefined {
  if (control.matches(NATIVE_TOGGLE)) return control.matches(':checked');
  if (control.matches(ARIA_TOGGLE))
    return control.matches('[aria-checked=true],[aria-pressed=true],[aria-selected=true]:not([aria-checked])');
  const drawn = findDrawnSwitch(control);
  return drawn && isDrawnAsOn(drawn);
}

/** Returns what a control holds: its text, its chosen option, or `true` or `false`. Never a secret. */
export function getControlValue(reached: Element): string | undefined {
  const control = resolveControl(reached);
  const checked = control.matches(RADIO) ? control.matches(':checked,[aria-checked=true]') : isChecked(control);
  if (checked !== undefined) return String(checked);
  if (control.matches(SECRET)) return undefined;
  if (control instanceof HTMLSelectElement) return normalise(control.selectedOptions[0]?.label ?? '');
  if (control.matches(LIST_OPENER)) return textOf(control);
  const box = findDropDownBox(control);
  if (box) return textOf(box);
  if (control.matches(TEXT_INPUT)) return (control as HTMLInputElement).value;
  return control instanceof HTMLElement && control.isContentEditable ? control.innerText.trim() : undefined;
}

export function getControlState(reached: Element): ControlState | undefined {
  const control = resolveControl(reached);
  if (control.matches(RADIO)) return { is_radio: true };
  const checked = isChecked(control);
  if (checked !== undefined)
    return control.matches(`${NATIVE_TOGGLE},${ARIA_TOGGLE}`) ? { checked } : { checked, is_inferred: true };
  if (control.matches(LIST_OPENER)) return { opens_list: true };
  if (control.matches('summary,[aria-expanded]:not(input,textarea,[contenteditable])'))
    return { expanded: control.matches('[open] > summary,[aria-expanded=true]') };
  if (findDropDownBox(control)) return { replaces: true, searches_list: true };
  const value = control instanceof HTMLSelectElement ? undefined : getControlValue(control);
  if (value === undefined) return undefined;
  const isSelected = control.matches(':focus-within') && normalise(String(getSelection())) === normalise(value);
  // An empty mask, such as `(___) ___-____`, is no content.
  const isEmpty = !/[\p{L}\p{N}]/u.test(value);
  return {
    replaces: isEmpty || isSelected || control.matches('[type=date],[type=time],[type=month],[type=range]'),
    ...(control.matches('[role=combobox]') && { searches_list: true }),
  };
}
