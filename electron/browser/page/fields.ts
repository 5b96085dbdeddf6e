import { getControlValue } from '../injected/dom/control-state';
import { actionableAncestor, closestDeep, normalise } from './dom';
import { recall } from './memory';
import { focusedElement, isWithin } from './pointing';
import { adoptStyles } from './styles';

/** Fields that take no typed text, with an example of the value that they do take. */
const VALUE_FORMATS: Partial<Record<string, string>> = {
  date: '2027-03-31',
  time: '14:30',
  'datetime-local': '2027-03-31T14:30',
  month: '2027-03',
  week: '2027-W13',
  color: '#3366cc',
  range: '50',
};
const UNTYPED = new Set(['checkbox', 'radio', 'file', 'button', 'submit', 'reset', 'image']);
const LISTED_OPTIONS = 30;

/** `value`: set as a whole. `keys`: no text field, or a box for one character, so that only key presses work. */
export type Entry = 'line' | 'lines' | 'value' | 'choice' | 'keys';

function fieldOf(token: number): Element | undefined {
  const reached = recall(token);
  const element = reached && (closestDeep(reached, 'select') ?? actionableAncestor(reached));
  return element instanceof HTMLLabelElement ? (element.control ?? element) : element;
}

export function entryOf(token: number): Entry {
  const field = fieldOf(token);
  if (field instanceof HTMLSelectElement) return 'choice';
  if (field instanceof HTMLInputElement) {
    if (VALUE_FORMATS[field.type]) return 'value';
    return UNTYPED.has(field.type) || field.maxLength === 1 ? 'keys' : 'line';
  }
  return field instanceof HTMLTextAreaElement || (field instanceof HTMLElement && field.isContentEditable)
    ? 'lines'
    : 'keys';
}

/** Whether keys would reach this element, or the ordinary field that it wraps. */
export function hasFocus(token: number): boolean {
  const field = fieldOf(token);
  const focused = focusedElement();
  if (!field || !focused || !document.hasFocus()) return false;
  if (focused === field || (!isEditable(focused) && isWithin(field, focused))) return true;
  if (focused instanceof HTMLElement && focused.isContentEditable && isWithin(field, focused)) return true;
  return (
    isWithin(focused, field) &&
    !field.matches('body,html') &&
    !focused.matches('[type=password],[autocomplete*=cc-],iframe')
  );
}

function isEditable(element: Element): boolean {
  return element.matches('input,textarea,iframe,:read-write');
}

/** A code's boxes pass the focus along as they fill. */
export function hasFocusInBoxes(token: number): boolean {
  const isBox = (element: Element | null | undefined): boolean => element?.matches('input[maxlength="1"]') ?? false;
  return hasFocus(token) || (document.hasFocus() && isBox(fieldOf(token)) && isBox(focusedElement()));
}

export function focus(token: number): void {
  const field = fieldOf(token);
  if (field instanceof HTMLElement) field.focus();
}

/** Leaves the focused field, which makes it report its change. */
export function blurFocusedField(): void {
  const focused = focusedElement();
  if (focused instanceof HTMLElement) focused.blur();
}

/** Returns what a field holds. A code editor types into a hidden field, so for that it is the text drawn around it. */
export function readFieldContent(token: number): { text: string; isEditor: boolean } | null {
  const field = fieldOf(token);
  const focused = focusedElement();
  const text = field && getControlValue(field);
  const isEditor =
    focused instanceof HTMLTextAreaElement &&
    (focused.offsetWidth < 20 || !focused.checkVisibility({ opacityProperty: true }));
  const editor = isEditor && focused.closest<HTMLElement>('[class*=editor i],[class*=CodeMirror]');
  if (editor) return { text: editor.innerText, isEditor: true };
  const content = text ?? (focused && getControlValue(focused));
  return typeof content === 'string' ? { text: content, isEditor: false } : null;
}

/** Works for fields and rich text alike, including the input types that have no selection range. */
export function placeCaret(where: 'all' | 'end'): void {
  if (where === 'all') document.execCommand('selectAll');
  else getSelection()?.modify('move', 'forward', 'documentboundary');
}

function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Returns what is wrong, if anything is. */
export function setValue(token: number, text: string): string | null {
  const field = fieldOf(token);
  return field instanceof HTMLInputElement ? assign(field, text) : 'The field is gone.';
}

function assign(field: HTMLInputElement, text: string): string | null {
  if (field.disabled || field.readOnly) return 'The field cannot be changed.';
  const wanted = text.trim();
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = wanted;
  const kept =
    field.type === 'range'
      ? wanted !== '' && Number(trial.value) === Number(wanted)
      : field.type === 'color'
        ? trial.value === wanted.toLowerCase()
        : trial.value !== '' || wanted === '';
  if (!kept) {
    const range = `from ${field.min || 0} to ${field.max || 100}, in steps of ${field.step || 1}`;
    return `This ${field.type} field takes a value ${field.type === 'range' ? range : `like ${VALUE_FORMATS[field.type]}`}.`;
  }
  field.focus();
  field.value = wanted;
  announceChange(field);
  return null;
}

/** Picks by label, or else by value. Returns what is wrong, if anything is. */
export function choose(token: number, wanted: string): string | null {
  const field = fieldOf(token);
  if (!(field instanceof HTMLSelectElement)) return 'That is not a native list. Click it, and then click the option.';
  const options = [...field.options].filter((option) => !option.matches(':disabled'));
  const fold = (text: string): string => normalise(text).toLowerCase();
  const option =
    options.find(({ label }) => normalise(label) === normalise(wanted)) ??
    options.find(({ label }) => fold(label) === fold(wanted)) ??
    options.find(({ value }) => value === wanted);
  if (field.disabled) return 'The list is disabled.';
  if (!option)
    return `The list has no such option. It has: ${options
      .slice(0, LISTED_OPTIONS)
      .map(({ label }) => label)
      .join(', ')}.`;
  field.focus();
  if (option.selected) return null;
  option.selected = true;
  announceChange(field);
  return null;
}

/** A click meant for an open native picker would land on whatever lies behind it. */
export function hasOpenPicker(): boolean {
  const focused = focusedElement();
  const candidates = [
    ...document.querySelectorAll('input:open,select:open'),
    ...(focused?.matches('input:open,select:open') ? [focused] : []),
  ];
  return candidates.some((field) => getComputedStyle(field).appearance !== 'base-select');
}

export function selectedText(): string {
  const field = focusedElement();
  if (field instanceof HTMLInputElement && field.type === 'password') return '';
  return getSelection()?.toString() ?? '';
}

/** Keeps lists inside the page. Without a window, nobody could use a date or colour picker, so none opens. */
export function tameControls(headed: boolean): void {
  const styleRootOf = (event: Event): void => {
    const select = event.composedPath().find((target) => target instanceof HTMLSelectElement);
    if (select) adoptStyles(select.getRootNode() as Document | ShadowRoot);
  };
  adoptStyles(document);
  for (const type of ['pointerover', 'pointerdown', 'focusin']) addEventListener(type, styleRootOf, true);
  if (headed) return;
  addEventListener(
    'click',
    (event) => {
      const [field] = event.composedPath();
      if (!(field instanceof HTMLInputElement) || !VALUE_FORMATS[field.type] || field.type === 'range') return;
      event.preventDefault();
      const colour = field.type === 'color' ? prompt('Colour, written like #3366cc', field.value) : null;
      if (colour !== null) assign(field, colour);
    },
    true,
  );
}
