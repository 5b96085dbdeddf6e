import http from 'node:http';
import type { Socket } from 'node:net';
import { endpointOf, refusePrivate } from './dial';
import { siteFailure } from './failure';
import type { Passage } from './passage';
import { addressPlain, dialPlain, failureIn } from './plain-route';

/** Chromium's own limit. */
export const MAX_HEADER_BYTES = 256 * 1024;
const IDLE_MS = 30_000;
const HOP_HEADER = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/i;

/**
 * Any valid response would pass for the site's answer, and just hanging up makes Chromium send the request again.
 * Two lengths that disagree are a network error, ERR_RESPONSE_HEADERS_MULTIPLE_CONTENT_LENGTH, which it never retries.
 */
const NETWORK_ERROR = 'HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nContent-Length: 1\r\n\r\n';

export function failRequest(request: http.IncomingMessage): void {
  request.unpipe().resume();
  if (request.socket.writable) request.socket.end(NETWORK_ERROR);
}

function endToEnd(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_text, index) => !HOP_HEADER.test(rawHeaders[index - (index % 2)] ?? ''));
}

function agentOf(passage: Passage, keepAlive: boolean): http.Agent {
  const agent = new http.Agent({ keepAlive, timeout: IDLE_MS });
  agent.createConnection = ({ host, port }, created) => {
    const done = created as (error: unknown, socket?: Socket) => void;
    dialPlain(passage, { host: String(host), port: Number(port) }, passage.signal).then(
      (socket) => done(null, passage.adopt(socket)),
      done,
    );
    return undefined;
  };
  return agent;
}

export type Forward = (request: http.IncomingMessage, response: http.ServerResponse, url: URL) => void;

/** Serves `http://` requests. */
export function forwarder(passage: Passage): Forward {
  const pooled = agentOf(passage, true);
  // A pooled connection may be closing as it is used. A read is then tried again; a write cannot be, so it gets its own.
  const singleUse = agentOf(passage, false);

  return (request, response, url) => {
    const target = endpointOf(url);
    const { method = 'GET' } = request;
    const bodiless = !request.headers['content-length'] && !request.headers['transfer-encoding'];
    const plainRead = bodiless && (method === 'GET' || method === 'HEAD');
    let onward: http.ClientRequest | undefined;
    let over = false;

    function drop(): void {
      if (over) return;
      over = true;
      link.ended(response.headersSent);
      onward?.destroy();
      if (response.headersSent) request.socket.destroySoon();
      else failRequest(request);
    }
    function fail(error: unknown): void {
      if (!over && !passage.signal.aborted) passage.report(siteFailure(target.host, error));
      drop();
    }
    const link = passage.fence.link(target, { mayCarry: (write) => !plainRead || write.href === url.href, drop });

    function relay(answer: http.IncomingMessage): void {
      answer.on('error', fail);
      const failure = failureIn(answer, passage.route, target.host);
      if (failure) return fail(failure);
      // A body that came with the head goes on with it, in one packet.
      request.socket.cork();
      setImmediate(() => request.socket.uncork());
      try {
        response.sendDate = false;
        response.writeHead(answer.statusCode ?? 0, answer.statusMessage, endToEnd(answer.rawHeaders)).flushHeaders();
      } catch (error) {
        return fail(error);
      }
      link.ended(true);
      answer.pipe(response);
    }

    function send(repeatable: boolean): void {
      refusePrivate(passage, target.host);
      // The path goes as the browser wrote it: parsing it again could change its escapes.
      const rawPath = request.url?.replace(/^http:\/\/[^/?]*/i, '') || '/';
      const { path, login } = addressPlain(passage.route, url.origin, rawPath);
      const headers = [...endToEnd(request.rawHeaders), ...Object.entries(login).flat()];
      const agent = repeatable ? pooled : singleUse;
      const attempt = http.request({ ...target, agent, method, path, headers, maxHeaderSize: MAX_HEADER_BYTES });
      onward = attempt;
      attempt.on('socket', () => link.sending()).on('response', relay);
      attempt.on('error', (error) => {
        if (attempt.reusedSocket && !over && !response.headersSent) start(false);
        else fail(error);
      });
      if (bodiless) attempt.end();
      else request.pipe(attempt);
    }

    function start(repeatable: boolean): void {
      link.whenClear(() => {
        try {
          send(repeatable);
        } catch (error) {
          fail(error);
        }
      });
    }

    response.on('close', () => {
      if (!response.writableFinished) drop();
    });
    start(plainRead && !link.guarded());
  };
}
