import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import readExcel from 'read-excel-file/node';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dayOf } from '#shared/days';
import { addBatch, DAY, historyWorkspace, writeOf } from '../support/history';
import { createTempDirectory } from '../support/scratch';
import { startOwner } from '../support/workspace';

describe('search', () => {
  test('finds a run by anything it did, by the start of a word and without accents or spaces', async () => {
    const { api, run, ana, ben } = await historyWorkspace();
    const wanted = run(ana, { goal: 'Reconcile the quarter' })
      .start()
      .see({ title: 'Übersicht 請求書の一覧 청구서를', url: 'https://shop.test/caf%C3%A9/orders?id=77123' })
      .act('Click the button "Archive"', 'Tidy the inbox')
      .write({ description: 'Raise the ceiling' })
      .report({ spend: 4812.55, note: 'Suspended' })
      .stop('captcha', 'A puzzle blocks the page.');
    run(ben).start().see({ title: '書類 請負 要求' }).end();
    const found = async (search, filter = {}) =>
      (await api.call('runs.list', { search, ...filter })).rows.map(({ id }) => id);
    const searches = [
      'reconc',
      'ANA',
      'ubersicht',
      '請求',
      '請求書',
      '청구서',
      'cafe/orders',
      '77123',
      'archive',
      'tidy inbox',
      '"tidy the inbox"',
      'ceiling',
      '4812.55',
      'suspended',
      'puzzle',
      'captcha',
      'ｐｕｚｚｌｅ',
      wanted.id,
    ];
    for (const search of searches) expect(await found(search), search).toEqual([wanted.id]);
    for (const search of ['"inbox tidy"', 'tidy OR ben', 'text:tidy', '*', '"'])
      expect(await found(search), search).toEqual([]);
    expect(await found('daily spend')).toHaveLength(2);
    expect(await found('daily spend', { statuses: ['needs_review'] })).toEqual([wanted.id]);

    wanted.add({ type: 'run_queued' }).start().see({ title: 'Afterwards' });
    expect(await found('afterwards reconcile')).toEqual([wanted.id]);
    const anyText = fc.string({
      unit: fc.oneof(fc.constantFrom(...'"*^:()-+ \0', 'NEAR', 'AND'), fc.string({ unit: 'binary', maxLength: 1 })),
    });
    await fc.assert(
      fc.asyncProperty(anyText, async (search) => Array.isArray(await found(search))),
      { seed: 5, numRuns: 200 },
    );
  });

  test('pages through more matches than it counts', async () => {
    const { api, store, run, ana } = await historyWorkspace();
    const ids = store.database.transaction(() => Array.from({ length: 900 }, () => run(ana).id));
    expect(await api.call('runs.list', { search: 'spend', limit: 1 })).toMatchObject({
      more: true,
      rows: [{ id: ids.at(-1) }],
    });
    expect(await api.call('runs.list', { search: 'spend', offset: 899 })).toMatchObject({
      total: 900,
      more: false,
      rows: [{ id: ids[0] }],
    });
  });

  test('works after a restore', async () => {
    const { api, run, ana } = await historyWorkspace();
    const { id } = run(ana).start().see({ title: 'Heirloom' }).end();
    await api.call('runs.list', { search: 'heirloom' });
    const backup = { path: join(createTempDirectory(), 'backup'), passphrase: 'correct horse battery' };
    await api.call('backup.create', backup);
    const other = await startOwner(createTempDirectory());
    onTestFinished(other.close);
    expect((await other.connect().call('runs.list', { search: 'heirloom' })).total).toBe(0);
    await other.connect().call('backup.restore', backup);
    expect((await other.connect().call('runs.list', { search: 'heirloom' })).rows).toMatchObject([{ id }]);
  });
});

