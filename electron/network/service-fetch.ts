import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import type { Route } from '#shared/proxy';
import { NetworkFailure } from './failure';
import { addressPlain, failureIn } from './plain-route';
import { connectToService, explainServiceError } from './service-connection';
import { selectServiceRoute, type ServiceNetwork } from './service-route';

const IDLE_TIMEOUT_MS = 5000;
const BODILESS_STATUSES = new Set([204, 205]);

function createAgent(url: URL, route: Route, certificates: string[]): http.Agent {
  const agent = new http.Agent({ keepAlive: true, timeout: IDLE_TIMEOUT_MS });
  agent.createConnection = (_options, callback) => {
    connectToService(url, route, certificates).then(
      (socket) => callback?.(null, socket),
      (error: Error) => (callback as (error: Error) => void)(error),
    );
    return undefined;
  };
  return agent;
}

/**
 * Returns a `fetch` for a vendor's SDK that uses the proxy and certificates of `network`. It follows no redirect, and
 * rejects with a `BelayError` or the signal's reason.
 */
export function createServiceFetch({ environment, certificates }: ServiceNetwork): typeof fetch {
  const agents = new Map<string, http.Agent>();
  return async (input, init) => {
    const request = new Request(input, init);
    // `request.signal` follows the caller's signal only while `request` is not garbage-collected.
    const signal = init?.signal ?? request.signal;
    const url = new URL(request.url);
    const route = selectServiceRoute(url, environment);
    const agent = agents.get(url.origin) ?? createAgent(url, route, certificates);
    agents.set(url.origin, agent);
    const forwardingRoute = url.protocol === 'http:' ? route : 'direct';
    const { path, login } = addressPlain(forwardingRoute, url.origin, url.pathname + url.search);
    const headers = { ...Object.fromEntries(request.headers), host: url.host, 'accept-encoding': 'identity', ...login };
    const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
    const outgoing = http.request({ agent, method: request.method, path, headers, signal }).on('error', () => {});
    try {
      const [incoming] = (await once(outgoing.end(body), 'response', { signal })) as [http.IncomingMessage];
      const { statusCode: status = 0, headersDistinct } = incoming;
      const proxyFailure = failureIn(incoming, forwardingRoute, url.hostname);
      if (proxyFailure) throw proxyFailure;
      if (status >= 300 && status < 400) throw new NetworkFailure('site', `${url.hostname} answered with a redirect`);
      const headerPairs = Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(', ')]);
      const responseInit = { status, headers: headerPairs as [string, string][] };
      if (!BODILESS_STATUSES.has(status)) return new Response(Readable.toWeb(incoming) as ReadableStream, responseInit);
      incoming.resume();
      return new Response(null, responseInit);
    } catch (error) {
      outgoing.destroy();
      signal.throwIfAborted();
      throw explainServiceError(url, error);
    }
  };
}
