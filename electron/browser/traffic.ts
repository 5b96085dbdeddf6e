import type { CDPSession } from 'playwright-core';
import type { Changes } from './deadline';
import type { NetworkSummary } from './profile-browser';

const MAX_FAILURES = 30;
const MAX_ENDPOINTS = 1000;
const NEVER_AWAITED = new Set(['Ping', 'CSPViolationReport', 'Media', 'Prefetch', 'Preflight', 'Manifest', 'Other']);
/** Requests to one endpoint that start this close together are one round. More rounds than two are polling. */
const ROUND_MS = 50;
const AWAITED_ROUNDS = 2;
/** A request that stays open longer, while the page shows no sign of waiting for it, is taken for a long poll. */
const PATIENCE_MS = 2500;
const BUSY_PATIENCE_MS = 8000;
/** Chromium never reports the end of an uncacheable `fetch` whose body the page does not read. */
const UNREAD_PATIENCE_MS = 250;

interface Open {
  method: string;
  url: string;
  endpoint: string;
  type: string;
  frameId: string | undefined;
  loaderId: string;
  since: number;
  awaited: boolean;
  /** For a `fetch` whose length is known: how many bytes are still to come, and since when none are. */
  bytesDue?: number;
  unreadSince?: number;
}

/** A tab's requests: which of them the last action is waiting for, and which failed. */
export class Traffic {
  /** How often an awaited request has started or ended since the action began. */
  revision = 0;
  readonly #open = new Map<string, Open>();
  readonly #rounds = new Map<string, { count: number; since: number }>();
  #summary: NetworkSummary = { requests: 0, failures: [] };

  constructor(private readonly changes: Changes) {}

  listen(session: CDPSession): void {
    session.on('Network.requestWillBeSent', ({ requestId, request, type = 'Other', frameId, loaderId }) => {
      if (!request.url.startsWith('http')) return;
      const { method, url, postData = '' } = request;
      const [path, query = ''] = url.split('?');
      const endpoint = `${method} ${path} ${(query + postData).replace(/\d+/g, '')}`;
      // A worker's script has no loader, and its end is reported to the worker alone.
      const passive = NEVER_AWAITED.has(type) || loaderId === '';
      const repeats = type === 'XHR' || type === 'Fetch' || type === 'Image';
      const awaited = !passive && !(repeats && this.#isPolling(endpoint));
      this.#open.set(requestId, { method, url, endpoint, type, frameId, loaderId, since: performance.now(), awaited });
      this.#summary.requests++;
      if (awaited) this.revision++;
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      if (response.status >= 400) this.#fail(requestId, `HTTP ${response.status}`);
      const open = this.#open.get(requestId);
      const [, length] = Object.entries(response.headers).find(([name]) => /^content-length$/i.test(name)) ?? [];
      if (open?.type === 'Fetch' && length) open.bytesDue = Number(length);
      this.#received(requestId, 0);
    });
    session.on('Network.dataReceived', ({ requestId, dataLength }) => this.#received(requestId, dataLength));
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      if (!canceled) this.#fail(requestId, errorText);
      this.#end(requestId);
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.eventSourceMessageReceived', ({ requestId }) => this.#end(requestId));
    // Chromium reports no end for the requests of a document that is gone, or that moved to another process.
    session.on('Page.frameDetached', ({ frameId }) => this.#forget((open) => open.frameId === frameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      const gone = (open: Open): boolean => open.loaderId !== frame.loaderId || open.type === 'Document';
      this.#forget((open) => (frame.parentId === undefined || open.frameId === frame.id) && gone(open));
    });
  }

  /** What is already under way is not the doing of the action that begins now. */
  beginAction(): void {
    this.revision = 0;
    this.#rounds.clear();
    for (const open of this.#open.values()) {
      open.awaited = false;
      if (performance.now() - open.since > PATIENCE_MS) this.#rounds.set(open.endpoint, { count: Infinity, since: 0 });
    }
  }

  /** Time spent at the gate says nothing about the server. */
  restartPatience(): void {
    for (const open of this.#open.values()) open.since = performance.now();
  }

  isWaiting(pageLooksBusy: boolean): boolean {
    const now = performance.now();
    return this.#open.values().some(({ awaited, type, since, unreadSince = now }) => {
      if (!pageLooksBusy && now - unreadSince > UNREAD_PATIENCE_MS) return false;
      const data = type === 'XHR' || type === 'Fetch' || type === 'Script' || type === 'Document';
      return awaited && now - since < (pageLooksBusy && data ? BUSY_PATIENCE_MS : PATIENCE_MS);
    });
  }

  isLoadingDocument(frameId: string): boolean {
    return this.#open.values().some((open) => open.type === 'Document' && open.frameId === frameId);
  }

  takeSummary(): NetworkSummary {
    const summary = this.#summary;
    this.#summary = { requests: 0, failures: [] };
    return summary;
  }

  #isPolling(endpoint: string): boolean {
    if (this.#rounds.size > MAX_ENDPOINTS) this.#rounds.clear();
    const last = this.#rounds.get(endpoint) ?? { count: 0, since: -Infinity };
    const now = performance.now();
    const round = now - last.since < ROUND_MS ? last : { count: last.count + 1, since: now };
    this.#rounds.set(endpoint, round);
    return round.count > AWAITED_ROUNDS;
  }

  #received(requestId: string, bytes: number): void {
    const open = this.#open.get(requestId);
    if (open?.bytesDue === undefined) return;
    open.bytesDue -= bytes;
    if (open.bytesDue <= 0) open.unreadSince = performance.now();
  }

  #fail(requestId: string, problem: string): void {
    const open = this.#open.get(requestId);
    if (!open || open.url.endsWith('/favicon.ico') || this.#summary.failures.length >= MAX_FAILURES) return;
    this.#summary.failures.push({ method: open.method, url: open.url, problem });
  }

  #end(requestId: string): void {
    if (this.#open.get(requestId)?.awaited) this.revision++;
    this.#open.delete(requestId);
    this.changes.announce();
  }

  #forget(isGone: (open: Open) => boolean): void {
    for (const [requestId, open] of this.#open) if (isGone(open)) this.#end(requestId);
  }
}
