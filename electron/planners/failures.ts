import { z } from 'zod';
import { BelayError, messageOf } from '#shared/errors';
import type { Stop } from '#shared/stops';
import { parseRetryAfterMs } from '#shared/util/backoff';
import type { ModelOptions } from './planner';

export interface Failure extends Stop {
  /** `detail` without its advice. */
  summary: string;
  raw?: unknown;
  /**
   * `brief`: a few more attempts. `long`: attempts until the backoff's timeout. `shared`: as `long`, and every run on
   * the same model and key waits too. Absent when another attempt cannot help.
   */
  retry?: 'brief' | 'long' | 'shared';
  retryAfterMs?: number;
  /** The service may have lost the stored conversation that the request continued. */
  isNotFound?: boolean;
}

/** The three SDKs throw different classes with these fields in common. */
const HttpError = z.object({
  status: z.number().min(300),
  // The first mention of Headers loads the whole of Node's fetch.
  headers: z.lazy(() => z.instanceof(Headers)),
  error: z.unknown(),
  /** The raw text, in Google's SDK only. Its `error` is empty when the body is an array. */
  body: z.string().optional().catch(undefined),
});

const Fault = z.object({
  code: z.union([z.string(), z.number()]).nullish(),
  type: z.string().nullish(),
  message: z.string().nullish(),
});
type Fault = z.infer<typeof Fault>;
const WrappedFault = z.object({ error: Fault }).transform((body) => body.error);
/** Google's front end, which checks the key, puts its error in an array. */
const ErrorBody = z.union([z.tuple([WrappedFault], z.unknown()).transform(([fault]) => fault), WrappedFault, Fault]);

const BLOCK_CODES =
  /^(safety|prohibited_content|spii|blocklist|recitation|language|content_blocked|invalid_prompt|\w+_policy(_violation)?)$/;
/** The model wrote something unusable, which another attempt may not repeat. */
const MALFORMED_OUTPUT_CODES = /^(malformed_(function|tool)_call|unexpected_tool_call|too_many_tool_calls)$/;

/** The HTTP status for an error code inside a 200 reply. The numbers are values of `google.rpc.Code`. */
const STATUS_CODES: [status: number, codes: RegExp][] = [
  [401, /^(16|authentication)$/],
  [402, /^(payment_required|quota_exceeded|insufficient_quota)$/],
  [404, /^(5|not_found|model_not_found)$/],
  [409, /^(1|10|aborted)$/],
  [429, /^(8|rate_limit_exceeded|too_many_requests|slow_down)$/],
  [500, /^(2|13|15|api_error|server_error)$/],
  [501, /^(12|unimplemented)$/],
  [503, /^(14|service_unavailable|server_is_overloaded)$/],
  [504, /^(4|deadline_exceeded)$/],
  [400, MALFORMED_OUTPUT_CODES],
];

// An ordinary rate limit also mentions quota and billing, so those words alone prove nothing.
const SPENT = /limit: 0(?![.\d]\d)|"quota_exceeded"|insufficient_quota|per[ _]?day|credit balance|billing_error/i;
const INVALID_KEY = /API_KEY_INVALID|api key (not valid|not found|expired)/i;

/** A hit must never be taken for a fault in the setting, whose fix is to turn detection off. */
function reportsBlock(text: string): boolean {
  return /injection|input blocked/i.test(text) && !/not supported|unsupported|unknown|png/i.test(text);
}

