import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '#shared/client';
import { BelayError } from '#shared/errors';
import type { StopReason } from '#shared/stops';
import type { PageView } from '../browser/profile-browser';
import type { Planner, Proposal, ProposalResult, Turn } from '../planners/planner';
import { checkPage } from '../sessions/account-checks';
import { DataReadiness } from '../sessions/data-readiness';
import { Halt, halt } from '../sessions/halt';
import type { Holder } from '../sessions/holder';
import type { Lease } from '../sessions/pool';
import { storedLogin } from '../sessions/sign-in';
import { hostListed, pageAllowed } from '../trust/domains';
import { maySignIn } from '../trust/page-class';
import { goingInCircles } from '../trust/progress';
import { ActionTracker } from './action-tracker';
import { verifyResult, type Outcome } from './conclusion';
import { OperatorAbortError, TransientError } from './errors';
import { Files } from './files';
import { Limits } from './limits';
import { Observer, textOf } from './observer';
import { OperatorPrompter } from './operator-prompter';
import { alreadyDone, handToModel, makePlan, type Plan } from './planning';
import { Recovery } from './recovery';
import { RequestPrompter } from './request-prompter';
import { ValueLocator } from './results/value-locator';
import { RunContext } from './run-context';
import { RunGate } from './run-gate';
import type { AgentServices } from './services';
import { SessionVerifier } from './session-verifier';
import { StepExecutor } from './step-executor';
import { StepPlayer } from './step-player';
import { abandonWrites, recordAttemptEnd } from './stopping';
import { getWritingRunStop } from './unresolved-writes';
import { WriteEffects } from './write-effects';
import { WriteReleaser } from './write-releaser';

/** A stop acts at once, but a write that has left gets this long to be answered. */
const WRITE_GRACE_MS = 3000;
/** A wait that was shorter than this had nothing to wait for. */
const IMMEDIATE_MS = 25;
/** A model call that is retried later than this after its page was captured gets a new capture. */
const MAX_OBSERVATION_AGE_MS = 3000;
const FINAL_CAPTURE_TIMEOUT_MS = 1500;
/** After a rejected write these stops are its consequence, so the rejection is reported in their place. */
const CONSEQUENCES_OF_REJECTION = new Set<StopReason>([
  'permission_screen',
  'login_prompt',
  'no_progress',
  'recovery_exhausted',
]);

/** One stretch of a run, from taking its profile to logging how it ended: observe, plan, guard, act, recover. */
export class RunAttempt {
  readonly context: RunContext;
  readonly lease: Lease;
  readonly #observer: Observer;
  readonly #tracker: ActionTracker;
  readonly #recovery: Recovery;
  readonly #releaser: WriteReleaser;
  readonly #effects: WriteEffects;
  readonly #limits: Limits;
  readonly #gate: RunGate;
  readonly #files: Files;
  readonly #verifier: SessionVerifier;
  readonly #readiness: DataReadiness;
  readonly #player: StepPlayer;
  readonly #locator: ValueLocator;
  #planning!: Promise<Plan>;

