import type { RunEvent } from '#shared/events';
import type { Routine } from '#shared/routine';
import { describeAction } from '#shared/routine-text';
import type { RunContext } from './run-context';

/** The routine that a run follows: the one it was created with, or a later version that it was resumed with. */
export function routineIn(events: readonly RunEvent[]): Routine | undefined {
  const last = events.findLast((event) => event.type === 'run_created' || event.type === 'routine_changed');
  return last?.type === 'run_created' ? last.contract.routine : last?.routine;
}

/** Whether a model has taken the run over from its routine. */
export function isUnderRepair(events: readonly RunEvent[]): boolean {
  return events.findLast(({ type }) => type.startsWith('routine_'))?.type === 'routine_drifted';
}

export function mayBeRepaired({ services, accountKey, journal, scope }: RunContext): boolean {
  const { ledger } = services.store;
  const isUntouched =
    ledger.done(accountKey, journal.run).length === 0 && ledger.listUnresolved(accountKey).length === 0;
  return isUntouched && scope.contract.limits.max_cost_usd > 0;
}

/** A model finishes one run for each batch and version, and none while a repair of the same task awaits a decision. */
export function claimRepair({ services, journal, routine }: RunContext): boolean {
  const sql = `INSERT OR IGNORE INTO routine_repairs (batch_id, version, run_id)
    SELECT id, ?2, ?3 FROM batches WHERE id = ?1 AND contract ->> '$.routine.version' = ?2
    AND NOT EXISTS (SELECT 1 FROM pending_repairs WHERE pending_repairs.task_id = batches.task_id)`;
  return services.store.database.run(sql, journal.run.batch_id, routine?.version ?? 0, journal.run.id) > 0;
}

/** What the model is told of the routine that it takes over from. */
export function handoverNotice({ routine }: RunContext, drift: string): string {
  const steps = routine?.steps.map(({ action }, index) => `${index + 1}. ${describeAction(action)}`);
  return `A recorded routine began this task: ${steps?.join('; ')}. ${drift} Finish the task from the page as it is now.`;
}
