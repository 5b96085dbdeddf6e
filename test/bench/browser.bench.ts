import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../electron/browser/discover';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { testCertificate } from '../support/certificates';
import { launchPlainChromium } from '../support/plain-chromium';
import { browsersOn, familyOf, memoryOf } from '../support/processes';
import { createTempDirectory } from '../support/scratch';
import { slot } from '../support/shop';
import { outcomeOf, POLL_OPTIONS, workspace } from '../support/workspace';
import { median, report } from './report';

const VIEWPORT = { width: 1440, height: 900 };
const CONCURRENCY = 4;
const ACCOUNTS = Number(process.env.BENCH_ACCOUNTS ?? 100);

const DOT = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==',
  'base64',
);

const rows = Array.from({ length: 30 }, (_, index) => `<tr><td>Campaign ${index}<td>Active<td>$${index * 11}.50`).join(
  '',
);
const PAGES = {
  '/': `<a class="slot" href="/reports">Reports</a><main><h1>Overview</h1><table>${rows}</table></main>`,
  '/reports':
    '<form action="/search"><input class="slot" name="q" aria-label="Campaign"><button class="slot">Search</button></form>',
  '/search': `<a class="slot" href="/campaign">Winter sale</a><main><h1>Results</h1><table>${rows}</table></main>`,
  '/campaign': ({ account }) =>
    `<main><h1>Winter sale</h1><dl><dt>Spend today<dd id="spend">$${account.slice(1)}.50</dl></main>`,
};

/** A workspace with that many profiles, behind a proxy without a login: with one, Playwright would intercept requests too. */
async function fleetOf(size, routes, tls?) {
  const w = await workspace({ routes, tls, settings: { concurrency: CONCURRENCY, 'cost.daily_usd': 1000 } });
  if (tls) {
    const value = join(createTempDirectory(), 'site.pem');
    writeFileSync(value, tls.cert);
    await w.api.call('settings.set', { key: 'tls.certificates', value });
  }
  const resolve = (host) => (host === 'shop.test' ? w.shop.port : null);
  const proxy = await startPracticeProxy({ protocol: 'http', country: 'US', ip: '198.51.100.7', resolve });
  onTestFinished(() => proxy.close());
  const ids = Array.from({ length: size }, (_, index) => `f${100 + index}`);
  for (const id of ids) await w.addProfile(id, id, { profile: { proxy: proxy.url } });
  return Object.assign(w, { ids, plainProxy: { server: proxy.url } });
}

async function signedIn(context, id) {
  await context.addCookies([{ name: 'sid', value: id, url: 'http://shop.test/' }]);
  return context.pages()[0] ?? context.newPage();
}

/** A profile with Playwright's defaults. Its directory is beside Belay's, which are encrypted. */
async function openBare(w, id) {
  const directory = join(w.folder, 'profiles', `bare-${id}`);
  const options = { executablePath: (await findBrowser(null)).executable, proxy: w.plainProxy, viewport: VIEWPORT };
  const page = await signedIn(await chromium.launchPersistentContext(directory, options), id);
  await page.goto(w.home);
  return page;
}

