/** @module-tag long */
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Settings } from '#shared/settings';
import { mergeSettings } from '../../electron/profiles/backup/settings';
import { PASSPHRASE } from '../support/cli';
import { manyAccounts, startFleet } from '../support/fleet';
import { createTempDirectory } from '../support/scratch';
import { startOwner } from '../support/workspace';

const FIXTURE_DIRECTORY = join(import.meta.dirname, '..', 'fixtures', 'format-1-files');
const DAY_MS = 24 * 3600_000;
const passphrase = 'correct horse battery';

async function openOwner(settings = {}, options = {}) {
  const owner = await startOwner(createTempDirectory(), settings, options);
  onTestFinished(() => owner.close());
  return { ...owner, api: owner.connect() };
}

async function startFilledFleet(profileCount) {
  const workspace = await startFleet();
  await workspace.importText(manyAccounts(profileCount));
  return { ...workspace, target: { path: workspace.path('fleet.belay-backup'), passphrase } };
}

async function countRestoredProfiles(backup) {
  return (await (await startFleet({ sites: [] })).call('backup.restore', backup)).profiles;
}

test('settings move with a backup, except a path that this machine lacks', async () => {
  const certificatePath = join(createTempDirectory(), 'ca.pem');
  writeFileSync(certificatePath, '');
  const moved = { 'retention.days': 3650, concurrency: 9, 'tls.certificates': certificatePath };
  const source = await openOwner({ ...moved, 'browser.path': '/missing/chrome' });
  const backup = { path: join(createTempDirectory(), 'backup'), passphrase };
  await source.api.call('backup.create', backup);

  const { api } = await openOwner();
  expect((await api.call('backup.restore', backup)).notices).toEqual([expect.stringContaining('/missing/chrome')]);
  expect(await api.call('settings.get', {})).toMatchObject({ ...moved, 'browser.path': null });
});

test('a local setting wins over the backup unless it retains less, and an unknown one is skipped', () => {
  const local = Settings.parse({ theme: 'dark', 'retention.days': 7, 'retention.run_days': 30 });
  const { settings, notices } = mergeSettings(local, { theme: 'light', 'retention.gigabytes': 2, 'future.flag': true });
  expect(settings).toMatchObject({
    theme: 'dark',
    'retention.days': 90,
    'retention.run_days': 0,
    'retention.gigabytes': 2,
  });
  expect(notices).toEqual([expect.stringContaining('future.flag')]);
});

test('retention removes nothing that was restored from a backup without settings', async () => {
  const { api } = await openOwner({ 'retention.run_days': 30 });
  const backup = { path: join(FIXTURE_DIRECTORY, 'fleet.belay-backup'), passphrase: PASSPHRASE };
  const { attachments, notices } = await api.call('backup.restore', backup);
  expect(attachments).toBeGreaterThan(0);
  expect(notices).toEqual([expect.stringContaining('retention.days is now')]);

  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3000 * DAY_MS);
  onTestFinished(() => clock.mockRestore());
  expect(await api.call('history.trim', {})).toMatchObject({ runs: 0, attachments: 0 });
});

test('repeated backups to one file ask nothing, and keep the fullest and the latest fuller ones', async () => {
  const { call, fleet, target } = await startFilledFleet(8);
  const directory = dirname(target.path);
  await call('backup.create', target);
  expect(await call('backup.create', target)).toMatchObject({ notices: [] });
  expect(readdirSync(directory)).toHaveLength(1);

  const keptPaths = [];
  for (const index of [0, 1, 2, 3, 4]) {
    fleet.trash.delete([`shop-${index}`]);
    const { notices } = await call('backup.create', { ...target, passphrase: `another long passphrase ${index}` });
    expect(notices[0]).toContain(`profiles: ${8 - index}, now ${7 - index}`);
    keptPaths.push(/kept as (.*)\.$/.exec(notices[0])[1]);
  }
  expect(keptPaths.map((path) => existsSync(path))).toEqual([true, false, true, true, true]);
  expect(await countRestoredProfiles({ path: keptPaths[0], passphrase })).toBe(8);
});

test('the backup of another workspace is not replaced, whatever its passphrase', async () => {
  const { call, target } = await startFilledFleet(2);
  await call('backup.create', target);
  const original = readFileSync(target.path);
  const other = await startFleet();
  await expect(other.call('backup.create', target)).rejects.toThrow('another workspace');
  await expect(other.call('backup.create', { ...target, passphrase: PASSPHRASE })).rejects.toThrow(
    'another passphrase',
  );
  expect(readFileSync(target.path).equals(original)).toBe(true);
});