/** Gemini's types describe a string code as a URI, of which the last segment is the name. */
const getCodeName = ({ code, type }: Fault): string =>
  String(code ?? type ?? '')
    .split(/[/#]/)
    .at(-1) ?? '';

/**
 * Throws an error in the SDKs' form if every one of `faults`, the errors inside a 200 reply, is a known failure of the
 * service. The caller treats any other as a safety block, which must not be retried.
 */
export function throwIfServiceFault(faults: Fault[]): void {
  const statuses = faults.map((fault) =>
    /safety|blocked|injection|policy/i.test(fault.message ?? '')
      ? undefined
      : STATUS_CODES.find(([, codes]) => codes.test(getCodeName(fault)))?.[0],
  );
  if (faults.length === 0 || statuses.includes(undefined)) return;
  const fields = { status: statuses[0], headers: new Headers(), error: faults[0], isInReply: true };
  throw Object.assign(new Error('The reply reports a failure of the service.'), fields);
}

function getRetryAfterMs(headers: Headers, body: string): number | undefined {
  const [, amount, unit] = /(?:retry in |try again in |"retryDelay":")(\d+(?:\.\d+)?)(m?s)/i.exec(body) ?? [];
  const bodyDelayMs = amount ? Number(amount) * (unit === 'ms' ? 1 : 1000) : undefined;
  return parseRetryAfterMs(headers.get('retry-after')) ?? bodyDelayMs;
}

function parseJsonBody(body: string | undefined): unknown {
  try {
    return JSON.parse(body ?? '');
  } catch {
    return undefined;
  }
}

function getRootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? getRootCause(error.cause) : error;
}

function getRejectionAdvice(message: string, { vendor, injectionDetection }: ModelOptions): string {
  if (vendor === 'gemini' && injectionDetection && /png|injection/i.test(message)) {
    return 'This model may not work with model.injection_detection on: choose another, or turn that setting off.';
  }
  if (/dimensions/i.test(message)) return 'Give the profile a smaller viewport.';
  if (/location is not supported/i.test(message)) return 'The vendor does not serve this machine’s region.';
  return `Check that model.id names a model with computer use${vendor === 'gemini' ? ', and model.api_version' : ''}.`;
}

const quoteWithoutKey = (text: string, { apiKey }: ModelOptions): string =>
  text.replaceAll(apiKey, '[key]').slice(0, 400);

function explainMissingReply(error: unknown, options: ModelOptions): Failure {
  // The network layer reports as `bad_input` what only a setting or variable can fix, and names that fix.
  if (error instanceof BelayError && error.code === 'bad_input') {
    const summary = `The model service cannot be reached. ${error.message}`;
    return { reason: 'model_error', summary, detail: summary };
  }
  const cause = getRootCause(error);
  const text = cause instanceof z.ZodError || cause instanceof SyntaxError ? 'not a model reply' : messageOf(cause);
  const summary = `No usable answer came from the model service (${quoteWithoutKey(text, options)}).`;
  const detail = `${summary} Check the network, HTTPS_PROXY and ${options.vendor}.base_url.`;
  return { reason: 'model_error', summary, detail, retry: 'brief' };
}

/** Says what went wrong with one attempt, how to fix it, and whether to try again. Never holds the key. */
export function explainFailure(error: unknown, options: ModelOptions): Failure {
  const { vendor, model } = options;
  const http = HttpError.safeParse(error).data;
  if (!http) return explainMissingReply(error, options);

  const { status, headers } = http;
  const errorBody = parseJsonBody(http.body) ?? http.error;
  const fault = ErrorBody.safeParse(errorBody).data ?? {};
  const body = JSON.stringify(errorBody) ?? '';
  const code = quoteWithoutKey(getCodeName(fault), options);
  const message = quoteWithoutKey(fault.message ?? '', options);
  const label = error instanceof Error && 'isInReply' in error ? `code ${code}` : `HTTP ${status}`;
  const createFailure = (cause: string, advice: string, fields?: Partial<Failure>): Failure => {
    const summary = `${cause} (${label}${message && `: ${message}`}).`;
    return {
      reason: 'model_error',
      summary,
      detail: `${summary} ${advice}`,
      raw: { status, code, message },
      ...fields,
    };
  };

  if (BLOCK_CODES.test(code) || reportsBlock(`${code} ${message}`))
    return createFailure('The model service blocked the turn', 'Look at the page.', { reason: 'model_safety_stop' });
  if (status === 402 || SPENT.test(body) || (status === 400 && /billing/i.test(message))) {
    const advice = 'Check its plan and billing with the vendor.';
    return createFailure(`The key has no quota or credit left for ${model}`, advice);
  }
  if (status === 401 || status === 403 || INVALID_KEY.test(body))
    return createFailure('The model service refused the key', `Check ${vendor}.api_key, and that it may use ${model}.`);
  const retryAfterMs = getRetryAfterMs(headers, body);
  if (status === 429) {
    const advice = 'Resume later, lower concurrency, or raise the limit with the vendor.';
    return createFailure('The model key is over its rate limit', advice, { retry: 'shared', retryAfterMs });
  }
  if (status === 503 || status === 529 || (status >= 500 && /high demand|overloaded/i.test(message)))
    return createFailure('The model service is overloaded', 'Resume later.', { retry: 'shared', retryAfterMs });
  if (status === 408 || status === 409 || (status >= 500 && status !== 501) || MALFORMED_OUTPUT_CODES.test(code)) {
    const retry = status >= 500 ? 'long' : 'brief';
    return createFailure('The model service is failing', 'Resume later.', { retry, retryAfterMs });
  }
  if (status === 404 || code === 'previous_response_not_found') {
    const isNotFound = code !== 'model_not_found';
    return createFailure(`${model} was not found`, `Check model.id and ${vendor}.base_url.`, { isNotFound });
  }
  return createFailure('The model service refused the request', getRejectionAdvice(message, options));
}
