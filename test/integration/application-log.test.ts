import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createLogRedactorFactory } from '../../electron/api/log-redactor';
import { Frame } from '../../electron/browser/frame';
import { Tab } from '../../electron/browser/tab';
import { logError } from '../../electron/logging/log';
import { getLogFilePath } from '../../electron/logging/log-file';
import { Transcript } from '../../electron/planners/transcript';
import { createTempDirectory } from '../support/scratch';
import { outcomeOf, startOwner, workspace } from '../support/workspace';

const PASSWORD = 'p@ss w"rd&9-Zebra';
const SEED = 'JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP';
const account = { username: 'ana', password: PASSWORD, totp: SEED };
const readLog = (dataDirectory) => readFileSync(getLogFilePath(dataDirectory), 'utf8');

beforeEach(() => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  return () => vi.restoreAllMocks();
});

async function startBackend() {
  const dataDirectory = createTempDirectory();
  const backend = await startOwner(dataDirectory);
  onTestFinished(() => backend.close());
  return { dataDirectory, backend, api: backend.connect(), filePath: getLogFilePath(dataDirectory) };
}

function throwInjectedError() {
  throw new TypeError(`injected, with ${PASSWORD}`);
}

test.each([
  ['a planner', () => vi.spyOn(Transcript.prototype, 'followedBy').mockImplementation(throwInjectedError)],
  ['the browser layer', () => vi.spyOn(Tab.prototype, 'prepareCapture').mockImplementation(throwInjectedError)],
])('an exception in %s stops the run as internal_error, with its stack in the log', async (_layer, injectError) => {
  const w = await workspace({ account });
  const spy = injectError();
  const run = await w.run();
  expect(outcomeOf(run)).toMatch(/^internal_error/);
  expect(readLog(w.folder)).toMatch(/TypeError: injected, with \[redacted\]\n\s+at \S*throwInjectedError /);
  expect(readLog(w.folder) + JSON.stringify(run)).not.toContain('Zebra');

  spy.mockRestore();
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
});

test('an exception in the page script stops the run as internal_error, and the log names the function', async () => {
  const w = await workspace();
  const { call } = Frame.prototype;
  vi.spyOn(Frame.prototype, 'call').mockImplementation(function (method, ...parameters) {
    return call.call(this, method, ...(method === 'readDocument' ? [null] : parameters));
  });
  expect(outcomeOf(await w.run())).toMatch(/^internal_error/);
  expect(readLog(w.folder)).toMatch(/PageScriptError: TypeError: .*\n\s+at \S*readDocument /);
});

test('a successful run logs nothing', async () => {
  const w = await workspace();
  expect(outcomeOf(await w.run())).toBe('succeeded');
  expect(existsSync(getLogFilePath(w.folder))).toBe(false);
});

test('every kind of secret is redacted in messages, stacks and causes', async () => {
  const w = await workspace({ account });
  await w.api.call('settings.set', { key: 'openai.api_key', value: 'stored-key-Lynx' });
  await w.api.call('hosts.save', { host: { kind: 'cdp', name: 'farm', endpoints: ['ws://127.0.0.1:9/Heron'] } });
  w.owner.connect({ environment: { ANTHROPIC_API_KEY: 'client-key-Otter' } });
  const cause = new AggregateError(
    [new Error(`seed ${SEED}`), { nested: PASSWORD }, 'ws://127.0.0.1:9/Heron', 'Cookie: sid=Badger'],
    `body ${encodeURIComponent(PASSWORD)}`,
  );
  const error = new Error('https://bob:Walrus@shop.test/back?access_token=Ferret proxy-Pass-77', { cause });
  error.stack += '\n    at client-key-Otter (file.js:1:1)';
  logError(`${'x'.repeat(3985)} ${PASSWORD} is cut off`, new Error('stored-key-Lynx', { cause: error }));

  expect(readLog(w.folder)).toContain('Caused by: AggregateError: body [redacted]');
  expect(readLog(w.folder)).not.toMatch(/p@ss|Zebra|JBSWY|Lynx|Heron|Otter|Walrus|Ferret|Badger|proxy-Pass/);
});

test('a secret is redacted in each encoding, among thousands of others', () => {
  const secrets = [...Array.from({ length: 5000 }, (_, index) => `P@ss-${index}-word`), PASSWORD];
  const redact = createLogRedactorFactory({ state: 'open', endingIn: () => [] }, () => [])(secrets);
  const encodings = [
    ...['', 'a:', 'an:', 'ana:'].map((prefix) => btoa(prefix + PASSWORD)),
    Buffer.from(PASSWORD).toString('hex').toUpperCase(),
    JSON.stringify(PASSWORD),
    new URLSearchParams({ value: PASSWORD }).toString(),
  ];
  expect(encodings.filter((text) => !redact(text).includes('[redacted]'))).toEqual([]);
});

test('messages are withheld while the stored secrets cannot be read', async () => {
  const { dataDirectory, backend } = await startBackend();
  vi.spyOn(backend.store.vault, 'endingIn').mockImplementation(throwInjectedError);
  logError(PASSWORD, new RangeError(PASSWORD));
  expect(readLog(dataDirectory)).toMatch(/RangeError: \[withheld.*\n\s+at /);
  expect(readLog(dataDirectory)).not.toContain('Zebra');
});

test('the doctor counts an unexpected API error, and neither a refusal nor a forged or old entry', async () => {
  const { backend, api, filePath } = await startBackend();
  vi.setSystemTime(Date.now() - 25 * 3600_000);
  logError('An old error.', 'old');
  vi.useRealTimers();
  await expect(api.call('runs.get', { id: 'missing' })).rejects.toMatchObject({ code: 'not_found' });
  vi.spyOn(backend.settings, 'write').mockImplementation(() => {
    throw new TypeError(`injected\n${new Date().toISOString()} ERROR forged`);
  });
  await expect(api.call('settings.set', { key: 'theme', value: 'dark' })).rejects.toThrow('Internal error (injected');
  const [check] = await api.call('app.doctor', { only: ['log'] });
  expect(check.log).toEqual({ path: filePath, recent_error_count: 1 });
});

test('the log rotates between two private files of bounded size, and closes with the backend', async () => {
  const { dataDirectory, backend, filePath } = await startBackend();
  for (let index = 0; index < 900; index++) logError(`Entry ${index} ${'y '.repeat(9000)}`, 'z '.repeat(9000));
  await backend.close();
  logError('After closing.', 'late');

  const fileNames = readdirSync(dirname(filePath)).sort();
  expect(fileNames).toEqual(['belay.log', 'belay.old.log']);
  for (const { size, mode } of fileNames.map((name) => statSync(join(dirname(filePath), name)))) {
    expect(size).toBeLessThan(2.1 * 1024 * 1024);
    if (process.platform !== 'win32') expect(mode & 0o777).toBe(0o600);
  }
  expect(readLog(dataDirectory)).toContain('Entry 899');
  expect(readLog(dataDirectory)).not.toContain('After closing');
});

test.runIf(process.platform === 'linux')('a full disk drops entries until there is space', async () => {
  const { dataDirectory, filePath } = await startBackend();
  mkdirSync(dirname(filePath));
  symlinkSync('/dev/full', filePath);
  expect(() => logError('Dropped.', new Error('first'))).not.toThrow();
  rmSync(filePath);
  logError('Written.', new Error('second'));
  expect(readLog(dataDirectory)).toMatch(/^\S+ ERROR Written\./);
});
