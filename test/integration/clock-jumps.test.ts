import { cpSync, existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { addClockReading, createClockEvidence, getConfirmedAge } from '#shared/util/clock-evidence';
import { secretName } from '../../electron/profiles/draft';
import { openFleet } from '../../electron/profiles/fleet';
import { DAY, historyWorkspace } from '../support/history';
import { createTempDirectory } from '../support/scratch';
import { outcomeOf, startOwner, workspace } from '../support/workspace';

const START_TIME = Date.parse('2027-01-04T12:00Z');
const EVERYTHING = ['run', 'screenshot', 'profile'];
const setDay = (day) => vi.setSystemTime(START_TIME + day * DAY);
afterEach(() => vi.useRealTimers());

/**
 * A workspace of day 0 in which, on `recordDay`, a run ended and a profile was deleted. `startOn` is a short start, as
 * for one command, with no uptime in between, and returns what is left after it.
 */
async function createWorkspace(recordDay = 0) {
  setDay(0);
  const dataDirectory = createTempDirectory();
  const { api, store, run, ana, close } = await historyWorkspace(dataDirectory);
  setDay(recordDay);
  const screenshot = store.attachments.put(Buffer.from('page'));
  const { id } = run(ana).start().see({ screenshot }).end();
  const profileDirectory = openFleet(store).profiles.folder('p-ben');
  mkdirSync(profileDirectory, { recursive: true });
  await api.call('profiles.delete', { ids: ['p-ben'] });
  await close();
  return async function startOn(day) {
    setDay(day);
    const owner = await startOwner(dataDirectory, { 'retention.run_days': 120 }, { mode: 'on_demand' });
    try {
      await owner.connect().call('history.trim', {});
      const isRestorable = (await owner.connect().call('profiles.deleted', {})).length > 0;
      await expect.poll(() => owner.store.database.number('SELECT count(*) FROM deleted_profiles')).toBe(+isRestorable);
      expect(existsSync(profileDirectory)).toBe(isRestorable);
      const parts = [owner.store.log.find(id), owner.store.attachments.stat(screenshot), isRestorable];
      return EVERYTHING.filter((_, index) => parts[index]);
    } finally {
      await owner.close();
    }
  };
}

test.each([
  ['a year ahead', [365, 1]],
  ['a year ahead, for several starts', [365, 365.5, 366, 367, 3]],
  ['ahead twice, by different amounts', [365, 730, 1]],
  ['ahead again after a correction', [365, 1, 375, 2, 385, 3]],
  ['two days ahead, on the sixth day', [1, 2, 3, 4, 5, 8, 6]],
  ['a year behind', [-365, 1]],
])('a clock that is %s removes nothing', async (_, days) => {
  const startOn = await createWorkspace();
  for (const day of days) expect(await startOn(day)).toEqual(EVERYTHING);
});

test('what was recorded while the clock was behind is as old as the correction', async () => {
  const startOn = await createWorkspace(-365);
  for (const day of [1, 4, 7, 10]) expect(await startOn(day)).toEqual(EVERYTHING);
  for (const day of [13, 16]) await startOn(day);
  expect(await startOn(19)).toEqual(['run', 'screenshot']);
});

test('a profile that was deleted while the clock was ahead is not kept for that long', async () => {
  const startOn = await createWorkspace(365);
  for (const day of [1, 4, 7, 10, 13, 16]) await startOn(day);
  expect(await startOn(19)).toEqual(['run', 'screenshot']);
});

test('after a year off, everything expires once the clock has held for seven days', async () => {
  const startOn = await createWorkspace();
  for (const day of [365, 368, 371]) expect(await startOn(day)).toEqual(EVERYTHING);
  expect(await startOn(372)).toEqual([]);
});

test('retention works for one short command a week', async () => {
  const startOn = await createWorkspace();
  const removalWeeks = {};
  for (let week = 1; week <= 22; week++) {
    const kept = await startOn(week * 7 + 0.01);
    for (const name of EVERYTHING) if (!kept.includes(name)) removalWeeks[name] ??= week;
  }
  expect(removalWeeks).toEqual({ profile: 4, screenshot: 16, run: 21 });
});

test('on a machine that stays on, ages need no confirmation', () => {
  const evidence = addClockReading(createClockEvidence(START_TIME, 0), {
    wallTime: START_TIME + 8 * DAY,
    uptimeMs: 8 * DAY,
  });
  expect(getConfirmedAge(evidence, START_TIME)).toBe(8 * DAY);
});

test('an age is never overstated by a clock that is wrong now and then, and catches up afterwards', async () => {
  const interval = fc.record({
    hours: fc.integer({ min: 1, max: 24 * 40 }),
    isRestart: fc.boolean(),
    wrongOffsets: fc.array(fc.integer({ min: -4000, max: 4000 }), { maxLength: 3 }),
  });
  const property = fc.property(fc.array(interval, { maxLength: 30 }), (intervals) => {
    let [realTime, uptimeMs] = [START_TIME, 0];
    let evidence = createClockEvidence(realTime, uptimeMs);
    function read(offsetDays = 0) {
      evidence = addClockReading(evidence, { wallTime: realTime + offsetDays * DAY, uptimeMs });
      expect(getConfirmedAge(evidence, START_TIME)).toBeLessThanOrEqual(realTime - START_TIME);
    }
    for (const { hours, isRestart, wrongOffsets } of intervals) {
      realTime += (hours * DAY) / 24;
      uptimeMs = isRestart ? 60_000 : uptimeMs + (hours * DAY) / 24;
      for (const offsetDays of [...wrongOffsets, 0]) read(offsetDays);
    }
    const correctionTime = realTime;
    for (let day = 1; day <= 12; day++) {
      realTime += DAY;
      read();
    }
    expect(evidence.confirmedTime).toBeGreaterThanOrEqual(correctionTime);
  });
  await fc.assert(property, { seed: 9, numRuns: 300 });
});

test('a cookie that only a clock a year ahead calls expired stays in the vault', async () => {
  const realTime = Date.now();
  vi.setSystemTime(realTime - 365 * DAY);
  const w = await workspace();
  const cookie = { name: 'remember', value: 'me', domain: 'shop.test', expirationDate: realTime / 1000 - 3600 };
  await w.api.call('cookies.import', { profile_id: 'p1', source: { text: JSON.stringify([cookie]) } });
  vi.useRealTimers();
  expect(outcomeOf(await w.run({ routine: { steps: [] } }))).toBe('succeeded');
  const { key } = openFleet(w.owner.store).records.get('profiles', 'p1');
  const { cookies } = JSON.parse(w.owner.store.vault.get(secretName(key, 'sign-in')));
  expect(cookies.map(({ name }) => name)).toEqual(['sid', 'remember']);
  expect(w.shop.requests.at(-1).headers.cookie).toBe('sid=ana');
});

test('attachments of another database, or of an empty one, are neither removed nor counted', async () => {
  const other = await historyWorkspace();
  const foreign = other.store.attachments.put(Buffer.alloc(100_000));
  const { api, store, run, ana } = await historyWorkspace();
  cpSync(other.store.attachments.folder, store.attachments.folder, { recursive: true });
  const orphan = store.attachments.put(Buffer.from('orphan'));
  const getPath = (name) => join(store.attachments.folder, name.slice(0, 2), name);
  for (const name of [foreign, orphan]) utimesSync(getPath(name), 1, 1);
  writeFileSync(getPath(`${orphan}.part`), 'cut off');
  await api.call('settings.set', { key: 'retention.gigabytes', value: 50_000 / 2 ** 30 });
  await api.call('history.trim', {});
  const listExisting = (...names) => names.filter((name) => existsSync(getPath(name)));
  expect(listExisting(foreign, orphan, `${orphan}.part`)).toEqual([foreign, orphan]);

  const own = store.attachments.put(Buffer.from('page'));
  run(ana).start().see({ screenshot: own }).end();
  await api.call('history.trim', {});
  expect(listExisting(foreign, orphan, own)).toEqual([foreign, own]);
});
