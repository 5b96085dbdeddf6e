import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Status } from '#shared/api/app';
import { CLIENT_VARIABLES } from '#shared/environment';
import {
  ADDRESS_FILE,
  encodeMessage,
  MAX_REQUEST_LENGTH,
  messageReader,
  type Greeting,
  type Hello,
  type OwnerAddress,
} from '#shared/socket';
import { serve, type Handlers } from './dispatcher';

/** macOS allows 103 bytes and Linux 107, and a longer path is silently cut short. */
const MAX_SOCKET_PATH_BYTES = 100;
const MAX_TOKEN_LENGTH = 200;
const MAX_UNREAD_BYTES = 512 * 1024 * 1024;
const HANDSHAKE_MS = 30_000;
const GOODBYE_MS = 1000;

const Knock = z.object({ token: z.string() });
const HelloSchema: z.ZodType<Hello> = z.strictObject({
  caller: z.enum(['cli', 'mcp']),
  attended: z.boolean(),
  environment: z.partialRecord(z.enum(CLIENT_VARIABLES), z.string()),
  passphrase: z.string().optional(),
});

export interface SocketOptions {
  /** The caller must hold this folder's lock. */
  folder: string;
  mode: Status['mode'];
  handlers: Handlers;
  /** Called before a client's first request. */
  onHello?: (hello: Hello) => void;
}

export interface OwnerSocket {
  connections(): number;
  /** Takes no more clients. Those it has stay, so that they hear how their runs ended. */
  refuse(): void;
  close(): Promise<void>;
}

const secret = (): string => randomBytes(24).toString('hex');

function socketPath(folder: string, cleanUp: DisposableStack): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\belay-${secret()}`;
  const inside = (parent: string): string => join(parent, 'owner.sock');
  const fits = (parent: string): boolean => Buffer.byteLength(inside(parent)) <= MAX_SOCKET_PATH_BYTES;
  if (fits(folder)) {
    rmSync(inside(folder), { force: true });
    return inside(folder);
  }
  const short = mkdtempSync(join(fits(join(tmpdir(), 'belay-XXXXXX')) ? tmpdir() : '/tmp', 'belay-'));
  cleanUp.defer(() => rmSync(short, { recursive: true, force: true }));
  return inside(short);
}

function attend(socket: Socket, address: OwnerAddress, { mode, handlers, onHello }: SocketOptions): void {
  const closed = new AbortController();
  const handshake = setTimeout(() => socket.destroy(), HANDSHAKE_MS);
  let limit = MAX_TOKEN_LENGTH;
  let receive = receiveToken;

  function send(message: unknown): void {
    if (socket.writableLength > MAX_UNREAD_BYTES) socket.destroy();
    if (socket.writable) socket.write(encodeMessage(message));
  }

  function receiveToken(message: unknown): void {
    if (!timingSafeEqual(Buffer.from(Knock.parse(message).token), Buffer.from(address.token)))
      throw new Error('Wrong token.');
    send({ proof: address.proof, mode, pid: process.pid } satisfies Greeting);
    limit = MAX_REQUEST_LENGTH;
    receive = receiveHello;
  }

  function receiveHello(message: unknown): void {
    const hello = HelloSchema.parse(message);
    const { caller, attended, environment } = hello;
    clearTimeout(handshake);
    onHello?.(hello);
    receive = serve(handlers, { caller, attended, environment, closed: closed.signal }, send);
  }

  const read = messageReader(
    (message) => receive(message),
    () => limit,
  );
  socket.setEncoding('utf8');
  socket.on('data', (piece: string) => {
    try {
      read(piece);
    } catch {
      socket.destroy();
    }
  });
  socket.on('error', () => socket.destroy());
  socket.on('close', () => {
    clearTimeout(handshake);
    closed.abort();
  });
}

/** Opens the API to this user's commands. A client that breaks the protocol is dropped, and no other is disturbed. */
export async function openSocket(options: SocketOptions): Promise<OwnerSocket> {
  using opening = new DisposableStack();
  const address: OwnerAddress = { path: socketPath(options.folder, opening), token: secret(), proof: secret() };
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    attend(socket, address, options);
  });
  await once(server.listen(address.path), 'listening');
  opening.defer(() => server.close());
  if (process.platform !== 'win32') chmodSync(address.path, 0o600);

  const file = join(options.folder, ADDRESS_FILE);
  writeFileSync(`${file}.new`, JSON.stringify(address), { mode: 0o600 });
  renameSync(`${file}.new`, file);
  opening.defer(() => rmSync(file, { force: true }));

  const listening = opening.move();
  return {
    connections: () => sockets.size,
    refuse: () => listening.dispose(),
    async close() {
      listening.dispose();
      const goodbyes = [...sockets].map((socket) => {
        socket.setTimeout(GOODBYE_MS, () => socket.destroy()).destroySoon();
        return new Promise((resolve) => socket.once('close', resolve));
      });
      await Promise.all(goodbyes);
    },
  };
}
