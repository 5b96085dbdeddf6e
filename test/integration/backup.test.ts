import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Contract } from '#shared/contract';
import { allVerified, startFleet } from '../support/fleet';
import { createTempDirectory } from '../support/scratch';
import { outcomeOf, startOwner, workspace } from '../support/workspace';

const passphrase = 'correct horse battery';
const screenshot = randomBytes(1_500_000);

async function filled() {
  const old = await startFleet();
  await old.importText('id,proxy,account,password\np1,px.test:1:u:proxy-pw,ann,hunter2');
  const account = old.fleet.profiles.get('p1').accounts[0];
  old.fleet.profiles.recordChecks('p1', account.id, allVerified());
  old.fleet.profiles.saveBrowserRecord('p1', { marker: 'm', product: 'p', version: '1', key_mode: 'k', exit_ip: null });
  old.fleet.signIns.save('p1', { cookies: [], storage: { 'https://ads.test': { token: 't' } } });
  const picture = old.store.attachments.put(screenshot);
  return { ...old, account, picture, target: { path: old.path('fleet.belay-backup'), passphrase } };
}

test('a restore brings the workspace to a machine without a keychain, unverified and at rest', async () => {
  const old = await filled();
  const names = { profile_id: 'p1', account_id: old.account.id, account_label: 'ann', run_id: 'run_1', batch_id: 'b' };
  const author = { actor: 'belay', caller: 'cli' };
  const contract = Contract.parse({ task_goal: 'Save', allowed_domains: ['ads.test'] });
  old.store.log.append('run_1', author, {
    type: 'run_created',
    ...names,
    task_name: 'Save',
    contract,
    site: null,
    inputs: {},
    model: null,
    browser: null,
    headed: false,
  });
  old.store.ledger.add({
    id: 'w',
    ...names,
    action_id: null,
    actor: 'agent',
    permission: 'submit_form',
    description: 'Save',
    method: 'POST',
    url: 'https://ads.test/',
    operation: null,
    fingerprint: old.store.vault.keyedHash('body'),
    at: 1,
    outcome: 'pending',
    status: null,
    settled: null,
  });
  expect(await old.call('backup.create', old.target)).toMatchObject({ profiles: 1, runs: 1, attachments: 1 });
  expect(readFileSync(old.target.path, 'latin1')).not.toMatch(/px\.test|SQLite/);

  const next = await startFleet({ chain: null, sites: [] });
  await next.call('backup.restore', old.target);
  expect(next.fleet.secretsOf('p1')).toEqual(['proxy-pw', 'hunter2']);
  next.store.close();

  const { fleet, store } = await startFleet({ folder: next.folder, chain: null, sites: [] });
  await store.vault.unlock(passphrase);
  expect(fleet.profiles.get('p1')).toEqual({
    ...old.fleet.profiles.get('p1'),
    checks: {},
    accounts: [{ ...old.account, checks: {} }],
  });
  expect(fleet.profiles.browserRecord('p1')).toBeNull();
  expect(fleet.signIns.load('p1')).toEqual({ ...old.fleet.signIns.load('p1'), imported: true });
  expect(screenshot.equals(await store.attachments.get(old.picture))).toBe(true);
  expect(store.ledger.listUnresolved()).toMatchObject([
    { outcome: 'unknown', fingerprint: store.vault.keyedHash('body') },
  ]);
  expect(store.log.get('run_1').status).toBe('cancelled');
});

