import { expect, onTestFinished } from 'vitest';
import { startOpenNetwork, startRunServer } from './remote-hosts';
import { redirect, slot } from './shop';
import { done, eventsOf, outcomeOf, workspace, WRITING } from './workspace';

/** Each account saves once over two Playwright servers, one of which is killed while the site holds a write of its. */
export async function batchWithKilledServer(accounts) {
  const network = await startOpenNetwork();
  const servers = await Promise.all([startRunServer(network), startRunServer(network)]);
  onTestFinished(() => Promise.all([...servers.map((server) => server.close()), network.close()]));
  const w = await workspace({ settings: { concurrency: 4 } });
  const labels = ['ana', ...Array.from({ length: accounts - 1 }, (_, index) => `user${index}`)];
  for (const label of labels.slice(1)) await w.addProfile(label, label);
  const endpoints = servers.map(({ url }) => url);
  await w.api.call('hosts.save', { host: { name: 'pool', kind: 'playwright', capacity: 2, endpoints } });

  const saved = (account) => w.shop.writes.some((write) => write.account === account);
  const serversOf = (run) => eventsOf(run, 'noted').flatMap(({ text }) => /at (127[\d.]+:\d+)/.exec(text)?.[1] ?? []);
  const all = () => Promise.all(ids.map((id) => w.api.call('runs.get', { id })));
  let killed;
  w.shop.routes['/'] = ({ account }) =>
    `<main>${saved(account) ? 'Saved' : 'Open'}</main><form method="post" action="/save"><button class="slot">Save</button></form>`;
  w.shop.routes['POST /save'] = async (seen, response) => {
    if (w.shop.writes.length === Math.ceil(accounts / 2)) {
      const [address] = serversOf((await all()).find((run) => run.account_label === seen.account));
      killed = address;
      await servers.find(({ url }) => url.includes(address)).kill();
      return;
    }
    redirect(303, '/')(seen, response);
  };
  // The script tries the write every time, unless its goal says that it is already done.
  w.steps = (turn) => (turn.index === 0 && !turn.goal.includes('/save') ? { click: slot(0) } : done());
  const ids = await w.start(
    { ...WRITING, host: 'pool', success: { text_visible: 'Saved' } },
    { selection: { tags: ['all'] } },
  );
  await w.api.call('runs.wait', { ids });

  const stopped = (await all()).filter((run) => run.status !== 'succeeded');
  expect(stopped.map((run) => run.reason)).toContain('state_changing_action_uncertain');
  expect(stopped.length, stopped.map(outcomeOf).join('\n')).toBeLessThanOrEqual(2);
  for (const run of stopped) {
    if (run.reason === 'state_changing_action_uncertain')
      await w.answer(run.id, saved(run.account_label) ? 'happened' : 'did_not_happen');
    await w.resume(run.id);
  }
  const runs = await all();
  expect(runs.map(outcomeOf)).toEqual(labels.map(() => 'succeeded'));
  expect(w.shop.writes.map(({ account }) => account).toSorted()).toEqual(labels.toSorted());
  expect(new Set(runs.flatMap(serversOf)).size).toBe(2);
  expect(network.requests).toEqual([]);
  return {
    stopped: stopped.map((run) => run.reason),
    writes: w.shop.writes.length,
    onKilledServer: runs.filter((run) => serversOf(run).includes(killed)).length,
  };
}