  /** Takes the profile, from an operator if one has it. */
  constructor(services: AgentServices, runId: string, client: Client, resumed: boolean) {
    const context = new RunContext(services, runId, client, () => this.lease.session);
    const { profile_id } = context.accountKey;
    this.context = context;
    context.journal.record({ type: 'run_started', resumed });
    this.lease = services.pool.lease(profile_id, this.#createHolder(), services.pool.leaseOf(profile_id));
    const observer = new Observer(context, (view) => this.#effects.recordPage(view));
    const prompter = new OperatorPrompter(context, () => observer.lastView?.viewport);
    const tracker = new ActionTracker(context, prompter);
    this.#observer = observer;
    this.#tracker = tracker;
    this.#recovery = new Recovery(context, observer);
    this.#limits = new Limits(context);
    this.#verifier = new SessionVerifier(context, this.lease, observer, tracker, () => this.#gate.lastReadUrl);
    const effects = new WriteEffects(context, tracker);
    const releaser = new WriteReleaser(context, {
      limits: this.#limits,
      tracker,
      effects,
      verifier: this.#verifier,
      admitActionWrite: (held) => this.#player.admitWrite(held),
    });
    this.#effects = effects;
    this.#releaser = releaser;
    this.#gate = new RunGate(context, {
      releaser,
      effects,
      tracker,
      observer,
      prompter: new RequestPrompter(context, prompter),
    });
    this.#files = new Files(context, prompter);
    this.#readiness = new DataReadiness(() => context.session, {
      account: context.account,
      isOwnUrl: (url) => pageAllowed(context.scope, url.replace(/^ws/, 'http')),
      getSite: () => context.scope.site,
      waitForGate: () => this.#gate.drained(),
    });
    this.#player = new StepPlayer(context, {
      executor: new StepExecutor(context, this.#gate, this.#files, observer, tracker),
      observer,
      readiness: this.#readiness,
      files: this.#files,
      effects,
      prompter,
      observe: () => this.#observeAfterAction(),
    });
    this.#locator = new ValueLocator(context, this.#player);
  }

  #createHolder(): Holder {
    const { context } = this;
    const { account } = context;
    return {
      kind: 'run',
      runId: context.origin.run_id,
      account,
      lists: (host) => hostListed(context.scope, host),
      gate: (request) => this.#gate.decide(request),
      credentials: async (url) => {
        const { site, contract } = context.scope;
        return account && site && maySignIn(contract) ? storedLogin(context.session, site, account, url) : null;
      },
      downloadLimit: (url, name) => this.#files.downloadLimit(url, name),
      downloaded: (download) => this.#files.downloaded(download),
      downloadFailed: () => void (this.#files.hasFailedDownload = true),
      died: () => {
        context.deferredFailure.report(new TransientError('The browser ended.', true));
        // An answer would be about a page that is gone.
        if (context.journal.run.question)
          context.abort(halt('recovery_exhausted', 'The browser ended while a question was open.'));
      },
    };
  }

  /** Resolves with the pause that ended the attempt, in which case the lease is still held, for the operator to take. */
  async run(): Promise<OperatorAbortError | null> {
    const { context } = this;
    const { journal, signal } = context;
    let ending: Outcome | Error;
    try {
      using _ = this.#limits;
      ending = await this.#runWithRecovery();
    } catch (thrown) {
      const error: unknown = signal.aborted ? signal.reason : thrown;
      ending = error instanceof Error ? error : new Error(String(error));
    }
    context.abort(ending instanceof Error ? ending : new Error('The run has ended.'));
    await Promise.race([this.#releaser.idle, delay(WRITE_GRACE_MS, null, { ref: false })]);
    if (ending instanceof OperatorAbortError && ending.kind === 'pause' && !getWritingRunStop(context)) {
      journal.record({ type: 'control_changed', holder: 'operator' }, 'operator', ending.caller);
      return ending;
    }
    // The gate stops a run in mid-action, so the last capture may be from before the page changed.
    const isCaptureStale = this.#tracker.attribution !== null && this.#observer.step < journal.run.steps;
    if (context.isBrowserAlive && isCaptureStale && ending instanceof Error && !(ending instanceof OperatorAbortError))
      await this.#observer.look(AbortSignal.timeout(FINAL_CAPTURE_TIMEOUT_MS)).catch(() => {});
    if (ending instanceof Halt && ending.reason === 'login_prompt') this.#effects.recordSignedOut();
    if (ending instanceof Halt && CONSEQUENCES_OF_REJECTION.has(ending.reason))
      ending = this.#effects.rejectionStop ?? ending;
    // The status comes last: whoever sees it can count on the browser being closed and the sign-in saved.
    await this.lease
      .release()
      .catch((error: unknown) => journal.note(`The browser did not close cleanly: ${String(error)}`));
    abandonWrites(context.services.store, journal.run.id);
    const { refreshes, rebuilds } = this.#recovery.history;
    recordAttemptEnd(context, ending, {
      last_action: this.#tracker.lastDescription,
      next_action_blocked: this.#tracker.blockedDescription ?? journal.run.question?.title ?? null,
      recovery_attempts: refreshes + rebuilds,
    });
    return null;
  }

  /** Returns how the run ended, or throws what stopped it. */
  async #runWithRecovery(): Promise<Outcome> {
    const { context } = this;
    this.#checkPreconditions();
    this.#planning = makePlan(context);
    this.#planning.catch(() => {});
    let mode: 'start' | 'refresh' | 'rebuild' = 'start';
    for (;;) {
      try {
        // The model's SDK loads while the browser starts. Only a routine's entry depends on its plan.
        const url: string =
          context.actor === 'routine'
            ? (await this.#planning).url
            : ((mode === 'refresh' ? this.#gate.lastReadUrl : null) ?? context.scope.contract.start_url ?? '');
        const view = await this.#verifier.enter(url, mode === 'start' ? 'start' : 'recovery', {
          fresh: mode === 'rebuild',
          stay: mode === 'start' && context.actor === 'agent',
        });
        return await this.#runConversation(await this.#planning, view);
      } catch (error) {
        mode = await this.#recovery.after(error);
      }
    }
  }

  #checkPreconditions(): void {
    const { services, origin, journal, account, scope } = this.context;
    const unresolvedStop = getWritingRunStop(this.context);
    if (unresolvedStop) throw unresolvedStop;
    services.store.vault.requireOpen();
    journal.keepSecret(...services.fleet.secretsOf(origin.profile_id));
    if (origin.account_id !== null && !account)
      throw new BelayError('not_found', `The account ${origin.account_label} has been deleted.`);
    if (JSON.stringify(scope.site) !== JSON.stringify(origin.site))
      journal.note("The site's rules have changed since the run was created.", scope.site);
  }

  /** One conversation. After a recovery a new one starts, which is told what is already done. */
  async #runConversation({ planner, carried }: Plan, first: PageView): Promise<Outcome> {
    const { context } = this;
    const observer = this.#observer;
    const { journal, scope } = context;
    const { task_goal, output } = scope.contract;
    const unread = output && Object.fromEntries(Object.entries(output).filter(([name]) => !(name in carried)));
    planner.start(journal.redactor.text(task_goal), unread, alreadyDone(context));
    this.#locator.clear();
    await this.#player.reset();
    const read = { ...carried };
    // A new file is progress, though the page stays as it was.
    const progress = (): string => `${observer.state} ${this.#files.contents.size}`;
    const states = [progress()];
    let view = context.actor === 'agent' ? await this.#waitForEntryData(first) : first;
    let results: ProposalResult[] = [];
    let wasReminded = false;
    for (;;) {
      const planned = await this.#plan(planner, view, results);
      const { turn } = planned;
      view = planned.view;
      // After a reply without calls, the planner's next request reminds the model of `finish`.
      wasReminded = !wasReminded && turn.kind === 'finish' && !turn.declared;
      if (wasReminded) continue;
      if (turn.kind === 'stop' && turn.reason === 'routine_drift' && handToModel(context, turn.detail)) {
        this.#planning = makePlan(context);
        return this.#runConversation({ ...(await this.#planning), carried: read }, await this.#observeAfterAction());
      }
      if (turn.kind === 'stop') {
        if (turn.raw !== undefined) journal.note(turn.detail, turn.raw);
        if (context.routine && turn.reason === 'model_error')
          throw halt('routine_drift', `The routine drifted, and the model could not finish the run: ${turn.detail}`);
        throw new Halt(turn, { shared: turn.reason === 'model_error' ? 'model' : undefined });
      }
      if (turn.kind === 'finish') {
        const components = {
          context,
          observer,
          verifier: this.#verifier,
          gate: this.#gate,
          files: this.#files,
          player: this.#player,
          readiness: this.#readiness,
          locator: this.#locator,
          effects: this.#effects,
        };
        return verifyResult(components, { ...turn, data: { ...carried, ...turn.data } });
      }
      results = [];
      for (const proposal of turn.proposals) {
        if (results.some(({ outcome }) => outcome !== 'done')) {
          results.push(this.#skip(proposal));
          continue;
        }
        this.#limits.beforeStep();
        const result = await this.#player.play(proposal, view);
        results.push(result);
        if (proposal.action?.kind === 'read' && result.value !== undefined) read[proposal.action.name] = result.value;
        view = observer.requireView();
        states.push(progress());
        if (context.actor === 'agent' && goingInCircles(states))
          throw halt('no_progress', 'The last actions changed nothing, or led back to where they began.');
      }
    }
  }

  /** The entry page was captured for its checks, which do not wait for its data. */
  async #waitForEntryData(view: PageView): Promise<PageView> {
    const observer = this.#observer;
    const startTime = performance.now();
    await this.#player.prepareModelView();
    if (observer.dataProblem === null && performance.now() - startTime < IMMEDIATE_MS) return view;
    observer.seen.delete(textOf(view));
    return this.#observeAfterAction();
  }

  /** Returns the next turn, with the view that the planner chose it from. */
  async #plan(planner: Planner, view: PageView, results: ProposalResult[]): Promise<{ turn: Turn; view: PageView }> {
    const { journal, actor, signal } = this.context;
    const observer = this.#observer;
    if (actor === 'routine') return { turn: await planner.next(observer.observation(view), results, signal), view };
    this.#limits.beforeModelCall();
    let started = performance.now();
    let captureTime = started;
    let currentView = view;
    const notePage = async (): Promise<unknown> => observer.dataProblem ?? this.#locator.notePage(observer.state);
    const turnPromise = planner.next(observer.observation(view), results, signal, {
      onWait: (wait) => journal.recordWait(wait),
      beforeRetry: async () => {
        this.#limits.beforeModelCall();
        started = performance.now();
        if (started - captureTime < MAX_OBSERVATION_AGE_MS) return undefined;
        await this.#player.prepareModelView();
        currentView = await this.#observeAfterAction();
        await notePage();
        captureTime = performance.now();
        return observer.observation(currentView);
      },
    });
    const [turn] = await Promise.all([
      turnPromise.finally(() => signal.aborted || journal.recordWait(null)),
      notePage(),
    ]);
    if (turn.usage)
      journal.record(
        {
          type: 'model_replied',
          ...turn.usage,
          milliseconds: Math.round(performance.now() - started),
          text: turn.text,
        },
        actor,
      );
    this.#limits.tick();
    signal.throwIfAborted();
    return { turn, view: currentView };
  }

  #skip({ id, intent }: Proposal): ProposalResult {
    const detail = 'An earlier action of this turn was not done.';
    this.context.journal.note(`Skipped: ${intent}. ${detail}`);
    return { id, outcome: 'skipped', detail };
  }

  async #observeAfterAction(): Promise<PageView> {
    const { context } = this;
    const observer = this.#observer;
    const before = observer.lastView?.facts.url ?? '';
    const view = await observer.look();
    context.signal.throwIfAborted();
    this.#effects.throwIfFinal();
    context.deferredFailure.throwIfReported();
    observer.requireLoaded(view);
    if (this.#verifier.maySignIn && checkPage(context.scope, context.account, view).stop?.reason === 'login_prompt') {
      context.notices.push(
        'The site asked to sign in again, and Belay did. The last action may not have taken effect.',
      );
      return this.#verifier.confirm(view, before, 'recovery');
    }
    observer.check(view);
    return view;
  }
}
