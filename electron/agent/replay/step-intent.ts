import type { Action } from '#shared/action';
import type { Contract } from '#shared/contract';
import { applyIntent } from '#shared/model/step-intent';
import type { Answer } from '#shared/question';
import { describeAction } from '#shared/routine-text';
import type { Inspection } from '../../browser/profile-browser';
import type { OperatorPrompter } from '../operator-prompter';
import type { RunContext } from '../run-context';

/** An answer rewrites the step in the batch's routine, which the runs that were already queued do not follow. */
function findEarlierAnswer({ services, journal }: RunContext, stepIndex: number): Answer['choice'] | undefined {
  const batch = services.store.database.get<{ contract: string }>(
    'SELECT contract FROM batches WHERE id = ?',
    journal.run.batch_id,
  );
  const action = batch && (JSON.parse(batch.contract) as Contract).routine?.steps[stepIndex]?.action;
  if (action?.kind === 'set_checked') return action.checked ? 'on' : 'off';
  return action?.kind === 'type' && action.clear !== undefined ? (action.clear ? 'replace' : 'append') : undefined;
}

/**
 * A stored click on a toggle, or text for a field that is not empty, has a result that depends on the account's state.
 * Asks once for the batch what the step means, and returns the action that states it.
 */
export async function resolveStepIntent(
  context: RunContext,
  prompter: OperatorPrompter,
  { action, stepIndex, inspection }: { action: Action; stepIndex: number; inspection: Inspection },
): Promise<Action> {
  const { control, controlValue = '', point, box } = inspection;
  const isToggle = action.kind === 'click' && control?.checked !== undefined && !action.button && !action.modifiers;
  const continuesTyping =
    context.routine?.steps[stepIndex - 1]?.action.kind === 'type' && action.kind === 'type' && !action.target;
  const isAppending =
    action.kind === 'type' && action.clear === undefined && control?.replaces === false && !continuesTyping;
  if (!isToggle && !isAppending) return action;
  const detail = isToggle
    ? `The step does not say whether to turn it on or off. On this account it is ${control.checked ? 'on' : 'off'}.`
    : `The field holds "${controlValue.slice(0, 80)}", and the step does not say whether its text replaces that.`;
  const ask = async (): Promise<Answer['choice']> => {
    const title = `Step ${stepIndex + 1}: ${describeAction(action, inspection.descriptor)}`;
    const binding = JSON.stringify([context.journal.run.batch_id, stepIndex]);
    const kind = isToggle ? 'toggle_intent' : 'typing_intent';
    return (await prompter.ask({ kind, title, detail, binding, routine_step: stepIndex, point, box }, 'routine_drift'))
      .choice;
  };
  return applyIntent(action, findEarlierAnswer(context, stepIndex) ?? (await ask()));
}
