import { cpSync, rmSync, writeFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fail, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, workspace, WRITING } from '../support/workspace';

const REPORT = {
  '/': '<a class="slot" href="/report">Report</a>',
  '/report': '<main><h1>Report</h1><p>Spend today: $1,204.50</p></main>',
};

test('a run makes all five checks before the model is called, and confirms its result on the page', async () => {
  const w = await workspace({ routes: REPORT, steps: [{ click: slot(0) }, done({ spend: 1204.5 })] });
  const run = await w.run({ output: { spend: 'number' }, success: { url_contains: '/report' } });

  expect(outcomeOf(run)).toBe('succeeded');
  expect(run.output).toEqual({ spend: 1204.5 });
  expect(run.evidence.spend.url).toBe('http://shop.test/report');
  const beforeModel = run.events.filter(({ seq }) => seq < eventsOf(run, 'model_replied')[0].seq);
  const checks = beforeModel.flatMap((event) => event.checks ?? []).map(({ name, state }) => `${name} ${state}`);
  expect(checks.toSorted()).toEqual(
    ['account', 'domain', 'profile', 'proxy', 'session'].map((name) => `${name} verified`),
  );
  expect(w.shop.requests.every(({ remotePort }) => w.proxy.carried(remotePort))).toBe(true);
  expect(new Set(w.proxy.seen.map(({ host }) => host))).toEqual(new Set(['echo.practice.test', 'shop.test']));
});

test('a value that no page showed, or a silent model, is not a success until a person accepts it', async () => {
  const w = await workspace({ routes: REPORT, steps: [{ click: slot(0) }, done({ spend: 120 })] });
  const invented = await w.run({ output: { spend: 'number' } });
  expect(invented).toMatchObject({ reason: 'result_unconfirmed', output: { spend: 120 } });
  await w.api.call('runs.close', { ids: [invented.id], as: 'accepted' });
  expect((await w.wait(invented.id)).status).toBe('succeeded');

  w.steps = [{ text: 'All done!' }, done()];
  expect((await w.run()).status).toBe('succeeded');
  w.steps = [{ text: 'All done!' }, { text: 'As I said.' }];
  expect((await w.run()).reason).toBe('result_unconfirmed');
});

test('a wrong account stops the run before any model call, even when its name only starts the same', async () => {
  const w = await workspace();
  w.shop.signedInAs = 'ana0';
  const run = await w.run();
  expect(run.review).toMatchObject({
    reason: 'unexpected_account',
    expected_account: 'ana',
    observed_account: 'ana0',
    proxy_region: 'US',
  });
  expect(await w.api.call('attachments.get', { hash: run.review.screenshot })).toMatch(/^iVBOR/);
  expect(w.turns).toEqual([]);

  w.shop.signedInAs = undefined;
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
});

test('an account that changes in mid-run stops it before the model sees the page', async () => {
  const w = await workspace({ routes: REPORT });
  w.steps = () => {
    w.shop.signedInAs = 'bo';
    return { click: slot(0) };
  };
  expect((await w.run()).reason).toBe('unexpected_account');
  expect(w.turns).toHaveLength(1);
});

test('a wrong region, or a pinned address that moved, stops the run before any request to the site', async () => {
  const w = await workspace();
  w.proxy.setExit({ ip: '203.0.113.9', country: 'DE' });
  expect((await w.run()).reason).toBe('proxy_region_mismatch');

  w.proxy.setExit({ ip: '198.51.100.8', country: 'US' });
  const { proxy } = await w.api.call('profiles.get', { id: 'p1' });
  await w.api.call('proxies.update', { id: proxy.id, pinned_ip: '198.51.100.7' });
  expect((await w.run()).reason).toBe('proxy_region_mismatch');
  expect(w.shop.requests).toEqual([]);
});

test.each([
  ['read-only', {}],
  ['writing', WRITING],
])(
  'a proxy that dies under a %s task is named as the cause, and the run resumes once it is back',
  async (_, contract) => {
    const w = await workspace({ routes: REPORT, protocol: 'socks5' });
    w.steps = async () => {
      await w.proxy.stop();
      return { click: slot(0) };
    };
    const run = await w.run(contract);
    expect(run.reason).toBe('proxy_unverified');
    expect(w.shop.requests.map(({ path }) => path)).not.toContain('/report');

    await w.proxy.start();
    w.steps = [{ click: slot(0) }];
    expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
    expect(w.shop.requests.every(({ remotePort }) => w.proxy.carried(remotePort))).toBe(true);
  },
);

