import { hostOf } from '#shared/domains';
import type { Profile } from '#shared/profile';
import type { Route } from '#shared/proxy';
import type { RequestFacts } from '#shared/request';
import type { Settings } from '#shared/settings';
import type { BrowserHooks, ProfileBrowser, Verdict } from '../browser/profile-browser';
import { logProgrammingError } from '../logging/programming-error';
import { startGateway, type Gateway } from '../network/gateway';
import { echoUrls, trustedCertificates } from '../profiles/echo';
import type { Fleet } from '../profiles/fleet';
import { createRedactor, type Redactor } from '../trust/redactor';
import type { Holder } from './holder';
import type { BrowserHost } from './host';
import type { HostCaller } from './host-remote';
import { SignInKeeper } from './sign-in-keeper';
import { IdentityCache } from './verification/identity-cache';
import { RequestHeaders } from './verification/request-headers';

export interface LaunchOptions {
  headed: boolean;
  /** The client's own choice of browser. */
  executable: string | undefined;
  /** The name of a remote host. Without one, this machine. */
  host?: string;
  /** See `HostRequest`. */
  preparesSignInWindow?: boolean;
  hostCaller?: HostCaller;
}

interface SessionPlan extends LaunchOptions {
  fleet: Fleet;
  settings: Settings;
  profile: Profile;
  route: Route;
}

/** One open profile: its browser, its gateway, and the wiring that puts both under the current holder. */
export class Session {
  browser!: ProfileBrowser;
  gateway!: Gateway;
  /** What the host has to say about this browser. */
  notes: string[] = [];
  signIn: SignInKeeper;
  readonly echoUrls: readonly string[];
  readonly identityCache = new IdentityCache();
  readonly requestHeaders = new RequestHeaders();
  /** Secrets that no capture may show. Sign-in adds the codes that it types. */
  readonly secrets: string[];
  redactor: Redactor;
  /** Belay has submitted a sign-in form, and the request that it causes has not left yet. */
  signInSubmitted = false;
  alive = false;
  #holder: Holder | null;
  #closeBrowser: (() => Promise<void>) | undefined;
  /** Until the proxy is verified for this holder, only the echo may be asked. */
  #verdictOnProxy = Promise.withResolvers<boolean>();
  trusted = false;
  /** A page has been opened, so a new holder may go on from it. */
  visited = false;
  /** The gateway admits only hosts that the gate has passed, which keeps the browser's own traffic off the proxy. */
  readonly #admitted = new Set<string>();

  constructor(
    readonly plan: SessionPlan,
    holder: Holder,
  ) {
    this.#holder = holder;
    this.signIn = new SignInKeeper(plan.fleet, plan.profile.id, plan.host !== undefined);
    this.secrets = plan.fleet.secretsOf(plan.profile.id);
    this.redactor = createRedactor(this.secrets);
    this.echoUrls = echoUrls(plan.settings);
  }

