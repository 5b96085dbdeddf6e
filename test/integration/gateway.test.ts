import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { fetchThrough } from '../../electron/network/fetch-through';
import { ECHO_URL } from '../../electron/practice/proxy';
import { certificate, gatewayForTest, proxyForTest, serveForTest } from '../support/gateway';

const lookups = vi.hoisted(() => []);
vi.mock('node:dns/promises', () => ({
  async lookup(name) {
    lookups.push(name);
    return [{ address: '127.0.0.1', family: 4 }];
  },
}));

const PATIENT = { timeout: 20_000 };
const never = new AbortController().signal;
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

async function startSite(handle = (_request, response) => response.end('hello'), secure = false) {
  const server = secure ? https.createServer(certificate) : http.createServer();
  const site = { requests: [], sockets: new Set(), connections: 0 };
  server.on('request', (request, response) => {
    site.requests.push({ url: request.url, headers: request.headers, from: request.socket.remotePort });
    handle(request, response);
  });
  server.on('connection', (socket) => {
    site.connections += 1;
    site.sockets.add(socket.on('close', () => site.sockets.delete(socket)));
  });
  return Object.assign(site, { port: (await serveForTest(server)).port });
}

async function behind(protocol, site, options?) {
  const proxy = await proxyForTest(protocol, site.port);
  const gateway = await gatewayForTest(proxy.upstream, options);
  gateway.open();
  return { proxy, gateway };
}

const routeOf = (gateway) => ({ protocol: 'http', host: '127.0.0.1', port: Number(new URL(gateway.url).port) });
const get = (gateway, url) => fetchThrough(routeOf(gateway), url, [certificate.cert], never);

async function send(gateway, url, body?) {
  const { host, port } = routeOf(gateway);
  const headers = { host: new URL(url).host };
  const request = http.request({ host, port, path: url, method: body ? 'POST' : 'GET', headers, agent: false });
  return (await once(request.end(body), 'response'))[0];
}

async function openTunnel(gateway, path = 'shop.test:443') {
  const { host, port } = routeOf(gateway);
  const [answer, socket] = await once(http.request({ host, port, method: 'CONNECT', path }).end(), 'connect');
  return { status: answer.statusCode, socket: socket.on('error', () => {}) };
}

describe.each(['http', 'https', 'socks5'])('through an upstream %s proxy with a login', (protocol) => {
  test.each(['http', 'https'])('an %s site is reached by name, and never sees the login', async (scheme) => {
    const site = await startSite(undefined, scheme === 'https');
    const { proxy, gateway } = await behind(protocol, site);
    lookups.length = 0;
    expect(await get(gateway, `${scheme}://shop.test/a?b=%7C`)).toMatchObject({ status: 200, body: 'hello' });
    expect(proxy.seen).toEqual([{ host: 'shop.test', port: scheme === 'https' ? 443 : 80 }]);
    expect(lookups).toEqual([]);
    expect(site.requests[0].url).toBe('/a?b=%7C');
    expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization');
    expect(proxy.carried(site.requests[0].from)).toBe(true);
  });

  test.each(['http', 'https'])('a wrong password is a network error on %s, and is named', async (scheme) => {
    const proxy = await proxyForTest(protocol, (await startSite()).port);
    const gateway = await gatewayForTest({ ...proxy.upstream, password: 'wrong' });
    gateway.open();
    await expect(get(gateway, `${scheme}://shop.test/`)).rejects.toMatchObject({ kind: 'site' });
    expect(gateway.lastFailure).toMatchObject({ kind: 'proxy_login', message: 'The proxy rejected the credentials' });
  });

  test('a dead proxy is an error and never a direct connection, until it is back', async () => {
    const site = await startSite();
    const { proxy, gateway } = await behind(protocol, site, { mayBePrivate: () => true });
    await get(gateway, 'http://shop.test/');
    await proxy.stop();
    for (const scheme of ['http', 'https']) {
      await expect(get(gateway, `${scheme}://127.0.0.1:${site.port}/`)).rejects.toThrow();
      expect(gateway.lastFailure).toMatchObject({ kind: 'proxy_down', message: expect.stringContaining('is down') });
    }
    expect(site.connections).toBe(1);
    await proxy.start();
    expect((await get(gateway, 'http://shop.test/')).body).toBe('hello');
  });

  test.each(['http', 'https'])('an %s site that the proxy cannot reach is not blamed on the proxy', async (scheme) => {
    const { gateway } = await behind(protocol, await startSite());
    await expect(get(gateway, `${scheme}://gone.test/`)).rejects.toThrow();
    expect(gateway.lastFailure).toMatchObject({ kind: 'site', message: expect.stringContaining('gone.test') });
  });

  test('the exit can be checked without a gateway', async () => {
    const proxy = await proxyForTest(protocol, null);
    proxy.setExit({ country: 'DE', ip: '203.0.113.9' });
    const { body } = await fetchThrough(proxy.upstream, ECHO_URL, [certificate.cert], never);
    expect(JSON.parse(body)).toEqual({ country: 'DE', ip: '203.0.113.9' });
    const wrong = { ...proxy.upstream, password: 'wrong' };
    await expect(fetchThrough(wrong, ECHO_URL, [certificate.cert], never)).rejects.toThrow('rejected the credentials');
  });

  test('reads share a connection, and closing leaves none open', async () => {
    const site = await startSite();
    const { gateway } = await behind(protocol, site);
    for (let read = 0; read < 10; read++) await get(gateway, 'http://shop.test/');
    expect(site.connections).toBe(1);
    await openTunnel(gateway);
    await gateway.close();
    // An HTTP proxy keeps a pooled connection of its own.
    await expect.poll(() => site.sockets.size, PATIENT).toBe(protocol === 'socks5' ? 0 : 1);
  });
});

