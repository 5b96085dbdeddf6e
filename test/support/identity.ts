import { expect } from 'vitest';
import { html, redirect, slot } from './shop';
import { outcomeOf, workspace, WRITING } from './workspace';

export const PASSWORD = 'right-Pass-12';
export const VAULT_LOGIN = { username: 'ana', password: PASSWORD };
export const SIGNING_IN = { allowed_actions: ['open_page', 'read_status', 'capture_result', 'sign_in'] };
export const SAVE_FORM = '<form method="post" action="/save"><button class="slot">Save</button></form>';

export const sendJson = (response, value, status = 200) =>
  void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));

/** Returns a route for a page without the shop's own `#me` element. `render` receives the request. */
export const createPageRoute = (render) => (request, response) =>
  void response
    .writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' })
    .end(html(typeof render === 'function' ? render(request, response) : render));

/** Returns a route that answers with `createBody(account)`, or with status 401 for a request without an account. */
export const createJsonRoute =
  (createBody, getAccount = (request) => request.account) =>
  (request, response) => {
    const account = getAccount(request);
    sendJson(response, account ? createBody(account) : {}, account ? 200 : 401);
  };

export function handleSignIn({ body }, response) {
  const form = new URLSearchParams(body);
  const headers = form.get('password') === PASSWORD ? { 'set-cookie': `sid=${form.get('username')}` } : {};
  redirect(303, '/', headers)(null, response);
}

export const createJwt = (payload) =>
  [{ alg: 'none' }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.') + '.c2ln';

/** Returns a workspace whose site has no identity source, with teaching started as `ana`. */
export async function startTeaching(routes, options = {}) {
  const w = await workspace({ routes, ...options, site: { account: undefined, ...options.site } });
  await w.api.call('teaching.start', { site_id: 'shop', profile_id: 'p1' });
  return w;
}

/** Finds the identity, saves the lesson and returns the site. */
export async function saveFoundIdentity(w) {
  await w.api.call('teaching.find_identity', {});
  return (await w.api.call('teaching.save', { answers: {} })).site;
}

/**
 * Runs a task that clicks the first slot, after calling `beforeClick`. Returns the outcome, and the requests that the
 * site received from the click on, as `METHOD /path`.
 */
export async function runSave(w, { beforeClick = () => {}, contract = {}, clickCount = 1 } = {}) {
  let startIndex = w.shop.requests.length;
  w.steps = async ({ index }) => {
    if (index >= clickCount) return { finish: { outcome: 'done', summary: 'Done.' } };
    if (index === 0) {
      await beforeClick();
      startIndex = w.shop.requests.length;
    }
    return { click: slot(index) };
  };
  const run = await w.run({ ...WRITING, ...contract });
  if (run.status === 'needs_review') await w.api.call('runs.close', { ids: [run.id], as: 'failed' });
  const requests = w.shop.requests.slice(startIndex).map(({ method, path }) => `${method} ${path}`);
  return { outcome: outcomeOf(run), requests };
}

/** Asserts that a save is refused after the server has given the session to another account. */
export async function expectSwapToBeCaught(w, swapSession = () => (w.shop.signedInAs = 'andy')) {
  const { outcome, requests } = await runSave(w, { beforeClick: swapSession });
  expect(outcome).toMatch(/^unexpected_account: .*"andy"/);
  expect(requests).not.toContain('POST /save');
}
