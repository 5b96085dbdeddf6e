import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { findBrowser } from '../../electron/browser/discover';

export const HOST_KEY = 'host-Key-4471';
const SIGNAL_REPEAT_MS = 3000;
const PLAYWRIGHT = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));

/**
 * With `network.port`, a remote browser that went around Belay would reach that loopback port under any `.test` name.
 * No other name resolves.
 */
const switches = (network) => [
  '--no-sandbox',
  '--disable-background-networking',
  `--host-resolver-rules=MAP *.test 127.0.0.1:${network.port},MAP * ~NOTFOUND,EXCLUDE 127.0.0.1`,
];
const executable = async () => (await findBrowser(process.env.BELAY_BROWSER ?? null)).executable;

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

/** A process that prints its WebSocket address. */
async function startProcess(command, args) {
  const folder = mkdtempSync(join(tmpdir(), 'belay-remote-'));
  const child = spawn(command, args(folder), { env: { ...process.env, TMPDIR: folder, ELECTRON_RUN_AS_NODE: '1' } });
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    const read = (chunk) => {
      const found = /(ws:\/\/\S+)\s/.exec((output += chunk));
      if (found) resolve(found[1]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    void exited.then(() => reject(new Error(output)));
  });
  async function close(signal = 'SIGINT') {
    child.kill(signal);
    // Playwright can miss a signal that arrives as its last browser exits. A second SIGINT also skips its graceful close.
    const repeatTimer = setInterval(() => child.kill(signal), SIGNAL_REPEAT_MS);
    await exited.finally(() => clearInterval(repeatTimer));
    rmSync(folder, { recursive: true, force: true, maxRetries: 20 });
  }
  return { url, close, kill: () => close('SIGKILL') };
}

/** `playwright-core run-server`, which starts a browser for each connection. */
export async function startRunServer(network) {
  const command = `run-server --port 0 --host 127.0.0.1 --path /${HOST_KEY} --unsafe`.split(' ');
  const server = await startProcess(process.execPath, () => [join(PLAYWRIGHT, 'cli.js'), ...command]);
  const launch = JSON.stringify({ executablePath: await executable(), args: switches(network) });
  return { ...server, url: `${server.url}?launch-options=${encodeURIComponent(launch)}` };
}

/** `launchServer`, which gives every connection the same browser. */
export async function startSharedServer(network) {
  const options = { executablePath: await executable(), args: switches(network), host: '127.0.0.1', wsPath: HOST_KEY };
  const script = `require(${JSON.stringify(PLAYWRIGHT)}).chromium.launchServer(${JSON.stringify(options)})
    .then((server) => console.log(server.wsEndpoint()))`;
  return startProcess(process.execPath, () => ['-e', script]);
}

export async function startCdpBrowser(network) {
  const fixed = ['--headless', '--remote-debugging-port=0', '--no-first-run', '--disable-component-update'];
  return startProcess(await executable(), (folder) => [
    ...switches(network),
    ...fixed,
    `--user-data-dir=${folder}/profile`,
    'about:blank',
  ]);
}

/** A TCP link in front of an address, which a test can cut as a network would. */
export async function startLink(address) {
  const target = new URL(address);
  const sockets = new Set();
  const server = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ port: Number(target.port), host: '127.0.0.1', noDelay: true });
    for (const [one, other] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(one);
      one.on('error', () => {}).pipe(other);
      one.on('close', () => sockets.delete(one) && other.destroy());
    }
  });
  const port = await listen(server);
  const cut = () => sockets.forEach((socket) => socket.destroy());
  return {
    url: address.replace(`:${target.port}`, `:${port}`),
    connections: () => sockets.size / 2,
    cut,
    close: () => (cut(), server.close()),
  };
}

/** Joins a client's socket to a real browser. `answer` may alter a message, or reply to it in the browser's place. */
function bridge(client, url, headers, answer = (_message) => null) {
  const browser = new WebSocket(url, { headers, perMessageDeflate: false });
  const opened = once(browser, 'open');
  opened.catch(() => {});
  client.on('message', (data) => {
    const message = JSON.parse(String(data));
    const own = answer(message);
    if (own) client.send(JSON.stringify(own));
    else opened.then(() => browser.send(JSON.stringify(message))).catch(() => {});
  });
  browser.on('message', (data) => client.send(String(data)));
  for (const [one, other] of [
    [client, browser],
    [browser, client],
  ])
    one.on('error', () => {}).on('close', () => other.terminate());
}

async function startVendor(onRequest, admit) {
  const sockets = new WebSocketServer({ noServer: true });
  const server = http.createServer(onRequest).on('upgrade', (request, socket, head) => {
    const connected = admit(new URL(request.url, 'http://vendor'), request);
    if (connected) sockets.handleUpgrade(request, socket, head, connected);
    else socket.end(`HTTP/1.1 401 Unauthorized\r\n\r\nRefused ${request.url}`);
  });
  const port = await listen(server);
  const cut = () => sockets.clients.forEach((client) => client.terminate());
  return {
    port,
    cut,
    connections: () => sockets.clients.size,
    close: () => (cut(), server.close().closeAllConnections()),
  };
}

