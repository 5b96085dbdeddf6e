import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Route, Upstream } from '#shared/proxy';
import { dial, type DialOptions, dialProxy, type Endpoint, proxyLogin } from './dial';
import { beyondProxy, loginRejected, NetworkFailure } from './failure';

/** Many HTTP proxies allow CONNECT only to port 443, so they are handed `http://` requests whole. */
function forwarderOf(route: Route): Upstream | null {
  return route === 'direct' || route.protocol === 'socks5' ? null : route;
}

export function dialPlain(options: DialOptions, target: Endpoint, signal: AbortSignal): Promise<Socket> {
  const proxy = forwarderOf(options.route);
  return proxy ? dialProxy(proxy, options.certificates, signal) : dial(options, target, signal);
}

/** The request line's target and the extra headers of an `http://` request on this route. */
export function addressPlain(
  route: Route,
  origin: string,
  path: string,
): { path: string; login: Record<string, string> } {
  const proxy = forwarderOf(route);
  return proxy ? { path: origin + path, login: proxyLogin(proxy) } : { path, login: {} };
}

/** The failure behind an answer that the proxy made up itself, as far as it says so. */
export function failureIn(answer: IncomingMessage, route: Route, host: string): NetworkFailure | null {
  const { statusCode = 0, headers } = answer;
  const forwarded = forwarderOf(route) !== null;
  if (statusCode === 407)
    return forwarded ? loginRejected() : new NetworkFailure('site', `${host} asked for a proxy login`);
  const ownError = 'x-squid-error' in headers || /;\s*error=/.test(String(headers['proxy-status']));
  return forwarded && statusCode >= 400 && ownError ? beyondProxy(host, `status ${statusCode}`) : null;
}
