/** @module-tag long */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import {
  createJsonRoute,
  createPageRoute,
  expectSwapToBeCaught,
  runSave,
  SAVE_FORM,
  sendJson,
} from '../support/identity';
import { LOGIN_FORM, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, workspace } from '../support/workspace';

const CONTENT = '<main><h1>Items</h1><p>Rope, carabiners, slings and helmets are all in stock today.</p></main>';
const ME_SOURCE = { url: 'http://shop.test/me', json_path: 'name' };
const respondWithName = createJsonRoute((name) => ({ name }));

describe('a site that renews its form token with each page', () => {
  const sendWithHeader = (token) =>
    `fetch('/save', { method: 'POST', headers: { 'x-guard': ${token} }, body: 'price=2' })`;

  test.each([
    [
      'a hidden field',
      (token) =>
        `<form method="post" action="/save"><input type="hidden" name="csrf_token" value="${token}"><button class="slot">Save</button></form>`,
      1,
    ],
    [
      'a multipart field with an unknown name',
      (token) =>
        `<form method="post" action="/save" enctype="multipart/form-data"><input type="hidden" name="zk" value="${token}"><button class="slot">Save</button></form>`,
      2,
    ],
    [
      'a header, from a script',
      (token) =>
        `<script>const guard = "${token}"</script><button class="slot" onclick="${sendWithHeader('guard')}">Save</button>`,
      2,
    ],
  ])(
    'applies a write once whose token is in %s, and a swapped session is caught',
    async (_, renderForm, checkCount) => {
      let validToken;
      let appliedCount = 0;
      const renderPage = (render) => () => render((validToken = randomUUID())) + CONTENT;
      const w = await workspace({
        routes: {
          '/': renderPage(() => ''),
          '/edit': renderPage(renderForm),
          'POST /save': ({ body, headers }) => {
            if (body.includes(validToken) || headers['x-guard'] === validToken) appliedCount++;
            return renderPage(() => '')();
          },
        },
      });
      const contract = { start_url: 'http://shop.test/edit' };
      expect(await runSave(w, { contract })).toEqual({
        outcome: 'succeeded',
        requests: [...Array.from({ length: checkCount }, () => 'GET /edit'), 'POST /save'],
      });
      expect(appliedCount).toBe(1);
      const swapped = await runSave(w, { contract, beforeClick: () => (w.shop.signedInAs = 'andy') });
      expect(swapped).toEqual({ outcome: expect.stringMatching(/^unexpected_account/), requests: ['GET /edit'] });
    },
  );

  test('applies two writes from one page whose script takes the next token from each response', async () => {
    let validToken;
    const appliedBodies = [];
    const createButton = (price) => `<button class="slot" onclick="save(${price})">Save</button>`;
    const w = await workspace({
      routes: {
        '/': () => `<meta name="csrf-token" content="${(validToken = randomUUID())}">${createButton(2)}${createButton(3)}${CONTENT}
          <script>let token = document.querySelector('[name=csrf-token]').content;
          const save = async (price) => (token = await (await fetch('/save', { method: 'POST', headers: { 'x-guard': token }, body: 'price=' + price })).text())</script>`,
        'POST /save': ({ body, headers }, response) => {
          if (headers['x-guard'] === validToken) appliedBodies.push(body);
          response.end((validToken = randomUUID()));
        },
      },
    });
    expect((await runSave(w, { clickCount: 2 })).outcome).toBe('succeeded');
    expect(appliedBodies).toEqual(['price=2', 'price=3']);
  });

  test('keeps the write’s version and idempotency key, whatever the version is called', async () => {
    let stamp = 'a1b2c3d4e5';
    const pages = [];
    const renderForm = () => {
      const fields = { csrf: randomUUID(), idempotency_key: randomUUID(), stamp_token: stamp };
      pages.push(fields);
      const inputs = Object.entries(fields).map(
        ([name, value]) => `<input type="hidden" name="${name}" value="${value}">`,
      );
      return `<form method="post" action="/save">${inputs.join('')}<button class="slot">Save</button></form>${CONTENT}`;
    };
    const w = await workspace({ routes: { '/': renderForm } });
    await runSave(w, { beforeClick: () => (stamp = 'f6a7b8c9d0') });
    expect(w.shop.writes.map(({ body }) => Object.fromEntries(new URLSearchParams(body)))).toEqual([
      { ...pages[0], csrf: pages.at(-1).csrf },
    ]);
  });

  test('keeps a token in step with the cookie that it must equal', async () => {
    const w = await workspace({
      site: { account: ME_SOURCE },
      routes: {
        '/': createPageRoute(
          `<button class="slot" onclick="${sendWithHeader('/xsrf=([^;]+)/.exec(document.cookie)[1]')}">Save</button>${CONTENT}`,
        ),
        '/me': (request, response) =>
          respondWithName(request, response.setHeader('set-cookie', `xsrf=${randomUUID()}`)),
      },
    });
    expect((await runSave(w)).outcome).toBe('succeeded');
    const [{ headers }] = w.shop.writes;
    expect(headers.cookie).toContain(`xsrf=${headers['x-guard']}`);
  });
});

