/** @module-tag long */
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getLatestTime, timesAfter } from '../../electron/runs/schedules/timing';
import { createClock, HOUR } from '../support/clock';
import { createTempDirectory } from '../support/scratch';
import { fail } from '../support/shop';
import { POLL_OPTIONS, startOwner, workspace, WRITING } from '../support/workspace';

const DAY = 24 * HOUR;
const TASK = { ...WRITING, task_goal: 'Press the button', allowed_domains: ['shop.test'] };
const TIMES = { pause: 'every day at 23:00', enable: 'every day at 8:00' };

const waitUntilIdle = (owner) => expect.poll(() => owner.busy(), { ...POLL_OPTIONS, interval: 2 }).toBe(false);

/** A site with the buttons `pause` and `enable`, and a schedule for each of `names`. It is noon on 4 January. */
async function startCampaignSchedules(names = Object.keys(TIMES)) {
  const w = await workspace({
    routes: {
      '/': Object.keys(TIMES)
        .map((name) => `<form method="post" action="/${name}"><button class="slot">${name}</button></form>`)
        .join(''),
    },
    site: { requests: names.map((name) => ({ match: `POST http://shop.test/${name}`, is: 'submit_form' })) },
  });
  const clock = createClock('2027-01-04T12:00Z');
  const call = (name, input = {}) => w.owner.connect().call(name, input);
  async function reopenAt(time) {
    await w.owner.close();
    clock.sleep((Date.parse(`2027-${time}Z`) - clock.now()) / HOUR);
    w.owner = await startOwner(w.folder, {}, { clock });
    w.api = w.owner.connect();
    await clock.waitForTimer();
  }
  await w.owner.close();
  w.owner = await startOwner(w.folder, {}, { clock });
  w.api = w.owner.connect();
  for (const name of names) {
    const target = { element: { role: 'button', name, tag: 'button' } };
    const contract = { ...TASK, routine: { steps: [{ action: { kind: 'click', target } }] } };
    await call('tasks.save', { name, contract });
    await call('schedules.add', { task: name, when: TIMES[name], timezone: 'UTC', selection: { tags: ['all'] } });
  }
  return {
    w,
    clock,
    call,
    reopenAt,
    /** Oldest first. */
    listRuns: () => w.owner.store.log.select('ORDER BY number'),
    listWrites: (account = 'ana') => w.shop.writes.filter((write) => write.account === account).map(({ path }) => path),
    async resume(runs) {
      await call('runs.resume', { ids: runs.map(({ id }) => id) });
      await waitUntilIdle(w.owner);
    },
  };
}

test('catching up leaves every account as the latest missed time would have', async () => {
  const { w, reopenAt, listWrites } = await startCampaignSchedules();
  await w.addProfile('p2', 'ben');
  await reopenAt('01-07T02:00');
  await waitUntilIdle(w.owner);
  for (const account of ['ana', 'ben']) expect(listWrites(account)).toEqual(['/enable', '/pause']);
});

test('a daily write that waited three days for a sign-in is sent once', async () => {
  const { w, call, reopenAt, listRuns, listWrites, resume } = await startCampaignSchedules(['enable']);
  w.shop.signedInAs = null;
  for (const day of [5, 6, 7]) {
    await reopenAt(`01-0${day}T08:00`);
    await waitUntilIdle(w.owner);
  }
  const [first, second, third] = listRuns();
  expect([first, second, third]).toMatchObject([
    { status: 'cancelled', detail: expect.stringContaining(`Superseded by ${second.id}`) },
    { status: 'cancelled', detail: expect.stringContaining(`Superseded by ${third.id}`) },
    { reason: 'login_prompt' },
  ]);
  expect((await call('schedules.list')).rows[0].firings.at(-1).summary).toContain('superseded 1 run');
  w.shop.signedInAs = undefined;
  await resume([third]);
  await call('batches.rerun', { id: first.batch_id });
  await waitUntilIdle(w.owner);
  expect(listWrites()).toEqual(['/enable']);
});

test('queued runs are superseded, also across a restart, and the rest keep the order of their times', async () => {
  const { w, call, clock, reopenAt, listRuns, listWrites } = await startCampaignSchedules();
  await call('live.open', { profile_id: 'p1' });
  await clock.run(36);
  expect(listRuns().map(({ task_name, status }) => `${task_name} ${status}`)).toEqual([
    'pause cancelled',
    'enable queued',
    'pause queued',
  ]);
  await reopenAt('01-06T09:00');
  await waitUntilIdle(w.owner);
  expect(listWrites()).toEqual(['/pause', '/enable']);
});

test('a time is not skipped for a running batch when another schedule has fired since', async () => {
  const { w, clock, listRuns, listWrites } = await startCampaignSchedules();
  const page = w.shop.routes['/'];
  const response = Promise.withResolvers();
  w.shop.routes['/'] = () => response.promise;
  await clock.run(36);
  expect(listRuns().map(({ status }) => status)).toEqual(['running', 'queued', 'queued']);
  response.resolve(page);
  await waitUntilIdle(w.owner);
  expect(listWrites()).toEqual(['/pause', '/enable', '/pause']);
});

