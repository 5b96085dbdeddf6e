import { expect, onTestFinished, test, vi } from 'vitest';
import { VENDORS } from '../support/model-fakes/index';
import { redirect, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, POLL_OPTIONS, workspace, WRITING } from '../support/workspace';

const SAVE = {
  '/': '<form method="post" action="/save"><button class="slot">Save</button></form>',
  'POST /save': redirect(303, '/'),
};
const COUNTER = { '/': '<button class="slot" onclick="this.textContent++">1</button>' };
const click = { click: slot(0) };
const never = () => new Promise(() => {});
const thinking = (w, turns = 1) => expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(turns);

async function clickAsOperator(w, [x, y]) {
  for (const phase of ['down', 'up'])
    await w.api.call('live.input', { profile_id: 'p1', input: { kind: 'mouse', phase, x, y, button: 'left' } });
}

test.each(VENDORS.filter((vendor) => vendor !== 'anthropic'))(
  "%s's own confirmation waits for a person, and a declined one sends nothing to site or model",
  async (vendor) => {
    const w = await workspace({
      vendor,
      routes: SAVE,
      steps: [{ ...click, confirm: 'This changes the budget.' }],
      attended: true,
    });
    const [declined] = await w.start(WRITING);
    expect((await w.question()).detail).toContain('This changes the budget.');
    await w.answer(declined, 'deny');
    expect((await w.wait(declined)).reason).toBe('approval_declined');
    expect([w.shop.writes.length, w.turns.length]).toEqual([0, 1]);

    const [approved] = await w.start(WRITING);
    await w.answer((await w.question()).id, 'approve');
    expect(outcomeOf(await w.wait(approved))).toBe('succeeded');
    expect(w.shop.writes).toHaveLength(1);
  },
);

test('each call of a turn gets a result, and an unknown one is logged raw and never run', async () => {
  const w = await workspace({
    routes: COUNTER,
    steps: [[click, { call: 'run_script', arguments: { code: 'alert(1)' } }, click]],
  });
  const run = await w.run({ success: { text_visible: '2' } });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.turns[1].results).toHaveLength(3);
  expect(JSON.stringify(eventsOf(run, 'action_proposed')[1].raw)).toContain('alert(1)');
});

test('Stop does not wait for the model', async () => {
  const w = await workspace({ steps: never });
  const [id] = await w.start();
  await thinking(w);
  await w.api.call('runs.cancel', { ids: [id] });
  expect((await w.wait(id)).status).toBe('cancelled');
  expect(await w.api.call('live.list', {})).toEqual([]);
});

test('an operator takes over, writes by hand, and hands back to an agent that is told and may not repeat it', async () => {
  const w = await workspace({ routes: SAVE, steps: never });
  const [id] = await w.start(WRITING);
  await thinking(w);
  await expect(clickAsOperator(w, slot(0))).rejects.toThrow('You do not have the controls');
  await w.api.call('runs.pause', { id });
  expect(await w.api.call('live.list', {})).toMatchObject([{ holder: 'operator', run_id: id }]);
  await clickAsOperator(w, slot(0));
  await expect
    .poll(async () => (await w.api.call('ledger.list', {})).rows, POLL_OPTIONS)
    .toMatchObject([{ actor: 'operator', outcome: 'answered' }]);

  w.steps = [click];
  const run = await w.resume(id);
  expect(run.reason).toBe('approval_required');
  expect(w.turns.at(-1).goal).toContain('The operator sent');
  expect(w.shop.writes).toHaveLength(1);
});

test('a run whose operator closes the browser, whose command disconnects, or whose owner quits is interrupted and resumable', async () => {
  const w = await workspace({ steps: never });
  const [id] = await w.start();
  await thinking(w);
  await w.api.call('runs.pause', { id });
  await w.api.call('live.close', { profile_id: 'p1' });
  expect((await w.wait(id)).reason).toBe('interrupted');

  const connection = new AbortController();
  await w.owner
    .connect({ environment: w.model.environment, closed: connection.signal })
    .call('runs.resume', { ids: [id] });
  await thinking(w, 2);
  connection.abort();
  expect((await w.wait(id)).reason).toBe('interrupted');

  await w.api.call('runs.resume', { ids: [id] });
  await thinking(w, 3);
  await w.restart();
  expect((await w.wait(id)).reason).toBe('interrupted');
  w.steps = [];
  expect(outcomeOf(await w.resume(id))).toBe('succeeded');
});

test('step, cost and time limits stop a run, and resuming grants the same again', async () => {
  const w = await workspace({ routes: COUNTER, steps: () => click });
  const run = await w.run({ limits: { max_steps: 2 } });
  expect(run).toMatchObject({ reason: 'limit_reached', steps: 2 });
  expect(await w.resume(run.id)).toMatchObject({ reason: 'limit_reached', steps: 4 });

  expect(await w.run({ limits: { max_cost_usd: 1e-9 } })).toMatchObject({ reason: 'limit_reached', model_calls: 1 });
  expect(await w.run({}, { max_cost_usd: 1e-9 })).toMatchObject({
    detail: 'The batch has spent its cost limit.',
    model_calls: 1,
  });
  w.steps = never;
  expect(outcomeOf(await w.run({ limits: { max_seconds: 1 } }))).toBe(
    'limit_reached: The run has worked for its 1 seconds.',
  );
});

