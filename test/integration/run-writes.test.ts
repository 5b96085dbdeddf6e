import { expect, test } from 'vitest';
import { fail, redirect, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, POLL_OPTIONS, workspace, WRITING } from '../support/workspace';

const form =
  (action, label) =>
  () => `<form method="post" action="${action}"><input type="hidden" name="csrf_token" value="${crypto.randomUUID()}">
<input type="hidden" name="budget" value="50"><button class="slot">${label}</button></form>`;
const SAVE = { '/': form('/save', 'Save'), 'POST /save': redirect(303, '/') };
const DELETE = {
  '/': '<form method="post" action="/items/7" onsubmit="return confirm(\'Remove item 7?\')"><button class="slot">Delete item</button></form>',
};
const DELETING = { allowed_actions: [...WRITING.allowed_actions, 'delete_data'] };
const click = { click: slot(0) };
const ledgerOf = async (w) => (await w.api.call('ledger.list', {})).rows;

test('an allowed write is verified afresh, recorded before it leaves, and sent once', async () => {
  let recordedFirst;
  const w = await workspace({ routes: { ...SAVE }, steps: [click] });
  w.shop.routes['POST /save'] = async (seen, response) => {
    recordedFirst = await ledgerOf(w);
    redirect(303, '/')(seen, response);
  };
  const run = await w.run(WRITING);
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.shop.writes).toHaveLength(1);
  expect(recordedFirst).toMatchObject([{ outcome: 'pending', account_label: 'ana', actor: 'agent' }]);
  expect(await ledgerOf(w)).toMatchObject([
    { outcome: 'answered', status: 303, action_id: eventsOf(run, 'action_proposed')[0].action_id },
  ]);
});

test('a session that was swapped behind an unchanged page gets no write', async () => {
  const w = await workspace({ routes: SAVE });
  w.steps = () => {
    w.shop.signedInAs = 'bo';
    return click;
  };
  expect((await w.run(WRITING)).reason).toBe('unexpected_account');
  expect(w.shop.writes).toEqual([]);
});

test('a write that is stored but answers 504 blocks every write on the account, across a restart, until a person settles it', async () => {
  const w = await workspace({ routes: { ...SAVE, 'POST /save': fail(504) }, steps: [click, click, click, click] });
  const run = await w.run(WRITING);
  expect(run.reason).toBe('state_changing_action_uncertain');
  await w.restart();
  expect((await w.resume(run.id)).reason).toBe('state_changing_action_uncertain');
  expect((await w.run(WRITING)).reason).toBe('state_changing_action_uncertain');
  w.steps = [];
  expect(outcomeOf(await w.run())).toBe('succeeded');

  await w.answer(run.id, 'happened');
  w.steps = [click];
  expect((await w.resume(run.id)).reason).toBe('approval_required');
  expect(w.turns.at(-1).goal).toContain('POST http://shop.test/save');
  expect(w.shop.writes).toHaveLength(1);
});

test.each([
  ['reset', (_, response) => void response.socket.destroy()],
  ['never answered', () => {}],
])(
  'a write whose connection is %s is not sent again, until a person says that it did not happen',
  async (_, handler) => {
    const w = await workspace({ routes: { ...SAVE, 'POST /save': handler }, steps: [click] });
    const run = await w.run({ ...WRITING, limits: { write_seconds: 5 } });
    expect(run.reason).toBe('state_changing_action_uncertain');
    expect(w.shop.writes).toHaveLength(1);

    w.shop.routes['POST /save'] = SAVE['POST /save'];
    await w.answer(run.id, 'did_not_happen');
    expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
    expect(w.shop.writes).toHaveLength(2);
  },
);

test('the same write with a fresh token is held as a repeat, and goes once more only for one approval', async () => {
  const w = await workspace({ routes: SAVE, steps: [click, click, click], attended: true });
  const [id] = await w.start(WRITING);
  const first = await w.question();
  expect(first.detail).toContain('already went through');
  expect(w.shop.writes).toHaveLength(1);
  await w.answer(first.id, 'approve');
  await expect(w.answer(first.id, 'deny')).rejects.toThrow('Nothing is being asked');
  await w.answer((await w.question()).id, 'deny');
  expect((await w.wait(id)).reason).toBe('approval_declined');
  expect(w.shop.writes).toHaveLength(2);
});

