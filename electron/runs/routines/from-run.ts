import type { Action } from '#shared/action';
import type { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import type { EventOf, RunEvent } from '#shared/events';
import type { Routine } from '#shared/routine';
import { parametersOf, templateNames } from '#shared/templates';
import type { Services } from '../../sessions/operator';
import type { Store } from '../../store/store';
import { routineFromSteps, unobserved, type RecordedStep } from './compile';
import { templateContract, templateExpectation, type RoutineParameters } from './parameters';
import type { StepExpectation } from '#shared/model/expectation';
import { applyIntent } from '#shared/model/step-intent';

/** A file is the one that was saved last, and is not looked for on the page. */
const NO_ELEMENT = { role: 'document', name: '', tag: 'body' };

function refuse(cause: string): never {
  throw new BelayError('bad_input', `This run cannot be saved as a routine: ${cause}`);
}

function ofType<Type extends RunEvent['type']>(events: RunEvent[], type: Type): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}

/** The task of a batch as it was written, with its templates unfilled. */
export function batchTask({ database }: Store, batchId: string): { task_id: string | null; contract: Contract } {
  const row = database.get<{ task_id: string | null; contract: string }>('SELECT * FROM batches WHERE id = ?', batchId);
  if (!row) throw new BelayError('not_found', `There is no batch "${batchId}".`);
  return { task_id: row.task_id, contract: JSON.parse(row.contract) as Contract };
}

/** A table of inputs has other columns too, such as the account's name. */
function parametersIn({ fleet }: Services, origin: EventOf<'run_created'>, template: Contract): RoutineParameters {
  const used = templateNames(template);
  const inputs = Object.entries(origin.inputs).filter(([name]) => used.includes(name));
  return parametersOf(origin.account_id ? fleet.accounts.get(origin.account_id) : null, Object.fromEntries(inputs));
}

/** Each resume and recovery enters the site afresh, so only the steps since the last one lead to the result. */
function lastConversation(events: RunEvent[]): RunEvent[] {
  const start = events.findLastIndex(({ type }) => type === 'run_started' || type === 'recovery_decision');
  if (events.some(({ type }) => type === 'control_changed'))
    refuse('a person did part of it. Record the job in the live view instead.');
  if (ofType(events.slice(0, start), 'write_intended').some(({ write }) => write.permission !== 'sign_in'))
    refuse('it was resumed after a write, so its steps do not form one sequence. Save a run that did not stop.');
  return events.slice(start);
}

interface AnchoredRead {
  /** The read follows this step. The steps after it, up to `lastStep`, only turned the pages of its table. */
  step: number;
  lastStep: number;
  recorded: RecordedStep;
}

function findExpectation(events: RunEvent[], actionId: string): StepExpectation | undefined {
  return ofType(events, 'action_observed').find(({ action_id }) => action_id === actionId)?.expect;
}

/** The reads that give the outputs, each with the step that it follows. */
function readsOf(events: RunEvent[], wanted: [string, string][]): AnchoredRead[] {
  const { anchors = [], long_polls } = ofType(events, 'values_anchored').at(-1) ?? {};
  const output = ofType(events, 'result_reported').at(-1)?.output;
  return wanted.map(([name, type]) => {
    const saved = type === 'file' && ofType(events, 'file_saved').find(({ path }) => path === output?.[name]);
    const step = saved && ofType(events, 'action_proposed').findLast(({ seq }) => seq < saved.seq)?.step;
    const anchor: (typeof anchors)[number] | undefined = step
      ? { name, step, as: 'file', element: NO_ELEMENT }
      : anchors.find((candidate) => candidate.name === name);
    if (!anchor) {
      refuse(
        `Belay could not tell where "${name}" stands. The model may have worked it out, or the page shows it in several ` +
          'places or with no label. Record the job in the live view and point at the value.',
      );
    }
    const { as, element, max_rows, last_step: lastStep = anchor.step } = anchor;
    const action: Action = { kind: 'read', name, as, target: { element }, ...(max_rows && { max_rows }) };
    return {
      step: anchor.step,
      lastStep,
      recorded: { ...unobserved(action), expect: long_polls ? { long_polls } : {} },
    };
  });
}

