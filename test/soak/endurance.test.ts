import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { clientEnvironment } from '#shared/environment';
import { connect } from '../../electron/cli/connection';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine } from '../support/cli';
import { startModel } from '../support/model-fakes/index';
import { browsersOn, familyOf, handlesOf, memoryOf } from '../support/processes';
import { fail, redirect, slot, startShop } from '../support/shop';
import { done, WRITING } from '../support/workspace';

const RUNS = Number(process.env.SOAK_RUNS ?? 1000);
const WAVE = 20;

/** What is wrong with an account, by its place in the wave, and how its run must end. The others succeed. */
const TROUBLE = {
  3: ['wrong account', 'unexpected_account'],
  6: ['signed out', 'login_prompt'],
  9: ['browser killed', 'succeeded'],
  12: ['model refuses', 'failed'],
  15: ['page fails once', 'succeeded'],
  18: ['value invented', 'result_unconfirmed'],
};

test(`${RUNS} runs in one owner, with faults mixed in`, async () => {
  const troubleOf = (label) => TROUBLE[Number(label.slice(1))]?.[0];
  const happened = new Set();
  const once = (key) => !happened.has(key) && happened.add(key);
  let wave = 0;
  const valueOf = (label) => wave * 100 + Number(label.slice(1));
  const shop = await startShop({
    '/': ({ account }) =>
      account
        ? `<a class="slot" href="/report/${account}">Report</a><form method="post" action="/save"><button class="slot">Save</button></form>`
        : undefined,
    'POST /save': redirect(303, '/'),
  });
  const proxy = await startPracticeProxy({
    protocol: 'socks5',
    username: 'exit',
    password: 'proxy-Pass-77',
    country: 'US',
    ip: '198.51.100.7',
    resolve: () => shop.port,
  });
  const model = await startModel('gemini', ({ index, goal }) => {
    const [label] = /a\d+/.exec(goal);
    if (goal.includes('Save')) return index === 0 ? { click: slot(1) } : done();
    if (index === 0 && troubleOf(label) === 'browser killed' && once(`${wave} ${label}`)) {
      for (const { pid, command } of browsersOn(cli.dataDir))
        if (command.includes(`-${label}`) && !command.includes('--type=')) process.kill(pid, 'SIGKILL');
    }
    if (troubleOf(label) === 'model refuses') return { finish: { outcome: 'impossible', summary: 'No.' } };
    return index === 0
      ? { click: slot(0) }
      : done({ spend: valueOf(label) + (troubleOf(label) === 'value invented' ? 0.5 : 0) });
  });
  const cli = commandLine({ env: model.environment });
  onTestFinished(() => Promise.all([cli.close(), shop.close(), proxy.close(), model.close()]));
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  const { api, pid } = await connect(cli.dataDir, {
    caller: 'cli',
    attended: false,
    environment: clientEnvironment(model.environment),
  });
  await api.call('vault.unlock', { passphrase: cli.env.BELAY_PASSPHRASE });
  await api.call('settings.set', { key: 'cost.daily_usd', value: 10_000 });
  await api.call('sites.save', {
    site: { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } },
  });
  const labels = Array.from({ length: WAVE }, (_, index) => `a${String(index).padStart(2, '0')}`);
  for (const label of labels) {
    await api.call('profiles.save', {
      id: label,
      proxy: proxy.url,
      region: 'US',
      accounts: [{ site_id: 'shop', label }],
    });
    const cookie = {
      name: 'sid',
      value: troubleOf(label) === 'wrong account' ? 'stranger' : label,
      domain: 'shop.test',
      path: '/',
      hostOnly: true,
      session: true,
    };
    if (troubleOf(label) !== 'signed out')
      await api.call('cookies.import', { profile_id: label, source: { text: JSON.stringify([cookie]) } });
    shop.routes[`/report/${label}`] = (seen, response) =>
      troubleOf(label) === 'page fails once' && once(`${wave} ${label}`)
        ? fail(503)(seen, response)
        : `<main>Spend today: ${valueOf(label)}</main>`;
  }
  const home = shop.routes['/'];
  shop.routes['/'] = (seen, response) => home(seen) ?? void response.writeHead(401).end('Sign in');

  const samples = [];
  let steps = 0;
  const start = (contract, profile_ids) =>
    api.call('runs.start', { contract: { allowed_domains: ['shop.test'], ...contract }, selection: { profile_ids } });
  for (wave = 1; wave <= RUNS / WAVE; wave++) {
    const [writer, ...readers] = labels;
    const writing = await start({ ...WRITING, task_goal: 'Save for {{account.label}}' }, [writer]);
    const reading = await start({ task_goal: 'Report for {{account.label}}', output: { spend: 'number' } }, readers);
    const runs = await api.call('runs.wait', { ids: [...writing.run_ids, ...reading.run_ids] });
    expect
      .soft(
        runs.map(({ reason, status }) => reason ?? status),
        runs.map(({ detail }) => detail).join('|'),
      )
      .toEqual(labels.map((_, index) => TROUBLE[index]?.[1] ?? 'succeeded'));
    for (const run of runs.slice(1).filter(({ status }) => status === 'succeeded'))
      expect(run.output.spend).toBe(valueOf(run.account_label));
    expect(shop.writes.map(({ account }) => account)).toEqual([writer]);
    shop.requests.length = model.requests.length = 0;
    steps += runs.reduce((sum, run) => sum + run.steps, 0);
    samples.push({
      runs: wave * WAVE,
      megabytes: Math.round(memoryOf(pid)),
      handles: handlesOf(pid),
      processes: familyOf(pid).length,
    });
    console.log(JSON.stringify(samples.at(-1)));
  }

  const kilobytes = (...paths) =>
    Number(/(\d+)\s+total/.exec(execFileSync('du', ['-skc', ...paths], { cwd: cli.dataDir }))[1]);
  console.log(
    `${steps} steps. Database and attachments: ${Math.round(kilobytes('belay.db', 'attachments') / steps)} kB a step. Profiles: ${Math.round(kilobytes('profiles') / 1024 / WAVE)} MB each.`,
  );
  // The least of each stretch, since garbage waits for its collector.
  const fifth = samples.length / 5;
  const least = (stretch, measure) => Math.min(...stretch.map((sample) => sample[measure]));
  const [warm, last] = [samples.slice(fifth, 2 * fifth), samples.slice(-fifth)];
  expect(least(last, 'megabytes')).toBeLessThan(least(warm, 'megabytes') * 1.15);
  expect(least(last, 'handles')).toBeLessThanOrEqual(least(warm, 'handles') + 2);
  expect(least(last, 'processes')).toBeLessThanOrEqual(least(warm, 'processes'));
});
