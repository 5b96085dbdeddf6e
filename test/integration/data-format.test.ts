import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeAction } from '#shared/routine-text';
import { PASSPHRASE } from '../support/cli';
import { SEED } from '../support/fleet';
import { createTempDirectory } from '../support/scratch';
import { eventsOf, startOwner } from '../support/workspace';

test.each([1, 2, 3, 4])('a data directory of format %i is read back whole', async (format) => {
  const folder = createTempDirectory();
  cpSync(join(import.meta.dirname, '..', 'fixtures', `format-${format}`), folder, { recursive: true });
  const settings = JSON.parse(readFileSync(join(folder, 'settings.json'), 'utf8'));
  // An on-demand owner fires no schedule, and this one's times are long past.
  const owner = await startOwner(folder, settings, { keychain: null, mode: 'on_demand' });
  onTestFinished(() => owner.close());
  const api = owner.connect();
  const { vault, attachments, database } = owner.store;

  await expect(api.call('vault.unlock', { passphrase: 'another one' })).rejects.toThrow('not the passphrase');
  await api.call('vault.unlock', { passphrase: PASSPHRASE });
  const secrets = database.all('SELECT name FROM secrets').map(({ name }) => vault.get(name));
  for (const secret of ['proxy-Pass-77', 'ana-Pass-word', SEED, '"sid"']) expect(secrets.join()).toContain(secret);

  expect(await api.call('sites.list', {})).toMatchObject([
    { accounts: 2, site: { id: 'shop', requests: [{ name: 'save' }] } },
  ]);
  expect((await api.call('profiles.list', {})).rows).toMatchObject([
    {
      id: 'p1',
      region: 'US',
      tags: ['clients'],
      proxy: { protocol: 'http', username: 'exit' },
      accounts: [{ label: 'ana', has_password: true, fields: { budget: '120' } }],
    },
    { id: 'p2', proxy: 'direct', accounts: [{ label: 'bo', has_password: false }] },
  ]);
  expect((await api.call('tasks.list', {})).map(({ name }) => name).toSorted()).toEqual(['Count', 'Count again']);
  const [{ routine }] = await api.call('routines.versions', { id: 'Count again' });
  expect(routine.steps.map(({ action }) => describeAction(action))).toEqual([
    'Click the button "Save"',
    'Read orders from "Orders"',
  ]);
  expect((await api.call('schedules.list', {})).rows).toMatchObject([
    { task_name: 'Count again', when: 'weekdays at 8:30', timezone: 'Europe/Berlin', selection: { tags: ['clients'] } },
  ]);

  const { rows } = await api.call('runs.list', { search: 'orders' });
  expect(rows).toMatchObject([{ status: 'succeeded', account_label: 'ana', output: { orders: 3 } }]);
  const pages = eventsOf(await api.call('runs.get', { id: rows[0].id }), 'page_observed');
  expect(pages.length).toBeGreaterThan(1);
  for (const { screenshot } of pages) expect((await attachments.get(screenshot)).toString('latin1', 1, 4)).toBe('PNG');
  expect((await api.call('ledger.list', {})).rows).toMatchObject([{ outcome: 'answered', effect: 'applied' }]);
  const path = join(folder, 'audit.jsonl');
  await api.call('audit.export', { account: 'ana', path });
  expect(await api.call('audit.check', { path })).toMatchObject({ fault: null, runs: 1, writes: 1 });
});
