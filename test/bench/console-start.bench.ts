import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../../electron/cli/connection';
import { keyFromPassphrase } from '../../electron/store/passphrase';
import { cleanEnvironment } from '../support/cli';
import { cpuOf, familyOf } from '../support/processes';
import { createTempDirectory } from '../support/scratch';
import { accountTable, copyOfWorkspace, PASSPHRASE } from './console-data';
import { median, report } from './report';

const ROOT = join(import.meta.dirname, '..', '..');
const SWITCHES = ['--no-sandbox', '--password-store=basic', '--disable-background-networking', '--disable-gpu'];
const IDLE_SECONDS = 10;
let large;

beforeAll(async () => {
  large = await copyOfWorkspace(10_000);
});
afterAll(() => rmSync(large, { recursive: true, maxRetries: 5 }));

/** Node reads extra certificates at every start, which would slow each baseline and flatter each ratio. */
const plainEnvironment = () => ({ ...cleanEnvironment(), NODE_EXTRA_CA_CERTS: undefined });

function launch(app, folder, ...switches) {
  const display = Object.entries(process.env).filter(([name]) => /^(DISPLAY|XAUTHORITY)$/.test(name));
  return spawn(process.execPath, [app, ...SWITCHES, ...switches], {
    env: {
      ...plainEnvironment(),
      ...Object.fromEntries(display),
      BELAY_DATA_DIR: folder,
      BELAY_PASSPHRASE: PASSPHRASE,
    },
  });
}

async function end(child) {
  child.kill();
  await once(child, 'exit');
}

/** Runs `work` beside a console that has no debugger. */
async function withConsole(folder, work) {
  const child = launch(ROOT, folder);
  try {
    let owner;
    const reach = async () => (owner = await connect(folder, { caller: 'cli', attended: false, environment: {} }));
    await expect.poll(reach, { timeout: 60_000 }).toBeDefined();
    await work(owner.api, child.pid);
  } finally {
    await end(child);
  }
}

/** From the spawn to the page's largest paint. The debugger attaches only afterwards, since it would slow both sides. */
async function timeStart(app, folder, usable) {
  const start = Date.now();
  const child = launch(app, folder, '--remote-debugging-port=0');
  let printed = '';
  child.stderr.on('data', (text) => (printed += text));
  try {
    await expect.poll(() => printed, { timeout: 60_000 }).toMatch(/ws:\/\/\S+/);
    await sleep(2000);
    const browser = await chromium.connectOverCDP(/ws:\/\/\S+/.exec(printed)[0]);
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    await page.locator(usable).waitFor();
    const painted = await page.evaluate(
      () =>
        new Promise((resolve) => {
          new PerformanceObserver((list) =>
            resolve(performance.timeOrigin + list.getEntries().at(-1).startTime),
          ).observe({ type: 'largest-contentful-paint', buffered: true });
        }),
    );
    await browser.close();
    return painted - start;
  } finally {
    await end(child);
  }
}

test('start to a usable window', async () => {
  const empty = join(createTempDirectory(), 'empty.cjs');
  writeFileSync(
    empty,
    `const { app, BrowserWindow } = require('electron');
    app.setPath('userData', __dirname);
    app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 800 }).loadURL('data:text/html,<h1>Empty</h1>'));`,
  );
  const [own, bare] = [[], []];
  for (let round = 0; round < 7; round++) {
    own.push(await timeStart(ROOT, large, 'main h1'));
    bare.push(await timeStart(empty, large, 'h1'));
  }
  report({
    measure: 'Start to a usable window with 10,000 accounts, opening the vault by passphrase',
    belay: median(own),
    baseline: median(bare),
    unit: 'ms',
    baselineName: 'an empty Electron window',
    target: '2x, aim 1.3x',
  });
  const start = performance.now();
  await keyFromPassphrase(PASSPHRASE, Buffer.alloc(16));
  const belay = performance.now() - start;
  report({ measure: 'Of that, deriving the key, which a machine with a keychain skips', belay, unit: 'ms' });
});

/** The command as a package has it. In a checkout it first looks for changed sources. */
function installedCommand() {
  const folder = createTempDirectory();
  for (const part of ['package.json', 'scripts/belay.mjs', 'scripts/setup', 'out/cli'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true });
  return join(folder, 'scripts', 'belay.mjs');
}

function compareListing(folder, size, rounds, target) {
  const command = installedCommand();
  const empty = join(createTempDirectory(), 'empty.mjs');
  writeFileSync(empty, '');
  const options = { env: { ...plainEnvironment(), BELAY_DATA_DIR: folder }, maxBuffer: 2 ** 26 };
  const run = (...args) => {
    const start = performance.now();
    const printed = execFileSync('node', args, options);
    return { taken: performance.now() - start, lines: String(printed).split('\n').length - 1 };
  };
  const runs = Array.from({ length: rounds }, () => [run(command, 'profile', 'list'), run(empty)]);
  expect(runs[0][0].lines).toBe(size + 1);
  report({
    measure: `belay profile list with an owner running, ${size.toLocaleString('en')} profiles`,
    belay: median(runs.map(([own]) => own.taken)),
    baseline: median(runs.map(([, bare]) => bare.taken)),
    unit: 'ms',
    baselineName: 'an empty Node',
    target,
  });
}

test('listing profiles from the command line', async () => {
  const folder = createTempDirectory();
  await withConsole(folder, async (api) => {
    await api.call('sites.save', { site: { id: 'shop', domains: ['shop.test'], home: 'https://shop.test/' } });
    await api.call('profiles.import', { source: { text: accountTable(100) } });
    await sleep(2000);
    compareListing(folder, 100, 25, '3x, aim 2x');
  });
});

test('an idle console, and then listing all its profiles', () =>
  withConsole(large, async (_, pid) => {
    await sleep(8000);
    const family = familyOf(pid);
    const used = () => family.reduce((sum, member) => sum + cpuOf(member), 0);
    const before = used();
    await sleep(IDLE_SECONDS * 1000);
    report({
      measure: `An idle console with 10,000 accounts, all its processes, over ${IDLE_SECONDS} s`,
      belay: used() - before,
      unit: 'ms of CPU',
      target: 'none measurable',
    });
    compareListing(large, 10_000, 5, '3x, aim 2x');
  }));
