// Installs the last commit in each way that a user can, away from the checkout. Linux only.
import {
  chownSync,
  cpSync,
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { cleanEnvironment, POLL_OPTIONS, startProgram } from '../support/cli';

const NOBODY = 65534;
const isRoot = process.getuid() === 0;
const scratch = mkdtempSync(join(tmpdir(), 'belay-install-'));
const clone = join(scratch, 'clone');
const runtime = join(scratch, 'electron');
const programsButNode = join(scratch, 'bin');
const withRuntime = { ELECTRON_OVERRIDE_DIST_PATH: runtime, PATH: process.env.PATH };

// Installing must not depend on Electron's download, which a closed network refuses.
const emptyMirror = createServer((_, response) => response.writeHead(404).end());

async function must(program, args, cwd) {
  const env = { ...cleanEnvironment(), ELECTRON_MIRROR: `http://127.0.0.1:${emptyMirror.address().port}/` };
  const { status, stdout, stderr } = await startProgram(program, args, { cwd, env }).ended;
  expect(status, stdout + stderr).toBe(0);
  return stdout.trim();
}

async function installGlobally(name, source, options = []) {
  const prefix = join(scratch, name);
  await must('npm', ['install', '--global', ...options, '--prefix', prefix, source], scratch);
  return {
    belay: join(prefix, 'bin', 'belay'),
    env: withRuntime,
    schemas: join(prefix, 'lib/node_modules/belay/out/schemas'),
  };
}

const WAYS = {
  async 'the packed package'() {
    const file = (await must('npm', ['pack', '--silent', '--pack-destination', scratch], clone)).split('\n').at(-1);
    return installGlobally('packed', join(scratch, file));
  },
  // Without the option, npm links a global git install to its temporary clone, and then deletes that.
  'a git URL': () => installGlobally('git', `git+${pathToFileURL(clone).href}`, ['--install-links']),
  async 'the packaged app'() {
    await must('npm', ['run', 'package', '--', '--dir'], clone);
    const app = join(scratch, 'moved app');
    cpSync(join(clone, 'dist', 'linux-unpacked'), app, { recursive: true, verbatimSymlinks: true });
    return { belay: join(app, 'belay'), env: { PATH: programsButNode }, schemas: join(app, 'resources', 'schemas') };
  },
};

beforeAll(async () => {
  await once(emptyMirror.listen(0, '127.0.0.1'), 'listening');
  chmodSync(scratch, 0o755);
  // A copy, since another user cannot read this one's cache.
  cpSync(dirname(process.execPath), runtime, { recursive: true, verbatimSymlinks: true });
  mkdirSync(programsButNode);
  for (const name of readdirSync('/usr/bin').filter((each) => !/^(node|npm|npx)/.test(each)))
    symlinkSync(join('/usr/bin', name), join(programsButNode, name));
  await must('git', ['clone', '--quiet', process.cwd(), clone], scratch);
  await must('node', ['scripts/setup.mjs'], clone);
});
afterAll(() => {
  emptyMirror.close();
  rmSync(scratch, { recursive: true, force: true });
});

describe.each(Object.keys(WAYS))('%s', (way) => {
  let installed;
  beforeAll(async () => {
    installed = await WAYS[way]();
  });

  function inEmptyHome({ uid, env: more = {} } = {}) {
    const home = mkdtempSync(join(scratch, 'home-'));
    if (uid) chownSync(home, uid, uid);
    const env = { HOME: home, ...installed.env, ...more };
    const start = (args) => startProgram(installed.belay, args, { cwd: home, env, uid, gid: uid });
    const run = (args) => start(args).ended;
    onTestFinished(() => run(['quit']));
    return { env, start, run };
  }

  async function practise(uid) {
    const { status, stdout, stderr } = await inEmptyHome({ uid }).run(['practice', '--json']);
    expect(status, stdout + stderr).toBe(0);
    expect(JSON.parse(stdout).runs.filter((run) => run.status === 'succeeded')).toHaveLength(3);
  }

  test('runs the practice task from another folder, with an empty home', () => practise(undefined));

  test.runIf(isRoot)('does so as a user who is not root', () => practise(NOBODY));

  test('says how to get a browser when there is none', async () => {
    const { status, stderr } = await inEmptyHome({ env: { BELAY_BROWSER: '/no/browser' } }).run(['practice']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('Install Google Chrome')]);
    expect(stderr).not.toContain('npx');
  });

  test('opens the console, which commands then reach', async () => {
    const { DISPLAY, XAUTHORITY } = process.env;
    const home = inEmptyHome({ env: { DISPLAY, XAUTHORITY } });
    const opened = home.start([]);
    await expect.poll(async () => (await home.run(['status'])).stdout, POLL_OPTIONS).toContain('console');
    await home.run(['quit']);
    expect(await opened.ended).toMatchObject({ status: 0, stderr: expect.not.stringContaining('belay: ') });
  });

  test('serves MCP', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command: installed.belay, args: ['mcp'], env: inEmptyHome().env }));
    onTestFinished(() => client.close());
    expect((await client.callTool({ name: 'list_tasks', arguments: {} })).structuredContent).toEqual({ tasks: [] });
  });

  test('ships the JSON Schemas', () => {
    const required = (name) =>
      JSON.parse(readFileSync(join(installed.schemas, `${name}.schema.json`), 'utf8')).required;
    expect(required('task')).toEqual(['task_goal', 'allowed_domains']);
    expect(required('site')).toEqual(['id', 'domains', 'home']);
  });
});
