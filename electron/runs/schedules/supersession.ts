import type { Run } from '#shared/run';
import type { Stop } from '#shared/stops';
import {
  findScheduledBatch,
  listBatchesWithStatus,
  listLaterRuns,
  mayHaveWritten,
  type ScheduledBatch,
} from '../../store/scheduled-runs';
import type { Store } from '../../store/store';

export interface SupersededRun {
  run: Run;
  /** The run of the newer firing on the same account. */
  successor: Run;
}

export const getAccountKey = ({ profile_id, account_id }: Run): string => `${profile_id}\n${account_id}`;

/** Returns the waiting runs of earlier firings that have not written, and whose account has a run in `batchId`. */
export function listSupersededRuns({ database, log }: Store, batchId: string): SupersededRun[] {
  const batch = findScheduledBatch(database, batchId);
  if (!batch) return [];
  const successors = new Map(log.select('WHERE batch_id = ?', batchId).map((run) => [getAccountKey(run), run]));
  return listBatchesWithStatus(database, batch.scheduleId, ['queued', 'needs_review'])
    .filter(({ sequence }) => sequence < batch.sequence)
    .flatMap(({ id }) => log.select("WHERE batch_id = ? AND status IN ('queued', 'needs_review')", id))
    .flatMap((run) => {
      const successor = successors.get(getAccountKey(run));
      // An unconfirmed result is finished work, which a person may still accept.
      const isKept = run.reason === 'result_unconfirmed' || mayHaveWritten(database, run);
      return successor && !isKept ? { run, successor } : [];
    });
}

/**
 * Decides whether `run`, of the writing `batch`, is out of date as it is about to start. A later firing of its own
 * schedule replaces it if it has not written. Any other later write on its account stops it once, because only a
 * person knows whether one task undoes the other.
 */
export function checkSupersession(
  { database, log }: Store,
  run: Run,
  batch: ScheduledBatch,
): { successor: Run } | { stop: Stop } | null {
  const laterRuns = listLaterRuns(database, run, batch);
  const successor = laterRuns.find((later) => later.batch.scheduleId === batch.scheduleId)?.run;
  if (successor && !mayHaveWritten(database, run)) return { successor };
  const writer = laterRuns.find(
    (later) => later.batch.isWriting && (later.run.status === 'succeeded' || mayHaveWritten(database, later.run)),
  )?.run;
  if (!writer) return null;
  const detail = `"${writer.task_name}" was due later and has already run on this account, as ${writer.id}.`;
  const isConfirmed = log
    .read(run.id)
    .some((event) => event.type === 'human_review_required' && event.detail === detail);
  return isConfirmed ? null : { stop: { reason: 'superseded', detail } };
}
