import { setTimeout as delay } from 'node:timers/promises';
import type { DataRequest } from '#shared/model/data-request';
import type { ExpectedRequest } from '#shared/model/expectation';
import type { Site } from '#shared/site';
import type { Account } from '#shared/profile';
import type { Fleet } from '../profiles/fleet';
import { getRequestKeys, isMarkedBackground, type RequestKeys } from '../trust/results/request-match';
import { findResponseError } from '../trust/results/data-response';
import type { Session } from './session';

/** Longer than the 30 seconds for which servers usually hold a long poll, so that its repetition is seen. */
export const DATA_TIMEOUT_MS = 35_000;
const SOCKET_TIMEOUT_MS = 22_000;
/** A page gets this long to repeat a failed request by itself. */
const RETRY_GRACE_MS = 3000;
/** How long a page may be idle between an input, or its last response, and drawing the result. */
const REDRAW_TIMEOUT_MS = 6000;
const POLL_MS = 25;
const EXTENSION_INTERVAL_MS = 1000;
const MAX_KNOWN_LONG_POLLS = 1000;

/** The long polls that any profile has seen repeat, by host and `pollKey`. */
const provenLongPolls = new WeakMap<Fleet, Set<string>>();

export interface ReadinessOptions {
  account: Account | null;
  /** Whether `url` is the site's own. The failures of other hosts count only if a routine expects the request. */
  isOwnUrl(url: string): boolean;
  getSite(): Site | null;
  /** Resolves when the gate holds nothing. That time says nothing about the server. */
  waitForGate?(): Promise<void>;
}

export interface WaitOptions {
  /** `input` leaves out what the page requests as it loads, unless `expected` names it. */
  scope: 'input' | 'all';
  expected?: readonly ExpectedRequest[];
  /** With this, a request that never ends is a long poll only if it is known as one. */
  isStrict?: boolean;
  /** The value came with the document, so the requests that fail as the page loads are about something else. */
  toleratesLoadFailures?: boolean;
}

export function getResponseKind({ mimeType }: DataRequest): ExpectedRequest['response'] {
  return mimeType.includes('json') ? 'json' : mimeType.includes('html') ? 'html' : 'other';
}

/** Knows whether the open page has the data that it asked for. */
export class DataReadiness {
  readonly accountNames: string[];
  /** The `pollKey` of each request that is not waited for. */
  readonly longPolls = new Set<string>();
  /** The `match` of each request that failed in a routine's recording too. */
  readonly toleratedFailures = new Set<string>();
  readonly #keys = new WeakMap<DataRequest, RequestKeys>();

  constructor(
    private readonly getSession: () => Session,
    private readonly options: ReadinessOptions,
  ) {
    const { account } = options;
    this.accountNames = account ? [account.identity, account.username ?? account.identity] : [];
  }

  getKeys(request: DataRequest): RequestKeys {
    const keys = this.#keys.get(request) ?? getRequestKeys(request, this.accountNames);
    this.#keys.set(request, keys);
    return keys;
  }

  /** The requests of the active tab. Of another host's scripts, the page needs none. */
  listRequests(): DataRequest[] {
    const requests = this.getSession().browser.values.listDataRequests();
    return requests.filter(({ type, url }) => type !== 'script' || this.options.isOwnUrl(url));
  }

  isBackground(request: DataRequest): boolean {
    return isMarkedBackground(this.options.getSite(), request, this.accountNames);
  }