test('a workspace restored from an older backup keeps the newer one', async () => {
  const { call, target, path } = await startFilledFleet(2);
  const older = { path: path('older'), passphrase };
  await call('backup.create', older);
  await call('backup.create', target);
  const restored = await startFleet({ sites: [] });
  await restored.call('backup.restore', older);
  expect((await restored.call('backup.create', older)).notices).toEqual([]);
  expect((await restored.call('backup.create', target)).notices).toEqual([expect.stringContaining('was kept as')]);
});

test('the first backup after an upgrade keeps the format 1 file, without a question', async () => {
  const directory = createTempDirectory();
  cpSync(FIXTURE_DIRECTORY, directory, { recursive: true });
  const { call, store } = await startFleet({ folder: join(directory, 'data'), chain: null, sites: [] });
  await store.vault.unlock(PASSPHRASE);
  const target = { path: join(directory, 'fleet.belay-backup'), passphrase: PASSPHRASE };
  expect((await call('backup.create', target)).notices).toEqual([expect.stringContaining('was kept as')]);
});

test('a weak passphrase is refused for a backup unless it is already in use', async () => {
  const { call, store, path } = await startFleet({ chain: null, sites: [] });
  await store.vault.unlock('password1', { allowWeak: true });
  await expect(call('backup.create', { path: path('a'), passphrase: 'Password123!' })).rejects.toThrow('too easy');
  await call('backup.create', { path: path('a'), passphrase: 'password1' });
  await store.vault.setPassphrase(passphrase, 'password1');
  await call('backup.create', { path: path('a'), passphrase: 'password1' });
  await expect(call('backup.create', { path: path('b'), passphrase: 'password1' })).rejects.toThrow('too easy');
});

test('a recovery key opens a backup, and then the restored vault', async () => {
  const { call, store, target } = await startFilledFleet(1);
  const recoveryKey = store.vault.proposeRecoveryKey();
  store.vault.saveRecoveryKey(recoveryKey);
  await call('backup.create', target);
  const foreignKey = store.vault.proposeRecoveryKey();

  const next = await startFleet({ chain: null, sites: [] });
  const restore = (secret, more) => next.call('backup.restore', { ...target, passphrase: secret, ...more });
  await expect(restore(recoveryKey)).rejects.toThrow('needs a new passphrase');
  await expect(restore(foreignKey, { vault_passphrase: PASSPHRASE })).rejects.toThrow('not a recovery key that');
  await restore(recoveryKey, { vault_passphrase: PASSPHRASE });
  next.store.vault.lock();
  await next.store.vault.unlock(PASSPHRASE);
  next.store.vault.lock();
  await next.store.vault.recover(recoveryKey, passphrase);
  expect(next.fleet.secretsOf('shop-0')).toEqual(['proxy-pw-0', 'pw-0']);
});

test('what a killed backup left is removed at the next start, or by the next backup to that file', async () => {
  const { call, folder, store, target, file } = await startFilledFleet(1);
  const directory = dirname(target.path);
  const imageDirectory = createTempDirectory();
  // The files that exist in the middle of a backup are those that a kill leaves.
  const onProgress = ({ done }) => {
    if (done > 1) return;
    cpSync(directory, join(imageDirectory, 'target'), { recursive: true });
    cpSync(join(folder, 'backup-scratch'), join(imageDirectory, 'scratch'), { recursive: true });
  };
  await call('backup.create', target, { onProgress });
  store.close();
  const restoreLeftovers = () => cpSync(join(imageDirectory, 'target'), directory, { recursive: true });
  restoreLeftovers();
  cpSync(join(imageDirectory, 'scratch'), join(folder, 'backup-scratch'), { recursive: true });
  file('fleet.belay-backup.part_one', 'not a partial file');
  expect(readdirSync(directory)).toHaveLength(3);
  const expectedNames = ['fleet.belay-backup', 'fleet.belay-backup.part_one'];

  const reopened = await startFleet({ folder });
  await expect.poll(() => existsSync(join(folder, 'backup-scratch')), { timeout: 30_000 }).toBe(false);
  expect(readdirSync(directory).toSorted()).toEqual(expectedNames);
  restoreLeftovers();
  await reopened.call('backup.create', target);
  expect(readdirSync(directory).toSorted()).toEqual(expectedNames);
});