describe('what the gateway refuses', () => {
  test('everything, before it is opened and after it is shut', async () => {
    const site = await startSite();
    const proxy = await proxyForTest('socks5', site.port);
    const gateway = await gatewayForTest(proxy.upstream);
    await expect(get(gateway, 'http://shop.test/')).rejects.toThrow();
    expect((await openTunnel(gateway)).status).toBe(502);
    expect(proxy.seen).toEqual([]);
    gateway.open();
    const { socket } = await openTunnel(gateway);
    gateway.shut();
    socket.write('POST /late HTTP/1.1\r\nHost: shop.test\r\n\r\n');
    await expect.poll(() => socket.resume().destroyed && site.sockets.size === 0, PATIENT).toBe(true);
    await expect(get(gateway, 'http://shop.test/')).rejects.toThrow();
    expect(site.requests).toEqual([]);
    expect(gateway.lastFailure).toBeNull();
  });

  test('hosts that it does not admit, and private ones, without asking the proxy', async () => {
    const site = await startSite();
    const { proxy, gateway } = await behind('http', site, { admits: (host) => host !== 'updates.test' });
    for (const host of ['updates.test', 'UPDATES.test.', '127.0.0.1', '[::1]', 'localhost', '2130706433']) {
      await expect(send(gateway, `http://${host}:${site.port}/`)).rejects.toThrow();
      expect((await openTunnel(gateway, `${host}:${site.port}`)).status).toBe(502);
    }
    expect(proxy.seen).toEqual([]);
  });

  test('on a direct route, a name that resolves to a private address unless it is listed', async () => {
    const site = await startSite();
    const gateway = await gatewayForTest('direct', { mayBePrivate: (host) => host === 'listed.test' });
    gateway.open();
    await expect(get(gateway, `http://rebound.test:${site.port}/`)).rejects.toThrow();
    expect((await openTunnel(gateway, `rebound.test:${site.port}`)).status).toBe(502);
    expect(gateway.lastFailure.message).toContain('private address');
    expect(site.connections).toBe(0);
    lookups.length = 0;
    expect((await get(gateway, `http://listed.test:${site.port}/`)).body).toBe('hello');
    expect(lookups).toEqual(['listed.test']);
  });

  test('an HTTPS proxy whose certificate is not trusted', async () => {
    const { proxy, gateway } = await behind('https', await startSite(), { certificates: [] });
    await expect(get(gateway, 'http://shop.test/')).rejects.toThrow();
    expect(gateway.lastFailure.message).toContain('certificate is not trusted');
    expect(proxy.seen).toEqual([]);
  });

  test.each(['http', 'https', 'socks5'])('a server that is no %s proxy', async (protocol) => {
    const { port } = await serveForTest(net.createServer((socket) => socket.end('SSH-2.0-Other\r\n')));
    const gateway = await gatewayForTest({ protocol, host: '127.0.0.1', port });
    gateway.open();
    expect((await openTunnel(gateway)).status).toBe(502);
    expect(gateway.lastFailure.kind).toBe('proxy_down');
  });
});