  /** A GET needs no rule to pass, so a `background` rule for one says that no value depends on it. */
  #isMarkedOptional(request: DataRequest): boolean {
    return request.method === 'GET' && this.isBackground(request);
  }

  isLongPoll(request: DataRequest): boolean {
    const { fleet } = this.getSession().plan;
    const proven = provenLongPolls.get(fleet) ?? new Set();
    provenLongPolls.set(fleet, proven);
    const { pollKey } = this.getKeys(request);
    const siteKey = `${URL.parse(request.url)?.host} ${pollKey}`;
    if (request.isLongPoll && proven.size < MAX_KNOWN_LONG_POLLS) proven.add(siteKey);
    if (proven.has(siteKey)) this.longPolls.add(pollKey);
    return this.longPolls.has(pollKey);
  }

  /** Returns the requests that the page is still waiting for. */
  listPending({ scope, expected = [] }: WaitOptions): DataRequest[] {
    const now = performance.now();
    const requests = this.listRequests().filter(({ isCurrent }) => isCurrent);
    const isExpected = (request: DataRequest): boolean =>
      expected.some(({ match, response }) => response !== 'failed' && match === this.getKeys(request).match);
    // A page that an input set polling, as for a report that is being prepared, is waiting between its requests too.
    const isBetweenRounds = ({ cause, round, isPolling, endTime, intervalMs, state }: DataRequest): boolean =>
      cause === 'input' &&
      round > 1 &&
      !isPolling &&
      state === 'succeeded' &&
      intervalMs > 400 &&
      now - (endTime ?? 0) < intervalMs * 1.5;
    return requests.filter((request) => {
      const { state, cause, type, round, isPolling, startTime } = request;
      if ((state !== 'pending' && !isBetweenRounds(request)) || (isPolling && round > 2) || this.isLongPoll(request))
        return false;
      if (isExpected(request)) return true;
      // Many messages on a socket have no reply.
      if (type === 'socket') return scope === 'all' && now - startTime < SOCKET_TIMEOUT_MS;
      return (scope === 'all' || cause === 'input') && !this.#isMarkedOptional(request);
    });
  }

  /** Returns why the page's data cannot be trusted, if a request for it failed and was not repeated with success. */
  findFailure({ scope, expected = [], toleratesLoadFailures }: WaitOptions): { detail: string; time: number } | null {
    const requests = this.listRequests().filter(({ isCurrent, type }) => isCurrent && type !== 'script');
    const suspects = requests.filter(
      ({ state, shortJson }) =>
        state === 'failed' || (state === 'succeeded' && (shortJson !== undefined || expected.length > 0)),
    );
    for (const request of suspects.toReversed()) {
      const { match } = this.getKeys(request);
      const recorded = expected.find((each) => each.match === match && each.response !== 'failed');
      const problem = this.#findProblem(request, recorded);
      if (
        !problem ||
        (!recorded &&
          (this.toleratedFailures.has(match) ||
            !this.#isRelevantFailure(request, requests, toleratesLoadFailures ? 'input' : scope)))
      )
        continue;
      const isRepeated = (other: DataRequest): boolean =>
        other.startTime >= (request.endTime ?? 0) - 50 &&
        other !== request &&
        other.state !== 'cancelled' &&
        this.getKeys(other).match === match;
      if (!requests.some(isRepeated))
        return { detail: `The page's request ${match} failed: ${problem}.`, time: request.endTime ?? 0 };
    }
    return null;
  }

  /** Waits until the page has its data and has drawn it. Returns what is wrong with that data, or null. */
  async waitForData(options: WaitOptions, signal: AbortSignal): Promise<string | null> {
    const { browser } = this.getSession();
    let deadline = performance.now() + DATA_TIMEOUT_MS;
    let extensionTime = 0;
    while (!browser.dialog) {
      const pending = this.listPending(options);
      const failure = pending.length === 0 ? this.findFailure(options) : null;
      if (pending.length === 0 && !(failure && performance.now() - failure.time < RETRY_GRACE_MS)) {
        if (extensionTime === 0) return failure?.detail ?? null;
        extensionTime = 0;
        await browser.settle(signal);
      } else if (performance.now() > deadline) {
        return failure?.detail ?? this.#acceptAsLongPolls(pending, options);
      } else {
        if (performance.now() - extensionTime > EXTENSION_INTERVAL_MS) {
          browser.values.extendAction();
          extensionTime = performance.now();
        }
        const gateStartTime = performance.now();
        await this.options.waitForGate?.();
        deadline += performance.now() - gateStartTime;
        await delay(POLL_MS, null, { signal });
      }
    }
    return null;
  }

  /**
   * Waits while `isPending` says that the page has not drawn an input's result, as when it polls for a report. Returns
   * what is wrong with the page's data, or null. A page that stays idle has drawn the same as before.
   */
  async waitForRedraw(
    isPending: () => Promise<boolean>,
    options: WaitOptions,
    signal: AbortSignal,
  ): Promise<string | null> {
    const { browser } = this.getSession();
    const startTime = performance.now();
    const hasOtherSource = this.listRequests().some(({ isCurrent, type }) => isCurrent && type === 'data');
    const getTimeoutMs = (): number =>
      browser.values.hasSilentStream && !hasOtherSource ? SOCKET_TIMEOUT_MS : REDRAW_TIMEOUT_MS;
    // The timer that the page was waiting for may just have fired, and sent a request.
    const mayStillDraw = async (): Promise<boolean> => {
      const checkTime = performance.now();
      return (await isPending()) || this.listInputRequests().some(({ endTime }) => (endTime ?? Infinity) > checkTime);
    };
    const getActivityTime = (): number =>
      Math.max(startTime, ...this.listInputRequests().map(({ endTime }) => endTime ?? 0));
    while (!browser.dialog && (await mayStillDraw()) && performance.now() - getActivityTime() < getTimeoutMs()) {
      if (performance.now() - startTime > DATA_TIMEOUT_MS)
        return `The page kept requesting data for ${DATA_TIMEOUT_MS / 1000} seconds without showing a result.`;
      browser.values.extendAction();
      await delay(4 * POLL_MS, null, { signal });
      const problem = await this.waitForData(options, signal);
      if (problem) return problem;
    }
    return null;
  }

  /** Whether `request` asks the site itself for data, as opposed to polling or housekeeping. */
  isOwnData(request: DataRequest): boolean {
    const { type, isPolling, url } = request;
    return (
      type === 'data' &&
      !isPolling &&
      this.options.isOwnUrl(url) &&
      !this.isLongPoll(request) &&
      !this.isBackground(request)
    );
  }

  /** The data requests that an input on the open page has caused. */
  listInputRequests(since = 0): DataRequest[] {
    return this.listRequests().filter(
      (request) =>
        request.isCurrent && request.cause === 'input' && request.startTime >= since && this.isOwnData(request),
    );
  }

  /** A request that outlasts the timeout is a long poll if it repeats, or if no input asked for it. */
  #acceptAsLongPolls(pending: DataRequest[], { expected = [], isStrict }: WaitOptions): string | null {
    const overdue = pending.find(
      (request) =>
        request.round < 3 &&
        (isStrict || request.cause === 'input' || expected.some(({ match }) => match === this.getKeys(request).match)),
    );
    if (overdue)
      return `The page's request ${this.getKeys(overdue).match} had no answer within ${DATA_TIMEOUT_MS / 1000} seconds.`;
    for (const request of pending) this.longPolls.add(this.getKeys(request).pollKey);
    return null;
  }

  #findProblem(request: DataRequest, recorded: ExpectedRequest | undefined): string | null {
    const { state, problem, shortJson, jsonKeys, body, cause } = request;
    if (state === 'failed') return problem;
    const error =
      shortJson !== undefined && (recorded ?? cause === 'input') && findResponseError(shortJson, body ?? '');
    if (error) return error;
    const hasOtherKeys =
      recorded?.keys?.length && jsonKeys?.length && !jsonKeys.some((key) => recorded.keys?.includes(key));
    const isOtherKind = recorded?.response === 'json' && getResponseKind(request) === 'html';
    return hasOtherKeys || isOtherKind ? 'its response is unlike the recorded one' : null;
  }

  /** Pages routinely ask for what is not there, so a 4xx counts only if the input got nothing else. */
  #isRelevantFailure(request: DataRequest, requests: DataRequest[], scope: WaitOptions['scope']): boolean {
    const { cause, status, url, inputTime } = request;
    if (!this.options.isOwnUrl(url) || (scope === 'input' && cause !== 'input') || this.isLongPoll(request))
      return false;
    if (this.#isMarkedOptional(request)) return false;
    if (status === null || status >= 500 || status === 408 || status === 429) return true;
    const isOtherSuccess = (other: DataRequest): boolean =>
      other !== request && other.inputTime === inputTime && other.state === 'succeeded' && !other.isPolling;
    return (cause === 'input' || cause === 'route') && !requests.some(isOtherSuccess);
  }
}
