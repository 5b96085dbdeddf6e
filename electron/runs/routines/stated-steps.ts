import { isDeepStrictEqual } from 'node:util';
import { type Action, getTargetElement } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { isTextAction } from '#shared/model/action-traits';
import type { StepExpectation } from '#shared/model/expectation';
import { compactExpectation } from '../../sessions/step-recorder';
import type { RecordedStep } from './dead-ends';

const CLEARING_KEY = /^(Backspace|Delete|End|Home|Control|Meta|ControlOrMeta|Shift|a|A)$/;

function removeDuplicates<Item>(items: Item[], getKey: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(getKey(item)), item])).values()];
}

/** Returns what one step causes if it stands for both. */
export function mergeExpectations(
  earlier: StepExpectation | undefined,
  later: StepExpectation | undefined,
): StepExpectation | undefined {
  if (!earlier || !later) return earlier ?? later;
  const both = [earlier, later];
  return compactExpectation({
    ...earlier,
    ...later,
    requests: removeDuplicates(
      both.flatMap(({ requests = [] }) => requests),
      ({ match }) => match,
    ),
    writes: removeDuplicates(
      both.flatMap(({ writes = [] }) => writes),
      ({ match, operations }) => [match, operations],
    ),
    long_polls: [...new Set(both.flatMap(({ long_polls = [] }) => long_polls))],
    read_back: later.writes ? later.read_back : earlier.read_back,
  });
}

const getElement = ({ action, element }: RecordedStep): ElementDescriptor | null => getTargetElement(action) ?? element;

/** Whether `step` only put the cursor into the field of `typing`, or emptied it. */
function preparesField(step: RecordedStep, typing: RecordedStep): boolean {
  const { action, expect } = step;
  const isPreparing =
    action.kind === 'click' || (action.kind === 'press' && action.keys.every((key) => CLEARING_KEY.test(key)));
  return isPreparing && expect?.url === undefined && isDeepStrictEqual(getElement(step), getElement(typing));
}

/** Appends `step` to `steps` as the result that it had, in place of the gestures that led to it. */
function appendStep(steps: RecordedStep[], step: RecordedStep, next: Action | undefined): void {
  const { action, control } = step;
  const element = getElement(step);
  const previous = steps.at(-1);
  const replaceLast = (stated: Action, kept: RecordedStep): void =>
    void steps.splice(-1, 1, {
      ...kept,
      action: stated,
      wrote: kept.wrote || step.wrote,
      expect: mergeExpectations(previous?.expect, step.expect),
      urlAfter: step.urlAfter,
      stateAfter: step.stateAfter,
    });
  if (!element) return void steps.push(step);
  const target = { element };

  if (action.kind === 'move' && !next?.kind.startsWith('mouse_'))
    return void steps.push({ ...step, action: { kind: 'hover', target } });
  const isToggling =
    (action.kind === 'click' && !action.button && !action.count && !action.modifiers) ||
    (action.kind === 'press' && /^( |Space)$/.test(action.keys.join('+')));
  const isToggle = !control?.is_inferred || step.expect?.state === (control.checked ? 'off' : 'on');
  if (isToggling && isToggle && control?.checked !== undefined)
    return void steps.push({ ...step, action: { kind: 'set_checked', target, checked: !control.checked } });
  if (isToggling && control?.expanded === false && step.expect && !step.expect.writes && step.expect.url === undefined)
    return void steps.push({ ...step, expect: { ...step.expect, expands: true } });
  const opener = previous?.action.kind === 'click' && previous.control?.opens_list && getElement(previous);
  if (opener && action.kind === 'click' && element.role === 'option' && element.name)
    return replaceLast({ kind: 'select', target: { element: opener }, option: element.name }, previous);
  if (action.kind !== 'type' || !control || control.replaces === undefined) return void steps.push(step);

  const enter = action.press_enter ? { press_enter: true } : {};
  const isSameField = previous && isDeepStrictEqual(getElement(previous), element);
  if (!action.clear && !control.replaces) {
    if (isSameField && previous.action.kind === 'fill' && !previous.action.press_enter)
      return replaceLast({ ...previous.action, text: previous.action.text + action.text, ...enter }, previous);
    return void steps.push(step);
  }
  let filling: RecordedStep = { ...step, action: { kind: 'fill', target, text: action.text, ...enter } };
  for (let last = steps.at(-1); last && preparesField(last, step); last = steps.at(-1)) {
    steps.pop();
    filling = {
      ...filling,
      wrote: filling.wrote || last.wrote,
      expect: mergeExpectations(last.expect, filling.expect),
    };
  }
  steps.push(filling);
}

/** Turns gestures into steps that state their result, which is then the same whatever state an account starts in. */
export function stateResults(recorded: RecordedStep[]): RecordedStep[] {
  const steps: RecordedStep[] = [];
  for (const [index, step] of recorded.entries()) appendStep(steps, step, recorded[index + 1]?.action);
  // What a form sends while it is being filled is a draft, if a later step submits it.
  return steps.map((step, index) => {
    const isSubmittedLater = steps
      .slice(index + 1)
      .some(({ action, expect }) => !isTextAction(action) && expect?.writes);
    const { action, expect } = step;
    if (!isSubmittedLater || !isTextAction(action) || action.press_enter || !expect?.writes) return step;
    const writes = expect.writes.map((write) => ({ ...write, optional: true }));
    return { ...step, expect: compactExpectation({ ...expect, writes, read_back: undefined }) };
  });
}