test('trends count each run once, on its day, however often it stopped', async () => {
  const { api, store, run, ana, ben } = await historyWorkspace();
  const at = new Date().setHours(12, 0, 0, 0) - 2 * DAY;
  const resumed = run(ana, { at }).start().act().stop('captcha');
  resumed
    .add({ type: 'run_queued' })
    .start()
    .add({ type: 'control_changed', holder: 'operator' })
    .add({ type: 'control_changed', holder: 'agent' })
    .act()
    .end();
  run(ben, { at }).start().act().stop();
  run(ben, { at }).start().act();
  run(ben, { at, batch: addBatch(store, 'Other') })
    .start()
    .stop()
    .end('failed');
  run(ana, { at: at - 30 * DAY })
    .start()
    .end();

  const trends = await api.call('history.trends', { task_name: 'Daily spend', days: 7 });
  const totals = { runs: 2, succeeded: 1, interventions: 1, stops: 2, steps: 3, cost_usd: 0.012 };
  expect(trends.totals).toMatchObject(totals);
  expect(trends.days.map(({ runs }) => runs)).toEqual([0, 0, 0, 0, 2, 0, 0]);
  expect(trends.days[4]).toMatchObject({ day: dayOf(at), ...totals });
  expect(trends.reasons).toEqual([
    { reason: 'captcha', stops: 1 },
    { reason: 'login_prompt', stops: 1 },
  ]);
  expect(trends.tasks).toMatchObject([{ task_name: 'Daily spend' }, { task_name: 'Other', runs: 1, succeeded: 0 }]);
});

test('incidents come oldest first, by the page, with the one that was asked for', async () => {
  const { api, run, ana } = await historyWorkspace();
  const stopped = ['c', 'a', 'c', 'b', 'd'].map((cause, n) => run(ana, { at: n * 1000 }).stop('captcha', '', cause).id);
  const causes = async (request) => (await api.call('review.incidents', request)).map(({ cause }) => cause);
  expect(await causes({})).toEqual(['c', 'a', 'b', 'd']);
  expect(await causes({ limit: 2, run_id: stopped[4] })).toEqual(['c', 'a', 'd']);
});

describe("a batch's results", () => {
  test("hold each account's newest run, by the page, beside the previous batch's", async () => {
    const { api, store, run, ana, ben } = await historyWorkspace();
    run(ana).start().report({ spend: 1 }).end();
    const batch = addBatch(store);
    run(ben, { batch }).start().act().stop();
    run(ana, { batch }).start().act().end('failed');
    const again = run(ana, { batch }).start().act().report({ spend: 2 }).end();
    const results = await api.call('batches.get', { id: batch.id, limit: 1 });
    expect(results).toMatchObject({
      total: 2,
      cost_usd: 0.012,
      rows: [{ id: again.id, output: { spend: 2 }, previous: { spend: 1 } }],
    });
    expect(results.counts).toEqual({ succeeded: 1, needs_review: 1 });
    expect(await api.call('batches.get', { id: batch.id, statuses: ['needs_review'] })).toMatchObject({
      total: 1,
      rows: [{ account_label: 'ben' }],
    });
  });

  test('are in the order in which people count', async () => {
    const { api, store, run, ana } = await historyWorkspace();
    const batch = addBatch(store);
    for (const profile_id of ['shop-10', 'shop-02', 'shop-9', 'shop-2']) run({ ...ana, profile_id }, { batch });
    const { rows } = await api.call('batches.get', { id: batch.id });
    expect(rows.map(({ profile_id }) => profile_id)).toEqual(['shop-02', 'shop-2', 'shop-9', 'shop-10']);
  });

  test('export with a row for every account, no unconfirmed value and no live formula', async () => {
    const { api, store, run, ana, ben } = await historyWorkspace();
    const batch = addBatch(store, 'Status', { output: { spend: 'number', status: 'string' } });
    const first = run(ana, { batch }).start().report({ spend: -12.5, status: '=1+1' }).end();
    const second = run(ben, { batch }).start().report({ spend: 99 }).stop('result_unconfirmed', 'Not on the page.');
    const [csv, xlsx] = ['results.csv', 'results.xlsx'].map((name) => join(createTempDirectory(), name));
    for (const path of [csv, xlsx])
      expect(await api.call('batches.export', { id: batch.id, path })).toEqual({ path, rows: 2 });
    expect(readFileSync(csv, 'utf8').trim().split('\r\n')).toEqual([
      'profile_id,account_label,status,spend,output.status,reason,detail,cost_usd,run_id',
      `p-ana,ana,succeeded,-12.5,"'=1+1",,The result was checked.,0,${first.id}`,
      `p-ben,ben,needs_review,,,result_unconfirmed,Not on the page.,0,${second.id}`,
    ]);
    expect((await readExcel(xlsx))[0].data[1].slice(3, 5)).toEqual([-12.5, '=1+1']);
  });
});

