import type { CDPSession } from 'playwright-core';
import type { DataRequest } from '#shared/model/data-request';

const MAX_REQUEST_COUNT = 2000;
const MAX_SHORT_JSON_LENGTH = 4096;
const MAX_JSON_KEY_COUNT = 12;
/** Requests to one endpoint that start this close together are one round. */
const ROUND_MS = 50;
const POLLING_ROUND = 3;
const MAX_CAUSED_DELAY_MS = 5000;
const MAX_SOCKET_DELAY_MS = 1200;
const MIN_LONG_POLL_MS = 15_000;
/** A page that only refreshes slow data pauses for longer than this between its requests. */
const REISSUE_MS = 400;
/** A page that cancels a request later than this has hit its own timeout. */
const CANCELLATION_WINDOW_MS = 2000;
/** Chromium never reports the end of a `fetch` whose body the page does not read, nor that of a stream. */
const UNREAD_BODY_MS = 250;
/** A page that reads a stream piece by piece does not show that it is waiting. */
const SILENT_STREAM_MS = 2000;

interface Entry {
  request: DataRequest;
  frameId: string | undefined;
  loaderId: string;
  isFetch: boolean;
  /** The bytes that `Content-Length` still promises. */
  missingByteCount: number;
  lastDataTime: number | null;
}

/** What only the document in the frame `frameId` knows of its requests. */
export interface PageQueries {
  isReadingBody(frameId: string | undefined, url: string): Promise<boolean>;
  wasSentByTimer(frameId: string | undefined, request: DataRequest): Promise<boolean>;
}

