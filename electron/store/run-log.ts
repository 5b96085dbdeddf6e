import { hash } from 'node:crypto';
import { dayOf } from '#shared/days';
import { BelayError } from '#shared/errors';
import type { Actor, Caller, EventOf, NewEvent, RunEvent } from '#shared/events';
import { naturalKey } from '#shared/natural-order';
import { reduceRun, type Run, type RunStatus } from '#shared/run';
import type { Changes } from './changes';
import type { Database } from './database';
import { projectHistory } from './history-tables';
import type { Ledger } from './ledger';

export interface Author {
  actor: Actor;
  caller: Caller;
}

type Listener = (run: Run, event: RunEvent) => void;

const today = (): string => dayOf(Date.now());

export function placeOf({ profile_id, account_label }: Run): string {
  return [naturalKey(profile_id), naturalKey(account_label ?? ''), profile_id, account_label].join('\n');
}

function columnsOf(run: Run): Record<string, string | number | null> {
  const { status, cost_usd, model_calls, updated_at, review, question } = run;
  return { status, cost_usd, model_calls, updated_at, cause: review?.cause ?? null, asking: Number(question !== null) };
}

/** Each run's append-only, hash-chained events. The run's row and the ledger change in the event's transaction. */
export class RunLog {
  readonly #listeners = new Set<Listener>();

  constructor(
    private readonly database: Database,
    private readonly ledger: Ledger,
    private readonly changes: Changes,
  ) {}

  /** The event must be redacted already: it is never rewritten. */
  append(runId: string, author: Author, fields: NewEvent, at: number = Date.now()): Run {
    const before = fields.type === 'run_created' ? undefined : this.get(runId);
    const stamped = { seq: (before?.seq ?? 0) + 1, at, actor: author.actor, caller: author.caller, ...fields };
    const body = JSON.stringify(stamped);
    const event: RunEvent = { ...stamped, hash: hash('sha256', (before?.hash ?? '') + body) };
    const run = reduceRun(before, event);
    const store = (): void => {
      this.database.run('INSERT INTO events VALUES (?, ?, ?, ?)', runId, event.seq, body, event.hash);
      this.#project(before, run, event);
    };
    if (event.type.startsWith('write_')) this.database.durably(store);
    else this.database.transaction(store);
    this.changes.touch('runs');
    if (run.question?.id !== before?.question?.id || run.status !== before?.status) this.changes.touch('questions');
    for (const listener of this.#listeners) listener(run, event);
    return run;
  }

  #insert(run: Run): void {
    const { id, batch_id, task_name, profile_id, account_id, account_label, created_at } = run;
    const place = placeOf(run);
    this.database.run('UPDATE runs SET latest = 0 WHERE batch_id = ? AND place = ? AND latest', batch_id, place);
    const columns = { id, batch_id, task_name, profile_id, account_id, account_label, created_at, place };
    const row = { ...columns, ...columnsOf(run), state: JSON.stringify(run) };
    const names = Object.keys(row);
    const sql = `INSERT INTO runs (${names.join(', ')}) VALUES (${names.map(() => '?').join(', ')})`;
    this.database.run(sql, ...Object.values(row));
  }

  /** Setting a column rewrites its indexes, so only those that changed are set. */
  #update(before: Run, run: Run): void {
    const old = columnsOf(before);
    const changed = Object.entries(columnsOf(run)).filter(([name, value]) => value !== old[name]);
    this.database.run(
      `UPDATE runs SET ${changed.map(([name]) => `${name} = ?, `).join('')}state = ? WHERE id = ?`,
      ...changed.map(([, value]) => value),
      JSON.stringify(run),
      run.id,
    );
  }

  #project(before: Run | undefined, run: Run, event: RunEvent): void {
    if (before) this.#update(before, run);
    else this.#insert(run);
    projectHistory(this.database, before, run, event);
    if (event.type === 'write_intended') this.ledger.add(event.write);
    if (event.type === 'write_ended') this.ledger.end(event.write_id, event);
    if (event.type === 'write_assessed') this.ledger.setEffect(event.write_id, event.effect);
    if (event.type === 'write_settled') this.ledger.settle(event.write_id, event.happened);
    if (event.type === 'model_replied') {
      this.database.run(
        'INSERT INTO daily_cost VALUES (?, ?) ON CONFLICT DO UPDATE SET usd = usd + excluded.usd',
        today(),
        event.cost_usd,
      );
    }
  }

  read(runId: string, afterSeq: number = 0, limit: number = -1): RunEvent[] {
    return this.database
      .all<{ body: string; hash: string }>(
        'SELECT body, hash FROM events WHERE run_id = ? AND seq > ? ORDER BY seq LIMIT ?',
        runId,
        afterSeq,
        limit,
      )
      .map((row) => ({ ...(JSON.parse(row.body) as RunEvent), hash: row.hash }));
  }

  /** What the run was created with. */
  origin(runId: string): EventOf<'run_created'> {
    return this.read(this.get(runId).id, 0, 1)[0] as EventOf<'run_created'>;
  }

  find(runId: string): Run | undefined {
    return this.select('WHERE id = ?', runId)[0];
  }

  get(runId: string): Run {
    const run = this.find(runId);
    if (!run) throw new BelayError('not_found', `There is no run "${runId}". \`belay runs list\` shows them.`);
    return run;
  }

  /** Runs by an SQL clause over the `runs` table. */
  select(clause: string, ...values: Parameters<Database['all']>[1][]): Run[] {
    return this.database
      .all<{ state: string }>(`SELECT state FROM runs ${clause}`, ...values)
      .map((row) => JSON.parse(row.state) as Run);
  }

  /** The other runs of the same batch on the same account, oldest first. */
  listEarlierRuns({ id, batch_id, profile_id, account_id }: Run): Run[] {
    const clause = 'WHERE profile_id = ? AND +account_id IS ? AND +batch_id = ? AND id != ? ORDER BY number';
    return this.select(clause, profile_id, account_id, batch_id, id);
  }

  withStatus(...statuses: RunStatus[]): Run[] {
    return this.select('WHERE status IN (SELECT value FROM json_each(?)) ORDER BY number', JSON.stringify(statuses));
  }

  count(...statuses: RunStatus[]): number {
    return this.database.number(
      'SELECT count(*) FROM runs WHERE status IN (SELECT value FROM json_each(?))',
      JSON.stringify(statuses),
    );
  }

  costToday(): number {
    return this.database.number('SELECT usd FROM daily_cost WHERE day = ?', today());
  }

  listen(listener: Listener, until: AbortSignal): void {
    if (until.aborted) return;
    this.#listeners.add(listener);
    until.addEventListener('abort', () => this.#listeners.delete(listener), { once: true });
  }
}
