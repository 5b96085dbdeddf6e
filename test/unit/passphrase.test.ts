import { scryptSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { deriveAhead, keyFromPassphrase } from '../../electron/store/passphrase';
import { openStore } from '../../electron/store/store';
import { createTempDirectory } from '../support/scratch';

test("the key is what Node's scrypt gives at the full cost", async () => {
  const salt = Buffer.from('sixteen bytes ok');
  const expected = scryptSync('pässword 1', salt, 32, { N: 2 ** 17, r: 8, p: 1, maxmem: 2 ** 28 });
  expect(await keyFromPassphrase('pa\u0308ssword １', salt)).toEqual(expected);
});

test('a key worked out ahead opens the vault for its own passphrase only', async () => {
  const folder = createTempDirectory();
  deriveAhead(folder, 'there is no vault yet');
  const { vault, close } = openStore(folder);
  await vault.unlock('the right one');
  vault.lock();
  deriveAhead(folder, 'the right one');
  await expect(vault.unlock('another one')).rejects.toThrow('not the passphrase');
  deriveAhead(folder, 'the right one');
  await vault.unlock('the right one');
  expect(vault.state).toBe('open');
  close();
});
