import type { Api } from '#shared/api/client';
import { hostOf } from '#shared/domains';
import type { Settings } from '#shared/settings';
import { LOOPBACK } from './loopback';
import { startGeminiFake } from './model/gemini';
import type { ModelServer } from './model/server';
import { ECHO_URL, type PracticeProxy, startPracticeProxy } from './proxy';
import { practiceScript } from './script';
import { type PracticeSite, startPracticeSite } from './site';
import { TWO_STEP } from './site/accounts';
import { DELETE_CAMPAIGN, PAUSE_CAMPAIGN, SPEND_CHECK } from './tasks';

/** The name of the saved read-only task. */
export const PRACTICE_TASK = SPEND_CHECK.name;
const PRACTICE_MODEL = 'gemini-practice-scripted';
const WATCHABLE_PACE_MS = 700;

const REGIONS = {
  US: { timezone: 'America/New_York', locale: 'en-US' },
  DE: { timezone: 'Europe/Berlin', locale: 'de-DE' },
};
type Region = keyof typeof REGIONS;

interface PracticeAccount {
  label: string;
  region: Region;
  exit: Region;
  signedInAs: string | null;
}

const ACCOUNTS: PracticeAccount[] = [
  { label: 'ads-us-01', region: 'US', exit: 'US', signedInAs: 'ads-us-01' },
  { label: 'ads-us-02', region: 'US', exit: 'US', signedInAs: 'ads-us-02' },
  { label: 'ads-de-01', region: 'DE', exit: 'DE', signedInAs: 'ads-de-01' },
  // Each of these has one thing wrong with it.
  { label: 'ads-us-03', region: 'US', exit: 'US', signedInAs: 'ads-us-30' },
  { label: 'ads-de-02', region: 'DE', exit: 'US', signedInAs: 'ads-de-02' },
  { label: TWO_STEP.username, region: 'US', exit: 'US', signedInAs: null },
];

export interface PracticeServers {
  site: PracticeSite;
  proxies: Record<Region, PracticeProxy>;
  model: ModelServer;
  close(): Promise<void>;
}

/** `paceMs` is how long the scripted model takes over a turn. */
export async function startPracticeServers({ paceMs = WATCHABLE_PACE_MS } = {}): Promise<PracticeServers> {
  const site = await startPracticeSite();
  const common = { password: 'exit-Pr4ctice-pass', resolve: site.resolve };
  const [US, DE, model] = await Promise.all([
    startPracticeProxy({ ...common, protocol: 'http', username: 'practice-us', country: 'US', ip: '198.51.100.24' }),
    startPracticeProxy({ ...common, protocol: 'socks5', username: 'practice-de', country: 'DE', ip: '203.0.113.57' }),
    startGeminiFake(practiceScript(site, paceMs)),
  ]);
  return {
    site,
    proxies: { US, DE },
    model,
    async close() {
      await Promise.all([US.close(), DE.close(), model.close(), site.close()]);
    },
  };
}

async function addAccount(api: Api, { site, proxies }: PracticeServers, account: PracticeAccount): Promise<void> {
  const { label, region, exit, signedInAs } = account;
  const id = label.replace('ads', 'practice');
  const totp = label === TWO_STEP.username ? TWO_STEP.secret : null;
  await api.call('profiles.save', {
    id,
    proxy: proxies[exit].url,
    region,
    ...REGIONS[region],
    // The scripted model's clicks are positions at this size.
    viewport: { width: 1440, height: 900 },
    tags: ['practice', region.toLowerCase()],
    accounts: [{ site_id: site.definition.id, label, username: label, password: site.password, totp }],
  });
  if (!signedInAs) return;
  const { expires: _never, ...cookie } = site.sessionCookie(signedInAs);
  const exported = [{ ...cookie, sameSite: 'lax', hostOnly: true, session: true }];
  await api.call('cookies.import', { profile_id: id, source: { text: JSON.stringify(exported) } });
}

async function fill(api: Api, servers: PracticeServers, settings: Settings): Promise<void> {
  await api.call('sites.save', { site: servers.site.definition });
  for (const account of ACCOUNTS) await addAccount(api, servers, account);
  for (const contract of [SPEND_CHECK, PAUSE_CAMPAIGN, DELETE_CAMPAIGN]) {
    await api.call('tasks.save', { name: contract.name, contract });
  }
  const values = {
    'egress.url': ECHO_URL,
    'gemini.base_url': servers.model.url,
    'gemini.api_key': 'practice-key-that-opens-nothing',
    'model.id': PRACTICE_MODEL,
    // Last, because it marks the workspace as filled.
    'model.prices': { ...settings['model.prices'], [PRACTICE_MODEL]: { input: 0, output: 0, cached: 0 } },
  };
  for (const [key, value] of Object.entries(values)) await api.call('settings.set', { key, value });
}

async function followPorts(api: Api, servers: PracticeServers, settings: Settings): Promise<void> {
  const { rows } = await api.call('proxies.list', { limit: 100_000 });
  for (const { upstream, url } of Object.values(servers.proxies)) {
    const stored = rows.find(({ host, username }) => host === upstream.host && username === upstream.username);
    if (stored && stored.port !== upstream.port) await api.call('proxies.update', { id: stored.id, proxy: url });
  }
  if (hostOf(settings['gemini.base_url'] ?? '') === LOOPBACK) {
    await api.call('settings.set', { key: 'gemini.base_url', value: servers.model.url });
  }
}

/** Fills a new practice workspace. In one that was filled before, it changes only the servers' ports. */
export async function seedPractice(api: Api, servers: PracticeServers): Promise<void> {
  const settings = await api.call('settings.get', {});
  await followPorts(api, servers, settings);
  if (!(PRACTICE_MODEL in settings['model.prices'])) await fill(api, servers, settings);
}
