import type { OutputOf } from '#shared/api/index';
import type { Repair } from '#shared/api/routines';
import type { Client } from '#shared/client';
import { BelayError, messageOf } from '#shared/errors';
import type { Routine } from '#shared/routine';
import type { Run } from '#shared/run';
import type { AgentServices } from '../../agent/services';
import type { Runner } from '../runner';
import { journalOf } from '../../agent/stopping';
import type { Tasks } from '../tasks';
import { setBatchRoutine } from './adoption';
import { batchTask, routineOfRun } from './from-run';

/** Turns what a model did for one drifted run into a proposal, for which the rest of the batch waits. */
export class Repairs {
  constructor(
    private readonly services: AgentServices,
    private readonly tasks: Tasks,
    private readonly runner: Runner,
    until: AbortSignal,
  ) {
    services.store.log.listen((run, event) => {
      if (event.type === 'routine_drifted') runner.holdBatch(run, event.detail);
      if (event.type === 'run_ended' && event.status === 'succeeded' && run.model_calls > 0) this.#propose(run);
    }, until);
  }

  #propose(run: Run): void {
    const { store } = this.services;
    const own = "WHERE batch_id = ? AND run_id = ? AND state = 'working' AND version = ?";
    const { contract } = batchTask(store, run.batch_id);
    const before = contract.routine;
    if (!before || !store.database.get(`SELECT 1 FROM routine_repairs ${own}`, run.batch_id, run.id, before.version))
      return;
    try {
      const after = {
        ...before,
        steps: routineOfRun(this.services, run.id, contract).steps,
        version: before.version + 1,
      };
      const sql = `UPDATE routine_repairs SET state = 'proposed', routine = ? ${own}`;
      store.database.run(sql, JSON.stringify(after), run.batch_id, run.id, before.version);
    } catch (error) {
      journalOf(store, run).note(`No repaired routine could be proposed. ${messageOf(error)}`);
    }
  }

  /** A later batch of the same saved task waits for the same decision. */
  #waiting(batchId: string): string[] {
    const sql = `SELECT runs.id FROM runs JOIN batches ON batches.id = runs.batch_id, batches AS own
      WHERE own.id = ? AND (batches.id = own.id OR (batches.task_id = own.task_id AND batches.rowid > own.rowid))
      AND status = 'needs_review' AND cause = 'batch:' || runs.batch_id AND state ->> 'reason' = 'routine_drift'
      ORDER BY number`;
    return this.services.store.database.all<{ id: string }>(sql, batchId).map(({ id }) => id);
  }

  list(): Repair[] {
    const { store } = this.services;
    const rows = store.database.all<{ run_id: string; batch_id: string; routine: string }>(
      'SELECT * FROM pending_repairs ORDER BY number',
    );
    return rows.map(({ run_id, batch_id, routine }) => ({
      run_id,
      batch_id,
      task_name: store.log.get(run_id).task_name,
      drift: store.log.read(run_id).findLast((event) => event.type === 'routine_drifted')?.detail ?? '',
      before: batchTask(store, batch_id).contract.routine as Routine,
      after: JSON.parse(routine) as Routine,
      waiting_run_ids: this.#waiting(batch_id),
    }));
  }

  #decide(id: string, state: 'accepted' | 'rejected'): Repair {
    const { database, changes } = this.services.store;
    const repair = this.list().find(({ run_id, batch_id }) => id === run_id || id === batch_id);
    if (!repair)
      throw new BelayError(
        'not_found',
        `No repair is proposed for ${id}. \`belay routine repairs\` shows those that are.`,
      );
    const sql = "UPDATE routine_repairs SET state = ? WHERE run_id = ? AND state = 'proposed'";
    database.run(sql, state, repair.run_id);
    changes.touch('tasks', 'runs');
    return repair;
  }

  async accept(id: string, client: Client): Promise<OutputOf<'routines.accept'>> {
    const { store } = this.services;
    const { batch_id, waiting_run_ids } = store.database.transaction(() => {
      const repair = this.#decide(id, 'accepted');
      const { task_id } = batchTask(store, repair.batch_id);
      const task = this.tasks.list().find((saved) => saved.id === task_id && saved.contract.routine);
      if (task) this.tasks.reviseRoutine(task.id, repair.after.steps, 'Repaired by a model');
      setBatchRoutine(store, repair.batch_id, repair.after);
      return repair;
    });
    await this.runner.resume(waiting_run_ids, client);
    return { contract: batchTask(store, batch_id).contract, run_ids: waiting_run_ids };
  }

  reject(id: string): void {
    this.#decide(id, 'rejected');
  }
}
