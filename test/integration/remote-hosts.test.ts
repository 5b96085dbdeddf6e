/** @module-tag long */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { testCertificate } from '../support/certificates';
import { batchWithKilledServer } from '../support/remote-batch';
import {
  HOST_KEY,
  startBrowserbase,
  startCdpBrowser,
  startLink,
  startOpenNetwork,
  startRunServer,
  startSharedServer,
  startTestMu,
} from '../support/remote-hosts';
import { SERVICE_HOST, startCompanyNetwork } from '../support/company-network';
import { createTempDirectory } from '../support/scratch';
import { html, redirect, slot } from '../support/shop';
import { done, eventsOf, outcomeOf, POLL_OPTIONS, workspace, WRITING } from '../support/workspace';

const FORM =
  '<form method="post" action="/save"><input type="hidden" name="budget" value="50"><button class="slot">Save</button></form>';
const click = { click: slot(0) };
const REMOTE = { host: 'far' };
const tls = testCertificate(['shop.test']);
let network, cdp, runServer, hosts;

beforeAll(async () => {
  network = await startOpenNetwork();
  [cdp, runServer] = await Promise.all([startCdpBrowser(network), startRunServer(network)]);
  const linked = async (kind, url) => {
    const link = await startLink(url);
    return { ...link, config: { kind, endpoints: [link.url] } };
  };
  hosts = {
    playwright: await linked('playwright', runServer.url),
    cdp: await linked('cdp', cdp.url),
    browserbase: await startBrowserbase(cdp.url),
    testmu: await startTestMu(runServer.url),
  };
});
afterEach(() => {
  expect(network.requests.splice(0)).toEqual([]);
  expect(hosts.browserbase.rejected).toEqual([]);
});
afterAll(() => Promise.all([...Object.values(hosts), cdp, runServer, network].map((each) => each.close())));

async function remoteWorkspace(config, options = {}) {
  const pem = join(createTempDirectory(), 'site.pem');
  writeFileSync(pem, tls.cert);
  const w = await workspace({ ...options, settings: { 'tls.certificates': pem } });
  await w.api.call('hosts.save', { host: { name: 'far', ...config } });
  return w;
}

const released = (host) => expect.poll(() => host.connections() + (host.running?.() ?? 0), POLL_OPTIONS).toBe(0);
const notesOf = (run) =>
  eventsOf(run, 'noted')
    .map(({ text }) => text)
    .join('\n');

test('a run waits, as long as asked, while Browserbase answers 429', async () => {
  const w = await remoteWorkspace(hosts.browserbase.config);
  hosts.browserbase.rateLimits.push('0', '0', '0', '1');
  const run = await w.run({ host: 'far' });
  expect(outcomeOf(run)).toBe('succeeded');
  const waits = eventsOf(run, 'wait_started');
  expect(waits.map(({ detail }) => detail)).toEqual(Array(4).fill(expect.stringContaining('HTTP 429')));
  expect(eventsOf(run, 'wait_ended')[0].at - waits[3].at).toBeGreaterThan(950);
  expect(eventsOf(run, 'recovery_decision')).toEqual([]);

  hosts.browserbase.rateLimits.push('600');
  const [id] = await w.start({ host: 'far' });
  await expect.poll(async () => (await w.api.call('runs.get', { id })).wait, POLL_OPTIONS).toBeDefined();
  await w.api.call('runs.cancel', { ids: [id] });
  expect(await w.wait(id)).toMatchObject({ status: 'cancelled' });
  await released(hosts.browserbase);
});

test('a host’s API and WebSocket go through the client’s HTTPS_PROXY, and the pages do not', async () => {
  const network = await startCompanyNetwork(hosts.browserbase.port);
  hosts.browserbase.connectOrigin = `wss://${SERVICE_HOST}`;
  onTestFinished(() => void (hosts.browserbase.connectOrigin = undefined));
  const w = await workspace({ settings: { 'tls.certificates': network.certificatePath } });
  w.api = w.owner.connect({ environment: { ...w.model.environment, HTTPS_PROXY: network.proxy.url } });
  await w.api.call('hosts.save', {
    host: { name: 'far', ...hosts.browserbase.config, base_url: `https://${SERVICE_HOST}` },
  });
  expect(outcomeOf(await w.run({ host: 'far' }))).toBe('succeeded');
  await released(hosts.browserbase);
  expect(new Set(network.proxy.seen.map(({ host }) => host))).toEqual(new Set([SERVICE_HOST]));

  const wrongLogin = w.owner.connect({ environment: { HTTPS_PROXY: `http://a:b@127.0.0.1:${network.proxy.port}` } });
  const [check] = await wrongLogin.call('hosts.check', { name: 'far' });
  expect(check.detail).toContain('HTTPS_PROXY rejected the login');
});