describe('a table output in a workbook', () => {
  const buildRows = (rowCount) =>
    Array.from({ length: rowCount }, (_, index) => ({ name: `Order ${index}`, sum: index }));

  test('has a sheet of its own, with the rows of every account', async () => {
    const { api, store, run, ana, ben } = await historyWorkspace();
    const batch = addBatch(store, 'Orders', { output: { 'orders/open': 'table', history: 'table' } });
    const first = run(ana, { batch })
      .start()
      .report({ 'orders/open': buildRows(1500), history: [] })
      .end();
    const otherRows = [{ sum: 7, run_id: 'theirs', name: '=1+1' }];
    const second = run(ben, { batch }).start().report({ 'orders/open': otherRows, history: [] }).end();
    const path = join(createTempDirectory(), 'results.xlsx');
    await api.call('batches.export', { id: batch.id, path });
    const [results, orders, history] = await readExcel(path);
    expect(results.data.slice(1).map((row) => row[3])).toEqual(['1,500 rows', '1 row']);
    expect([orders.sheet, history.sheet]).toEqual(['orders_open', 'history 2']);
    expect([0, 1500, 1501].map((index) => orders.data[index])).toEqual([
      ['profile_id', 'account_label', 'run_id', 'name', 'sum', 'output.run_id'],
      ['p-ana', 'ana', first.id, 'Order 1499', 1499, null],
      ['p-ben', 'ben', second.id, '=1+1', 7, 'theirs'],
    ]);
  });

  test('is refused, naming the limit, when it has too many cells', async () => {
    const { api, store, run, ana } = await historyWorkspace();
    const batch = addBatch(store, 'Orders', { output: { orders: 'table' } });
    const orders = Array.from({ length: 2100 }, (_, index) => ({ [`column ${index}`]: 1 }));
    run(ana, { batch }).start().report({ orders }).end();
    const path = join(createTempDirectory(), 'results.xlsx');
    await expect(api.call('batches.export', { id: batch.id, path })).rejects.toThrow('more than 4,000,000 cells');
  });
});

describe('retention', () => {
  async function aged() {
    const w = await historyWorkspace();
    const seen = (days, screenshot = w.store.attachments.put(randomBytes(100_000))) =>
      Object.assign(
        w
          .run(w.ana, { at: Date.now() - days * DAY })
          .start()
          .see({ screenshot }),
        { screenshot },
      );
    const runs = {
      old: seen(100).write().end(),
      inReview: seen(100).stop(),
      active: seen(100),
      unsettled: seen(100).write({ outcome: 'unknown' }).end('cancelled'),
      sharing: seen(100).end(),
      recent: seen(2).end(),
    };
    runs.newest = seen(1, runs.sharing.screenshot).end();
    const those = (has) => Object.keys(runs).filter((name) => has(runs[name]));
    return {
      ...w,
      pictured: () => those(({ screenshot }) => w.store.attachments.stat(screenshot)),
      kept: () => those(({ id }) => w.store.log.find(id)),
    };
  }

  test('by default removes only old screenshots that nothing else needs', async () => {
    const { api, store, pictured, kept } = await aged();
    const [stray, fresh] = ['stray', 'fresh'].map((text) => store.attachments.put(Buffer.from(text)));
    utimesSync(join(store.attachments.folder, stray.slice(0, 2), stray), 1, 1);
    await api.call('history.trim', {});
    expect(pictured()).toEqual(['inReview', 'active', 'unsettled', 'sharing', 'recent', 'newest']);
    expect(kept()).toHaveLength(7);
    expect([stray, fresh].map((name) => Boolean(store.attachments.stat(name)))).toEqual([false, true]);
  });

  test('by size takes the oldest screenshots until the rest fit', async () => {
    const { api, pictured } = await aged();
    await api.call('settings.set', { key: 'retention.days', value: 1000 });
    await api.call('settings.set', { key: 'retention.gigabytes', value: 450_000 / 2 ** 30 });
    expect((await api.call('history.trim', {})).bytes).toBeLessThan(450_000);
    expect(pictured()).toEqual(['inReview', 'active', 'unsettled', 'sharing', 'newest']);
  });

  test('with an age for runs removes ended ones by itself, and leaves the ledger', async () => {
    const { api, kept } = await aged();
    await api.call('settings.set', { key: 'retention.run_days', value: 30 });
    await expect.poll(kept, { timeout: 60_000 }).toEqual(['inReview', 'active', 'unsettled', 'recent', 'newest']);
    expect((await api.call('ledger.list', {})).total).toBe(2);
    expect((await api.call('runs.list', { search: 'dashboard' })).total).toBe(5);
  });
});

