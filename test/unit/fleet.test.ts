import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Selection } from '#shared/profile';
import { ADS, allVerified, check, manyAccounts, SEED, startFleet } from '../support/fleet';

const DAY_MS = 24 * 3600 * 1000;
const PROXY = 'http://u:proxy-pw@px.test:1';

async function withAnn() {
  const started = await startFleet();
  const accounts = [{ site_id: 'ads', label: 'ann', password: 'hunter2', totp: `otpauth://totp/Ads?secret=${SEED}` }];
  const profile = started.fleet.profiles.save({ id: 'p1', proxy: PROXY, region: 'US', accounts });
  started.fleet.profiles.recordChecks('p1', profile.accounts[0].id, allVerified());
  return { ...started, profile, ann: profile.accounts[0] };
}

const checksLeft = (fleet) => {
  const { checks, accounts } = fleet.profiles.get('p1');
  return Object.keys({ ...checks, ...accounts[0].checks });
};

test('a profile survives a restart, and its secrets are in no reply and in no file', async () => {
  const { fleet, store, folder, call } = await withAnn();
  const before = fleet.profiles.get('p1');
  const replies = await Promise.all(['profiles.list', 'accounts.list', 'proxies.list'].map((name) => call(name)));
  store.close();
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
  expect(JSON.stringify(replies) + files.join()).not.toMatch(/hunter2|proxy-pw|JBSW/);
  const again = (await startFleet({ folder })).fleet;
  expect(again.profiles.get('p1')).toEqual(before);
  expect(again.secretsOf('p1')).toEqual(expect.arrayContaining(['proxy-pw', 'hunter2', SEED]));
});

test('a save with one bad part stores none of it', async () => {
  const { fleet } = await withAnn();
  const save = (account) => () =>
    fleet.profiles.save({ id: 'p1', proxy: 'direct', accounts: [{ site_id: 'ads', label: 'bo', ...account }] });
  expect(save({ site_id: 'adz' })).toThrow(/nearest is "ads"/);
  expect(save({ fields: { apiToken: 'x' } })).toThrow(/sounds like a secret/);
  expect(() => fleet.profiles.save({ id: 'p1' }, true)).toThrow(/already a profile/);
  expect(() => fleet.accounts.save('p1', { site_id: 'ads', label: 'ANN' }, true)).toThrow(/already has an account/);
  expect(fleet.profiles.get('p1')).toMatchObject({ proxy: { host: 'px.test' }, accounts: [{ label: 'ann' }] });
});

test('every id gets a folder of its own inside the data folder', async () => {
  const { fleet, folder } = await startFleet();
  const ids = ['Shop', 'shop', '../../etc', 'CON', '店', 'x'.repeat(200), '__proto__'];
  const folders = ids.map((id) => fleet.profiles.folder(fleet.profiles.save({ id, proxy: 'direct' }).id));
  expect(new Set(folders.map((path) => path.toLowerCase())).size).toBe(ids.length);
  expect(new Set(folders.map(dirname))).toEqual(new Set([join(folder, 'profiles')]));
});

test('profiles share a proxy only when its address and whole login agree', async () => {
  const { fleet, call, profile } = await withAnn();
  expect(fleet.profiles.save({ id: 'p2', proxy: 'px.test:1:u:proxy-pw' }).proxy.id).toBe(profile.proxy.id);
  fleet.profiles.save({ id: 'p3', proxy: 'px.test:1:u:proxy-pw_country-de' });
  await call('proxies.update', { id: profile.proxy.id, proxy: 'http://u:rotated@px.test:1' });
  await call('proxies.update', { id: profile.proxy.id, proxy: 'http://u@px.test:2' });
  expect(['p1', 'p2', 'p3'].map((id) => fleet.profiles.route(id).password)).toEqual([
    'rotated',
    'rotated',
    'proxy-pw_country-de',
  ]);
});

test('a stored proxy password does not follow its username to another host', async () => {
  const { fleet } = await withAnn();
  fleet.profiles.save({ id: 'p1', proxy: 'http://u@elsewhere.test:1' });
  expect(fleet.profiles.route('p1').password).toBeUndefined();
});

