/** @module-tag long */
/** @module-tag long */
import { expect, test } from 'vitest';
import {
  createJsonRoute,
  createJwt,
  createPageRoute,
  expectSwapToBeCaught,
  handleSignIn,
  runSave,
  SAVE_FORM,
  saveFoundIdentity,
  SIGNING_IN,
  startTeaching,
  VAULT_LOGIN,
} from '../support/identity';
import { fail, LOGIN_FORM, redirect, slot } from '../support/shop';
import { eventsOf, outcomeOf, workspace } from '../support/workspace';

const CONTENT = '<main><h1>Items</h1><p>Rope, carabiners, slings and helmets are all in stock today.</p></main>';
const createSaveButton = (headers = '{}') =>
  `<button class="slot" onclick="fetch('/save', { method: 'POST', headers: ${headers}, body: 'price=2' })">Save</button>`;
const getRequestsBeforeSave = (requests) => requests.slice(0, requests.indexOf('POST /save'));

test.each([
  [
    'an aria-label beside initials',
    (name) => `<header><button class="avatar" aria-label="Account: ${name}">AN</button></header>`,
    { attribute: 'aria-label' },
  ],
  [
    'a closed menu',
    (name) => `<nav><ul hidden><li><b class="who">${name}</b></li><li><a href="/logout">Sign out</a></li></ul></nav>`,
    { hidden: true },
  ],
  [
    'a labelled line, not the author of an article',
    (name) => `<article><p>Posted by <b id="writer">ana</b></p></article>
      <div id="status"><p>Version 8</p><p>Connected user: <b>${name}@localhost</b></p><p>Uptime: <b>3 days</b></p></div>`,
    { selector: '#status' },
  ],
])('teaching finds the name in %s, and one inert request checks a write', async (_, renderName, expectedSource) => {
  const assets = '<script src="/app.js"></script><img src="/logo.png">';
  const w = await startTeaching({
    '/': createPageRoute(({ account }) => (account ? renderName(account) + SAVE_FORM + CONTENT + assets : LOGIN_FORM)),
    '/app.js': (_request, response) => void response.end(''),
  });
  expect((await saveFoundIdentity(w)).account).toMatchObject({ ...expectedSource, rendered: 'server' });
  const { outcome, requests } = await runSave(w);
  expect(outcome).toBe('succeeded');
  expect(getRequestsBeforeSave(requests)).toEqual(['GET /']);
  await expectSwapToBeCaught(w);
});

test('an app that shows only initials is verified by a response that needs the write’s own bearer token', async () => {
  const accountsByToken = { 'Bearer token-of-ana': 'ana', 'Bearer token-of-andy': 'andy' };
  let writeToken = 'token-of-ana';
  const headers = "{ authorization: 'Bearer ' + token }";
  const w = await startTeaching({
    '/': createPageRoute(
      () => `${createSaveButton(headers)}<p class="slot" id="initials">an</p>${CONTENT}<script>
      let token = 'token-of-ana';
      fetch('/settings', { headers: ${headers} }).then((response) => response.json());
      token = '${writeToken}';</script>`,
    ),
    '/settings': createJsonRoute(
      (username) => ({ version: 5, user: { username } }),
      (request) => accountsByToken[request.headers.authorization],
    ),
  });
  await w.api.call('teaching.find_identity', {});
  const [x, y] = slot(1);
  await expect(w.api.call('teaching.point', { point: { x, y: y + 16 } })).rejects.toThrow('abbreviation');
  const site = await saveFoundIdentity(w);
  expect(site.account).toEqual({ url: 'http://shop.test/settings', json_path: 'user.username' });

  const { outcome, requests } = await runSave(w);
  expect(outcome).toBe('succeeded');
  expect(getRequestsBeforeSave(requests)).toEqual(['GET /settings']);

  // Only the write carries the other account's token: the page's earlier requests and its cookie are still ana's.
  writeToken = 'token-of-andy';
  await expectSwapToBeCaught(w, () => {});
});

test('a GraphQL query with a CSRF header is the source, and the name that it renders is kept for each step', async () => {
  const query = `fetch('/graphql', { method: 'POST', headers: { 'x-csrf': 'c5rf-value-1' }, body: '{"query":"{ viewer { login } }"}' })`;
  const w = await startTeaching({
    '/': createPageRoute(`<header><b id="user"></b></header>${SAVE_FORM}${CONTENT}
      <script>${query}.then((response) => response.json()).then(({ data }) => (user.textContent = data.viewer.login))</script>`),
    '/graphql': createJsonRoute(
      (login) => ({ data: { viewer: { login } } }),
      ({ account, headers }) => headers['x-csrf'] === 'c5rf-value-1' && account,
    ),
  });
  const site = await saveFoundIdentity(w);
  expect(site.account).toMatchObject([{ json_path: 'data.viewer.login' }, { selector: '#user', rendered: 'script' }]);
  expect(JSON.stringify(site)).not.toContain('c5rf-value-1');
  await expectSwapToBeCaught(w);
});