function modelSteps(events: RunEvent[], reads: AnchoredRead[]): RecordedStep[] {
  const pages = ofType(events, 'page_observed');
  const done = ofType(events, 'action_ended').filter(({ outcome }) => outcome === 'done');
  const writes = ofType(events, 'write_intended');
  const acted = ofType(events, 'action_proposed').flatMap(
    ({ action, action_id, actor, element, intent, seq, step, control, auxiliary }) => {
      if (!action || auxiliary || actor !== 'agent' || !done.some((ended) => ended.action_id === action_id)) return [];
      const [before, after] = [pages.findLast((page) => page.seq < seq), pages.find((page) => page.seq > seq)];
      const recorded: RecordedStep = {
        action,
        element,
        intent,
        urlBefore: before?.url ?? '',
        urlAfter: after?.url ?? '',
        stateBefore: before?.state ?? '',
        stateAfter: after?.state ?? '',
        wrote: writes.some(({ write }) => write.action_id === action_id),
        control,
        expect: findExpectation(events, action_id),
      };
      const isPaging = !recorded.wrote && reads.some((read) => read.step < step && step <= read.lastStep);
      return isPaging ? [] : [{ step, recorded }];
    },
  );
  return [...acted, ...reads].toSorted((a, b) => a.step - b.step).map(({ recorded }) => recorded);
}

/** The steps that led to a run's result. Those of a routine that a model had to finish are kept as they were written. */
export function routineOfRun(services: Services, runId: string, template: Contract): Routine {
  const all = services.store.log.read(runId);
  const events = lastConversation(all);
  const repeated = ofType(events, 'action_proposed')
    .filter(({ action_id }) =>
      ofType(events, 'action_ended').some((ended) => ended.action_id === action_id && ended.outcome === 'done'),
    )
    .flatMap(({ routine_step }) => template.routine?.steps[routine_step ?? -1] ?? []);
  const unread = Object.entries(template.output ?? {}).filter(
    ([name]) => !repeated.some(({ action }) => action.kind === 'read' && action.name === name),
  );
  const recorded = modelSteps(events, readsOf(events, unread));
  const [entered, first] = [events, all].map((part) => ofType(part, 'page_observed')[0]?.url);
  if (events[0]?.type === 'recovery_decision' && repeated.length === 0 && entered && entered !== first)
    recorded.unshift(unobserved({ kind: 'navigate', url: entered }));
  const parameters = parametersIn(services, all[0] as EventOf<'run_created'>, template);
  const { steps } = routineFromSteps(recorded, parameters);
  return { version: 1, steps: [...repeated, ...steps] };
}

/** Returns the routine of `template` with what each of its steps caused in a run, where the step expects nothing yet. */
export function adoptExpectations(services: Services, runId: string, template: Contract): Routine {
  const all = services.store.log.read(runId);
  const events = all.slice(all.findLastIndex(({ type }) => type === 'run_started' || type === 'recovery_decision'));
  const parameters = parametersIn(services, all[0] as EventOf<'run_created'>, template);
  const { version = 1, steps = [], ...rest } = template.routine ?? {};
  const adopted = steps.map((step, index) => {
    const proposed = ofType(events, 'action_proposed').findLast(({ routine_step }) => routine_step === index);
    const observed = proposed && findExpectation(events, proposed.action_id);
    if (step.expect ?? !observed) return step;
    // A person has said what the step means, and the run has done that.
    const { action } = step;
    const stated =
      proposed?.action?.kind === 'set_checked' ? applyIntent(action, proposed.action.checked ? 'on' : 'off') : action;
    const replaces = proposed?.action?.kind === 'type' && (proposed.action.clear ?? proposed.control?.replaces);
    return {
      ...step,
      action: replaces ? applyIntent(stated, 'replace') : stated,
      expect: templateExpectation(observed ?? {}, parameters),
    };
  });
  return { ...rest, version, steps: adopted };
}

/** A task that repeats a run on any account. */
export function taskFromRun(services: Services, runId: string): Contract {
  const { store } = services;
  const run = store.log.get(runId);
  if (run.status !== 'succeeded') refuse(`it has not succeeded (it is ${run.status.replace('needs_', 'in ')}).`);
  const { contract } = batchTask(store, run.batch_id);
  const { name: _name, profile_id: _profile, proxy_region: _region, account_label, ...general } = contract;
  const task = { ...general, ...(account_label === null && { account_label }) };
  if (run.model_calls === 0)
    return { ...task, routine: contract.routine && adoptExpectations(services, runId, contract) };
  const routine = { ...routineOfRun(services, runId, contract), model_cost_usd: Number(run.cost_usd.toFixed(6)) };
  const { account_id } = store.log.origin(runId);
  const account = account_id ? services.fleet.accounts.get(account_id) : null;
  return { ...templateContract(task, parametersOf(account, {})), routine };
}
