import assert from 'node:assert/strict';
import { existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { ensureCondaPackages } from './cached-packages';
import { createServerDirectory, findFreePort } from './server';

const HOST = '127.0.0.22';
const START_TIMEOUT_MS = 120_000;
const ACCOUNTS = [
  { label: 'ana', username: 'ana', password: 'notebook-Pass-ana-19' },
  { label: 'bo', username: 'bo', password: 'notebook-Pass-bo-84' },
];
const CELL_OUTPUT_FILE = 'cell-output.txt';

const NOTEBOOK = {
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3 (ipykernel)', language: 'python' } },
  cells: [
    {
      id: 'b1f0c7d2',
      cell_type: 'code',
      metadata: {},
      execution_count: null,
      outputs: [],
      source: `print(6 * 7, file=open('${CELL_OUTPUT_FILE}', 'a'), flush=True)`,
    },
  ],
};

const createHomeFiles = (username) => ({
  [`homes/${username}/notes-${username}.txt`]: 'Stock count\n',
  [`homes/${username}/draft.txt`]: 'First draft\n',
  [`homes/${username}/analysis.ipynb`]: JSON.stringify(NOTEBOOK),
  [`homes/${username}/reports/summary.md`]: '# Summary\n\nRope: 1,284 units.\n',
  [`homes/${username}/reports/stock.csv`]: 'item,units\nRope,1284\nCarabiner,77\n',
});

/**
 * The spawner runs each account's server as the current system user, in `homes/USERNAME`. Each account may access the
 * other's server, so that the server would accept a save with swapped credentials.
 */
const createHubConfig = (path, { publicPort, hubPort, proxyApiPort }) => `
from jupyterhub.auth import Authenticator

PASSWORDS = ${JSON.stringify(Object.fromEntries(ACCOUNTS.map(({ username, password }) => [username, password])))}

class PasswordAuthenticator(Authenticator):
    async def authenticate(self, handler, data):
        return data['username'] if PASSWORDS.get(data['username']) == data['password'] else None

c.JupyterHub.authenticator_class = PasswordAuthenticator
c.Authenticator.allowed_users = set(PASSWORDS)
c.JupyterHub.load_roles = [{'name': 'user', 'scopes': ['self', 'access:servers']}]
c.JupyterHub.bind_url = 'http://${HOST}:${publicPort}'
c.JupyterHub.hub_bind_url = 'http://127.0.0.1:${hubPort}'
c.ConfigurableHTTPProxy.api_url = 'http://127.0.0.1:${proxyApiPort}'
c.JupyterHub.spawner_class = 'simple'
c.SimpleLocalProcessSpawner.home_dir_template = '${path}/homes/{username}'
c.Spawner.ip = '127.0.0.1'
c.Spawner.http_timeout = ${START_TIMEOUT_MS / 1000}
c.Spawner.args = ['--allow-root']
c.Spawner.env_keep = ['PATH', 'RES_OPTIONS']
c.Spawner.environment = {'JUPYTER_CONFIG_PATH': '${path}/config'}
`;

/** The hook appends each save of a text file, with the authenticated user, to `saves.jsonl`. */
const createServerConfig = (path) => `
import contextvars, json
from jupyter_server.auth import Authorizer

request_username = contextvars.ContextVar('request_username')

class RecordingAuthorizer(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        request_username.set(user.username)
        return True

def log_save(os_path, **kwargs):
    if os_path.endswith('.txt'):
        with open(os_path) as saved, open('${path}/saves.jsonl', 'a') as log:
            print(json.dumps({'username': request_username.get(), 'content': saved.read()}), file=log)

c.ServerApp.authorizer_class = RecordingAuthorizer
c.FileContentsManager.post_save_hook = log_save
c.LabApp.expose_app_in_browser = True
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'
c.LabApp.extension_manager = 'readonly'
`;
const PAGE_CONFIG = { disabledExtensions: { '@jupyterlab/apputils-extension:announcements': true } };

/** The file list is rendered while the splash screen still covers it. */
const getFileSelector = (name) => `body:not(:has(#jupyterlab-splash)) .jp-DirListing-item[title^="Name: ${name}"]`;
const OPEN_NOTEBOOK_STEP = { doubleClickOn: getFileSelector('analysis.ipynb') };

/** Signs in through the hub's form. Returns the resulting cookies in Playwright's format. */
async function createHubCookies(origin, { username, password }) {
  const loginPage = await (await fetch(`${origin}/hub/login`)).text();
  const [, xsrfToken] = /name="_xsrf" value="([^"]+)"/.exec(loginPage);
  const response = await fetch(`${origin}/hub/login`, {
    method: 'POST',
    redirect: 'manual',
    headers: { cookie: `_xsrf=${xsrfToken}` },
    body: new URLSearchParams({ _xsrf: xsrfToken, username, password }),
  });
  assert.equal(response.status, 302, `POST /hub/login for ${username} returned status ${response.status}.`);
  return response.headers.getSetCookie().map((header) => {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(header);
    return { name, value, domain: HOST, path: /; Path=([^;]+)/i.exec(header)[1] };
  });
}

async function createApiToken(origin, { username, password }) {
  const path = `/hub/api/users/${username}/tokens`;
  const response = await fetch(origin + path, {
    method: 'POST',
    body: JSON.stringify({ auth: { username, password } }),
  });
  assert.ok(response.ok, `POST ${path} returned status ${response.status}.`);
  return (await response.json()).token;
}

