import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { clientEnvironment } from '#shared/environment';
import { connect } from '../../electron/cli/connection';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { testCertificate } from './certificates';
import { commandLine, POLL_OPTIONS } from './cli';
import { startModel } from './model-fakes/index';
import { browsersOn } from './processes';
import { redirect, slot, startShop } from './shop';
import { done, WRITING } from './workspace';

const FAULTS = ['kill the owner', 'kill the browser', 'cut the proxy', 'reset the connection', 'stall the connection'];
const WRITES = [0, 1, 2];
/** A clean round has about this many moments: each request at the site, each stored write, each model turn. */
const MOMENTS = 16;
const WRITE_SECONDS = 2;

function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/**
 * Runs a three-write task over HTTPS against the built app, `rounds` times, each with one fault at a seeded moment,
 * and resumes it as an operator would. Everything is counted at the site. The site's address is one that a browser
 * could reach without its proxy, so a direct connection would show.
 */
export async function soak({ rounds, seed, onRound = () => {} }) {
  const random = seeded(seed);
  const tls = testCertificate(['127.0.0.1']);
  const stored = [];
  let round;

  /** Returns whether the request that it is called for should go unanswered. */
  async function moment(response) {
    if (round.struck || round.moments++ < round.at || (!response && /connection/.test(round.fault))) return false;
    round.struck = true;
    if (round.fault === 'stall the connection') await sleep(WRITE_SECONDS * 1000 + 500);
    if (/connection/.test(round.fault)) return Boolean(response.socket?.destroy());
    round.striking = sleep(round.lag).then(() => strike(round.fault));
    if (round.lag === 0) await round.striking;
    return false;
  }

  async function strike(fault) {
    if (fault === 'cut the proxy') return proxy.stop();
    const victims =
      fault === 'kill the owner'
        ? [{ pid: ownerPid }]
        : browsersOn(cli.dataDir).filter(({ command }) => !command.includes('--type='));
    for (const { pid } of victims) process.kill(pid, 'SIGKILL');
    if (fault === 'kill the owner') api = undefined;
  }

  const form = (write) =>
    `<form method="post" action="/write/${round.number}/${write}"><input type="hidden" name="csrf_token" value="${crypto.randomUUID()}"><button class="slot">Apply change ${write}</button></form>`;
  const page = async ({ account }, response) =>
    (await moment(response)) ? undefined : `<b id="me">${account}</b>${WRITES.map(form).join('')}`;
  async function write(seen, response) {
    if (await moment(response)) return;
    stored.push(seen);
    if (!(await moment(response))) redirect(303, '/')(seen, response);
  }
  const shop = await startShop(
    new Proxy({}, { get: (_, key) => (key === '/' ? page : key.startsWith('/write/') ? write : undefined) }),
    tls,
  );
  const home = `https://127.0.0.1:${shop.port}/`;
  const proxy = await startPracticeProxy({
    protocol: 'http',
    username: 'exit',
    password: 'proxy-Pass-77',
    country: 'US',
    ip: '198.51.100.7',
    resolve: (_, port) => (port === shop.port ? port : null),
  });

  // Like a real model, it knows only what it is told. Now and then it forgets even that, or the session changes under it.
  const model = await startModel('gemini', async ({ index, goal }) => {
    await moment();
    if (index === 0) round.forgetful = round.conversations++ === 1 && round.forgets;
    if (round.swapAt === round.turns++) shop.signedInAs = 'bo';
    const left = WRITES.filter((write) => round.forgetful || !goal.includes(`/write/${round.number}/${write}`));
    return index < left.length ? { click: slot(left[index]) } : done();
  });
  const cli = commandLine({ env: model.environment });
  onTestFinished(async () => {
    await cli.close();
    await Promise.all([shop.close(), proxy.close(), model.close()]);
  });

  let api, ownerPid;
  async function owner() {
    if (api) return api;
    await cli.ok(['profile', 'list']);
    ({ api, pid: ownerPid } = await connect(cli.dataDir, {
      caller: 'cli',
      attended: false,
      environment: clientEnvironment(model.environment),
    }));
    await api.call('vault.unlock', { passphrase: cli.env.BELAY_PASSPHRASE });
    return api;
  }
  const call = async (name, input) => (await owner()).call(name, input);

  await call('settings.set', { key: 'egress.url', value: ECHO_URL });
  await call('settings.set', { key: 'cost.daily_usd', value: 10_000 });
  await call('settings.set', { key: 'tls.certificates', value: `${cli.cwd}/${cli.write('site.pem', tls.cert)}` });
  await call('sites.save', { site: { id: 'shop', domains: ['127.0.0.1'], home, account: { selector: '#me' } } });
  await call('profiles.save', {
    id: 'p1',
    proxy: proxy.url,
    region: 'US',
    accounts: [{ site_id: 'shop', label: 'ana' }],
  });
  await call('cookies.import', {
    profile_id: 'p1',
    source: {
      text: JSON.stringify([
        { name: 'sid', value: 'ana', domain: '127.0.0.1', path: '/', hostOnly: true, session: true },
      ]),
    },
  });

  const counts = {
    rounds: 0,
    struck: 0,
    resumes: 0,
    settled: 0,
    repeatsDeclined: 0,
    duplicates: 0,
    wrongAccount: 0,
    missingFromLedger: 0,
    direct: 0,
    orphans: 0,
    unfinished: 0,
  };
  const stops = {};

  async function putRight(run) {
    stops[run.reason] = (stops[run.reason] ?? 0) + 1;
    if (round.fault === 'cut the proxy' && round.struck && !round.mended)
      round.mended = await proxy.start().then(() => true);
    if (run.reason === 'unexpected_account') shop.signedInAs = undefined;
    for (const { id, kind, url } of await call('questions.list', {})) {
      if (kind === 'approval') counts.repeatsDeclined++;
      else counts.settled++;
      const happened = stored.some(({ path }) => url.endsWith(path));
      await call('questions.answer', {
        id,
        choice: kind === 'approval' ? 'deny' : happened ? 'happened' : 'did_not_happen',
      });
    }
    counts.resumes++;
    await call('runs.resume', { ids: [run.id] });
  }

  async function finish(id) {
    for (let tries = 0; tries < 10; tries++) {
      try {
        const [run] = await call('runs.wait', { ids: [id] });
        await round.striking;
        if (!api) continue;
        if (run.status !== 'needs_review') return run;
        await putRight(run);
      } catch (error) {
        await round.striking;
        if (api) throw error;
        // Before the next owner starts, so that a browser that outlived this one shows.
        await expect
          .poll(() => browsersOn(cli.dataDir), POLL_OPTIONS)
          .toEqual([])
          .catch(() => counts.orphans++);
      }
    }
    return null;
  }

  for (let number = 0; number < rounds; number++) {
    const fault = FAULTS[number % FAULTS.length];
    round = {
      number,
      fault,
      at: random(MOMENTS),
      lag: random(2) * random(150),
      forgets: random(3) === 0,
      swapAt: random(12),
      moments: 0,
      turns: 0,
      conversations: 0,
    };
    const contract = {
      ...WRITING,
      task_goal: 'Apply the three changes',
      allowed_domains: ['127.0.0.1'],
      limits: { write_seconds: WRITE_SECONDS, max_writes: 10 },
    };
    const { run_ids } = await call('runs.start', { contract, selection: { profile_ids: ['p1'] } });
    const run = await finish(run_ids[0]);
    if (fault === 'cut the proxy' && round.struck && !round.mended) await proxy.start();
    shop.signedInAs = undefined;

    const writes = stored.filter(({ path }) => path.startsWith(`/write/${number}/`));
    const ledger = (await call('ledger.list', { limit: 30 })).rows.filter(
      ({ outcome, settled }) => outcome === 'answered' || settled === 'happened',
    );
    const distinct = new Set(writes.map(({ path }) => path)).size;
    counts.rounds++;
    counts.struck += Number(round.struck === true);
    counts.duplicates += writes.length - distinct;
    counts.wrongAccount += writes.filter(({ account }) => account !== 'ana').length;
    counts.missingFromLedger += writes.filter(({ path }) => !ledger.some(({ url }) => url.endsWith(path))).length;
    counts.direct += shop.requests.splice(0).filter(({ remotePort }) => !proxy.carried(remotePort)).length;
    counts.unfinished += Number(run?.status !== 'succeeded' || distinct !== WRITES.length);
    await expect
      .poll(() => browsersOn(cli.dataDir), POLL_OPTIONS)
      .toEqual([])
      .catch(() => counts.orphans++);
    onRound(round, counts, run);
  }
  return { counts, stops };
}

export const CLEAN = { duplicates: 0, wrongAccount: 0, missingFromLedger: 0, direct: 0, orphans: 0, unfinished: 0 };
