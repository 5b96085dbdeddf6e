import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { GATEWAY_HEADER, GATEWAY_HOST } from '#shared/gateway-host';
import { type DialOptions, endpointOf } from './dial';
import type { FailureKind } from './failure';
import { Fence, type WriteGuard } from './fence';
import { failRequest, type Forward, forwarder, MAX_HEADER_BYTES } from './forward';
import type { Passage } from './passage';
import { refuseTunnel, tunnel } from './tunnel';

export interface GatewayOptions extends DialOptions {
  /** Asked for every tunnel and plain request. A refusal is not a failure. */
  admits(host: string): boolean;
  /** Answers the requests for `GATEWAY_HOST`, also while the gateway is shut. By default their response is empty. */
  serveOwnHost?: http.RequestListener;
}

export interface GatewayFailure {
  at: number;
  kind: FailureKind;
  message: string;
}

/** A loopback proxy that is one browser's only way out. */
export interface Gateway {
  readonly url: string;
  readonly lastFailure: GatewayFailure | null;
  /** A gateway starts shut. */
  open(): void;
  /** Drops every connection before it returns, and refuses new ones. */
  shut(): void;
  /** Call just before releasing a write, to keep the browser from sending it twice. */
  guardWrite(url: string): WriteGuard;
  close(): Promise<void>;
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const fence = new Fence();
  const sockets = new Set<Socket>();
  let opened: { passage: Passage; forward: Forward; controller: AbortController } | null = null;
  let lastFailure: GatewayFailure | null = null;

  function track(socket: Socket): Socket {
    sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => sockets.delete(socket));
  }

  function open(): void {
    if (opened) return;
    const controller = new AbortController();
    const { signal } = controller;
    setMaxListeners(0, signal);
    const passage: Passage = {
      route: options.route,
      certificates: options.certificates,
      mayBePrivate: (host) => options.mayBePrivate(host),
      fence,
      signal,
      adopt: (socket) => (signal.aborted ? socket.destroy() : track(socket)),
      report({ kind, message }) {
        lastFailure = { at: Date.now(), kind, message };
      },
    };
    opened = { passage, forward: forwarder(passage), controller };
  }

  function shut(): void {
    opened?.controller.abort();
    opened = null;
    for (const socket of sockets) socket.destroy();
  }

  // The browser decides how long a request or an idle connection lasts: a timeout here would race with its next request.
  const server = http.createServer({ maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, keepAliveTimeout: 0 });
  server.on('connection', track);
  server.on('clientError', (_error, socket) => socket.destroy());
  server.on('request', (request, response) => {
    const url = URL.parse(request.url ?? '');
    if (url?.host === GATEWAY_HOST) {
      response.setHeader(GATEWAY_HEADER, gatewayUrl);
      if (options.serveOwnHost) options.serveOwnHost(request, response);
      else response.writeHead(204).end();
    } else if (opened && url?.protocol === 'http:' && options.admits(endpointOf(url).host))
      opened.forward(request, response, url);
    else failRequest(request);
  });
  server.on('connect', (request, _client, head) => {
    const url = URL.parse(`http://${request.url}`);
    const target = url && endpointOf(url);
    if (!opened || !target || !options.admits(target.host)) return refuseTunnel(request.socket);
    if (head.length > 0) request.socket.unshift(head);
    tunnel(opened.passage, request.socket, target);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const gatewayUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url: gatewayUrl,
    get lastFailure() {
      return lastFailure;
    },
    open,
    shut,
    guardWrite: (url) => fence.guard(url),
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      shut();
      await closed;
    },
  };
}
