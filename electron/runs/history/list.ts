import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Run } from '#shared/run';
import type { Job } from '../../profiles/pace';
import { where } from '../../store/database';
import type { Store } from '../../store/store';
import { catchUp, matchExpression } from './search';

/** How far past the page a search counts its matches. */
const COUNTED_AHEAD = 800;

interface Numbered {
  number: number;
}

function runsOf({ log }: Store, page: Numbered[]): Run[] {
  return page.flatMap(({ number }) => log.select('WHERE number = ?', number));
}

export async function listRuns(
  store: Store,
  filter: ParsedInputOf<'runs.list'>,
  job: Job,
): Promise<OutputOf<'runs.list'>> {
  const { database } = store;
  const { search, statuses, offset, limit } = filter;
  const [clause, ...values] = where({
    // One status alone is read from its index in order, with nothing to sort.
    ...(statuses?.length === 1
      ? { 'status = ?': statuses[0] }
      : { 'status IN (SELECT value FROM json_each(?))': statuses && JSON.stringify(statuses) }),
    'batch_id = ?': filter.batch_id,
    'profile_id = ?': filter.profile_id,
    'account_label = ?': filter.account_label,
    'task_name = ?': filter.task_name,
    'created_at >= ?': filter.from,
    'created_at < ?': filter.to,
  });
  const filtered = `SELECT number FROM runs ${clause}`;
  if (!search?.trim()) {
    const page = database.all<Numbered>(
      `${filtered} ORDER BY created_at DESC, number DESC LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
    const total = database.number(`SELECT count(*) FROM runs ${clause}`, ...values);
    return { total, more: false, rows: runsOf(store, page) };
  }
  await catchUp(store, job, true);
  const counted = offset + limit + COUNTED_AHEAD;
  // The plus keeps SQLite from searching the index anew for each run that the filters allow.
  const sql = `SELECT rowid AS number FROM run_search WHERE run_search MATCH ? ${clause && `AND +rowid IN (${filtered})`}
    ORDER BY rowid DESC LIMIT ?`;
  const matches = database.all<Numbered>(sql, matchExpression(search), ...values, counted + 1);
  return {
    total: Math.min(matches.length, counted),
    more: matches.length > counted,
    rows: runsOf(store, matches.slice(offset, offset + limit)),
  };
}
