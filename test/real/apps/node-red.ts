import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureNpmPackages } from './cached-packages';
import { createServerDirectory, findFreePort } from './server';

const HOST = '127.0.0.21';
const ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'flows-Pass-ana-23' },
  { label: 'bo', username: 'bo', password: 'flows-Pass-bo-67' },
];
const TOKEN_STORAGE_KEY = 'auth-tokens';

const IDS = {
  ordersTab: '3f1c9a7be20d4c55',
  stockTab: '8d02b6e41a97f3c0',
  alertsTab: 'c47e15d09b3a6f28',
  inject: '5a9e0c3d71b8f264',
  function: 'e61b7f40c2d93a85',
  debug: '92d4a8c15e07b3f6',
  change: '0b7c3e96f4a1d852',
  comment: '7e58d2b0a6c4193f',
};
const FLOWS = [
  { id: IDS.ordersTab, type: 'tab', label: 'Orders' },
  { id: IDS.stockTab, type: 'tab', label: 'Stock' },
  { id: IDS.alertsTab, type: 'tab', label: 'Alerts' },
  ...[
    { id: IDS.inject, type: 'inject', name: 'Poll orders', props: [], repeat: '', x: 150, wires: [[IDS.function]] },
    {
      id: IDS.function,
      type: 'function',
      name: 'Add tax',
      func: 'return msg;',
      outputs: 1,
      x: 380,
      wires: [[IDS.debug]],
    },
    { id: IDS.debug, type: 'debug', name: 'Log order', active: true, tosidebar: true, x: 610, wires: [] },
  ].map((node) => ({ ...node, z: IDS.ordersTab, y: 120 })),
  { id: IDS.change, type: 'change', z: IDS.stockTab, name: 'Set units', rules: [], x: 200, y: 120, wires: [[]] },
  { id: IDS.comment, type: 'comment', z: IDS.alertsTab, name: 'On call: warehouse', x: 200, y: 120, wires: [] },
];

/** The storage module is the default one, and also appends each deployment and its user to `deployments.jsonl`. */
const createSettings = (modulesDirectory, port) => `
const { appendFileSync } = require('node:fs');
const { hashSync } = require('${modulesDirectory}/bcryptjs');
const storage = require('${modulesDirectory}/@node-red/runtime/lib/storage/localfilesystem');
module.exports = {
  uiHost: '${HOST}',
  uiPort: ${port},
  flowFile: 'flows.json',
  credentialSecret: 'test-credential-secret',
  telemetry: { enabled: false, updateNotification: false },
  editorTheme: { tours: false, palette: { catalogues: [] } },
  externalModules: { autoInstall: false, palette: { allowInstall: false }, modules: { allowInstall: false } },
  adminAuth: {
    type: 'credentials',
    users: ${JSON.stringify(ACCOUNTS)}.map(({ username, password }) => ({
      username,
      password: hashSync(password, 8),
      permissions: ['read', 'flows.write', 'settings.write', 'debug.write'],
    })),
  },
  storageModule: {
    ...storage,
    async saveFlows(flows, user) {
      await storage.saveFlows(flows, user);
      appendFileSync(__dirname + '/deployments.jsonl', JSON.stringify({ username: user?.username, flows }) + '\\n');
    },
  },
};`;

const getNodeSelector = (id) => `[id="${id}"] .red-ui-flow-node`;
/** The tabs are rendered while the loading overlay still covers them. */
const getTabSelector = (id) => `body:has(#red-ui-loading-progress[style*="none"]) #red-ui-tab-${id}`;
const DEPLOY_STEP = { clickOn: '#red-ui-header-button-deploy' };

