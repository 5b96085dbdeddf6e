import { rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY, addBatch, loggedRun } from '../support/history';
import { accountTable, BY_CPU, copyOfWorkspace, openUnlocked, TASKS, UNIT } from './console-data';
import { percentile, report } from './report';

const ROUNDS = 100;
const owners = [];

beforeAll(async () => {
  for (const size of [10_000, 1000]) {
    const owner = await openUnlocked(await copyOfWorkspace(size));
    const [batch] = (await owner.api.call('batches.list', { limit: 1 })).rows;
    owners.push({ ...owner, size, batch });
  }
  expect(owners[0].store.database.number('SELECT count(*) FROM events')).toBeGreaterThanOrEqual(1_000_000);
});

afterAll(async () => {
  for (const { close, store } of owners) await close().then(() => rmSync(store.folder, { recursive: true }));
});

const cpuTime = () => Object.values(process.cpuUsage()).reduce((sum, part) => sum + part) / 1000;
const clock = BY_CPU ? cpuTime : () => performance.now();

/** The 95th percentile of each size, taking turns so that both meet the same noise. The reply is copied as for a window. */
async function compare(measure, name, inputOf, before = () => {}) {
  const times = owners.map(() => []);
  for (let round = -2; round < ROUNDS; round++) {
    for (const [index, owner] of owners.entries()) {
      before(owner);
      await setImmediate();
      const start = clock();
      structuredClone(await owner.api.call(name, inputOf(owner, Math.abs(round))));
      if (round >= 0) times[index].push(clock() - start);
    }
  }
  const [belay, baseline] = times.map((taken) => percentile(taken, 0.95));
  report({
    measure: `API: ${measure}`,
    belay,
    baseline,
    unit: UNIT,
    baselineName: 'a tenth of the data',
    target: '100 ms, 2x',
  });
}

const week = () => ({ from: Date.now() - 20 * DAY, to: Date.now() - 13 * DAY });
const SORTS = ['profile', 'account', 'site', 'proxy', 'region', 'health', 'checked'];
const CASES = {
  status: ['app.status', () => ({})],
  profiles: ['accounts.list', () => ({})],
  'profiles, sorted': [
    'accounts.list',
    (_, round) => ({ sort: SORTS[round % SORTS.length], descending: round % 2 === 0 }),
  ],
  'profiles, by tag': ['accounts.list', (_, round) => ({ tag: `team-${round % 10}` })],
  'profiles, searched': ['accounts.list', (_, round) => ({ search: `client-${round % 10}` })],
  tags: ['profiles.tags', () => ({})],
  sites: ['sites.list', () => ({})],
  proxies: ['proxies.list', () => ({})],
  review: ['review.incidents', () => ({ limit: 50 })],
  questions: ['questions.list', () => ({})],
  batches: ['batches.list', () => ({})],
  history: ['runs.list', () => ({})],
  'history, scrolled to the middle': ['runs.list', ({ size }) => ({ offset: size * 2 })],
  'history, by status': ['runs.list', (_, round) => ({ statuses: [round % 2 ? 'succeeded' : 'needs_review'] })],
  'history, by task and status': ['runs.list', () => ({ task_name: TASKS[0], statuses: ['succeeded'] })],
  'history, by days': ['runs.list', week],
  'history, by days and status': ['runs.list', () => ({ ...week(), statuses: ['succeeded'] })],
  'search, a common word as it is typed': [
    'runs.list',
    (_, round) => ({ search: 'dashboard'.slice(0, 1 + (round % 9)) }),
  ],
  'search, an account': ['runs.list', (_, round) => ({ search: `shop-client-${100 + round}` })],
  'search, Japanese': ['runs.list', () => ({ search: '請求書' })],
  'search, with filters': [
    'runs.list',
    () => ({ search: 'monthly report', statuses: ['succeeded'], task_name: TASKS[0] }),
  ],
  trends: ['history.trends', () => ({ days: 90 })],
};

test.each(Object.entries(CASES))('%s', (measure, [name, inputOf]) => compare(measure, name, inputOf));

test('results of a batch on every account, while its runs change', async () => {
  for (const owner of owners) {
    const accounts = (await owner.api.call('accounts.list', { limit: owner.size })).rows;
    const batch = addBatch(owner.store, owner.batch.task_name);
    const runs = owner.store.database.transaction(() =>
      accounts.map(({ account }) => loggedRun(owner.store, batch, account)),
    );
    Object.assign(owner, { running: batch, runs });
    await owner.api.call('runs.list', { search: 'index everything' });
  }
  await compare(
    'results of a running batch',
    'batches.get',
    ({ running, size }, round) => ({ id: running.id, offset: Math.floor((round / ROUNDS) * (size - 200)), limit: 200 }),
    ({ runs }) => runs.shift().start().see().act().report({ spend: 1 }).end(),
  );
});

test('a tenth of the accounts stopped on an approval', async () => {
  for (const { runs, size } of owners) {
    const asked = {
      kind: 'approval',
      profile_id: 'shop-1',
      account_label: null,
      url: 'https://shop.test/',
      asked_at: 1,
    };
    for (const run of runs.splice(0, size / 10)) {
      const question = { ...asked, id: run.id, run_id: run.id, binding: run.id, title: 'Pay the invoice', detail: '' };
      run.start().add({ type: 'question_asked', question }).stop('approval_required');
    }
  }
  await compare('status, with 1,000 unanswered approvals', 'app.status', () => ({}));
  await compare('every question, with 1,000 unanswered approvals', 'questions.list', () => ({}));
});

test('importing 10,000 rows', async () => {
  const text = accountTable(10_000, 'new');
  let longest = 0;
  let last = clock();
  const tick = () => {
    longest = Math.max(longest, clock() - last);
    last = clock();
  };
  const timer = setInterval(tick, 1);
  expect(await owners[1].api.call('profiles.import', { source: { text } })).toMatchObject({ applied: true });
  clearInterval(timer);
  tick();
  report({ measure: 'API: longest event-loop gap while importing 10,000 rows', belay: longest, unit: UNIT });
});

test('purging an account', async () => {
  const start = clock();
  expect((await owners[0].api.call('history.purge', { account: 'shop-client-5' })).runs).toBeGreaterThan(0);
  report({ measure: 'API: purging one account, with the rewrite of the database', belay: clock() - start, unit: UNIT });
});
