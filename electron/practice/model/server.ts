import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { BelayError, messageOf } from '#shared/errors';

const REJECTIONS_KEPT = 100;

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  /** Null in `requests` unless `record` is on. */
  body: unknown;
}

export interface HttpReply {
  status: number;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface ModelServer {
  url: string;
  /** Oldest first. Without `record`, only the latest thousand. */
  requests: ModelRequest[];
  /** Why each malformed request was refused. A correct client leaves this empty. */
  rejected: string[];
  close(): Promise<void>;
}

export interface ModelServerOptions {
  /** Keeps every request with its body. Memory then grows without bound, so this is for tests. */
  record?: boolean;
  port?: number;
}

/** Ends the request with a 400, as the real service would. */
export function refuse(problem: string): never {
  throw new BelayError('bad_input', problem);
}

function keep<Item>(list: Item[], item: Item, limit: number): void {
  if (list.push(item) > limit) list.shift();
}

/** A loopback JSON server that stands in for a model service. */
export async function startModelServer(
  answer: (request: ModelRequest) => Promise<HttpReply>,
  errorBody: (message: string) => unknown,
  { record = false, port = 0 }: ModelServerOptions,
): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const rejected: string[] = [];

  async function replyTo(incoming: IncomingMessage): Promise<HttpReply> {
    try {
      const body = await json(incoming).catch(() => refuse('The body is not JSON.'));
      const request = { path: incoming.url ?? '', headers: incoming.headers, body };
      keep(requests, record ? request : { ...request, body: null }, record ? Infinity : 1000);
      return await answer(request);
    } catch (error) {
      const message = error instanceof BelayError ? error.message : `The script failed: ${messageOf(error)}`;
      // A client that hung up halfway did not send a malformed request.
      if (incoming.complete) keep(rejected, message, REJECTIONS_KEPT);
      return { status: 400, body: errorBody(message) };
    }
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    void replyTo(incoming).then(({ status, body = {}, headers }) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      return response.end(typeof body === 'string' ? body : JSON.stringify(body));
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    rejected,
    async close(): Promise<void> {
      if (!server.listening) return;
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
