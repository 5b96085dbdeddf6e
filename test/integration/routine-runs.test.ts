import { TOTP } from 'otpauth';
import { expect, test } from 'vitest';
import { describeAction } from '#shared/routine-text';
import { handsOn, payOnceAndRepeat } from '../support/routines';
import { redirect, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, POLL_OPTIONS, reached, workspace, WRITING } from '../support/workspace';

const P1 = { profile_id: 'p1' };
const ORDERS = { ana: 3, bo: 41, cy: 7 };
const link = (text, path) => `<a class="slot" href="${path}">${text}</a>`;
const fact = (label, value) => `<dl><dt>${label}</dt><dd class="slot" style="margin:0">${value}</dd></dl>`;
const sentences = ({ steps }) => steps.map(({ action }) => describeAction(action));
const outputsOf = (runs) => runs.map((run) => (run.status === 'succeeded' ? run.output : outcomeOf(run)));

test('one model run gives correct rows for other accounts, with no model call', { tags: ['long'] }, async () => {
  const { rows, truth, modelCalls } = await payOnceAndRepeat(6);
  expect(rows).toEqual(truth);
  expect(modelCalls).toBe(0);
});

test('a saved run takes inputs, keeps typed braces, and reads values from the pages that showed them', async () => {
  const w = await workspace({
    routes: {
      '/': ({ account }) =>
        `${link('Notes', '/notes')}<main><p>Open orders: ${ORDERS[account]}</p>
        <table><tr><th>Item<th>Price<tr><td>Mug<td>$${ORDERS[account]}.50</table></main>`,
      '/notes':
        '<form method="post" action="/save"><input class="slot" name="note" aria-label="Note"><button class="slot">Add</button></form>',
      'POST /save': '<main><p>Messages: 3</p></main>',
    },
    steps: [
      { click: slot(0) },
      [{ click: slot(0) }, { type: '{{ana:logo.png}} for Winter' }, { click: slot(1) }],
      done({ open_orders: 3, items: [{ name: 'Mug', price: 3.5 }] }),
    ],
  });
  const output = { open_orders: 'number', items: 'table' };
  const contract = { ...WRITING, task_goal: 'Add a note for {{season}} as ana', account_label: 'ana', output };
  const first = await w.run(contract, { inputs: { season: 'Winter' } });
  const task = await w.api.call('routines.from_run', { id: first.id });
  expect(JSON.stringify(task)).not.toMatch(/\bana\b|p1|Winter/);
  expect(task.routine.model_cost_usd).toBeCloseTo(first.cost_usd);

  await w.addProfile('p2', 'bo');
  const second = await w.run(task, { selection: { profile_ids: ['p2'] }, inputs: { season: 'Spring' } });
  expect(outputsOf([second])).toEqual([{ open_orders: 41, items: [{ name: 'Mug', price: 41.5 }] }]);
  expect(new URLSearchParams(w.shop.writes[1].body).get('note')).toBe('{{bo:logo.png}} for Spring');
  expect((await w.api.call('batches.get', { id: second.batch_id })).saved_usd).toBe(task.routine.model_cost_usd);
});

test('a run is not saved when a step was redacted, or a value has no place of its own', async () => {
  const w = await workspace({
    routes: { '/': '<main><p>Left: 5</p><p>Right: 5</p></main>' },
    steps: [{ navigate: 'http://shop.test/?token=abc123' }, done({ amount: 5 })],
  });
  const save = async (contract) => w.api.call('routines.from_run', { id: (await w.run(contract)).id });
  await expect(save({})).rejects.toThrow('held a secret');
  await expect(save({ output: { amount: 'number' } })).rejects.toThrow('where "amount" stands');
});

