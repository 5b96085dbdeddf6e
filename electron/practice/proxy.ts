import http from 'node:http';
import net from 'node:net';
import type { Upstream } from '#shared/proxy';
import { LOOPBACK, listenOnLoopback } from './loopback';
import { httpProxy, type ProxyRules, socksProxy } from './proxy-protocols';

/** Every practice proxy answers this address itself, with the exit that it pretends to have. */
export const ECHO_URL = 'http://echo.practice.test/';
const ECHO_HOST = new URL(ECHO_URL).hostname;
const SEEN_LIMIT = 20_000;

interface Exit {
  country: string;
  ip: string;
}

export interface PracticeProxyOptions extends Exit {
  protocol: Upstream['protocol'];
  username?: string;
  password?: string;
  /** The loopback port that stands for a destination, or null to refuse it. */
  resolve(host: string, port: number): number | null;
  /** The proxy's own certificate, which `https` needs. */
  tls?: { key: string; cert: string };
}

export interface PracticeProxy {
  /** With the login. */
  url: string;
  upstream: Upstream;
  port: number;
  /** The latest destinations asked for, as they were named. */
  seen: { host: string; port: number }[];
  /** Whether the connection that a server sees coming from this port was made by the proxy. */
  carried(remotePort: number | undefined): boolean;
  /** Drops every connection and refuses new ones, as a dead proxy does. */
  stop(): Promise<void>;
  /** Listens again on the same port. */
  start(): Promise<void>;
  setExit(exit: Exit): void;
  close(): Promise<void>;
}

/** A real proxy that can reach nothing but this machine's loopback ports. */
export async function startPracticeProxy(options: PracticeProxyOptions): Promise<PracticeProxy> {
  const { protocol, username, password = '', tls } = options;
  if (protocol === 'https' && !tls) throw new Error('An HTTPS proxy needs a certificate');
  let exit: Exit = { ip: options.ip, country: options.country };
  const seen: PracticeProxy['seen'] = [];
  const outgoingPorts = new Set<number | undefined>();
  const outgoing = new Set<net.Socket>();

  const echo = await listenOnLoopback(
    // It never closes an idle connection, which the proxy could be about to use again.
    http.createServer({ keepAliveTimeout: 0 }, (_request, response) => {
      response.writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      response.end(JSON.stringify(exit));
    }),
  );
  const login = username === undefined ? undefined : { username, password };
  const rules: ProxyRules = {
    login,
    portOf(host, port) {
      if (seen.push({ host, port }) > SEEN_LIMIT) seen.splice(0, SEEN_LIMIT / 2);
      return host === ECHO_HOST ? echo.port : options.resolve(host, port);
    },
    connect(port) {
      const socket = net.connect({ host: LOOPBACK, port, noDelay: true });
      outgoing.add(socket);
      socket.on('connect', () => outgoingPorts.add(socket.localPort));
      return socket.on('close', () => outgoing.delete(socket));
    },
  };
  const listener = await listenOnLoopback(
    protocol === 'socks5' ? socksProxy(rules) : httpProxy(rules, protocol === 'https' ? tls : undefined),
  );

  async function stop(): Promise<void> {
    const stopped = listener.stop();
    for (const socket of outgoing) socket.destroy();
    await stopped;
  }

  const credentials = login ? `${encodeURIComponent(login.username)}:${encodeURIComponent(password)}@` : '';
  return {
    url: `${protocol}://${credentials}${LOOPBACK}:${listener.port}`,
    upstream: { protocol, host: LOOPBACK, port: listener.port, ...login },
    port: listener.port,
    seen,
    carried: (remotePort) => outgoingPorts.has(remotePort),
    stop,
    start: () => listener.start(),
    setExit({ ip, country }) {
      exit = { ip, country };
    },
    async close() {
      await Promise.all([stop(), echo.stop()]);
    },
  };
}
