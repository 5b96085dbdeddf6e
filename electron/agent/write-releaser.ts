import type { Write } from '#shared/ledger';
import type { WritePermission } from '#shared/permissions';
import type { RequestFacts, RequestOverrides } from '#shared/request';
import type { Verdict } from '../browser/profile-browser';
import { halt } from '../sessions/halt';
import { GIVEN_UP, pendingWrite, watchWrite, type WriteEnd } from '../sessions/write-watch';
import { writeSignature } from '../trust/fingerprint';
import type { ActionTracker, TriggeringAction } from './action-tracker';
import { TransientError } from './errors';
import type { HeldRequest } from './held-request';
import type { Limits } from './limits';
import { RepeatDetector } from './repeat-detector';
import type { RunContext } from './run-context';
import type { SessionVerifier } from './session-verifier';
import { getUnresolvedWriteStop, getWritingRunStop } from './unresolved-writes';
import type { WriteEffects } from './write-effects';

/** One action counts as one write, up to this many requests. */
const MAX_REQUESTS_PER_WRITE = 100;

export interface WriteClass {
  permission: WritePermission;
  operation: string | null;
  needsApproval: boolean;
}

export interface ReleaserComponents {
  limits: Limits;
  tracker: ActionTracker;
  effects: WriteEffects;
  verifier: Pick<SessionVerifier, 'verifyBeforeWrite'>;
  /** Throws if the action behind `held` may not send it. */
  admitActionWrite(held: HeldRequest): void;
}

/** The only way a run's write leaves the browser. The gate calls it for one request at a time. */
export class WriteReleaser {
  #idle: Promise<void> = Promise.resolve();
  #redirected: { requestId: string; write: Write; held: HeldRequest } | undefined;
  /** The first write of each action, and how many requests have carried it out. */
  readonly #firstWrites = new WeakMap<TriggeringAction, { id: string; requestCount: number }>();
  readonly #repeats: RepeatDetector;

  constructor(
    private readonly context: RunContext,
    private readonly components: ReleaserComponents,
  ) {
    this.#repeats = new RepeatDetector(context);
  }

  /** Resolves when the last released write has its outcome. */
  get idle(): Promise<void> {
    return this.#idle;
  }

  isRepeatedBody(request: RequestFacts): boolean {
    const fingerprint = this.context.services.store.vault.keyedHash(writeSignature(request));
    return this.#repeats.listDone().some((write) => write.fingerprint === fingerprint);
  }

  /** Whether the page sends the same request again with no input that asks for it. */
  isPolling(held: HeldRequest): boolean {
    const { origin, attribution, request } = held;
    const isPrompted = (origin === 'input' && attribution?.inProgress) || this.#findFirstWrite(held) !== undefined;
    return !isPrompted && this.isRepeatedBody(request);
  }

  async release(held: HeldRequest, kind: WriteClass): Promise<Verdict> {
    const { journal, signal } = this.context;
    const { request } = held;
    await this.#idle;
    signal.throwIfAborted();
    // After a 307 or 308 the browser sends the same write on, which needs no second decision.
    const redirected = this.#redirected;
    if (redirected && redirected.requestId === request.redirectedFrom) {
      const { write } = redirected;
      journal.record({
        type: 'write_ended',
        write_id: write.id,
        outcome: 'pending',
        status: null,
        detail: `Sent on to ${request.url}`,
      });
      return this.#send({ ...redirected.held, request }, write);
    }
    const write = this.#createEntry(held, kind);
    const overrides =
      kind.permission === 'sign_in'
        ? undefined
        : await this.components.tracker.runGuard(write.description, () => this.#authorize(held, write, kind));
    signal.throwIfAborted();
    journal.record({ type: 'write_intended', write: { ...write, at: Date.now() } }, write.actor);
    return { ...this.#send(held, write), overrides };
  }

  #findFirstWrite({ attribution }: HeldRequest): { id: string; requestCount: number } | undefined {
    return attribution?.inProgress ? this.#firstWrites.get(attribution.action) : undefined;
  }

  #createEntry(held: HeldRequest, { permission, operation }: WriteClass): Write {
    const { journal, accountKey, actor, services } = this.context;
    const { vault } = services.store;
    const { id: run_id, batch_id, account_label } = journal.run;
    const isSignIn = permission === 'sign_in';
    const firstWrite = this.#findFirstWrite(held);
    // What the next page sends as it loads counts with the action's write, but its failure is not the action's.
    const action = firstWrite && held.origin === 'load' ? undefined : held.attribution?.action;
    return pendingWrite(vault, held.request, {
      ...accountKey,
      account_label,
      run_id,
      batch_id,
      action_id: action?.id ?? null,
      actor: isSignIn ? 'belay' : actor,
      permission,
      description: isSignIn ? 'Sign in' : (action?.description ?? `The page sent ${held.description}`),
      operation,
      part_of: firstWrite?.id ?? null,
      step_key: action ? vault.keyedHash(JSON.stringify([action.stepKey, held.signature.match])) : null,
    });
  }