/** Three accounts, and a saved routine whose link has since been renamed. */
async function drifted(before = []) {
  const w = await workspace({
    settings: { concurrency: 1 },
    routes: {
      '/': `${link('Sales', '/sales')}<form method="post" action="/"><button class="slot">Save</button></form>`,
      '/sales': ({ account }) => fact('Open orders', ORDERS[account]),
    },
    steps: [{ click: slot(0) }, done({ orders: 3 })],
  });
  await w.addProfile('p2', 'bo');
  await w.addProfile('p3', 'cy');
  const click = (role, name) => ({ action: { kind: 'click', target: { element: { role, name, tag: 'a' } } } });
  const element = { role: 'definition', name: '', tag: 'dd', label: 'Open orders' };
  const read = { action: { kind: 'read', name: 'orders', as: 'number', target: { element } } };
  const steps = [...before.map((name) => click('button', name)), click('link', 'Orders'), read];
  const contract = { task_goal: 'Count orders', allowed_domains: ['shop.test'], output: { orders: 'number' } };
  await w.api.call('tasks.save', {
    name: 'Count',
    contract: { ...contract, ...(before.length > 0 && WRITING), routine: { steps } },
  });
  const batch = async (selection, api = w.api) => {
    const { run_ids: ids } = await api.call('tasks.start', { id: 'Count', selection });
    return api.call('runs.wait', { ids });
  };
  return { w, batch, fixed: steps.with(-2, click('link', 'Sales')) };
}

test('a model finishes one drifted run, and the others go on with its repair once that is accepted', async () => {
  const { w, batch } = await drifted();
  const [repaired, ...waiting] = await batch({ tags: ['all'] });
  expect(outputsOf([repaired])).toEqual([{ orders: 3 }]);
  expect(waiting.map(({ reason }) => reason)).toEqual(['routine_drift', 'routine_drift']);
  expect(new Set(w.shop.requests.map(({ account }) => account))).toEqual(new Set(['ana']));

  const [repair] = await w.api.call('routines.repairs', {});
  expect(sentences(repair.after)).toEqual(['Click the link "Sales"', 'Read orders from "Open orders"']);
  expect((await w.api.call('routines.versions', { id: 'Count' })).length).toBe(1);
  const { run_ids } = await w.api.call('routines.accept', { id: repair.batch_id });
  const resumed = await Promise.all(run_ids.map((id) => w.wait(id)));
  expect(outputsOf(resumed)).toEqual([{ orders: 41 }, { orders: 7 }]);
  expect(eventsOf(resumed[0], 'routine_changed')).toMatchObject([{ routine: { version: 2 } }]);
  expect(w.turns).toHaveLength(2);

  const restored = await w.api.call('routines.restore', { id: 'Count', version: 1 });
  expect(restored.contract.routine).toEqual({ ...repair.before, version: 3 });
  await expect(w.api.call('routines.accept', { id: repair.run_id })).rejects.toThrow('No repair');
});

test(
  'without a key a drift holds the batch back, and a rejected repair changes nothing',
  { tags: 'long' },
  async () => {
    const { w, batch } = await drifted();
    const runs = await batch({ tags: ['all'] }, w.owner.connect());
    expect(runs.map(({ reason, steps }) => `${reason} ${steps}`)).toEqual([
      'routine_drift 1',
      'routine_drift 0',
      'routine_drift 0',
    ]);
    expect(w.turns).toEqual([]);
    expect(outcomeOf(await w.resume(runs[0].id))).toBe('succeeded');
    await w.api.call('routines.reject', { id: runs[0].id });
    expect(await w.api.call('routines.repairs', {})).toEqual([]);
    expect(await w.api.call('routines.versions', { id: 'Count' })).toHaveLength(1);
    expect(await w.api.call('review.incidents', {})).toMatchObject([{ reason: 'routine_drift' }]);
  },
);

test('no model takes over after a write, and an edited routine goes on without sending it again', async () => {
  const { w, batch, fixed } = await drifted(['Save']);
  const [run] = await batch({ profile_ids: ['p1'] });
  expect([run.reason, w.turns.length]).toEqual(['routine_drift', 0]);
  await w.api.call('routines.edit', { id: 'Count', steps: fixed });
  expect(outputsOf([await w.resume(run.id)])).toEqual([{ orders: 3 }]);
  expect(w.shop.writes).toHaveLength(1);
});