describe.each([
  ['playwright', /runs on far/],
  ['cdp', /runs on far/],
  ['browserbase', /Replay: https:\/\/www\.browserbase\.com\/sessions\/[\w-]{36}/],
  ['testmu', /Replay: https:\/\/automation\.lambdatest\.com\/test\?testID=TEST-1/],
])('on a %s host', (kind, history) => {
  test('a verified write goes once through the proxy, one whose connection dies is not resent, and the sign-in comes back', async () => {
    const host = hosts[kind];
    const report = `<script>fetch('/seen?' + new URLSearchParams({ kept: localStorage.kept, rtc: typeof RTCPeerConnection })).then((r) => r.text()); localStorage.kept = 'yes'</script>`;
    const routes = { '/': FORM + report, 'POST /save': redirect(303, '/', { 'set-cookie': 'renewed=1; HttpOnly' }) };
    const w = await remoteWorkspace(host.config, { routes, steps: [click], tls, protocol: 'socks5' });
    const run = await w.run({ ...WRITING, ...REMOTE });
    expect(outcomeOf(run)).toBe('succeeded');
    expect(Object.values(run.checks).map(({ state }) => state)).toEqual(Array(5).fill('verified'));
    expect(w.shop.writes).toMatchObject([{ account: 'ana', body: 'budget=50' }]);
    expect(w.shop.requests.filter(({ remotePort }) => !w.proxy.carried(remotePort))).toEqual([]);
    expect(notesOf(run)).toMatch(history);
    expect(JSON.stringify([run, await w.api.call('hosts.list', {})])).not.toContain(HOST_KEY);
    await released(host);

    w.shop.requests.length = 0;
    w.shop.routes['POST /save'] = (_, response) => void response.socket.destroy();
    expect((await w.run({ ...WRITING, ...REMOTE })).reason).toBe('state_changing_action_uncertain');
    expect(w.shop.writes).toHaveLength(1);
    expect(w.shop.requests[0].headers.cookie).toContain('renewed=1');
    expect(w.shop.requests.find(({ path }) => path === '/seen').query).toBe('?kept=yes&rtc=undefined');
    await released(host);
  });

  test('a held write never leaves when the connection drops, and the run is taken over on the same host', async () => {
    const host = hosts[kind];
    const page = `<button class="slot" onclick="fetch('/save', { method: 'POST', body: 'a=1', keepalive: true })">Show</button>`;
    const w = await remoteWorkspace(host.config, { routes: { '/': page }, steps: [click], attended: true });
    const [id] = await w.start(REMOTE);
    await w.question();
    host.cut();
    expect((await w.wait(id)).status).toBe('needs_review');
    await released(host);

    await w.api.call('live.open', { profile_id: 'p1', stopped_run_id: id });
    expect(host.connections()).toBe(1);
    const frames = [];
    w.api.subscribe('live.frames', { profile_id: 'p1', size: 'full' }, (frame) => frames.push(frame));
    await expect.poll(() => frames.length, POLL_OPTIONS).toBeGreaterThan(0);
    await w.api.call('live.input', { profile_id: 'p1', input: { kind: 'navigate', url: `${w.home}by-hand` } });
    await expect.poll(() => w.shop.requests.at(-1), POLL_OPTIONS).toMatchObject({ path: '/by-hand', account: 'ana' });
    await w.api.call('live.close', { profile_id: 'p1' });
    await released(host);
    expect(w.shop.writes).toEqual([]);
  });
});

test('a remote browser with a network of its own does send a held write when the connection drops', async () => {
  const browser = await chromium.connectOverCDP(hosts.cdp.config.endpoints[0]);
  const page = await browser.contexts()[0].newPage();
  const session = await browser.newBrowserCDPSession();
  await session.send('Fetch.enable', { patterns: [{ urlPattern: '*/save' }] });
  await page.goto('http://shop.test/');
  const held = new Promise((resolve) => session.once('Fetch.requestPaused', resolve));
  await page.evaluate(`void fetch('/save', { method: 'POST' }).finally(() => location.replace('about:blank'))`);
  await held;
  hosts.cdp.cut();
  await expect.poll(() => network.requests, POLL_OPTIONS).toContain('POST /save');
  network.requests.length = 0;
  const tabs = async () => (await fetch(`http://${new URL(cdp.url).host}/json`)).text();
  await expect.poll(tabs, POLL_OPTIONS).not.toContain('shop.test');
});