/** Node-RED with three flow tabs that both accounts share. Neither account has the `inject.write` permission. */
export async function startNodeRed() {
  const modulesDirectory = await ensureNpmPackages('node-red', ['node-red@5']);
  const directory = createServerDirectory('node-red');
  const port = await findFreePort(HOST);
  const origin = `http://${HOST}:${port}`;
  directory.writeFiles({ 'settings.js': createSettings(modulesDirectory, port), 'flows.json': JSON.stringify(FLOWS) });
  await directory.startServer(
    [process.execPath, join(modulesDirectory, 'node-red', 'red.js'), '--userDir', directory.path],
    { host: HOST, port },
    { ELECTRON_RUN_AS_NODE: '1', HOME: directory.path },
  );

  return {
    origin,
    site: { id: 'node-red', domains: [HOST], home: `${origin}/` },
    accounts: ACCOUNTS,
    close: directory.close,
    async signIn(page, { username, password }) {
      await page.goto(origin);
      await page.fill('#node-dialog-login-username', username);
      await page.fill('#node-dialog-login-password', password);
      await page.click('#node-dialog-login-submit');
      await page.waitForSelector(getTabSelector(IDS.ordersTab));
    },
    list: {
      steps: [],
      firstItem: `${getTabSelector(IDS.ordersTab)} .red-ui-tab-label span:not(:empty):not([class*=icon])`,
      async addFirstItem() {
        const [{ username, password }] = ACCOUNTS;
        const grant = new URLSearchParams({
          client_id: 'node-red-admin',
          grant_type: 'password',
          scope: 'flows.write',
          username,
          password,
        });
        const { access_token: token } = await (
          await fetch(`${origin}/auth/token`, { method: 'POST', body: grant })
        ).json();
        const flows = [{ id: 'a1b2c3d4e5f60718', type: 'tab', label: 'Returns' }, ...FLOWS];
        const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
        await fetch(`${origin}/flows`, { method: 'POST', headers, body: JSON.stringify(flows) });
      },
      listItems: () =>
        JSON.parse(readFileSync(join(directory.path, 'flows.json'), 'utf8')).flatMap(({ type, label }) =>
          type === 'tab' ? label : [],
        ),
    },
    tour: () => [
      { clickOn: getTabSelector(IDS.stockTab) },
      { doubleClickOn: getNodeSelector(IDS.change) },
      { clickOn: '#node-dialog-cancel' },
      { clickOn: getTabSelector(IDS.alertsTab) },
      { clickOn: getTabSelector(IDS.ordersTab) },
      { doubleClickOn: getNodeSelector(IDS.function) },
      { clickOn: '#node-dialog-cancel' },
      ...['help', 'config', 'context', 'info'].map((id) => ({ clickOn: `button[data-tab-id="${id}"]` })),
      { clickOn: '.red-ui-info-outline .red-ui-searchBox-input' },
      { type: 'order' },
    ],
    edit: (_account, marker) => [
      { clickOn: getTabSelector(IDS.ordersTab) },
      { doubleClickOn: getNodeSelector(IDS.function) },
      { clickOn: '#node-input-name' },
      { keys: ['Control', 'a'] },
      { type: marker },
      { clickOn: '#node-dialog-ok' },
      DEPLOY_STEP,
    ],
    remove: () => [
      { clickOn: getTabSelector(IDS.ordersTab) },
      { clickOn: getNodeSelector(IDS.debug) },
      { keys: ['Delete'] },
      DEPLOY_STEP,
    ],
    // The server answers the inject button with status 401.
    rejectedEdit: () => [
      { clickOn: getTabSelector(IDS.ordersTab) },
      { clickOn: `[id="${IDS.inject}"] .red-ui-flow-node-button-button` },
    ],
    readData: () => JSON.parse(readFileSync(join(directory.path, 'flows.json'), 'utf8')),
    listEditors(marker) {
      const logPath = join(directory.path, 'deployments.jsonl');
      const lines = existsSync(logPath) ? readFileSync(logPath, 'utf8').trim().split('\n') : [];
      return lines
        .map((line) => JSON.parse(line))
        .filter(({ flows }) => flows.some(({ name }) => name === marker))
        .map(({ username }) => username);
    },
    /** Replaces the bearer token in the local storage of `page` with a new token of the given account. */
    async swapSession(page, { username, password }) {
      const grant = { client_id: 'node-red-editor', grant_type: 'password', scope: '', username, password };
      const response = await fetch(`${origin}/auth/token`, { method: 'POST', body: new URLSearchParams(grant) });
      if (!response.ok) throw new Error(`POST /auth/token for ${username} returned status ${response.status}.`);
      const entry = [TOKEN_STORAGE_KEY, await response.text()];
      await page.evaluate(([key, value]) => localStorage.setItem(key, value), entry);
    },
  };
}
