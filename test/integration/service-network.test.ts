import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { createServiceFetch } from '../../electron/network/service-fetch';
import { selectServiceRoute } from '../../electron/network/service-route';
import { connectServiceWebSocket } from '../../electron/network/service-websocket';
import { SERVICE_HOST, startCompanyNetwork } from '../support/company-network';
import { serveForTest } from '../support/gateway';
import { startModel, VENDORS } from '../support/model-fakes';
import { allDone, FINISH, inOrder, plannerOn } from '../support/model-fakes/harness';

describe('the route to a service', () => {
  const PROXY = 'proxy.example:3128';
  const getProxyHost = (url, environment) => selectServiceRoute(new URL(url), environment).host ?? 'direct';

  test.each([
    ['https://api.example.com', { HTTPS_PROXY: PROXY }, 'proxy.example'],
    ['wss://api.example.com', { HTTPS_PROXY: PROXY, https_proxy: 'http://lower' }, 'lower'],
    ['https://api.example.com', { HTTP_PROXY: PROXY }, 'direct'],
    ['ws://10.0.0.5', { HTTP_PROXY: PROXY }, 'proxy.example'],
    ['http://localhost:4000', { HTTP_PROXY: PROXY }, 'direct'],
  ])('%s with %j is %s', (url, environment, expected) => {
    expect(getProxyHost(url, environment)).toBe(expected);
  });

  test.each([
    ['*', 'api.example.com', true],
    ['other.test, Example.com', 'api.example.com', true],
    ['.example.com', 'example.com', true],
    ['*.example.com', 'api.example.com', true],
    ['example.com', 'badexample.com', false],
    ['example.com:443', 'example.com', true],
    ['example.com:8443', 'example.com', false],
    ['10.0.0.0/8,fd00::/8', '10.2.3.4', true],
    ['10.0.0.0/8,fd00::/8', '[fd00::1]', true],
    ['10.0.0.0/8', '11.2.3.4', false],
    ['fd00::1', '[fd00::1]', true],
  ])('NO_PROXY=%s excludes %s: %s', (NO_PROXY, host, isExcluded) => {
    expect(getProxyHost(`https://${host}`, { HTTPS_PROXY: PROXY, NO_PROXY }) === 'direct').toBe(isExcluded);
  });

  test.each(['ftp://ana:secret@proxy', 'http://ana:secret/1@proxy:80', 'http://ana:12#secret@proxy'])(
    'HTTPS_PROXY=%s is refused without being quoted',
    (HTTPS_PROXY) => {
      expect(() => getProxyHost('https://example.com', { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must be(?!.*secret)/);
    },
  );
});

describe.each(VENDORS)('calls to %s on a company network', (vendor) => {
  async function startPlanner(getOptions, protocol) {
    const model = await startModel(vendor, inOrder([{ type: 'x' }, FINISH]).script);
    const { port, pathname } = new URL(model.url);
    const network = await startCompanyNetwork(Number(port), protocol);
    const defaults = {
      origin: `https://${SERVICE_HOST}`,
      environment: { HTTPS_PROXY: network.proxy.url },
      certificates: [readFileSync(network.certificatePath, 'utf8')],
    };
    const { origin, ...options } = { ...defaults, ...getOptions(network) };
    const baseUrl = origin + pathname.replace(/\/$/, '');
    return { ...network, ...(await plannerOn(vendor, model, { baseUrl, fetch: createServiceFetch(options) })) };
  }

  test.each(['http', 'https', 'socks5'])('share one tunnel through an %s proxy with a login', async (protocol) => {
    const { next, proxy, server } = await startPlanner(() => ({}), protocol);
    expect(await next(allDone(await next()))).toMatchObject({ kind: 'finish' });
    expect(proxy.seen).toEqual([{ host: SERVICE_HOST, port: 443 }]);
    expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test('use HTTP_PROXY for an http base URL', async () => {
    const { next } = await startPlanner(({ proxy }) => ({
      origin: `http://${SERVICE_HOST}`,
      environment: { HTTP_PROXY: proxy.url },
    }));
    expect(await next()).toMatchObject({ kind: 'act' });
  });

  test('skip the proxy for a host in NO_PROXY, and still trust the private root', async () => {
    const { next, proxy } = await startPlanner(({ proxy: { url }, tlsPort }) => ({
      origin: `https://127.0.0.1:${tlsPort}`,
      environment: { HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' },
    }));
    expect(await next()).toMatchObject({ kind: 'act' });
    expect(proxy.seen).toEqual([]);
  });

  test.each([
    ['tls.certificates', () => ({ certificates: [] })],
    ['rejected the login', ({ proxy }) => ({ environment: { HTTPS_PROXY: `a:b@127.0.0.1:${proxy.port}` } })],
  ])('stop at once with "%s"', async (advice, getOptions) => {
    const { next, server, proxy } = await startPlanner(getOptions);
    expect(await next()).toMatchObject({ reason: 'model_error', detail: expect.stringContaining(advice) });
    expect(server.requests).toEqual([]);
    expect(proxy.seen.length).toBeLessThan(2);
  });
});

test('a WebSocket keeps its path, login and status through the proxy, and follows a redirect', async () => {
  const sockets = new WebSocketServer({ noServer: true });
  const server = http.createServer().on('upgrade', (request, socket, head) => {
    if (request.url === '/old') socket.end('HTTP/1.1 302 Found\r\nlocation: /new\r\n\r\n');
    else if (request.url === '/full') socket.end('HTTP/1.1 429 Too Many Requests\r\n\r\n');
    else
      sockets.handleUpgrade(request, socket, head, (client) =>
        client.send(`${request.url} ${request.headers.authorization}`),
      );
  });
  const { proxy, certificatePath } = await startCompanyNetwork((await serveForTest(server)).port);
  const network = { environment: { HTTPS_PROXY: proxy.url }, certificates: [readFileSync(certificatePath, 'utf8')] };
  const readGreeting = (address) =>
    connectServiceWebSocket(address, network, async (url) => {
      const client = new WebSocket(url);
      onTestFinished(() => client.terminate());
      return String((await once(client, 'message'))[0]);
    });
  expect(await readGreeting(`wss://a:b@${SERVICE_HOST}/path?token=1`)).toBe(`/path?token=1 Basic ${btoa('a:b')}`);
  expect(await readGreeting(`wss://${SERVICE_HOST}/old`)).toBe('/new undefined');
  await expect(readGreeting(`wss://${SERVICE_HOST}/full`)).rejects.toThrow('429');
});
