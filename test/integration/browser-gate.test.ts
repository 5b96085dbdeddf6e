import { describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import type { RequestOutcome } from '#shared/request';
import { at, button, type Driver, eventually, OUT, signal, type Site } from '../support/browser';
import { shareBrowser } from '../support/browser-suite';

let site: Site;
let tab: Driver;
shareBrowser((...shared) => ([site, tab] = shared));

const FORM = `<form method="post" action="/write"><button ${at()}>Save</button><input name="note" value="kept" ${at(0, 100)}></form>`;
const CLICK = { kind: 'click', target: { x: 20, y: 20 } } as const;
const askedFor = (path: string) => tab.state.asked.filter(({ url }) => new URL(url).pathname === path);
const refuseWrites = () => (tab.state.gate = ({ method }) => ({ pass: method === 'GET' }));
const script = (path: string, source: string) =>
  site.routes.set(path, (response) => response.setHeader('content-type', 'text/javascript').end(source));

function watchWrites() {
  const outcomes: RequestOutcome[] = [];
  tab.state.gate = ({ method }) => ({
    pass: true,
    onOutcome: method === 'GET' ? undefined : (each) => outcomes.push(each),
  });
  return outcomes;
}

const readHiddenPage = (url) => tab.browser.identity.readHiddenPage(url, signal, (page) => page.readState(['b']));

describe('a refused write never reaches the server', () => {
  const POST = `fetch('/write', { method: 'POST', body: 'x' })`;
  test.each(
    Object.entries({
      fetch: POST,
      beacon: `navigator.sendBeacon('/write', 'x')`,
      'synchronous request': `const request = new XMLHttpRequest(); request.open('POST', '/write', false); request.send('x')`,
      'keepalive at unload': `onpagehide = () => fetch('/write', { method: 'POST', keepalive: true }); location = '/next'`,
      'timer that fires after the settle': `setTimeout(() => ${POST}, 1300)`,
      worker: `new Worker('/worker.js')`,
      'shared worker': `new SharedWorker('/worker.js')`,
      'service worker': `navigator.serviceWorker.register('/worker.js', { scope: '/none/' })`,
      'frame of another site': `document.body.append(Object.assign(document.createElement('iframe'), { src: 'https://other.test/poster' }))`,
    }),
  )('from a %s', async (_, source) => {
    script('/worker.js', POST);
    site.routes.set('/poster', `<script>${POST}</script>`);
    refuseWrites();
    await tab.show(button(source), 'https://shop.test');
    await tab.click();
    await eventually(() => expect(askedFor('/write')).not.toEqual([]));
    await tab.show('next');
    expect(site.hitsOn('/write')).toEqual([]);
  });
});

test('a gate that throws refuses', async () => {
  await tab.show(button(`out.textContent = await fetch('/write').then(() => 'sent', () => 'refused')`));
  tab.state.gate = () => {
    throw new Error('broken');
  };
  expect((await tab.click()).out).toBe('refused');
  tab.state.gate = () => Promise.reject(new Error('broken'));
  await tab.click();
  expect(site.hitsOn('/write')).toEqual([]);
});

test('a refused form keeps its page and its values', async () => {
  const { facts } = await tab.show(FORM);
  refuseWrites();
  expect(await tab.click()).toMatchObject({ capped: false, loadError: null, facts: { url: facts.url } });
  expect((await tab.look('input')).texts).toEqual({ input: 'kept' });
});

test('each redirect hop is asked about, and names the request that it came from', async () => {
  site.routes.set('/write', (response) => response.writeHead(307, { location: 'http://other.test/landing' }).end());
  await tab.show(FORM);
  tab.state.gate = ({ url }) => ({ pass: !url.includes('other.test'), onOutcome() {} });
  await tab.click();
  site.routes.delete('/write');
  expect(askedFor('/landing')).toMatchObject([
    { method: 'POST', topLevel: true, redirectedFrom: askedFor('/write')[0]!.id },
  ]);
  expect(site.hitsOn('/landing')).toEqual([]);
});

test('binary bodies keep their bytes, and a stream is unreadable', async () => {
  refuseWrites();
  await tab.show(
    button(`fetch('/bytes', { method: 'POST', body: new Uint8Array([0, 255, 128, 10]) });
      fetch('/stream', { method: 'POST', duplex: 'half', body: new Blob(['x']).stream() })`),
    'https://shop.test',
  );
  await tab.click();
  expect([...(askedFor('/bytes')[0]!.body as Uint8Array)]).toEqual([0, 255, 128, 10]);
  expect(askedFor('/stream')[0]!.body).toBe('unreadable');
});

test('speculation rules fetch nothing around the gate', async () => {
  tab.state.gate = ({ url }) => ({ pass: !url.includes('/ahead') });
  const rules = JSON.stringify({ prefetch: [{ urls: ['/ahead'] }], prerender: [{ urls: ['/ahead'] }] });
  await tab.show(
    `<script type="speculationrules">${rules}</script><a href="/ahead" ${at()}>On</a>`,
    'https://shop.test',
  );
  await tab.click();
  expect(askedFor('/ahead')).not.toEqual([]);
  expect(site.hitsOn('/ahead')).toEqual([]);
});

test("a pop-up's first request is top level and a frame's is not; refused, the pop-up goes away", async () => {
  const { facts } = await tab.show(
    `${button(`open('http://other.test/popup')`)}<iframe src="http://other.test/framed" ${at(0, 100)}></iframe>`,
  );
  tab.state.gate = () => ({ pass: false });
  expect(await tab.click()).toMatchObject({ capped: false, facts: { url: facts.url } });
  expect(askedFor('/popup')).toMatchObject([{ topLevel: true, probe: false }]);
  expect(askedFor('/framed')).toMatchObject([{ topLevel: false }]);
  expect(site.hitsOn('/popup')).toEqual([]);
});

describe('a held write', () => {
  test.each([
    ['form', FORM],
    [
      'synchronous request',
      button(`const request = new XMLHttpRequest(); request.open('POST', '/write', false); request.send()`),
    ],
  ])('from a %s blocks neither looking nor checking, and settling waits for it', async (_, html) => {
    const before = await tab.show(html);
    const held = tab.hold('/write');
    await tab.start(CLICK);
    let settled = false;
    const settling = tab.browser.settle(signal).finally(() => (settled = true));
    await eventually(() => expect(held.requests).toHaveLength(1));

    expect((await tab.look()).facts.url).toBe(before.facts.url);
    expect(await tab.browser.probeUrl('http://shop.test/me', signal)).toMatchObject({ status: 200, body: 'ok' });
    expect((await readHiddenPage(site.page('<b>ada</b>'))).texts).toEqual({ b: 'ada' });
    expect([settled, site.hitsOn('/write')]).toEqual([false, []]);

    held.answer(true);
    expect(await settling).toEqual({ capped: false });
    expect(held.outcomes).toMatchObject([{ outcome: 'answered', status: 200 }]);
    expect(site.hitsOn('/write')).toHaveLength(1);
  });

  test('in the background does not cut typing short, and one from Enter does not hang it', async () => {
    const save = `const request = new XMLHttpRequest(); request.open('POST', '/write', false); request.send(value)`;
    await tab.show(
      `<input onkeydown="if (event.key === 'Enter') { ${save} }" ${at()}>${button(`fetch('/write')`).replace(at(), at(0, 100))}`,
    );
    const held = tab.hold('/write');
    await tab.start({ kind: 'click', target: { x: 20, y: 120 } });
    await tab.start({ kind: 'wait', seconds: 0.3 });
    await tab.start({ kind: 'type', target: CLICK.target, text: 'whole text', press_enter: true });
    await eventually(() => expect(held.requests.map(({ body }) => body && String(body))).toEqual([null, 'whole text']));
    held.answer(false);
    await tab.browser.settle(signal);
  });

  test('that the page gives up is not sent', async () => {
    await tab.show(
      button(
        `await fetch('/write', { method: 'POST', signal: AbortSignal.timeout(300) }).catch(() => fetch('/gave-up'))`,
      ),
    );
    const held = tab.hold('/write');
    await tab.start(CLICK);
    await eventually(() => expect(site.hitsOn('/gave-up')).toHaveLength(1));
    held.answer(true);
    await eventually(() => expect(held.outcomes).toEqual([{ outcome: 'not_sent' }]));
    expect(site.hitsOn('/write')).toEqual([]);
  });

  test('is refused at a handover, whatever the verdict that comes later', async () => {
    await tab.show(FORM);
    const held = tab.hold('/write');
    await tab.start(CLICK);
    await eventually(() => expect(held.requests).toHaveLength(1));
    await tab.browser.releaseHolds();
    held.answer(true);
    await tab.browser.settle(signal);
    expect(held.outcomes).toEqual([{ outcome: 'not_sent' }]);
    expect(site.hitsOn('/write')).toEqual([]);
  });
});

describe('the outcome of a released write', () => {
  test('is its status, also when that comes slowly', async () => {
    site.routes.set('/slow', (response) => setTimeout(() => response.writeHead(504).end('late'), 600));
    await tab.show(button(`out.textContent = await (await fetch('/slow', { method: 'POST' })).text()`));
    const outcomes = watchWrites();
    expect(await tab.click()).toMatchObject({
      out: 'late',
      network: { failures: [{ method: 'POST', problem: 'HTTP 504' }] },
    });
    expect(outcomes).toMatchObject([{ outcome: 'answered', status: 504 }]);
  });

  test.each([
    ['the connection is cut', `fetch('/cut', { method: 'POST' })`],
    ['the page stops waiting', `fetch('/silent', { method: 'POST', signal: AbortSignal.timeout(1000) })`],
  ])('is unknown when %s', async (_, source) => {
    site.routes.set('/cut', (response) => response.destroy()).set('/silent', () => {});
    await tab.show(button(source), 'https://shop.test');
    const outcomes = watchWrites();
    await tab.click();
    expect(outcomes).toMatchObject([{ outcome: 'unknown' }]);
  });
});

test('HTTP authentication gets one attempt, and without a login the 401 shows', async () => {
  site.routes.set('/private', (response, { headers }) =>
    headers.authorization === `Basic ${btoa('ada:right')}`
      ? response.end('welcome')
      : response.writeHead(401, { 'www-authenticate': 'Basic realm="shop"' }).end('who are you'),
  );
  const open = () => tab.act({ kind: 'navigate', url: 'http://third.test/private' });
  expect((await open()).facts.status).toBe(401);
  tab.state.login = { username: 'ada', password: 'wrong' };
  expect((await open()).facts.status).toBe(401);
  expect(site.hitsOn('/private').filter(({ headers }) => headers.authorization)).toHaveLength(1);
  tab.state.login = { username: 'ada', password: 'right' };
  expect((await open()).facts).toMatchObject({ status: 200, text: 'welcome' });
});

describe('checks from a hidden tab', () => {
  test('carry cookies, follow redirects, skip the cache and leave the page alone', async () => {
    let count = 0;
    site.routes.set('/who', (response) => response.writeHead(302, { location: '/who.json' }).end());
    site.routes.set('/who.json', (response, { headers }) =>
      response.setHeader('cache-control', 'max-age=600').end(`${headers.cookie} ü ${++count}`),
    );
    const { facts } = await tab.show(`<script>document.cookie = 'sid=1; SameSite=Strict'; fetch('/who.json')</script>`);
    const probe = () => tab.browser.probeUrl('http://shop.test/who', signal);
    expect(await probe()).toEqual({ url: 'http://shop.test/who.json', status: 200, body: 'sid=1 ü 2' });
    expect((await Promise.all([probe(), probe()])).map(({ body }) => body).sort()).toEqual(['sid=1 ü 3', 'sid=1 ü 4']);
    expect(askedFor('/who').map((request) => request.probe)).toEqual([true, true, true]);
    expect(await tab.look()).toMatchObject({ facts: { url: facts.url }, notices: [] });
  });

  test('wait for late text, and report a page without it', async () => {
    const late = site.page(
      `<b>…</b><script>setTimeout(() => (document.querySelector('b').textContent = 'ada'), 300)</script>`,
    );
    expect((await readHiddenPage(late)).texts.b).toBe('ada');
    expect(await readHiddenPage(site.page('Sign in'))).toMatchObject({
      texts: { b: null },
      facts: { text: 'Sign in' },
    });
  });

  test('fail when refused', async () => {
    tab.state.gate = () => ({ pass: false });
    await expect(tab.browser.probeUrl('http://shop.test/me', signal)).rejects.toMatchObject({
      fault: 'navigation_failed',
    });
  });

  test('write local storage without a request', async () => {
    const origins = ['https://other.test', 'http://third.test'];
    await tab.browser.storage.updateLocalStorage(origins, (origin) => [['token', origin]], signal);
    expect(site.hits).toEqual([]);
    await tab.show('page', 'https://other.test');
    const [localStorage] = await tab.browser.storage.readOpenTabs(signal);
    expect(localStorage).toEqual({ kind: 'local', storageKey: origins[0], items: { token: origins[0] } });
  });
});

describe("a page's socket", () => {
  function listen() {
    const sockets = new WebSocketServer({ server: site.server });
    const seen = { connections: 0, messages: [] as string[], [Symbol.dispose]: () => sockets.close() };
    sockets.on('connection', (socket) => {
      seen.connections++;
      socket.on('message', (data: Buffer) => {
        seen.messages.push(data.toString());
        socket.send(`got ${data.toString()}`);
      });
    });
    return seen;
  }
  const CONNECT = `<script>const socket = new WebSocket('ws://shop.test/live')</script>`;
  const isHeartbeat = (message) => message.startsWith('cursor');
  const messages = () =>
    tab.state.asked.flatMap(({ method, body }) =>
      method === 'SEND' && !isHeartbeat(String(body)) ? [String(body)] : [],
    );

  test('does not open when refused', async () => {
    using seen = listen();
    tab.state.gate = ({ resourceType }) => ({ pass: resourceType !== 'WebSocket' });
    await tab.show(`${OUT}${CONNECT}<script>socket.onclose = ({ code }) => (out.textContent = code)</script>`);
    await eventually(async () => expect((await tab.look('#out')).texts['#out']).toBe('1006'));
    expect(seen.connections).toBe(0);
  });

  test("holds an action's messages in order while heartbeats pass", async () => {
    using seen = listen();
    const beat = `socket.onopen = () => setInterval(() => socket.send('cursor ' + Date.now()), 50)`;
    await tab.show(
      `${button(`socket.send('first'); socket.send(new TextEncoder().encode('second'))`)}${CONNECT}<script>${beat}</script>`,
    );
    await eventually(() => expect(seen.messages.length).toBeGreaterThan(0));
    const written = () => seen.messages.filter((message) => !isHeartbeat(message));
    const held = tab.hold('/live');
    const holdingGate = tab.state.gate;
    tab.state.gate = (request) => (isHeartbeat(String(request.body)) ? { pass: true } : holdingGate(request));
    await tab.start(CLICK);
    await eventually(() => expect(held.requests).toHaveLength(1));
    const beats = seen.messages.length;
    await eventually(() => expect(seen.messages.length).toBeGreaterThan(beats + 2));
    expect(written()).toEqual([]);

    held.answer(true);
    await tab.browser.settle(signal);
    await eventually(() => expect(written()).toEqual(['first', 'second']));
    expect(messages()).toEqual(['first', 'second']);
    await eventually(() => expect(held.outcomes).toMatchObject([{ outcome: 'answered' }, { outcome: 'answered' }]));
  });

  test('asks about a message that an action sends after the settle', async () => {
    using seen = listen();
    await tab.show(button(`setTimeout(() => { socket.send('delete 7'); socket.send('ping') }, 1300)`) + CONNECT);
    tab.state.gate = () => ({ pass: false });
    await tab.click();
    await eventually(() => expect([messages(), seen.messages]).toEqual([['delete 7'], ['ping']]));
  });

  test('is waited for when an action asks it something', async () => {
    using seen = listen();
    await tab.show(
      `${button(`socket.send('list')`)}${CONNECT}<script>socket.onmessage = ({ data }) => (out.textContent = data)</script>`,
    );
    await eventually(() => expect(seen.connections).toBe(1));
    expect((await tab.click()).out).toBe('got list');
  });
});
