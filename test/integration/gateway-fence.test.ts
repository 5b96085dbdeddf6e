import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { certificate, gatewayForTest, proxyForTest, serveForTest } from '../support/gateway';
import { launchPlainChromium } from '../support/plain-chromium';

const SERVERS = {
  'plain HTTP': () => http.createServer(),
  'HTTP/1.1': () => https.createServer(certificate),
  'HTTP/2': () => http2.createSecureServer(certificate),
};

let browser;
beforeAll(async () => {
  browser = await launchPlainChromium();
});
afterAll(() => browser.close());

/** A shop whose first payment is handled by `first`, which gets a function that cuts the payment's connection. */
async function startShop(kind, first) {
  const server = SERVERS[kind]();
  const sockets = new Map();
  const shop = { payments: 0, origin: `${kind === 'plain HTTP' ? 'http' : 'https'}://shop.test` };
  server.on('connection', (socket) => sockets.set(socket.remotePort, socket));
  server.on('request', (request, response) => {
    const socket = sockets.get(request.socket.remotePort);
    if (request.url === '/closing') response.setHeader('connection', 'close');
    if (request.url === '/pay' && ++shop.payments === 1) first({ response, cut: () => socket.destroy() });
    else response.writeHead(200, { 'content-type': 'text/html', 'cache-control': 'no-store' }).end('shop');
  });
  return Object.assign(shop, { port: (await serveForTest(server)).port });
}

async function openPage(proxyUrl) {
  const context = await browser.newContext({ proxy: { server: proxyUrl }, ignoreHTTPSErrors: true });
  onTestFinished(() => context.close());
  return context.newPage();
}

/** Leaves several idle connections, on any of which Chromium could send a request again. */
async function visit(page, shop) {
  await page.goto(shop.origin);
  await page.evaluate(() => Promise.all([1, 2, 3].map(async (n) => (await fetch(`/${n}`)).text())));
}

async function visitThroughGateway(shop) {
  const gateway = await gatewayForTest((await proxyForTest('http', shop.port)).upstream);
  gateway.open();
  const page = await openPage(gateway.url);
  await visit(page, shop);
  return { gateway, page };
}

const ask = (page, path, init = {}) =>
  page.evaluate(
    ([url, options]) =>
      fetch(url, options).then(
        (answer) => answer.status,
        () => 'failed',
      ),
    [path, init],
  );
const pay = (page) => ask(page, '/pay', { method: 'POST', body: 'amount=5' });

describe.each(Object.keys(SERVERS))('when the connection dies under a POST over %s', (kind) => {
  test('Chromium by itself sends it again', async () => {
    const shop = await startShop(kind, ({ cut }) => cut());
    const proxy = await startPracticeProxy({ protocol: 'http', country: 'US', ip: '', resolve: () => shop.port });
    onTestFinished(() => proxy.close());
    const page = await openPage(proxy.url);
    await visit(page, shop);
    expect([await pay(page), shop.payments]).toEqual([200, 2]);
  });

  test('behind a write guard the site gets it once, and is reachable again afterwards', async () => {
    const shop = await startShop(kind, ({ cut }) => cut());
    const { gateway, page } = await visitThroughGateway(shop);
    const guard = gateway.guardWrite(`${shop.origin}/pay`);
    expect(await pay(page)).toBe('failed');
    expect(guard.finish()).toEqual({ sent: true, broken: true });
    expect([await ask(page, '/'), shop.payments]).toEqual([200, 1]);
  });
});

test.each(['plain HTTP', 'HTTP/1.1'])('a write that is answered and then closed over %s succeeds', async (kind) => {
  const shop = await startShop(kind, ({ response }) => response.writeHead(201, { connection: 'close' }).end());
  const { gateway, page } = await visitThroughGateway(shop);
  const guard = gateway.guardWrite(`${shop.origin}/pay`);
  expect(await pay(page)).toBe(201);
  expect(guard.finish()).toEqual({ sent: true, broken: false });
  expect([await ask(page, '/'), shop.payments]).toEqual([200, 1]);
});

test('a slow write still gets its answer when another busy tunnel closes', async () => {
  let payment;
  const shop = await startShop('HTTP/1.1', ({ response }) => (payment = response));
  const { gateway, page } = await visitThroughGateway(shop);
  const guard = gateway.guardWrite(`${shop.origin}/pay`);
  const paid = pay(page);
  await expect.poll(() => payment, { timeout: 20_000 }).toBeDefined();
  expect(await ask(page, '/closing')).toBe(200);
  payment.writeHead(201).end();
  expect(await paid).toBe(201);
  expect(guard.finish(true)).toEqual({ sent: true, broken: false });
  expect(await ask(page, '/')).toBe(200);
});

test('on plain HTTP a failure is a network error that provokes no resend, even unguarded', async () => {
  const shop = await startShop('plain HTTP', ({ cut }) => cut());
  const { page } = await visitThroughGateway(shop);
  expect([await pay(page), shop.payments]).toEqual(['failed', 1]);
  await expect(page.goto('http://gone.test/')).rejects.toThrow('net::ERR_');
});
