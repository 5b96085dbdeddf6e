import { expect } from 'vitest';
import { PRACTICE_TASK, seedPractice, startPracticeServers } from '../../electron/practice/workspace';
import { createTempDirectory } from './scratch';
import { outcomeOf, startOwner } from './workspace';

/** An operator's hands in the live view of one profile. */
export function handsOn(api, profile_id) {
  const send = (input) => api.call('live.input', { profile_id, input });
  return {
    send,
    async click([x, y]) {
      for (const phase of ['down', 'up']) await send({ kind: 'mouse', phase, x, y, button: 'left' });
    },
    async keys(keys: Iterable<string>) {
      for (const key of keys) for (const phase of ['down', 'up']) await send({ kind: 'key', phase, key, code: '' });
    },
    point: ([x, y], as, name) => api.call('recording.point', { profile_id, point: { x, y }, as, name }),
  };
}

/**
 * Has the practice model do the spend check once, then repeats it on `size` other accounts. Each has its own figures
 * and order of campaigns, and every other one writes its numbers the German way.
 */
export async function payOnceAndRepeat(size: number) {
  await using servers = {
    ...(await startPracticeServers({ paceMs: 0 })),
    [Symbol.asyncDispose]: () => servers.close(),
  };
  await using owner = { ...(await startOwner(createTempDirectory())), [Symbol.asyncDispose]: () => owner.close() };
  const { site, proxies } = servers;
  const api = owner.connect();
  await seedPractice(api, servers);
  const labels = Array.from({ length: size }, (_, index) => `ads-${index % 2 ? 'de' : 'us'}-${100 + index}`);
  for (const [index, label] of labels.entries()) {
    const [region, locale] = index % 2 ? ['DE', 'de-DE'] : ['US', 'en-US'];
    const accounts = [{ site_id: site.definition.id, label }];
    await api.call('profiles.save', {
      id: label,
      proxy: proxies[region].url,
      region,
      locale,
      tags: ['fleet'],
      accounts,
    });
    const { name, value, domain } = site.sessionCookie(label);
    const text = JSON.stringify([{ name, value, domain, path: '/', hostOnly: true, session: true }]);
    await api.call('cookies.import', { profile_id: label, source: { text } });
    const campaigns = site.campaignsOf(label);
    campaigns.push(...campaigns.splice(0, index % campaigns.length));
  }
  const costOf = (label) => site.campaignsOf(label).find(({ name }) => name === 'Brand search').spend;
  const { valuesOf } = site;
  // The scripted model reports whatever this gives: here also a cell of the table whose rows move.
  site.valuesOf = (label) => ({ ...valuesOf(label), brand_search_cost: costOf(label) });
  const { contract } = (await api.call('tasks.list', {})).find(({ name }) => name === PRACTICE_TASK);
  contract.output.brand_search_cost = 'number';

  const paid = await api.call('runs.start', { contract, selection: { account_labels: ['ads-us-01'] } });
  const [first] = await api.call('runs.wait', { ids: paid.run_ids });
  expect(outcomeOf(first)).toBe('succeeded');
  const routine = await api.call('routines.from_run', { id: first.id });
  expect(JSON.stringify(routine)).not.toMatch(/us-01/);

  const started = performance.now();
  const { run_ids } = await api.call('runs.start', { contract: routine, selection: { tags: ['fleet'] } });
  const runs = await api.call('runs.wait', { ids: run_ids });
  return {
    seconds: (performance.now() - started) / 1000,
    modelCalls: runs.reduce((calls, run) => calls + run.model_calls, 0),
    rows: Object.fromEntries(
      runs.map((run) => [run.account_label, run.status === 'succeeded' ? run.output : outcomeOf(run)]),
    ),
    truth: Object.fromEntries(labels.map((label) => [label, site.valuesOf(label)])),
  };
}