async function timed(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

test('a five-step routine on many accounts', async () => {
  const w = await fleetOf(ACCOUNTS, PAGES);
  const on = (role, name, tag, more = {}) => ({ target: { element: { role, name, tag, ...more } } });
  const actions = [
    { kind: 'click', ...on('link', 'Reports', 'a') },
    { kind: 'type', ...on('textbox', 'Campaign', 'input'), text: 'winter' },
    { kind: 'click', ...on('button', 'Search', 'button') },
    { kind: 'click', ...on('link', 'Winter sale', 'a') },
    { kind: 'read', ...on('definition', '', 'dd', { label: 'Spend today' }), name: 'spend', as: 'number' },
  ];
  const contract = { output: { spend: 'number' }, routine: { steps: actions.map((action) => ({ action })) } };
  async function withBelay(profile_ids) {
    const runs = await w.api.call('runs.wait', { ids: await w.start(contract, { selection: { profile_ids } }) });
    expect(runs.map((run) => run.output?.spend ?? outcomeOf(run))).toEqual(
      profile_ids.map((id) => Number(`${id.slice(1)}.5`)),
    );
  }
  const bare = (id) => async () => {
    const page = await openBare(w, id);
    await page.getByRole('link', { name: 'Reports' }).click();
    await page.getByRole('textbox', { name: 'Campaign' }).fill('winter');
    await page.getByRole('button', { name: 'Search' }).click();
    await page.getByRole('link', { name: 'Winter sale' }).click();
    expect(await page.locator('#spend').textContent()).toBe(`$${id.slice(1)}.50`);
    await page.context().close();
  };
  // Creates the profile directories, so that neither side pays for that.
  await new PQueue({ concurrency: CONCURRENCY }).addAll(w.ids.map(bare));
  await w.api.call('profiles.verify', { selection: { profile_ids: w.ids } });

  // In alternating halves, so that a change in the machine's load falls on both.
  const delay = monitorEventLoopDelay({ resolution: 1 });
  const seconds = { belay: 0, bare: 0 };
  let delayP99 = 0;
  for (const half of [w.ids.slice(0, ACCOUNTS / 2), w.ids.slice(ACCOUNTS / 2)]) {
    delay.enable();
    seconds.belay += await timed(() => withBelay(half));
    delay.disable();
    delayP99 = Math.max(delayP99, delay.percentile(99) / 1e6);
    delay.reset();
    seconds.bare += await timed(() => new PQueue({ concurrency: CONCURRENCY }).addAll(half.map(bare)));
  }
  report({
    measure: `Five-step routine on ${ACCOUNTS} accounts`,
    belay: seconds.belay,
    unit: 's',
    baseline: seconds.bare,
    baselineName: 'bare Playwright',
    target: '≤ 1.5x',
  });
  report({ measure: 'Event-loop delay during it, 99th percentile', belay: delayP99, unit: 'ms', target: '≤ 50 ms' });
});

test.runIf(process.platform === 'linux')('memory per open profile', async () => {
  const w = await fleetOf(8, PAGES);
  async function perProfile() {
    await sleep(3000);
    const browsers = browsersOn(w.folder).filter(({ command }) => !command.includes('--type='));
    expect(browsers).toHaveLength(8);
    return browsers.flatMap(({ pid }) => familyOf(pid)).reduce((sum, pid) => sum + memoryOf(pid), 0) / 8;
  }
  for (const profile_id of w.ids) await w.api.call('live.open', { profile_id });
  const belay = await perProfile();
  for (const profile_id of w.ids) await w.api.call('live.close', { profile_id });
  const pages = [];
  for (const id of w.ids) pages.push(await openBare(w, id));
  const baseline = await perProfile();
  await Promise.all(pages.map((page) => page.context().close()));
  report({
    measure: 'Memory (PSS) per open profile, 8 open',
    belay,
    unit: 'MB',
    baseline,
    baselineName: "Playwright's defaults",
    target: '≤ 0.8x',
  });
});

test.each(['https', 'http'])('a page of 200 requests over %s', async (scheme) => {
  const LOADS = 15;
  // Not SVG: each of those is a document, and Chromium slows down as they pile up, with or without Belay.
  const image = (name) => `<img width="9" src="/dot.png?${name}">`;
  const times = [];
  const routes = {
    '/heavy': () =>
      `<main>Gallery${Array.from({ length: 200 }, () => image(crypto.randomUUID())).join('')}</main><script>onload = () => fetch('/took?' + performance.now())</script>`,
    '/dot.png': (_, response) => void response.setHeader('content-type', 'image/png').end(DOT),
    '/took': ({ query }) => String(times.push(Number(query.slice(1)))),
  };
  const w = await fleetOf(1, routes, scheme === 'https' ? testCertificate(['shop.test']) : undefined);
  const url = `${w.home}heavy`;
  const steps = Array.from({ length: LOADS }, () => ({ action: { kind: 'navigate', url } }));
  const measured = { belay: [], bare: [] };
  for (let round = 0; round < 2; round++) {
    expect(outcomeOf(await w.run({ routine: { steps } }, { selection: { profile_ids: w.ids } }))).toBe('succeeded');
    measured.belay.push(...times.splice(0));
    await expect.poll(() => browsersOn(w.folder), POLL_OPTIONS).toEqual([]);
    const page = await openBare(w, w.ids[0]);
    for (let load = 0; load < LOADS; load++) await Promise.all([page.waitForResponse(/took/), page.goto(url)]);
    await page.context().close();
    measured.bare.push(...times.splice(0));
  }
  expect(measured.belay).toHaveLength(2 * LOADS);
  report({
    measure: `Load of a 200-request page over ${scheme}`,
    belay: median(measured.belay),
    unit: 'ms',
    baseline: median(measured.bare),
    baselineName: 'same proxy, no gate or gateway',
    target: '≤ 1.5x',
  });
});

test('the live view, with four other runs going', async () => {
  const w = await fleetOf(CONCURRENCY, {
    '/': '<button class="slot" onclick="this.textContent++">1</button>',
    '/moving':
      '<main style="animation: move 2s linear infinite alternate">Moving</main><style>@keyframes move { to { left: 900px } }</style>',
    '/still':
      '<main>Still</main><script>onmousedown = () => document.body.style.background = `hsl(${Math.random() * 360} 80% 50%)`</script>',
  });
  // A model that takes a second over each turn.
  w.steps = () => sleep(1000, { click: slot(0) });
  const ids = await w.start({ limits: { max_steps: 2000, max_cost_usd: 100 } }, { selection: { profile_ids: w.ids } });
  await expect.poll(() => w.turns.length, POLL_OPTIONS).toBeGreaterThan(8);

  let onFrame = () => {};
  async function measure({ open, mouse }) {
    await open('http://shop.test/moving');
    await sleep(1000);
    let frames = 0;
    onFrame = () => frames++;
    const seconds = await timed(() => sleep(6000));
    const perSecond = frames / seconds;
    await open('http://shop.test/still');
    await sleep(1000);
    const latencies = [];
    for (let click = 0; click < 30; click++) {
      latencies.push(
        1000 * (await timed(() => Promise.all([new Promise((resolve) => (onFrame = resolve)), mouse('down')]))),
      );
      await mouse('up');
      await sleep(200);
    }
    return { perSecond, latency: median(latencies) };
  }

  const input = (value) => w.api.call('live.input', { profile_id: 'p1', input: value });
  await w.api.call('live.open', { profile_id: 'p1' });
  const unsubscribe = w.api.subscribe('live.frames', { profile_id: 'p1', size: 'full' }, () => onFrame());
  const belay = await measure({
    open: (url) => input({ kind: 'navigate', url }),
    mouse: (phase) => input({ kind: 'mouse', phase, x: 900, y: 600, button: 'left' }),
  });
  unsubscribe();
  await w.api.call('live.close', { profile_id: 'p1' });

  await using browser = await launchPlainChromium();
  const page = await signedIn(await browser.newContext({ proxy: w.plainProxy, viewport: VIEWPORT }), 'ana');
  const cdp = await page.context().newCDPSession(page);
  cdp.on('Page.screencastFrame', ({ sessionId }) => {
    onFrame();
    cdp.send('Page.screencastFrameAck', { sessionId }).catch(() => {});
  });
  await cdp.send('Page.startScreencast', { format: 'jpeg', quality: 75 });
  await page.mouse.move(900, 600);
  const bare = await measure({ open: (url) => page.goto(url), mouse: (phase) => page.mouse[phase]() });
  expect((await w.api.call('runs.list', { statuses: ['running'] })).total).toBe(CONCURRENCY);
  await w.api.call('runs.cancel', { ids });

  const baselineName = 'bare screencast';
  report({
    measure: 'Live view, frames a second',
    belay: belay.perSecond,
    unit: 'fps',
    baseline: bare.perSecond,
    baselineName,
    target: '≥ 0.8x',
  });
  report({
    measure: 'Live view, input to frame',
    belay: belay.latency,
    unit: 'ms',
    baseline: bare.latency,
    baselineName,
    target: '≤ 1.25x',
  });
});
