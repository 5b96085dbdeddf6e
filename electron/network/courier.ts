import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import type { Courier, Errand, Reply } from '#shared/courier';
import { dial, type DialOptions, endpointOf, secure } from './dial';
import { MAX_HEADER_BYTES } from './forward';
import { addressPlain, dialPlain } from './plain-route';

const IDLE_MS = 30_000;
const CONNECT_MS = 45_000;
const KEPT_FOR_EACH_SITE = 6;
const MAX_BODY_MB = 50;
const TRANSPORT_HEADER = /^(connection|keep-alive|transfer-encoding|content-length|content-encoding|alt-svc)$/i;
const DECODERS = new Map<string, () => Transform>([
  ['gzip', () => zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH })],
  ['br', () => zlib.createBrotliDecompress({ finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);

async function decodedBody(answer: http.IncomingMessage): Promise<Uint8Array> {
  const decoder = DECODERS.get(answer.headers['content-encoding']?.toLowerCase() ?? '');
  const body: Readable = decoder ? pipeline(answer, decoder(), () => {}) : answer;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_MB * 2 ** 20) throw new Error(`The reply is larger than ${MAX_BODY_MB} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function replyOf(answer: http.IncomingMessage): Reply {
  const headers = Object.entries(answer.headersDistinct)
    .filter(([name]) => !TRANSPORT_HEADER.test(name))
    .flatMap(([name, values = []]) => values.map((value) => ({ name, value })));
  answer.on('error', () => {});
  return {
    status: answer.statusCode ?? 0,
    phrase: answer.statusMessage ?? '',
    headers,
    read: () => decodedBody(answer),
  };
}

/** Goes through the gateway as a local browser would, so its route, its fence and its refusals all apply. */
export function courierThrough(gatewayUrl: string, certificates: string[]): Courier {
  const gateway = { protocol: 'http', ...endpointOf(new URL(gatewayUrl)) } as const;
  const options: DialOptions = { route: gateway, certificates, mayBePrivate: () => true };

  async function connect(url: URL): Promise<Socket> {
    const target = endpointOf(url);
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), CONNECT_MS);
    try {
      if (url.protocol === 'http:') return await dialPlain(options, target, late.signal);
      const tunnel = await dial(options, target, late.signal);
      return url.protocol === 'ws:' ? tunnel : await secure(tunnel, target.host, certificates, late.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  function agentFor(url: URL, keepAlive: boolean): http.Agent {
    const agent = new http.Agent({ keepAlive, timeout: IDLE_MS, maxFreeSockets: KEPT_FOR_EACH_SITE });
    agent.createConnection = (_options, created) => {
      const done = created as (error: unknown, socket?: Socket) => void;
      connect(url).then((socket) => done(null, socket), done);
      return undefined;
    };
    return agent;
  }

  // Their sockets all end when the gateway shuts.
  const kept = new Map<string, http.Agent>();

  async function send(errand: Errand, signal: AbortSignal): Promise<Reply> {
    const { method, body, repeatable } = errand;
    const url = new URL(errand.url);
    const agent = (repeatable && kept.get(url.origin)) || agentFor(url, repeatable);
    if (repeatable) kept.set(url.origin, agent);
    const rawPath = errand.url.replace(/^\w+:\/\/[^/?]*|#.*/g, '') || '/';
    const { path } = addressPlain(url.protocol === 'http:' ? gateway : 'direct', url.origin, rawPath);
    const length = body && { 'content-length': body.length };
    const headers = { ...errand.headers, host: url.host, 'accept-encoding': 'gzip, br', ...length };
    const request = http.request({ agent, method, path, headers, signal, maxHeaderSize: MAX_HEADER_BYTES });
    request.on('error', () => {}).end(body ?? undefined);
    try {
      return replyOf(((await once(request, 'response')) as [http.IncomingMessage])[0]);
    } catch (error) {
      if (!request.reusedSocket || signal.aborted) throw error;
      return send({ ...errand, repeatable: false }, signal);
    }
  }

  const openSocket: Courier['openSocket'] = async (address, protocols, headers, listener) => {
    const { WebSocket } = await import('ws');
    const connection = await connect(new URL(address));
    const settings = { headers, createConnection: () => connection, handshakeTimeout: CONNECT_MS };
    const socket = new WebSocket(address, protocols, settings).on('error', () => {});
    socket.on('message', (data: Buffer, binary) => listener.message(binary ? data : data.toString()));
    socket.on('close', (code, reason) => listener.closed(code, reason.toString()));
    await once(socket, 'open');
    return { send: (data) => socket.send(data), close: () => socket.close(1000) };
  };

  return { send, openSocket };
}