test('compressed pages, cross-origin reads and a 307 work, and a write carries the cookies that were verified', async () => {
  const script = `<script>fetch('http://api.shop.test/open').then((r) => r.text()).then((t) => fetch('/read?' + t));
fetch('http://api.shop.test/closed').then(() => fetch('/read?closed'), () => fetch('/read?refused'))</script>
<img src="http://127.0.0.1:${network.port}/private">`;
  let checks = 0;
  const routes = {
    '/read': (_, response) => void response.writeHead(204).end(),
    '/': ({ account }, response) => {
      const headers = {
        'content-type': 'text/html',
        'content-encoding': 'gzip',
        'set-cookie': `turn=${Math.min(++checks, 2)}`,
      };
      response.writeHead(200, headers).end(gzipSync(html(FORM + script, account)));
    },
    '/open': (_, response) => void response.setHeader('access-control-allow-origin', '*').end('open'),
    'POST /save': redirect(307, '/saved'),
  };
  const w = await remoteWorkspace(hosts.cdp.config, { routes });
  w.steps = (turn) => (turn.index === 0 ? click : done());
  const run = await w.run({ ...WRITING, ...REMOTE });
  expect(outcomeOf(run)).toBe('succeeded');
  expect(w.shop.writes.map(({ path, body }) => `${path} ${body}`)).toEqual(['/save budget=50', '/saved budget=50']);
  expect(w.shop.writes[0].headers.cookie).toContain('turn=2');
  expect(eventsOf(run, 'write_intended')).toHaveLength(1);
  const read = w.shop.requests.filter(({ path }) => path === '/read').map(({ query }) => query);
  expect(new Set(read)).toEqual(new Set(['?open', '?refused']));
  expect(w.proxy.seen.map(({ host }) => host)).not.toContain('127.0.0.1');
});

test('a site behind a browser login, with a WebSocket, works, and a socket to another domain is not opened', async () => {
  const script = `<script>new WebSocket('wss://other.test/'); const line = new WebSocket('wss://shop.test/live');
line.onmessage = ({ data }) => (document.querySelector('main').textContent = data)</script>`;
  const expected = `Basic ${btoa('ana:shop-Pass-12')}`;
  let handshake;
  const routes = {
    '/': ({ headers }, response) =>
      headers.authorization === expected
        ? `<main></main>${script}`
        : void response.writeHead(401, { 'www-authenticate': 'Basic realm="shop"' }).end(),
    upgrade(request, socket) {
      handshake = request.headers;
      new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, Buffer.alloc(0), (line) =>
        line.send('Spend today'),
      );
    },
  };
  const account = { username: 'ana', password: 'shop-Pass-12' };
  const w = await remoteWorkspace(hosts.cdp.config, { routes, account, tls });
  const task = {
    ...REMOTE,
    allowed_actions: ['open_page', 'read_status', 'sign_in'],
    success: { text_visible: 'Spend today' },
  };
  expect(outcomeOf(await w.run(task))).toBe('succeeded');
  expect(handshake).toMatchObject({ host: 'shop.test', origin: 'https://shop.test', cookie: 'sid=ana' });
  expect(w.proxy.seen.map(({ host }) => host)).not.toContain('other.test');
});

test('site storage follows a profile from a remote browser to this machine, and a dead proxy lets nothing out', async () => {
  const page = `<script>fetch('/seen?' + localStorage.visits).then((r) => r.text()); localStorage.visits = Number(localStorage.visits ?? 0) + 1</script>`;
  const w = await remoteWorkspace(hosts.cdp.config, { routes: { '/': page } });
  for (const where of [{}, REMOTE, {}]) expect(outcomeOf(await w.run(where))).toBe('succeeded');
  const seen = w.shop.requests.filter(({ path }) => path === '/seen').map(({ query }) => query);
  expect(seen).toEqual(['?undefined', '?1', '?2']);
  w.shop.requests.length = 0;
  await w.proxy.stop();
  expect((await w.run(REMOTE)).reason).toBe('proxy_unverified');
  expect(w.shop.requests).toEqual([]);
});

test('a read-only run whose server is lost goes on by itself on another', async () => {
  const first = await startLink(cdp.url);
  const w = await remoteWorkspace({ kind: 'cdp', endpoints: [first.url, ...hosts.cdp.config.endpoints] });
  w.steps = () => {
    if (w.turns.length === 1) first.close();
    return done();
  };
  const run = await w.run(REMOTE);
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'recovery_decision')).toMatchObject([{ decision: 'rebuild' }]);
});

test('profiles take turns on a server with one browser, each with only its own cookies', async () => {
  const server = await startSharedServer(network);
  onTestFinished(() => server.close());
  const w = await remoteWorkspace({ kind: 'playwright', endpoints: [server.url], capacity: 4 });
  await w.addProfile('p2', 'bo');
  const ids = await w.start(REMOTE, { selection: { tags: ['all'] } });
  const runs = await Promise.all(ids.map((id) => w.wait(id)));
  expect(runs.map(outcomeOf)).toEqual(['succeeded', 'succeeded']);
  expect(runs.map((run) => run.checks.account.observed)).toEqual(runs.map((run) => run.account_label));
  expect(runs.flatMap((run) => eventsOf(run, 'recovery_decision'))).toEqual([]);
});

