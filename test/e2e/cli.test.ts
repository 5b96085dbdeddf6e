import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { PAUSE_CAMPAIGN, SPEND_CHECK } from '../../electron/practice/tasks';
import { commandLineWithAccounts, POLL_OPTIONS } from '../support/cli';

const onLinux = test.runIf(process.platform === 'linux');
let cli;

beforeAll(async () => {
  cli = await commandLineWithAccounts([
    { id: 'by-http', account: 'ads-us-01' },
    { id: 'by-socks', account: 'ads-us-02', proxy: 'socks5' },
    { id: 'wrong-user', account: 'ads-us-03', signedInAs: 'ads-us-30' },
    { id: 'wrong-region', account: 'ads-de-01', region: 'DE' },
  ]);
  cli.write('spend.json', { ...SPEND_CHECK, name: undefined });
  cli.write('pause.json', PAUSE_CAMPAIGN);
});
afterAll(() => cli?.close());

const acknowledgements = () =>
  cli.model.requests.filter(({ body }) => JSON.stringify(body).includes('safety_acknowledgement')).length;

test('one task runs through an HTTP and a SOCKS5 proxy with logins', async () => {
  const { runs } = await cli.ok(['run', 'spend.json', '--profile', 'by-http', '--account', 'ads-us-02']);

  expect(runs).toMatchObject([
    { profile_id: 'by-http', status: 'succeeded', reason: null, output: cli.site.valuesOf('ads-us-01') },
    { profile_id: 'by-socks', status: 'succeeded', reason: null, output: cli.site.valuesOf('ads-us-02') },
  ]);
  for (const { account, remotePort } of cli.site.requests)
    expect(cli.proxies[account === 'ads-us-01' ? 'http' : 'socks5'].carried(remotePort)).toBe(true);
  const shown = await cli.ok(['runs', 'show', runs[0].id]);
  expect(shown.task_name).toBe('spend');
  expect(shown.events.at(-1)).toMatchObject({ type: 'run_ended', caller: 'cli' });
  expect(JSON.stringify(shown)).not.toMatch(/proxy-Pass-77|key-of-the-test/);
  expect((await cli.run(['batch', 'show', runs[0].batch_id])).stdout).toContain('2 runs: 2 succeeded.');
});

test('a wrong account stops before any model call, and the run goes on once that is fixed', async () => {
  const calls = cli.model.requests.length;
  const { status, value } = await cli.json(['run', 'spend.json', '--profile', 'wrong-user']);

  expect([status, value.runs[0].reason]).toEqual([3, 'unexpected_account']);
  expect(cli.model.requests).toHaveLength(calls);
  const { id } = value.runs[0];
  expect(await cli.run(['review'])).toMatchObject({ status: 3, stdout: expect.stringContaining(id) });

  await cli.signIn('wrong-user', 'ads-us-03');
  expect((await cli.ok(['resume', id])).runs).toMatchObject([{ id, status: 'succeeded' }]);
});

test('a wrong region stops before any request to the site', async () => {
  const requests = cli.site.requests.length;
  const { status, stdout } = await cli.run(['run', 'spend.json', '--profile', 'wrong-region']);

  expect(status).toBe(3);
  expect(stdout).toMatch(/ads-de-01 +needs_review +proxy_region_mismatch/);
  expect(cli.site.requests).toHaveLength(requests);
});

onLinux(
  'a confirmation declined at the terminal sends nothing to the site and no acknowledgement to the model',
  async () => {
    const terminal = cli.atTerminal(['run', 'pause.json', '--profile', 'by-http']);
    await terminal.reply('approve or deny?', 'deny\r');
    const { status, stdout } = await terminal.ended;

    expect(stdout).toContain('stops its ads from showing');
    expect(stdout).toContain('approval_declined');
    expect([status, cli.site.writes.length, acknowledgements()]).toEqual([3, 0, 0]);
  },
);

test('with nobody to ask, a confirmation stops the run; approved and resumed, it writes once', async () => {
  const { status, value } = await cli.json(['run', 'pause.json', '--profile', 'by-socks']);
  const [{ id, reason }] = value.runs;
  expect([status, reason, cli.site.writes.length]).toEqual([3, 'approval_required', 0]);

  expect((await cli.run(['approve', id])).stdout).toContain(`belay resume ${id}`);
  await cli.ok(['resume', id]);
  expect(cli.site.writes).toMatchObject([{ account: 'ads-us-02', path: '/campaigns/1/pause' }]);
});

onLinux.each([
  ['SIGINT', { status: 'cancelled' }],
  ['SIGKILL', { status: 'needs_review', reason: 'interrupted' }],
])('%s to the command leaves its run as %o', async (signal, outcome) => {
  const silentModel = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => silentModel.close().closeAllConnections());
  await once(silentModel, 'listening');
  const command = cli.start(['run', 'spend.json', '--profile', 'by-http'], {
    GOOGLE_GEMINI_BASE_URL: `http://127.0.0.1:${silentModel.address().port}`,
  });
  await once(silentModel, 'request');

  command.child.kill(signal);
  await command.ended;
  await expect
    .poll(async () => (await cli.ok(['runs', 'list', '--limit', '1'])).runs[0], POLL_OPTIONS)
    .toMatchObject(outcome);
});

test("a later command does not get an earlier one's model key", async () => {
  expect((await cli.ok(['status'])).keys).toEqual(['gemini']);
  expect((await cli.ok(['status'], { GEMINI_API_KEY: undefined })).keys).toEqual([]);
});

test('bad input exits with 2, names the cause and starts nothing', async () => {
  const { total } = await cli.ok(['runs', 'list']);
  const cases = [
    [['run', 'absent.json'], 'There is no file absent.json'],
    [['run', cli.write('typo.json', { ...SPEND_CHECK, alowed_actions: [] })], '"allowed_actions"'],
    [['run', 'spend.json', '--profile', 'nobody'], 'nobody'],
    [['run', 'spend.json', '--input', 'nameless'], 'NAME=VALUE'],
    [['config', 'set', 'concurency', '2'], '"concurrency"'],
    [['config', 'set', 'concurrency', 'many'], 'concurrency'],
    [['import', cli.write('bad.csv', 'id,proxy\ngood,direct\nbad,nonsense\n')], 'row 3'],
    [['profil', 'list'], 'profile'],
  ];
  for (const [args, cause] of cases) {
    expect(await cli.json(args), args.join(' ')).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  }
  expect((await cli.ok(['runs', 'list'])).total).toBe(total);
  expect((await cli.ok(['profile', 'list'])).profiles).toHaveLength(4);
});

test("the table of profiles has a line for each account, without the proxy's login", async () => {
  const { profiles } = await cli.ok(['profile', 'list']);
  const [, ...lines] = (await cli.run(['profile', 'list'])).stdout.trimEnd().split('\n');
  expect(lines.map((line) => line.split(/ {2,}/).slice(0, 4))).toEqual(
    profiles.map(({ id, accounts: [account], proxy }) => [
      id,
      account.label,
      account.site_id,
      `${proxy.protocol}://${proxy.host}:${proxy.port}`,
    ]),
  );
});
