import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../../electron/cli/connection';
import { launchConsole } from '../support/console';
import { accountTable, BY_CPU, copyOfWorkspace, PASSPHRASE, TASKS, UNIT } from './console-data';
import { percentile, report } from './report';

const ROUNDS = 24;
const folders = [];

beforeAll(async () => {
  for (const size of [10_000, 1000]) folders.push(await copyOfWorkspace(size));
});
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, maxRetries: 5 })));

/** Runs in the page: acts on a control, and times until a frame is drawn in which `shown` holds something new. */
async function timeInPage({ control, text, value, scroll, shown }) {
  const contents = () => document.querySelector(shown)?.textContent;
  const before = contents();
  const target = [...document.querySelectorAll(control)].find((one) => !text || one.textContent.startsWith(text));
  const changed = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (contents() && contents() !== before) resolve(observer.disconnect());
    });
    observer.observe(document.body, { childList: true, subtree: true, characterData: true });
    setTimeout(() => reject(new Error(`${shown} did not change after ${control} ${text ?? value ?? ''}.`)), 15_000);
  });
  const start = performance.now();
  if (scroll !== undefined) target.scrollTop = scroll * (target.scrollHeight - target.clientHeight);
  else if (value === undefined) target.click();
  else {
    Reflect.set(Object.getPrototypeOf(target), 'value', value, target);
    target.dispatchEvent(new Event(target.matches('select') ? 'change' : 'input', { bubbles: true }));
  }
  await changed;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** Of the main process and the page together. Drawing, which a graphics card would do, is left out. */
const cpuTimeOf = ({ app }) =>
  app.evaluate(({ app: electron }) =>
    electron
      .getAppMetrics()
      .filter(({ type }) => type === 'Browser' || type === 'Tab')
      .reduce((sum, { cpu }) => sum + cpu.cumulativeCPUUsage * 1000, 0),
  );

const rowsOf = (label) => `[role=grid][aria-label="${label}"] [role=rowgroup]:has([role=gridcell] strong)`;
const screen = (id, shown) => ({ control: `[data-screen=${id}]`, shown });
const tab = (text, shown) => ({ control: '[role=tab]', text, shown });
const [ACCOUNTS, RUNS, RESULTS] = ['Accounts', 'Runs', 'Results'].map(rowsOf);
const SETTINGS = screen('settings', 'main .page');
const HISTORY = screen('history', RUNS);
const PROFILES = screen('profiles', ACCOUNTS);
const TASK_LIST = screen('tasks', rowsOf('Saved tasks'));
const BATCHES = tab('Batches', rowsOf('Batches'));
const NEWEST_BATCH = { control: '.table-row', shown: RESULTS };
const search = (value, shown) => ({ control: 'input[type=search]', value, shown });
const choose = (nth, value, shown) => ({ control: `.toolbar .field:nth-child(${nth}) select`, value, shown });
const SORTS = ['Region', 'Proxy', 'Health', 'Account'];

/** For each measure: the way there, and the actions of a round, of which the last is timed. */
const CASES = {
  'open Review': [[], () => [SETTINGS, screen('review', rowsOf('Incidents'))]],
  'open Profiles': [[], () => [SETTINGS, PROFILES]],
  'open Batches': [[], () => [SETTINGS, TASK_LIST, BATCHES]],
  "open a batch's results": [[], () => [SETTINGS, TASK_LIST, BATCHES, NEWEST_BATCH]],
  'open History': [[], () => [SETTINGS, HISTORY]],
  'open a run': [[], () => [SETTINGS, HISTORY, { control: '.table-row', shown: '[role=grid][aria-label=Steps]' }]],
  'open Trends': [[], () => [SETTINGS, HISTORY, tab('Trends', '.trends')]],
  'sort Profiles': [
    [PROFILES],
    (round) => [{ control: '[role=columnheader] button', text: SORTS[(round >> 1) % 4], shown: ACCOUNTS }],
  ],
  'search Profiles': [[PROFILES], (round) => [search(`client-${1 + (round % 9)}`, ACCOUNTS)]],
  'filter History': [[HISTORY], (round) => [choose(3, TASKS[(round + 1) % 4], RUNS)]],
  'search History': [
    [HISTORY],
    (round) => [search(['請求書 captcha', 'dashb', 'shop-client-7', 'signed out'][round % 4], RUNS)],
  ],
};

describe('in the window', () => {
  const windows = [];
  beforeAll(async () => {
    for (const folder of folders) {
      const ui = await launchConsole(folder, { BELAY_PASSPHRASE: PASSPHRASE });
      await ui.page.getByRole('navigation').waitFor();
      const { api } = await connect(folder, { caller: 'cli', attended: false, environment: {} });
      windows.push({ ...ui, api, act: (action) => ui.page.evaluate(timeInPage, action) });
    }
  });
  afterAll(() => Promise.all(windows.map((ui) => ui.close())));

  async function compare(measure, way, actionsOf, before = async () => {}) {
    const times = windows.map(() => []);
    for (const ui of windows) {
      await ui.page.reload();
      await ui.page.getByRole('heading', { level: 1 }).waitFor();
      for (const action of way) await ui.act(action);
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, ui] of windows.entries()) {
        await before(ui);
        const actions = actionsOf(round);
        for (const action of actions.slice(0, -1)) await ui.act(action);
        const used = BY_CPU && (await cpuTimeOf(ui));
        const taken = await ui.act(actions.at(-1));
        times[index].push(BY_CPU ? (await cpuTimeOf(ui)) - used : taken);
      }
    }
    const [belay, baseline] = times.map((taken) => percentile(taken, 0.95));
    report({
      measure: `Window: ${measure}`,
      belay,
      baseline,
      unit: UNIT,
      baselineName: 'a tenth of the data',
      target: '100 ms, 2x',
    });
  }

  test.each(Object.entries(CASES))('%s', (measure, [way, actionsOf]) => compare(measure, way, actionsOf));

  test('results of a batch on every account, while its runs change', async () => {
    for (const ui of windows) {
      const [{ id }] = (await ui.api.call('batches.list', { limit: 1 })).rows;
      ui.stopped = (await ui.api.call('batches.get', { id, statuses: ['needs_review'] })).rows;
    }
    await compare(
      'jump through the results of a changing batch',
      [TASK_LIST, BATCHES, NEWEST_BATCH],
      (round) => [{ control: '[role=grid]', scroll: (0.4 + round * 0.37) % 1, shown: RESULTS }],
      ({ api, stopped }) => api.call('runs.close', { ids: [stopped.pop().id], as: 'failed' }),
    );
  });

  test('importing 10,000 rows', async () => {
    const { page, api, act } = windows[1];
    await act(SETTINGS);
    await act(PROFILES);
    const watching = page.evaluate(async () => {
      let longest = 0;
      for (let last = performance.now(); !window.imported; last = performance.now()) {
        await new Promise(requestAnimationFrame);
        longest = Math.max(longest, performance.now() - last);
      }
      return longest;
    });
    expect(await api.call('profiles.import', { source: { text: accountTable(10_000, 'new') } })).toMatchObject({
      applied: true,
    });
    await page.locator('[aria-rowcount="11001"]').waitFor();
    await page.evaluate(() => (window.imported = true));
    report({ measure: 'Window: longest frame while importing 10,000 rows', belay: await watching, unit: 'ms' });
  });
});
