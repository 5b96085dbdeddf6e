import { expect, test } from 'vitest';
import { buildButton, buildClickRoutine, buildPost, clickSlot, replyJson } from '../support/page-builders';
import { LOGIN_FORM, redirect } from '../support/shop';
import { done, eventsOf, outcomeOf, workspace, WRITING } from '../support/workspace';

const POLL_OPTIONS = { timeout: 60_000, interval: 25 };
const MESSAGING = { allowed_actions: [...WRITING.allowed_actions, 'send_message'] };
const SAVE_FORM = '<form method="post" action="/save"><button class="slot">Save</button></form>';
const listEffects = async (w) => (await w.api.call('ledger.list', {})).rows.map(({ effect }) => effect).toReversed();
const listPaths = (w) => w.shop.writes.map(({ path }) => path);

/** Save posts by script, and then draws `markup`. Activate is the step after it. */
const buildEditor = (markup = '') =>
  `${buildButton('Save', `${buildPost('/save', `{ query: 'mutation { save }' }`)}.then(() => (out.innerHTML = message.innerHTML))`)}
  ${buildButton('Activate', buildPost('/activate'))}<main>All changes saved<div id="out"></div></main><template id="message">${markup}</template>`;

test.each([
  ['Budget too low', replyJson({ message: 'Budget too low' }, 422), ''],
  ['403', replyJson({}, 403), ''],
  ['Out of quota', replyJson({ data: { save: null }, errors: [{ message: 'Out of quota' }] }), ''],
  ['Bad date', replyJson({ data: { save: { item: null, userErrors: [{ message: 'Bad date' }] } } }), ''],
  ['Locked', replyJson({ jsonrpc: '2.0', id: 1, error: { code: 3, message: 'Locked' } }), ''],
  ['Closed period', replyJson({ ok: false, reason: 'Closed period' }), ''],
  ['not saved', replyJson({}), '<p role="alert">Your change was not saved</p>'],
  ['Tämä ei käy', replyJson({}), '<p class="msg-danger">Tämä ei käy</p>'],
  ['Pick a later day', replyJson({}), '<p style="color:#c00">Pick a later day</p>'],
  ['Budget', replyJson({}), '<input aria-label="Budget" aria-invalid="true" value="5">'],
])(
  'a refused write stops the run before the next one, whatever the success condition says: %s',
  async (quoted, reply, markup) => {
    const w = await workspace({ routes: { '/': buildEditor(markup), 'POST /save': reply } });
    const run = await w.run({
      ...WRITING,
      success: { text_visible: 'All changes saved' },
      routine: buildClickRoutine('Save', 'Activate'),
    });
    expect(outcomeOf(run)).toMatch(new RegExp(`^write_rejected: .*${quoted}`));
    expect([listPaths(w), await listEffects(w)]).toEqual([['/save'], ['rejected']]);
  },
);

test('a success message, an old error and an echoed status are no rejection, and an alert that says neither goes to a person', async () => {
  const w = await workspace();
  const contract = { ...WRITING, routine: buildClickRoutine('Save', 'Activate') };
  for (const [reply, markup] of [
    [replyJson({ errors: [], data: { save: { id: 7 } } }), '<p role="alert" class="alert-success">Valmis</p>'],
    [replyJson({ id: 7, name: 'Import', status: 'failed', error: 'Timed out' }), '<p role="alert">Budget updated</p>'],
  ]) {
    Object.assign(w.shop.routes, {
      '/': `${buildEditor(markup)}<p class="error">Your card expires soon</p>`,
      'POST /save': reply,
    });
    expect(outcomeOf(await w.run(contract))).toBe('succeeded');
  }
  Object.assign(w.shop.routes, {
    '/': buildEditor('<p role="alert">Pick a later day</p>'),
    'POST /save': replyJson({}),
  });
  w.shop.requests.length = 0;
  const run = await w.run(contract);
  expect(outcomeOf(run)).toMatch(/^state_changing_action_uncertain: .*Pick a later day/);
  expect(listPaths(w)).toEqual(['/save']);
  await w.answer(run.id, 'happened');
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
  expect(listPaths(w)).toEqual(['/save', '/activate']);
});

test.each([
  ['a form', SAVE_FORM],
  ['a script', buildButton('Save', buildPost('/save'))],
])('a write by %s that is redirected to the sign-in page is not applied, and is sent on resuming', async (_, page) => {
  const routes = { '/': page, 'POST /save': redirect(303, '/gate'), '/gate': LOGIN_FORM };
  const w = await workspace({ routes });
  const run = await w.run({ ...WRITING, routine: buildClickRoutine('Save') });
  expect(outcomeOf(run)).toMatch(/^write_rejected: .*sign in/);
  routes['POST /save'] = redirect(303, '/');
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
  expect(await listEffects(w)).toEqual(['rejected', 'applied']);
});

test.each([
  ['<title>Filtered</title><main><p>It matches a filter.</p><textarea>Hello</textarea></main>', 'unknown'],
  ['<title>Note 7</title><main><p>Note created.</p><textarea>Hello</textarea></main>', 'applied'],
  ['<title>Note 7</title><main><p>Hello</p></main>', 'applied'],
])('a form that is answered by the page %s has the effect %s', async (html, effect) => {
  const form = `<form method="post" action="/save"><input class="slot" name="note"><button class="slot">Save</button></form>`;
  const reply = (_, response) =>
    void response.writeHead(200, { 'content-type': 'text/html' }).end(html + '<b id="me">ana</b>');
  const w = await workspace({
    routes: { '/': form, 'POST /save': reply },
    steps: [clickSlot(0), { type: 'Hello' }, clickSlot(1)],
  });
  const run = await w.run(WRITING);
  expect([run.status === 'succeeded', await listEffects(w)]).toEqual([effect === 'applied', [effect]]);
});