const getRoute = (url: string): string => url.replace(/\?[^#]*/, '').replace(/#(?![/!]).*|\?.*/, '');
const removeTimestamps = (url: string): string => url.replace(/\d{9,}/g, '');

/** Records the requests of one tab that may bring data: what caused each, and how it ended. */
export class DataRequestLog {
  readonly #entries = new Map<string, Entry>();
  readonly #lastByEndpoint = new Map<string, DataRequest>();
  readonly #socketUrls = new Map<string, string>();
  /** The sockets and event streams of the open page that have not delivered a message yet. */
  readonly #silentStreams = new Set<string>();
  #cause: DataRequest['cause'] = 'load';
  #inputTime = 0;
  #activityTime = 0;
  #route = '';
  #messageCount = 0;

  constructor(
    private readonly tabId: string,
    private readonly page: PageQueries,
  ) {}

  get hasSilentStream(): boolean {
    return this.#silentStreams.size > 0;
  }

  recordInput(): void {
    this.#cause = 'input';
    this.#inputTime = this.#activityTime = performance.now();
  }

  /** Oldest first. */
  listRequests(): DataRequest[] {
    const now = performance.now();
    for (const entry of this.#entries.values()) {
      const { request, missingByteCount, lastDataTime } = entry;
      const silentMs = request.state === 'pending' ? now - (lastDataTime ?? now) : 0;
      if (missingByteCount <= 0 && silentMs > UNREAD_BODY_MS) this.#end(request, 'succeeded');
      else if (missingByteCount === Infinity && silentMs > SILENT_STREAM_MS && entry.isFetch)
        void this.#endUnlessRead(entry);
    }
    return Array.from(this.#entries.values(), ({ request }) => request);
  }

  recordJson(requestId: string, json: string): void {
    const request = this.#entries.get(requestId)?.request;
    if (!request || !json.trimStart().startsWith('{')) return;
    try {
      const keys = Object.keys(JSON.parse(json) as object);
      if (keys.length <= MAX_JSON_KEY_COUNT) request.jsonKeys = keys;
      if (json.length <= MAX_SHORT_JSON_LENGTH) request.shortJson = json;
    } catch {
      // It only began like JSON.
    }
  }

  listen(session: CDPSession): void {
    session.on('Network.requestWillBeSent', ({ requestId, request, type, frameId, loaderId, redirectResponse }) => {
      if (type === 'EventSource') this.#silentStreams.add(requestId);
      const isData = type === 'XHR' || type === 'Fetch' || (type === 'Document' && frameId !== this.tabId);
      // A worker's script has no loader, and its end is reported to the worker alone.
      if (!request.url.startsWith('http') || redirectResponse || loaderId === '' || !(isData || type === 'Script'))
        return;
      const { method, url, postData: body = null } = request;
      this.#add(
        requestId,
        { method, url, body, type: isData ? 'data' : 'script' },
        { frameId, loaderId, isFetch: type === 'Fetch' },
      );
    });
    session.on('Network.responseReceived', ({ requestId, response: { status, mimeType, headers } }) => {
      const entry = this.#entries.get(requestId);
      if (!entry) return;
      Object.assign(entry.request, { status, mimeType });
      const [, length] = Object.entries(headers).find(([name]) => /^content-length$/i.test(name)) ?? [];
      entry.missingByteCount = length === undefined ? Infinity : Number(length);
      if (status >= 400) this.#end(entry.request, 'failed', `HTTP ${status}`);
      else if (status === 204 || length === '0' || mimeType === 'text/event-stream')
        this.#end(entry.request, 'succeeded');
    });
    session.on('Network.dataReceived', ({ requestId, dataLength }) => {
      const entry = this.#entries.get(requestId);
      if (!entry) return;
      entry.missingByteCount -= dataLength;
      entry.lastDataTime = performance.now();
    });
    session.on('Network.loadingFinished', ({ requestId }) =>
      this.#end(this.#entries.get(requestId)?.request, 'succeeded'),
    );
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      const request = this.#entries.get(requestId)?.request;
      const isTimeout = request?.status === null && performance.now() - request.startTime > CANCELLATION_WINDOW_MS;
      if (canceled && !isTimeout) this.#end(request, 'cancelled');
      else this.#end(request, 'failed', canceled ? 'the page gave it up' : errorText);
    });
    session.on('Page.frameDetached', ({ frameId }) => this.#leave((entry) => entry.frameId === frameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      const isTop = frame.id === this.tabId;
      this.#leave(({ frameId, loaderId }) => (isTop || frameId === frame.id) && loaderId !== frame.loaderId);
      if (!isTop) return;
      this.#lastByEndpoint.clear();
      this.#silentStreams.clear();
      this.#activityTime = performance.now();
      this.#cause = 'load';
      this.#route = getRoute(frame.url + (frame.urlFragment ?? ''));
    });
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      if (frameId !== this.tabId || getRoute(url) === this.#route) return;
      this.#route = getRoute(url);
      if (this.#cause !== 'input') return;
      this.#cause = 'route';
      this.#leave(({ request }) => request.startTime < this.#inputTime && request.state !== 'pending');
      for (const { request } of this.#entries.values())
        if (request.startTime >= this.#inputTime) request.cause = 'route';
    });
    this.#listenToSockets(session);
  }

  #listenToSockets(session: CDPSession): void {
    session.on('Network.webSocketCreated', ({ requestId, url }) => {
      this.#socketUrls.set(requestId, url);
      this.#silentStreams.add(requestId);
    });
    for (const event of [
      'eventSourceMessageReceived',
      'webSocketFrameReceived',
      'webSocketClosed',
      'loadingFailed',
      'loadingFinished',
    ] as const)
      session.on(`Network.${event}`, ({ requestId }) => this.#silentStreams.delete(requestId));
    const findPending = (socketId: string): DataRequest | undefined => {
      const request = this.#lastByEndpoint.get(`SEND ${this.#socketUrls.get(socketId)}`);
      return request?.state === 'pending' ? request : undefined;
    };
    session.on('Network.webSocketFrameSent', ({ requestId }) => {
      const url = this.#socketUrls.get(requestId);
      if (!url || this.#cause === 'load' || performance.now() - this.#inputTime > MAX_SOCKET_DELAY_MS) return;
      this.#end(findPending(requestId), 'cancelled');
      const request = this.#add(
        `message ${++this.#messageCount}`,
        { method: 'SEND', url, body: null, type: 'socket' },
        { frameId: this.tabId, loaderId: '', isFetch: false },
      );
      this.#lastByEndpoint.set(`SEND ${url}`, request);
    });
    session.on('Network.webSocketFrameReceived', ({ requestId }) => this.#end(findPending(requestId), 'succeeded'));
    session.on('Network.webSocketClosed', ({ requestId }) => {
      this.#end(findPending(requestId), 'failed', 'the socket closed');
      this.#socketUrls.delete(requestId);
    });
  }

  #add(
    id: string,
    sent: Pick<DataRequest, 'method' | 'url' | 'body' | 'type'>,
    source: Pick<Entry, 'frameId' | 'loaderId' | 'isFetch'>,
  ): DataRequest {
    const now = performance.now();
    const endpoint = `${sent.method} ${sent.url.replace(/\?.*/s, (query) => query.replace(/\d+/g, ''))} ${sent.body?.replace(/\d+/g, '')}`;
    const last = this.#lastByEndpoint.get(endpoint);
    const isSameInput = last?.inputTime === this.#inputTime;
    const round = isSameInput ? last.round + Number(now - last.startTime >= ROUND_MS) : 1;
    const delayMs = now - this.#activityTime;
    const cause = this.#cause !== 'load' && delayMs > MAX_CAUSED_DELAY_MS ? 'idle' : this.#cause;
    const isIdentical = removeTimestamps(last?.url ?? '') === removeTimestamps(sent.url);
    // The page may send the next poll before Chromium has reported the end of the last one.
    const lastEndTime = last?.endTime ?? now;
    if (
      last &&
      isSameInput &&
      isIdentical &&
      lastEndTime - last.startTime > MIN_LONG_POLL_MS &&
      now - lastEndTime < REISSUE_MS
    )
      last.isLongPoll = last.state === 'succeeded' || last.state === 'pending';
    const request: DataRequest = {
      ...sent,
      cause,
      inputTime: this.#inputTime,
      startTime: now,
      endTime: null,
      delayMs,
      state: 'pending',
      status: null,
      problem: null,
      mimeType: '',
      round,
      intervalMs: last && isSameInput ? now - last.startTime : 0,
      isPolling: (last?.isPolling ?? false) || (round >= POLLING_ROUND && isIdentical && cause !== 'input'),
      isLongPoll: last?.isLongPoll ?? false,
      isCurrent: true,
    };
    if (this.#entries.size >= MAX_REQUEST_COUNT) this.#entries.delete(this.#entries.keys().next().value ?? '');
    if (this.#lastByEndpoint.size >= MAX_REQUEST_COUNT) this.#lastByEndpoint.clear();
    this.#entries.set(id, { ...source, request, missingByteCount: Infinity, lastDataTime: null });
    this.#lastByEndpoint.set(endpoint, request);
    // A loop that the page started by itself only seems to follow the input.
    if (cause === 'input' && round > 1 && !request.isPolling)
      void this.page.wasSentByTimer(source.frameId, request).then((isPolling) => (request.isPolling ||= isPolling));
    return request;
  }

  async #endUnlessRead(entry: Entry): Promise<void> {
    const { lastDataTime } = entry;
    entry.lastDataTime = performance.now();
    if (!(await this.page.isReadingBody(entry.frameId, entry.request.url)))
      this.#end(entry.request, 'succeeded', null, lastDataTime ?? undefined);
  }

  #end(
    request: DataRequest | undefined,
    state: DataRequest['state'],
    problem: string | null = null,
    endTime = performance.now(),
  ): void {
    if (request?.state !== 'pending') return;
    Object.assign(request, { state, problem, endTime });
    if (request.cause !== 'idle' && !request.isPolling) this.#activityTime = Math.max(this.#activityTime, endTime);
  }

  /** Chromium reports no end for the requests of a document that is gone. */
  #leave(isGone: (entry: Entry) => boolean): void {
    for (const { request } of this.#entries.values().filter(isGone)) {
      request.isCurrent = false;
      this.#end(request, 'cancelled');
    }
  }
}
