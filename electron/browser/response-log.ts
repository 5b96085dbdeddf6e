import type { CDPSession } from 'playwright-core';
import type { RecordedRequest } from '#shared/identity';

const MAX_PAGE_LOAD_REQUESTS = 300;
const MAX_PENDING_REQUESTS = 1000;
const MAX_JSON_BYTES = 2 ** 18;
const MAX_HISTORY_LENGTH = 300;
const MAX_HISTORY_CHARACTERS = 2 ** 22;
/** A request that is cancelled later than this has hit the page's own timeout, and counts as failed. */
const CANCELLATION_WINDOW_MS = 1000;

interface PendingRequest {
  request: RecordedRequest;
  startTime: number;
}

/** Records the document and data requests of one tab, with their JSON responses. Nothing is written to disk. */
export class ResponseLog {
  /** The current document's request, then the data requests that it started before the first action. */
  pageLoadRequests: RecordedRequest[] = [];
  readonly #pending = new Map<string, PendingRequest>();
  #nextDocument: { id: string; request: RecordedRequest } | undefined;
  #documentRequestId: string | undefined;
  #isPageLoading = false;

  constructor(
    tabId: string,
    private readonly session: CDPSession,
    private readonly onCompleted: (request: RecordedRequest, requestId: string) => void,
  ) {
    session.on('Network.requestWillBeSent', ({ requestId, request: { method, url, postData }, type, frameId }) => {
      const isDocument = type === 'Document' && frameId === tabId;
      if (!url.startsWith('http') || !(isDocument || type === 'XHR' || type === 'Fetch')) return;
      const redirected = this.#pending.get(requestId)?.request;
      const request: RecordedRequest = Object.assign(redirected ?? { requestedUrl: url }, {
        type: isDocument ? 'document' : 'data',
        method,
        url,
        body: isDocument ? null : (postData ?? null),
        state: 'pending',
        status: null,
        json: null,
      } as const);
      if (this.#pending.size >= MAX_PENDING_REQUESTS) this.#pending.delete(this.#pending.keys().next().value ?? '');
      this.#pending.set(requestId, { request, startTime: performance.now() });
      if (isDocument) this.#nextDocument = { id: requestId, request };
      else if (!redirected && this.#isPageLoading && this.pageLoadRequests.length < MAX_PAGE_LOAD_REQUESTS)
        this.pageLoadRequests.push(request);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== tabId) return;
      const document = this.#nextDocument?.id === frame.loaderId ? this.#nextDocument : undefined;
      this.#documentRequestId = document?.id;
      this.pageLoadRequests = document ? [document.request] : [];
      this.#isPageLoading = true;
    });
    session.on('Network.responseReceived', ({ requestId, response: { status, mimeType } }) => {
      const pending = this.#pending.get(requestId);
      if (!pending) return;
      pending.request.status = status;
      const mayBeJson = pending.request.type === 'data' && /json|^text\/(plain|html)/.test(mimeType);
      // Chromium reports no end for a `fetch` whose body the page does not read, as is usual after an error status.
      if (status >= 400) this.#endRequest(requestId, 'failed');
      else if (!mayBeJson) this.#endRequest(requestId, 'succeeded');
    });
    session.on('Network.loadingFailed', ({ requestId, canceled }) => {
      const durationMs = performance.now() - (this.#pending.get(requestId)?.startTime ?? 0);
      this.#endRequest(requestId, canceled && durationMs < CANCELLATION_WINDOW_MS ? 'cancelled' : 'failed');
    });
    session.on('Network.loadingFinished', ({ requestId, encodedDataLength }) => {
      void this.#recordJson(requestId, encodedDataLength);
    });
  }

  endPageLoad(): void {
    this.#isPageLoading = false;
  }

  /** Returns the HTML that the server sent for the current document, or null if the browser no longer has it. */
  async readDocumentHtml(): Promise<string | null> {
    return this.#documentRequestId ? this.#readBody(this.#documentRequestId) : null;
  }

  async #recordJson(requestId: string, byteCount: number): Promise<void> {
    const pending = this.#pending.get(requestId);
    if (!pending) return;
    const body = byteCount <= MAX_JSON_BYTES ? await this.#readBody(requestId) : null;
    if (body && body.length <= MAX_JSON_BYTES && !/^\s*</.test(body)) pending.request.json = body;
    this.#endRequest(requestId, 'succeeded');
  }

  #readBody(requestId: string): Promise<string | null> {
    return this.session.send('Network.getResponseBody', { requestId }).then(
      ({ body, base64Encoded }) => (base64Encoded ? Buffer.from(body, 'base64').toString() : body),
      () => null,
    );
  }

  #endRequest(requestId: string, state: RecordedRequest['state']): void {
    const request = this.#pending.get(requestId)?.request;
    if (!request) return;
    this.#pending.delete(requestId);
    request.state = state;
    if (request.type === 'document' ? state !== 'cancelled' : request.json !== null)
      this.onCompleted(request, requestId);
  }
}

/** The latest response to each distinct request, oldest first, bounded in count and size. */
export class ResponseHistory {
  readonly #requests = new Map<string, RecordedRequest>();
  #characterCount = 0;

  add(request: RecordedRequest): void {
    const key = `${request.type} ${request.method} ${request.url} ${request.body}`;
    this.#delete(key);
    this.#requests.set(key, request);
    this.#characterCount += request.json?.length ?? 0;
    while (this.#requests.size > MAX_HISTORY_LENGTH || this.#characterCount > MAX_HISTORY_CHARACTERS)
      this.#delete(this.#requests.keys().next().value ?? '');
  }

  listRequests(): RecordedRequest[] {
    return [...this.#requests.values()];
  }

  #delete(key: string): void {
    this.#characterCount -= this.#requests.get(key)?.json?.length ?? 0;
    this.#requests.delete(key);
  }
}
