import type { CDPSession } from 'playwright-core';
import type { RequestFacts, RequestOutcome } from '#shared/request';
import { logError } from '../logging/log';
import { type Changes, ignore, orElse } from './deadline';
import type { Frame } from './frame';
import { buildResponseFacts } from './cdp/response-facts';
import type { BrowserHooks, ProbeResult, Verdict } from './profile-browser';

const REFUSED: Verdict = { pass: false };
const LIVENESS_MS = 250;
/** A page whose form or synchronous request is held cannot answer. */
const ORIGIN_QUERY_TIMEOUT_MS = 2000;
const REMEMBERED_CHALLENGES = 200;

/** The part of `Fetch.requestPaused` that Belay reads. */
interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  redirectedRequestId?: string;
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
  request: {
    url: string;
    method: string;
    headers: Record<string, string>;
    hasPostData?: boolean;
    postDataEntries?: { bytes?: string }[];
  };
}

/** Takes over the documents of a hidden tab: served by Belay, or fetched and read but never shown. */
export type Diversion = { serve: string } | { read(response: ProbeResult): void };

/** Sends a passed request in the browser's place, and answers it. */
export interface Carrier {
  /** The gate has let a frame open this socket. */
  socketPassed(url: string, frameUrl: string): void;
  carry(request: RequestFacts, verdict: Extract<Verdict, { pass: true }>, diversion?: Diversion): Promise<void>;
}

interface Places {
  isTopLevel(frameId: string): boolean;
  /** Whether `frameId` is a tab that neither Belay nor one of its pages opened. */
  isForeign(frameId: string): boolean;
  isProbe(frameId: string): boolean;
  refusedDocument(frameId: string): void;
  /** Every document of the visible tabs. */
  listFrames(): Frame[];
}

/** Holds every request of the browser, from tabs, frames and workers alike, until its verdict. */
export class RequestGate {
  readonly diversions = new Map<string, Diversion>();
  /** Applies to the documents of all frames that are not in `diversions`. */
  defaultDiversion: Diversion | undefined;
  readonly #holds = new Set<{ since: number; refuse(): void }>();
  readonly #watched = new Map<string, (outcome: RequestOutcome) => void>();
  /** Watched requests whose response body is being read. */
  readonly #answered = new Set<string>();
  readonly #challenged = new Set<string>();
  #closed = false;

  constructor(
    private readonly session: CDPSession,
    private readonly hooks: BrowserHooks,
    private readonly places: Places,
    private readonly changes: Changes,
    readonly carrier?: Carrier,
  ) {}

