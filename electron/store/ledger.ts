import type { ParsedInputOf } from '#shared/api/index';
import { getEffect, Write, type WriteEffect } from '#shared/ledger';
import type { Run } from '#shared/run';
import { where, type Database } from './database';

/** Whose ledger a write is in. Work on public pages has no account, and counts against its profile. */
export type AccountKey = Pick<Write, 'profile_id' | 'account_id'>;

const COLUMNS = Write.keyof().options;
const UNRESOLVED = "(outcome = 'pending' OR effect = 'unknown') AND settled IS NULL";
const WENT_THROUGH = "(effect = 'applied' OR settled = 'happened')";

/** Every write, per account, for good. A run's writes get here through its log, in the event's transaction. */
export class Ledger {
  constructor(private readonly database: Database) {}

  add(write: Write): void {
    const row = { ...write, effect: getEffect(write) };
    const sql = `INSERT INTO writes (${COLUMNS.join(', ')}) VALUES (${COLUMNS.map(() => '?').join(', ')})`;
    this.database.durably(() => this.database.run(sql, ...COLUMNS.map((column) => row[column] ?? null)));
  }

  end(id: string, end: Pick<Write, 'outcome' | 'status' | 'effect'>): void {
    const sql = 'UPDATE writes SET outcome = ?, status = ?, effect = ? WHERE id = ?';
    this.database.durably(() => this.database.run(sql, end.outcome, end.status, getEffect(end), id));
  }

  setEffect(id: string, effect: WriteEffect): void {
    this.database.durably(() => this.database.run('UPDATE writes SET effect = ? WHERE id = ?', effect, id));
  }

  settle(id: string, happened: boolean): void {
    this.database.durably(() =>
      this.database.run('UPDATE writes SET settled = ? WHERE id = ?', happened ? 'happened' : 'did_not_happen', id),
    );
  }

  /** Writes without a known effect, on one account or on all. An operator saw their own, and a sign-in changes no data. */
  listUnresolved(owner?: AccountKey): Write[] {
    const sql = `SELECT * FROM writes WHERE ${UNRESOLVED} AND actor != 'operator' AND permission != 'sign_in'`;
    return owner
      ? this.database.all(`${sql} AND profile_id = ? AND account_id IS ?`, owner.profile_id, owner.account_id)
      : this.database.all(sql);
  }

  pending(): Write[] {
    return this.database.all(`SELECT * FROM writes WHERE ${UNRESOLVED} AND outcome = 'pending'`);
  }

  /**
   * What went through on this account in the run's batch, or by an operator's hand since the run began. Oldest first.
   * Nobody is asked to settle an operator's write, so one without a known outcome counts too.
   */
  done(owner: AccountKey, run: Pick<Run, 'batch_id' | 'created_at'>): Write[] {
    const sql = `SELECT * FROM writes WHERE profile_id = ?1 AND account_id IS ?2 AND (batch_id = ?3 OR (actor = 'operator'
      AND (at >= ?4 OR EXISTS (SELECT 1 FROM runs WHERE runs.id = run_id AND runs.batch_id = ?3))))
      AND (${WENT_THROUGH} OR (actor = 'operator' AND ${UNRESOLVED})) AND permission != 'sign_in' ORDER BY rowid`;
    return this.database.all(sql, owner.profile_id, owner.account_id, run.batch_id, run.created_at);
  }

  /** The last write of a run that an action or an operator caused and that may have reached the site. */
  findLastDeliberate(runId: string): Write | undefined {
    const sql = `SELECT * FROM writes WHERE run_id = ? AND (action_id IS NOT NULL OR actor = 'operator')
      AND outcome != 'not_sent' AND permission != 'sign_in' ORDER BY rowid DESC LIMIT 1`;
    return this.database.get(sql, runId);
  }

  /** How many of a run's own writes may have reached the site since a time. */
  released(runId: string, since: number): number {
    const sql =
      "SELECT count(*) FROM writes WHERE run_id = ? AND at >= ? AND outcome != 'not_sent' AND actor IN ('agent', 'routine')";
    return this.database.number(sql, runId, since);
  }

  list(filter: ParsedInputOf<'ledger.list'>): { total: number; rows: Write[] } {
    const [clause, ...values] = where({
      'account_id = ?': filter.account_id,
      'profile_id = ?': filter.profile_id,
      'at >= ?': filter.from,
      'at < ?': filter.to,
    });
    return {
      total: this.database.number(`SELECT count(*) FROM writes ${clause}`, ...values),
      rows: this.database.all(
        `SELECT * FROM writes ${clause} ORDER BY rowid DESC LIMIT ? OFFSET ?`,
        ...values,
        filter.limit,
        filter.offset,
      ),
    };
  }
}
