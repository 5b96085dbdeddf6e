import type { RunEvent } from '#shared/events';
import { reduceRun, type Run } from '#shared/run';
import { halt } from '../sessions/halt';
import { TransientError } from './errors';
import type { RunContext } from './run-context';

const TICK = 1000;
/** A timer this late means that the machine slept: nothing about the browser or its proxy can be taken as it was. */
const SLEEP_GAP = 20_000;

/** Resuming after a limit grants the same allowance again, counted from that stop. */
function atLastLimit(events: readonly RunEvent[]): Pick<Run, 'steps' | 'cost_usd' | 'milliseconds' | 'seq'> {
  const stop = events.findLastIndex(
    (event) => event.type === 'human_review_required' && event.reason === 'limit_reached',
  );
  return (
    events.slice(0, stop + 1).reduce<Run | undefined>(reduceRun, undefined) ?? {
      steps: 0,
      cost_usd: 0,
      milliseconds: 0,
      seq: 0,
    }
  );
}

/** Holds an attempt to the contract's limits, and to its batch's and the day's. Also notices sleep. */
export class Limits implements Disposable {
  readonly #base: ReturnType<typeof atLastLimit>;
  readonly #timer: NodeJS.Timeout;
  #writes: number;
  #lastTick = Date.now();

  constructor(private readonly context: RunContext) {
    this.#base = atLastLimit(context.priorEvents);
    this.#writes = context.priorEvents.filter(
      (event) =>
        event.seq > this.#base.seq &&
        event.type === 'write_intended' &&
        !event.write.part_of &&
        event.actor !== 'operator' &&
        event.write.permission !== 'sign_in',
    ).length;
    this.#timer = setInterval(() => {
      try {
        this.tick();
      } catch (error) {
        // Only the store can fail here.
        context.abort(error);
      }
    }, TICK);
  }

  tick(): void {
    const { context } = this;
    const now = Date.now();
    const gap = now - this.#lastTick;
    this.#lastTick = now;
    if (gap > SLEEP_GAP) {
      context.deferredFailure.report(new TransientError('The machine slept during the run.', true));
      context.journal.record({ type: 'noted', text: 'The machine woke from sleep.', slept: gap });
    }
    const { run, worked } = context.journal;
    const { max_seconds } = context.scope.contract.limits;
    if (run.status === 'running' && worked - this.#base.milliseconds > max_seconds * 1000)
      context.abort(halt('limit_reached', `The run has worked for its ${max_seconds} seconds.`));
  }

  beforeStep(): void {
    const { max_steps } = this.context.scope.contract.limits;
    // A routine's steps are fixed, so it cannot run away.
    if (this.context.actor === 'agent' && this.context.journal.run.steps - this.#base.steps >= max_steps) {
      throw halt('limit_reached', `The run has taken its ${max_steps} steps.`);
    }
  }

  beforeModelCall(): void {
    const { journal, scope, services } = this.context;
    const { max_cost_usd } = scope.contract.limits;
    const spent = journal.run.cost_usd - this.#base.cost_usd;
    if (spent > 0 && spent >= max_cost_usd) throw halt('limit_reached', `The run has spent its $${max_cost_usd}.`);
    const { batch_id } = journal.run;
    const { database, log } = services.store;
    const overBatch =
      'SELECT max_cost_usd IS NOT NULL AND (SELECT total(cost_usd) FROM batch_totals WHERE batch_id = batches.id) - cost_granted_at >= max_cost_usd FROM batches WHERE id = ?';
    if (database.number(overBatch, batch_id))
      throw halt('limit_reached', 'The batch has spent its cost limit.', `batch:${batch_id}`);
    const daily = services.settings.read()['cost.daily_usd'];
    if (log.costToday() >= daily)
      throw halt(
        'limit_reached',
        `Today's model spending has reached $${daily}. Raise cost.daily_usd to go on today.`,
        'model',
      );
  }

  beforeWrite(): void {
    const { max_writes } = this.context.scope.contract.limits;
    if (this.#writes >= max_writes)
      throw halt('limit_reached', `The run has sent its ${max_writes} writes, and another was about to go.`);
  }

  countWrite(): void {
    this.#writes++;
  }

  [Symbol.dispose](): void {
    clearInterval(this.#timer);
  }
}
