import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLIENT_VARIABLES } from '#shared/environment';
import { startGeminiFake } from '../../electron/practice/model/gemini';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { practiceScript } from '../../electron/practice/script';
import { startPracticeSite } from '../../electron/practice/site';

export const CLI_ENTRY = join(import.meta.dirname, 'cli-entry.mjs');
export const PASSPHRASE = 'a test passphrase';
export const POLL_OPTIONS = { timeout: 60_000, interval: 50 };

/** Without the developer's own keys, keyring or display. */
export function cleanEnvironment() {
  const unwanted = [...CLIENT_VARIABLES, 'ELECTRON_RUN_AS_NODE', 'DISPLAY', 'WAYLAND_DISPLAY', 'XDG_CURRENT_DESKTOP'];
  const isKept = ([name]) =>
    name === 'BELAY_BROWSER' || !(unwanted.includes(name) || /^(BELAY_|npm_|DBUS_)/.test(name));
  return Object.fromEntries(Object.entries(process.env).filter(isKept));
}

/** `output` grows while the program runs, and `ended` gives its status. */
export function startProgram(program, args, options) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const ended = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (status) => resolve({ status, ...output }));
  });
  return { child, output, ended };
}

/** The built `belay` command, on the machine's own Node and a new data folder. The caller calls `close`. */
export function commandLine({ dataName = 'data', env: common = {} } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'belay-cli-'));
  const dataDir = join(cwd, dataName);
  const env = {
    ...cleanEnvironment(),
    BELAY_TEST_ELECTRON: process.execPath,
    BELAY_DATA_DIR: dataDir,
    BELAY_PASSPHRASE: PASSPHRASE,
    ...common,
  };
  const cli = {
    cwd,
    dataDir,
    env,
    start: (args, more = {}) => startProgram('node', [CLI_ENTRY, ...args], { cwd, env: { ...env, ...more } }),
    /** `more` adds variables, and removes those that are undefined. */
    run: (args, more = {}) => cli.start(args, more).ended,
    async json(args, more = {}) {
      const ended = await cli.run([...args, '--json'], more);
      return { ...ended, value: JSON.parse(ended.stdout) };
    },
    /** The JSON of a command that must succeed. */
    async ok(args, more = {}) {
      const { status, value, stdout, stderr } = await cli.json(args, more);
      expect(status, stdout + stderr).toBe(0);
      return value;
    },
    /** Runs on a pseudo-terminal, where both streams arrive as `stdout`. Linux only. */
    atTerminal(args, more = {}) {
      const line = ['exec node', ...[CLI_ENTRY, ...args].map((word) => `'${word}'`)].join(' ');
      const started = startProgram('script', ['-qefc', line, '/dev/null'], { cwd, env: { ...env, ...more } });
      async function reply(prompt, keys) {
        await expect.poll(() => started.output.stdout, POLL_OPTIONS).toContain(prompt);
        started.child.stdin.write(keys);
      }
      return { ...started, reply };
    },
    write(name, content) {
      const isBytes = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(join(cwd, name), isBytes ? content : JSON.stringify(content));
      return name;
    },
    async close() {
      await cli.run(['quit']);
      rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return cli;
}

/**
 * A command line set up, by commands alone, with the practice site, an HTTP and a SOCKS5 proxy with logins (both in the
 * US) and the scripted model. Each account is `{ id, account, proxy, region, signedInAs }`.
 */
export async function commandLineWithAccounts(accounts) {
  const site = await startPracticeSite();
  const exit = {
    username: 'exit',
    password: 'proxy-Pass-77',
    country: 'US',
    ip: '198.51.100.7',
    resolve: site.resolve,
  };
  const proxies = {
    http: await startPracticeProxy({ ...exit, protocol: 'http' }),
    socks5: await startPracticeProxy({ ...exit, protocol: 'socks5' }),
  };
  const model = await startGeminiFake(practiceScript(site), { record: true });
  const cli = commandLine({ env: { GEMINI_API_KEY: 'key-of-the-test', GOOGLE_GEMINI_BASE_URL: model.url } });
  const rows = accounts.map(({ id, account, proxy = 'http', region = 'US' }) =>
    [id, site.definition.id, account, proxies[proxy].url, region].join(),
  );
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', site.definition)]);
  await cli.ok(['import', cli.write('accounts.csv', ['id,site,account,proxy,region', ...rows].join('\n'))]);
  async function signIn(id, username) {
    const { name, value, domain } = site.sessionCookie(username);
    const cookies = [{ name, value, domain, path: '/', hostOnly: true, session: true }];
    await cli.ok(['cookies', 'import', id, cli.write(`${id}-cookies.json`, cookies)]);
  }
  for (const { id, account, signedInAs = account } of accounts) await signIn(id, signedInAs);
  async function close() {
    await cli.close();
    await Promise.all([site, model, ...Object.values(proxies)].map((server) => server.close()));
    expect(model.rejected).toEqual([]);
  }
  return { ...cli, site, proxies, model, signIn, close };
}
