import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CheckName } from '#shared/checks';
import { dayOf } from '#shared/days';
import { openFleet } from '../../electron/profiles/fleet';
import { MIGRATIONS } from '../../electron/store/migrations';
import { addBatch, DAY, loggedRun } from '../support/history';
import { startOwner } from '../support/workspace';

export const PASSPHRASE = 'a benchmark passphrase';
/** On a busy machine, BELAY_BENCH_CLOCK=cpu measures CPU time, which leaves out waiting for a core. */
export const BY_CPU = process.env.BELAY_BENCH_CLOCK === 'cpu';
export const UNIT = BY_CPU ? 'ms of CPU' : 'ms';
export const TASKS = ['Daily spend', 'Download invoices', 'Check the status', 'Raise the budget'];
const PAGES = ['Dashboard', 'Campaigns', 'Invoices', 'Monthly report', '請求書の一覧', 'Übersicht'];
const STOPS = ['login_prompt', 'login_prompt', 'unexpected_account', 'captcha', 'proxy_unverified'];
const REGIONS = ['US', 'DE', 'JP', 'GB'];

export function accountTable(count, prefix = 'shop') {
  const rows = Array.from({ length: count }, (_, n) =>
    [
      `${prefix}-${n}`,
      'shop',
      `${prefix}-client-${n}`,
      `http://proxy-${n % 500}.test:8080`,
      REGIONS[n % 4],
      `team-${n % 10}`,
    ].join(),
  );
  return ['id,site,account,proxy,region,tags', ...rows].join('\n');
}

export async function openUnlocked(folder) {
  const owner = await startOwner(folder, {}, { keychain: null });
  const api = owner.connect({ caller: 'window' });
  await api.call('vault.unlock', { passphrase: PASSPHRASE });
  return { ...owner, api };
}

function addRun(store, batch, account, n, at) {
  const run = loggedRun(store, batch, account, { at }).start();
  for (let step = 0; step < 3 + (n % 3); step++) {
    const page = PAGES[(n + step) % PAGES.length];
    run.see({ title: `${page} of ${account.label}`, url: `https://shop.test/${page}/${(n * 7919) % 100_000}` });
    run.act(`Click the link "${page}"`);
  }
  if (batch.task === TASKS[3]) run.write();
  const reason = STOPS[n % STOPS.length];
  if (n % 13 === 0)
    run.stop(reason, `Stopped on ${account.label}.`, reason === 'proxy_unverified' ? `proxy:${n % 500}` : undefined);
  else run.report({ spend: ((n * 37) % 100_000) / 100, note: 'Active' }).end(n % 50 === 1 ? 'failed' : 'succeeded');
}

/** A hundred events an account, over 80 days. A thirteenth of the runs wait for review. The last batch is on every account. */
async function build(folder, size) {
  const { api, store, close } = await openUnlocked(folder);
  await api.call('sites.save', {
    site: { id: 'shop', domains: ['shop.test'], home: 'https://shop.test/', account: { selector: '#me' } },
  });
  await api.call('profiles.import', { source: { text: accountTable(size) } });
  const accounts = (await api.call('accounts.list', { limit: size })).rows.map(({ account }) => account);
  for (const name of TASKS)
    await api.call('tasks.save', { name, contract: { task_goal: name, allowed_domains: ['shop.test'] } });
  store.database.connection.exec('PRAGMA cache_size = -500000; PRAGMA temp_store = MEMORY; PRAGMA synchronous = OFF');
  const { profiles } = openFleet(store);
  for (const [n, { id, profile_id }] of accounts.entries()) {
    const check = {
      state: n % 13 ? 'verified' : 'mismatch',
      expected: 'US',
      observed: 'US',
      at: Date.now() - ((n * 7919) % DAY),
    };
    profiles.recordChecks(
      profile_id,
      id,
      CheckName.options.map((name) => ({ name, ...check })),
    );
  }
  const sizes = [...Array.from({ length: 190 }, () => size / 50), size];
  let n = 0;
  for (const [index, runs] of sizes.entries()) {
    const at = Date.now() - (80 * DAY * (sizes.length - index)) / sizes.length;
    const batch = addBatch(store, TASKS[(index + 2) % TASKS.length], { at: Math.round(at) });
    store.database.transaction(() => {
      for (let made = 0; made < runs; made++, n++)
        addRun(store, batch, accounts[n % size], n, Math.round(at) + made * 1000);
    });
  }
  await api.call('runs.list', { search: 'index everything' });
  await close();
}

/** A data folder of its own with `size` accounts. The original is built once a day and kept in the temporary folder. */
export async function copyOfWorkspace(size) {
  const format = hash('sha256', MIGRATIONS.join() + String(build) + String(addRun)).slice(0, 8);
  const kept = join(tmpdir(), `belay-bench-${size}-${dayOf(Date.now())}-${format}`);
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  if (!existsSync(kept)) {
    await build(folder, size);
    renameSync(folder, kept);
  }
  cpSync(kept, folder, { recursive: true });
  return folder;
}
