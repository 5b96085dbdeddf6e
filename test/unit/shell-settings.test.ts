import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemKeychain } from '../../electron/shell/keychain';
import { openSettings } from '../../electron/shell/settings';
import { createTempDirectory } from '../support/scratch';

function folderWithSettings() {
  const folder = createTempDirectory();
  const { settings } = openSettings(folder);
  settings.write({ ...settings.read(), concurrency: 9, 'model.id': 'chosen' });
  return folder;
}

test('only changed settings are stored', () => {
  const folder = folderWithSettings();
  expect(JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'))).toEqual({
    concurrency: 9,
    'model.id': 'chosen',
  });
  expect(openSettings(folder).notices).toEqual([]);
});

test.each([
  ['empty', ''],
  ['NUL-filled', '\0'.repeat(60)],
  ['truncated', '{ "concurrency": 9, "mod'],
  ['wrongly edited', '{ "concurrency": "many" }'],
])('a settings file that is %s is kept, its backup restored and a notice given once', (_, damage) => {
  const folder = folderWithSettings();
  writeFileSync(join(folder, 'settings.json'), damage);

  const { settings, notices } = openSettings(folder);

  expect(settings.read()).toMatchObject({ concurrency: 9, 'model.id': 'chosen' });
  const kept = readdirSync(folder).find((name) => name.includes('damaged'));
  expect(readFileSync(join(folder, kept), 'utf8')).toBe(damage);
  expect(notices).toEqual([expect.stringMatching(`${kept}.*backup was restored`)]);
  expect(openSettings(folder).notices).toEqual([]);
});

test('with the backup damaged too, the defaults apply and the notice says so', () => {
  const folder = folderWithSettings();
  for (const name of ['settings.json', 'settings-backup.json']) writeFileSync(join(folder, name), '');
  const { settings, notices } = openSettings(folder);
  expect(settings.read().concurrency).toBe(4);
  expect(notices).toEqual([expect.stringContaining('defaults apply')]);
});

test('only a real keyring counts as a keychain', async () => {
  const storage = (mark, available = true) => ({
    isAsyncEncryptionAvailable: async () => available,
    encryptStringAsync: async (text) => Buffer.from(mark + text),
    decryptStringAsync: async (bytes) => ({ result: String(bytes).slice(3), shouldReEncrypt: false }),
  });
  expect(await systemKeychain(storage('v10'), 'linux')).toBeNull();
  expect(await systemKeychain(storage('v10', false), 'darwin')).toBeNull();
  const key = Buffer.from([0, 255, 128, 7]);
  for (const [mark, platform] of [
    ['v11', 'linux'],
    ['v10', 'darwin'],
  ]) {
    const keychain = await systemKeychain(storage(mark), platform);
    expect(await keychain.unwrap(await keychain.wrap(key))).toEqual({ key, outdated: false });
  }
});
