import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Settings } from '#shared/settings';
import { connectInProcess } from '../../electron/api/dispatcher';
import { profileHandlers } from '../../electron/api/profile-handlers';
import { openFleet } from '../../electron/profiles/fleet';
import { openStore } from '../../electron/store/store';
import { keychain, createTempDirectory } from './scratch';

export const ADS = { id: 'ads', domains: ['ads.test'], home: 'https://ads.test/', account: { selector: '#me' } };
export const SEED = 'JBSWY3DPEHPK3PXP';

/** The fleet and its API on a data folder, without browsers or runs. */
export async function startFleet({
  folder = createTempDirectory(),
  chain = keychain,
  sites = [ADS],
  settings = {},
} = {}) {
  const files = createTempDirectory();
  const store = openStore(folder);
  onTestFinished(() => store.close());
  if (chain) await store.vault.unlockBy(chain);
  const fleet = openFleet(store);
  for (const site of sites) fleet.sites.save(site);
  const open = new Set();
  const handlers = profileHandlers(fleet, {
    store,
    settings: { read: () => Settings.parse({ 'egress.url': 'http://127.0.0.1:9/', ...settings }), write() {} },
    isOpen: (id) => open.has(id),
    busy: () => open.size > 0,
  });
  const client = { caller: 'cli', environment: {}, attended: false, closed: new AbortController().signal };
  const api = connectInProcess(handlers, client);
  const call = (name, input = {}, options) => api.call(name, input, options);
  const path = (name) => join(files, name);
  return {
    folder,
    store,
    fleet,
    open,
    call,
    path,
    file(name, content) {
      writeFileSync(path(name), content);
      return { path: path(name) };
    },
    importText: (text, more = {}, options) => call('profiles.import', { source: { text }, ...more }, options),
  };
}

export function manyAccounts(amount) {
  const rows = Array.from({ length: amount }, (_, n) =>
    [
      `shop-${n}`,
      `http://user${n}:proxy-pw-${n}@px.test:${1000 + n}`,
      ['US', 'DE', 'JP'][n % 3],
      `team${n % 10}`,
      'ads',
      `client ${n}`,
      `pw-${n}`,
    ].join(),
  );
  return ['id,proxy,region,tags,site,account,password', ...rows].join('\n');
}

export const check = (name, state = 'verified', observed = 'seen') => ({
  name,
  state,
  expected: 'wanted',
  observed,
  at: 1,
});
export const allVerified = () => ['profile', 'proxy', 'domain', 'session', 'account'].map((name) => check(name));