test('a 307 hop is the same write', async () => {
  const w = await workspace({ routes: { ...SAVE, 'POST /save': redirect(307, '/v2/save') }, steps: [click] });
  expect(outcomeOf(await w.run({ ...WRITING, limits: { max_writes: 1 } }))).toBe('succeeded');
  expect(w.shop.writes.map(({ path }) => path)).toEqual(['/save', '/v2/save']);
  expect(await ledgerOf(w)).toMatchObject([{ outcome: 'answered', status: 200 }]);
});

test('a delete is approved once, before the click, and that covers its confirm() and its request', async () => {
  const w = await workspace({ routes: DELETE, steps: [click, { dialog: { accept: true } }], attended: true });
  const [id] = await w.start(DELETING);
  const question = await w.question();
  expect(question).toMatchObject({
    kind: 'approval',
    permission: 'delete_data',
    account_label: 'ana',
    point: { x: expect.any(Number) },
  });
  await w.answer(id, 'approve');
  const run = await w.wait(id);
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.turns[1].notices.join()).toContain('Remove item 7?');
  expect(eventsOf(run, 'question_asked')).toHaveLength(1);
  expect(eventsOf(run, 'question_answered')).toMatchObject([{ actor: 'operator', action_id: question.action_id }]);
  expect(await ledgerOf(w)).toMatchObject([{ permission: 'delete_data', outcome: 'answered' }]);
});

test('an approval given to a stopped run counts for that target alone', async () => {
  const rows =
    '<table><tr><td>Winter sale<td><form method="post" action="/items/1"><button class="slot">Delete</button></form><tr><td>Spring sale<td><form method="post" action="/items/2"><button class="slot">Delete</button></form></table>';
  const w = await workspace({ routes: { '/': rows }, steps: [click] });
  const run = await w.run(DELETING);
  expect(run.review).toMatchObject({
    reason: 'approval_required',
    next_action_blocked: expect.stringContaining('Winter sale'),
  });
  await w.answer(run.id, 'approve');
  w.steps = [{ click: slot(1) }];
  expect((await w.resume(run.id)).reason).toBe('approval_required');
  expect(w.shop.writes).toEqual([]);
  w.steps = [click];
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
  expect(w.shop.writes.map(({ path }) => path)).toEqual(['/items/1']);
});

test('an unknown request is asked about once for all the runs that wait on it, and the answer is kept', async () => {
  const routes = {
    '/': '<a class="slot" href="/totals">Totals</a>',
    '/totals': `<main id="n"></main><script>fetch('/api/numbers', {method: 'POST', body: '{}'}).then(r => r.text()).then(() => n.textContent = 'Total 42')</script>`,
  };
  const w = await workspace({ routes, steps: [click, done({ total: 42 })], attended: true });
  await w.addProfile('p2', 'bo');
  const ids = await w.start({ output: { total: 'number' } }, { selection: { tags: ['all'] } });
  await expect
    .poll(async () => (await w.api.call('runs.list', { statuses: ['awaiting_approval'] })).total, POLL_OPTIONS)
    .toBe(2);
  const questions = await w.api.call('questions.list', {});
  expect(questions).toMatchObject([{ kind: 'request_class', trigger: 'page' }]);
  expect(w.shop.writes).toEqual([]);

  expect((await w.api.call('app.status', {})).questions).toBe(1);
  await w.answer(questions[0].id, 'read');
  expect((await w.api.call('runs.wait', { ids })).map(outcomeOf)).toEqual(['succeeded', 'succeeded']);
  expect(eventsOf(await w.run({ output: { total: 'number' } }), 'question_asked')).toEqual([]);
  expect(await ledgerOf(w)).toEqual([]);
});

test('with nobody to ask, an unknown request stops the run, and calling it a write blocks it for good', async () => {
  const w = await workspace({ routes: SAVE, steps: [click] });
  const run = await w.run();
  expect(run.reason).toBe('write_blocked');
  await w.answer(run.id, 'write');
  expect((await w.resume(run.id)).reason).toBe('action_blocked');
  expect(w.shop.writes).toEqual([]);
});