test('a wrong passphrase or a damaged file restores nothing, and a later try works', async () => {
  const old = await filled();
  old.store.database.connection.exec(
    'DROP TABLE IF EXISTS schedules; CREATE TABLE schedules (enabled); INSERT INTO schedules VALUES (1)',
  );
  await old.call('backup.create', old.target);
  const whole = readFileSync(old.target.path);
  const next = await startFleet({ sites: [] });
  next.store.vault.set('gemini.api_key', 'local key');
  const before = readdirSync(next.folder);
  const restore = (more) => next.call('backup.restore', { ...old.target, ...more });

  await Promise.all([
    expect(old.call('backup.restore', old.target)).rejects.toThrow(/already has profiles/),
    expect(restore({ passphrase: 'another one' })).rejects.toThrow(/not the passphrase/),
  ]);
  await expect(restore(old.file('short', whole.subarray(0, -36)))).rejects.toThrow(/cut short/);
  await expect(restore(old.file('flipped', whole.with(9000, whole[9000] ^ 1)))).rejects.toThrow(/damaged/);
  await expect(restore(old.file('other', 'id,proxy'))).rejects.toThrow(/not a Belay backup/);
  await expect(restore({ path: old.path('missing') })).rejects.toThrow(/no such file/);
  expect([next.fleet.profiles.count(), readdirSync(next.folder)]).toEqual([0, before]);

  await restore();
  expect(next.store.vault.get('gemini.api_key')).toBe('local key');
  expect(next.store.database.number('SELECT enabled FROM schedules')).toBe(0);
});

test('a full disk or a damaged database leaves the earlier backup as it was', async () => {
  const old = await filled();
  await old.call('backup.create', old.target);
  const earlier = readFileSync(old.target.path);

  await using handle = await open(old.target.path);
  const full = vi
    .spyOn(Object.getPrototypeOf(handle), 'appendFile')
    .mockRejectedValue(Object.assign(new Error('full'), { code: 'ENOSPC' }));
  onTestFinished(() => full.mockRestore());
  await expect(old.call('backup.create', old.target)).rejects.toThrow(/disk is full/);
  full.mockRestore();

  const page = old.store.database.number("SELECT rootpage FROM sqlite_schema WHERE name = 'events'");
  old.store.close();
  const file = openSync(join(old.folder, 'belay.db'), 'r+');
  writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, (page - 1) * 4096);
  closeSync(file);
  await expect((await startFleet({ folder: old.folder })).call('backup.create', old.target)).rejects.toThrow(
    /database is damaged/,
  );

  expect(readdirSync(dirname(old.target.path))).toEqual(['fleet.belay-backup']);
  expect(earlier.equals(readFileSync(old.target.path))).toBe(true);
});

test('a backup overwrites no other kind of file, and needs a real passphrase', async () => {
  const { call, file, path } = await startFleet();
  await expect(call('backup.create', { ...file('notes.txt', 'mine'), passphrase })).rejects.toThrow(
    /not a Belay backup/,
  );
  await expect(call('backup.create', { path: path('new'), passphrase: 'short' })).rejects.toThrow(/too easy to guess/);
});

test('a restored profile runs its task without a new sign-in, its imported cookies intact', async () => {
  const w = await workspace({ signedIn: false });
  const cookies = [
    '#HttpOnly_shop.test\tFALSE\t/\tFALSE\t0\tsid\tana',
    '.shop.test\tTRUE\t/\tFALSE\t4102444800.5\ttheme\tdark',
    'shop.test\tFALSE\t/\tTRUE\t0\t__Host-sid\tx',
  ];
  await w.api.call('cookies.import', { profile_id: 'p1', source: { text: cookies.join('\n') } });
  expect(outcomeOf(await w.run())).toBe('succeeded');
  const target = { path: join(createTempDirectory(), 'backup'), passphrase };
  await w.api.call('backup.create', target);
  await w.owner.close();

  const folder = createTempDirectory();
  w.owner = await startOwner(folder, { 'model.id': w.model.model });
  w.api = w.owner.connect({ environment: w.model.environment });
  await w.api.call('backup.restore', target);
  expect(outcomeOf(await w.run())).toBe('succeeded');
  expect((await w.api.call('runs.list', {})).total).toBe(2);
  await w.owner.close();

  const stored = (await startFleet({ folder, sites: [] })).fleet.signIns.load('p1');
  expect(stored.imported).toBe(false);
  expect(stored.cookies.map(({ name, domain, httpOnly }) => `${name} ${domain} ${httpOnly}`).toSorted()).toEqual([
    '__Host-sid shop.test false',
    'sid shop.test true',
    'theme .shop.test false',
  ]);
});