test('a browser that another client uses is refused, and left as soon as one arrives', async () => {
  const w = await remoteWorkspace(hosts.cdp.config);
  const other = await chromium.connectOverCDP(cdp.url);
  onTestFinished(() => other.close());
  w.steps = async () => {
    const page = await (await other.newContext()).newPage();
    await page.goto('http://shop.test/theirs').catch(() => {});
    await released(hosts.cdp);
    return done();
  };
  expect(outcomeOf(await w.run(REMOTE))).toMatch(/in use by another client/);
  expect(w.shop.requests.map(({ path }) => path)).not.toContain('/theirs');
  network.requests.length = 0;
});

test('a host whose browser keeps its own network is refused', async () => {
  const vendor = await startBrowserbase(cdp.url, (message) => {
    delete message.params?.proxyServer;
  });
  onTestFinished(() => vendor.close());
  const w = await remoteWorkspace(vendor.config);
  expect(outcomeOf(await w.run(REMOTE))).toMatch(/keeps a network of its own/);
  expect(w.shop.requests).toEqual([]);
  await released(vendor);
});

test('a rented browser is given back after a failed connection, or at the next start, and no error shows a key', async () => {
  const vendor = await startBrowserbase(cdp.url);
  onTestFinished(() => vendor.close());
  const w = await remoteWorkspace(vendor.config);
  const check = () => w.api.call('hosts.check', { name: 'far' });
  vendor.refusesConnections = true;
  expect(await check()).toMatchObject([{ ok: false, detail: 'It rejected the key.' }]);
  expect([...vendor.sessions.values()]).toEqual(['COMPLETED']);

  vendor.refusesReleases = true;
  await check();
  await w.owner.close();
  expect(vendor.running()).toBe(1);
  expect(readFileSync(join(w.folder, 'belay.db'), 'latin1')).not.toContain(HOST_KEY);
  vendor.refusesReleases = false;
  await w.restart();
  await released(vendor);

  await w.api.call('hosts.save', { host: { name: 'far', ...hosts.testmu.config, key: 'wrong-key' } });
  expect(await check()).toMatchObject([{ ok: false, detail: 'It rejected the key.' }]);
});

test('tasks that a remote browser cannot serve, unknown hosts and unencrypted addresses are refused with the reason', async () => {
  const w = await remoteWorkspace(hosts.cdp.config);
  const allowing = (action) => ({ ...REMOTE, allowed_actions: ['open_page', action], save_to: w.folder });
  await expect(w.start(allowing('download_file'))).rejects.toThrow(/far refuses .*download would land/);
  await expect(w.start(allowing('upload_file'))).rejects.toThrow(/cannot read this machine’s files/);
  await expect(w.start(REMOTE, { headed: true })).rejects.toThrow(/no window/);
  await expect(w.start({ host: 'near' })).rejects.toThrow('There is no host "near". There is: far.');
  const open = { name: 'open', kind: 'cdp', endpoints: [`ws://browsers.example/?token=${HOST_KEY}`] };
  const refusal = await w.api.call('hosts.save', { host: open }).catch(String);
  expect(refusal).toMatch(/unencrypted/);
  expect(refusal).not.toContain(HOST_KEY);
  await w.api.call('hosts.remove', { name: 'far' });
  expect(await w.api.call('hosts.list', {})).toEqual([]);
});

test(
  'a batch over two Playwright servers, one killed midway, loses no result and repeats no write',
  { timeout: 240_000 },
  async () => {
    expect((await batchWithKilledServer(6)).writes).toBe(6);
  },
);

test('the check before a write carries its bearer token and path-scoped cookie through the relay', async () => {
  const save =
    "fetch('/admin/save', { method: 'POST', headers: { authorization: 'Bearer t0ken' }, body: 'budget=50' })";
  const routes = {
    '/': `<button class="slot" onclick="document.cookie = 'sid=andy; path=/admin'; ${save}">Save</button>`,
    '/me': ({ account }, response) => void response.end(JSON.stringify({ name: account })),
  };
  const site = { account: { url: 'http://shop.test/me', json_path: 'name' } };
  const w = await remoteWorkspace(hosts.cdp.config, { routes, site, steps: [click] });
  expect(outcomeOf(await w.run({ ...WRITING, ...REMOTE }))).toMatch(/^unexpected_account: .*"andy"/);
  expect(w.shop.requests.at(-1)).toMatchObject({ path: '/me', headers: { authorization: 'Bearer t0ken' } });
  expect(w.shop.writes).toEqual([]);
  await released(hosts.cdp);
});