test('stopped runs that are resumed together write in the order of their times', async () => {
  const { w, reopenAt, listRuns, listWrites, resume } = await startCampaignSchedules();
  w.shop.signedInAs = null;
  await reopenAt('01-07T02:00');
  await waitUntilIdle(w.owner);
  w.shop.signedInAs = undefined;
  await resume(listRuns().toReversed());
  expect(listWrites()).toEqual(['/enable', '/pause']);
});

test('a run that is resumed after a later one has written stops once, and runs if it is resumed again', async () => {
  const { w, reopenAt, listRuns, listWrites, resume } = await startCampaignSchedules();
  w.shop.signedInAs = null;
  await reopenAt('01-07T02:00');
  await waitUntilIdle(w.owner);
  w.shop.signedInAs = undefined;
  const [enable, pause] = listRuns();
  await resume([pause]);
  await resume([enable]);
  expect(listWrites()).toEqual(['/pause']);
  expect(listRuns()[0]).toMatchObject({ reason: 'superseded', detail: expect.stringContaining(pause.id) });
  await resume([enable]);
  expect(listWrites()).toEqual(['/pause', '/enable']);
});

test('a run that may have written stays in review when its schedule fires again', async () => {
  const { w, reopenAt, listRuns, listWrites } = await startCampaignSchedules(['enable']);
  w.shop.routes['POST /enable'] = fail(502);
  for (const day of [5, 6]) {
    await reopenAt(`01-0${day}T08:00`);
    await waitUntilIdle(w.owner);
  }
  expect(listRuns().map(({ reason }) => reason)).toEqual(Array(2).fill('state_changing_action_uncertain'));
  expect(listWrites()).toEqual(['/enable']);
});

test('over any schedules and downtimes, the waiting runs are those of the latest times, in their order', async () => {
  const dailyHours = fc.uniqueArray(fc.integer({ min: 0, max: 23 }), { minLength: 2, maxLength: 3 });
  const downtimes = fc.array(fc.integer({ min: 1, max: 24 * 9 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(dailyHours, downtimes, async (hours, downtimeHours) => {
    const [dataDirectory, clock] = [createTempDirectory(), createClock('2027-01-04T00:30Z')];
    const startTime = clock.now();
    // Without a browser each run stops before it writes.
    const options = { clock, environment: { BELAY_BROWSER: `${dataDirectory}/no-browser` } };
    let owner = await startOwner(dataDirectory, {}, options);
    try {
      const api = owner.connect();
      await api.call('profiles.save', { id: 'p1', proxy: 'direct' });
      for (const hour of hours) {
        const task = `hour ${hour}`;
        await api.call('tasks.save', {
          name: task,
          contract: { ...TASK, account_label: null, routine: { steps: [] } },
        });
        const selection = { profile_ids: ['p1'] };
        await api.call('schedules.add', { task, when: `0 ${hour} * * *`, timezone: 'UTC', selection });
      }
      for (const downtime of downtimeHours) {
        await owner.close();
        clock.sleep(downtime);
        owner = await startOwner(dataDirectory, {}, options);
        await clock.waitForTimer();
        await waitUntilIdle(owner);
        const expected = hours
          .map((hour) => ({ hour, time: clock.now() - ((clock.now() - hour * HOUR) % DAY) }))
          .filter(({ time }) => time > startTime)
          .toSorted((a, b) => a.time - b.time);
        const { log, database } = owner.store;
        expect(log.withStatus('needs_review').map(({ task_name }) => task_name)).toEqual(
          expected.map(({ hour }) => `hour ${hour}`),
        );
        const dueTimes = database.all('SELECT due_at FROM batches ORDER BY rowid').map(({ due_at }) => due_at);
        expect(dueTimes).toEqual([...new Set(dueTimes)].toSorted((a, b) => a - b));
        expect(dueTimes.slice(dueTimes.length - expected.length)).toEqual(expected.map(({ time }) => time));
      }
    } finally {
      await owner.close();
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 15 });
});

test('the latest time of a pattern is the one that stepping through it gives, across clock changes', async () => {
  const patterns = fc.constantFrom('30 1 * * *', '30 2 * * *', '*/20 * * * *', '0 */2 * * *', '0 8,17 * * 1-5');
  const starts = fc.constantFrom('2027-03-13T20:00Z', '2027-11-06T20:00Z');
  const property = fc.property(patterns, starts, fc.nat(60), (cron, start, quarterHours) => {
    const timing = { cron, timezone: 'America/New_York' };
    const times = timesAfter(timing, Date.parse(start), 50);
    const now = times[0] + (quarterHours * HOUR) / 4;
    expect(getLatestTime(timing, times[0], now)).toBe(times.findLast((time) => time <= now));
  });
  await fc.assert(property, { seed: 13, numRuns: 60 });
});
