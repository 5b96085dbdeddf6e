/** @module-tag long */
// The files in fixtures/format-1-files were written by the command line of commit 2f07078, whose browser had signed in
// to the routes of support/token-site. Only the files of the profile directory that hold the sign-in were kept.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE } from '../support/cli';
import { startModel } from '../support/model-fakes/index';
import { createTempDirectory } from '../support/scratch';
import { slot, startShop } from '../support/shop';
import { getReportedTokens, TOKEN_ROUTES } from '../support/token-site';
import { done, outcomeOf, startOwner } from '../support/workspace';

const FIXTURE_DIRECTORY = join(import.meta.dirname, '..', 'fixtures', 'format-1-files');
const getFixturePath = (name) => join(FIXTURE_DIRECTORY, name);

/** Chromium limits a cookie's lifetime to 400 days. After this time the persistent cookie must not be sent. */
const COOKIE_EXPIRY_TIME = Date.parse('2028-02-13T21:00:01Z');
/** A backup of that version holds the cookies, and the local storage of the origin that was open at close. */
const BACKED_UP_TOKENS = {
  sessionCookie: 'ana',
  persistentCookie: Date.now() < COOKIE_EXPIRY_TIME ? 'persistent-cookie-token' : '',
  localStorage: 'local-storage-token',
};
const ALL_TOKENS = { ...BACKED_UP_TOKENS, indexedDb: 'indexed-db-token', secondOrigin: 'second-origin-token' };

async function startSite() {
  const shop = await startShop({
    ...TOKEN_ROUTES,
    '/': '<form method="post" action="/save"><button class="slot">Save</button></form>',
    'POST /save': '<main><dl><dt>Orders</dt><dd>3</dd></dl></main>',
  });
  const proxy = await startPracticeProxy({
    protocol: 'http',
    username: 'exit',
    password: 'proxy-Pass-77',
    country: 'US',
    ip: '198.51.100.7',
    resolve: (host) => (host.endsWith('.test') ? shop.port : null),
  });
  onTestFinished(() => Promise.all([proxy.close(), shop.close()]));
  return { shop, proxy };
}

async function openDataDirectory(dataDirectory) {
  const owner = await startOwner(dataDirectory, {}, { keychain: null });
  onTestFinished(() => owner.close());
  return { api: owner.connect(), close: owner.close };
}

/** Runs a routine on `p1` through the test's proxy, and returns the tokens that the site received. */
async function readTokens(api, { shop, proxy }) {
  const { rows } = await api.call('proxies.list', {});
  await api.call('proxies.update', { id: rows[0].id, proxy: proxy.url });
  shop.requests.length = 0;
  const { run_ids: ids } = await api.call('runs.start', {
    contract: {
      task_goal: 'Report the tokens',
      allowed_domains: ['shop.test', 'id.test'],
      routine: {
        steps: [{ action: { kind: 'navigate', url: 'http://shop.test/read' } }],
      },
    },
    selection: { profile_ids: ['p1'] },
  });
  await api.call('runs.wait', { ids });
  expect(outcomeOf(await api.call('runs.get', { id: ids[0] }))).toBe('succeeded');
  return getReportedTokens(shop);
}

test('a released data directory is still signed in, at the first start and after a restart', async () => {
  const site = await startSite();
  const dataDirectory = createTempDirectory();
  cpSync(getFixturePath('data'), dataDirectory, { recursive: true });
  for (const runCount of [1, 2]) {
    const { api, close } = await openDataDirectory(dataDirectory);
    await api.call('vault.unlock', { passphrase: PASSPHRASE });
    expect((await api.call('runs.list', {})).total).toBe(runCount);
    expect(await readTokens(api, site)).toEqual(ALL_TOKENS);
    for (const name of ['audit.jsonl', 'audit.html'])
      expect(await api.call('audit.check', { path: getFixturePath(name) })).toMatchObject({ fault: null, writes: 1 });
    await close();
  }
});

test('a released backup is restored with its history, secrets and sign-in', async () => {
  const site = await startSite();
  const { api } = await openDataDirectory(createTempDirectory());
  const backup = { path: getFixturePath('fleet.belay-backup'), passphrase: PASSPHRASE };
  expect(await api.call('backup.restore', backup)).toMatchObject({ profiles: 1, runs: 1 });
  expect((await api.call('profiles.get', { id: 'p1' })).accounts).toMatchObject([{ label: 'ana', has_password: true }]);
  const [run] = (await api.call('runs.list', {})).rows;
  expect(run).toMatchObject({ status: 'succeeded', output: { orders: 3 } });
  expect(await api.call('attachments.get', { hash: run.screenshot })).toMatch(/^iVBORw0KGgo/);
  expect(await readTokens(api, site)).toMatchObject(BACKED_UP_TOKENS);
});

test.for([4])('the data directory and the backup of format %i are still signed in', async (format) => {
  const site = await startSite();
  const dataDirectory = createTempDirectory();
  cpSync(join(FIXTURE_DIRECTORY, '..', `format-${format}`), dataDirectory, { recursive: true });
  const { api: originalApi } = await openDataDirectory(dataDirectory);
  await originalApi.call('vault.unlock', { passphrase: PASSPHRASE });
  const { api: restoredApi } = await openDataDirectory(createTempDirectory());
  await restoredApi.call('backup.restore', { path: join(dataDirectory, 'fleet.belay-backup'), passphrase: PASSPHRASE });
  const { sessionCookie, localStorage, indexedDb } = ALL_TOKENS;
  for (const api of [originalApi, restoredApi])
    expect(await readTokens(api, site)).toMatchObject({ sessionCookie, localStorage, indexedDb });
});

test('released site, task, routine and audit files work on the command line', async () => {
  const { shop, proxy } = await startSite();
  const model = await startModel('gemini', ({ index }) => (index ? done({ orders: 3 }) : { click: slot(0) }));
  const cli = commandLine({ env: model.environment });
  onTestFinished(() => Promise.all([cli.close(), model.close()]));
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', getFixturePath('site.json')]);
  await cli.ok(['import', cli.write('accounts.csv', `id,proxy,region,account\np1,${proxy.url},US,ana`)]);
  await cli.ok(['cookies', 'import', 'p1', cli.write('cookies.txt', 'shop.test\tFALSE\t/\tFALSE\t0\tsid\tana')]);
  for (const name of ['task.json', 'routine.json']) {
    const { runs } = await cli.ok(['run', getFixturePath(name), '--profile', 'p1']);
    expect(runs).toMatchObject([{ status: 'succeeded', output: { orders: 3 } }]);
  }
  expect(shop.writes.map(({ path }) => path)).toEqual(['/save', '/save']);
  for (const name of ['audit.jsonl', 'audit.html'])
    expect(await cli.ok(['audit', 'check', getFixturePath(name)])).toMatchObject({ fault: null, runs: 1, writes: 1 });
});
