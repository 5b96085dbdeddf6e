import { isDeepStrictEqual } from 'node:util';
import type { Action, Point } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { BelayError } from '#shared/errors';
import type { LiveInput } from '#shared/live';
import type { ControlState, StepExpectation } from '#shared/model/expectation';
import type { OutputType } from '#shared/output';
import { secretReference, secretTypedBy } from '#shared/routine';
import type { Touched, TouchedField } from '#shared/routine-demonstration';
import { type EnteredValue, getEnteredValue } from '../../sessions/step-recorder';
import { unobserved, type RecordedStep } from './compile';
import { mergeExpectations } from './stated-steps';
import type { WritePermission } from '#shared/permissions';

type Input<Kind> = Extract<LiveInput, { kind: Kind }>;

const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'];
const SHORTCUT_BITS = 0b0110;
const DRAG_DISTANCE = 8;
const CARET_KEYS = /^(Arrow(Left|Right)|Home|End)$/;
const EDITING_KEYS = /^(.|Backspace|Delete|Dead|Process)$/u;

const modifierNames = (bits: number): string[] => MODIFIERS.filter((_, bit) => bits & (1 << bit));

/** Turns an operator's inputs into steps. Each input comes with what it reached, as it was just afterwards. */
export class Demonstration {
  readonly #steps: RecordedStep[] = [];
  #pressed: { point: Point; touched: Touched | null } | null = null;
  #problem: string | null = null;
  /** What the steps that the next one replaces have caused. */
  #droppedExpectation: StepExpectation | undefined;

  input(input: LiveInput, touched: Touched | null): void {
    switch (input.kind) {
      case 'mouse':
        return this.#mouse(input, touched);
      case 'key':
        return this.#key(input, touched);
      case 'text':
        return touched?.field && this.#fill(touched.element, touched.field);
      case 'navigate':
        return this.add({ kind: 'navigate', url: input.url });
      case 'switch_tab':
        return this.add({ kind: 'switch_tab', index: input.index });
      case 'back':
      case 'forward':
      case 'reload':
      case 'close_tab':
        return this.add({ kind: input.kind });
      case 'new_tab':
        this.#problem = 'A routine cannot open an empty tab. Record it again, typing the address in the same tab.';
        return;
      case 'wheel':
      case 'composition':
        return;
    }
  }

  /** The operator pointed at a value. Pointing again under the same name replaces it. */
  read(name: string, as: OutputType, element: ElementDescriptor, expect?: StepExpectation): void {
    const earlier = this.#steps.findIndex(({ action }) => action.kind === 'read' && action.name === name);
    if (earlier >= 0) this.#steps.splice(earlier, 1);
    this.#steps.push({ ...unobserved({ kind: 'read', name, as, target: { element } }, element), expect });
  }

  /** Records something that is no input to the page, such as the answer to a dialog. */
  add(action: Action, element: ElementDescriptor | null = null, control?: ControlState): void {
    this.#steps.push({ ...unobserved(action, element), control, expect: this.#droppedExpectation });
    this.#droppedExpectation = undefined;
  }

  /** Adds what the page has done since the last input to the step of that input. */
  recordExpectation(expect: StepExpectation): void {
    const step = this.#steps.findLast(({ action }) => action.kind !== 'read');
    if (step) step.expect = mergeExpectations(step.expect, expect);
  }

  /** Gives the last step the permission that `classify` returns for its action, if there is one. */
  recordPermission(classify: (action: Action) => WritePermission | null): void {
    const step = this.#steps.at(-1);
    if (step) step.permission ??= classify(step.action) ?? undefined;
  }

  getLastAction(): Action | undefined {
    return this.#steps.at(-1)?.action;
  }

  /** The value that the last step has put into its control, if it has. */
  getEnteredValue(): EnteredValue | undefined {
    const { action, element, control } = this.#steps.at(-1) ?? {};
    return action && element ? getEnteredValue(action, element, control) : undefined;
  }

  remove(index: number): void {
    this.#steps.splice(index, 1);
  }

