import { createCipheriv, hash, pbkdf2Sync, randomBytes } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { testCertificate } from '../support/certificates';
import { createTempDirectory } from '../support/scratch';
import { slot } from '../support/shop';
import { findFilesWithText, listFiles, STORES_SCRIPT, visitPage } from '../support/storage-site';
import { outcomeOf as getOutcome, POLL_OPTIONS, startOwner, workspace, WRITING } from '../support/workspace';

const SECRET = 'PlantedSecret7Qx';
const STORE_NAMES = ['localStorage', 'sessionStorage', 'indexedDb', 'cacheStorage', 'file'];
const getTokens = (prefix, names) => Object.fromEntries(names.map((name) => [name, `${SECRET}${prefix}${name}`]));
const EXPECTED_TOKENS = {
  shop: getTokens('shop', [...STORE_NAMES, 'scriptCookie']),
  id: getTokens('id', STORE_NAMES),
  frame: getTokens('frame', ['localStorage', 'indexedDb']),
};
const COOKIES = [
  `session=${SECRET}AtTheStartOfACookie; HttpOnly; Priority=High`,
  `__Host-dated=${SECRET}2; Max-Age=99999; Secure; Path=/; SameSite=Strict`,
  `wide=${SECRET}3; Domain=shop.test; Path=/report; SameSite=None; Secure`,
  `partitioned=${SECRET}4; Secure; SameSite=None; Partitioned; Path=/`,
];

/** `/plant` and `/read` go from shop.test, with a frame of frame.test, to id.test, and end at shop.test/report. */
function createTokenPage(operation) {
  return ({ host }, response) => {
    const name = host.split('.')[0];
    if (operation === 'set' && name === 'shop') response.setHeader('set-cookie', COOKIES);
    const tokens =
      operation === 'set'
        ? EXPECTED_TOKENS[name]
        : Object.fromEntries(Object.keys(EXPECTED_TOKENS[name]).map((key) => [key, '']));
    return `<body><script type="module">${STORES_SCRIPT}
      const own = {};
      for (const [store, token] of Object.entries(${JSON.stringify(tokens)})) own[store] = await stores[store].${operation}(token);
      const all = { ...JSON.parse(new URLSearchParams(location.search).get('tokens')), ${name}: own };
      if (${name === 'frame'}) parent.postMessage(own, '*');
      else {
        if (${name === 'shop'}) {
          await fetch('/cached');
          document.body.append(Object.assign(document.createElement('iframe'), { src: 'https://frame.test' + location.pathname }));
          all.frame = await new Promise((resolve) => (onmessage = ({ data }) => resolve(data)));
        }
        const url = ${name === 'shop' ? "'https://id.test' + location.pathname" : "'https://shop.test/report'"};
        location.replace(url + '?' + new URLSearchParams({ tokens: JSON.stringify(all) }));
      }
    </script>`;
  };
}

function sendCached(body) {
  return (_, response) => void response.setHeader('cache-control', 'max-age=99999').end(body);
}

async function startTokenSite() {
  const tls = testCertificate(['shop.test', 'id.test', 'frame.test']);
  const certificatePath = join(createTempDirectory(), 'site.pem');
  writeFileSync(certificatePath, tls.cert);
  const routes = { '/plant': createTokenPage('set'), '/read': createTokenPage('get'), '/cached': sendCached(SECRET) };
  const settings = { 'tls.certificates': certificatePath };
  const w = await workspace({ routes, tls, settings, site: { domains: ['shop.test', 'id.test', 'frame.test'] } });
  await visitPage(w.api, w.shop, 'https://shop.test/plant');
  async function expectSignedIn(api) {
    const report = await visitPage(api, w.shop, 'https://shop.test/read');
    expect(JSON.parse(new URLSearchParams(report.query).get('tokens'))).toEqual(EXPECTED_TOKENS);
    const firstRequest = w.shop.at('shop.test').findLast(({ path }) => path === '/read');
    expect([firstRequest, report].flatMap(({ headers }) => headers.cookie.split('; '))).toEqual(
      expect.arrayContaining(COOKIES.map((each) => each.split(';')[0])),
    );
  }
  return { w, settings, expectSignedIn };
}

const closeProfile = (api) => api.call('live.close', { profile_id: 'p1' });
const getProfileDirectory = (dataDirectory) =>
  join(dataDirectory, 'profiles', readdirSync(join(dataDirectory, 'profiles'))[0]);
const countRequests = (shop, path) => shop.requests.filter((request) => request.path === path).length;

function readSavedState({ vault, database }) {
  return JSON.parse(vault.get(database.get("SELECT name FROM secrets WHERE name LIKE '%/sign-in'").name));
}