describe('a name that the page has cached', () => {
  const createCachingPage = (path) =>
    createPageRoute(`<b id="me"></b>${SAVE_FORM}${CONTENT}<script>
      me.textContent = localStorage.name ?? '';
      fetch('${path}').then((response) => response.json()).then(({ name }) => name && (me.textContent = localStorage.name = name));
      fetch('/notes').then((response) => response.json());</script>`);
  const respondLate = (request, response) => sleep(4000).then(() => respondWithName(request, response));
  const respondRateLimited = (_, response) => sendJson(response, {}, 429);

  test.each([
    ['is refused', '/me', respondRateLimited, /^account_unverified: .*429/],
    ['is slow', '/me', respondLate, /^unexpected_account/],
    ['has an unusual URL and is refused', '/v2/boot', respondRateLimited, /^account_unverified: .*429/],
  ])('allows no write while its identity request %s', async (_, path, respond, expectedOutcome) => {
    const routes = {
      '/': createCachingPage(path),
      [path]: respondWithName,
      '/notes': createJsonRoute(() => ({ title: 'Stock', author: 'ana' })),
    };
    const w = await workspace({ routes });
    const swapSession = () => {
      w.shop.signedInAs = 'andy';
      routes[path] = respond;
    };
    expect((await runSave(w, { beforeClick: swapSession })).outcome).toMatch(expectedOutcome);
    const turnCount = w.turns.length;
    expect((await runSave(w)).outcome).toMatch(expectedOutcome);
    expect(w.turns).toHaveLength(turnCount);
    expect(w.shop.writes).toEqual([]);
  });

  test('is confirmed by the page’s own identity request, despite a failed widget, without loading the app again', async () => {
    const w = await workspace({
      routes: {
        '/': createCachingPage('/me'),
        '/me': respondWithName,
        '/notes': (_, response) => sendJson(response, {}, 500),
      },
    });
    expect(await runSave(w)).toEqual({ outcome: 'succeeded', requests: ['GET /me', 'POST /save'] });
  });
});

test('the check carries the cookie that is scoped to the path of the write', async () => {
  const form = SAVE_FORM.replace('/save', '/admin/save');
  const w = await workspace({
    site: { account: ME_SOURCE },
    routes: {
      '/': `${form}${CONTENT}<script>document.cookie = 'sid=andy; path=/admin'</script>`,
      '/me': respondWithName,
    },
  });
  expect(await runSave(w)).toEqual({ outcome: expect.stringMatching(/^unexpected_account/), requests: ['GET /me'] });
});

test('a socket message is checked with one request', async () => {
  const messages = [];
  const server = new WebSocketServer({ noServer: true });
  const w = await workspace({
    routes: {
      '/': `<button class="slot" onclick="socket.send('{&quot;op&quot;:&quot;savePrice&quot;}')">Save</button>${CONTENT}
        <script>const socket = new WebSocket('ws://shop.test/socket')</script>`,
      upgrade: (request, socket) =>
        server.handleUpgrade(request, socket, Buffer.alloc(0), (client) =>
          client.on('message', (data) => messages.push(String(data))),
        ),
    },
  });
  expect(await runSave(w)).toEqual({ outcome: 'succeeded', requests: ['GET /'] });
  await expectSwapToBeCaught(w);
  expect(messages).toEqual(['{"op":"savePrice"}']);
});

describe('an app that renders late', () => {
  const RENDER = `document.body.insertAdjacentHTML('beforeend', '<b id="me">ana</b>'); list.textContent = 'Rope, sling, helmet'`;
  const SHELL = '<main><p id="list">No items</p></main>';
  const readIndexedDb = (then) => `const opening = indexedDB.open('auth');
    opening.onupgradeneeded = () => opening.result.createObjectStore('tokens');
    opening.onsuccess = () => {
      const store = opening.result.transaction('tokens').objectStore('tokens');
      const deadline = performance.now() + 1500;
      const read = () => (store.get('token').onsuccess = () => { if (performance.now() < deadline) read(); else { ${then} } });
      read();
    }`;

  test.each([
    [
      'from a blank page',
      createPageRoute(`<main><p id="list"></p></main><script>setTimeout(() => { ${RENDER} }, 4000)</script>`),
    ],
    ['from an empty list', createPageRoute(`${SHELL}<script>setTimeout(() => { ${RENDER} }, 4000)</script>`)],
    [
      'beside a server-rendered name, after IndexedDB',
      `${SHELL}<script>${readIndexedDb("list.textContent = 'Rope, sling, helmet'")}</script>`,
    ],
  ])('is shown to the model when it is complete: %s', async (_, route) => {
    const w = await workspace({ routes: { '/': route }, steps: [done()] });
    const run = await w.run();
    expect(outcomeOf(run)).toBe('succeeded');
    const { seq } = eventsOf(run, 'model_replied')[0];
    const { detail } = eventsOf(run, 'page_observed').findLast((event) => event.seq < seq);
    expect(atob(await w.api.call('attachments.get', { hash: detail }))).toContain('Rope, sling, helmet');
    expect(w.shop.requests.filter(({ path }) => path === '/').length).toBeLessThanOrEqual(2);
  });

  test('is signed out if what it renders is a sign-in form', async () => {
    const script = `setTimeout(() => (document.body.innerHTML = ${JSON.stringify(LOGIN_FORM)}), 4000)`;
    const w = await workspace({
      routes: { '/': createPageRoute(`${SHELL}<script>${script}</script>`) },
      steps: [{ click: slot(0) }],
    });
    expect((await w.run()).reason).toBe('login_prompt');
    expect(w.turns).toEqual([]);
  });
});