test('an open profile, which would go on by its old route, cannot be given another', async () => {
  const { call, importText, open, profile } = await withAnn();
  open.add('p1');
  await expect(call('profiles.save', { id: 'p1', proxy: 'px.test:2' })).rejects.toThrow(/is open/);
  await expect(call('proxies.update', { id: profile.proxy.id, proxy: 'px.test:2' })).rejects.toThrow(/is open/);
  expect((await importText('id,proxy\np1,direct')).errors[0].message).toMatch(/is open/);
  expect((await importText(`id,proxy,tags\np1,${PROXY},vip`)).applied).toBe(true);
});

test('deleting a proxy never leaves a profile direct', async () => {
  const { call, profile, fleet } = await withAnn();
  await expect(call('proxies.delete', { ids: [profile.proxy.id] })).rejects.toThrow(/proxy of "p1"/);
  await call('profiles.delete', { ids: ['p1'] });
  await call('proxies.delete', { ids: [profile.proxy.id] });
  await call('proxies.import', { source: { text: PROXY } });
  await call('profiles.undelete', { ids: ['p1'] });
  expect(fleet.profiles.route('p1')).toMatchObject({ host: 'px.test', password: 'proxy-pw' });
});

test.each([
  ['proxy', 'proxy', ({ call }) => call('profiles.save', { id: 'p1', proxy: 'direct' })],
  ['region', 'proxy', ({ call }) => call('profiles.save', { id: 'p1', region: 'DE' })],
  ['pin', 'proxy', ({ call, profile }) => call('proxies.update', { id: profile.proxy.id, pinned_ip: '203.0.113.9' })],
  ['timezone', 'profile', ({ call }) => call('profiles.save', { id: 'p1', timezone: 'america/chicago' })],
  [
    'identity',
    'account',
    ({ call }) => call('accounts.save', { profile_id: 'p1', site_id: 'ads', label: 'ann', identity: 'Bo' }),
  ],
  ['selector', 'account', ({ call }) => call('sites.save', { site: { ...ADS, account: { selector: '#you' } } })],
  ['tag', null, ({ call }) => call('profiles.tag', { ids: ['p1'], add: ['vip'] })],
])('a new %s clears the check it outdates (%s) and no other', async (_, outdated, change) => {
  const started = await withAnn();
  await change(started);
  expect(checksLeft(started.fleet)).toEqual(
    allVerified()
      .map(({ name }) => name)
      .filter((name) => name !== outdated),
  );
});

test('confirming an observed identity makes it the expected one, still to be verified', async () => {
  const { fleet, call, ann } = await withAnn();
  fleet.profiles.recordChecks('p1', ann.id, [check('account', 'unknown', null)]);
  await expect(call('accounts.confirm_identity', { ids: [ann.id] })).rejects.toThrow(/No identity has been seen/);
  fleet.profiles.recordChecks('p1', ann.id, [check('account', 'mismatch', 'Ann Lee')]);
  await call('accounts.confirm_identity', { ids: [ann.id] });
  expect(fleet.accounts.get(ann.id).identity).toBe('Ann Lee');
  expect(checksLeft(fleet)).not.toContain('account');
});

test('a delete can be undone, and is purged later with its folder and secrets', async () => {
  const { fleet, call, store, open } = await withAnn();
  fleet.signIns.save('p1', { cookies: [], storage: {} });
  const [before, folder] = [fleet.profiles.get('p1'), fleet.profiles.folder('p1')];
  mkdirSync(folder, { recursive: true });
  open.add('p1');
  await expect(call('profiles.delete', { ids: ['p1'] })).rejects.toThrow(/is open/);
  open.clear();
  await call('profiles.delete', { ids: ['p1'] });
  await fleet.trash.purge();
  expect((await call('profiles.list')).total).toBe(0);
  await call('profiles.undelete', { ids: ['p1'] });
  expect([fleet.profiles.get('p1'), existsSync(folder)]).toEqual([before, true]);

  await call('profiles.delete', { ids: ['p1'] });
  onTestFinished(() => void vi.useRealTimers());
  for (let day = 1; day <= 15; day++) {
    vi.setSystemTime(Date.now() + DAY_MS);
    await fleet.trash.purge();
  }
  expect(existsSync(folder)).toBe(false);
  expect(store.database.all('SELECT name FROM secrets')).toEqual([{ name: `${before.proxy.id}/password` }]);
  await expect(call('profiles.undelete', { ids: ['p1'] })).rejects.toMatchObject({ code: 'not_found' });
});

