import { hostOf } from '#shared/domains';
import { isReadOnly, isSensitive } from '#shared/permissions';
import type { RequestFacts } from '#shared/request';
import type { Verdict } from '../browser/profile-browser';
import { Halt, halt } from '../sessions/halt';
import { carriesSecret, leaksSecret } from '../sessions/sign-in';
import { maySendSecret } from '../trust/domains';
import { describeRequest } from '../trust/request-class';
import { isReadMethod } from '../trust/request-content';
import { judgeRequest, type RequestCause, type RequestJudgement } from '../trust/request-policy';
import { mayCarryQueuedInput } from '../trust/requests/background';
import { computeSignature } from '../trust/requests/signature';
import type { ActionTracker } from './action-tracker';
import { removesRecords } from './document-deletion';
import type { HeldRequest } from './held-request';
import type { Observer } from './observer';
import type { RequestPrompter } from './request-prompter';
import type { RunContext } from './run-context';
import type { WriteEffects } from './write-effects';
import type { WriteReleaser } from './write-releaser';

const REFUSED: Verdict = { pass: false };
/** A page that retries in a loop must not fill the log. */
const MAX_LOGGED_REQUESTS = 200;

type ArrivingRequest = Omit<HeldRequest, 'signature' | 'description'>;
type FinalJudgement = Exclude<RequestJudgement, { verdict: 'ask' }>;

export interface GateComponents {
  releaser: WriteReleaser;
  effects: WriteEffects;
  tracker: ActionTracker;
  prompter: RequestPrompter;
  observer: Pick<Observer, 'lastView'>;
}

/** Puts each request of a run to the policy, and carries out what it says. */
export class RunGate {
  /** Writes go one at a time, in the order that the page sent them. */
  #queue: Promise<unknown> = Promise.resolve();
  #lastReadUrl: string | null = null;
  readonly #loggedRefusals = new Set<string>();
  readonly #loggedBackground = new Set<string>();

  constructor(
    private readonly context: RunContext,
    private readonly components: GateComponents,
  ) {}

  /** The last page known to be a plain read. */
  get lastReadUrl(): string | null {
    return this.#lastReadUrl;
  }

