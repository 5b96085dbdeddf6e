import { onSignal } from '../signals';
import { intercept } from './host';
import { recordTimerRequest } from './timers';

const MAX_RECORDS = 200;
/** Belay asks about a request within this time after the page started it. */
const RECORD_LIFETIME_MS = 5000;

interface RequestRecord {
  /** The method and the URL. */
  key: string;
  /** Null when the body is not text. */
  body: string | null;
  isFromTimer: boolean;
  at: number;
}

const records: RequestRecord[] = [];

/** Notes what started a request that the page is sending now. Returns whether a timer did. */
export function recordRequest(method: string, url: string, body: unknown): boolean {
  const isFromTimer = recordTimerRequest();
  if (method.toUpperCase() === 'GET' && !isFromTimer) return false;
  const key = `${method.toUpperCase()} ${URL.parse(url, document.baseURI)?.href.replace(/#.*/s, '')}`;
  const text = typeof body === 'string' || body instanceof URLSearchParams ? body.toString() : null;
  if (records.push({ key, body: text, isFromTimer, at: performance.now() }) > MAX_RECORDS) records.shift();
  return isFromTimer;
}

/** The gate sees a request without the code that started it, so the page's own world keeps that for it. */
export function trackRequestOrigins(): void {
  intercept(window, 'fetch', (proceed, parameters) => {
    const [input, options] = parameters as Parameters<typeof fetch>;
    const request = input instanceof Request ? input : { method: 'GET', url: String(input) };
    recordRequest(options?.method ?? request.method, request.url, options?.body);
    return proceed(...parameters);
  });
  const opened = new WeakMap<object, [method: string, url: string]>();
  intercept(XMLHttpRequest.prototype, 'open', (proceed, parameters, request) => {
    opened.set(request as object, [String(parameters[0]), String(parameters[1])]);
    return proceed(...parameters);
  });
  intercept(XMLHttpRequest.prototype, 'send', (proceed, parameters, request) => {
    const target = opened.get(request as object);
    if (target) recordRequest(...target, parameters[0]);
    return proceed(...parameters);
  });
  // With a like request from any other code at the same time, the answer is no.
  onSignal('sent-by-timer', (detail) => {
    const [key, body] = JSON.parse(detail) as [string, string];
    const matches = records.filter(
      (record) =>
        record.key === key && (record.body ?? body) === body && performance.now() - record.at < RECORD_LIFETIME_MS,
    );
    return matches.length > 0 && matches.every(({ isFromTimer }) => isFromTimer);
  });
}
