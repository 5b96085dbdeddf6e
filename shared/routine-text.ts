import type { Action, Target } from './action';
import type { ElementDescriptor } from './descriptor';
import type { Routine, RoutineStep } from './routine';

const MAX_QUOTE_LENGTH = 60;
const NOUNS: Record<string, string> = {
  textbox: 'field',
  searchbox: 'field',
  spinbutton: 'field',
  combobox: 'list',
  listbox: 'list',
  menuitem: 'menu item',
  radio: 'option',
  img: 'image',
  columnheader: 'column header',
  generic: 'element',
};

function quote(text: string): string {
  return `"${text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH - 1)}…` : text}"`;
}

/** Such as `the button "Save" in "Winter sale"`. */
export function describeTarget(element: ElementDescriptor): string {
  const name = element.name || element.label || element.column;
  const place = element.nearby ?? (name ? undefined : element.section);
  if (element.calendar) return `day ${element.name} of the calendar`;
  if (!name && element.selector) return `the element at ${element.selector}`;
  const noun = `the ${NOUNS[element.role] ?? element.role}`;
  return [noun, name && quote(name), place && place !== name && `in ${quote(place)}`].filter(Boolean).join(' ');
}

function describeItem(index: number): string {
  return index === 0 ? 'the first item' : index === -1 ? 'the last item' : `item ${index + 1}`;
}

/** How a value is found, such as ` from "Units" in "Rope"`. */
export function describeSource(element: ElementDescriptor): string {
  const { label, column, nearby, section, suffix, selector, items, item_index } = element;
  if (item_index !== undefined)
    return `${column ? ` from ${quote(column)} in` : ' from'} ${describeItem(item_index)}${section ? ` under ${quote(section)}` : ''}`;
  if (selector)
    return items ? ` from the list ${section ? `under ${quote(section)}` : `at ${selector}`}` : ` from ${selector}`;
  const name = label ?? column ?? suffix ?? (nearby ? undefined : section);
  return [name && ` from ${quote(name)}`, nearby && ` in ${quote(nearby)}`].filter(Boolean).join('');
}

function elementOf(target: Target | undefined): ElementDescriptor | undefined {
  return target && 'element' in target ? target.element : undefined;
}

function describePlace(target: Target | undefined, element = elementOf(target)): string {
  if (element) return describeTarget(element);
  return target && 'x' in target ? `the point ${Math.round(target.x)}, ${Math.round(target.y)}` : 'the page';
}

function clickVerb({ button, count }: Extract<Action, { kind: 'click' }>): string {
  if (button === 'right') return 'Right-click';
  if (button === 'middle') return 'Middle-click';
  return count === 3 ? 'Triple-click' : count === 2 ? 'Double-click' : 'Click';
}

function scrollDirection(dx: number, dy: number): string {
  if (Math.abs(dx) > Math.abs(dy)) return dx > 0 ? 'right' : 'left';
  return dy < 0 ? 'up' : 'down';
}

