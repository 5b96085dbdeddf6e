import { onTestFinished } from 'vitest';
import { Contract } from '#shared/contract';
import { newId } from '../../electron/store/ids';
import { createTempDirectory } from './scratch';
import { startOwner } from './workspace';

export const DAY = 24 * 60 * 60 * 1000;
const CONTRACT = Contract.parse({
  task_goal: 'Report the spend',
  allowed_domains: ['shop.test'],
  output: { spend: 'number', note: 'string' },
});

export function addBatch({ database }, task = 'Daily spend', { at = Date.now(), output = CONTRACT.output } = {}) {
  const id = newId('batch');
  const sql = 'INSERT INTO batches (id, task_name, contract, created_at) VALUES (?, ?, ?, ?)';
  database.run(sql, id, task, JSON.stringify({ ...CONTRACT, output }), at);
  return { id, task };
}

export function writeOf(account, fields = {}) {
  return {
    id: newId('write'),
    profile_id: account.profile_id,
    account_id: account.id,
    account_label: account.label,
    run_id: null,
    batch_id: null,
    action_id: null,
    actor: 'operator',
    permission: 'submit_form',
    description: 'Save the budget',
    method: 'POST',
    url: 'https://shop.test/budget',
    operation: null,
    fingerprint: 'f',
    at: Date.now(),
    outcome: 'answered',
    status: 200,
    settled: null,
    ...fields,
  };
}

/** Writes a run into the real log without a browser, an event every half second from `at`. Each call returns the run. */
export function loggedRun(store, batch, account, { at = Date.now() - 60_000, goal = CONTRACT.task_goal } = {}) {
  const id = newId('run');
  const { profile_id, label } = account;
  let step = 0;
  const add = (event, actor = 'belay') => (store.log.append(id, { actor, caller: 'window' }, event, (at += 500)), run);
  const check = (name, observed) => ({ name, state: 'verified', expected: observed, observed, at });
  const run = {
    id,
    add,
    start() {
      const seen = { profile: profile_id, proxy: 'US', domain: 'shop.test', session: 'signed in', account: label };
      const checks = Object.entries(seen).map(([name, observed]) => check(name, observed));
      return add({ type: 'run_started', resumed: false }).add({ type: 'checks_made', occasion: 'start', checks });
    },
    see: ({ title = 'Dashboard', url = 'https://shop.test/', screenshot = '0'.repeat(64) } = {}) =>
      add({
        type: 'page_observed',
        step,
        url,
        title,
        screenshot,
        detail: screenshot,
        state: 's',
        notices: [],
        viewport: { width: 1280, height: 800 },
        console_errors: 0,
        failed_requests: 0,
      }),
    act(description = 'Click the link "Reports"', intent = 'Open the report') {
      const action_id = `action_${++step}`;
      add(
        { type: 'model_replied', input_tokens: 2000, output_tokens: 50, cost_usd: 0.004, milliseconds: 400 },
        'agent',
      );
      add(
        {
          type: 'action_proposed',
          step,
          action_id,
          action: null,
          description,
          intent,
          element: null,
          permission: null,
        },
        'agent',
      );
      return add({ type: 'action_ended', action_id, outcome: 'done', milliseconds: 40 });
    },
    write({ outcome = 'answered', ...fields } = {}) {
      const own = { run_id: id, batch_id: batch.id, actor: 'agent', at, outcome: 'pending', status: null };
      const write = writeOf(account, { ...own, ...fields });
      add({ type: 'write_intended', write }, 'agent');
      return add({ type: 'write_ended', write_id: write.id, outcome, status: outcome === 'answered' ? 200 : null });
    },
    report: (output) => add({ type: 'result_reported', summary: 'Read it.', output, evidence: {} }, 'agent'),
    end: (status = 'succeeded') => add({ type: 'run_ended', status, detail: 'The result was checked.' }),
    stop: (reason = 'login_prompt', detail = 'The site asks to sign in.', cause = `run:${id}`) =>
      add({
        type: 'human_review_required',
        reason,
        detail,
        cause,
        profile_id,
        expected_account: label,
        observed_account: null,
        proxy_region: 'US',
        url: null,
        screenshot: null,
        recovery_attempts: 0,
        last_action: null,
        failed_action: null,
        next_action_blocked: null,
      }),
  };
  return add(
    {
      type: 'run_created',
      run_id: id,
      batch_id: batch.id,
      task_name: batch.task,
      site: null,
      profile_id,
      contract: { ...CONTRACT, task_goal: goal },
      account_id: account.id,
      account_label: label,
      inputs: {},
      model: 'a-model',
      browser: null,
      headed: false,
    },
    'operator',
  );
}

/** An owner with the accounts `ana` and `ben`, and no browser. `run` logs a run on one of them. */
export async function historyWorkspace(folder = createTempDirectory(), ownerOptions = {}) {
  const { store, connect, close } = await startOwner(folder, {}, ownerOptions);
  onTestFinished(close);
  const api = connect();
  const site = { id: 'shop', domains: ['shop.test'], home: 'https://shop.test/', account: { selector: '#me' } };
  await api.call('sites.save', { site });
  const add = async (label) =>
    (await api.call('profiles.save', { id: `p-${label}`, proxy: 'direct', accounts: [{ site_id: 'shop', label }] }))
      .accounts[0];
  const usual = addBatch(store);
  const run = (account, { batch = usual, ...options } = {}) => loggedRun(store, batch, account, options);
  return { api, store, close, run, ana: await add('ana'), ben: await add('ben') };
}
