import type { Contract } from '#shared/contract';
import { isReadOnly } from '#shared/permissions';
import type { Run, RunStatus } from '#shared/run';
import type { Database } from './database';

/** A batch that a schedule started. */
export interface ScheduledBatch {
  id: string;
  /** Increases with each firing of any schedule, whatever the clock does. */
  sequence: number;
  scheduleId: string;
  dueTime: number;
  isWriting: boolean;
}

const BATCH_COLUMNS =
  'batches.id, batches.rowid AS sequence, schedule_id AS scheduleId, due_at AS dueTime, batches.contract';

type BatchRow = Omit<ScheduledBatch, 'isWriting'> & { contract: string };

function parseBatchRow({ contract, ...row }: BatchRow): ScheduledBatch {
  return { ...row, isWriting: !isReadOnly(JSON.parse(contract) as Contract) };
}

export function findScheduledBatch(database: Database, batchId: string): ScheduledBatch | undefined {
  const sql = `SELECT ${BATCH_COLUMNS} FROM batches WHERE id = ? AND schedule_id NOT NULL`;
  const row = database.get<BatchRow>(sql, batchId);
  return row && parseBatchRow(row);
}

/** Returns the batches of `scheduleId` that have a run with one of `statuses`, oldest first. */
export function listBatchesWithStatus(
  database: Database,
  scheduleId: string,
  statuses: readonly RunStatus[],
): ScheduledBatch[] {
  const sql = `SELECT ${BATCH_COLUMNS} FROM batches WHERE schedule_id = ?
    AND id IN (SELECT batch_id FROM runs WHERE status IN (SELECT value FROM json_each(?))) ORDER BY rowid`;
  return database.all<BatchRow>(sql, scheduleId, JSON.stringify(statuses)).map(parseBatchRow);
}

/** Returns the batches that any schedule started after `batch`, oldest first. */
export function listLaterBatches(database: Database, batch: ScheduledBatch): ScheduledBatch[] {
  const sql = `SELECT ${BATCH_COLUMNS} FROM batches WHERE rowid > ? AND schedule_id NOT NULL ORDER BY rowid`;
  return database.all<BatchRow>(sql, batch.sequence).map(parseBatchRow);
}

/** Returns the runs on the account of `run` that any schedule started after `batch`, newest first. */
export function listLaterRuns(
  database: Database,
  run: Run,
  batch: ScheduledBatch,
): { run: Run; batch: ScheduledBatch }[] {
  const sql = `SELECT ${BATCH_COLUMNS}, state FROM runs CROSS JOIN batches ON batches.id = batch_id
    WHERE ${run.account_id === null ? '+' : ''}account_id IS ? AND ${run.account_id === null ? '' : '+'}profile_id = ?
    AND batches.rowid > ? AND schedule_id NOT NULL ORDER BY batches.rowid DESC, number DESC`;
  return database
    .all<BatchRow & { state: string }>(sql, run.account_id, run.profile_id, batch.sequence)
    .map(({ state, ...row }) => ({ run: JSON.parse(state) as Run, batch: parseBatchRow(row) }));
}

/** Whether a write of the batch of `run`, other than a sign-in, may have reached its account. */
export function mayHaveWritten(database: Database, run: Run): boolean {
  const sql = `SELECT 1 FROM writes WHERE outcome != 'not_sent' AND permission != 'sign_in'
    AND settled IS NOT 'did_not_happen' AND run_id IN (
      SELECT id FROM runs WHERE batch_id = ? AND profile_id = ? AND account_id IS ?)`;
  return database.get(sql, run.batch_id, run.profile_id, run.account_id) !== undefined;
}

/** Returns the due times of the recorded firings of `scheduleId` that started a batch, in the order of firing. */
export function listFiredTimes(database: Database, scheduleId: string): number[] {
  const sql = 'SELECT due_at FROM schedule_firings WHERE schedule_id = ? AND batch_id NOT NULL ORDER BY rowid';
  return database.all<{ due_at: number }>(sql, scheduleId).map(({ due_at }) => due_at);
}
