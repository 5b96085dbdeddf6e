import { wasAccepted, type Write } from '#shared/ledger';
import { writeSignature } from '../trust/fingerprint';
import { getStableBodyKey, maskGeneratedIds } from '../trust/results/repeats';
import type { HeldRequest } from './held-request';
import type { RunContext } from './run-context';

export interface Repeat {
  /** The earlier write or run. An approval to repeat one is none for another. */
  earlierId: string;
  /** Completes "It sends REQUEST, ". */
  explanation: string;
}

function describeRepeat(earlier: Write): Repeat {
  const explanation = `which ${wasAccepted(earlier) ? 'already went' : 'may have gone'} through on this account. Approving sends it again.`;
  return { earlierId: earlier.id, explanation };
}

/** Finds the earlier work that a write would do again: by its body, by its step, or by an earlier run of its batch. */
export class RepeatDetector {
  /** The stable body key of each write of this attempt, by its id. */
  readonly #bodyKeys = new Map<string, string>();
  /** The step keys of earlier attempts that a person has let this one use again. */
  readonly #reusedStepKeys = new Set<string | null | undefined>();

  constructor(private readonly context: RunContext) {}

  listDone(): Write[] {
    const { services, accountKey, journal } = this.context;
    return services.store.ledger.done(accountKey, journal.run);
  }

  /** Equal when the same step sends the same write with a fresh id, so that an approval outlasts a stop. */
  getContentKey(write: Write, { request, signature }: HeldRequest): string {
    return `${write.step_key} ${getStableBodyKey(request.url, signature)} ${maskGeneratedIds(writeSignature(request))}`;
  }

  recordWrite(write: Write, { request, signature }: HeldRequest): void {
    this.#bodyKeys.set(write.id, getStableBodyKey(request.url, signature));
    this.#reusedStepKeys.add(write.step_key);
  }

  findRepeat(write: Write, held: HeldRequest): Repeat | undefined {
    const done = this.listDone();
    // A helper request that follows each of several different writes is the same every time.
    const isHelperOfOtherWrite = (earlier: Write): boolean =>
      Boolean(write.part_of && earlier.part_of) && earlier.part_of !== write.part_of && !held.signature.hasTypedText;
    const byBody = done.findLast(
      (earlier) => earlier.fingerprint === write.fingerprint && !isHelperOfOtherWrite(earlier),
    );
    if (byBody) return describeRepeat(byBody);
    if (write.part_of || !write.step_key) return undefined;
    const byStep = done.findLast((earlier) => this.#isSameStep(earlier, write, held));
    return byStep ? describeRepeat(byStep) : this.#findEarlierRun(done);
  }

  #isSameStep(earlier: Write, write: Write, { request, signature }: HeldRequest): boolean {
    // An operator's input has no step, so the operation has to stand for it.
    if (earlier.actor === 'operator') {
      const getOperation = ({ method, url, operation }: Write): string =>
        `${method} ${maskGeneratedIds(url)} ${operation}`;
      return getOperation(earlier) === getOperation(write) && !this.#reusedStepKeys.has(write.step_key);
    }
    if (earlier.step_key !== write.step_key) return false;
    // Within one attempt, the same control with other numbers or flags is the next item, as in a queue.
    const bodyKey = this.#bodyKeys.get(earlier.id);
    return bodyKey ? bodyKey === getStableBodyKey(request.url, signature) : !this.#reusedStepKeys.has(write.step_key);
  }

  /** A new run of a batch may take any way to the same result, so its first write asks if an earlier run got that far. */
  #findEarlierRun(done: Write[]): Repeat | undefined {
    const { journal, services } = this.context;
    const { run } = journal;
    if (this.#bodyKeys.size > 0 || done.some(({ run_id }) => run_id === run.id)) return undefined;
    const earlier = services.store.log
      .listEarlierRuns(run)
      .findLast(({ id, stops, steps }) => done.some(({ run_id }) => run_id === id) || (stops > 0 && steps > 0));
    if (!earlier) return undefined;
    const written = done.filter(({ run_id }) => run_id === earlier.id).map(({ description }) => description);
    const progress =
      written.length > 0
        ? `already did this: ${written.join('; ')}`
        : 'was ended by a person, who may have finished its work';
    return {
      earlierId: earlier.id,
      explanation: `and an earlier run of this batch on this account ${progress}. Approving sends it.`,
    };
  }
}