/** Copies the files of a running Belay, which is what a kill leaves, and starts another one on the copy. */
async function startOnCrashImage(w, settings) {
  const dataDirectory = createTempDirectory();
  const isCopied = (path) => !/Singleton|-shm$|\.org\.chromium/.test(path);
  // The copy fails if the browser removes a file that it has already listed.
  await vi.waitFor(() => {
    rmSync(dataDirectory, { recursive: true });
    cpSync(w.folder, dataDirectory, { recursive: true, filter: isCopied });
  }, POLL_OPTIONS);
  const owner = await startOwner(dataDirectory, settings);
  onTestFinished(() => owner.close());
  return { dataDirectory, owner, api: owner.connect() };
}

/** Chromium's cookie encryption without a keyring. Every such value starts with the same block, from its host's hash. */
function encryptWithFallbackKey(host) {
  const key = pbkdf2Sync('peanuts', 'saltysalt', 1, 16, 'sha1');
  const hostHash = hash('sha256', host, 'buffer');
  return createCipheriv('aes-128-cbc', key, Buffer.alloc(16, ' ')).update(hostHash);
}

test('a closed profile shows none of its tokens, and has them all at the next start', async () => {
  const { w, expectSignedIn } = await startTokenSite();
  expect(findFilesWithText(join(getProfileDirectory(w.folder), 'Default', 'IndexedDB'), SECRET)).not.toEqual([]);
  await closeProfile(w.api);
  expect(findFilesWithText(w.folder, SECRET)).toEqual([]);
  const cookieBlock = encryptWithFallbackKey('shop.test');
  expect(listFiles(w.folder).filter((name) => readFileSync(join(w.folder, name)).includes(cookieBlock))).toEqual([]);
  const { cookies } = readSavedState(w.owner.store);
  expect(cookies).toContainEqual(expect.objectContaining({ name: 'session', priority: 'High', sourcePort: 443 }));

  await w.restart();
  await expectSignedIn(w.api);
  await closeProfile(w.api);
  expect(readSavedState(w.owner.store).cookies).toEqual(expect.arrayContaining(cookies));
  expect(countRequests(w.shop, '/cached')).toBe(1);

  await w.run();
  await w.api.call('history.purge', { account: 'ana' });
  await expectSignedIn(w.api);
  expect(countRequests(w.shop, '/cached')).toBe(2);
  await w.api.call('history.purge', { account: 'ana' });
  await closeProfile(w.api);
  await expectSignedIn(w.api);
  expect(countRequests(w.shop, '/cached')).toBe(3);
});

test('the start after a crash encrypts the profile, which is still signed in', async () => {
  const { w, settings, expectSignedIn } = await startTokenSite();
  const getSavedText = () => JSON.stringify(readSavedState(w.owner.store));
  for (const token of [EXPECTED_TOKENS.id.sessionStorage, EXPECTED_TOKENS.shop.scriptCookie])
    await expect.poll(getSavedText, POLL_OPTIONS).toContain(token);
  const { dataDirectory, owner, api } = await startOnCrashImage(w, settings);
  await expect.poll(owner.busy, POLL_OPTIONS).toBe(false);
  expect(findFilesWithText(dataDirectory, SECRET)).toEqual([]);
  await expectSignedIn(api);
});

test('a backup holds every token, whether the browser is open or closed', async () => {
  const { w, settings, expectSignedIn } = await startTokenSite();
  for (const name of ['open', 'closed']) {
    const backup = { path: join(createTempDirectory(), name), passphrase: 'correct horse battery' };
    if (name === 'closed') await closeProfile(w.api);
    await w.api.call('backup.create', backup);
    const owner = await startOwner(createTempDirectory(), settings);
    onTestFinished(() => owner.close());
    await owner.connect().call('backup.restore', backup);
    expect(findFilesWithText(owner.store.folder, SECRET)).toEqual([]);
    await expectSignedIn(owner.connect());
  }
});

test('tokens that rotate on a full disk survive a crash, and a restart', async () => {
  const rotate = ({ query }, response) => {
    response.setHeader('set-cookie', `refresh=${query.slice(1)}`);
    return `<script>const old = localStorage.token; localStorage.token = '${query.slice(1)}'; fetch('/report?' + old)</script>`;
  };
  const w = await workspace({ routes: { '/rotate': rotate } });
  await visitPage(w.api, w.shop, 'http://shop.test/rotate?first');
  await expect.poll(() => readSavedState(w.owner.store).storage, POLL_OPTIONS).toHaveProperty(['http://shop.test']);
  w.owner.store.database.connection.exec(`CREATE TABLE ballast (bytes BLOB); PRAGMA max_page_count = 1;
    CREATE TEMP TRIGGER no_room BEFORE INSERT ON secrets BEGIN INSERT INTO ballast VALUES (zeroblob(9000000)); END`);
  await visitPage(w.api, w.shop, 'http://shop.test/rotate?second');
  await closeProfile(w.api);
  expect(JSON.stringify(readSavedState(w.owner.store))).not.toContain('second');

  const { api } = await startOnCrashImage(w);
  await w.restart();
  for (const client of [api, w.api]) {
    const { headers } = await visitPage(client, w.shop, 'http://shop.test/rotate?third', '/rotate');
    expect(headers.cookie).toContain('refresh=second');
    await expect.poll(() => w.shop.requests.at(-1).query, POLL_OPTIONS).toBe('?second');
  }
});

