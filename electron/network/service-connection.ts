import type { Socket } from 'node:net';
import { BelayError } from '#shared/errors';
import type { Route } from '#shared/proxy';
import { dial, endpointOf, secure } from './dial';
import { siteFailure } from './failure';
import { dialPlain } from './plain-route';
import { isTlsUrl } from './service-route';

const HANDSHAKE_TIMEOUT_MS = 20_000;

/** Returns `error` as a `NetworkFailure`, or as `bad_input` with its fix if a retry cannot succeed. */
export function explainServiceError(url: URL, error: unknown): BelayError {
  if (error instanceof BelayError && error.code === 'bad_input') return error;
  const failure = siteFailure(url.hostname, error);
  if (failure.kind === 'proxy_login') {
    const variable = isTlsUrl(url) ? 'HTTPS_PROXY' : 'HTTP_PROXY';
    return new BelayError('bad_input', `The proxy in ${variable} rejected the login. Put user:password@ in its URL.`);
  }
  if (!failure.message.includes('certificate is not trusted')) return failure;
  const advice = 'If this network inspects TLS, set tls.certificates to a PEM file with its root certificate.';
  return new BelayError('bad_input', `${failure.message}. ${advice}`);
}

/** Connects to the origin of `url` along `route`. For an `http:` URL, an HTTP proxy takes the origin's place. */
export async function connectToService(url: URL, route: Route, certificates: string[]): Promise<Socket> {
  const options = { route, certificates, mayBePrivate: () => true };
  const target = endpointOf(url);
  const handshake = new AbortController();
  const socket = await (url.protocol === 'http:' ? dialPlain : dial)(options, target, handshake.signal);
  if (!isTlsUrl(url)) return socket;
  const timer = setTimeout(() => handshake.abort(), HANDSHAKE_TIMEOUT_MS);
  return secure(socket, target.host, certificates, handshake.signal).finally(() => clearTimeout(timer));
}
