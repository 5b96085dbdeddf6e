import type { RequestFacts, RequestOverrides } from '#shared/request';
import type { PageView } from '../browser/profile-browser';
import { identitySelectors, verifyAccount, type AccountFindings } from '../sessions/account-checks';
import { checkProxy, together, verifyConnection } from '../sessions/connection-checks';
import { halt } from '../sessions/halt';
import type { Lease } from '../sessions/pool';
import { signInFromVault } from '../sessions/sign-in';
import { waitForActivePage } from '../sessions/verification/page-identity';
import { checkAccountBeforeWrite } from '../sessions/verification/write-check';
import { pageAllowed } from '../trust/domains';
import { maySignIn } from '../trust/page-class';
import type { ActionTracker } from './action-tracker';
import { TransientError } from './errors';
import type { CheckOccasion, RunContext } from './run-context';
import type { Observer } from './observer';

/** Verifies profile, proxy, domain, session and account: on entry, before each write and at the end. */
export class SessionVerifier {
  #triedSignIn = false;
  /** The first page that showed the expected account. */
  #landingUrl: string | null = null;

  constructor(
    private readonly context: RunContext,
    private readonly lease: Lease,
    private readonly observer: Observer,
    private readonly tracker: ActionTracker,
    private readonly getLastReadUrl: () => string | null,
  ) {}

  /** With `stay`, a browser that an operator hands over is verified on the page where they left it. */
  async enter(
    url: string,
    occasion: CheckOccasion,
    options: { fresh?: boolean; stay?: boolean } = {},
  ): Promise<PageView> {
    const { context, observer } = this;
    const { signal, scope, origin, client } = context;
    this.tracker.reset();
    await this.lease.open(
      {
        headed: origin.headed,
        executable: client.environment.BELAY_BROWSER,
        fresh: options.fresh,
        host: scope.contract.host,
        hostCaller: { environment: client.environment, onWait: (wait) => context.journal.recordWait(wait) },
      },
      signal,
    );
    context.deferredFailure.clear();
    context.enforceChecks(await verifyConnection(context.session, scope.contract.proxy_region, signal), occasion);
    const left = options.stay && context.session.visited ? await observer.look() : null;
    const usable = left && !left.loadError && left.facts.url !== 'about:blank' && pageAllowed(scope, left.facts.url);
    if (usable) {
      // The operator may have fixed things in another tab, so a page that fails is loaded once more before it counts.
      const { view, findings } = await this.#verify(left, occasion);
      if (!findings.stop) return this.#admit(view, findings, occasion);
    }
    return this.confirm(await this.#open(url), url, occasion);
  }

  /** The domain, session and account checks on a page, after signing in if that is needed and allowed. */
  async confirm(observedView: PageView, url: string, occasion: CheckOccasion): Promise<PageView> {
    const { view, findings } = await this.#verify(observedView, occasion);
    const asksSignIn = findings.stop?.reason === 'login_prompt' || findings.stop?.reason === 'verification_prompt';
    // The page that a recorded sign-in starts from need not look like a sign-in page.
    const hasOwnWay =
      findings.stop?.reason === 'account_unverified' && !findings.unreachable && this.context.scope.site?.auth.steps;
    if (!(asksSignIn || hasOwnWay) || !this.maySignIn) return this.#admit(view, findings, occasion);
    const problem = await this.#signIn();
    if (problem) {
      const { findings: after } = await this.#verify(await this.observer.look(), occasion);
      if (after.stop)
        this.context.enforceChecks(
          { ...after, stop: { reason: after.stop.reason, detail: `${after.stop.detail} ${problem}` } },
          occasion,
        );
    }
    return this.confirm(await this.#open(url), url, occasion);
  }

  /** Throws unless the proxy, and the account whose credentials `write` carries, verify now. */
  async verifyBeforeWrite(write: RequestFacts): Promise<RequestOverrides | undefined> {
    const { context, observer } = this;
    const { session, scope, account, signal } = context;
    const { site } = scope;
    const proxy = checkProxy(session, scope.contract.proxy_region, signal);
    proxy.catch(() => {});
    if (!account || !site) {
      context.enforceChecks(await proxy, 'write');
      return undefined;
    }
    const isNameOnPage = identitySelectors(site).some((query) => observer.lastView?.texts[query]);
    const options = { site, account, write, landingUrl: this.#landingUrl, isNameOnPage };
    const { findings, overrides } = await checkAccountBeforeWrite(session, options, proxy, signal);
    context.enforceChecks(together(await proxy, findings), 'write');
    return overrides;
  }

  get maySignIn(): boolean {
    return !this.#triedSignIn && this.context.account !== null && maySignIn(this.context.scope.contract);
  }

  /** Returns the findings with the view that they are about, which is a new one if the page rendered late. */
  async #verify(view: PageView, occasion: CheckOccasion): Promise<{ view: PageView; findings: AccountFindings }> {
    const { session, scope, account, signal } = this.context;
    const landingUrl = this.#landingUrl ?? this.getLastReadUrl();
    const findings = await verifyAccount(session, scope, account, view, landingUrl, signal, occasion !== 'final');
    return { view: findings.isViewStale ? await this.observer.look() : view, findings };
  }

  #admit(view: PageView, findings: AccountFindings, occasion: CheckOccasion): PageView {
    const { context } = this;
    if (findings.unreachable) {
      context.recordChecks(findings, occasion);
      throw new TransientError(findings.stop?.detail ?? 'The site did not answer.');
    }
    context.enforceChecks(findings, occasion);
    this.#landingUrl ??= this.getLastReadUrl();
    this.observer.check(view);
    return view;
  }

  async #open(url: string): Promise<PageView> {
    const { session, scope, account, signal } = this.context;
    // Behind an account switcher, only the account's own address makes it the current one.
    const switched = session.plan.profile.accounts.some(
      (other) => other.id !== account?.id && other.site_id === account?.site_id,
    );
    for (const address of new Set([...(switched && account?.entry_url ? [account.entry_url] : []), url])) {
      await session.browser.perform({ kind: 'navigate', url: address }, null, signal);
      await session.browser.settle(signal);
      // The page on which a sign-in ended may ask before it is left, which blocks the navigation.
      if (session.browser.dialog?.type === 'beforeunload') {
        await session.browser.perform({ kind: 'dialog', accept: true }, null, signal);
        await session.browser.settle(signal);
      }
    }
    let view = await this.observer.look();
    if (scope.site && !view.loadError && view.facts.text.trim() === '') {
      const page = await waitForActivePage(session, scope.site, { sources: [], waitFor: 'content' }, signal);
      if (page?.state.facts.text.trim()) view = await this.observer.look();
    }
    this.observer.requireLoaded(view);
    return view;
  }

  async #signIn(): Promise<string | null> {
    const { context } = this;
    const { session, scope, account, journal, signal } = context;
    if (!account || !scope.site) throw halt('login_prompt', 'A task on public pages has no account to sign in to.');
    this.#triedSignIn = true;
    journal.note(`Signing in as ${account.label} from the vault, without the model.`);
    const { site } = scope;
    try {
      return await this.tracker.trackSignIn(() => signInFromVault(session, site, account, signal));
    } finally {
      // The one-time code is a secret too by now.
      journal.keepSecret(...session.secrets);
    }
  }
}
