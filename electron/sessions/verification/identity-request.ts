import type { RequestFacts } from '#shared/request';
import type { IdentitySource, Site } from '#shared/site';
import type { ProbeRequest } from '../../browser/probes';
import { BrowserError, type ProbeResult } from '../../browser/profile-browser';
import { maySendSecret } from '../../trust/domains';
import type { Session } from '../session';
import { selectAppHeaders } from './request-headers';

export interface CheckContext {
  session: Session;
  site: Site;
  /** The held write whose credentials the check carries. */
  write: RequestFacts | null;
  signal: AbortSignal;
}

/** Returns the `Cookie` header that gives `url` the write's cookies, or undefined if the browser would send them anyway. */
async function getWriteCookies({ session, write, signal }: CheckContext, url: string): Promise<string | undefined> {
  if (!write || new URL(write.url).host !== new URL(url).host) return undefined;
  const { identity } = session.browser;
  const [writeCookies, urlCookies] = await Promise.all([
    identity.readCookies(write.url, signal),
    identity.readCookies(url, signal),
  ]);
  const writeNames = new Set(writeCookies.map(([name]) => name));
  const formatPairs = (cookies: [string, string][]): string[] => cookies.map((cookie) => cookie.join('='));
  const pairs = formatPairs([...writeCookies, ...urlCookies.filter(([name]) => !writeNames.has(name))]);
  const isSame = new Set(pairs).symmetricDifference(new Set(formatPairs(urlCookies))).size === 0;
  return isSame ? undefined : pairs.join('; ');
}

/** Returns the header sets to try in order: the write's own credentials, then the app's if the write has none for `url`. */
function listHeaderSets(
  { session, site, write }: CheckContext,
  url: string,
  isJson: boolean,
): Record<string, string>[] {
  const appHeaders = isJson ? session.requestHeaders.getAppHeaders(url) : {};
  if (!write || write.resourceType === 'WebSocketMessage') return [appHeaders];
  const isSameOrigin = new URL(write.url).origin === new URL(url).origin;
  const { authorization: appAuthorization, ...otherHeaders } = appHeaders;
  if (!isSameOrigin && !(appAuthorization && maySendSecret(site, url))) return [appHeaders];
  const writeHeaders = Object.entries(selectAppHeaders(write.headers)).filter(
    ([name]) => name === 'authorization' || name in appHeaders,
  );
  const headers = { ...otherHeaders, ...Object.fromEntries(writeHeaders) };
  const hasOwnToken = isSameOrigin && 'authorization' in write.headers;
  return hasOwnToken || !appAuthorization ? [headers] : [headers, appHeaders];
}

async function sendRequest({ session, signal }: CheckContext, request: ProbeRequest): Promise<ProbeResult> {
  try {
    return await session.browser.identity.sendRequest(request, signal);
  } catch (error) {
    if (!(error instanceof BrowserError) || error.fault !== 'navigation_failed' || request.body) throw error;
    // A navigation shows where a redirect to another origin ends. It lacks the write's credentials, so its body is dropped.
    const response = await session.browser.probeUrl(request.url, signal);
    const hasCredentials = request.cookie !== undefined || 'authorization' in request.headers;
    return hasCredentials ? { ...response, body: '' } : response;
  }
}

/** Requests `url` for `source`, with the credentials of the held write, or else those that the app last sent. */
export async function requestSource(context: CheckContext, source: IdentitySource, url: string): Promise<ProbeResult> {
  const isJson = source.json_path !== undefined;
  const cookie = await getWriteCookies(context, url);
  const [headers = {}, fallbackHeaders] = listHeaderSets(context, url, isJson);
  if (!isJson && cookie === undefined && !headers.authorization)
    return context.session.browser.probeUrl(url, context.signal);
  const { body } = source;
  const formatHeaders = {
    accept: isJson ? 'application/json, text/plain, */*' : 'text/html, */*',
    ...(body && { 'content-type': 'application/json' }),
  };
  const response = await sendRequest(context, { url, body, cookie, headers: { ...formatHeaders, ...headers } });
  const isRefused = response.status >= 400 && response.status <= 403;
  if (!isRefused || !fallbackHeaders) return response;
  return sendRequest(context, { url, body, cookie, headers: { ...formatHeaders, ...fallbackHeaders } });
}