/** One short sentence. `element` is what the action reached, for an action that names only a point or the focus. */
export function describeAction(action: Action, element?: ElementDescriptor | null): string {
  const target = 'target' in action ? action.target : undefined;
  const reached = element ?? elementOf(target);
  const place = describePlace(target, reached);
  switch (action.kind) {
    case 'click':
      return `${clickVerb(action)} ${place}${action.modifiers?.length ? ` with ${action.modifiers.join('+')}` : ''}`;
    case 'set_checked':
      return `Turn ${action.checked ? 'on' : 'off'} ${place}`;
    case 'hover':
      return `Hover over ${place}`;
    case 'fill': {
      const filling = action.text === '' ? `Clear ${place}` : `Fill ${place} with ${quote(action.text)}`;
      return `${filling}${action.press_enter ? ' and press Enter' : ''}`;
    }
    case 'move':
      return `Point at ${place}`;
    case 'mouse_down':
      return `Hold the mouse button on ${place}`;
    case 'mouse_up':
      return `Release the mouse button on ${place}`;
    case 'drag':
      return `Drag ${place} to ${describePlace(action.to)}`;
    case 'scroll':
      return `Scroll ${scrollDirection(action.dx, action.dy)}`;
    case 'type': {
      const typing = action.text === '' && action.clear ? 'Clear' : `Type ${quote(action.text)} into`;
      return `${typing} ${place}${action.press_enter ? ' and press Enter' : ''}`;
    }
    case 'press':
      return `Press ${action.keys.map((key) => (key === ' ' ? 'Space' : key)).join('+')}${reached?.name ? ` in ${place}` : ''}`;
    case 'key_down':
      return `Hold ${action.key}`;
    case 'key_up':
      return `Release ${action.key}`;
    case 'select':
      return `Choose ${quote(action.option)} in ${place}`;
    case 'navigate':
      return `Open ${action.url}`;
    case 'back':
      return 'Go back';
    case 'forward':
      return 'Go forward';
    case 'reload':
      return 'Reload the page';
    case 'wait':
      return `Wait ${action.seconds} ${action.seconds === 1 ? 'second' : 'seconds'}`;
    case 'screenshot':
      return 'Look at the page';
    case 'switch_tab':
      return `Switch to tab ${action.index + 1}`;
    case 'close_tab':
      return 'Close the tab';
    case 'dialog':
      if (!action.accept) return 'Dismiss the dialog';
      return action.text ? `Answer the dialog with ${quote(action.text)}` : 'Accept the dialog';
    case 'choose_file':
      return `Choose upload file ${action.index + 1}`;
    case 'capture':
      return `Capture ${{ viewport: 'the page', full_page: 'the whole page', pdf: 'the page as a PDF', element: place }[action.what]}`;
    case 'read':
      return `Read ${action.name}${reached ? describeSource(reached) : ''}${action.max_rows ? `, up to ${action.max_rows} rows` : ''}`;
  }
}

/** Indexes are positions in the old and the new routine. */
export type StepChange =
  | { kind: 'same' | 'changed'; before: RoutineStep; after: RoutineStep; before_index: number; after_index: number }
  | { kind: 'removed'; before: RoutineStep; before_index: number }
  | { kind: 'added'; after: RoutineStep; after_index: number };

/** The step as it is now, or was last. A changed one also says what it was. */
export function describeChange(change: StepChange): { text: string; was?: string } {
  const text = describeAction((change.kind === 'removed' ? change.before : change.after).action);
  if (change.kind !== 'changed') return { text };
  const was = describeAction(change.before.action);
  return { text, was: was === text ? 'the same, with other details' : was };
}

function fingerprint({ action, expect }: RoutineStep): string {
  return JSON.stringify([action, expect], (_key, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => a.localeCompare(b)))
      : value,
  );
}

/** Aligns two routines step by step. A step replaced by one of its own kind is `changed`; intents are not compared. */
export function diffRoutines(before: Routine, after: Routine): StepChange[] {
  const [oldPrints, newPrints] = [before.steps.map(fingerprint), after.steps.map(fingerprint)];
  const width = newPrints.length + 1;
  // One identical step outweighs any number of merely similar ones.
  const worth = (from: number, to: number): number =>
    oldPrints[from] === newPrints[to]
      ? width
      : before.steps[from]?.action.kind === after.steps[to]?.action.kind
        ? 1
        : -1;
  const table = new Int32Array((oldPrints.length + 1) * width);
  const best = (from: number, to: number): number => table[from * width + to] ?? 0;
  for (let from = oldPrints.length - 1; from >= 0; from--) {
    for (let to = newPrints.length - 1; to >= 0; to--) {
      const paired = best(from + 1, to + 1) + worth(from, to);
      table[from * width + to] = Math.max(paired, best(from + 1, to), best(from, to + 1));
    }
  }
  const changes: StepChange[] = [];
  for (let from = 0, to = 0; ;) {
    const [oldStep, newStep] = [before.steps[from], after.steps[to]];
    if (oldStep && newStep && best(from, to) === best(from + 1, to + 1) + worth(from, to)) {
      const kind = oldPrints[from] === newPrints[to] ? 'same' : 'changed';
      changes.push({ kind, before: oldStep, after: newStep, before_index: from++, after_index: to++ });
    } else if (oldStep && (!newStep || best(from, to) === best(from + 1, to))) {
      changes.push({ kind: 'removed', before: oldStep, before_index: from++ });
    } else if (newStep) {
      changes.push({ kind: 'added', after: newStep, after_index: to++ });
    } else {
      return changes;
    }
  }
}
