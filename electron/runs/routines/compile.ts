import { isDeepStrictEqual } from 'node:util';
import type { Action } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { BelayError } from '#shared/errors';
import { ACTION_TRAITS, isTextAction } from '#shared/model/action-traits';
import { Routine, secretTypedBy } from '#shared/routine';
import { describeAction } from '#shared/routine-text';
import { escapeBraces } from '#shared/templates';
import { validate } from '#shared/validate';
import { MASK } from '../../trust/redactor';
import { type RecordedStep, withoutDeadEnds } from './dead-ends';
import { type RoutineParameters, templateAction, templateExpectation } from './parameters';
import { stateResults } from './stated-steps';

export type { RecordedStep };

/** What a press does on these depends on where it lands. */
const POSITIONAL = new Set(['canvas', 'video', 'embed', 'object', 'slider', 'scrollbar']);
const TEXT_ROLES = new Set(['textbox', 'searchbox', 'spinbutton', 'combobox']);

/** A step of which the pages before and after are not known, so that it is never taken for a dead end. */
export function unobserved(action: Action, element: ElementDescriptor | null = null): RecordedStep {
  return { action, element, intent: '', urlBefore: '', urlAfter: '', stateBefore: '', stateAfter: '', wrote: false };
}

function refuse({ action, element }: RecordedStep, cause: string): never {
  throw new BelayError(
    'bad_input',
    `The step "${describeAction(action, element)}" cannot be part of a routine: ${cause}.`,
  );
}

function hasClue({ name, label, nearby, column, columns, suffix, attributes, selector }: ElementDescriptor): boolean {
  return Boolean(name || selector || (label ?? nearby ?? column ?? columns ?? suffix ?? attributes));
}

/** Keys go to the focus, which is only certain while the step before put it there. */
function aimKeys(
  action: Extract<Action, { kind: 'type' | 'press' }>,
  element: ElementDescriptor | null,
  previous?: RecordedStep,
): Action {
  if (action.kind === 'press' || !element || !TEXT_ROLES.has(element.role) || !hasClue(element)) return action;
  if (isDeepStrictEqual(previous?.element, element)) return action;
  // Tabbing into a one-line field selects its text, which clicking it would not.
  const tabbedIn = previous?.action.kind === 'press' && previous.action.keys.includes('Tab') && element.tag === 'input';
  return { ...action, target: { element }, ...(tabbedIn && { clear: true }) };
}

function aim(step: RecordedStep, previous?: RecordedStep): Action {
  const { action, element } = step;
  if (action.kind === 'scroll') return { kind: 'scroll', dx: action.dx, dy: action.dy };
  if ((action.kind === 'type' || action.kind === 'press') && !action.target) return aimKeys(action, element, previous);
  if (action.kind === 'drag' && !('element' in action.to)) refuse(step, 'it ends at a position, not at an element');
  if (!('target' in action) || !action.target) return action;
  const target = 'element' in action.target ? action.target.element : element;
  if (!target) refuse(step, 'no element was found at that point');
  if (ACTION_TRAITS[action.kind].input !== 'none') {
    if (POSITIONAL.has(target.tag) || POSITIONAL.has(target.role))
      refuse(step, 'what it does depends on the exact position of the pointer');
    if (target.told_apart_by?.includes('attributes') && !target.attributes)
      refuse(step, 'nothing but its position tells its element from another');
    if (!hasClue(target)) refuse(step, 'its element has no name, label or id to find it by');
  }
  return { ...action, target: { element: target } };
}

/** Turns what a model or an operator did into steps that can be repeated on other accounts. */
export function routineFromSteps(recorded: RecordedStep[], parameters: RoutineParameters): Routine {
  const kept = stateResults(withoutDeadEnds(recorded));
  const steps = kept.map((step, index) => {
    const aimed = aim(step, kept[index - 1]);
    if (JSON.stringify(aimed).includes(MASK)) refuse(step, 'it held a secret or a token, which Belay does not keep');
    const action = templateAction(aimed, parameters);
    if (isTextAction(aimed) && isTextAction(action) && secretTypedBy(aimed)) action.text = aimed.text;
    // An intent that quotes this account's values would mislead in another's log.
    const isGeneral =
      step.intent !== '' && Object.values(parameters).every((value) => !value || !step.intent.includes(value));
    const expect = step.expect && templateExpectation(step.expect, parameters);
    return { action, ...(isGeneral && { intent: escapeBraces(step.intent) }), ...(expect && { expect }) };
  });
  return validate(Routine, { steps }, 'The routine');
}
