import { Totals } from '#shared/api/history';
import { dayOf } from '#shared/days';
import type { RunEvent } from '#shared/events';
import { ACTIVE_STATUSES, type Run } from '#shared/run';
import type { Database } from './database';

const MEASURES = Totals.keyof().options;
const ADD_TOTALS = `INSERT INTO daily_totals (day, task_name, ${MEASURES.join(', ')}) VALUES (?, ?${', ?'.repeat(MEASURES.length)})
  ON CONFLICT DO UPDATE SET ${MEASURES.map((name) => `${name} = ${name} + excluded.${name}`).join(', ')}`;

function attachmentsOf(event: RunEvent): (string | null | undefined)[] {
  switch (event.type) {
    case 'page_observed':
      return [event.screenshot, event.detail];
    case 'human_review_required':
      return [event.screenshot];
    case 'question_asked':
      return [event.question.screenshot];
    case 'file_saved':
      return [event.sha256];
    default:
      return [];
  }
}

/** A run counts while it is at rest. Resuming takes it out again, until its next stop or its end. */
function tally(database: Database, run: Run | undefined, sign: 1 | -1): void {
  if (!run || ACTIVE_STATUSES.includes(run.status)) return;
  const totals: Totals = { ...run, runs: 1, succeeded: Number(run.status === 'succeeded') };
  database.run(ADD_TOTALS, dayOf(run.created_at), run.task_name, ...MEASURES.map((name) => sign * totals[name]));
}

/** What search, trends and retention need to know of an event. Runs in the event's transaction. */
export function projectHistory(database: Database, before: Run | undefined, run: Run, event: RunEvent): void {
  database.run('INSERT OR IGNORE INTO search_backlog VALUES (?)', run.id);
  for (const hash of attachmentsOf(event)) {
    if (hash) database.run('INSERT OR IGNORE INTO run_attachments VALUES (?, ?)', run.id, hash);
  }
  tally(database, before, -1);
  tally(database, run, 1);
  if (event.type === 'human_review_required') {
    const sql = 'INSERT INTO daily_stops VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET stops = stops + 1';
    database.run(sql, dayOf(run.created_at), run.task_name, event.reason);
  }
}
