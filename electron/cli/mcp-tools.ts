import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Api } from '#shared/api/client';
import { methods } from '#shared/api/index';
import { healthOf, type Profile } from '#shared/profile';
import { ACTIVE_STATUSES, type Run } from '#shared/run';
import { eventLine } from './run-text';

const READS = { readOnlyHint: true, openWorldHint: false };
const MAX_ROWS = 500;

const limit = z.int().min(1).max(MAX_ROWS).default(50);
const runIds = z.array(z.string()).min(1).max(MAX_ROWS);

const reply = (value: Record<string, unknown>): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

/** Without usernames, free fields and proxy addresses, which choosing an account does not need. */
const accountsOf = (profile: Profile) =>
  profile.accounts.map((account) => ({
    account_id: account.id,
    account_label: account.label,
    site_id: account.site_id,
    profile_id: profile.id,
    region: profile.region,
    tags: profile.tags,
    health: healthOf(profile.checks, account.checks),
    checks: Object.values({ ...profile.checks, ...account.checks }).map(({ name, state, at }) => ({ name, state, at })),
  }));

function brief(run: Run) {
  const { id, batch_id, task_name, profile_id, account_label, status, reason, detail, summary, output, cost_usd } = run;
  return {
    id,
    batch_id,
    task_name,
    profile_id,
    account_label,
    status,
    reason,
    detail,
    summary,
    output,
    cost_usd,
    wait: run.wait,
  };
}

/** The owner decides what this caller may do. These tools only put that in a shape that suits a model. */
export function addTools(server: McpServer, connect: () => Promise<Api>): void {
  const call: Api['call'] = async (name, input, options) => (await connect()).call(name, input, options);

  server.registerTool(
    'list_accounts',
    {
      description: 'List accounts with their health and latest checks. Paging counts profiles.',
      inputSchema: methods['profiles.list'].input.omit({ sort: true, descending: true }).extend({ limit }),
      annotations: READS,
    },
    async (input) => {
      const { total, rows } = await call('profiles.list', input);
      return reply({ total_profiles: total, accounts: rows.flatMap(accountsOf) });
    },
  );

  server.registerTool(
    'list_tasks',
    { description: 'List the saved tasks and routines, with the inputs that each takes.', annotations: READS },
    async () => {
      const tasks = (await call('tasks.list', {})).map(({ id, name, contract }) => {
        const placeholders = [...JSON.stringify(contract).matchAll(/\{\{\s*([^{}"]+?)\s*\}\}/g)].map(
          (match) => match[1],
        );
        const inputs = [...new Set(placeholders)].filter((input) => !input?.startsWith('account.'));
        const { task_goal, allowed_domains, allowed_actions, output, routine } = contract;
        return {
          id,
          name,
          kind: routine ? 'routine' : 'task',
          task_goal,
          allowed_domains,
          allowed_actions,
          inputs,
          output,
        };
      });
      return reply({ tasks });
    },
  );

  server.registerTool(
    'start_task',
    {
      description:
        'Start a saved task or routine, by id or name, on the selected accounts. Returns at once with run ids. ' +
        'Each of input_rows goes to the one account that its "account" (label), "id" (profile) and "site" keys all name.',
      inputSchema: methods['tasks.start'].input,
      annotations: { readOnlyHint: false, idempotentHint: false, openWorldHint: true },
    },
    async (input) => reply(await call('tasks.start', input)),
  );

  server.registerTool(
    'wait_for_runs',
    {
      description:
        'Wait until each run has ended or needs review, and get their results. If "done" is false, call again.',
      inputSchema: z.strictObject({ ids: runIds, timeout_seconds: z.number().min(0).max(600).default(45) }),
      annotations: READS,
    },
    async ({ ids, timeout_seconds }) => {
      const signal = AbortSignal.timeout(Math.round(timeout_seconds * 1000));
      const runs = await call('runs.wait', { ids }, { signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        return Promise.all(ids.map((id) => call('runs.get', { id })));
      });
      return reply({ done: runs.every((run) => !ACTIVE_STATUSES.includes(run.status)), runs: runs.map(brief) });
    },
  );

  server.registerTool(
    'get_run',
    {
      description: "Get a run's status and result, and its steps after the one numbered after_seq.",
      inputSchema: z.strictObject({ id: z.string(), after_seq: z.int().default(0) }),
      annotations: READS,
    },
    async ({ id, after_seq }) => {
      const run = await call('runs.get', { id });
      const steps = run.events.map((event) => ({ seq: event.seq, at: event.at, text: eventLine(event) }));
      return reply({ ...brief(run), steps: steps.filter(({ seq, text }) => text && seq > after_seq) });
    },
  );

  server.registerTool(
    'list_runs',
    {
      description: "List runs with their results, newest first. Give batch_id for one start's results table.",
      inputSchema: methods['runs.list'].input.extend({ limit }),
      annotations: READS,
    },
    async (input) => {
      const { total, rows } = await call('runs.list', input);
      return reply({ total, runs: rows.map(brief) });
    },
  );

  server.registerTool(
    'cancel_runs',
    {
      description: 'Cancel runs that this client started.',
      inputSchema: z.strictObject({ ids: runIds }),
      annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: false },
    },
    async ({ ids }) => {
      await call('runs.cancel', { ids });
      return reply({ cancelled: ids });
    },
  );

  server.registerTool(
    'capture_page',
    {
      description:
        "Verify an account, given by id or label, then open a page of its site read-only. Returns the page's address, " +
        'title and text, and on request a screenshot (viewport, full_page) or a PDF.',
      inputSchema: methods['pages.capture'].input,
      annotations: { readOnlyHint: true, openWorldHint: true },
    },
    async (input, context) => {
      const { data, ...page } = await call('pages.capture', input, { signal: context.mcpReq.signal });
      const result = reply(page);
      if (data && input.what === 'pdf') {
        const resource = { uri: `belay://runs/${page.run_id}/page.pdf`, mimeType: 'application/pdf', blob: data };
        result.content.push({ type: 'resource', resource });
      } else if (data) result.content.push({ type: 'image', mimeType: 'image/png', data });
      return result;
    },
  );
}
