import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** Where the nth control of a page is: every `.slot` gets a fixed place, so that a script can click it blind. */
export const slot = (index): [number, number] => [150, 120 + index * 60];

const STYLE = `body{font:16px sans-serif;margin:0}#me{position:absolute;right:20px;top:10px}main{position:absolute;left:400px;top:100px}
.slot{position:fixed;left:50px;width:200px;height:40px;box-sizing:border-box;display:block;border:1px solid}`;

export function html(body, account = null, head = '') {
  let index = 0;
  const placed = body.replaceAll('class="slot"', () => `class="slot" style="top:${100 + index++ * 60}px"`);
  const name = account ? `<b id="me">${account}</b>` : '';
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>Shop</title><link rel="icon" href="data:,">${head}<style>${STYLE}</style>${name}${placed}`;
}

export const LOGIN_FORM = `<main><h1>Sign in</h1><form method="post" action="/login">
<input name="username" autocomplete="username"><input name="password" type="password" autocomplete="current-password"><button>Sign in</button></form></main>`;

/**
 * One loopback server for every `.test` host, which records what reaches it. The `sid` cookie names the account.
 * `routes` maps `/path`, `METHOD /path` or `host/path` to a page body, or to a handler that returns one or answers itself.
 */
export async function startShop(routes = {}, tls?) {
  const shop = {
    routes,
    requests: [],
    /** Set to make every session belong to that account, or to none. */
    signedInAs: undefined,
    get writes() {
      return shop.requests.filter(({ method }) => !['GET', 'HEAD', 'OPTIONS'].includes(method));
    },
    at: (host) => shop.requests.filter((request) => request.host === host),
    port: 0,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  const handle = async (request, response) => {
    const url = new URL(request.url, `http://${request.headers.host}`);
    const cookie = /sid=([^;]+)/.exec(request.headers.cookie ?? '')?.[1] ?? null;
    const account = shop.signedInAs === undefined ? cookie : shop.signedInAs;
    const body = String(await buffer(request).catch(() => ''));
    const { method, headers } = request;
    const seen = {
      method,
      host: url.hostname,
      path: url.pathname,
      query: url.search,
      headers,
      body,
      account,
      remotePort: request.socket.remotePort,
    };
    shop.requests.push(seen);
    const route = [`${seen.host}${seen.path}`, `${method} ${seen.path}`, seen.path]
      .map((key) => shop.routes[key])
      .find((found) => found !== undefined);
    const fallback =
      method === 'GET' && seen.path !== '/' ? '<main><h1>Another page</h1></main>' : '<main><h1>Saved</h1></main>';
    const guarded = seen.host === 'shop.test' && !account && typeof route !== 'function';
    const page = guarded ? LOGIN_FORM : typeof route === 'function' ? await route(seen, response) : (route ?? fallback);
    if (typeof page !== 'string') return;
    response.setHeader('content-type', 'text/html; charset=utf-8').setHeader('cache-control', 'no-store');
    response.end(html(page, seen.host === 'shop.test' ? account : null));
  };
  const server = tls ? https.createServer(tls, handle) : http.createServer(handle);
  server.on('upgrade', (request, socket) => {
    shop.requests.push({
      method: 'UPGRADE',
      host: new URL(`http://${request.headers.host}`).hostname,
      path: request.url,
    });
    if (shop.routes.upgrade) shop.routes.upgrade(request, socket);
    else socket.destroy();
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  shop.port = server.address().port;
  return shop;
}

export const redirect =
  (status, location, headers = {}) =>
  (_, response) =>
    void response.writeHead(status, { location, ...headers }).end();
export const fail = (status) => (_, response) =>
  void response.writeHead(status, { 'content-type': 'text/plain' }).end('Something went wrong');
