import { randomUUID } from 'node:crypto';
import { abortable, ignore } from './deadline';
import { webAddress } from './navigation';
import type { Parts } from './parts';
import { BrowserError, type BrowserHooks, type ProbeResult } from './profile-browser';
import type { Diversion } from './request-gate';
import { lendSessionStorage } from './session-storage';
import { settle } from './settle';
import type { Tab } from './tab';

/** Checks come in bursts, and a new tab costs more than all the rest of a check. */
const SPARE_TAB_TIMEOUT_MS = 5000;
/** The proxy check and the identity check run in parallel. */
const MAX_SPARE_TABS = 2;
export const EMPTY_DOCUMENT: Diversion = { serve: '<link rel="icon" href="data:,">' };

/** `fetch` cannot set `Cookie`. A probe sets this header, which the gate's hook must rename on release. */
export const PROBE_COOKIE_HEADER = `x-${randomUUID()}`;

export interface ProbeRequest {
  url: string;
  headers: Record<string, string>;
  /** With a body, the method is POST. */
  body?: string;
  /** Replaces the profile's cookies; an empty string sends none. The response then sets no cookie. */
  cookie?: string;
}

/** Reads from hidden tabs, which have the profile's cookies and proxy and leave the visible page alone. */
export class Probes {
  readonly #spareTabs = new Map<Tab, NodeJS.Timeout>();
  /** The origin of the empty document that each tab has loaded. */
  readonly #origins = new WeakMap<Tab, string>();

  constructor(
    private readonly parts: Parts,
    private readonly keepsSpare: boolean,
    private readonly hooks: Pick<BrowserHooks, 'getSessionStorage'>,
  ) {}

  /** The response is read at the gate and never shown, so nothing in it runs or downloads. */
  async url(url: string, signal: AbortSignal): Promise<ProbeResult> {
    let result: ProbeResult | undefined;
    const read = (response: ProbeResult): void => {
      result = response;
    };
    return this.#runInTab({ diversion: { read } }, signal, async (tab) => {
      const { errorText } = await tab.session.send('Page.navigate', { url: webAddress(url) });
      if (!result) throw failure(url, errorText);
      return result;
    });
  }

  /** Sends `request` with `fetch` from an empty document of its origin. A redirect to another origin fails. */
  sendRequest({ url, headers, body, cookie }: ProbeRequest, signal: AbortSignal): Promise<ProbeResult> {
    const { origin } = new URL(webAddress(url));
    const options = {
      method: body === undefined ? 'GET' : 'POST',
      headers: cookie ? { ...headers, [PROBE_COOKIE_HEADER]: cookie } : headers,
      body,
      credentials: cookie === undefined ? 'include' : 'omit',
    } as const;
    return this.#runInTab({ diversion: EMPTY_DOCUMENT, origin }, signal, async (tab) => {
      await this.loadEmptyDocument(tab, origin, signal);
      const response = await tab.read((main) => main.call('sendRequest', url, options), signal);
      if (!response) throw failure(url);
      return response;
    });
  }

  /** Loads `url` with its scripts and the page's session storage, and calls `read` once the page has settled. */
  loadPage<T>(url: string, signal: AbortSignal, read: (tab: Tab) => Promise<T>): Promise<T> {
    const { origin } = new URL(webAddress(url));
    return this.#runInTab({}, signal, async (tab) => {
      const items = this.hooks.getSessionStorage?.(origin);
      await using _ = items && (await lendSessionStorage(this.parts.tabs.active, tab, origin, items));
      const { errorText } = await tab.session.send('Page.navigate', { url: webAddress(url) });
      if (errorText && !/RESPONSE_CODE|AUTH_CREDENTIALS/.test(errorText)) throw failure(url, errorText);
      await settle(this.parts, signal, tab);
      return await read(tab);
    });
  }

  /** Calls `work` with a tab that shows an empty document. */
  runInEmptyTab<T>(signal: AbortSignal, work: (tab: Tab) => Promise<T>): Promise<T> {
    return this.#runInTab({ diversion: EMPTY_DOCUMENT }, signal, work);
  }

  stop(): void {
    for (const tab of this.#spareTabs.keys()) this.#closeTab(tab);
  }

  /** `tab` must come from `runInEmptyTab`. */
  async loadEmptyDocument(tab: Tab, origin: string, signal: AbortSignal): Promise<void> {
    if (this.#origins.get(tab) === origin) return;
    const before = tab.frames.get(tab.id);
    const { errorText } = await tab.session.send('Page.navigate', { url: origin });
    if (errorText) throw failure(origin, errorText);
    await this.parts.changes.until(() => tab.frames.get(tab.id) !== before, signal);
    this.#origins.set(tab, origin);
  }

  /** A tab is reused only if `diversion` kept the site's own documents out of it. */
  async #runInTab<T>(
    { diversion, origin }: { diversion?: Diversion; origin?: string },
    signal: AbortSignal,
    work: (tab: Tab) => Promise<T>,
  ): Promise<T> {
    const { diversions } = this.parts.gate;
    const tab = this.#takeSpareTab(origin) ?? (await this.#open(signal));
    if (diversion) diversions.set(tab.id, diversion);
    let isReusable = false;
    try {
      const result = await abortable(work(tab), signal);
      isReusable = diversion !== undefined;
      return result;
    } finally {
      if (isReusable && this.keepsSpare && this.#spareTabs.size < MAX_SPARE_TABS) {
        diversions.delete(tab.id);
        this.#spareTabs.set(tab, setTimeout(() => this.#closeTab(tab), SPARE_TAB_TIMEOUT_MS).unref());
      } else this.#closeTab(tab);
    }
  }

  #closeTab(tab: Tab): void {
    this.#removeSpareTab(tab);
    void tab.page
      .close()
      .catch(ignore)
      .finally(() => this.parts.gate.diversions.delete(tab.id));
  }

  #removeSpareTab(tab: Tab): void {
    clearTimeout(this.#spareTabs.get(tab));
    this.#spareTabs.delete(tab);
  }

  #takeSpareTab(origin: string | undefined): Tab | undefined {
    const usableTabs = [...this.#spareTabs.keys()].filter((tab) => !tab.crashed && !tab.page.isClosed());
    const tab = usableTabs.find((each) => this.#origins.get(each) === origin) ?? usableTabs[0];
    if (tab) this.#removeSpareTab(tab);
    return tab;
  }

  async #open(signal: AbortSignal): Promise<Tab> {
    const tab = await this.parts.tabs.open('hidden', signal);
    await Promise.all([
      tab.session.send('Network.setCacheDisabled', { cacheDisabled: true }),
      tab.session.send('Network.setBypassServiceWorker', { bypass: true }),
    ]);
    return tab;
  }
}

function failure(url: string, problem = 'no answer'): BrowserError {
  return new BrowserError('navigation_failed', `${new URL(url).host} did not load: ${problem}`);
}