  async start(): Promise<void> {
    this.session.on('Fetch.requestPaused', (paused) => {
      const answered = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      (answered ? this.#onResponse(paused) : this.#onRequest(paused)).catch(ignore);
    });
    this.session.on('Fetch.authRequired', ({ requestId, request, authChallenge }) => {
      this.#onChallenge(requestId, request.url, authChallenge.source === 'Proxy').catch(ignore);
    });
    await this.session.send('Fetch.enable', { patterns: [{ urlPattern: '*' }], handleAuthRequests: true });
  }

  /** For how many milliseconds the oldest request has been held, or null if none is. */
  get heldFor(): number | null {
    const [oldest] = this.#holds;
    return oldest ? performance.now() - oldest.since : null;
  }

  get awaitsOutcome(): boolean {
    return this.#watched.size > 0;
  }

  /** Never rejects. A pass that comes after the hold was given up is told that nothing was sent. */
  async ask(facts: RequestFacts): Promise<Verdict> {
    if (this.#closed) return REFUSED;
    let pending: Verdict | Promise<Verdict>;
    try {
      pending = this.hooks.gate({ ...facts, wasSentByTimer: () => this.#wasSentByTimer(facts) });
    } catch (error) {
      return refuseOnError(error);
    }
    if ('pass' in pending) return pending;

    const decided = pending.catch(refuseOnError);
    const givenUp = Promise.withResolvers<null>();
    const hold = { since: performance.now(), refuse: () => givenUp.resolve(null) };
    this.#holds.add(hold);
    const verdict = await Promise.race([givenUp.promise, decided]);
    this.#holds.delete(hold);
    setImmediate(this.changes.announce);
    if (verdict) return verdict;
    decided.then((late) => late.pass && late.onOutcome?.({ outcome: 'not_sent' })).catch(ignore);
    return REFUSED;
  }

  /** Resolves once the browser has had the refusals. */
  async refuseHeld(): Promise<void> {
    if (this.#holds.size === 0) return;
    for (const hold of this.#holds) hold.refuse();
    await new Promise(setImmediate);
    await this.session.send('Browser.getVersion').catch(ignore);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const id of this.#watched.keys()) this.#report(id, { outcome: 'unknown', error: 'The browser closed' });
    await this.refuseHeld();
  }

  async #wasSentByTimer({ method, url, body, resourceType }: RequestFacts): Promise<boolean> {
    if (resourceType === 'Document' || method === 'GET') return false;
    const requestKey = JSON.stringify([
      `${method} ${url}`,
      body instanceof Uint8Array ? Buffer.from(body).toString() : '',
    ]);
    const answers = this.places
      .listFrames()
      .map((frame) => orElse(frame.call('wasSentByTimer', requestKey), ORIGIN_QUERY_TIMEOUT_MS, false));
    return (await Promise.all(answers)).includes(true);
  }

  async #onRequest(paused: Paused): Promise<void> {
    const { requestId, frameId } = paused;
    if (this.places.isForeign(frameId)) return this.#abort(requestId);
    const diversion = this.#diversionOf(paused);
    if (diversion && 'serve' in diversion) {
      const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
      const body = Buffer.from(diversion.serve).toString('base64');
      await this.session.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body });
      return;
    }

    const facts = this.#factsOf(paused);
    const verdict = await this.ask(facts);
    if (!verdict.pass) {
      await this.#abort(requestId);
      if (facts.topLevel) this.places.refusedDocument(frameId);
      return;
    }
    const { onOutcome, overrides } = verdict;
    if (onOutcome) this.#watched.set(requestId, onOutcome);
    if (this.carrier) {
      const report = onOutcome && ((outcome: RequestOutcome) => this.#report(requestId, outcome));
      return this.carrier.carry({ ...facts, ...overrides }, { ...verdict, onOutcome: report }, diversion);
    }
    try {
      const interceptResponse = Boolean(onOutcome ?? diversion);
      await this.session.send('Fetch.continueRequest', {
        requestId,
        interceptResponse,
        postData: overrides?.body && Buffer.from(overrides.body).toString('base64'),
        headers: overrides?.headers && Object.entries(overrides.headers).map(([name, value]) => ({ name, value })),
      });
    } catch (error) {
      this.#report(requestId, isGone(error) ? { outcome: 'not_sent' } : { outcome: 'unknown', error: 'Browser lost' });
    }
    await this.#watchLiveness(requestId);
  }

  /** Chromium says nothing when a page gives up a released request, but it then no longer knows the id. */
  async #watchLiveness(requestId: string): Promise<void> {
    while (this.#watched.has(requestId)) {
      await new Promise((resolve) => setTimeout(resolve, LIVENESS_MS));
      if (!this.#watched.has(requestId) || this.#answered.has(requestId)) return;
      if (await this.session.send('Fetch.getResponseBody', { requestId }).then(() => false, isGone)) {
        this.#report(requestId, { outcome: 'unknown', error: 'The page gave up before the reply' });
      }
    }
  }

  async #onResponse(paused: Paused): Promise<void> {
    const { requestId, responseStatusCode: status, responseErrorReason: error = 'Failed' } = paused;
    const diversion = this.#diversionOf(paused);
    const redirects = paused.responseHeaders?.some(({ name }) => name.toLowerCase() === 'location');
    const final = status !== undefined && !(status >= 300 && status < 400 && redirects);
    try {
      if (status === undefined) this.#report(requestId, { outcome: 'unknown', error });
      else if (this.#watched.has(requestId)) {
        const request = { url: paused.request.url, resourceType: paused.resourceType };
        const readBody = async (): Promise<string> => (await this.#read(paused, status)).body;
        this.#answered.add(requestId);
        const response = await buildResponseFacts(request, status, paused.responseHeaders ?? [], readBody);
        this.#report(requestId, { outcome: 'answered', ...response });
      }
    } finally {
      if (final && diversion && 'read' in diversion)
        await this.#read(paused, status)
          .then((response) => diversion.read(response))
          .finally(() => this.#abort(requestId));
      else await this.session.send('Fetch.continueRequest', { requestId });
    }
  }

  async #read({ requestId, request }: Paused, status: number): Promise<ProbeResult> {
    const { body, base64Encoded } = await this.session.send('Fetch.getResponseBody', { requestId });
    return { url: request.url, status, body: base64Encoded ? Buffer.from(body, 'base64').toString() : body };
  }

  /** One attempt for each request: a wrong password must not lock the account. */
  async #onChallenge(requestId: string, url: string, fromProxy: boolean): Promise<void> {
    const repeated = this.#challenged.has(requestId);
    if (this.#challenged.size >= REMEMBERED_CHALLENGES) this.#challenged.clear();
    this.#challenged.add(requestId);
    const login = repeated || fromProxy ? null : await this.hooks.credentials(url).catch(() => null);
    await this.session.send('Fetch.continueWithAuth', {
      requestId,
      authChallengeResponse: login ? { response: 'ProvideCredentials', ...login } : { response: 'CancelAuth' },
    });
  }

  /** Any other reason shows an error page, whose reload would post the form again. */
  async #abort(requestId: string): Promise<void> {
    await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  #report(requestId: string, outcome: RequestOutcome): void {
    const onOutcome = this.#watched.get(requestId);
    this.#watched.delete(requestId);
    this.#answered.delete(requestId);
    onOutcome?.(outcome);
    this.changes.announce();
  }

  #diversionOf({ resourceType, frameId }: Paused): Diversion | undefined {
    return resourceType === 'Document' ? (this.diversions.get(frameId) ?? this.defaultDiversion) : undefined;
  }

  #factsOf({ requestId, redirectedRequestId, request, resourceType, frameId }: Paused): RequestFacts {
    return {
      id: requestId,
      redirectedFrom: redirectedRequestId ?? null,
      method: request.method,
      url: request.url,
      headers: Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value])),
      body: bodyOf(request),
      resourceType,
      topLevel: resourceType === 'Document' && this.places.isTopLevel(frameId),
      probe: this.places.isProbe(frameId),
    };
  }
}

function refuseOnError(error: unknown): Verdict {
  logError('A request was refused because its verdict threw.', error);
  return REFUSED;
}

function isGone(error: unknown): boolean {
  return String(error).includes('Invalid InterceptionId');
}

/** `postData` is text and corrupts binary bodies. Streams and a form's files come without bytes. */
function bodyOf({ hasPostData, postDataEntries: entries = [] }: Paused['request']): RequestFacts['body'] {
  if (entries.length === 0) return hasPostData ? 'unreadable' : null;
  const parts = entries.flatMap(({ bytes }) => (bytes === undefined ? [] : [Buffer.from(bytes, 'base64')]));
  return parts.length === entries.length ? Buffer.concat(parts) : 'unreadable';
}