  /** Throws the stop that keeps `write` from leaving, or else verifies proxy and account for it. */
  async #authorize(held: HeldRequest, write: Write, kind: WriteClass): Promise<RequestOverrides | undefined> {
    const { limits, tracker, effects, verifier } = this.components;
    const { attribution } = held;
    const { permission } = kind;
    const unresolvedStop = getUnresolvedWriteStop(this.context);
    if (unresolvedStop) throw unresolvedStop;
    effects.admitWrite(held, write);
    if (write.action_id !== null) this.components.admitActionWrite(held);
    const firstWrite = this.#findFirstWrite(held);
    if (!firstWrite) limits.beforeWrite();
    else if (firstWrite.requestCount >= MAX_REQUESTS_PER_WRITE)
      throw halt(
        'limit_reached',
        `One action has sent ${MAX_REQUESTS_PER_WRITE} requests that write, and another was about to go.`,
      );

    const repeat = this.#repeats.findRepeat(write, held);
    if (repeat || (kind.needsApproval && !tracker.isApproved(attribution, permission))) {
      const detail = `It sends ${held.description}, ${repeat?.explanation ?? `which counts as ${permission}.`}`;
      const targets = [write.fingerprint, ...(write.step_key ? [this.#repeats.getContentKey(write, held)] : [])];
      await tracker.approveWrite(
        attribution,
        targets.map((target) => [target, repeat?.earlierId]),
        { title: write.description, detail, permission },
      );
    }
    const overrides = await verifier.verifyBeforeWrite(held.request);

    tracker.recordWrite(attribution, permission);
    this.#repeats.recordWrite(write, held);
    if (firstWrite) firstWrite.requestCount++;
    else limits.countWrite();
    if (attribution && !firstWrite) this.#firstWrites.set(attribution.action, { id: write.id, requestCount: 1 });
    return overrides;
  }

  #send(held: HeldRequest, write: Write): Extract<Verdict, { pass: true }> {
    const { context } = this;
    const { site, contract } = context.scope;
    const { write_seconds } = contract.limits;
    const { gateway } = context.session;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#idle = promise;
    this.#redirected = undefined;
    const timeout = new AbortController();
    const timer = setTimeout(() => {
      onOutcome({ outcome: 'unknown', error: `No answer came within ${write_seconds} seconds.` });
      timeout.abort();
    }, write_seconds * 1000);
    const onOutcome = watchWrite(gateway, site, { request: held.request, permission: write.permission }, (end) => {
      clearTimeout(timer);
      resolve();
      // The fence has lifted, and the request may still be alive in the browser.
      if (end.outcome === 'unknown' && end.status === null) gateway.shut();
      try {
        this.#recordEnd(held, write, end);
      } catch (error) {
        context.abort(error);
      }
    });
    return { pass: true, onOutcome, withdrawn: timeout.signal };
  }

  #recordEnd(held: HeldRequest, write: Write, { answer, ...end }: WriteEnd): void {
    const { context } = this;
    context.journal.record({ type: 'write_ended', write_id: write.id, ...end });
    if (end.status === 307 || end.status === 308) this.#redirected = { requestId: held.request.id, write, held };
    if (answer) this.components.effects.recordResponse(write, held, answer.response, answer.assessment);
    const unresolvedStop = getWritingRunStop(context);
    if (unresolvedStop) return context.abort(unresolvedStop);
    // No browser promises to send what a page starts as it unloads, such as dropping a draft.
    if (end.detail === GIVEN_UP && held.attribution?.hasNavigated)
      context.notices.push(`The page left before ${held.description} was sent.`);
    else if (end.outcome !== 'answered')
      context.deferredFailure.report(
        new TransientError(
          `${write.description} did not reach the site. ${end.detail ?? ''}`,
          end.outcome === 'unknown',
        ),
      );
  }
}
