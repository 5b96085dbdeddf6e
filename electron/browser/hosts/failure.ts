import { BelayError, messageOf } from '#shared/errors';
import { parseRetryAfterMs } from '#shared/util/backoff';

/** Why a server gave no browser, in Belay's own words. */
export class HostFailure extends Error {
  override name = 'HostFailure';

  constructor(
    message: string,
    /** Somebody else has that browser. */
    readonly taken: boolean = false,
  ) {
    super(message);
  }
}

/** The server answered 429, so it created no browser and may be asked again. */
export class HostRateLimit extends HostFailure {
  constructor(readonly retryAfterMs: number | undefined) {
    super('It allows no more browsers now (HTTP 429).');
  }
}

const CAUSES: [RegExp, string][] = [
  [/version mismatch|428 Precondition/i, 'It runs another version of Playwright than Belay does.'],
  [/(^|\s)40[13]\s/, 'It rejected the key.'],
  [/(^|\s)402\s/, 'It allows no more browsers now.'],
  [/(^|\s)40[04]\s/, 'It does not know this address or request.'],
  [/Executable doesn't exist/, 'It has no Chromium installed.'],
  [/ECONNREFUSED/, 'It refused the connection.'],
  [/ENOTFOUND|EAI_AGAIN/, 'Its name was not found.'],
  [/certificate/i, 'Its certificate is not trusted.'],
  [/timeout \d+ms|timed out|took more than/i, 'It did not answer in time.'],
];

/** A library's message quotes the address and its token, so none of it is passed on. */
export function hostFailure(error: unknown): HostFailure {
  if (error instanceof HostFailure) return error;
  // The network layer's own messages name only a host and port. An SDK passes one on as `cause`.
  const networkError = [error, (error as Error | null)?.cause].find((each) => each instanceof BelayError);
  if (networkError) return new HostFailure(networkError.message.replace(/\.?$/, '.'));
  if (/(^|\s)429\s/.test(messageOf(error))) {
    const { headers } = error as { headers?: ConstructorParameters<typeof Headers>[0] };
    return new HostRateLimit(parseRetryAfterMs(new Headers(headers).get('retry-after')));
  }
  const cause = CAUSES.find(([pattern]) => pattern.test(messageOf(error)))?.[1];
  return new HostFailure(cause ?? 'The connection failed before a browser was ready.');
}
