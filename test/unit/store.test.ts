import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../electron/store/database';
import { openStore } from '../../electron/store/store';
import { keychain, createTempDirectory } from '../support/scratch';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name)));

test('a data folder is private, and has one owner at a time', () => {
  const folder = join(createTempDirectory(), 'data');
  const store = openStore(folder);
  if (process.platform !== 'win32') expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(() => openStore(folder)).toThrow('Another Belay process');
  store.close();
  openStore(folder).close();
});

test('with no keychain nothing is stored until there is a passphrase, and nothing in the clear after', async () => {
  const folder = createTempDirectory();
  const first = openStore(folder);
  expect(() => first.vault.set('proxy', 'hunter2-hunter2')).toThrow('needs a passphrase');
  await first.vault.unlock('correct horse');
  first.vault.set('proxy', 'hunter2-hunter2');
  const attachment = first.attachments.put(Buffer.from('a private screenshot'));
  first.close();
  expect(filesIn(folder).filter((bytes) => bytes.includes('hunter2') || bytes.includes('private screenshot'))).toEqual(
    [],
  );

  const second = openStore(folder);
  await second.vault.unlockBy(keychain);
  await expect(second.vault.unlock('wrong horse')).rejects.toThrow('not the passphrase');
  expect(() => second.vault.get('proxy')).toThrow('locked');
  await second.vault.unlock('correct horse');
  expect(second.vault.get('proxy')).toBe('hunter2-hunter2');
  expect(String(await second.attachments.get(attachment))).toBe('a private screenshot');
  second.close();
});

test('the key is wrapped anew when the keychain changes its own', async () => {
  const folder = createTempDirectory();
  const first = openStore(folder);
  await first.vault.unlockBy(keychain);
  first.vault.set('proxy', 'hunter2');
  first.close();

  const newer = {
    wrap: async (key) => key.map((byte) => ~byte),
    unwrap: async (wrapped) => ({ key: wrapped.map((byte) => ~byte) }),
  };
  const changing = { ...newer, unwrap: async (wrapped) => ({ ...(await keychain.unwrap(wrapped)), outdated: true }) };
  for (const chain of [changing, newer]) {
    const store = openStore(folder);
    await store.vault.unlockBy(chain);
    expect(store.vault.get('proxy')).toBe('hunter2');
    store.close();
  }
});

test('a keychain that refuses leaves the vault locked and its contents intact', async () => {
  const folder = createTempDirectory();
  const first = openStore(folder);
  await first.vault.unlockBy(keychain);
  first.vault.set('proxy', 'hunter2');
  first.close();

  const refused = openStore(folder);
  await refused.vault.unlockBy({ ...keychain, unwrap: () => expect.unreachable() });
  expect(() => refused.vault.get('proxy')).toThrow('Unlock the keychain');
  await expect(refused.vault.unlock('anything')).rejects.toThrow('Unlock the keychain');
  refused.close();
  const again = openStore(folder);
  await again.vault.unlockBy(keychain);
  expect(again.vault.get('proxy')).toBe('hunter2');
  again.close();
});

test('migrations run forward only, each whole or not at all', () => {
  const path = join(createTempDirectory(), 'test.db');
  const first = 'CREATE TABLE a (x); INSERT INTO a VALUES (1)';
  new Database(path, [first]).close();
  expect(() => new Database(path, [first, 'UPDATE a SET x = 2; nonsense'])).toThrow('syntax error');
  const migrated = new Database(path, [first, 'UPDATE a SET x = x + 10']);
  expect(migrated.number('SELECT x FROM a')).toBe(11);
  migrated.close();
  expect(() => new Database(path, [first])).toThrow('Update Belay');
});

test('a damaged database is reported and left as it is', () => {
  const folder = createTempDirectory();
  const garbage = Buffer.alloc(8192, 'not a database');
  writeFileSync(join(folder, 'belay.db'), garbage);
  expect(() => openStore(folder)).toThrow('The database is damaged');
  expect(readFileSync(join(folder, 'belay.db')).equals(garbage)).toBe(true);
});
