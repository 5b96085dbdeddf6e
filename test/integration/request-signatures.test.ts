/** @module-tag long */
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildButton, buildPost, clickSlot, replyJson, waitSeconds } from '../support/page-builders';
import { handsOn } from '../support/routines';
import { redirect, slot } from '../support/shop';
import { eventsOf, outcomeOf, workspace, WRITING } from '../support/workspace';

const POLL_OPTIONS = { timeout: 60_000, interval: 25 };
const listRules = async (w) => (await w.api.call('sites.get', { id: 'shop' })).requests;
const listWrites = async (w) => (await w.api.call('ledger.list', {})).rows;
const listReceived = (w) => w.shop.writes.map(({ path, query, body }) => `${path}${query} ${body}`);

async function teach(w, browse, chooseAnswer = ({ suggested }) => suggested) {
  await w.api.call('teaching.start', { site_id: 'shop', profile_id: 'p1' });
  const listGroups = async () => (await w.api.call('teaching.get', {})).requests;
  await browse(handsOn(w.api, 'p1'), (text) =>
    expect.poll(async () => (await listGroups()).map(({ id }) => id).join(), POLL_OPTIONS).toContain(text),
  );
  const answers = Object.fromEntries((await listGroups()).map((group) => [group.id, chooseAnswer(group)]));
  await w.api.call('teaching.save', { answers });
  w.shop.requests.length = 0;
}

test.each([
  ['learned by itself', []],
  ['stored for the whole endpoint', [{ match: 'POST http://shop.test/index.php', is: 'read' }]],
])('a rule that is %s from the request on load does not release the one on a click', async (_, requests) => {
  const page = `${buildButton('Go', buildPost('/index.php?route=/table/zap'))}<script>${buildPost('/index.php?route=/navigation')}</script>`;
  const w = await workspace({ routes: { '/': page }, site: { requests }, steps: [clickSlot(0)] });
  const run = await w.run();
  expect(run.reason).toBe('write_blocked');
  expect(run.question).toMatchObject({
    trigger: 'input',
    title: expect.stringContaining('route=/table/zap'),
    detail: expect.stringContaining('Click the button "Go"'),
  });
  expect(listReceived(w)).toEqual(['/index.php?route=/navigation {}']);
});

test("a socket's own chatter is background, and typed text on the same socket is held", async () => {
  const { WebSocketServer } = await import('ws');
  const server = new WebSocketServer({ noServer: true });
  const messages = [];
  const routes = {
    upgrade: (request, socket) =>
      server.handleUpgrade(request, socket, Buffer.alloc(0), (client) =>
        client.on('message', (data) => messages.push(String(data))),
      ),
    '/': `<input class="slot" id="cell">${buildButton('Go', 'setTimeout(() => send(cell.value), 1500)')}<script>
      const socket = new WebSocket('ws://shop.test/kernel');
      const send = (code) => socket.send(JSON.stringify({ kind: 'request', code }));
      socket.onopen = () => send('');</script>`,
  };
  const w = await workspace({ routes, steps: [clickSlot(0), { type: 'print(1)' }, clickSlot(1), waitSeconds(3)] });
  expect((await w.run()).reason).toBe('write_blocked');
  expect(messages).toEqual(['{"kind":"request","code":""}']);
});

test('the unknown requests of one step are one question, and each can get its own answer', async () => {
  const script = ['totals', 'zap'].map((x) => buildPost('/rpc', `{ x: '${x}' }`)).join(';');
  const w = await workspace({ routes: { '/': buildButton('Go', script) }, steps: [clickSlot(0)] });
  const run = await w.run();
  expect(eventsOf(run, 'question_asked')).toHaveLength(1);
  await w.answer(run.id, 'read', {
    choices: run.question.requests.map(({ description }) => (/zap/.test(description) ? 'write' : null)),
  });
  expect((await w.resume(run.id)).reason).toBe('action_blocked');
  expect(listReceived(w).join()).not.toContain('zap');
});

