import type { IdentitySource } from '#shared/site';
import { maySendSecret } from '../../trust/domains';
import { identityFrom, listJwts } from '../../trust/identity';
import { matchesGlob } from '../../trust/url-pattern';
import type { CheckContext } from './identity-request';

const MIN_CREDENTIAL_LENGTH = 16;

type TokenLocation = NonNullable<IdentitySource['token']>['in'];

/** Returns the cookies, request headers or web storage entries that belong to the held write, or else to the app. */
export async function readTokenEntries(
  { session, site, write, signal }: CheckContext,
  location: TokenLocation,
): Promise<[key: string, value: string][]> {
  const { identity } = session.browser;
  if (location === 'storage') return identity.readWebStorage(signal);
  const requestUrls = identity.listRequests().map(({ url }) => url);
  const appUrls = [identity.getPageUrl(), site.home, ...requestUrls.toReversed()].filter((url) =>
    maySendSecret(site, url),
  );
  const origins = [...new Set(appUrls.map((url) => new URL(url).origin))];
  if (location === 'header')
    return write && write.resourceType !== 'WebSocketMessage'
      ? Object.entries(write.headers)
      : origins.flatMap((origin) => Object.entries(session.requestHeaders.getAppHeaders(`${origin}/*`)));
  const urls = write ? [write.url] : [...new Set(appUrls)].slice(0, 10);
  return (await Promise.all(urls.map((url) => identity.readCookies(url, signal)))).flat();
}

/** Returns the identities in the claim of `source`. A stored token counts for an HTTP write only if the write is tied to it. */
export async function readClaims(context: CheckContext, source: IdentitySource): Promise<string[]> {
  const { token } = source;
  if (!token) return [];
  const readIdentities = (text: string): string[] =>
    listJwts(text).flatMap(({ payload }) => identityFrom(source, payload) ?? []);
  const { write } = context;
  const sentIdentities = readIdentities(write?.headers.authorization ?? '');
  if (sentIdentities.length > 0 && token.in !== 'cookie') return sentIdentities;
  const entries = await readTokenEntries(context, token.in);
  const values = entries
    .filter(([key]) => matchesGlob(token.name.toLowerCase(), key.toLowerCase()))
    .map(([, value]) => value);
  if (token.in === 'storage' && write && write.resourceType !== 'WebSocketMessage') {
    const { cookie = '', referer: _referer, 'user-agent': _userAgent, ...headers } = write.headers;
    const body = write.body instanceof Uint8Array ? Buffer.from(write.body).toString() : '';
    const sentText = [cookie, write.url, body, ...Object.values(headers)].join(' ');
    const sendsStoredJwt = values.some((value) => listJwts(value).some((jwt) => sentText.includes(jwt.token)));
    const bearer = headers.authorization?.split(' ').at(-1) ?? '';
    const sendsStoredBearer =
      bearer.length >= MIN_CREDENTIAL_LENGTH && entries.some(([, value]) => value.includes(bearer));
    if (!sendsStoredJwt && !sendsStoredBearer) return [];
  }
  return [...sentIdentities, ...values.flatMap(readIdentities)];
}
