import { expect, test } from 'vitest';
import { LOGIN_FORM, redirect, slot } from '../support/shop';
import { outcomeOf, POLL_OPTIONS, workspace } from '../support/workspace';

const profile_id = 'p1';
const post = (body) => `fetch('/rpc',{method:'POST',body:JSON.stringify(${body})})`;
const HOME = `<p class="slot" id="who">Signed in as ana</p>
<button class="slot" onclick="${post("{op:'renameItem'}")}">Rename</button>
<a class="slot" href="http://sso.test/authorize?client_id=shop">Other login</a>
<main><h1>Items</h1></main><script>${post("{op:'listItems'}")}</script>`;
const CHECKED = { success: { text_visible: 'Items' } };

async function click(w, [x, y]) {
  for (const phase of ['down', 'up'])
    await w.api.call('live.input', { profile_id, input: { kind: 'mouse', phase, x, y, button: 'left' } });
}

function signsIn({ body }, response) {
  const form = new URLSearchParams(body);
  const cookie = form.get('password') === 'right-Pass-12' ? { 'set-cookie': `sid=${form.get('username')}` } : {};
  redirect(303, '/', cookie)(null, response);
}

test('a run that could not verify its account succeeds once the site is taught', { tags: ['long'] }, async () => {
  const w = await workspace({ routes: { '/': HOME }, site: { account: undefined } });
  await w.api.call('sites.save', {
    site: {
      ...(await w.api.call('sites.get', { id: 'shop' })),
      requests: [{ match: 'POST http://shop.test/rpc', is: 'read' }],
    },
  });
  const stopped = await w.run(CHECKED);
  expect(stopped.reason).toBe('account_unverified');

  await w.api.call('teaching.start', { site_id: 'shop', profile_id });
  const lesson = () => w.api.call('teaching.get', {});
  await expect.poll(async () => (await lesson()).requests.length, POLL_OPTIONS).toBe(1);
  const [x, y] = slot(0);
  await expect(w.api.call('teaching.point', { point: { x, y: y + 16 } })).resolves.toMatchObject({ width: 200 });
  await expect(w.api.call('teaching.name', { name: 'an' })).rejects.toThrow('not a whole part');
  await click(w, slot(1));
  await expect
    .poll(async () => (await lesson()).requests[1]?.triggers[0], POLL_OPTIONS)
    .toMatch(/click on the button .Rename/);
  await expect
    .poll(async () => (await w.api.call('ledger.list', { profile_id })).rows.map((row) => row.outcome), POLL_OPTIONS)
    .not.toContain('pending');
  await click(w, slot(2));
  await expect.poll(lesson, POLL_OPTIONS).toMatchObject({
    account: { source: { selector: '#who' }, text: 'Signed in as ana', name: 'ana' },
    requests: [
      { rule: { signature: { operations: { op: 'listItems' } } }, suggested: 'read', triggers: ['Opening /'] },
      { rule: { signature: { operations: { op: 'renameItem' } } }, suggested: 'submit_form' },
    ],
    origins: [{ origin: 'http://sso.test', likely: true }],
    run_ids: [stopped.id],
  });

  const answers = Object.fromEntries((await lesson()).requests.map(({ id, suggested }) => [id, suggested]));
  const { site, before } = await w.api.call('teaching.save', { answers, origins: ['http://sso.test'] });
  expect(site.requests.map(({ signature, is }) => [signature?.operations.op, is])).toEqual([
    ['listItems', 'read'],
    ['renameItem', 'submit_form'],
  ]);
  expect(site.auth.origins).toEqual(['http://sso.test']);
  expect(before.account).toBeUndefined();
  expect(await lesson()).toBeNull();
  expect(outcomeOf(await w.resume(stopped.id))).toBe('succeeded');
});

test('a site without accounts is taught through the proxy of a profile, in a temporary one that is gone afterwards', async () => {
  const w = await workspace();
  await w.api.call('sites.save', { site: { id: 'new', domains: ['new.test'], home: 'http://new.test/' } });
  await w.api.call('teaching.start', { site_id: 'new', profile_id });
  await expect.poll(() => w.shop.at('new.test').length, POLL_OPTIONS).toBeGreaterThan(0);
  expect(w.proxy.carried(w.shop.at('new.test')[0].remotePort)).toBe(true);
  expect(await w.api.call('live.list', {})).toMatchObject([{ profile_id: expect.stringMatching(/^teaching_/) }]);
  await w.api.call('live.close', { profile_id: (await w.api.call('teaching.get', {})).profile_id });
  expect((await w.api.call('profiles.list', {})).rows.map(({ id }) => id)).toEqual(['p1']);
});

test('a sign-in by hand is noticed when its page loads, and the form is not loaded behind the operator’s back', async () => {
  const form = LOGIN_FORM.replace('<input ', '<input class="slot" ');
  const routes = { '/': ({ account }) => (account ? '<main><h1>Items</h1></main>' : form), 'POST /login': signsIn };
  const w = await workspace({ routes, signedIn: false });
  const stopped = await w.run(CHECKED);
  const waiting = async () => (await w.api.call('sign_ins.waiting', {})).rows;
  expect(await waiting()).toMatchObject([{ profile_id, signed_out: true, run_ids: [stopped.id] }]);

  w.shop.requests.length = 0;
  await w.api.call('live.open', { profile_id });
  const verifications = [];
  const titles = [];
  w.api.subscribe('sign_ins.watch', { profile_id }, (verification) => verifications.push(verification));
  w.api.subscribe('live.state', { profile_id }, ({ tabs, loading }) => loading || titles.push(tabs[0]?.title));
  await expect.poll(() => titles, POLL_OPTIONS).toContain('Shop');
  await click(w, slot(0));
  for (const [text, key] of [
    ['ana', 'Tab'],
    ['right-Pass-12', 'Enter'],
  ]) {
    await w.api.call('live.input', { profile_id, input: { kind: 'text', text } });
    for (const phase of ['down', 'up'])
      await w.api.call('live.input', { profile_id, input: { kind: 'key', phase, key, code: key } });
  }
  await expect.poll(() => verifications[0], POLL_OPTIONS).toMatchObject({ reason: null, account_label: 'ana' });
  expect(w.shop.requests.filter(({ path, account }) => path === '/' && !account)).toHaveLength(1);
  await w.api.call('live.close', { profile_id });
  await w.api.call('runs.cancel', { ids: [stopped.id] });
  expect(await waiting()).toEqual([]);
});

test('accounts behind a switcher are one sign-in, made with the login that one of them holds', async () => {
  const switching = ({ query, account }, response) =>
    redirect(303, '/', account ? { 'set-cookie': `sid=${query.slice(1)}` } : {})(null, response);
  const w = await workspace({
    routes: { 'POST /login': signsIn, '/as': switching, '/': '<main><h1>Items</h1></main>' },
    signedIn: false,
    account: { username: 'ana', password: 'right-Pass-12', entry_url: 'http://shop.test/as?ana' },
  });
  const { id } = await w.api.call('accounts.save', {
    profile_id,
    site_id: 'shop',
    label: 'bo',
    entry_url: 'http://shop.test/as?bo',
  });
  expect((await w.api.call('sign_ins.waiting', {})).rows).toMatchObject([{ account_label: 'ana', has_password: true }]);
  await w.api.call('live.open', { profile_id, account_id: id });
  expect(await w.api.call('live.sign_in', { profile_id })).toMatchObject({ account_label: 'bo', reason: null });
  expect((await w.api.call('sign_ins.waiting', {})).total).toBe(0);
});
