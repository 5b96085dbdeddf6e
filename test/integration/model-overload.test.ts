import { expect, test } from 'vitest';
import { done, eventsOf, outcomeOf, POLL_OPTIONS, workspace } from '../support/workspace';

const buildOverload = (retryAfterSeconds) => ({
  status: 503,
  headers: { 'retry-after': String(retryAfterSeconds) },
  body: { error: { code: 'service_unavailable', message: 'This model is currently experiencing high demand.' } },
});

test('a wait for the model is not work, and is followed by a new look at the page', async () => {
  const script = `setInterval(async () => (document.title = await (await fetch('/title')).text()), 1000)`;
  let title = 'Before';
  const routes = {
    '/': `<p>Orders</p><script>${script}</script>`,
    '/title': (_, response) => void response.end(title),
  };
  const w = await workspace({ routes });
  w.steps = () => (title === 'Before' ? ((title = 'After'), buildOverload(3.2)) : done());
  const run = await w.run();
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.turns.map((turn) => turn.title === 'After')).toEqual([false, true]);
  const [[started], [ended], [start]] = ['wait_started', 'wait_ended', 'run_started'].map((type) =>
    eventsOf(run, type),
  );
  expect(started.detail).toMatch(/overloaded.*high demand/);
  expect(run.milliseconds).toBe(run.updated_at - start.at - (ended.at - started.at));
  expect(run).not.toHaveProperty('wait');
});

test('the runs of a batch wait together, show until when, and can be cancelled', async () => {
  const w = await workspace({ steps: () => buildOverload(600) });
  await w.addProfile('p2', 'ben');
  const getWait = async (id) => (await w.api.call('runs.get', { id })).wait;
  const ids = [];
  for (const profileId of ['p1', 'p2']) {
    ids.push(...(await w.start({}, { selection: { profile_ids: [profileId] } })));
    await expect.poll(() => getWait(ids.at(-1)), POLL_OPTIONS).toBeDefined();
    expect((await getWait(ids.at(-1))).until).toBeGreaterThan(Date.now() + 400_000);
  }
  expect(w.turns).toHaveLength(1);
  await w.api.call('runs.cancel', { ids });
  for (const id of ids) expect([(await w.wait(id)).status, await getWait(id)]).toEqual(['cancelled', undefined]);
});
