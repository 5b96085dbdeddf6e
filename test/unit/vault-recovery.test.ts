import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatRecoveryKey, parseRecoveryKey, RECOVERY_KEY_ALPHABET } from '#shared/recovery-key';
import { assertStrongPassphrase } from '../../electron/store/passphrase-strength';
import { generateRecoveryKey } from '../../electron/store/recovery-key';
import { openStore } from '../../electron/store/store';
import { PASSPHRASE } from '../support/cli';
import { keychain, createTempDirectory } from '../support/scratch';
import { startOwner } from '../support/workspace';

const NEW_PASSPHRASE = 'walnut ferry orbit candle';

/** A keychain that has lost its earlier key. */
const resetKeychain = {
  wrap: async (key) => Buffer.concat([Buffer.from('reset'), key]),
  async unwrap(wrapped) {
    if (wrapped.toString('latin1', 0, 5) !== 'reset') throw new Error('Decryption failed.');
    return { key: wrapped.subarray(5), outdated: false };
  },
};

/** Returns a function that closes the store and opens it again, as a restart with `systemKeychain` does. */
function createRestarter(directory = createTempDirectory()) {
  let store;
  onTestFinished(() => store?.close());
  return async (systemKeychain?) => {
    store?.close();
    store = openStore(directory);
    if (systemKeychain) await store.vault.unlockBy(systemKeychain);
    return store.vault;
  };
}

test('the recovery key opens the vault with a new passphrase, and the vault key stays the same', async () => {
  const restart = createRestarter();
  let vault = await restart();
  await vault.unlock(PASSPHRASE);
  const vaultKey = vault.requireOpen();
  const recoveryKey = vault.proposeRecoveryKey();
  expect([vault.recoveryKeyState, vault.proposeRecoveryKey()]).toEqual(['pending', recoveryKey]);
  vault.saveRecoveryKey(recoveryKey);
  const unsavedKey = vault.proposeRecoveryKey();

  vault = await restart();
  const listener = vi.fn();
  vault.onOpen(listener);
  await expect(vault.recover(unsavedKey, NEW_PASSPHRASE)).rejects.toThrow('not the recovery key');
  await expect(vault.recover(recoveryKey.slice(0, -1), NEW_PASSPHRASE)).rejects.toThrow('8 groups of 4');
  await expect(vault.recover(recoveryKey, 'a')).rejects.toThrow('too easy');
  expect([vault.state, listener.mock.calls.length]).toEqual(['locked', 0]);
  await vault.recover(recoveryKey.toLowerCase(), NEW_PASSPHRASE);
  expect(listener).toHaveBeenCalledOnce();

  vault = await restart();
  await expect(vault.unlock(PASSPHRASE)).rejects.toThrow('not the passphrase');
  await vault.unlock(NEW_PASSPHRASE);
  expect(vault.requireOpen()).toEqual(vaultKey);
  vault.saveRecoveryKey(unsavedKey);
  await expect(vault.recover(recoveryKey, NEW_PASSPHRASE)).rejects.toThrow('not the recovery key');
});

test('a passphrase opens a keychain vault where the keychain is missing or reset, and enrolls it again', async () => {
  const restart = createRestarter();
  let vault = await restart(keychain);
  vault.set('proxy', 'hunter2');
  await vault.setPassphrase(PASSPHRASE);

  vault = await restart();
  await vault.unlock(PASSPHRASE);
  expect(() => vault.removePassphrase()).toThrow('No keychain');
  vault.lock();
  expect([vault.state, (await restart(keychain)).state]).toEqual(['locked', 'open']);

  vault = await restart(resetKeychain);
  expect([vault.state, vault.protection]).toEqual(['locked', 'passphrase']);
  await vault.unlock(PASSPHRASE);
  vault = await restart(resetKeychain);
  expect(vault.get('proxy')).toBe('hunter2');
  vault.removePassphrase();
  await expect((await restart()).unlock(PASSPHRASE)).rejects.toThrow('belay vault recover');
});

test('the recovery key of a vault that the keychain created survives a keychain reset', async () => {
  const restart = createRestarter();
  const created = await restart(keychain);
  created.set('proxy', 'hunter2');
  const recoveryKey = created.proposeRecoveryKey();
  await (await restart(resetKeychain)).recover(recoveryKey, NEW_PASSPHRASE);
  expect((await restart(resetKeychain)).get('proxy')).toBe('hunter2');
});

test('changing the passphrase of a format 1 vault erases the old wrapped key from the database files', async () => {
  const directory = createTempDirectory();
  cpSync(join(import.meta.dirname, '..', 'fixtures', 'format-1'), directory, { recursive: true });
  const path = join(directory, 'belay.db');
  const database = new DatabaseSync(path);
  const wrapped = Buffer.from(database.prepare('SELECT wrapped FROM vault_key').get().wrapped);
  database.close();
  const findInFiles = (bytes) =>
    [path, `${path}-wal`].filter((file) => existsSync(file) && readFileSync(file).includes(bytes));

  const restart = createRestarter(directory);
  const vault = await restart();
  await vault.unlock(PASSPHRASE);
  expect([vault.recoveryKeyState, findInFiles(wrapped)]).toEqual(['none', [path]]);
  await expect(vault.setPassphrase(NEW_PASSPHRASE, 'a wrong one')).rejects.toThrow('not the current passphrase');
  await vault.setPassphrase(NEW_PASSPHRASE, PASSPHRASE);
  expect(findInFiles(wrapped)).toEqual([]);
  expect(await vault.matchesPassphrase(NEW_PASSPHRASE)).toBe(true);
});

test('a weak passphrase creates no vault, but opens one that has it', async () => {
  for (const weak of ['a', 'Password123!', 'qwertyuiop123', 'belaybelay1', 'a'.repeat(40), '01.02.1990'])
    await expect(assertStrongPassphrase(weak), weak).rejects.toThrow('too easy');
  await assertStrongPassphrase('правильная лошадь');
  const vault = await createRestarter()();
  await expect(vault.unlock('a')).rejects.toThrow('too easy');
  expect(vault.state).toBe('new');
  await vault.unlock('a', { allowWeak: true });
  vault.lock();
  await vault.unlock('a');
  expect(vault.state).toBe('open');
});

test('MCP cannot read the recovery key or change the vault', async () => {
  const owner = await startOwner(createTempDirectory());
  onTestFinished(() => owner.close());
  const api = owner.connect({ caller: 'mcp' });
  expect(await api.call('app.status', {})).toMatchObject({ recovery_key: 'pending' });
  for (const name of ['propose_recovery_key', 'save_recovery_key', 'recover', 'set_passphrase', 'remove_passphrase'])
    await expect(api.call(`vault.${name}`, {})).rejects.toMatchObject({ code: 'forbidden' });
});

test('a recovery key is read however it was copied', async () => {
  const symbols = fc.string({ unit: fc.constantFrom(...RECOVERY_KEY_ALPHABET), minLength: 32, maxLength: 32 });
  await fc.assert(
    fc.property(symbols.map(formatRecoveryKey), fc.constantFrom('', ' ', '\u2013', '\r\n'), (key, separator) => {
      const copied = key.toLowerCase().replaceAll('-', separator).replaceAll('0', 'O').replaceAll('1', 'l');
      expect(parseRecoveryKey(` ${copied}\n`)).toBe(key);
      expect(parseRecoveryKey(`${key}7`)).toBeUndefined();
    }),
    { seed: 1 },
  );
  expect(generateRecoveryKey()).toMatch(/^BELAY(-\w{4}){8}$/);
});
