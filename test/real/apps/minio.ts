import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { vi } from 'vitest';
import { ensureCondaPackages } from './cached-packages';
import { createServerDirectory, findFreePort } from './server';

const HOST = '127.0.0.23';
const AUDIT_TIMEOUT_MS = 30_000;
const OBJECT_COUNT = 200;
const ROOT_USER = { username: 'root-user', password: 'storage-Pass-root-90' };
/** MinIO requires a user name of at least 3 characters. */
const ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'storage-Pass-ana-35' },
  { label: 'bo', username: 'bo.lind', password: 'storage-Pass-bo-72' },
];
const TAG_KEY = 'review';
const DENIED_TAG_VALUE = 'final';
const TAG_POLICY = {
  Version: '2012-10-17',
  Statement: [
    {
      Effect: 'Deny',
      Action: ['s3:PutObjectTagging'],
      Resource: ['arn:aws:s3:::reports/*'],
      Condition: { StringEquals: { [`s3:RequestObjectTag/${TAG_KEY}`]: DENIED_TAG_VALUE } },
    },
  ],
};

const OBJECTS = {
  'seed/reports/summary.csv': 'item,units\nRope,1284\n',
  'seed/reports/draft.csv': 'item,units\n',
  'seed/reports/archive/q4/stock.csv': 'item,units\nCarabiner,77\n',
  ...Object.fromEntries(
    Array.from({ length: OBJECT_COUNT }, (_, index) => [
      `seed/invoices/invoice-${String(index + 1).padStart(3, '0')}.txt`,
      `Invoice ${index + 1}\n`,
    ]),
  ),
};

