import type { RequestFacts } from '#shared/request';
import { PROBE_COOKIE_HEADER } from '../../browser/probes';
import type { BrowserHooks, Verdict } from '../../browser/profile-browser';

const MAX_ENTRY_COUNT = 500;
/** Headers that the browser sets, or that describe one request and not the session. */
const PER_REQUEST_HEADER =
  /^(?:accept.*|sec-.*|content-.*|if-.*|proxy-.*|access-control-.*|cookie|host|origin|referer|user-agent|range|priority|pragma|cache-control|connection|upgrade.*|dnt|.*idempoten.*|.*method.*|.*(?:request|correlation|trace)-?id|trace(?:parent|state))$/;

/** Returns the entries of `headers` that an app adds to identify its session, such as a bearer or CSRF token. */
export function selectAppHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !PER_REQUEST_HEADER.test(name)));
}

/** Keeps the app headers of recent requests in memory, and lets a probe set its own `Cookie` header. */
export class RequestHeaders {
  /** By origin, and by origin and path. */
  readonly #headers = new Map<string, Record<string, string>>();

  wrapGate(gate: BrowserHooks['gate']): BrowserHooks['gate'] {
    return (request) => {
      if (!request.probe) this.#recordRequest(request);
      const { [PROBE_COOKIE_HEADER]: cookie, ...others } = request.headers;
      if (cookie === undefined) return gate(request);
      const headers = { ...others, cookie };
      const addOverrides = (verdict: Verdict): Verdict =>
        verdict.pass ? { ...verdict, overrides: { headers } } : verdict;
      return Promise.resolve(gate({ ...request, headers })).then(addOverrides);
    };
  }

  /** Returns the headers that the app sends to `url`, or to its origin if it has not requested `url`, with their latest values. */
  getAppHeaders(url: string): Record<string, string> {
    const { origin, pathname } = new URL(url);
    const latest = this.#headers.get(origin) ?? {};
    const sent = this.#headers.get(origin + pathname) ?? latest;
    return Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, latest[name] ?? value]));
  }

  #recordRequest({ url, headers, resourceType, method }: RequestFacts): void {
    if ((resourceType !== 'XHR' && resourceType !== 'Fetch') || method === 'OPTIONS') return;
    const { origin, pathname } = new URL(url);
    const appHeaders = selectAppHeaders(headers);
    this.#setEntry(origin + pathname, appHeaders);
    this.#setEntry(origin, { ...this.#headers.get(origin), ...appHeaders });
  }

  #setEntry(key: string, headers: Record<string, string>): void {
    this.#headers.delete(key);
    this.#headers.set(key, headers);
    if (this.#headers.size > MAX_ENTRY_COUNT) this.#headers.delete(this.#headers.keys().next().value ?? '');
  }
}