  async open(browserHost: BrowserHost, signal: AbortSignal): Promise<void> {
    const { settings, profile, route, headed, preparesSignInWindow } = this.plan;
    const certificates = await trustedCertificates(settings);
    const isEcho = (host: string): boolean => this.echoUrls.some((url) => hostOf(url) === host);
    const listed = (host: string): boolean => this.#holder?.lists(host) ?? false;
    await using opening = new AsyncDisposableStack();
    this.gateway = opening.adopt(
      await startGateway({
        route,
        certificates,
        admits: (host) => this.#admitted.has(host) || (this.trusted && listed(host)),
        mayBePrivate: (host) => isEcho(host) || listed(host),
      }),
      (gateway) => gateway.close(),
    );
    const cookies = this.signIn.restored?.cookies ?? null;
    const request = { profile, proxyUrl: this.gateway.url, headed, certificates, cookies, hooks: this.#hooks() };
    const hosted = await browserHost.open({ ...request, preparesSignInWindow }, signal);
    this.#closeBrowser = async () => {
      await hosted.browser.close();
      this.signIn.close();
      await hosted.release?.();
    };
    opening.defer(this.#closeBrowser);
    this.browser = hosted.browser;
    this.notes = hosted.notes;
    if (hosted.hasAdoptedSignIn) this.signIn = new SignInKeeper(this.plan.fleet, profile.id, false);
    await this.signIn.restoreState(hosted, signal);
    signal.throwIfAborted();
    opening.move();
    this.alive = true;
    this.gateway.open();
  }

  #hooks(): BrowserHooks {
    return {
      gate: this.requestHeaders.wrapGate((request) => this.#gate(request)),
      credentials: async (url) => (await this.#holder?.credentials?.(url)) ?? null,
      downloadLimit: (url, name) => this.#holder?.downloadLimit?.(url, name) ?? null,
      downloaded: (download) => this.#holder?.downloaded?.(download),
      downloadFailed: () => this.#holder?.downloadFailed?.(),
      secrets: () => this.secrets,
      cookiesChanged: () => {
        if (this.alive) void this.signIn.saveCookies(this.browser);
      },
      storageChanged: (change) => this.signIn.recordStorageChange(change),
      getSessionStorage: (origin) => this.signIn.getSessionStorage(origin),
      promptChanged: () => this.#holder?.promptChanged?.(),
      died: () => {
        this.alive = false;
        this.gateway.shut();
        this.#holder?.died?.();
      },
    };
  }

  #gate(request: RequestFacts): Verdict | Promise<Verdict> {
    const holder = this.#holder;
    if (!holder) return { pass: false };
    const admit = (verdict: Verdict): Verdict => {
      if (verdict.pass && holder !== this.#holder) {
        verdict.onOutcome?.({ outcome: 'not_sent' });
        return { pass: false };
      }
      if (verdict.pass) this.#admitted.add(hostOf(request.url));
      this.visited ||= verdict.pass && request.topLevel && !request.probe;
      return verdict;
    };
    if (
      request.probe &&
      request.method === 'GET' &&
      this.echoUrls.some(
        (url) => hostOf(url) === hostOf(request.url) && new URL(url).pathname === new URL(request.url).pathname,
      )
    ) {
      return admit({ pass: true });
    }
    // A tab that waits for its next page cannot be read, and so could never be verified.
    if (!this.trusted && request.topLevel && !request.probe) return { pass: false };
    if (!this.trusted)
      return this.#verdictOnProxy.promise.then((trusted) =>
        trusted && holder === this.#holder ? this.#gate(request) : { pass: false },
      );
    const verdict = holder.gate(request);
    return verdict instanceof Promise ? verdict.then(admit) : admit(verdict);
  }

  keepSecret(secret: string): void {
    this.secrets.push(secret);
    this.redactor = createRedactor(this.secrets);
  }

  /** Lets the holder's requests go, now that profile and proxy are verified. */
  trust(): void {
    this.trusted = true;
    this.#verdictOnProxy.resolve(true);
  }

  /** Nothing passes between two holders, and nothing that the first one held is sent for the second. */
  async handTo(holder: Holder): Promise<void> {
    this.#holder = null;
    this.signIn.pendingIdentity = null;
    if (holder.kind === 'run') {
      this.gateway.shut();
      this.#admitted.clear();
      this.#verdictOnProxy.resolve(false);
      this.#verdictOnProxy = Promise.withResolvers();
      this.trusted = false;
    }
    await this.browser.releaseHolds();
    this.#holder = holder;
    this.gateway.open();
  }

  async close(): Promise<void> {
    this.#holder = null;
    this.#verdictOnProxy.resolve(false);
    this.gateway.shut();
    if (this.alive) {
      this.alive = false;
      await this.browser.releaseHolds().catch(logProgrammingError);
      await this.signIn.saveAll(this.browser);
    }
    await Promise.all([this.#closeBrowser?.(), this.gateway.close()]);
  }
}