/** JupyterHub with JupyterLab. Each account has its own text files, notebook and `reports` directory. */
export async function startJupyterHub() {
  const binDirectory = await ensureCondaPackages('jupyterhub', ['jupyterhub=5', 'jupyterlab=4']);
  const directory = createServerDirectory('jupyterhub');
  const homesDirectory = join(directory.path, 'homes');
  const ports = {
    publicPort: await findFreePort(HOST),
    hubPort: await findFreePort('127.0.0.1'),
    proxyApiPort: await findFreePort('127.0.0.1'),
  };
  const origin = `http://${HOST}:${ports.publicPort}`;
  directory.writeFiles({
    'jupyterhub_config.py': createHubConfig(directory.path, ports),
    'config/jupyter_server_config.py': createServerConfig(directory.path),
    'config/labconfig/page_config.json': JSON.stringify(PAGE_CONFIG),
  });
  for (const { username } of ACCOUNTS) directory.writeFiles(createHomeFiles(username));
  await directory.startServer(
    [join(binDirectory, 'jupyterhub')],
    { host: HOST, port: ports.publicPort },
    { PATH: `${binDirectory}:/usr/bin:/bin`, HOME: directory.path },
  );
  // The proxy accepts connections before it has a route to the hub.
  await vi
    .waitFor(async () => assert.equal((await fetch(`${origin}/hub/health`)).status, 200), START_TIMEOUT_MS)
    .catch(async (error) => {
      await directory.close();
      throw error;
    });

  return {
    origin,
    site: { id: 'jupyterhub', domains: [HOST], home: `${origin}/` },
    accounts: ACCOUNTS,
    close: directory.close,
    async signIn(page, { username, password }) {
      await page.goto(`${origin}/hub/login`);
      await page.fill('#username_input', username);
      await page.fill('#password_input', password);
      await page.click('#login_submit', { timeout: START_TIMEOUT_MS });
      await page.waitForSelector('.jp-DirListing-item', { timeout: START_TIMEOUT_MS });
      await page.waitForSelector('#jupyterlab-splash', { state: 'detached' });
    },
    /** A loaded JupyterLab authenticates with a token that it holds in memory, so the cookies alone swap nothing. */
    async swapSession(page, account) {
      const [cookies, token] = await Promise.all([createHubCookies(origin, account), createApiToken(origin, account)]);
      await page.context().clearCookies();
      await page.context().addCookies(cookies);
      await page.evaluate((value) => {
        if (window.jupyterapp) window.jupyterapp.serviceManager.serverSettings.token = value;
      }, token);
    },
    list: {
      steps: [],
      firstItem: `${getFileSelector('reports')} .jp-DirListing-itemText`,
      addFirstItem: () => directory.writeFiles({ [`homes/${ACCOUNTS[1].username}/archive/old.txt`]: '' }),
      listItems: () =>
        readdirSync(join(homesDirectory, ACCOUNTS[1].username))
          .filter((name) => !name.startsWith('.'))
          .toSorted((a, b) => Number(a.includes('.')) - Number(b.includes('.')) || a.localeCompare(b)),
    },
    tour: ({ username }) => [
      { doubleClickOn: getFileSelector(`notes-${username}.txt`) },
      OPEN_NOTEBOOK_STEP,
      { doubleClickOn: getFileSelector('reports') },
      { doubleClickOn: getFileSelector('stock.csv') },
      { doubleClickOn: getFileSelector('summary.md') },
      { clickOn: '.jp-BreadCrumbs-home' },
      { clickOn: '.jp-SideBar [data-id="jp-running-sessions"]' },
      { clickOn: '.jp-SideBar [data-id="table-of-contents"]' },
      { clickOn: '.jp-SideBar [data-id="filebrowser"]' },
      { clickOn: '.lm-MenuBar-item:has-text("Tabs")' },
      { clickOn: '.lm-Menu-item:has-text("stock.csv")' },
    ],
    edit: ({ username }, marker) => [
      { doubleClickOn: getFileSelector(`notes-${username}.txt`) },
      { clickOn: '.jp-FileEditor .cm-content' },
      { keys: ['Control', 'End'] },
      { type: ` ${marker}` },
      { keys: ['Control', 's'] },
    ],
    remove: () => [
      { clickOn: getFileSelector('draft.txt') },
      { keys: ['Delete'] },
      { clickOn: '.jp-Dialog .jp-mod-accept' },
    ],
    /** Renames a file to a name that exists, which the server answers with status 409. */
    rejectedEdit: ({ username }) => [
      { clickOn: getFileSelector('draft.txt') },
      { keys: ['F2'] },
      { type: `notes-${username}` },
      { keys: ['Enter'] },
    ],
    runCell: () => [
      OPEN_NOTEBOOK_STEP,
      { hoverOn: '.jp-Notebook-ExecutionIndicator[data-status="idle"]' },
      { clickOn: '.jp-CodeCell .cm-content' },
      { keys: ['Shift', 'Enter'] },
    ],
    readCellOutput({ username }) {
      const outputPath = join(homesDirectory, username, CELL_OUTPUT_FILE);
      return existsSync(outputPath) ? readFileSync(outputPath, 'utf8') : '';
    },
    /** The glob omits hidden directories, which hold the checkpoints, workspaces and trash. */
    readData: () =>
      Object.fromEntries(
        globSync('**', { cwd: homesDirectory })
          .filter((file) => statSync(join(homesDirectory, file)).isFile())
          .map((file) => [file, readFileSync(join(homesDirectory, file), 'utf8')]),
      ),
    listEditors(marker) {
      const logPath = join(directory.path, 'saves.jsonl');
      const lines = existsSync(logPath) ? readFileSync(logPath, 'utf8').trim().split('\n') : [];
      return lines
        .map((line) => JSON.parse(line))
        .filter(({ content }) => content.endsWith(marker))
        .map(({ username }) => username);
    },
  };
}