test('a demonstration with a dialog and a write is repeated on another account', { tags: 'long' }, async () => {
  const w = await workspace({
    routes: {
      '/': `<form method="post" action="/note" onsubmit="return confirm('Sure?')"><input class="slot" name="note" aria-label="Note"><button class="slot">Add</button></form>`,
      'POST /note': ({ account }) => fact('Open orders', ORDERS[account]),
    },
  });
  await w.addProfile('p2', 'bo');
  await w.api.call('live.open', P1);
  await w.api.call('recording.start', P1);
  const hands = handsOn(w.api, 'p1');
  await hands.click(slot(0));
  await hands.keys('{{a}} ana');
  await hands.click(slot(1));
  await w.answer((await w.question()).id, 'accept');
  await expect.poll(() => hands.point(slot(0), 'number', 'orders'), POLL_OPTIONS).toMatchObject({ text: '3' });
  const { contract } = await w.api.call('recording.save_routine', { ...P1, name: 'Note' });

  const run = await w.run(contract, { selection: { profile_ids: ['p2'] } });
  expect(outputsOf([run])).toEqual([{ orders: 41 }]);
  expect(w.shop.writes.map(({ body }) => new URLSearchParams(body).get('note'))).toEqual(['{{a}} ana', '{{a}} bo']);
  expect(w.turns).toEqual([]);
});

test(
  'a recorded sign-in types each account’s own secrets, once, and only into its own site',
  { tags: ['long'] },
  async () => {
    const seed = 'KRUGS4ZANFZSA4DSMFRXI2LDMUQG63TM';
    const form = (action) => `<form method="post" action="${action}"><input class="slot" name="who" aria-label="Badge">
    <input class="slot" name="word" type="password" aria-label="Word"><input class="slot" name="pin" aria-label="Pin"><button class="slot">Go</button></form>`;
    const login = (name) => ({ username: `${name}-badge`, password: `${name}-Pass-word`, totp: seed });
    const w = await workspace({
      signedIn: false,
      account: login('ana'),
      routes: {
        '/': ({ account }) => (account ? '<main>Home</main>' : link('Staff entrance', '/staff')),
        '/staff': () => `${form('/enter')}<script>requestAnimationFrame(() => fetch('/shown'))</script>`,
        'POST /enter': (seen, response) => {
          const { who, word, pin } = Object.fromEntries(new URLSearchParams(seen.body));
          const [name] = who.split('-');
          const isRight =
            word === login(name).password && new TOTP({ secret: seed }).validate({ token: pin, window: 4 }) !== null;
          return isRight ? redirect(303, '/', { 'set-cookie': `sid=${name}` })(seen, response) : form('/enter');
        },
      },
    });
    await w.api.call('live.open', P1);
    await w.api.call('recording.start', { ...P1, purpose: 'sign_in' });
    const hands = handsOn(w.api, 'p1');
    await hands.click(slot(0));
    await reached(w.shop, '/shown');
    for (const [index, text] of ['ana-badge', 'ana-Pass-word', new TOTP({ secret: seed }).generate()].entries()) {
      await hands.click(slot(index));
      await hands.send({ kind: 'text', text });
    }
    await hands.click(slot(3));
    await expect(w.api.call('recording.save_routine', { ...P1, name: 'No' })).rejects.toThrow('sign-in form');
    await w.api.call('recording.save_sign_in', P1);
    await reached(w.shop, '/enter');

    const signIn = async (id, name, account = login(name)) => {
      await w.addProfile(id, name, { account, cookie: null });
      return w.run({ allowed_actions: ['open_page', 'read_status', 'sign_in'] }, { selection: { profile_ids: [id] } });
    };
    const run = await signIn('p2', 'bo');
    expect(outcomeOf(run)).toBe('succeeded');
    expect(JSON.stringify(run)).not.toMatch(/Pass-word|ana-badge/);
    expect(run.events[0].site.auth.steps.flatMap(({ action }) => action.text ?? [])).toEqual(
      ['username', 'password', 'totp'].map((name) => `{{secret.${name}}}`),
    );

    expect((await signIn('p3', 'cy', { ...login('cy'), password: 'not-the-Word' })).status).toBe('needs_review');
    w.shop.routes['/staff'] = () => form('http://elsewhere.test/enter');
    expect((await signIn('p4', 'di')).detail).toContain('http://elsewhere.test');
    expect(w.shop.writes.map(({ body }) => body.split('-')[0])).toEqual(['who=ana', 'who=bo', 'who=cy']);
  },
);