test('a model may correct a refused form, but may not send it again, go on, or finish', async () => {
  const form = (error = '') =>
    `<form method="post" action="/save"><input class="slot" name="budget"><button class="slot">Save</button></form>
    <form method="post" action="/activate"><button class="slot">Activate</button></form><main>${error}</main>`;
  const routes = {
    '/': form(),
    'POST /save': ({ body }) =>
      body === 'budget=50' ? '<main>Thank you</main>' : form('<p class="field-error">Too low</p>'),
  };
  const w = await workspace({ routes });
  const submit = (budget) => [clickSlot(0), { type: budget }, clickSlot(1)];
  for (const next of [submit('5'), [clickSlot(2)], []]) {
    w.shop.requests.length = 0;
    w.steps = [...submit('5'), ...next];
    const run = await w.run(WRITING);
    expect(outcomeOf(run)).toMatch(/^write_rejected: .*Too low/);
    expect(listPaths(w)).toEqual(['/save']);
    w.steps = [];
    if (next.length === 0) expect((await w.resume(run.id)).reason).toBe('write_rejected');
  }
  w.steps = [...submit('5'), ...submit('50')];
  expect(outcomeOf(await w.run(WRITING))).toBe('succeeded');
  expect(w.turns.at(-4).notices.join()).toContain('Too low');
  expect((await listEffects(w)).slice(-2)).toEqual(['rejected', 'applied']);
});

test("three comments that are each followed by a helper's request take three approvals and three writes", async () => {
  const send = `${buildPost('/comments', '{ text: text.value }')}.then(() => { text.value = ''; ${buildPost('/navigate', `{ to: '/' }`)} })`;
  const routes = { '/': `<textarea class="slot" id="text"></textarea>${buildButton('Send comment', send)}` };
  const steps = ['First one', 'Second one', 'Third one'].flatMap((text) => [
    clickSlot(0),
    { type: text },
    clickSlot(1),
  ]);
  const w = await workspace({ routes, steps, attended: true });
  const [id] = await w.start({ ...MESSAGING, limits: { max_writes: 3 } });
  for (const _ of [1, 2, 3]) await w.answer((await w.question()).id, 'approve');
  const run = await w.wait(id);
  expect([outcomeOf(run), run.writes, eventsOf(run, 'question_asked').length]).toEqual(['succeeded', 3, 3]);
  expect(listPaths(w).filter((path) => path === '/comments')).toHaveLength(3);
});

test('an approval given after a stop is used where the URL has a fresh id, and not for another record', async () => {
  const compose = (to) =>
    `<form method="post" action="/send"><textarea class="slot" name="message"></textarea><button class="slot">Send</button></form><main>To ${to}</main>`;
  const routes = {
    '/': '<a class="slot" href="/new">Compose</a>',
    '/new': (seen, response) => redirect(303, `/compose?draft=${crypto.randomUUID()}`)(seen, response),
    '/compose': compose('Sales'),
  };
  const w = await workspace({ routes, steps: [clickSlot(0), clickSlot(0), { type: 'Hello' }, clickSlot(1)] });
  const run = await w.run(MESSAGING);
  await w.answer(run.id, 'approve');
  routes['/compose'] = compose('Legal');
  expect((await w.resume(run.id)).reason).toBe('approval_required');
  routes['/compose'] = compose('Sales');
  expect(outcomeOf(await w.resume(run.id))).toBe('succeeded');
  expect(listPaths(w)).toEqual(['/send']);
});

const ORDER_PAGE = buildButton('Book', buildPost('/orders', `{ item: 7, ref: Math.random().toString(16).slice(2) }`));

test('the same step with a fresh id in its body is a repeat', async () => {
  const w = await workspace({ routes: { '/': ORDER_PAGE }, steps: [clickSlot(0), clickSlot(0)] });
  expect(outcomeOf(await w.run(WRITING))).toMatch(/^approval_required: .*already went through/);
  expect(listPaths(w)).toEqual(['/orders']);
});

test.each(['cancelled', 'closed'])(
  'running a batch again asks before a run that was %s after its write repeats it',
  async (ending) => {
    const w = await workspace({ routes: { '/': ORDER_PAGE } });
    const afterWrite = () =>
      ending === 'cancelled' ? new Promise(() => {}) : { finish: { outcome: 'need_help', summary: 'Stuck.' } };
    w.steps = ({ index }) => (index === 0 ? clickSlot(0) : afterWrite());
    const [id] = await w.start(WRITING);
    await expect.poll(() => w.turns.length, POLL_OPTIONS).toBe(2);
    if (ending === 'cancelled') await w.api.call('runs.cancel', { ids: [id] });
    const { batch_id } = await w.wait(id);
    if (ending === 'closed') await w.api.call('runs.close', { ids: [id], as: 'failed' });

    // The keyboard is another step than the click, with the same result.
    w.steps = ending === 'cancelled' ? [clickSlot(0), done()] : [{ keys: ['Tab'] }, { keys: ['Enter'] }];
    const {
      run_ids: [rerunId],
    } = await w.api.call('batches.rerun', { id: batch_id });
    expect((await w.wait(rerunId)).reason).toBe('approval_required');
    expect(listPaths(w)).toEqual(['/orders']);
    await w.answer(rerunId, 'approve');
    expect(outcomeOf(await w.resume(rerunId))).toBe('succeeded');
    expect(listPaths(w)).toEqual(['/orders', '/orders']);
  },
);
