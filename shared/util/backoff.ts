export interface BackoffPolicy {
  firstDelayMs: number;
  maxDelayMs: number;
  /** No attempt starts later than this after the first failure. */
  timeoutMs: number;
}

export const SERVICE_BACKOFF: BackoffPolicy = { firstDelayMs: 500, maxDelayMs: 60_000, timeoutMs: 15 * 60_000 };

/** After this many failures a short `retryAfterMs` no longer shortens the delay, since it has proved wrong. */
const TRUSTED_HINT_COUNT = 4;
const JITTER_RATIO = 0.25;

/** Returns the delay before the attempt that follows `failureCount` failures. It is never below `retryAfterMs`. */
export function getBackoffDelayMs(policy: BackoffPolicy, failureCount: number, retryAfterMs?: number): number {
  if (retryAfterMs !== undefined && failureCount <= TRUSTED_HINT_COUNT) return retryAfterMs;
  return Math.max(retryAfterMs ?? 0, Math.min(policy.maxDelayMs, policy.firstDelayMs * 2 ** (failureCount - 1)));
}

/** Lengthens `delayMs` by a random amount, so that callers that failed together do not retry together. */
export function addJitter(delayMs: number): number {
  return Math.ceil(delayMs * (1 + Math.random() * JITTER_RATIO));
}

/** Parses a `Retry-After` header, which holds seconds or an HTTP date. */
export function parseRetryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const delayMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs);
}
