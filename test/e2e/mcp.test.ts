import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { methods, topics } from '#shared/api/index';
import { connect } from '../../electron/cli/connection';
import { PAUSE_CAMPAIGN, SPEND_CHECK } from '../../electron/practice/tasks';
import { CLI_ENTRY, commandLineWithAccounts } from '../support/cli';

let cli;
let client;

beforeAll(async () => {
  cli = await commandLineWithAccounts([{ id: 'p1', account: 'ads-us-01' }]);
  for (const task of [SPEND_CHECK, PAUSE_CAMPAIGN]) await cli.ok(['task', 'save', cli.write('task.json', task)]);
  client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: 'node', args: [CLI_ENTRY, 'mcp'], env: cli.env }));
});
afterAll(async () => {
  await client?.close();
  await cli?.close();
});

const attempt = (name, input = {}) => client.callTool({ name, arguments: input });

async function answerOf(name, input = {}) {
  const result = await attempt(name, input);
  expect(result.isError, result.content[0].text).toBeFalsy();
  return result.structuredContent;
}

async function runTask(id) {
  const { run_ids } = await answerOf('start_task', { id, selection: { account_labels: ['ads-us-01'] } });
  return (await answerOf('wait_for_runs', { ids: run_ids })).runs[0];
}

test('the official client runs a saved task and reads its result', async () => {
  expect((await answerOf('list_tasks')).tasks.map(({ name }) => name)).toContain(SPEND_CHECK.name);

  const run = await runTask(SPEND_CHECK.name);

  expect(run).toMatchObject({ status: 'succeeded', output: cli.site.valuesOf('ads-us-01') });
  expect((await answerOf('get_run', { id: run.id })).steps.at(-1).text).toContain('succeeded');
  expect((await answerOf('list_runs', { batch_id: run.batch_id })).runs).toEqual([run]);
  expect((await answerOf('list_accounts')).accounts).toMatchObject([{ account_label: 'ads-us-01', health: 'healthy' }]);
});

test('it runs a routine and reads its result, with no model call', async () => {
  await cli.ok(['routine', 'save', (await runTask(SPEND_CHECK.name)).id, 'routine.json']);
  await cli.ok(['task', 'save', 'routine.json', '--name', 'Spend routine']);
  const modelCalls = cli.model.requests.length;
  cli.site.requests.length = 0;

  const run = await runTask('Spend routine');

  expect(run).toMatchObject({ status: 'succeeded', output: cli.site.valuesOf('ads-us-01') });
  expect(cli.site.requests).toContainEqual(expect.objectContaining({ account: 'ads-us-01', path: '/dashboard' }));
  expect(cli.model.requests).toHaveLength(modelCalls);
});

test("it captures a page of the account's site, and of no other", async () => {
  const picture = await attempt('capture_page', { account: 'ads-us-01', what: 'viewport' });
  expect(picture.structuredContent.text).toContain('Spend today');
  expect(Buffer.from(picture.content[1].data, 'base64').toString('latin1', 1, 4)).toBe('PNG');

  const document = await attempt('capture_page', { account: 'ads-us-01', what: 'pdf' });
  expect(Buffer.from(document.content[1].resource.blob, 'base64').toString('latin1', 0, 4)).toBe('%PDF');

  const elsewhere = await attempt('capture_page', { account: 'ads-us-01', what: 'info', url: 'http://other.test/' });
  expect(elsewhere.isError).toBe(true);
  expect(cli.proxies.http.seen.map(({ host }) => host)).not.toContain('other.test');
});

test('it cannot clear a stop', async () => {
  const run = await runTask(PAUSE_CAMPAIGN.name);
  expect(run.reason).toBe('approval_required');

  await expect(attempt('approve', { id: run.id })).rejects.toThrow(/not found/);
  expect((await attempt('cancel_runs', { ids: [run.id] })).isError).toBe(true);
  expect((await answerOf('get_run', { id: run.id })).status).toBe('needs_review');
  expect(cli.site.writes).toEqual([]);
});

test('the owner refuses an MCP connection everything but reading, capturing, starting and cancelling', async () => {
  const connection = await connect(cli.dataDir, { caller: 'mcp', attended: false, environment: {} });
  onTestFinished(() => connection.close());
  const open = [];
  for (const name of Object.keys(methods)) {
    const { code } = await connection.api.call(name, { unknown: true }).catch((error) => error);
    if (code === 'bad_input') open.push(name);
  }

  expect(open.toSorted()).toEqual([
    'app.status',
    'batches.get',
    'batches.list',
    'pages.capture',
    'profiles.get',
    'profiles.list',
    'profiles.tags',
    'runs.cancel',
    'runs.get',
    'runs.list',
    'runs.wait',
    'tasks.list',
    'tasks.start',
  ]);
  expect(Object.keys(topics).filter((name) => topics[name].callers.includes('mcp'))).toEqual(['changes', 'run.events']);
});

test('it goes on after the owner has exited', { tags: 'long' }, async () => {
  await cli.ok(['quit']);
  expect((await runTask(SPEND_CHECK.name)).status).toBe('succeeded');
});
