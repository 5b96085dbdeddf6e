import type { Caller, ReviewPackage } from '#shared/events';
import type { Run } from '#shared/run';
import type { Stop } from '#shared/stops';
import { logError } from '../logging/log';
import { halt, haltFor, type Halt } from '../sessions/halt';
import { explainStorageError } from '../store/database';
import type { Store } from '../store/store';
import type { Outcome } from './conclusion';
import { OperatorAbortError } from './errors';
import { causeOf } from './incident-keys';
import { Journal } from './journal';
import type { RunContext } from './run-context';
import type { AgentServices } from './services';
import { getWritingRunStop } from './unresolved-writes';

/** Logs the review package, which stops the run. `known` is what only the attempt that stopped can tell. */
export function requireReview(
  { fleet }: AgentServices,
  journal: Journal,
  { reason, detail }: Stop,
  known: Partial<ReviewPackage> = {},
): void {
  const { run } = journal;
  const { account, proxy } = run.checks;
  journal.record({
    type: 'human_review_required',
    reason,
    detail,
    profile_id: run.profile_id,
    expected_account: account?.expected ?? run.account_label,
    observed_account: account?.observed ?? null,
    proxy_region: proxy?.observed?.split(' ')[0] ?? null,
    url: run.url,
    screenshot: run.screenshot,
    last_action: null,
    failed_action: null,
    recovery_attempts: 0,
    next_action_blocked: null,
    ...known,
    cause: known.cause ?? causeOf(fleet, run, reason),
  });
}

/** The stop for an error that ended an attempt. One that no layer classified is a fault in Belay itself. */
function getStopForError(error: Error, runId: string): Halt {
  const explained = explainStorageError(error);
  const isUnexpected = explained.cause === error;
  const stop = haltFor(error) ?? (isUnexpected ? null : halt('recovery_exhausted', explained.message));
  if (stop) return stop;
  logError(`Run ${runId} stopped on an unexpected exception.`, error);
  return halt('internal_error', `${error.name}: ${error.message}`);
}

/** Logs the status that an attempt's `ending` gives its run. An unresolved write outranks all but a cancellation. */
export function recordAttemptEnd(
  context: RunContext,
  ending: Outcome | Error,
  progress: Pick<ReviewPackage, 'last_action' | 'next_action_blocked' | 'recovery_attempts'>,
): void {
  const { journal, services, priorEvents } = context;
  if (ending instanceof OperatorAbortError && ending.kind === 'cancel')
    return journal.record(
      { type: 'run_ended', status: 'cancelled', detail: ending.message },
      'operator',
      ending.caller,
    );
  const result = getWritingRunStop(context) ?? ending;
  if (!(result instanceof Error)) return journal.record({ type: 'run_ended', ...result });
  const stop = getStopForError(result, journal.run.id);
  if (stop.extra.checks) context.recordChecks({ checks: stop.extra.checks, stop: null, notes: [] }, 'start');
  const lastEnded = services.store.log
    .read(journal.run.id, priorEvents.length)
    .findLast((event) => event.type === 'action_ended');
  requireReview(services, journal, stop, {
    ...progress,
    cause: stop.extra.shared,
    failed_action: lastEnded?.outcome === 'failed' ? progress.last_action : null,
  });
}

/** For events that Belay words itself, about a run that no attempt holds. */
export function journalOf(store: Store, run: Run, caller: Caller = run.caller): Journal {
  return new Journal(store, run, caller);
}

/** Gives up on writes that never got their outcome, as after a crash. */
export function abandonWrites(store: Store, runId?: string): void {
  for (const write of store.ledger.pending()) {
    if (runId !== undefined && write.run_id !== runId) continue;
    const run = write.run_id === null ? undefined : store.log.find(write.run_id);
    if (run)
      journalOf(store, run).record({
        type: 'write_ended',
        write_id: write.id,
        outcome: 'unknown',
        status: null,
        detail: 'The run ended before an answer came.',
      });
    else store.ledger.end(write.id, { outcome: 'unknown', status: null });
  }
}