test('a value that a page stores as it unloads is not replaced by the older saved one', async () => {
  const routes = {
    '/leave': `<script>localStorage.token = 'old'; onpagehide = () => (localStorage.token = 'new');
      setTimeout(() => location.assign('http://id.test/wait'), 100)</script>`,
    'id.test/wait': `<script>setTimeout(() => fetch('/report'), 1500)</script>`,
    '/show': `<script>fetch('/report?' + localStorage.token)</script>`,
  };
  const w = await workspace({ routes });
  await visitPage(w.api, w.shop, 'http://shop.test/leave');
  await closeProfile(w.api);
  expect((await visitPage(w.api, w.shop, 'http://shop.test/show')).query).toBe('?new');
});

test.for([
  ['a constant', (token) => token],
  ['a rotating', () => randomBytes(8).toString('hex')],
])('%s token in session storage lets a write through, also after a restart', async ([, getNextToken]) => {
  let validToken = 'first-token';
  const sendApp = (_, response) =>
    void response.setHeader('content-type', 'text/html').end(`<body><script type="module">
      if (location.hash) sessionStorage.token = location.hash.slice(1);
      const response = await fetch('/session', { headers: { 'x-token': sessionStorage.token } });
      const [name, token] = (await response.text()).split(' ');
      if (response.ok) sessionStorage.token = token;
      const save = "fetch('/save', { method: 'POST', headers: { 'x-token': sessionStorage.token } })";
      document.body.innerHTML = response.ok
        ? '<b id="me">' + name + '</b><button style="position:fixed;left:50px;top:100px;width:200px;height:40px" onclick="' + save + '">Save</button>'
        : '<h1>Sign in</h1><form><input name="username"><input type="password"><button>Sign in</button></form>';
      new Image().src = '/report';</script>`);
  const sendSession = ({ headers }, response) => {
    if (headers['x-token'] !== validToken) return void response.writeHead(401).end();
    response.end(`ana ${(validToken = getNextToken(validToken))}`);
  };
  const routes = { '/': sendApp, '/session': sendSession, 'POST /save': (_, response) => void response.end() };
  const w = await workspace({ routes, steps: [{ click: slot(0) }], signedIn: false });
  await visitPage(w.api, w.shop, 'http://shop.test/#first-token');
  for (const writeCount of [1, 2]) {
    await w.restart();
    expect(getOutcome(await w.run(WRITING))).toBe('succeeded');
    expect(w.shop.writes).toHaveLength(writeCount);
  }
});

test('damaged site storage stops one run and is kept, and a damaged cache stops none', async () => {
  const routes = {
    '/show': `<main>Shown</main><script>fetch('/report?' + (localStorage.token ??= Math.random()))</script>`,
  };
  const w = await workspace({ routes });
  const { query } = await visitPage(w.api, w.shop, 'http://shop.test/show');
  await closeProfile(w.api);
  const getArchivePath = (name) => join(getProfileDirectory(w.folder), 'Encrypted', name);
  const damageArchive = (name) => truncateSync(getArchivePath(name), statSync(getArchivePath(name)).size - 1);
  for (const name of ['browser', `cache/${readdirSync(getArchivePath('cache'))[0]}`]) damageArchive(name);
  expect(getOutcome(await w.run())).toBe('succeeded');
  damageArchive('storage');
  expect(getOutcome(await w.run())).toMatch(/^storage_mismatch: .*site storage/);
  expect(existsSync(getArchivePath('storage.damaged'))).toBe(true);
  expect((await visitPage(w.api, w.shop, 'http://shop.test/show')).query).toBe(query);
});

test('a profile that browses 150 MB stays under 40 MB', { tags: ['long'] }, async () => {
  const routes = {
    '/browse': `<script type="module">
      for (let index = Number(location.hash.slice(1)); index < 150; index++) await (await fetch('/cached?' + index)).arrayBuffer();
      fetch('/report')</script>`,
    '/cached': sendCached(randomBytes(2 ** 20)),
  };
  const w = await workspace({ routes });
  await visitPage(w.api, w.shop, 'http://shop.test/browse');
  await closeProfile(w.api);
  await visitPage(w.api, w.shop, 'http://shop.test/report');
  await closeProfile(w.api);
  await visitPage(w.api, w.shop, 'http://shop.test/browse#145');
  await closeProfile(w.api);
  expect(countRequests(w.shop, '/cached')).toBe(150);
  const directory = getProfileDirectory(w.folder);
  const megabytes = listFiles(directory).reduce((sum, name) => sum + statSync(join(directory, name)).size, 0) / 1e6;
  expect(megabytes).toBeGreaterThan(20);
  expect(megabytes).toBeLessThan(40);
});
