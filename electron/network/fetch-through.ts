import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import type { Route } from '#shared/proxy';
import { dial, type DialOptions, endpointOf, secure } from './dial';
import { NetworkFailure, siteFailure } from './failure';
import { addressPlain, dialPlain, failureIn } from './plain-route';

const DEADLINE_MS = 30_000;
const MAX_BODY_BYTES = 64 * 1024;

async function boundedText(answer: http.IncomingMessage, host: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of answer as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new NetworkFailure('site', `${host} answered with more than 64 KB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/**
 * GETs a small answer along a route, without a browser. Redirects are not followed. Rejects with a `NetworkFailure`,
 * or with the signal's reason. The address is the operator's own setting, so it may be a private one.
 */
export async function fetchThrough(
  route: Route,
  address: string,
  certificates: string[],
  signal: AbortSignal,
): Promise<{ status: number; body: string; milliseconds: number }> {
  const started = performance.now();
  const url = new URL(address);
  const target = endpointOf(url);
  const options: DialOptions = { route, certificates, mayBePrivate: () => true };
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]);
  const plain = url.protocol === 'http:';
  let socket: Socket | undefined;
  try {
    socket = await (plain ? dialPlain : dial)(options, target, deadline);
    if (!plain) socket = await secure(socket, target.host, certificates, deadline);
    const { path, login } = addressPlain(plain ? route : 'direct', url.origin, url.pathname + url.search);
    const headers = { Host: url.host, Accept: '*/*', 'User-Agent': 'Belay', ...login };
    const request = http.get({ createConnection: () => socket, path, headers, signal: deadline });
    const [answer] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [http.IncomingMessage];
    const failure = plain && failureIn(answer, route, target.host);
    if (failure) throw failure;
    const body = await boundedText(answer, target.host);
    return { status: answer.statusCode ?? 0, body, milliseconds: Math.round(performance.now() - started) };
  } catch (error) {
    signal.throwIfAborted();
    throw siteFailure(target.host, error);
  } finally {
    socket?.destroy();
  }
}