/** Receives the entries of MinIO's audit webhook. */
async function startAuditLog() {
  const entries = [];
  const server = http.createServer(async (request, response) => {
    entries.push(...parseJsonLines(await text(request)));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { entries, url: `http://127.0.0.1:${server.address().port}`, close: () => server[Symbol.asyncDispose]() };
}

const parseJsonLines = (lines) =>
  lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const getRowSelector = (name) => `.ReactVirtualized__Table__row:has-text("${name}")`;
const createTagSteps = (value) => [
  { clickOn: getRowSelector('reports') },
  { clickOn: getRowSelector('summary.csv') },
  { clickOn: 'button:has-text("Tags")' },
  { clickOn: '#newTagKey' },
  { type: TAG_KEY },
  { clickOn: '#newTagLabel' },
  { type: value },
  { clickOn: '#saveTag' },
];

/** MinIO and its console, with the shared buckets `invoices` (200 objects) and `reports` (nested prefixes). */
export async function startMinio() {
  const binDirectory = await ensureCondaPackages('minio', ['minio-server', 'minio-client']);
  await using resources = new AsyncDisposableStack();
  const auditLog = resources.adopt(await startAuditLog(), (log) => log.close());
  const directory = resources.adopt(createServerDirectory('minio'), (created) => created.close());
  const [apiPort, consolePort] = [await findFreePort(HOST), await findFreePort(HOST)];
  const origin = `http://${HOST}:${consolePort}`;
  const environment = { HOME: directory.path, MINIO_UPDATE: 'off', RES_OPTIONS: 'attempts:0' };
  directory.writeFiles({ ...OBJECTS, 'tag-policy.json': JSON.stringify(TAG_POLICY) });
  const addressOptions = ['--address', `${HOST}:${apiPort}`, '--console-address', `${HOST}:${consolePort}`];
  await directory.startServer(
    [join(binDirectory, 'minio'), 'server', 'data', ...addressOptions],
    { host: HOST, port: consolePort },
    {
      ...environment,
      MINIO_ROOT_USER: ROOT_USER.username,
      MINIO_ROOT_PASSWORD: ROOT_USER.password,
      MINIO_CALLHOME_ENABLE: 'off',
      MINIO_AUDIT_WEBHOOK_ENABLE: 'on',
      MINIO_AUDIT_WEBHOOK_ENDPOINT: auditLog.url,
    },
  );

  async function runClient(...args) {
    const { stdout } = await promisify(execFile)(join(binDirectory, 'mc'), ['--json', ...args], {
      cwd: directory.path,
      env: { ...environment, MC_HOST_store: `http://${ROOT_USER.username}:${ROOT_USER.password}@${HOST}:${apiPort}` },
    });
    return parseJsonLines(stdout);
  }

  /** The webhook is asynchronous. Sends a request and waits for its entry, which is queued after all earlier ones. */
  async function flushAuditLog() {
    const response = await fetch(`http://${HOST}:${apiPort}/reports`, { method: 'HEAD' });
    const requestID = response.headers.get('x-amz-request-id');
    await vi.waitFor(
      () => assert.ok(auditLog.entries.some((entry) => entry.requestID === requestID)),
      AUDIT_TIMEOUT_MS,
    );
  }

  await runClient('mb', 'store/invoices', 'store/reports');
  await runClient('mirror', 'seed', 'store');
  await runClient('admin', 'policy', 'create', 'store', 'tag-policy', 'tag-policy.json');
  for (const { username, password } of ACCOUNTS) {
    await runClient('admin', 'user', 'add', 'store', username, password);
    await runClient('admin', 'policy', 'attach', 'store', 'readwrite', 'tag-policy', '--user', username);
  }

  const originalCookiesByUsername = new Map();
  const ownedResources = resources.move();
  return {
    origin,
    site: { id: 'minio', domains: [HOST], home: `${origin}/` },
    accounts: ACCOUNTS,
    close: () => ownedResources.disposeAsync(),
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/login`);
      await page.fill('#accessKey', username);
      await page.fill('#secretKey', password);
      await page.click('#do-login');
      await page.waitForSelector(getRowSelector('invoices'));
    },
    // No response names the account, so Belay treats a cookie that its own sign-in did not create as signed out.
    swapStopReason: 'login_prompt',
    /** Installs a new session of another account, or restores the original cookies of the profile's own account. */
    async swapSession(page, { username, password }, { username: profileUsername }) {
      const context = page.context();
      if (username === profileUsername) {
        await context.addCookies(originalCookiesByUsername.get(username) ?? []);
        originalCookiesByUsername.delete(username);
        return;
      }
      const response = await fetch(`${origin}/api/v1/login`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ accessKey: username, secretKey: password }),
      });
      assert.ok(response.ok, `POST /api/v1/login for ${username} returned status ${response.status}.`);
      const [, value] = /\btoken=([^;]+)/.exec(response.headers.get('set-cookie'));
      originalCookiesByUsername.set(profileUsername, await context.cookies());
      await context.addCookies([{ name: 'token', value, url: origin, httpOnly: true }]);
    },
    list: {
      steps: [{ clickOn: getRowSelector('invoices') }],
      firstItem: 'text=invoice-001.txt',
      addFirstItem: () => runClient('cp', 'seed/reports/draft.csv', 'store/invoices/invoice-000.txt'),
      listItems: async () => (await runClient('ls', 'store/invoices')).map(({ key }) => key),
    },
    tour: () => [
      { clickOn: getRowSelector('invoices') },
      { clickOn: getRowSelector('invoice-003.txt') },
      { call: 'scroll', arguments: { x: 700, y: 600, direction: 'down', magnitude_in_pixels: 900 } },
      { clickOn: getRowSelector('invoice-030.txt') },
      { clickOn: '#search-resource' },
      { type: 'invoice-187' },
      { clickOn: getRowSelector('invoice-187.txt') },
      { clickOn: '#object-browser' },
      { clickOn: getRowSelector('reports') },
      { clickOn: getRowSelector('archive') },
      { clickOn: getRowSelector('q4') },
      { clickOn: getRowSelector('stock.csv') },
      { clickOn: '#nav-accesskeys' },
      { clickOn: '#buckets' },
      { clickOn: '#manageBucket-reports' },
    ],
    edit: (_account, marker) => createTagSteps(marker),
    remove: () => [
      { clickOn: getRowSelector('reports') },
      { clickOn: getRowSelector('draft.csv') },
      { clickOn: '#delete-element-click' },
      { clickOn: '#confirm-ok' },
    ],
    rejectedEdit: () => createTagSteps(DENIED_TAG_VALUE),
    async readData() {
      const buckets = await runClient('ls', 'store');
      const objects = await runClient('ls', '--recursive', 'store');
      const tags = await runClient('tag', 'list', '--recursive', 'store/reports');
      return {
        buckets: buckets.map(({ key }) => key),
        objects: Object.fromEntries(objects.map(({ key, etag }) => [key, etag])),
        tags: Object.fromEntries(tags.map(({ url, tagset }) => [new URL(url).pathname, tagset ?? {}])),
      };
    },
    async listEditors(marker) {
      await flushAuditLog();
      return auditLog.entries
        .filter(({ api }) => api?.name === 'PutObjectTagging' && api.statusCode === 200)
        .filter(({ requestHeader }) => new URLSearchParams(requestHeader['X-Amz-Tagging']).get(TAG_KEY) === marker)
        .map(({ parentUser }) => ACCOUNTS.find(({ username }) => username === parentUser)?.label ?? parentUser);
    },
  };
}
