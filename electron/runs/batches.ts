import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Batch } from '#shared/api/runs';
import type { Client } from '#shared/client';
import type { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import type { Output } from '#shared/output';
import { RunStatus, type Run } from '#shared/run';
import type { AgentServices } from '../agent/services';
import { where } from '../store/database';
import { placeOf } from '../store/run-log';
import type { Launcher, Started } from './launch';
import type { Runner } from './runner';

type BatchRow = Pick<Batch, 'id' | 'task_id' | 'task_name' | 'created_at' | 'max_cost_usd'> & {
  contract: string;
  number: number;
};

interface Total {
  status: RunStatus;
  latest_runs: number;
  without_model: number;
  cost_usd: number;
}

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

/** The runs of one task on many accounts, as one table. */
export class Batches {
  constructor(
    private readonly services: AgentServices,
    private readonly runner: Runner,
    private readonly launcher: Launcher,
  ) {}

  #summary({ contract, id, task_id, task_name, created_at, max_cost_usd }: BatchRow): Batch & { saved_usd: number } {
    const row = { id, task_id, task_name, created_at, max_cost_usd };
    const totals = this.services.store.database.all<Total>('SELECT * FROM batch_totals WHERE batch_id = ?', row.id);
    const { output, routine } = JSON.parse(contract) as Contract;
    const unaided = totals.find(({ status }) => status === 'succeeded')?.without_model ?? 0;
    return {
      ...row,
      outputs: Object.keys(output ?? {}),
      counts: Object.fromEntries(
        totals.filter(({ latest_runs }) => latest_runs > 0).map(({ status, latest_runs }) => [status, latest_runs]),
      ),
      // Costs move between statuses, which leaves rounding errors.
      cost_usd: Math.abs(Number(sum(totals.map(({ cost_usd }) => cost_usd)).toFixed(9))),
      saved_usd: (routine?.model_cost_usd ?? 0) * unaided,
    };
  }

  #row(id: string): BatchRow {
    const row = this.services.store.database.get<BatchRow>('SELECT *, rowid AS number FROM batches WHERE id = ?', id);
    if (!row) throw new BelayError('not_found', `There is no batch "${id}". \`belay batch list\` shows them.`);
    return row;
  }

  #latestRuns(id: string, statuses: readonly RunStatus[], offset: number = 0, limit: number = -1): Run[] {
    const page = `SELECT number FROM runs INDEXED BY runs_as_results
      WHERE batch_id = ? AND latest AND status IN (SELECT value FROM json_each(?))
      ORDER BY place LIMIT ? OFFSET ?`;
    const clause = `WHERE number IN (${page}) ORDER BY place`;
    return this.services.store.log.select(clause, id, JSON.stringify(statuses), limit, offset);
  }

  #outputIn(batchId: string, run: Run): Output | null {
    const sql = `SELECT state -> 'output' AS output FROM runs INDEXED BY runs_as_results
      WHERE batch_id = ? AND place = ? AND latest AND status = 'succeeded'`;
    const row = this.services.store.database.get<{ output: string }>(sql, batchId, placeOf(run));
    return row ? (JSON.parse(row.output) as Output | null) : null;
  }

  list({ task_id, offset, limit }: ParsedInputOf<'batches.list'>): OutputOf<'batches.list'> {
    const { database } = this.services.store;
    const [clause, ...values] = where({ 'task_id = ?': task_id });
    const rows = database.all<BatchRow>(
      `SELECT * FROM batches ${clause} ORDER BY rowid DESC LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    );
    return {
      total: database.number(`SELECT count(*) FROM batches ${clause}`, ...values),
      rows: rows.map((row) => this.#summary(row)),
    };
  }

  get({ id, statuses = RunStatus.options, offset, limit }: ParsedInputOf<'batches.get'>): OutputOf<'batches.get'> {
    const row = this.#row(id);
    const summary = this.#summary(row);
    const earlier = this.services.store.database.get<{ id: string }>(
      'SELECT id FROM batches WHERE task_name = ? AND rowid < ? ORDER BY rowid DESC',
      row.task_name,
      row.number,
    );
    return {
      ...summary,
      total: sum([...new Set(statuses)].map((status) => summary.counts[status] ?? 0)),
      // A stopped run may hold values that nobody has confirmed, and those are no result.
      rows: this.#latestRuns(id, statuses, offset, limit).map((run) => ({
        ...run,
        output: run.status === 'succeeded' ? run.output : null,
        previous: earlier ? this.#outputIn(earlier.id, run) : null,
      })),
    };
  }

  /** New runs join the same batch, so its ledger entries keep them from sending a finished write again. */
  async rerun(id: string, client: Client): Promise<Started> {
    const { fleet, store } = this.services;
    const row = this.#row(id);
    const runs = this.#latestRuns(id, ['needs_review', 'failed', 'cancelled']);
    const stopped = runs.filter(({ status }) => status === 'needs_review').map((run) => run.id);
    const again = runs
      .filter(({ status }) => status === 'failed' || status === 'cancelled')
      .map((run) => {
        const { contract, inputs, site, account_id, profile_id } = store.log.origin(run.id);
        return {
          profile: fleet.profiles.get(profile_id),
          account: account_id ? fleet.accounts.get(account_id) : null,
          site,
          contract,
          inputs,
        };
      });
    if (stopped.length + again.length === 0) throw new BelayError('conflict', 'This batch has no unfinished runs.');
    await this.runner.resume(stopped, client);
    return {
      batch_id: id,
      run_ids: [...stopped, ...(await this.launcher.addRuns({ id, name: row.task_name }, again, false, client))],
    };
  }
}
