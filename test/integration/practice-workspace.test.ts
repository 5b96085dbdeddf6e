import { expect, onTestFinished, test } from 'vitest';
import { practiceScript } from '../../electron/practice/script';
import { startPracticeSite } from '../../electron/practice/site';
import { DELETE_CAMPAIGN, PAUSE_CAMPAIGN } from '../../electron/practice/tasks';
import { PRACTICE_TASK, seedPractice, startPracticeServers } from '../../electron/practice/workspace';
import { createTempDirectory } from '../support/scratch';
import { outcomeOf, POLL_OPTIONS, startOwner } from '../support/workspace';

async function openPractice(connected?) {
  const servers = await startPracticeServers({ paceMs: 0 });
  onTestFinished(() => servers.close());
  let api = connected;
  if (!api) {
    const owner = await startOwner(createTempDirectory(), {}, { practice: true });
    onTestFinished(() => owner.close());
    api = owner.connect({ attended: true });
  }
  await seedPractice(api, servers);
  return { api, ...servers };
}

const start = async (api, id, selection) => (await api.call('tasks.start', { id, selection })).run_ids;

test(
  'the spend check succeeds on the healthy accounts, and stops each of the others for its own reason',
  { tags: 'long' },
  async () => {
    const { api, site, model } = await openPractice();
    const runs = await api.call('runs.wait', { ids: await start(api, PRACTICE_TASK, { tags: ['practice'] }) });
    expect(Object.fromEntries(runs.map((run) => [run.account_label, run.reason ?? run.output]))).toEqual({
      'ads-us-01': site.valuesOf('ads-us-01'),
      'ads-us-02': site.valuesOf('ads-us-02'),
      'ads-de-01': site.valuesOf('ads-de-01'),
      'ads-us-03': 'unexpected_account',
      'ads-de-02': 'proxy_region_mismatch',
      'ads-us-04': 'login_prompt',
    });
    expect([site.writes, model.rejected]).toEqual([[], []]);
  },
);

test.each([
  [PAUSE_CAMPAIGN.name, '/campaigns/1/pause'],
  [DELETE_CAMPAIGN.name, '/campaigns/5/delete'],
])('"%s" writes once, after one approval', async (task, path) => {
  const { api, site } = await openPractice();
  const ids = await start(api, task, { account_labels: ['ads-de-01'] });
  await expect.poll(() => api.call('questions.list', {}), POLL_OPTIONS).toMatchObject([{ kind: 'approval' }]);
  expect(site.writes).toEqual([]);
  await api.call('questions.answer', { id: ids[0], choice: 'approve' });
  expect((await api.call('runs.wait', { ids })).map(outcomeOf)).toEqual(['succeeded']);
  expect(site.writes).toMatchObject([{ path, account: 'ads-de-01' }]);
});

test('opening it again follows the new ports and undoes nothing', async () => {
  const { api } = await openPractice();
  await api.call('profiles.delete', { ids: ['practice-us-02'] });
  await api.call('tasks.delete', { id: (await api.call('tasks.list', {}))[0].id });
  const { proxies, model } = await openPractice(api);
  const { rows } = await api.call('profiles.list', {});
  expect(rows).toHaveLength(5);
  expect(new Set(rows.map(({ proxy }) => proxy.port))).toEqual(new Set([proxies.US.port, proxies.DE.port]));
  expect(await api.call('tasks.list', {})).toHaveLength(2);
  expect((await api.call('settings.get', {}))['gemini.base_url']).toBe(model.url);
});

test.each([
  ['Book a flight', 'impossible', 'scripted practice model'],
  [
    `${PAUSE_CAMPAIGN.task_goal}\n\nAlready done, and not to be done again:\n- Click Pause`,
    'need_help',
    'still running',
  ],
])('the script does not act on the goal %j', async (goal, outcome, words) => {
  const site = await startPracticeSite();
  onTestFinished(() => site.close());
  const turn = { goal, index: 0, url: `${site.url}/campaigns`, title: 'ads-us-01', notices: [], results: [] };
  expect((await practiceScript(site)(turn)).calls).toMatchObject([
    { name: 'finish', arguments: { outcome, summary: expect.stringContaining(words) } },
  ]);
});
