/** @module-tag long */
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';

const onLinux = test.runIf(process.platform === 'linux');
const WITHOUT_PASSPHRASE = { BELAY_PASSPHRASE: undefined };

function newCommandLine(options = {}) {
  const cli = commandLine(options);
  onTestFinished(() => cli.close());
  return cli;
}

test('commands that start at once share one owner, in a private folder of any length, until told to quit', async () => {
  const cli = newCommandLine({ dataName: `données ${'long '.repeat(25)}name` });
  expect(await cli.ok(['status'])).toMatchObject({ running: false });

  await Promise.all(['theme', 'model.id'].map((key) => cli.ok(['config', 'set', key, 'dark'])));

  expect((await cli.ok(['config', 'list'])).settings).toMatchObject({ theme: 'dark', 'model.id': 'dark' });
  expect(await cli.ok(['status'])).toMatchObject({ running: true, mode: 'on_demand' });
  if (process.platform !== 'win32') expect(statSync(cli.dataDir).mode & 0o077).toBe(0);
  await cli.ok(['quit']);
  expect(await cli.ok(['status'])).toMatchObject({ running: false });
});

onLinux("an owner in the background keeps no command's secrets, and a killed one is replaced", async () => {
  const cli = newCommandLine({ env: { GEMINI_API_KEY: 'first-key' } });
  await cli.ok(['config', 'set', 'openai.api_key', '12345']);
  const { pid, vault } = await cli.ok(['status']);
  expect(vault).toBe('open');
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(new RegExp(`first-key|${PASSPHRASE}`));

  const withoutPassphrase = await cli.json(['config', 'set', 'openai.api_key', 'other'], WITHOUT_PASSPHRASE);
  expect(withoutPassphrase).toMatchObject({ status: 3, value: { error: { code: 'vault_locked' } } });
  expect((await cli.run(['profile', 'list'], { BELAY_PASSPHRASE: 'wrong' })).stderr).toContain(
    'did not open the vault',
  );

  const terminal = cli.atTerminal(['config', 'set', 'openai.api_key', 'other'], WITHOUT_PASSPHRASE);
  await terminal.reply('Vault passphrase:', `${PASSPHRASE}\r`);
  expect(await terminal.ended).toMatchObject({ status: 0, stdout: expect.not.stringContaining(PASSPHRASE) });

  process.kill(pid, 'SIGKILL');
  await cli.ok(['profile', 'list']);
  expect(await cli.ok(['status'])).toMatchObject({ pid: expect.not.toBeOneOf([pid]), keys: ['gemini', 'openai'] });
});

onLinux('an on-demand owner gives way to a server, which refuses a second and ends cleanly on a signal', async () => {
  const cli = newCommandLine();
  await cli.ok(['profile', 'list']);

  const server = cli.start(['serve']);
  await expect.poll(() => server.output.stderr, POLL_OPTIONS).toContain('Serving');

  expect(await cli.ok(['status'], WITHOUT_PASSPHRASE)).toMatchObject({ mode: 'serve', vault: 'open' });
  expect(await cli.run(['serve'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"belay quit" ends it'),
  });
  server.child.kill('SIGTERM');
  expect((await server.ended).status).toBe(0);
  expect(readdirSync(cli.dataDir)).not.toContain('owner.json');
});

test.runIf(process.platform !== 'linux' || process.env.DISPLAY)(
  'an on-demand owner gives way to the console, and a second launch leaves that console running',
  async () => {
    const cli = newCommandLine({ env: { DISPLAY: process.env.DISPLAY } });
    await cli.ok(['profile', 'list']);

    const first = cli.start([]);
    await expect.poll(async () => (await cli.json(['status'])).value.mode, POLL_OPTIONS).toBe('console');
    const { pid } = await cli.ok(['status']);

    expect((await cli.run([])).status).toBe(0);
    expect(await cli.ok(['status'])).toMatchObject({ pid });
    await cli.ok(['quit']);
    expect((await first.ended).status).toBe(0);
  },
);

test('a damaged database is named to the command and left as it is', async () => {
  const cli = newCommandLine();
  const database = join(cli.dataDir, 'belay.db');
  const damage = 'not a database '.repeat(100);
  mkdirSync(cli.dataDir);
  writeFileSync(database, damage);

  expect(await cli.run(['profile', 'list'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The database is damaged'),
  });
  expect(readFileSync(database, 'utf8')).toBe(damage);
});

onLinux('with no display, belay says so and runs the practice task in the terminal', async () => {
  const { status, stdout, stderr } = await newCommandLine().run([], WITHOUT_PASSPHRASE);

  expect(stderr).toMatch(/no display[^]*scripted model/);
  expect(stdout).toMatch(/ads-us-01 +succeeded/);
  expect(stdout).toMatch(/ads-us-03 +needs_review +unexpected_account/);
  expect(stdout).toMatch(/ads-de-02 +needs_review +proxy_region_mismatch/);
  expect(stdout).toContain('3 succeeded');
  expect(status).toBe(0);
});