test('a read-only task refuses, without a question, an unknown request that a page sends as it unloads', async () => {
  const script = `onpagehide = () => fetch('/ajax', { method: 'POST', body: 'call=zap', keepalive: true })`;
  const editor = `<a class="slot" href="/next">Next</a><script>${script}</script>`;
  const w = await workspace({
    routes: {
      '/editor': editor,
      '/next': () => delay(300, '<main>Next</main><img src="/late.png">'),
      '/late.png': () => delay(500, ''),
    },
    steps: [clickSlot(0)],
  });
  const run = await w.run({ start_url: 'http://shop.test/editor' });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'question_asked')).toEqual([]);
  expect(w.shop.writes).toEqual([]);
});

test('heartbeats and layout saves need no question on any account, count as no write, and can be undone', async () => {
  const page = ({ account }) => `${buildButton('Details', 'this.textContent = 1')}<script>
    ${buildPost(`/users/${account}/files/${account}-notes.txt/layout`, `{ left: 240 }`, 'PUT')};
    setInterval(() => ${buildPost('/ajax', `{ what: 'pulse', at: Date.now() }`)}, 2500)</script>`;
  const w = await workspace({ routes: { '/': page }, steps: [clickSlot(0), waitSeconds(3)] });
  await w.addProfile('p2', 'bo');
  const runs = [await w.run(), await w.run(WRITING, { selection: { profile_ids: ['p2'] } })];
  expect(runs.map(outcomeOf)).toEqual(['succeeded', 'succeeded']);
  for (const run of runs) expect(eventsOf(run, 'background_sent')).toHaveLength(2);
  expect(new Set(w.shop.writes.map(({ path }) => path)).size).toBe(3);
  expect(await listWrites(w)).toEqual([]);
  const rules = await listRules(w);
  expect(rules).toMatchObject([
    { match: 'PUT http://shop.test/users/{account}/files/{file}/layout', is: 'background', automatic: true },
    { match: 'POST http://shop.test/ajax', is: 'background', automatic: true },
  ]);

  const site = await w.api.call('sites.get', { id: 'shop' });
  await w.api.call('sites.save', { site: { ...site, requests: [{ ...rules[0], is: 'ask', automatic: false }] } });
  expect((await w.run()).question).toMatchObject({ kind: 'request_class', trigger: 'page' });
});

test.each([
  ['has been idle', 100],
  ['ticks for the first time', 4000],
])('a timer that %s does not deliver what a click queued', async (_, interval) => {
  const flush = `queue.length && ${buildPost('/sync', '{ changes: queue.splice(0) }')}`;
  const page = `${buildButton('Star', 'queue.push({ id: 7 })')}<script>const queue = []; setInterval(() => ${flush}, ${interval})</script>`;
  const w = await workspace({ routes: { '/': page }, steps: [clickSlot(0), waitSeconds(interval / 1000 + 1)] });
  const run = await w.run();
  expect(eventsOf(run, 'request_refused')).toMatchObject([{ url: 'http://shop.test/sync' }]);
  expect(w.shop.writes).toEqual([]);
});

