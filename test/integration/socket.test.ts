import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ADDRESS_FILE, encodeMessage, MAX_REQUEST_LENGTH, messageReader } from '#shared/socket';
import { openSocket } from '../../electron/api/socket';
import { connect } from '../../electron/cli/connection';
import { createTempDirectory } from '../support/scratch';

const HELLO = { caller: 'cli', attended: true, environment: { GEMINI_API_KEY: 'mine' } };
const CALL = { verb: 'call', id: 1, name: 'tasks.list', input: {} };

async function listening() {
  const folder = createTempDirectory();
  const clients = [];
  const handlers = { 'tasks.list': (_, { client }) => (clients.push(client), []) };
  const socket = await openSocket({ folder, mode: 'serve', handlers });
  onTestFinished(() => socket.close());
  const address = JSON.parse(readFileSync(join(folder, ADDRESS_FILE), 'utf8'));
  /** Returns when the owner has hung up. */
  function send(pieces, { thenEnd = false } = {}) {
    const raw = createConnection(address.path).on('error', () => {});
    for (const piece of pieces) raw.write(piece);
    if (thenEnd) raw.end();
    return new Promise((resolve) => raw.resume().on('close', resolve));
  }
  return { folder, clients, address, send, knock: encodeMessage({ token: address.token }) };
}

test('a handler learns who calls, and when they have gone', async () => {
  const { folder, clients, address } = await listening();
  const connection = await connect(folder, HELLO);
  await connection.api.call('tasks.list', {});
  expect(clients).toMatchObject([HELLO]);
  connection.close();
  await once(clients[0].closed, 'abort');
  if (process.platform === 'win32') return;
  for (const file of [address.path, join(folder, ADDRESS_FILE)]) expect(statSync(file).mode & 0o077).toBe(0);
});

test('a wrong token, a claim to be the window or an endless line is dropped unheard', async () => {
  const { clients, send, knock } = await listening();
  await send([{ token: '0'.repeat(48) }, HELLO, CALL].map(encodeMessage));
  await send([knock, ...[{ ...HELLO, caller: 'window' }, CALL].map(encodeMessage)]);
  await send(['x'.repeat(1000)]);
  await send([knock, encodeMessage(HELLO), 'x'.repeat(MAX_REQUEST_LENGTH + 1)]);
  expect(clients).toEqual([]);
});

test('garbage at any stage of a connection disturbs no other', async () => {
  const { folder, send, knock } = await listening();
  const bystander = await connect(folder, HELLO);
  const nearMiss = fc.record({
    verb: fc.constantFrom('call', 'subscribe', 'cancel', 'unsubscribe'),
    id: fc.integer({ min: 0, max: 3 }),
    name: fc.constantFrom('tasks.list', 'changes', 'constructor', '__proto__'),
    input: fc.jsonValue(),
  });
  const garbage = fc.array(fc.oneof(fc.uint8Array(), fc.jsonValue().map(encodeMessage), nearMiss.map(encodeMessage)));
  await fc.assert(
    fc.asyncProperty(fc.nat(2), garbage, async (stage, pieces) => {
      await send([...[knock, encodeMessage(HELLO)].slice(0, stage), ...pieces], { thenEnd: true });
      expect(await bystander.api.call('tasks.list', {})).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a command gives its keys to nothing but the owner that wrote the address', async () => {
  const { folder, address } = await listening();
  let heard = '';
  const path = `${address.path}2`;
  const stranger = createServer((socket) => {
    socket.on('error', () => {}).on('data', (bytes) => (heard += bytes));
    socket.write(encodeMessage({ proof: 'guess', mode: 'serve', pid: 1 }));
  }).listen(path);
  writeFileSync(join(folder, ADDRESS_FILE), JSON.stringify({ ...address, path }));

  expect(await connect(folder, HELLO)).toBeUndefined();
  await once(stranger.close(), 'close');
  expect(heard).not.toContain('mine');
});

test('messages arrive whole however the text is cut', async () => {
  await fc.assert(
    fc.property(fc.array(fc.json()), fc.integer({ min: 1, max: 30 }), (texts, size) => {
      const text = texts.map((each) => encodeMessage(JSON.parse(each))).join('');
      const received = [];
      const read = messageReader(
        (message) => received.push(message),
        () => Infinity,
      );
      for (let start = 0; start < text.length; start += size) read(text.slice(start, start + size));
      expect(received.map(encodeMessage).join('')).toBe(text);
    }),
    { seed: 1 },
  );
});