const NewSession = z.strictObject({
  projectId: z.string().optional(),
  keepAlive: z.boolean().optional(),
  timeout: z.int().min(60).max(21_600).optional(),
  browserSettings: z.strictObject({
    solveCaptchas: z.literal(false),
    logSession: z.boolean().optional(),
    recordSession: z.boolean().optional(),
  }),
});
const Release = z.strictObject({ status: z.literal('REQUEST_RELEASE'), projectId: z.string().optional() });

/** Browserbase's sessions API in front of a real CDP browser. A session runs until it is released. */
export async function startBrowserbase(cdpUrl, alter?) {
  const state = {
    sessions: new Map(),
    rejected: [],
    refusesConnections: false,
    refusesReleases: false,
    rateLimits: [],
  };
  const vendor = await startVendor(
    async (request, response) => {
      const reply = (status, body) =>
        response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
      if (request.headers['x-bb-api-key'] !== HOST_KEY)
        return reply(401, { message: `Bad key ${request.headers['x-bb-api-key']}` });
      const [path, id] = /^\/v1\/sessions(?:\/([\w-]+))?$/.exec(request.url) ?? [];
      if (id && !state.sessions.has(id)) return reply(404, {});
      if (id && request.method === 'GET') return reply(200, { id, status: state.sessions.get(id) });
      const { error } = (id ? Release : NewSession).safeParse(await json(request).catch(() => null));
      if (!path || error) return state.rejected.push(`${request.url} ${error}`) && reply(400, {});
      if (id && state.refusesReleases) return reply(400, {});
      if (id) return state.sessions.set(id, 'COMPLETED') && reply(200, { id, status: 'COMPLETED' });
      // Each entry of `rateLimits` is the `retry-after` header, in seconds, of one 429.
      if (state.rateLimits.length > 0)
        return response.writeHead(429, { 'retry-after': state.rateLimits.shift() }).end('{"message":"Too many"}');
      const created = crypto.randomUUID();
      state.sessions.set(created, 'RUNNING');
      const connectUrl = `${state.connectOrigin ?? `ws://127.0.0.1:${vendor.port}`}/?signingKey=${HOST_KEY}&sessionId=${created}`;
      reply(201, { id: created, status: 'RUNNING', connectUrl, signingKey: HOST_KEY });
    },
    ({ searchParams }) =>
      !state.refusesConnections &&
      state.sessions.get(searchParams.get('sessionId')) === 'RUNNING' &&
      ((client) => bridge(client, cdpUrl, {}, alter)),
  );
  return Object.assign(state, vendor, {
    config: { kind: 'browserbase', key: HOST_KEY, base_url: `http://127.0.0.1:${vendor.port}` },
    running: () => [...state.sessions.values()].filter((status) => status === 'RUNNING').length,
  });
}

const Capabilities = z.strictObject({
  browserName: z.literal('Chrome'),
  browserVersion: z.string(),
  'LT:Options': z.strictObject({
    user: z.literal('tester'),
    accessKey: z.literal(HOST_KEY),
    platform: z.string(),
    build: z.string(),
    name: z.string(),
    video: z.boolean(),
    console: z.boolean(),
    network: z.boolean(),
    tunnel: z.literal(true),
    tunnelName: z.literal('office'),
    playwrightClientVersion: z.string().regex(/^\d+\.\d+\.\d+$/),
  }),
});

/** TestMu AI's Playwright endpoint in front of a real Playwright server. */
export async function startTestMu(serverUrl) {
  const details = JSON.stringify({ data: { test_id: 'TEST-1' } });
  const answer = ({ id, params }) =>
    params?.arg?.value?.s === 'lambdatest_action: {"action": "getTestDetails"}'
      ? { id, result: { value: { s: details } } }
      : null;
  const vendor = await startVendor(
    (_request, response) => response.writeHead(404).end(),
    ({ pathname, searchParams }) =>
      pathname === '/playwright' &&
      Capabilities.safeParse(JSON.parse(searchParams.get('capabilities'))).success &&
      ((client) => bridge(client, serverUrl, { 'x-playwright-browser': 'chromium' }, answer)),
  );
  const base_url = `ws://127.0.0.1:${vendor.port}`;
  return { ...vendor, config: { kind: 'testmu', username: 'tester', key: HOST_KEY, tunnel: 'office', base_url } };
}

/** The port that remote browsers would reach `.test` names on by themselves. It counts what comes. */
export async function startOpenNetwork() {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    response.setHeader('content-type', 'text/html').end('<link rel="icon" href="data:,">');
  });
  return { requests, port: await listen(server), close: () => server.close().closeAllConnections() };
}
