import type { Store } from '../../store/store';

export interface Removed {
  runs: number;
  attachments: number;
  /** What the attachments took up. */
  bytes: number;
}

/**
 * Removes the attachments that only this run has. Synchronous, so that no other run can come to share one meanwhile.
 * The files go first: after a crash, the rows that are left lead here again.
 */
export function removeAttachments({ database, attachments }: Store, runId: string, removed: Removed): void {
  const sql = `SELECT hash FROM run_attachments AS own WHERE run_id = ?
    AND NOT EXISTS (SELECT 1 FROM run_attachments WHERE hash = own.hash AND run_id != own.run_id)`;
  for (const { hash } of database.all<{ hash: string }>(sql, runId)) {
    const bytes = attachments.remove(hash);
    removed.bytes += bytes;
    if (bytes > 0) removed.attachments++;
  }
  database.run('DELETE FROM run_attachments WHERE run_id = ?', runId);
}

/** Removes a run with all that is its own, and its batch if it was the last. Its ledger entries stay. */
export function removeRun(store: Store, runId: string, removed: Removed): void {
  const { database } = store;
  removeAttachments(store, runId, removed);
  database.transaction(() => {
    const run = database.get<{ number: number; batch_id: string }>(
      'DELETE FROM runs WHERE id = ? RETURNING number, batch_id',
      runId,
    );
    if (!run) return;
    database.run('DELETE FROM events WHERE run_id = ?', runId);
    database.run('DELETE FROM search_backlog WHERE run_id = ?', runId);
    database.run('DELETE FROM run_search WHERE rowid = ?', run.number);
    if (!database.get('SELECT 1 FROM runs WHERE batch_id = ?', run.batch_id)) {
      database.run('DELETE FROM batches WHERE id = ?', run.batch_id);
      database.run('DELETE FROM batch_totals WHERE batch_id = ?', run.batch_id);
    }
    removed.runs++;
  });
  store.changes.touch('runs', 'questions');
}