test('a delete is refused under any field name, after the Delete key, and as a document that lacks a record', async () => {
  const nodes = [
    { id: 'a', name: 'Start' },
    { id: 'b', name: 'End' },
  ];
  const editor = (
    removes,
  ) => `${buildButton('Deploy', buildPost('/flows', '{ nodes }'))}${buildButton('Tidy', 'nodes.pop()')}
    <script>let nodes; fetch('/flows').then((response) => response.json()).then((flows) => (nodes = flows.nodes));
    onkeydown = ({ key }) => key === 'Delete' && ${removes}</script>`;
  const routes = {
    '/mail': buildButton('Go', buildPost('/?_do=delete', '{ uid: 7 }')),
    '/by-key': editor('(nodes[1].gone = true)'),
    '/by-button': editor('0'),
    'GET /flows': replyJson({ nodes }),
  };
  const w = await workspace({ routes });
  for (const [path, steps] of [
    ['/mail', [clickSlot(0)]],
    ['/by-key', [{ keys: ['Delete'] }, clickSlot(0)]],
    ['/by-button', [clickSlot(1), clickSlot(0)]],
  ]) {
    w.steps = steps;
    expect(outcomeOf(await w.run({ ...WRITING, start_url: `http://shop.test${path}` }))).toMatch(
      /^action_blocked.*delete_data/,
    );
  }
  expect(w.shop.writes).toEqual([]);
  w.steps = [clickSlot(0)];
  expect(outcomeOf(await w.run({ ...WRITING, start_url: 'http://shop.test/by-button' }))).toBe('succeeded');
});

test('teaching one endpoint with the suggested answers keeps its polls, its sign-in and its write apart', async () => {
  const signInForm = `<main><h1>Sign in</h1><form method="post" action="/?_do=enter"><input name="u" autocomplete="username"><input name="p" type="password"><button>Sign in</button></form></main>`;
  const app = `${buildButton('Go', buildPost('/?_do=stow'))}<script>${buildPost('/?_do=refresh')}</script>`;
  const routes = {
    'GET /': ({ account }) => (account ? app : signInForm),
    'POST /': (seen, response) =>
      seen.query === '?_do=enter'
        ? redirect(303, '/', { 'set-cookie': 'sid=ana' })(seen, response)
        : replyJson({})(seen, response),
  };
  const w = await workspace({ routes, signedIn: false, account: { username: 'ana', password: 'right-Pass-12' } });
  await teach(w, async (hands, waitForGroup) => {
    await w.api.call('live.sign_in', { profile_id: 'p1' });
    await waitForGroup('refresh');
    await hands.click(slot(0));
    await waitForGroup('stow');
  });
  await w.api.call('cookies.import', { profile_id: 'p1', source: { text: 'shop.test\tFALSE\t/\tFALSE\t0\tsid\t' } });
  const run = await w.run({ allowed_actions: ['open_page', 'read_status', 'sign_in'] });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'write_intended').map(({ write }) => write.permission)).toEqual(['sign_in']);
  w.steps = [clickSlot(0)];
  expect((await w.run()).reason).toBe('action_blocked');
  expect(listReceived(w).join()).not.toContain('stow');
});

test('a GET that is marked as a write in teaching is refused in a read-only task, and recorded in a writing one', async () => {
  const link = (query) => `<a class="slot" href="/mail?${query}">Open</a>`;
  const links = ['do=list&box=inbox', 'do=show&box=inbox&uid=7', 'do=show&box=team&uid=8'].map(link).join('');
  const routes = { '/': `${links}<script>${buildPost('/pulse')}</script>`, '/mail': links };
  const w = await workspace({ routes });
  await teach(
    w,
    async (hands, waitForGroup) => {
      await waitForGroup('/pulse');
      for (const index of [0, 1]) {
        // A click can come before its page has loaded, and is then repeated.
        await expect
          .poll(async () => (await hands.click(slot(index)), w.shop.requests.map(({ query }) => query).join()), {
            ...POLL_OPTIONS,
            interval: 500,
          })
          .toContain(['do=list', 'uid=7'][index]);
      }
      await waitForGroup('show');
    },
    ({ rule, suggested }) => (rule.signature.operations.do === 'show' ? 'submit_form' : suggested),
  );
  w.steps = [clickSlot(0), clickSlot(2)];
  expect((await w.run()).reason).toBe('action_blocked');
  expect(w.shop.requests.filter(({ path }) => path === '/mail').map(({ query }) => query)).toEqual([
    '?do=list&box=inbox',
  ]);
  const run = await w.run(WRITING);
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'write_intended')).toMatchObject([{ write: { method: 'GET' } }]);
});