describe('plain HTTP', () => {
  test("large bodies, repeated headers and the site's own errors pass unchanged", async () => {
    const site = await startSite((request, response) => {
      request.pipe(response.writeHead(502, ['Set-Cookie', 'a=1', 'Set-Cookie', `b=${'2'.repeat(40_000)}`]));
    });
    const { gateway } = await behind('socks5', site);
    const body = randomBytes(3_000_000);
    const { host, port } = routeOf(gateway);
    const request = http.request({ host, port, path: 'http://shop.test/', method: 'PUT', maxHeaderSize: 100_000 });
    const [answer] = await once(request.end(body), 'response');
    expect([answer.statusCode, answer.headers['set-cookie'].length]).toEqual([502, 2]);
    expect(digest(await buffer(answer))).toBe(digest(body));
  });

  test('a body that breaks off is an error, not a short answer', async () => {
    const site = await startSite((request, response) => response.write('half', () => request.socket.destroy()));
    const { gateway } = await behind('socks5', site);
    await expect(send(gateway, 'http://shop.test/').then(text)).rejects.toThrow();
  });

  test('a pooled connection that closes as it is used costs neither a read nor a write', async () => {
    const used = new WeakSet();
    const site = await startSite((request, response) => {
      if (used.has(request.socket)) request.socket.destroy();
      else response.end('hello');
      used.add(request.socket);
    });
    const { gateway } = await behind('socks5', site);
    for (const body of [undefined, 'a=1', undefined]) {
      expect(await text(await send(gateway, 'http://shop.test/', body))).toBe('hello');
    }
  });
});

describe('what a write guard reports', () => {
  test.each(['http', 'https'])('not sent, when the proxy is down before an %s write', async (scheme) => {
    const { proxy, gateway } = await behind('http', await startSite());
    await proxy.stop();
    const guard = gateway.guardWrite(`${scheme}://shop.test/pay`);
    await expect(get(gateway, `${scheme}://shop.test/pay`)).rejects.toThrow();
    expect(guard.finish()).toEqual({ sent: false, broken: false });
  });

  test('not sent, when the site hangs up on the TLS greeting', async () => {
    const site = await serveForTest(net.createServer((socket) => socket.once('data', () => socket.destroy())));
    const { gateway } = await behind('http', site);
    const guard = gateway.guardWrite('https://shop.test/pay');
    await expect(get(gateway, 'https://shop.test/pay')).rejects.toThrow();
    expect(guard.finish()).toEqual({ sent: false, broken: false });
  });

  test('a write reported as not sent does not leave afterwards', async () => {
    const waiting = [];
    const { port } = await serveForTest(net.createServer((socket) => waiting.push(socket)));
    const gateway = await gatewayForTest({ protocol: 'socks5', host: '127.0.0.1', port });
    gateway.open();
    const guard = gateway.guardWrite('http://shop.test/pay');
    const write = send(gateway, 'http://shop.test/pay', 'a=1');
    await expect.poll(() => waiting.length, PATIENT).toBe(1);
    expect(guard.finish().sent).toBe(false);
    await expect(write).rejects.toThrow();
  });

  test('an idle tunnel that closes fences nothing', async () => {
    const site = await startSite(undefined, true);
    const { gateway } = await behind('http', site);
    const { socket } = await openTunnel(gateway);
    const guard = gateway.guardWrite('https://shop.test/pay');
    await expect.poll(() => site.sockets.size, PATIENT).toBe(1);
    for (const idle of site.sockets) idle.destroy();
    await once(socket.resume(), 'close');
    expect((await get(gateway, 'https://shop.test/pay')).status).toBe(200);
    expect(guard.finish()).toEqual({ sent: true, broken: false });
  });

  test('a broken write fences its own host only, until it is finished', async () => {
    const site = await startSite((request, response) =>
      request.url === '/pay' ? request.socket.destroy() : response.end(),
    );
    const { gateway } = await behind('socks5', site);
    const guard = gateway.guardWrite('http://shop.test/pay#top');
    await expect(send(gateway, 'http://shop.test/pay')).rejects.toThrow();
    await expect(send(gateway, 'http://shop.test/pay')).rejects.toThrow();
    expect((await get(gateway, ECHO_URL)).status).toBe(200);
    expect(site.requests).toHaveLength(1);
    expect(guard.finish()).toEqual({ sent: true, broken: true });
    expect((await get(gateway, 'http://shop.test/')).status).toBe(200);
  });
});

describe('a fetch without a browser', () => {
  test('refuses an answer that is too large, and stops when told to', async () => {
    const site = await startSite((request, response) => request.url === '/large' && response.end('x'.repeat(100_000)));
    const origin = `http://127.0.0.1:${site.port}`;
    await expect(fetchThrough('direct', `${origin}/large`, [], never)).rejects.toThrow('more than 64 KB');
    const controller = new AbortController();
    const hanging = fetchThrough('direct', `${origin}/hang`, [], controller.signal);
    await expect.poll(() => site.requests.length, PATIENT).toBe(2);
    controller.abort(new Error('Stopped'));
    await expect(hanging).rejects.toThrow('Stopped');
    await expect.poll(() => site.sockets.size, PATIENT).toBe(0);
  });
});
