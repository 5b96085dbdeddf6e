import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../electron/store/database';
import { MIGRATIONS } from '../../electron/store/migrations';
import { createClock } from '../support/clock';
import { createTempDirectory } from '../support/scratch';
import { POLL_OPTIONS, startOwner, workspace } from '../support/workspace';

const TASK = { task_goal: 'Look', allowed_domains: ['shop.test'], routine: { steps: [] } };

/** An owner with no browser, so that each run stops at once. */
async function scheduled(start, when, timezone = 'America/New_York') {
  const [folder, clock] = [createTempDirectory(), createClock(start)];
  const environment = { BELAY_BROWSER: `${folder}/no-browser` };
  let owner;
  const s = {
    clock,
    call: (name, input = {}) => owner.connect().call(name, input),
    open: async (mode = 'serve') => (owner = await startOwner(folder, {}, { clock, environment, mode })),
    close: () => owner.close(),
    run: (hours) =>
      clock.run(hours, async () => {
        if (owner.busy()) await expect.poll(owner.busy, POLL_OPTIONS).toBe(false);
      }),
    async firings() {
      const [{ firings }] = (await s.call('schedules.list')).rows;
      return firings
        .toReversed()
        .map(({ due_at, outcome }) => `${new Date(due_at).toISOString().slice(5, 16)} ${outcome}`);
    },
  };
  await s.open();
  onTestFinished(s.close);
  for (const id of ['p1', 'p2']) await s.call('profiles.save', { id, proxy: 'direct' });
  await s.call('tasks.save', { name: 'Look', contract: { ...TASK, account_label: null } });
  const { id } = await s.call('schedules.add', {
    task: 'Look',
    when,
    timezone,
    selection: { profile_ids: ['p1', 'p2'] },
  });
  return { ...s, id };
}

test('a time that the spring clock change skips still fires once that day', async () => {
  const s = await scheduled('2027-03-13T07:00Z', 'every day at 2:30');
  await s.run(48);
  expect(await s.firings()).toEqual(['03-13T07:30 on_time', '03-14T07:00 on_time', '03-15T06:30 on_time']);
});

test('a time that the autumn clock change repeats fires once that day', async () => {
  const s = await scheduled('2027-11-06T05:00Z', 'every day at 1:30');
  await s.run(50);
  expect(await s.firings()).toEqual(['11-06T05:30 on_time', '11-07T05:30 on_time', '11-08T06:30 on_time']);
});

test('after a sleep, one batch catches up and the other times show as missed', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.run(0.5);
  s.clock.sleep(3 * 24 + 3);
  await s.run(22);
  expect(await s.firings()).toEqual(['01-04T08:00 missed', '01-07T08:00 caught_up', '01-08T08:00 on_time']);
  expect((await s.call('schedules.list')).rows[0].firings.at(-1).summary).toContain('Missed 3 times');
  expect((await s.call('batches.list')).total).toBe(2);
});

test('a restart catches up once, and neither a command’s owner nor a clock set back fires again', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.close();
  s.clock.sleep(3);
  await s.open('on_demand');
  expect(await s.call('schedules.list')).toMatchObject({ firing: false, rows: [{ firings: [] }] });
  expect(s.clock.timers.size).toBe(0);
  for (const hours of [0, -3]) {
    await s.close();
    s.clock.sleep(hours);
    await s.open();
    await s.run(2);
  }
  expect(await s.firings()).toEqual(['01-04T08:00 caught_up']);
});

test.each([
  ['ahead', 'at a start', 365],
  ['ahead', 'while running', 365],
  ['behind', 'at a start', -365],
  ['behind', 'while running', -365],
])('after a clock a year %s %s, each real time fires once', async (_, moment, days) => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.run(2);
  for (const hours of [days * 24, -days * 24]) {
    if (moment === 'at a start') await s.close();
    s.clock.sleep(hours);
    if (moment === 'at a start') await s.open();
    await s.run(0.1);
  }
  expect((await s.call('schedules.list')).rows[0].next[0]).toBe(Date.parse('2027-01-05T08:00Z'));
  await s.run(24);
  const [{ firings }] = (await s.call('schedules.list')).rows;
  const realFirings = firings.filter(({ due_at, batch_id }) => batch_id && new Date(due_at).getUTCFullYear() === 2027);
  expect(realFirings.map(({ due_at }) => new Date(due_at).getUTCDate())).toEqual([5, 4]);
});

test('a clock that returns does not catch up on a time from before the schedule was added', async () => {
  const s = await scheduled('2027-01-04T09:00Z', 'every day at 8', 'UTC');
  await s.run(0.1);
  for (const hours of [-365 * 24, 365 * 24]) {
    s.clock.sleep(hours);
    await s.run(0.1);
  }
  expect(await s.firings()).toEqual([]);
});

