import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import { addJitter, getBackoffDelayMs, SERVICE_BACKOFF } from '#shared/util/backoff';
import { rethrowProgrammingError } from '../logging/programming-error';
import { explainFailure, type Failure } from './failures';
import type { ModelOptions, RetryListener } from './planner';

/** For a failure that is no sign of an outage, such as an unreadable reply or a refused connection. */
const MAX_BRIEF_FAILURE_COUNT = 5;
const CALL_TIMEOUT_MS = 120_000;
const MAX_REPLY_BYTES = 4_000_000;

/** `notBefore` is a `performance.now()` time. */
interface Backoff {
  notBefore: number;
  failure: Failure;
}

/** The current backoff of each overloaded or rate-limited model and key, which all of its runs observe. */
const sharedBackoffs = new Map<string, Backoff>();

async function readCapped({ body }: Response): Promise<Uint8Array<ArrayBuffer> | null> {
  if (!body) return null;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new Error(`the reply is larger than ${MAX_REPLY_BYTES / 1e6} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** One planner's connection to its vendor: deadlines, retries and backoff. The SDKs' own retries are off. */
export class ModelService {
  readonly #options: ModelOptions;
  readonly #backoffKey: string;
  #attemptSignal: AbortSignal | undefined;
  /** What `options.fetch` threw in this attempt. Each SDK would wrap it in an error of its own. */
  #networkError: BelayError | undefined;

  constructor(options: ModelOptions) {
    this.#options = options;
    const { baseUrl, model, apiKey } = options;
    this.#backoffKey = createHash('sha256').update(`${baseUrl} ${model} ${apiKey}`).digest('hex');
  }

  /** For the SDK. A redirect is refused because it would carry the key and the screenshots to another address. */
  readonly fetch: typeof fetch = async (input, init) => {
    const { fetch: sendRequest = fetch } = this.#options;
    try {
      const response = await sendRequest(input, { ...init, signal: this.#attemptSignal, redirect: 'error' });
      return new Response(await readCapped(response), response);
    } catch (error) {
      if (error instanceof BelayError) this.#networkError = error;
      throw error;
    }
  };

  /** Rejects only when `signal` aborts, when `listener` throws, or with a programming error. */
  async call<Value>(
    request: (signal: AbortSignal) => Promise<Value>,
    signal: AbortSignal,
    listener?: RetryListener,
  ): Promise<{ value: Value } | { failure: Failure }> {
    const { backoff: policy = SERVICE_BACKOFF } = this.#options;
    let ownBackoff: Backoff | undefined;
    let firstFailureTime: number | undefined;
    let briefFailureCount = 0;
    for (let failureCount = 1; ; failureCount++) {
      await this.#waitForBackoff(ownBackoff, signal, listener);
      try {
        return { value: await this.#runAttempt(request, signal) };
      } catch (error) {
        signal.throwIfAborted();
        rethrowProgrammingError(error);
        const failure = explainFailure(error, this.#options);
        if (!failure.retry) return { failure };
        if (failure.retry === 'brief' && ++briefFailureCount === MAX_BRIEF_FAILURE_COUNT) return { failure };
        const now = performance.now();
        firstFailureTime ??= now;
        ownBackoff = { notBefore: now + getBackoffDelayMs(policy, failureCount, failure.retryAfterMs), failure };
        if (ownBackoff.notBefore - firstFailureTime > policy.timeoutMs) {
          const minutes = count(Math.round((now - firstFailureTime) / 60_000), 'minute');
          const history = failureCount > 1 ? ` Belay made ${failureCount} attempts in ${minutes}.` : '';
          return { failure: { ...failure, detail: failure.detail + history } };
        }
        if (failure.retry === 'shared') sharedBackoffs.set(this.#backoffKey, this.#selectLater(ownBackoff));
      }
    }
  }

  #selectLater(backoff: Backoff): Backoff {
    const shared = sharedBackoffs.get(this.#backoffKey);
    return shared && shared.notBefore > backoff.notBefore ? shared : backoff;
  }

  /** Reads the shared backoff once, so that other runs' later failures cannot postpone this attempt without end. */
  async #waitForBackoff(own: Backoff | undefined, signal: AbortSignal, listener?: RetryListener): Promise<void> {
    signal.throwIfAborted();
    if ((sharedBackoffs.get(this.#backoffKey)?.notBefore ?? Infinity) <= performance.now())
      sharedBackoffs.delete(this.#backoffKey);
    const backoff = own ? this.#selectLater(own) : sharedBackoffs.get(this.#backoffKey);
    if (!backoff) return;
    const delayMs = addJitter(Math.max(0, backoff.notBefore - performance.now()));
    listener?.onWait({ detail: backoff.failure.summary, until: Date.now() + delayMs });
    await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    await listener?.beforeRetry();
  }

  async #runAttempt<Value>(request: (signal: AbortSignal) => Promise<Value>, signal: AbortSignal): Promise<Value> {
    const timeoutMs = this.#options.callTimeoutMs ?? CALL_TIMEOUT_MS;
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Error(`no reply within ${timeoutMs / 1000} s`)), timeoutMs);
    this.#attemptSignal = AbortSignal.any([signal, deadline.signal]);
    this.#networkError = undefined;
    try {
      return await request(this.#attemptSignal);
    } catch (error) {
      deadline.signal.throwIfAborted();
      throw this.#networkError ?? error;
    } finally {
      clearTimeout(timer);
    }
  }
}