test('a total that changes after it was seen stops the run before the next action', async () => {
  const routes = {
    '/': '<button class="slot" onclick="total.textContent = \'$90\'">Next</button><main id="total">$9</main>',
  };
  const w = await workspace({ routes, steps: [click, click] });
  expect(outcomeOf(await w.run({ ...WRITING, invariants: ['#total'] }))).toMatch(/^invariant_broken: .*\$9.*\$90/);
  expect(w.turns).toHaveLength(1);
});

test('a writing batch tries one account first, and holds the rest back when that goes wrong', async () => {
  const w = await workspace({ routes: { ...SAVE, 'POST /save': fail(500) }, steps: [click] });
  await w.addProfile('p2', 'bo');
  await w.addProfile('p3', 'cy');
  const ids = await w.start(WRITING, { selection: { tags: ['all'] } });
  expect((await w.api.call('runs.wait', { ids })).map(({ status }) => status)).toEqual(Array(3).fill('needs_review'));
  expect(w.shop.writes).toHaveLength(1);
  const incidents = await w.api.call('review.incidents', {});
  expect(incidents).toMatchObject([{ reason: 'state_changing_action_uncertain', run_ids: ids }]);

  w.shop.routes['POST /save'] = SAVE['POST /save'];
  await w.answer(ids[0], 'did_not_happen');
  await w.api.call('runs.resume', { ids });
  expect((await w.api.call('runs.wait', { ids })).map(outcomeOf)).toEqual(Array(3).fill('succeeded'));
  expect(w.shop.writes.map(({ account }) => account).toSorted()).toEqual(['ana', 'ana', 'bo', 'cy']);
});

test('a routine that stopped between two writes goes on after the first', async () => {
  const step = (name) => ({ action: { kind: 'click', target: { element: { role: 'button', name, tag: 'button' } } } });
  const routes = { '/': form('/first', 'First'), 'POST /first': redirect(303, '/next'), '/next': fail(500) };
  const w = await workspace({ routes });
  const run = await w.run({ ...WRITING, routine: { steps: [step('First'), step('Second')] } });
  expect(run.reason).toBe('recovery_exhausted');
  w.shop.routes['/next'] = form('/second', 'Second');
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
  expect(w.shop.writes.map(({ path }) => path)).toEqual(['/first', '/second']);
  expect(w.turns).toEqual([]);
});

test('a routine whose write the site refused has not succeeded', async () => {
  const w = await workspace({ routes: { 'POST /save': fail(422) } });
  w.shop.routes['/'] =
    `<button onclick="for (const path of ['/save', '/usage']) fetch(path, { method: 'POST' })">Save</button>`;
  const steps = [{ action: { kind: 'click', target: { element: { role: 'button', name: 'Save', tag: 'button' } } } }];
  expect(outcomeOf(await w.run({ ...WRITING, routine: { steps } }))).toMatch(/^write_rejected: .*422/);
});

test("an operator's write with an unknown outcome is not repeated by the agent without asking", async () => {
  const routes = { '/': `<button class="slot" onclick="fetch('/save', { method: 'POST' })">Save</button>` };
  const w = await workspace({ routes: { ...routes, 'POST /save': fail(504) }, steps: () => new Promise(() => {}) });
  const [id] = await w.start(WRITING);
  await expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(1);
  await w.api.call('runs.pause', { id });
  const [x, y] = slot(0);
  for (const phase of ['down', 'up'])
    await w.api.call('live.input', { profile_id: 'p1', input: { kind: 'mouse', phase, x, y, button: 'left' } });
  await expect.poll(() => ledgerOf(w), POLL_OPTIONS).toMatchObject([{ actor: 'operator', outcome: 'unknown' }]);
  w.steps = [click];
  expect(outcomeOf(await w.resume(id))).toMatch(/^approval_required: .*may have gone through/);
  expect(w.shop.writes).toHaveLength(1);
});

test('a read-only run can be taken over on an account that has a write in doubt', async () => {
  const w = await workspace({ routes: { ...SAVE, 'POST /save': fail(504) }, steps: [click] });
  await w.run(WRITING);
  w.steps = () => new Promise(() => {});
  const [id] = await w.start();
  await expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(2);
  await w.api.call('runs.pause', { id });
  expect((await w.api.call('runs.get', { id })).status).toBe('paused');
});