describe('a purge', () => {
  test("leaves no byte of the account's history on the disk, and all of the others'", async () => {
    const { api, store, run, ana, ben } = await historyWorkspace();
    const [own, shared] = ['own', 'shared'].map((text) => store.attachments.put(Buffer.from(text)));
    for (let n = 0; n < 30; n++) {
      run(ana)
        .start()
        .see({ title: `zqxwvkjh ${'long '.repeat(n * 50)}`, screenshot: own })
        .see({ screenshot: shared })
        .report({ note: 'zqxwvkjh' })
        .end();
      run(ben).start().see({ screenshot: shared }).end();
      if (n % 10 === 0) await api.call('runs.list', { search: 'zqxwvkjh' });
    }
    store.ledger.add(writeOf(ana, { description: 'zqxwvkjh' }));
    store.ledger.add(writeOf(ben));
    const files = () => readdirSync(store.folder).filter((name) => name.startsWith('belay.db'));
    const onDisk = () => files().some((name) => readFileSync(join(store.folder, name)).includes('wvkjh'));
    const expected = { runs: 30, attachments: 1, writes: 1 };
    expect(await api.call('history.purge', { account: 'ana', dry_run: true })).toEqual(expected);
    expect(onDisk()).toBe(true);

    expect(await api.call('history.purge', { account: 'ana' })).toEqual(expected);
    expect(onDisk()).toBe(false);
    expect([own, shared].map((name) => Boolean(store.attachments.stat(name)))).toEqual([false, true]);
    expect((await api.call('runs.list', { search: 'dashboard' })).total).toBe(30);
    expect((await api.call('ledger.list', {})).rows).toMatchObject([{ account_label: 'ben' }]);
  });

  test('waits for unsettled writes and active runs, and still finds a deleted account', async () => {
    const { api, run, ana } = await historyWorkspace();
    const purge = () => api.call('history.purge', { account: 'ana' });
    const { id } = run(ana).start().write({ outcome: 'unknown' }).stop('state_changing_action_uncertain');
    await expect(purge()).rejects.toThrow(/unsettled/);
    await api.call('questions.answer', { id, choice: 'happened' });
    const active = run(ana).start();
    await expect(purge()).rejects.toThrow(/still active/);
    active.end();
    await api.call('accounts.delete', { id: ana.id });
    expect(await purge()).toMatchObject({ runs: 2, writes: 1 });
    expect((await api.call('batches.list', {})).total).toBe(0);
    await expect(purge()).rejects.toThrow(/no account "ana"/);
  });

  test('does not guess between accounts with one label', async () => {
    const { api, run, ana, ben } = await historyWorkspace();
    run(ana).start().end();
    await api.call('accounts.save', { profile_id: ben.profile_id, site_id: 'shop', label: 'ana' });
    await expect(api.call('history.purge', { account: 'ana' })).rejects.toThrow(/Several accounts/);
    expect(await api.call('history.purge', { account: 'ana', profile_id: ben.profile_id })).toMatchObject({ runs: 0 });
  });
});