test('session and dated cookies survive a restart, and so does signing out', async () => {
  const setting = (cookies) => (_, response) => {
    response.setHeader('set-cookie', cookies);
    return '<main>Done</main>';
  };
  const routes = {
    '/in': setting(['short=1', 'long=2; Max-Age=9999']),
    '/out': setting(['short=; Max-Age=0', 'long=; Max-Age=0']),
  };
  const w = await workspace({ routes });
  await w.run({ start_url: 'http://shop.test/in' });
  await w.restart();
  await w.run({ start_url: 'http://shop.test/out' });
  expect(w.shop.requests.at(-1).headers.cookie.split('; ').toSorted()).toEqual(['long=2', 'short=1', 'sid=ana']);
  await w.restart();
  await w.run();
  expect(w.shop.requests.at(-1).headers.cookie).toBe('sid=ana');
});

const STORAGE_ROUTES = {
  '/store': '<main>Stored</main><script>localStorage.token = location.hash.slice(1)</script>',
  '/clear': '<main>Cleared</main><script>localStorage.clear()</script>',
  '/show': `<main>Shown</main><script>fetch('/seen?' + localStorage.token).then((response) => response.text())</script>`,
};

test('a page that empties its own local storage does not stop the run', async () => {
  const w = await workspace({ routes: STORAGE_ROUTES });
  await w.run({ start_url: 'http://shop.test/store#first' });
  expect(outcomeOf(await w.run({ start_url: 'http://shop.test/clear' }))).toBe('succeeded');
  expect(outcomeOf(await w.run({ start_url: 'http://shop.test/show' }))).toBe('succeeded');
  expect(w.shop.requests.findLast(({ path }) => path === '/seen').query).toBe('?undefined');
});

test.for([
  ['/store#second', '?second'],
  ['/clear', '?undefined'],
])('the change to local storage by %s survives a close at which the browser loses it', async ([path, expected]) => {
  const w = await workspace({ routes: STORAGE_ROUTES });
  await w.run({ start_url: 'http://shop.test/store#first' });
  await w.restart();
  const [profileName] = readdirSync(join(w.folder, 'profiles'));
  const storageDirectory = join(w.folder, 'profiles', profileName, 'Encrypted');
  const snapshotDirectory = join(w.folder, 'storage-snapshot');
  cpSync(storageDirectory, snapshotDirectory, { recursive: true });
  await w.run({ start_url: `http://shop.test${path}` });
  await w.restart();
  rmSync(storageDirectory, { recursive: true });
  cpSync(snapshotDirectory, storageDirectory, { recursive: true });

  expect(outcomeOf(await w.run({ start_url: 'http://shop.test/show' }))).toBe('succeeded');
  expect(w.shop.requests.findLast((request) => request.path === '/seen').query).toBe(expected);
});

test("another profile's folder, another browser product and wiped site storage each stop the run", async () => {
  const w = await workspace({ routes: { '/remember': '<main>Kept</main><script>localStorage.token = "t"</script>' } });
  await w.run({ start_url: 'http://shop.test/remember' });
  const folder = join(w.folder, 'profiles', readdirSync(join(w.folder, 'profiles'))[0]);

  rmSync(join(folder, 'Encrypted'), { recursive: true });
  expect((await w.run()).reason).toBe('storage_mismatch');

  const requests = w.shop.requests.length;
  w.owner.store.database.run("UPDATE browsers SET record = json_set(record, '$.product', 'Another Browser')");
  await w.restart();
  expect(outcomeOf(await w.run())).toMatch(/^profile_mismatch: .*Another Browser/);
  writeFileSync(join(folder, 'Belay Profile'), 'of another profile');
  expect(outcomeOf(await w.run())).toMatch(/^profile_mismatch: .*is not the folder of p1/);
  expect(w.shop.requests).toHaveLength(requests);
});

test('a read that fails is retried by refresh and then by rebuild, each with a reason why that is safe', async () => {
  let failures = 2;
  const w = await workspace({
    routes: { '/': (seen, response) => (failures-- > 0 ? fail(503)(seen, response) : '<main>Fine</main>') },
  });
  const run = await w.run();
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'recovery_decision')).toMatchObject([
    {
      decision: 'refresh',
      profile_id: 'p1',
      proxy_region_checked: 'US',
      reason: expect.stringContaining('safe because'),
    },
    { decision: 'rebuild' },
  ]);

  failures = Infinity;
  expect((await w.run(WRITING)).review).toMatchObject({ reason: 'recovery_exhausted', recovery_attempts: 0 });
});

test('profiles can be verified without a task', async () => {
  const w = await workspace();
  await w.addProfile('p2', 'bo', { cookie: 'cy' });
  await w.addProfile('p3', 'di', { cookie: null });
  const results = await w.api.call('profiles.verify', { selection: { tags: ['all'] } });
  expect(results.map(({ reason }) => reason)).toEqual([null, 'unexpected_account', 'login_prompt']);
  expect(results[0].checks).toHaveLength(5);
  expect((await w.api.call('profiles.get', { id: 'p2' })).accounts[0].checks.account).toMatchObject({
    state: 'mismatch',
    observed: 'cy',
  });
});
