import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { LOOPBACK } from './loopback';

/** What a practice proxy decides, whichever protocol it speaks. */
export interface ProxyRules {
  login: { username: string; password: string } | undefined;
  /** The loopback port that stands for a destination, or null to refuse it. */
  portOf(host: string, port: number): number | null;
  connect(port: number): net.Socket;
}

function splice(client: Duplex, site: Duplex): void {
  pipeline(client, site, client, () => {
    client.destroy();
    site.destroy();
  });
}

async function reach(rules: ProxyRules, host: string, port: number): Promise<net.Socket | null> {
  const local = rules.portOf(host, port);
  if (local === null) return null;
  const site = rules.connect(local);
  return once(site, 'connect').then(
    () => site,
    () => null,
  );
}

const CHALLENGE = { 'proxy-authenticate': 'Basic realm="Practice proxy"' };
const UNREACHABLE = { 'proxy-status': 'practice; error=destination_unavailable' };

export function httpProxy(rules: ProxyRules, tls: { key: string; cert: string } | undefined): net.Server {
  const expected =
    rules.login && `Basic ${Buffer.from(`${rules.login.username}:${rules.login.password}`).toString('base64')}`;
  const signedIn = (request: http.IncomingMessage): boolean =>
    !expected || request.headers['proxy-authorization'] === expected;
  const agent = new http.Agent({ keepAlive: true });
  agent.createConnection = ({ port }) => rules.connect(Number(port));

  function forward(request: http.IncomingMessage, response: http.ServerResponse): void {
    if (!signedIn(request)) return void response.writeHead(407, CHALLENGE).end();
    const url = URL.parse(request.url ?? '');
    const port = url && rules.portOf(url.hostname, Number(url.port || 80));
    if (!url || port === null) return void response.writeHead(502, UNREACHABLE).end();
    const { 'proxy-authorization': _login, 'proxy-connection': _hop, ...headers } = request.headers;
    const path = url.pathname + url.search;
    const onward = http.request({ agent, host: LOOPBACK, port, method: request.method, path, headers });
    onward.on('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
      pipeline(answer, response, () => {});
    });
    onward.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ECONNREFUSED') response.writeHead(502, UNREACHABLE).end();
      else response.destroy();
    });
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  }

  async function tunnel(request: http.IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    client.on('error', () => client.destroy());
    if (!signedIn(request)) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const url = URL.parse(`http://${request.url}`);
    const site = url && (await reach(rules, url.hostname, Number(url.port || 80)));
    if (!site) return void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
    site.write(head);
    splice(client, site);
  }

  const server = tls ? https.createServer(tls, forward) : http.createServer(forward);
  server.keepAliveTimeout = 60_000;
  return server.on('connect', (request, client, head) => void tunnel(request, client, head));
}

const SOCKS = { version: 5, noLogin: 0, login: 2, noMethod: 0xff, ipv4: 1, name: 3, done: 0, hostUnreachable: 4 };

async function take(socket: net.Socket, length: number): Promise<Buffer> {
  if (length === 0) return Buffer.alloc(0);
  for (;;) {
    const bytes: Buffer | null = socket.read(length);
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
}

async function takeCounted(socket: net.Socket): Promise<Buffer> {
  return take(socket, (await take(socket, 1)).readUInt8());
}

async function socksLogin(client: net.Socket, login: ProxyRules['login']): Promise<boolean> {
  await take(client, 1);
  const method = login ? SOCKS.login : SOCKS.noLogin;
  const offered = (await takeCounted(client)).includes(method);
  client.write(Uint8Array.of(SOCKS.version, offered ? method : SOCKS.noMethod));
  if (!offered || !login) return offered;
  await take(client, 1);
  const username = String(await takeCounted(client));
  const password = String(await takeCounted(client));
  const accepted = username === login.username && password === login.password;
  client.write(Uint8Array.of(1, accepted ? 0 : 1));
  return accepted;
}

async function socksHost(client: net.Socket): Promise<string> {
  const type = (await take(client, 4)).readUInt8(3);
  if (type === SOCKS.name) return String(await takeCounted(client));
  if (type === SOCKS.ipv4) return (await take(client, 4)).join('.');
  return new URL(`http://[${(await take(client, 16)).toString('hex').replace(/(.{4})(?!$)/g, '$1:')}]`).hostname;
}

async function serveSocks(client: net.Socket, rules: ProxyRules): Promise<void> {
  if (!(await socksLogin(client, rules.login))) return void client.end();
  const site = await reach(rules, await socksHost(client), (await take(client, 2)).readUInt16BE());
  client.write(
    Uint8Array.of(SOCKS.version, site ? SOCKS.done : SOCKS.hostUnreachable, 0, SOCKS.ipv4, 0, 0, 0, 0, 0, 0),
  );
  if (site) splice(client, site);
  else client.end();
}

export function socksProxy(rules: ProxyRules): net.Server {
  return net.createServer((client) => void serveSocks(client, rules).catch(() => client.destroy()));
}
