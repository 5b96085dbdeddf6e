import { isPrivateHost } from '#shared/addresses';
import type { Verification } from '#shared/api/live';
import { covers, hostOf } from '#shared/domains';
import { BelayError } from '#shared/errors';
import type { Account } from '#shared/profile';
import { abortable, orElse } from '../../browser/deadline';
import { createProxyOverrideError } from '../../browser/launch/failures';
import { openPlainWindow, type PlainWindow } from '../../browser/launch/plain-window';
import type { Verdict } from '../../browser/profile-browser';
import { logProgrammingError } from '../../logging/programming-error';
import { startGateway } from '../../network/gateway';
import { trustedCertificates } from '../../profiles/echo';
import { verifyConnection } from '../connection-checks';
import { checkHealth, report } from '../health-check';
import type { Holder } from '../holder';
import { findProfileBrowser } from '../host';
import type { Services } from '../operator';
import type { Lease } from '../pool';
import type { Session } from '../session';
import { handOverDirectory } from './handover';
import { recordWindowEvent } from './ledger-entries';
import { StartPage } from './start-page';

const START_TIMEOUT_MS = 30_000;
const MAX_PREPARATION_COUNT = 3;

export interface SignInWindowRequest {
  profileId: string;
  account: Account | null;
  url: string | undefined;
  /** The client's own choice of browser. */
  executable: string | undefined;
}

/**
 * Holds a profile while a person signs in in a browser that has no debugger. A headless browser on the same directory runs
 * before it, to verify the proxy and write the saved sign-in there, and after it, to adopt and verify the new one.
 */
export class SignInWindow implements Holder {
  readonly kind = 'sign_in_window';
  readonly runId = null;
  readonly account: Account | null;
  /** Resolves when the window is open and verified. */
  readonly opened: Promise<void>;
  /** Resolves after the window has closed and the profile is free. */
  readonly verification: Promise<Verification>;
  readonly #lease: Lease;
  readonly #closing = new AbortController();
  readonly #stopping = new AbortController();

  constructor(
    private readonly services: Services,
    private readonly request: SignInWindowRequest,
    from: Lease | undefined,
  ) {
    this.account = request.account;
    this.#lease = services.pool.lease(request.profileId, this, from);
    const opening = Promise.withResolvers<void>();
    this.opened = opening.promise;
    this.verification = this.#runWindow(opening.resolve)
      .then(() => this.#verifyAccount())
      .finally(() => this.#lease.release());
    this.verification.catch(opening.reject);
    this.opened.catch(logProgrammingError);
  }

  /** The headless browser that prepares the directory loads no site. */
  gate(): Verdict {
    return { pass: false };
  }

  lists(host: string): boolean {
    const site = this.account && this.services.fleet.sites.find(this.account.site_id);
    const urls = [this.#getSiteUrl() ?? [], site?.auth.origins ?? []].flat();
    return covers([...(site?.domains ?? []), ...urls.map(hostOf)], host);
  }

  close(): void {
    this.#closing.abort(new BelayError('conflict', `The sign-in window of ${this.request.profileId} was closed.`));
  }

  /** The next browser on the profile adopts the sign-in. */
  async stop(): Promise<void> {
    this.#stopping.abort(new BelayError('failed', 'Belay quit. It adopts the sign-in when the profile next opens.'));
    this.close();
    await this.verification.catch(logProgrammingError);
  }

  #getSiteUrl(): string | undefined {
    const { url, account } = this.request;
    const site = account && this.services.fleet.sites.find(account.site_id);
    return url ?? account?.entry_url ?? site?.home;
  }

  /** Opens a headless browser behind a verified proxy, in which the directory receives the saved sign-in. */
  async #prepareDirectory(): Promise<Session> {
    const { fleet } = this.services;
    const { profileId, executable } = this.request;
    const { signal } = this.#closing;
    const options = { headed: false, executable, fresh: true, preparesSignInWindow: true };
    let session = await this.#lease.open(options, signal);
    const { reason, detail } = report(
      fleet,
      profileId,
      this.account,
      await verifyConnection(session, undefined, signal),
    );
    if (reason) throw new BelayError('conflict', `${profileId} was not opened. ${detail}`);
    // Chromium can lose its last changes of local storage at exit. An item stays pending until a launch finds it on disk.
    const hasPendingItems = (): boolean => Object.keys(fleet.signIns.load(profileId)?.pendingItems ?? {}).length > 0;
    for (let count = 1; count < MAX_PREPARATION_COUNT && hasPendingItems(); count++)
      session = await this.#lease.open(options, signal);
    return session;
  }

  async #runWindow(onOpened: () => void): Promise<void> {
    const { fleet } = this.services;
    const { signal } = this.#closing;
    const { profile, route, settings, executable } = (await this.#prepareDirectory()).plan;
    const userDataDir = fleet.profiles.folder(profile.id);
    await using resources = new AsyncDisposableStack();
    resources.defer((await fleet.directories.open(userDataDir)).close);
    await this.#lease.closeBrowser();

    const certificates = await trustedCertificates(settings);
    const installed = await findProfileBrowser(fleet, profile.id, executable ?? settings['browser.path']);
    const startPage = new StartPage({
      profile,
      accountLabel: this.account?.label,
      siteUrl: this.#getSiteUrl(),
      platform: process.platform,
      onFinish: () => this.close(),
    });
    const gateway = await startGateway({
      route,
      certificates,
      admits: (host) => startPage.isVerified && (!isPrivateHost(host) || this.lists(host)),
      mayBePrivate: (host) => this.lists(host),
      serveOwnHost: startPage.serve,
    });
    resources.defer(() => gateway.close());
    gateway.open();

    signal.throwIfAborted();
    handOverDirectory(fleet, profile.id);
    recordWindowEvent(fleet, profile.id, 'opened');
    const { timezone, locale, viewport } = profile;
    const launch = { ...installed, userDataDir, timezone, locale, viewport, certificates };
    const window = await openPlainWindow({ ...launch, proxyUrl: gateway.url, urls: startPage.urls });
    resources.defer(() => window.close());
    await abortable(verifyWindow(window, startPage), signal);
    onOpened();
    await abortable(window.exited, signal).catch(logProgrammingError);
  }

  async #verifyAccount(): Promise<Verification> {
    const { pool, fleet } = this.services;
    const { profileId, executable } = this.request;
    const { signal } = this.#stopping;
    signal.throwIfAborted();
    const profile = fleet.profiles.get(profileId);
    const accounts = profile.accounts.filter(({ id }) => id === this.account?.id);
    const [verification] = await checkHealth(pool, fleet, profile, accounts, executable, signal, this.#lease);
    return verification as Verification;
  }
}

async function verifyWindow(window: PlainWindow, startPage: StartPage): Promise<void> {
  const hasExited = window.exited.then(() => true as const);
  const problem = await orElse(Promise.race([startPage.problem, hasExited]), START_TIMEOUT_MS, undefined);
  if (problem === null) return;
  if (problem === true) throw await window.explainExit();
  if (problem === undefined && !startPage.hasBeenRequested) throw createProxyOverrideError();
  throw new BelayError('conflict', problem ?? 'The window did not run the script of Belay’s start page.');
}
