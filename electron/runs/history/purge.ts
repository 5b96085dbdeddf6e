import type { OutputOf } from '#shared/api/index';
import { BelayError } from '#shared/errors';
import { ACTIVE_STATUSES } from '#shared/run';
import type { Store } from '../../store/store';
import { removeRun, type Removed } from './removal';
import { OF_SUBJECT, type Subject } from './subject';

/** Deleted rows linger in free pages, in the search index's older segments and in the write-ahead log. */
function scrub({ database }: Store): void {
  database.connection.exec(`
    DELETE FROM daily_totals WHERE task_name NOT IN (SELECT task_name FROM batches UNION SELECT name FROM tasks);
    DELETE FROM daily_stops WHERE task_name NOT IN (SELECT task_name FROM daily_totals);
    INSERT INTO run_search (run_search) VALUES ('optimize');
    VACUUM;
    PRAGMA wal_checkpoint(TRUNCATE)`);
}

/** Synchronous throughout, so that no run can start or resume on an account whose ledger is half gone. */
export function purgeAccount(store: Store, { label, ids }: Subject, dryRun: boolean): OutputOf<'history.purge'> {
  const { database, ledger, log } = store;
  const own = new Set(JSON.parse(ids) as unknown[]);
  const unsettled = [...ledger.listUnresolved(), ...ledger.pending()].find(({ account_id }) => own.has(account_id));
  if (unsettled)
    throw new BelayError(
      'conflict',
      `A write on "${label}" is unsettled: ${unsettled.description}. Say in Review, or with \`belay settle ${unsettled.id}\`, whether it happened.`,
    );
  const runs = log.select(`WHERE ${OF_SUBJECT}`, ids);
  const active = runs.find(({ status }) => ACTIVE_STATUSES.includes(status));
  if (active)
    throw new BelayError('conflict', `${active.id} is still active on "${label}". Wait for it, or cancel it.`);

  const writes = database.number(`SELECT count(*) FROM writes WHERE ${OF_SUBJECT}`, ids);
  if (dryRun) {
    const sql = `SELECT count(DISTINCT hash) FROM run_attachments AS own
      WHERE run_id IN (SELECT id FROM runs WHERE ${OF_SUBJECT}) AND NOT EXISTS (
        SELECT 1 FROM run_attachments JOIN runs ON id = run_id WHERE hash = own.hash AND NOT ifnull(${OF_SUBJECT}, 0))`;
    return { runs: runs.length, attachments: database.number(sql, ids, ids), writes };
  }
  const removed: Removed = { runs: 0, attachments: 0, bytes: 0 };
  database.transaction(() => {
    for (const { id } of runs) removeRun(store, id, removed);
    database.run(`DELETE FROM writes WHERE ${OF_SUBJECT}`, ids);
  });
  scrub(store);
  return { ...removed, writes };
}