test('a time that a clock far ahead has fired still fires when it really comes', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'the 1st of the month at 6:00', 'UTC');
  await s.run(0.1);
  for (const days of [90, -90, 30, 30, 30]) {
    s.clock.sleep(days * 24);
    await s.run(0.1);
  }
  expect((await s.firings()).filter((firing) => firing.endsWith('caught_up'))).toEqual(
    ['04', '02', '03', '04'].map((month) => `${month}-01T06:00 caught_up`),
  );
});

test('a schedule moved to an hour that has passed waits for the next day, and keeps its past times', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.run(2);
  await expect(s.call('schedules.move', { id: s.id, when: 'soonish' })).rejects.toThrow('soonish');
  await s.call('schedules.move', { id: s.id, when: 'every day at 6' });
  await s.run(24);
  expect(await s.firings()).toEqual(['01-04T08:00 on_time', '01-05T06:00 on_time']);
});

test('a profile that has been deleted does not keep the others from running', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.call('profiles.delete', { ids: ['p1'] });
  await s.run(2);
  expect((await s.call('runs.list')).rows).toMatchObject([{ profile_id: 'p2' }]);
});

test('a schedule that is off sets no timer and makes up for nothing, and one without its task says so', async () => {
  const s = await scheduled('2027-01-04T07:00Z', 'every day at 8', 'UTC');
  await s.run(0.1);
  await s.call('schedules.switch', { id: s.id, enabled: false });
  await expect.poll(() => s.clock.timers.size, POLL_OPTIONS).toBe(0);
  s.clock.sleep(48);
  await s.call('schedules.switch', { id: s.id, enabled: true });
  const add = { task: 'Look', when: 'hourly', timezone: 'UTC' };
  await expect(s.call('schedules.add', add)).rejects.toThrow('Say what to run the task on');
  await s.call('tasks.delete', { id: 'Look' });
  await s.run(2);
  expect(await s.firings()).toEqual(['01-06T08:00 failed']);
});

test('batches do not overlap, and each is summed up with what changed and what was saved', async () => {
  const page = Promise.withResolvers();
  let orders = 3;
  const w = await workspace({
    routes: { '/': () => page.promise.then(() => `<main><p>Orders: ${orders}</p></main>`) },
  });
  await w.owner.close();
  const clock = createClock('2027-01-04T07:30Z');
  w.owner = await startOwner(w.folder, {}, { clock });
  const api = w.owner.connect();
  const news = [];
  w.owner.scheduleNews.on('summary', ({ title, summary }) => news.push(`${title}: ${summary}`));
  const target = { element: { role: 'paragraph', name: '', tag: 'p', label: 'Orders' } };
  const routine = { model_cost_usd: 0.25, steps: [{ action: { kind: 'read', name: 'orders', as: 'number', target } }] };
  await api.call('tasks.save', { name: 'Count', contract: { ...TASK, output: { orders: 'number' }, routine } });
  await api.call('schedules.add', { task: 'Count', when: 'hourly', timezone: 'UTC', selection: { tags: ['all'] } });

  await clock.run(2);
  page.resolve(null);
  await expect.poll(() => news, POLL_OPTIONS).toEqual(['Count: 1 succeeded; $0.25 of model cost saved.']);
  orders = 4;
  await clock.run(1);
  await expect.poll(() => news[1], POLL_OPTIONS).toContain('1 changed since the last batch');
  const [{ firings }] = (await api.call('schedules.list', {})).rows;
  expect(firings.map(({ outcome }) => outcome)).toEqual(['on_time', 'skipped', 'on_time']);
});

test('a batch of format 3 keeps its schedule, so that a later firing can supersede its runs', () => {
  const path = `${createTempDirectory()}/belay.db`;
  const oldDatabase = new Database(path, MIGRATIONS.slice(0, 3));
  oldDatabase.connection.exec(`
    INSERT INTO batches (id, task_name, contract, created_at) VALUES ('scheduled', 'Look', '{}', 1), ('manual', 'Look', '{}', 2);
    INSERT INTO schedule_firings VALUES ('daily', 8, 'on_time', 'scheduled', ''), ('daily', 9, 'missed', NULL, 'Missed')`);
  oldDatabase.close();
  const database = new Database(path);
  onTestFinished(() => database.close());
  expect(database.all('SELECT id, schedule_id, due_at FROM batches ORDER BY rowid')).toEqual([
    { id: 'scheduled', schedule_id: 'daily', due_at: 8 },
    { id: 'manual', schedule_id: null, due_at: null },
  ]);
});
