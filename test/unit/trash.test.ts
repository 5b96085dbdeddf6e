import { expect, test } from 'vitest';
import { ADS, startFleet } from '../support/fleet';
import { writeOf } from '../support/history';

const saveProfile = (call, password, proxy = 'http://u:proxy-pw@px.test:1', id = 'p1') =>
  call('profiles.save', { id, proxy, accounts: [{ site_id: 'ads', label: 'ann', password }] });

test('deleted profiles are restored with the latest state of a proxy and a site that were deleted since', async () => {
  const { call, fleet } = await startFleet();
  const { proxy } = await saveProfile(call, 'first');
  await saveProfile(call, 'second', undefined, 'p2');
  await call('profiles.delete', { ids: ['p1', 'p2'] });
  await call('proxies.update', { id: proxy.id, proxy: 'http://u:rotated-pw@px.test:1' });
  const site = await call('sites.save', { site: { ...ADS, home: 'https://ads.test/new' } });
  await call('proxies.delete', { ids: [proxy.id] });
  await call('sites.delete', { id: 'ads' });

  for (const id of ['p1', 'p2']) {
    await call('profiles.undelete', { ids: [id] });
    expect(fleet.profiles.route(id)).toMatchObject({ host: 'px.test', password: 'rotated-pw' });
  }
  expect(fleet.sites.list()).toEqual([site]);
  expect((await call('proxies.list')).rows).toMatchObject([{ profiles: 2 }]);
  expect(fleet.secretsOf('p1')).toEqual(['rotated-pw', 'first']);
});

test('each of several deleted profiles with one id is restored, with its own secrets and directory', async () => {
  const { call, fleet } = await startFleet();
  const directories = [];
  for (const password of ['first', 'second', 'third']) {
    await saveProfile(call, password, 'direct');
    directories.push(fleet.profiles.folder('p1'));
    await call('profiles.delete', { ids: ['p1'] });
  }
  const [, second, first] = await call('profiles.deleted');
  await call('profiles.undelete', { ids: [first.key] });
  await expect(call('profiles.undelete', { ids: [second.key] })).rejects.toThrow('--as');
  await expect(call('profiles.undelete', { ids: [second.key, 'p1'], as: 'p2' })).rejects.toThrow('one profile');
  await call('profiles.undelete', { ids: [second.key], as: 'p2' });
  await call('profiles.undelete', { ids: ['p1'], as: 'p3' });
  await call('profiles.save', { id: 'p3', tags: ['edited'] });

  const ids = ['p1', 'p2', 'p3'];
  expect(ids.flatMap((id) => fleet.secretsOf(id))).toEqual(['first', 'second', 'third']);
  expect(ids.map((id) => fleet.profiles.folder(id))).toEqual(directories);
  expect(ids.map((id) => fleet.profiles.get(id).accounts[0].profile_id)).toEqual(ids);
});

test('a new id is no way around an unsettled write', async () => {
  const { call, store } = await startFleet();
  const { accounts } = await saveProfile(call, 'first');
  store.ledger.add(writeOf(accounts[0], { actor: 'agent', outcome: 'unknown', status: null }));
  await call('profiles.delete', { ids: ['p1'] });
  await expect(call('profiles.undelete', { ids: ['p1'], as: 'p2' })).rejects.toThrow('unsettled');
  expect(await call('profiles.undelete', { ids: ['p1'] })).toEqual({ count: 1 });
});
