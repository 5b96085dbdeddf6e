import type { Contract } from '#shared/contract';
import type { Caller } from '#shared/events';
import type { Routine } from '#shared/routine';
import { diffRoutines } from '#shared/routine-text';
import type { Run } from '#shared/run';
import { parametersOf } from '#shared/templates';
import { routineIn } from '../../agent/repair';
import type { Services } from '../../sessions/operator';
import type { Store } from '../../store/store';
import { fillTemplates } from '../templates';
import { Tasks } from '../tasks';
import { adoptExpectations, batchTask } from './from-run';
import type { Task } from '#shared/api/runs';
import { BelayError } from '#shared/errors';
import { applyIntent } from '#shared/model/step-intent';
import type { Answer } from '#shared/question';

export function setBatchRoutine({ database }: Store, batchId: string, routine: Routine): void {
  const sql = "UPDATE batches SET contract = json_set(contract, '$.routine', json(?)) WHERE id = ?";
  database.run(sql, JSON.stringify(routine), batchId);
}

/** A saved task may have been edited, restored or recorded again since its batch began. */
function latestRoutine(store: Store, batchId: string): Routine | undefined {
  const { task_id, contract } = batchTask(store, batchId);
  const task = store.database.get<{ contract: string }>('SELECT contract FROM tasks WHERE id = ?', task_id);
  const saved = task && (JSON.parse(task.contract) as Contract).routine;
  if (!saved || saved.version <= (contract.routine?.version ?? Infinity)) return contract.routine;
  setBatchRoutine(store, batchId, saved);
  return saved;
}

/** Has a drifted run go on with its routine's latest version. One that has written does only if the steps up to then are the same. */
export function adoptLatestRoutine({ store, fleet }: Services, run: Run, caller: Caller): Run {
  if (run.reason !== 'routine_drift') return run;
  const [latest, events] = [latestRoutine(store, run.batch_id), store.log.read(run.id)];
  const own = routineIn(events);
  if (!latest || !own || latest.version === own.version) return run;
  const account = run.account_id ? fleet.accounts.get(run.account_id) : null;
  const { routine } = fillTemplates({ routine: latest }, parametersOf(account, store.log.origin(run.id).inputs));
  const written = new Set(store.ledger.done(run, run).map(({ action_id }) => action_id));
  const lastWrite = events.findLast((event) => event.type === 'action_proposed' && written.has(event.action_id));
  const taken = lastWrite?.type === 'action_proposed' ? (lastWrite.routine_step ?? Infinity) + 1 : 0;
  const removeExpectations = (each: Routine): Routine => ({
    ...each,
    steps: each.steps.map(({ action }) => ({ action })),
  });
  if (
    diffRoutines(removeExpectations(own), removeExpectations(routine)).some(
      ({ kind }, index) => index < taken && kind !== 'same',
    )
  )
    return run;
  // Not through the redactor, like the routine that a run is created with: a masked step would be typed as it is.
  return store.log.append(run.id, { actor: 'operator', caller }, { type: 'routine_changed', routine });
}

/** Writes a person's answer into the step, for the batch and for its saved task, so that it is asked only once. */
export function storeStepIntent(store: Store, batchId: string, stepIndex: number, choice: Answer['choice']): void {
  const { task_id, contract } = batchTask(store, batchId);
  const { routine } = contract;
  if (!routine) return;
  const steps = routine.steps.map((step, index) =>
    index === stepIndex ? { ...step, action: applyIntent(step.action, choice) } : step,
  );
  setBatchRoutine(store, batchId, { ...routine, steps });
  const tasks = new Tasks(store);
  const saved = tasks.list().find(({ id }) => id === task_id)?.contract.routine;
  if (task_id && saved && diffRoutines(saved, routine).every(({ kind }) => kind === 'same'))
    tasks.reviseRoutine(task_id, steps, `Step ${stepIndex + 1} states its result`);
}

/** Gives the saved task of a run's routine the expectations that the run showed, as a new version. */
export function adoptRunExpectations(services: Services, tasks: Tasks, runId: string): Task {
  const { store } = services;
  const run = store.log.get(runId);
  const { task_id, contract } = batchTask(store, run.batch_id);
  if (run.status !== 'succeeded' || run.model_calls > 0 || !contract.routine)
    throw new BelayError('bad_input', `${runId} is not a run that a routine brought to success by itself.`);
  if (!task_id)
    throw new BelayError(
      'bad_input',
      `The task of ${runId} is a file. Write it again with "belay routine save ${runId} FILE".`,
    );
  if (diffRoutines(tasks.withRoutine(task_id).routine, contract.routine).some(({ kind }) => kind !== 'same'))
    throw new BelayError('conflict', 'The routine has changed since that run. Run it again first.');
  return tasks.reviseRoutine(
    task_id,
    adoptExpectations(services, runId, contract).steps,
    'Expectations from a confirmed run',
  );
}