test.each([
  ['cookie', (jwt) => `document.cookie = 'jwt=${jwt}'`, '{}'],
  [
    'storage',
    (jwt) => `sessionStorage.auth = '{"token":"${jwt}"}'`,
    "{ authorization: 'Bearer ' + JSON.parse(sessionStorage.auth).token }",
  ],
])('the claim of a token in a %s is checked without a request', async (location, storeToken, headers) => {
  let nameAtClick = 'ana';
  const createScript = (name) => storeToken(createJwt({ sub: '81', preferred_username: name }));
  const w = await startTeaching({
    '/': createPageRoute(
      () => `${createSaveButton(headers)}${CONTENT}
      <script>${createScript('ana')}; onpointerdown = () => { ${createScript(nameAtClick)} }</script>`,
    ),
  });
  expect((await saveFoundIdentity(w)).account).toMatchObject({ token: { in: location }, claim: 'preferred_username' });
  expect(await runSave(w)).toEqual({ outcome: 'succeeded', requests: ['POST /save'] });
  nameAtClick = 'andy';
  await expectSwapToBeCaught(w, () => {});
});

test('an app that names the account nowhere is verified by the cookie that its sign-in set', async () => {
  const routes = {
    '/': createPageRoute(({ account }) => (account ? SAVE_FORM + CONTENT : LOGIN_FORM)),
    'POST /login': handleSignIn,
    'POST /save': createPageRoute(CONTENT),
  };
  const w = await startTeaching(routes, { signedIn: false, account: VAULT_LOGIN });
  await w.api.call('live.sign_in', { profile_id: 'p1' });
  expect((await saveFoundIdentity(w)).account).toEqual({ session_cookie: 'sid' });
  await w.restart();
  expect(await runSave(w)).toEqual({ outcome: 'succeeded', requests: ['POST /save'] });

  routes['/'] = createPageRoute(
    `${SAVE_FORM}${CONTENT}<script>onpointerdown = () => (document.cookie = 'sid=andy')</script>`,
  );
  expect(await runSave(w)).toEqual({ outcome: expect.stringMatching(/^login_prompt/), requests: [] });
});

test('a name that cannot tell accounts apart is neither found nor accepted from the operator', async () => {
  const slotStyle = 'style="position:fixed;left:50px;top:100px;width:200px;height:40px;margin:0"';
  const pages = {
    '/list': [`<ul class="users"><li ${slotStyle}>ana</li><li>andy</li></ul>`, 'one entry of a list'],
    '/table': [`<table><tr><th>User</th></tr><tr><td ${slotStyle}>ana</td></tr></table>`, 'table'],
    '/post': [`<p id="user-line" ${slotStyle}>Written by ana</p>`, 'author'],
    '/short': [`<header><p id="user" ${slotStyle}>ana…</p></header>`, 'cut off'],
  };
  const w = await startTeaching({
    '/': createPageRoute(`${CONTENT}<script>for (const path of ['/api/users', '/api/project', '/api/users/ana', '/api/site'])
      fetch(path).then((response) => response.json())</script>`),
    '/api/users': createJsonRoute(() => ({ users: [{ username: 'ana' }] })),
    '/api/project': createJsonRoute(() => ({ owner: { username: 'ana' } })),
    '/api/users/ana': createJsonRoute(() => ({ username: 'ana' })),
    '/api/site': createJsonRoute(
      () => ({ user: { name: 'ana' } }),
      () => 'anyone',
    ),
    '/echo': createPageRoute(({ query }) => `<header><p id="user" ${slotStyle}>${query.slice(3)}</p></header>`),
    ...Object.fromEntries(Object.entries(pages).map(([path, [body]]) => [path, createPageRoute(body + CONTENT)])),
  });
  await w.api.call('teaching.visit', { url: w.home });
  const [x, y] = slot(0);
  for (const [path, [, reason]] of [...Object.entries(pages), ['/echo?u=ana', ['', 'URL']]]) {
    await w.api.call('teaching.visit', { url: `http://shop.test${path}` });
    await expect(w.api.call('teaching.point', { point: { x, y } })).rejects.toThrow(reason);
  }
  await expect(w.api.call('teaching.find_identity', {})).rejects.toThrow('not signed in');
  expect((await w.api.call('teaching.get', {})).account).toBeNull();
});

