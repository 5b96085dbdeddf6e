import type { DocumentTokens, LoadingSigns, NameElement, RecordedRequest, SessionMarkup } from '#shared/identity';
import type { PageFacts } from '#shared/page';
import { orElse } from './deadline';
import { readPage } from './observe';
import type { Parts } from './parts';
import type { ProbeRequest, Probes } from './probes';
import type { ProbeResult } from './profile-browser';
import type { Tab } from './tab';

const REQUEST_TIMEOUT_MS = 30_000;
const PAGE_TIMEOUT_MS = 90_000;
/** A document does not answer while its form submission or a synchronous request is held. */
const BLOCKED_DOCUMENT_TIMEOUT_MS = 1000;

export type RunOperation = <T>(
  description: string,
  signal: AbortSignal,
  work: (tab: Tab, signal: AbortSignal) => Promise<T>,
  timeoutMs?: number,
) => Promise<T>;

/** A live page at one moment. */
export interface PageState extends SessionMarkup, LoadingSigns {
  facts: PageFacts;
  loadError: string | null;
  /** The document's request, and the data requests of its page load. */
  requests: RecordedRequest[];
}

/** The visible tab or a hidden one. */
export interface LivePage {
  readState(queries: readonly string[]): Promise<PageState>;
  /** Returns the HTML that the server sent, or null if the browser no longer has it. */
  readHtml(): Promise<string | null>;
}

/** `signal` aborts when the operation ends. */
type ReadPage<T> = (page: LivePage, signal: AbortSignal) => Promise<T>;

function createLivePage(tab: Tab, signal: AbortSignal): LivePage {
  return {
    async readState(queries) {
      // Copied first: a response that arrives during the read has not yet changed the texts.
      const requests = tab.responses.pageLoadRequests.map((request) => ({ ...request }));
      const [page, session] = await Promise.all([
        readPage(tab, queries, signal),
        tab.read((main) => main.call('readSessionState'), signal),
      ]);
      return { ...page, ...session, requests, loadError: tab.loadError };
    },
    readHtml: () => tab.responses.readDocumentHtml(),
  };
}

/** The browser operations that identity checks and teaching use. None of them changes the visible page. */
export class IdentityReader {
  constructor(
    private readonly parts: Parts,
    private readonly probes: Probes,
    private readonly runOperation: RunOperation,
  ) {}

  /** Calls `read` with the active tab. Returns null if a dialog or a crash blocks the tab. */
  readActivePage<T>(signal: AbortSignal, read: ReadPage<T>): Promise<T | null> {
    const { changes, tabs } = this.parts;
    const work = async (tab: Tab, timeoutSignal: AbortSignal): Promise<T | null> => {
      const isBlocked = (): boolean => tab.dialog !== null || tab.crashed || tab !== tabs.active;
      if (isBlocked()) return null;
      return (
        (await changes.unless(isBlocked, read(createLivePage(tab, timeoutSignal), timeoutSignal), timeoutSignal)) ??
        null
      );
    };
    return this.runOperation('Reading the page', signal, work, PAGE_TIMEOUT_MS);
  }

  /** Loads `url` with its scripts in a hidden tab, past every cache, and calls `read` with that tab. */
  readHiddenPage<T>(url: string, signal: AbortSignal, read: ReadPage<T>): Promise<T> {
    const work = (_: Tab, timeoutSignal: AbortSignal): Promise<T> =>
      this.probes.loadPage(url, timeoutSignal, (tab) => read(createLivePage(tab, timeoutSignal), timeoutSignal));
    return this.runOperation('The check', signal, work, PAGE_TIMEOUT_MS);
  }

  /** Sends one request past every cache. Works while a write is held. */
  sendRequest(request: ProbeRequest, signal: AbortSignal): Promise<ProbeResult> {
    const work = (_: Tab, timeoutSignal: AbortSignal): Promise<ProbeResult> =>
      this.probes.sendRequest(request, timeoutSignal);
    return this.runOperation('The check', signal, work, REQUEST_TIMEOUT_MS);
  }

  /** Parses `html`, which was served at `url`, without running a script or loading a resource. */
  parseHtml(
    { body: html, url }: Pick<ProbeResult, 'body' | 'url'>,
    queries: readonly string[],
    signal: AbortSignal,
  ): Promise<SessionMarkup & DocumentTokens> {
    return this.runOperation('Parsing the page', signal, (_, timeoutSignal) =>
      this.probes.runInEmptyTab(timeoutSignal, (tab) =>
        tab.read((main) => main.call('parseHtml', html, url, queries), timeoutSignal),
      ),
    );
  }

  /** Searches `html` for `name`, or else the active page, there only inside `selector` if it is given. */
  findNameElements(
    name: string,
    scope: { html?: string; selector?: string },
    signal: AbortSignal,
  ): Promise<NameElement[]> {
    return this.runOperation('Searching the page', signal, (activeTab, timeoutSignal) => {
      const search = (tab: Tab): Promise<NameElement[]> =>
        tab.read((main) => main.call('findNameElements', name, scope), timeoutSignal);
      return scope.html === undefined ? search(activeTab) : this.probes.runInEmptyTab(timeoutSignal, search);
    });
  }

  /** Returns the entries of the active page's local and session storage; none if the page is blocked. */
  readWebStorage(signal: AbortSignal): Promise<[key: string, value: string][]> {
    return this.runOperation('Reading site storage', signal, (tab, timeoutSignal) => {
      const entries = tab.read((main) => main.call('readWebStorage'), timeoutSignal);
      return orElse(entries, BLOCKED_DOCUMENT_TIMEOUT_MS * 3, []);
    });
  }

  /** Returns the cookies that a request to `url` would carry now, in the order of its `Cookie` header. */
  readCookies(url: string, signal: AbortSignal): Promise<[name: string, value: string][]> {
    return this.runOperation('Reading cookies', signal, async (tab) => {
      const { cookies } = await tab.session.send('Network.getCookies', { urls: [url.replace(/^ws/, 'http')] });
      return cookies.toSorted((a, b) => b.path.length - a.path.length).map(({ name, value }) => [name, value]);
    });
  }

  /** Returns the tokens that the documents of the visible tabs held when the last action began. */
  async getDocumentTokens(): Promise<DocumentTokens[]> {
    const { active, visible } = this.parts.tabs;
    const pending = [...new Set([active, ...visible])].flatMap((tab) => tab.documentTokens);
    const documents = await Promise.all(pending.map((tokens) => orElse(tokens, BLOCKED_DOCUMENT_TIMEOUT_MS, null)));
    return documents.filter((document) => document !== null);
  }

  /** Returns the URL of the active tab's document. */
  getPageUrl(): string {
    return this.parts.tabs.active.page.url();
  }

  /** Returns the recent document requests and JSON responses of the visible tabs, oldest first. */
  listRequests(): RecordedRequest[] {
    return this.parts.tabs.history.listRequests();
  }
}