test('an agent that gets nowhere, asks for help or gives up ends accordingly', async () => {
  const w = await workspace({ steps: () => ({ click: [900, 700] }) });
  expect(await w.run()).toMatchObject({ reason: 'no_progress', steps: 5 });
  w.steps = [{ finish: { outcome: 'need_help', summary: 'Which campaign?' } }];
  expect(outcomeOf(await w.run())).toBe('needs_help: Which campaign?');
  w.steps = [{ finish: { outcome: 'impossible', summary: 'No such report.' } }];
  expect(outcomeOf(await w.run())).toBe('failed: No such report.');
});

test('after the machine has slept, what the model proposed is dropped and the profile is rebuilt', async () => {
  const w = await workspace({ routes: { '/': '<a class="slot" href="/stale">Go</a>' } });
  onTestFinished(() => vi.useRealTimers());
  w.steps = () => {
    if (w.turns.length > 1) return done();
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000, shouldAdvanceTime: true });
    return click;
  };
  const run = await w.run();
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'recovery_decision')).toMatchObject([
    { failure: 'The machine slept during the run.', decision: 'rebuild' },
  ]);
  expect(w.shop.requests.map(({ path }) => path)).not.toContain('/stale');
  expect(run.milliseconds, 'sleep is no work').toBeLessThan(1_800_000);
});

test('a dead proxy is one incident, which holds back the queued runs behind it and resumes in one go', async () => {
  const w = await workspace({ settings: { concurrency: 1 } });
  await w.addProfile('p2', 'bo');
  await w.addProfile('p3', 'cy');
  await w.proxy.stop();
  const ids = await w.start({}, { selection: { tags: ['all'] } });
  await w.api.call('runs.wait', { ids });
  expect(await w.api.call('review.incidents', {})).toMatchObject([{ reason: 'proxy_unverified', run_ids: ids }]);
  expect(eventsOf(await w.wait(ids[2]), 'run_started')).toEqual([]);

  await w.proxy.start();
  await w.api.call('runs.resume', { ids });
  expect((await w.api.call('runs.wait', { ids })).map(outcomeOf)).toEqual(Array(3).fill('succeeded'));
});

test('accounts behind one sign-in run one after another, each through its own address', async () => {
  const routes = {
    '/switch': (seen, response) =>
      redirect(302, '/', { 'set-cookie': `sid=${new URLSearchParams(seen.query).get('to')}` })(seen, response),
    '/report': ({ account }) => `<main>Owner: ${account}!</main>`,
  };
  const w = await workspace({ routes });
  const accounts = ['ana', 'bo'].map((label) => ({
    site_id: 'shop',
    label,
    entry_url: `http://shop.test/switch?to=${label}`,
  }));
  await w.api.call('profiles.save', { id: 'p1', accounts });
  await expect(w.start()).rejects.toThrow('p1 has several accounts');
  const contract = { start_url: 'http://shop.test/report', success: { text_visible: 'Owner: {{account.label}}!' } };
  const ids = await w.start(contract, { selection: { tags: ['all'] } });
  expect((await w.api.call('runs.wait', { ids })).map(outcomeOf)).toEqual(['succeeded', 'succeeded']);
});

test('bad input creates no run, and names its cause', async () => {
  const w = await workspace();
  await expect(w.start({ task_goal: 'Set {{budgte}}' }, { inputs: { budget: '5' } })).rejects.toThrow(
    'The nearest that has one is {{budget}}',
  );
  await expect(w.start({ proxy_region: 'DE' })).rejects.toThrow('the region of p1 is US');
  await expect(w.start({ account_label: 'bo' })).rejects.toThrow('p1 has no account "bo"');
  await expect(w.start({ start_url: 'http://other.test/' })).rejects.toThrow(
    'other.test, which its allowed_domains do not cover',
  );
  await expect(w.start({}, { input_rows: [{ account: 'bo', budget: '5' }] })).rejects.toThrow('no row for ana');
  expect((await w.api.call('runs.list', {})).total).toBe(0);
});

test("a stored key is never sent to a base URL from a client's environment", async () => {
  const w = await workspace();
  await w.api.call('settings.set', { key: 'gemini.api_key', value: 'stored-key' });
  w.api = w.owner.connect({ environment: { GOOGLE_GEMINI_BASE_URL: w.model.url } });
  expect(outcomeOf(await w.run())).toMatch(/^model_error: .*never sent/);
  expect(w.model.requests).toEqual([]);
});
