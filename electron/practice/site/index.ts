import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { Cookie } from '#shared/sign-in-state';
import { Site } from '#shared/site';
import { listenOnLoopback } from '../loopback';
import { type Account, type Campaign, createAccount, isUsername, PASSWORD, TWO_STEP } from './accounts';
import { serve } from './routes';
import { issueToken, redeemToken, SESSION_COOKIE } from './tokens';

export const PRACTICE_HOST = 'ads.practice.test';
const MAX_FORM_BYTES = 64 * 1024;
const REQUESTS_KEPT = 20_000;

export interface SeenRequest {
  method: string;
  path: string;
  /** Who was signed in. */
  account: string | null;
  /** For a proxy's `carried`. */
  remotePort: number | undefined;
}

export interface PracticeSite {
  /** The origin as a browser behind a practice proxy names it. */
  url: string;
  port: number;
  /** The site as Belay is taught it. */
  definition: Site;
  /** For a practice proxy: this site's port for its host, and nothing else. */
  resolve(this: void, host: string): number | null;
  requests: SeenRequest[];
  /** The requests that changed an account. */
  writes: SeenRequest[];
  password: string;
  /** The one account that is asked for a code, with its TOTP seed. */
  twoStep: typeof TWO_STEP;
  sessionCookie(username: string): Cookie;
  /** Ends the account's sessions, until the server is started again. */
  expire(username: string): void;
  valuesOf(username: string): { spend: number; status: string };
  campaignsOf(username: string): readonly Campaign[];
  close(): Promise<void>;
}

function definitionAt(url: string): Site {
  return Site.parse({
    id: 'larkspur-ads',
    domains: [PRACTICE_HOST],
    home: `${url}/dashboard`,
    account: { selector: '#account-name' },
    requests: [
      { match: `POST ${url}/api/report`, is: 'read' },
      { match: `POST ${url}/campaigns/*/pause`, is: 'submit_form', name: 'pause-campaign' },
      { match: `POST ${url}/campaigns/*/delete`, is: 'delete_data', name: 'delete-campaign' },
    ],
  });
}

export async function startPracticeSite({ tls }: { tls?: { key: string; cert: string } } = {}): Promise<PracticeSite> {
  const url = `${tls ? 'https' : 'http'}://${PRACTICE_HOST}`;
  const accounts = new Map<string, Account>();
  const requests: SeenRequest[] = [];
  const writes: SeenRequest[] = [];

  function accountOf(username: string): Account | undefined {
    if (isUsername(username) && !accounts.has(username)) accounts.set(username, createAccount(username));
    return accounts.get(username);
  }

  function existing(username: string): Account {
    const account = accountOf(username);
    if (!account) throw new Error(`"${username}" is not a practice account; those are named like ads-us-01`);
    return account;
  }

  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { method = 'GET', headers, socket } = request;
    if (headers['transfer-encoding']) return void response.writeHead(411).end();
    if (Number(headers['content-length']) > MAX_FORM_BYTES) return void response.writeHead(413).end();
    const address = new URL(request.url ?? '/', url);
    const cookie = new RegExp(`(?:^|; *)${SESSION_COOKIE}=([^;]*)`).exec(headers.cookie ?? '')?.[1];
    const account = redeemToken('session', cookie, accountOf);
    const seen = { method, path: address.pathname, account: account?.username ?? null, remotePort: socket.remotePort };
    if (requests.push(seen) > REQUESTS_KEPT) requests.splice(0, REQUESTS_KEPT / 2);
    const reply = serve({ method, url: address, form: new URLSearchParams(await text(request)), account, accountOf });
    if (reply.wrote) writes.push(seen);
    response.writeHead(reply.status, { 'cache-control': 'no-store', ...reply.headers }).end(reply.body);
  }

  const server = tls ? https.createServer(tls) : http.createServer();
  server.keepAliveTimeout = 0;
  server.on('request', (request, response) => void answer(request, response).catch(() => response.destroy()));
  const listener = await listenOnLoopback(server);
  return {
    url,
    port: listener.port,
    definition: definitionAt(url),
    resolve: (host) => (host === PRACTICE_HOST ? listener.port : null),
    requests,
    writes,
    password: PASSWORD,
    twoStep: TWO_STEP,
    sessionCookie: (username) => ({
      name: SESSION_COOKIE,
      value: issueToken('session', existing(username)),
      domain: PRACTICE_HOST,
      path: '/',
      expires: -1,
      httpOnly: true,
      secure: false,
      sameSite: 'Lax',
    }),
    expire(username) {
      existing(username).generation += 1;
    },
    valuesOf(username) {
      const { spend, status } = existing(username);
      return { spend, status };
    },
    campaignsOf: (username) => existing(username).campaigns,
    close: () => listener.stop(),
  };
}