  /** Also when they can no longer become a routine. */
  get soFar(): RecordedStep[] {
    return structuredClone(this.#steps);
  }

  steps(): RecordedStep[] {
    if (this.#problem) throw new BelayError('bad_input', this.#problem);
    return this.soFar;
  }

  #mouse({ phase, x, y, button, count, modifiers }: Input<'mouse'>, touched: Touched | null): void {
    if (phase === 'down') this.#pressed = { point: { x, y }, touched };
    if (phase !== 'up' || !this.#pressed) return;
    const { point, touched: start } = this.#pressed;
    this.#pressed = null;
    const element = start?.element ?? null;
    if (start?.field?.kind === 'select') {
      for (const reached of [start, touched]) if (reached?.field) this.#fill(reached.element, reached.field);
    } else if (
      Math.hypot(x - point.x, y - point.y) > DRAG_DISTANCE &&
      touched &&
      !isDeepStrictEqual(element, touched.element)
    ) {
      // From a field, this only selects its text.
      if (!start?.field) this.add({ kind: 'drag', target: point, to: { element: touched.element } }, element);
    } else {
      if (count > 1) this.#dropLast('click', element);
      const extras = {
        ...((button === 'right' || button === 'middle') && { button }),
        ...(count > 1 && { count: Math.min(count, 3) }),
        ...(modifiers !== 0 && { modifiers: modifierNames(modifiers) }),
      };
      if (start?.revealedBy && count === 1)
        this.add({ kind: 'hover', target: { element: start.revealedBy } }, start.revealedBy);
      this.add({ kind: 'click', target: point, ...extras }, element, start?.control);
    }
  }

  #key({ phase, key, modifiers }: Input<'key'>, touched: Touched | null): void {
    if (phase !== 'down' || MODIFIERS.includes(key) || key === 'CapsLock' || key === 'AltGraph') return;
    const field = touched?.field;
    if (touched && field) {
      const isSuggestionKey = field.kind === 'text' && !field.multiline && /^Arrow(Up|Down)$/.test(key);
      // Where Enter sends a message, it leaves the field empty.
      const isNewLine =
        key === 'Enter' &&
        field.kind === 'text' &&
        field.multiline &&
        field.value !== '' &&
        (modifiers & SHORTCUT_BITS) === 0;
      if (field.kind === 'select' || EDITING_KEYS.test(key) || isNewLine) return this.#fill(touched.element, field);
      if (CARET_KEYS.test(key) || (key.startsWith('Arrow') && !isSuggestionKey)) return;
    }
    const last = this.#steps.at(-1);
    const keys = [...modifierNames(modifiers), key];
    if (
      field &&
      keys[0] === 'Enter' &&
      last?.action.kind === 'type' &&
      !last.action.press_enter &&
      (secretTypedBy(last.action) === field.kind || isDeepStrictEqual(last.element, touched.element))
    ) {
      last.action.press_enter = true;
    } else if (key !== 'Tab') {
      // Tab is left out because every step names its element.
      this.#press(keys, touched);
    }
  }

  #press(keys: string[], touched: Touched | null): void {
    const activates =
      keys.length === 1 &&
      (keys[0] === 'Enter' ? /^(button|link)$/ : keys[0] === ' ' ? /^(button|checkbox|radio|switch)$/ : null);
    if (touched && activates && activates.test(touched.element.role)) {
      this.add({ kind: 'click', target: { element: touched.element } }, touched.element, touched.control);
    } else {
      this.add(
        { kind: 'press', keys, ...(touched?.field && { target: { element: touched.element } }) },
        touched?.element,
      );
    }
  }

  #fill(element: ElementDescriptor, field: TouchedField): void {
    const target = { element };
    if (field.kind === 'card') {
      this.#problem = 'A routine cannot type into a payment card field. Record it again without that step.';
    } else if (field.kind === 'select') {
      if (!field.changed) return;
      this.#dropLast('select', element);
      this.add({ kind: 'select', target, option: field.value }, element);
    } else {
      const text = field.kind === 'text' ? field.value : secretReference(field.kind);
      const { action: last, element: lastField } = this.#steps.at(-1) ?? {};
      // A code with a box for each digit is one secret, and so is a password that was revealed halfway.
      const continues = field.kind === 'totp' || (field.kind === 'password' && lastField?.name === element.name);
      if (continues && last?.kind === 'type' && last.text === text && !last.press_enter) return;
      this.#dropLast('type', element);
      this.#dropLast('click', element);
      this.#dropLast('type', element);
      this.add(
        { kind: 'type', target, text, clear: true },
        element,
        field.kind === 'text' ? { replaces: true } : undefined,
      );
    }
  }

  #dropLast(kind: Action['kind'], element: ElementDescriptor | null): void {
    const last = this.#steps.at(-1);
    const wasSent = last?.action.kind === 'type' && last.action.press_enter;
    if (last?.action.kind !== kind || wasSent || !isDeepStrictEqual(last.element, element)) return;
    this.#steps.pop();
    this.#droppedExpectation = mergeExpectations(last.expect, this.#droppedExpectation);
  }
}
