import { readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { createApiClient, type Api, type OwnerMessage } from '#shared/api/client';
import { BelayError } from '#shared/errors';
import {
  ADDRESS_FILE,
  encodeMessage,
  MAX_REQUEST_LENGTH,
  messageReader,
  type Greeting,
  type Hello,
  type OwnerAddress,
} from '#shared/socket';

const GREETING_MS = 30_000;
const MAX_REPLY_LENGTH = 500 * 1024 * 1024;

export interface Connection extends Omit<Greeting, 'proof'> {
  api: Api;
  closed: Promise<void>;
  close(): void;
}

function readAddress(folder: string): OwnerAddress | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, ADDRESS_FILE), 'utf8')) as OwnerAddress;
  } catch {
    return undefined;
  }
}

/** Reaches the process that owns a data folder. Undefined if there is none. */
export function connect(folder: string, hello: Hello): Promise<Connection | undefined> {
  const address = readAddress(folder);
  if (!address?.path) return Promise.resolve(undefined);
  const socket = createConnection({ path: address.path });
  const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  const close = (): void => void socket.destroy();
  const api = createApiClient((message) => {
    const line = encodeMessage(message);
    if (line.length <= MAX_REQUEST_LENGTH) socket.write(line);
    else
      api.receive({ id: message.id, kind: 'error', code: 'bad_input', message: 'A request may hold at most 64 MB.' });
  });

  return new Promise((resolve, reject) => {
    let receive = (greeting: unknown): void => {
      const { proof, mode, pid } = greeting as Greeting;
      if (proof !== address.proof) throw new Error('Not the owner.');
      socket.setTimeout(0).write(encodeMessage(hello));
      receive = (message) => api.receive(message as OwnerMessage);
      resolve({ api, mode, pid, closed, close });
    };
    const read = messageReader(
      (message) => receive(message),
      () => MAX_REPLY_LENGTH,
    );
    socket.setEncoding('utf8');
    socket.on('data', (piece: string) => {
      try {
        read(piece);
      } catch {
        close();
      }
    });
    socket.setTimeout(GREETING_MS, () => {
      reject(new BelayError('failed', `The Belay process that has ${folder} open does not answer.`));
      close();
    });
    socket.on('error', close);
    socket.on('close', () => {
      api.disconnect('Belay exited before it had answered. Runs that were active now need review, as interrupted.');
      resolve(undefined);
    });
    socket.write(encodeMessage({ token: address.token }));
  });
}