test('where the account is in every path, the source follows the path of the write', async () => {
  const getOwner = ({ path }) => path.split('/')[2];
  const createRoutes = (name) => ({
    [`/user/${name}/lab`]: createPageRoute(
      () => `${CONTENT}<script>fetch('api/me').then((response) => response.json())</script>
      <form method="post" action="/user/${writeOwner}/save"><button class="slot">Save</button></form>`,
    ),
    [`/user/${name}/api/me`]: createJsonRoute(
      (username) => ({ identity: { username } }),
      (request) => request.account && getOwner(request),
    ),
  });
  let writeOwner = 'ana';
  const w = await startTeaching({
    '/': redirect(302, '/user/ana/lab'),
    ...createRoutes('ana'),
    ...createRoutes('andy'),
  });
  expect((await saveFoundIdentity(w)).account.url).toBe('http://shop.test/user/{account}/api/me');
  writeOwner = 'andy';
  await expectSwapToBeCaught(w, () => {});
  expect(w.shop.writes).toEqual([]);
});

test('a page that shows the app starting is awaited, in teaching and in a run', async () => {
  let isStarted = false;
  const startingPage = `<nav><b id="user">ana</b><a href="/logout">Sign out</a></nav>${CONTENT}<progress value="1" max="9"></progress>
    <script>setTimeout(() => (location = '/ready'), 4000)</script>`;
  const appPage = `${CONTENT}<script>fetch('/me').then((response) => response.json())</script>`;
  const w = await startTeaching({
    '/': createPageRoute(() => (isStarted ? appPage : startingPage)),
    '/ready': (request, response) => {
      isStarted = true;
      redirect(302, '/')(request, response);
    },
    '/me': (request, response) =>
      isStarted ? createJsonRoute((login) => ({ login }))(request, response) : fail(503)(request, response),
  });
  expect((await saveFoundIdentity(w)).account).toEqual({ url: 'http://shop.test/me', json_path: 'login' });
  isStarted = false;
  const run = await w.run();
  expect(outcomeOf(run)).toBe('succeeded');
  expect(eventsOf(run, 'recovery_decision')).toEqual([]);
});

const createLandingRoutes = (control) => ({
  '/': ({ account }) => (account ? CONTENT : `<header>${control}</header>${CONTENT}`),
  'GET /members': () => LOGIN_FORM,
  'POST /login': handleSignIn,
});

test.each([
  ['a link', '<a href="/members">Anmelden</a>', undefined],
  ['a button', `<button onclick="location = '/members'">Log in</button>`, undefined],
  ['auth.url alone', '', 'http://shop.test/members'],
])('a public landing page is signed out, and the sign-in is reached through %s', async (_, control, url) => {
  const w = await workspace({
    routes: createLandingRoutes(control),
    site: { auth: { url } },
    signedIn: false,
    account: VAULT_LOGIN,
  });
  const stopped = await w.run();
  expect(stopped.reason).toBe('login_prompt');
  expect(w.shop.writes).toEqual([]);
  await w.api.call('runs.close', { ids: [stopped.id], as: 'failed' });
  expect(outcomeOf(await w.run(SIGNING_IN))).toBe('succeeded');
  expect(w.shop.writes.map(({ path }) => path)).toEqual(['/login']);
});

test('teaching signs in from the landing page of an untaught site, and learns its sign-in page', async () => {
  const routes = createLandingRoutes('<a href="/members?state=4f1c9a7be20d4c558d02">Sign in</a>');
  const w = await startTeaching(routes, { signedIn: false, account: VAULT_LOGIN });
  await w.api.call('live.sign_in', { profile_id: 'p1' });
  expect(await saveFoundIdentity(w)).toMatchObject({
    account: { selector: '#me' },
    auth: { url: 'http://shop.test/members' },
  });
  expect(w.shop.writes).toHaveLength(1);
});

test('a run goes on after a sign-in that ends on a page that asks before it is left', async () => {
  const routes = {
    '/': ({ account }) => (account ? CONTENT : LOGIN_FORM),
    'POST /login': redirect(303, '/editor', { 'set-cookie': 'sid=ana' }),
    '/editor': `${CONTENT}<script>onbeforeunload = (event) => event.preventDefault()</script>`,
  };
  const w = await workspace({ routes, signedIn: false, account: VAULT_LOGIN });
  expect(outcomeOf(await w.run(SIGNING_IN))).toBe('succeeded');
  expect(w.shop.requests.at(-1)).toMatchObject({ path: '/', account: 'ana' });
});
