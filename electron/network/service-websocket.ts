import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream';
import { connectToService, explainServiceError } from './service-connection';
import { isTlsUrl, selectServiceRoute, type ServiceNetwork } from './service-route';

/** Sends the client's upgrade request to `url`, and returns the response with its connection. */
async function requestUpgrade(
  url: URL,
  clientHeaders: http.IncomingHttpHeaders,
  { environment, certificates }: ServiceNetwork,
  signal: AbortSignal,
): Promise<[http.IncomingMessage, Socket?, Buffer?]> {
  const socket = await connectToService(url, selectServiceRoute(url, environment), certificates);
  const auth = url.username || url.password ? `${unescape(url.username)}:${unescape(url.password)}` : undefined;
  const headers = { ...clientHeaders, host: url.host };
  const request = http.get({ createConnection: () => socket, path: url.pathname + url.search, headers, auth });
  try {
    const events = ['upgrade', 'response'].map((name) =>
      once(
        request.on('error', () => {}),
        name,
        { signal },
      ),
    );
    return (await Promise.race(events)) as [http.IncomingMessage, Socket?, Buffer?];
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Follows one redirect, as Playwright does, but never from TLS to plain text. */
async function forwardUpgrade(
  url: URL,
  request: http.IncomingMessage,
  network: ServiceNetwork,
  signal: AbortSignal,
): Promise<void> {
  let result = await requestUpgrade(url, request.headers, network, signal);
  const { location } = result[0].headers;
  const redirectUrl = location && !result[1] ? new URL(location.replace(/^http/, 'ws'), url) : null;
  if (redirectUrl && (isTlsUrl(redirectUrl) || !isTlsUrl(url))) {
    result[0].destroy();
    result = await requestUpgrade(redirectUrl, request.headers, network, signal);
  }
  const [response, upstream, head] = result;
  const client = request.socket;
  const statusLine = `HTTP/1.1 ${response.statusCode} ${response.statusMessage}\r\n`;
  if (!upstream) {
    response.destroy();
    client.end(`${statusLine}content-length: 0\r\n\r\n`);
    return;
  }
  const headerLines = Object.entries(response.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  client.write(`${statusLine}${headerLines.join('')}\r\n`);
  if (head) upstream.unshift(head);
  pipeline(client, upstream, client, () => {});
}

/**
 * Calls `connect` with a URL that leads to the WebSocket at `address` through the proxy and certificates of `network`.
 * Playwright's client accepts neither, so it is given a loopback listener that serves it under a secret path.
 */
export async function connectServiceWebSocket<Connection>(
  address: string,
  network: ServiceNetwork,
  connect: (url: string) => Promise<Connection>,
): Promise<Connection> {
  const url = new URL(address);
  if (!isTlsUrl(url) && selectServiceRoute(url, network.environment) === 'direct') return connect(address);
  const secretPath = `/${randomUUID()}`;
  const handshake = new AbortController();
  let failure: Error | undefined;
  const server = http.createServer((_request, response) => response.destroy());
  server.on('upgrade', (request, client) => {
    client.on('error', () => {});
    if (request.url !== secretPath) return void client.destroy();
    forwardUpgrade(url, request, network, handshake.signal).catch((error: unknown) => {
      failure = explainServiceError(url, error);
      client.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await connect(`ws://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`);
  } catch (error) {
    throw failure ?? error;
  } finally {
    handshake.abort();
    server.close();
  }
}