test('a new profile with a deleted one’s id starts clean, but its account keeps its ledger', async () => {
  const { fleet, ann } = await withAnn();
  const folder = fleet.profiles.folder('p1');
  fleet.trash.delete(['p1']);
  const { accounts } = fleet.profiles.save({ id: 'p1', proxy: 'direct', accounts: [{ site_id: 'ads', label: 'ann' }] });
  expect(accounts[0].id).toBe(ann.id);
  expect([fleet.secretsOf('p1'), checksLeft(fleet)]).toEqual([[], []]);
  expect(fleet.profiles.folder('p1')).not.toBe(folder);
  expect(() => fleet.trash.undelete(['p1'])).toThrow(/a new profile has its id/);
});

test('the newest request rule comes first and replaces its twin, and a site in use stays', async () => {
  const { fleet } = await withAnn();
  const match = 'POST https://ads.test/rpc';
  for (const [op, is] of [
    ['List', 'read'],
    ['Save', 'read'],
    ['List', 'ignore'],
  ])
    fleet.sites.addRule('ads', { match, field: { op }, is });
  expect(fleet.sites.get('ads').requests.map(({ field, is }) => [field.op, is])).toEqual([
    ['List', 'ignore'],
    ['Save', 'read'],
  ]);
  expect(() => fleet.sites.delete('ads')).toThrow(/still has accounts/);
});

test('a selection is the union of what it names, and a wrong name gets the nearest', async () => {
  const { fleet, importText } = await startFleet();
  await importText('id,proxy,account,tags\nboss,direct,a,\nboss,direct,b,\nsolo,direct,c,EU');
  const select = (named) =>
    fleet.profiles
      .select(Selection.parse(named))
      .map(({ profile, accounts }) => [profile.id, accounts?.map(({ label }) => label) ?? null]);
  expect(select({ account_labels: ['b', 'c'], tags: ['eu'] })).toEqual([
    ['solo', null],
    ['boss', ['b']],
  ]);
  expect(() => select({ tags: ['ue'] })).toThrow(/no tag "ue".*"eu"/);
  expect(() => select({ profile_ids: ['bos'] })).toThrow(expect.objectContaining({ code: 'bad_input' }));
});

test('the list searches, filters, sorts and pages, and follows each change', async () => {
  const { fleet, call, importText } = await startFleet();
  await importText(manyAccounts(30));
  const accountOf = (id) => fleet.profiles.get(id).accounts[0].id;
  fleet.profiles.recordChecks('shop-3', accountOf('shop-3'), allVerified());
  fleet.profiles.recordChecks('shop-12', accountOf('shop-12'), [check('session', 'mismatch')]);
  const ids = async (query) => (await call('accounts.list', query)).rows.map(({ profile }) => profile.id);

  expect(await ids({ offset: 9, limit: 2 })).toEqual(['shop-9', 'shop-10']);
  expect(await ids({ search: 'TEAM2 client', sort: 'region', descending: true })).toEqual([
    'shop-12',
    'shop-2',
    'shop-22',
  ]);
  expect(await ids({ sort: 'health', limit: 1 })).toEqual(['shop-12']);
  expect(await ids({ search: 'proxy-pw' })).toEqual([]);
  expect(await call('accounts.list', { health: 'healthy' })).toMatchObject({
    total: 1,
    health: { attention: 1, unverified: 28, healthy: 1 },
  });
  expect(await call('profiles.tag', { ids: ['shop-1', 'shop-2'], add: ['team2'] })).toEqual({ count: 1 });
  expect(await call('accounts.ids', { tag: 'team2' })).toHaveLength(4);
});
