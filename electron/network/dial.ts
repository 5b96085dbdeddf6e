import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { addAbortSignal } from 'node:stream';
import tls from 'node:tls';
import { isPrivateHost } from '#shared/addresses';
import { hostOf } from '#shared/domains';
import { messageOf } from '#shared/errors';
import type { Route, Upstream } from '#shared/proxy';
import { beyondProxy, causeOf, loginRejected, NetworkFailure, proxyDown, siteFailure } from './failure';

const DIAL_DEADLINE_MS = 20_000;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 };
/** Browsers keep `*.localhost` on this machine whatever the system's resolver would say. */
const LOCALHOST = /(^|\.)localhost$/;
const LOOPBACK_ADDRESSES = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

export interface DialOptions {
  route: Route;
  /** PEM certificates to trust beside the system's. */
  certificates: string[];
  mayBePrivate(host: string): boolean;
}

export interface Endpoint {
  /** As in a URL: an IPv6 address has its brackets. */
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  return { host: hostOf(url.href), port: Number(url.port) || (/^(https|wss):/.test(url.protocol) ? 443 : 80) };
}

export function authorityOf({ host, port }: Endpoint): string {
  return `${host}:${port}`;
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

let trust: { key: string; context: tls.SecureContext } | undefined;

/** Parsing the root certificates takes tens of milliseconds, so the last context is kept. */
function trustIn(certificates: string[]): tls.SecureContext {
  const key = certificates.join();
  if (trust?.key !== key) {
    const ca = [...tls.getCACertificates('default'), ...tls.getCACertificates('system'), ...certificates];
    trust = { key, context: tls.createSecureContext({ ca }) };
  }
  return trust.context;
}

export function proxyLogin({ username, password }: Upstream): Record<string, string> {
  if (!username && !password) return {};
  return { 'Proxy-Authorization': `Basic ${Buffer.from(`${username ?? ''}:${password ?? ''}`).toString('base64')}` };
}

/** A failure surfaces through whoever uses the socket next; this keeps it from being an uncaught error in between. */
function owned<Socket extends net.Socket>(socket: Socket, signal: AbortSignal): Socket {
  return addAbortSignal(
    signal,
    socket.on('error', () => {}),
  );
}

export async function secure(
  socket: net.Socket,
  host: string,
  certificates: string[],
  signal: AbortSignal,
): Promise<net.Socket> {
  const name = withoutBrackets(host);
  const servername = net.isIP(name) ? undefined : name;
  const secured = owned(tls.connect({ socket, host: name, servername, secureContext: trustIn(certificates) }), signal);
  await once(secured, 'secureConnect');
  return secured;
}

/** The signal that `dial` gets fires on the caller's abort or the deadline, but never once the socket is handed over. */
async function withinDeadline(
  signal: AbortSignal,
  dial: (dialling: AbortSignal) => Promise<net.Socket>,
): Promise<net.Socket> {
  signal.throwIfAborted();
  const dialling = new AbortController();
  const giveUp = (): void => dialling.abort();
  const timer = setTimeout(giveUp, DIAL_DEADLINE_MS);
  signal.addEventListener('abort', giveUp);
  try {
    return await dial(dialling.signal);
  } catch (error) {
    giveUp();
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }
}

function privateAddress(host: string): NetworkFailure {
  return new NetworkFailure('site', `${host} is a private address, and is not listed as allowed`);
}

export function refusePrivate(options: DialOptions, host: string): void {
  if (isPrivateHost(host) && !options.mayBePrivate(host)) throw privateAddress(host);
}

async function addressesOf(host: string, signal: AbortSignal): Promise<LookupAddress[]> {
  if (LOCALHOST.test(host)) return LOOPBACK_ADDRESSES;
  const addresses = await Promise.race([lookup(withoutBrackets(host), { all: true }), once(signal, 'abort')]);
  signal.throwIfAborted();
  return addresses;
}

async function dialDirect(options: DialOptions, { host, port }: Endpoint, signal: AbortSignal): Promise<net.Socket> {
  const addresses = await addressesOf(host, signal);
  const anyPrivate = addresses.some(({ address }) => isPrivateHost(address));
  if (anyPrivate && !options.mayBePrivate(host)) throw privateAddress(host);
  const socket = net.connect({
    ...SOCKET_OPTIONS,
    host: withoutBrackets(host),
    port,
    autoSelectFamily: true,
    // A second lookup could answer differently from the one that was checked.
    lookup: (_name, _options, found) => process.nextTick(found, null, addresses),
  });
  await once(owned(socket, signal), 'connect');
  return socket;
}

async function reachProxy(proxy: Upstream, certificates: string[], signal: AbortSignal): Promise<net.Socket> {
  try {
    const socket = net.connect({ ...SOCKET_OPTIONS, host: withoutBrackets(proxy.host), port: proxy.port });
    await once(owned(socket, signal), 'connect');
    return proxy.protocol === 'https' ? await secure(socket, proxy.host, certificates, signal) : socket;
  } catch (error) {
    throw proxyDown(proxy, causeOf(error));
  }
}

async function httpTunnel(socket: net.Socket, proxy: Upstream, target: Endpoint): Promise<void> {
  const path = authorityOf(target);
  const headers = { Host: path, Connection: 'keep-alive', ...proxyLogin(proxy) };
  const request = http.request({ createConnection: () => socket, method: 'CONNECT', path, headers }).end();
  const [{ statusCode = 0 }, , head] = (await once(request, 'connect').catch((error: unknown) => {
    throw proxyDown(proxy, causeOf(error));
  })) as [http.IncomingMessage, net.Socket, Buffer];
  if (statusCode === 407 || statusCode === 401) throw loginRejected();
  if (statusCode < 200 || statusCode > 299) throw beyondProxy(target.host, `status ${statusCode}`);
  if (head.length > 0) socket.unshift(head);
}

async function socksTunnel(socket: net.Socket, proxy: Upstream, target: Endpoint): Promise<void> {
  const { SocksClient } = await import('socks');
  try {
    await SocksClient.createConnection({
      command: 'connect',
      existing_socket: socket,
      proxy: { type: 5, host: proxy.host, port: proxy.port, userId: proxy.username, password: proxy.password },
      destination: { host: withoutBrackets(target.host), port: target.port },
    });
  } catch (error) {
    // The library's error carries the password, so nothing of it but a reply code is passed on.
    const message = messageOf(error);
    if (/authentication/i.test(message)) throw loginRejected();
    const reply = /rejected connection - (\w+)/.exec(message)?.[1];
    throw reply ? beyondProxy(target.host, reply) : proxyDown(proxy, 'it did not answer as a SOCKS5 proxy');
  }
}

/** A connection to the proxy itself, for requests that it forwards. */
export function dialProxy(proxy: Upstream, certificates: string[], signal: AbortSignal): Promise<net.Socket> {
  return withinDeadline(signal, (dialling) => reachProxy(proxy, certificates, dialling));
}

/** A byte stream to the target along the route, and along no other. A proxy gets the name unresolved. */
export function dial(options: DialOptions, target: Endpoint, signal: AbortSignal): Promise<net.Socket> {
  const { route } = options;
  return withinDeadline(signal, async (dialling) => {
    try {
      refusePrivate(options, target.host);
      if (route === 'direct') return await dialDirect(options, target, dialling);
      // Loaded before there is a socket, which could close unheard in the meantime.
      if (route.protocol === 'socks5') await import('socks');
      const socket = await reachProxy(route, options.certificates, dialling);
      await (route.protocol === 'socks5' ? socksTunnel : httpTunnel)(socket, route, target).catch((error: unknown) => {
        // A proxy that took the connection and then waits is most often waiting for the site.
        throw dialling.aborted ? beyondProxy(target.host, 'no answer in time') : error;
      });
      return socket;
    } catch (error) {
      throw siteFailure(target.host, error);
    }
  });
}