  /** Resolves when no request is held and no write is in flight. */
  async drained(): Promise<void> {
    let queue;
    while (queue !== this.#queue) await (queue = this.#queue);
    await this.components.releaser.idle;
  }

  decide(request: RequestFacts): Verdict | Promise<Verdict> {
    if (this.context.signal.aborted) return REFUSED;
    try {
      return this.#decide(request);
    } catch (error) {
      return this.#stop(request, error);
    }
  }

  #decide(request: RequestFacts): Verdict | Promise<Verdict> {
    const { tracker, observer } = this.components;
    const signatureContext = tracker.signatureContext.recordRequest(
      request,
      this.context.session.browser.identity.getPageUrl(),
      tracker.pendingText,
    );
    if (request.probe)
      return {
        pass: this.#judge({ request, attribution: null, origin: 'entry', signatureContext }).verdict === 'pass',
      };
    const { attribution } = tracker;
    const origin = tracker.recordRequest(request, observer.lastView?.facts.url);
    const arriving = { request, attribution, origin, signatureContext };
    const judgement = this.#judge(arriving);
    // A request that the last action's element makes forbidden may be a timer's, which is no part of that action.
    const mayBeTimers = judgement.verdict === 'stop' && judgement.stop.reason === 'action_blocked';
    if (judgement.verdict !== 'ask' && judgement.verdict !== 'write' && !mayBeTimers)
      return this.#apply(arriving, judgement);

    if (judgement.verdict === 'write' && judgement.permission === 'sign_in')
      this.context.session.signInSubmitted = false;
    const classified = this.#classify(arriving, judgement);
    const released = Promise.all([classified, this.#queue])
      .then(([[held, final]]) => (final.verdict === 'write' ? this.components.releaser.release(held, final) : REFUSED))
      .catch((error: unknown) => this.#stop(request, error));
    this.#queue = Promise.all([this.#queue, released]);
    return classified
      .then(([held, final]) => (final.verdict === 'write' ? released : this.#apply(held, final)))
      .catch((error: unknown) => this.#stop(request, error));
  }

  #judge(
    { request, attribution, origin, signatureContext }: ArrivingRequest,
    cause: RequestCause | null = attribution,
  ): RequestJudgement {
    const { scope, account, session } = this.context;
    const { tracker, observer } = this.components;
    const { site } = scope;
    if (leaksSecret(session, site, request))
      return { verdict: 'refuse', detail: `It would have carried a stored secret to ${hostOf(request.url)}.` };
    // What the sign-in form sends is the sign-in, unless it is known to be something else. The next page's requests are not.
    const maySignIn =
      tracker.isSigningIn && !request.probe && !isReadMethod(request.method) && maySendSecret(site, request.url);
    const hasSecret = maySignIn && carriesSecret(session, request);
    const isSubmission = hasSecret || (maySignIn && session.signInSubmitted);
    const judgement = judgeRequest(scope, request, {
      cause,
      origin: isSubmission ? 'input' : origin,
      signatureContext,
      language: observer.lastView?.facts.language,
    });
    const isUnknown = judgement.verdict === 'ask' || (judgement.verdict === 'write' && !judgement.known);
    const isOrdinaryWrite =
      judgement.verdict === 'stop'
        ? judgement.permission === 'submit_form'
        : judgement.verdict === 'write' && !isSensitive(judgement.permission);
    if ((isSubmission && isUnknown) || (hasSecret && isOrdinaryWrite))
      return { verdict: 'write', permission: 'sign_in', known: true, operation: null, needsApproval: false };
    // The operator's own URL for the account is a way in, even if it reads like a command to switch.
    const isEntryUrl =
      request.topLevel && request.method === 'GET' && URL.parse(account?.entry_url ?? '')?.href === request.url;
    const isDomainBlocked = judgement.verdict === 'stop' && judgement.stop.reason === 'domain_blocked';
    return isEntryUrl && !isDomainBlocked ? { verdict: 'pass' } : judgement;
  }

  /** Finds what is behind a request that may be a write, and asks a person if that does not settle its class. */
  async #classify(arriving: ArrivingRequest, initial: RequestJudgement): Promise<[HeldRequest, FinalJudgement]> {
    const { releaser, tracker, prompter } = this.components;
    const { request, signatureContext } = arriving;
    const signature = computeSignature(request, signatureContext);
    let held: HeldRequest = { ...arriving, signature, description: describeRequest(request, signatureContext) };
    if (initial.verdict === 'write' && initial.permission === 'sign_in') return [held, initial];

    const mayFlushInput = tracker.hasInputWithoutRequest && mayCarryQueuedInput(request, signature);
    if (held.origin === 'entry' || !(await request.wasSentByTimer?.())) tracker.recordOwnRequest(held.attribution);
    else if (!mayFlushInput || releaser.isRepeatedBody(request)) held = { ...held, attribution: null, origin: 'timer' };
    else if (isReadOnly(this.context.scope.contract))
      return [held, { verdict: 'refuse', detail: 'A timer sent it after an input, so it may carry a change.' }];

    const isUnknown = (): boolean => {
      const judgement = this.#judge(held);
      // A page that repeats an untaught request by itself is more likely polling than writing. So is paging.
      const isUnlikelyWrite = held.attribution?.action.isAuxiliary === true || releaser.isPolling(held);
      return judgement.verdict === 'ask' || (judgement.verdict === 'write' && !judgement.known && isUnlikelyWrite);
    };
    let judgement = this.#judge(held);
    // Browsers deliver such a request only sometimes, so no site depends on it and teaching may never see it.
    const isFromUnloadingPage =
      held.origin === 'input' && held.attribution?.hasNavigated && request.resourceType !== 'Document';
    if (judgement.verdict === 'ask' && isFromUnloadingPage)
      return [held, { verdict: 'refuse', detail: 'A page sent it while unloading, and no rule says what it does.' }];
    if ((judgement.verdict === 'ask' || judgement.verdict === 'write') && isUnknown()) {
      await prompter.ask({ held, permission: judgement.permission, isUnknown });
      judgement = this.#judge(held);
    }
    if (
      judgement.verdict === 'write' &&
      judgement.permission !== 'delete_data' &&
      (await removesRecords(this.context, held))
    )
      judgement = this.#judge(held, { permission: 'delete_data', href: null });
    if (judgement.verdict === 'ask')
      throw halt('write_blocked', `The site's rules do not settle what ${held.description} is.`);
    return [held, judgement];
  }

  #apply(arriving: ArrivingRequest, judgement: Exclude<FinalJudgement, { verdict: 'write' }>): Verdict {
    const { request, attribution } = arriving;
    const { services, siteId, notices, signal } = this.context;
    if (judgement.verdict === 'stop') return this.#stop(request, new Halt(judgement.stop));
    if (signal.aborted) return REFUSED;
    if (judgement.verdict === 'refuse') {
      this.#logRefusal(request, judgement.detail);
      if (request.topLevel) notices.push(`${request.url} was not opened. ${judgement.detail}`);
      return REFUSED;
    }
    if (judgement.newRule)
      services.fleet.sites.addAutomaticRule(siteId, this.context.journal.redactor.value(judgement.newRule));
    if (judgement.verdict === 'drop') return REFUSED;
    if (judgement.isBackground) this.#logBackground(arriving);
    else if (/^(Document|XHR|Fetch|WebSocketMessage)$/.test(request.resourceType))
      this.components.tracker.recordOwnRequest(attribution);
    if (request.topLevel && request.method === 'GET') this.#lastReadUrl = request.url;
    return { pass: true, onOutcome: this.components.effects.watchRedirect(request) };
  }

  #stop(request: RequestFacts, reason: unknown): Verdict {
    const { context } = this;
    if (context.signal.aborted) return REFUSED;
    context.abort(reason);
    this.components.tracker.recordBlockedRequest(describeRequest(request));
    this.#logRefusal(request, (reason as Error).message);
    return REFUSED;
  }

  #logRefusal({ method, url }: RequestFacts, detail: string): void {
    const key = `${method} ${url} ${detail}`;
    const isFull = this.#loggedRefusals.size >= MAX_LOGGED_REQUESTS && !this.context.signal.aborted;
    if (isFull || this.#loggedRefusals.has(key)) return;
    this.#loggedRefusals.add(key);
    this.context.journal.record({ type: 'request_refused', method, url, detail });
  }

  /** Each operation is logged the first time that it is sent in an attempt. */
  #logBackground({ request, signatureContext }: ArrivingRequest): void {
    const description = describeRequest(request, signatureContext);
    if (this.#loggedBackground.size >= MAX_LOGGED_REQUESTS || this.#loggedBackground.has(description)) return;
    this.#loggedBackground.add(description);
    this.context.journal.record({ type: 'background_sent', description });
  }
}
