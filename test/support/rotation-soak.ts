import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, onTestFinished } from 'vitest';
import { connect } from '../../electron/cli/connection';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, POLL_OPTIONS } from './cli';
import { browsersOn, familyOf } from './processes';
import { startShop } from './shop';
import { STORES_SCRIPT } from './storage-site';

export const KILL_TARGETS = ['backend', 'backend and browser', 'browser'];
const STORE_NAMES = ['headerCookie', 'scriptCookie', 'localStorage', 'sessionStorage', 'indexedDb'];
const MIN_AGE_MS = 1000;

/** Exchanges each store's token for a new one, again and again, at the interval in the URL's fragment. */
const PAGE = `<script type="module">${STORES_SCRIPT}
  stores.headerCookie = { get: () => '', set: () => {} };
  await Promise.all(${JSON.stringify(STORE_NAMES)}.map(async (store) => {
    for (;;) {
      const response = await fetch('/rotate?' + new URLSearchParams({ store, token: (await stores[store].get()) ?? '' }));
      await stores[store].set(await response.text());
      await new Promise((resolve) => setTimeout(resolve, location.hash.slice(1)));
    }
  }));
</script>`;

function killProcess(pid) {
  try {
    process.kill(pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/**
 * Kills the built app `killCount` times, at seeded moments, while a page rotates a token in each kind of storage.
 * Returns the tokens that came back older than the last one that the site had sent one second before the kill, and the
 * greatest age of any rotation that was lost.
 */
export async function runRotationSoak({ killCount, seed, onKill = () => {} }) {
  const issuedTokens = Object.fromEntries(STORE_NAMES.map((store) => [store, []]));
  let receivedTokens = new Map();
  function rotateToken({ query, headers }, response) {
    const parameters = new URLSearchParams(query);
    const store = parameters.get('store');
    const isHeader = store === 'headerCookie';
    const oldToken = isHeader ? /refresh=(\w+)/.exec(headers.cookie ?? '')?.[1] : parameters.get('token');
    if (!receivedTokens.has(store)) receivedTokens.set(store, oldToken);
    const token = randomUUID().replaceAll('-', '');
    if (isHeader) response.setHeader('set-cookie', `refresh=${token}; HttpOnly`);
    response.setHeader('cache-control', 'no-store').end(token);
    issuedTokens[store].push({ token, time: performance.now() });
  }
  const shop = await startShop({ '/app': () => PAGE, '/rotate': rotateToken });
  const proxy = await startPracticeProxy({
    protocol: 'http',
    country: 'US',
    ip: '198.51.100.7',
    resolve: (host) => (host === 'shop.test' ? shop.port : null),
  });
  const cli = commandLine();
  onTestFinished(async () => {
    await cli.close();
    await Promise.all([shop.close(), proxy.close()]);
  });
  async function startBackend() {
    await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
    const backend = await connect(cli.dataDir, { caller: 'cli', attended: false, environment: {} });
    await backend.api.call('vault.unlock', { passphrase: cli.env.BELAY_PASSPHRASE });
    return backend;
  }
  let { api, pid } = await startBackend();
  const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
  await api.call('sites.save', { site });
  await api.call('profiles.save', { id: 'p1', proxy: proxy.url, accounts: [{ site_id: 'shop', label: 'ana' }] });

  const plans = await fc.sample(
    fc.noBias(fc.record({ intervalMs: fc.integer({ min: 100, max: 2500 }), delayMs: fc.nat(2500) })),
    { seed, numRuns: killCount + 1 },
  );
  const losses = [];
  let maxLostAgeMs = 0;
  let lastKill;
  for (const [index, { intervalMs, delayMs }] of plans.entries()) {
    receivedTokens = new Map();
    await api.call('live.open', { profile_id: 'p1', url: `http://shop.test/app#${intervalMs}` });
    await expect.poll(() => receivedTokens.size, POLL_OPTIONS).toBe(STORE_NAMES.length);
    for (const [store, { tokens, time, target }] of Object.entries(lastKill ?? {})) {
      const firstLost = tokens[tokens.findIndex(({ token }) => token === receivedTokens.get(store)) + 1];
      const ageMs = firstLost ? Math.round(time - firstLost.time) : 0;
      maxLostAgeMs = Math.max(maxLostAgeMs, ageMs);
      if (ageMs >= MIN_AGE_MS) losses.push({ index, store, target, ageMs });
      // The site goes on from the token that came back.
      issuedTokens[store] = [
        ...tokens.filter(({ token }) => token === receivedTokens.get(store)),
        ...issuedTokens[store],
      ];
    }
    if (index === killCount) break;

    await sleep(delayMs);
    const target = KILL_TARGETS[index % KILL_TARGETS.length];
    const browser = browsersOn(cli.dataDir).find(({ command }) => !command.includes('--type='));
    const pids = { backend: [pid], 'backend and browser': familyOf(pid), browser: familyOf(browser.pid) }[target];
    const time = performance.now();
    pids.forEach(killProcess);
    if (target === 'browser') await api.call('live.close', { profile_id: 'p1' }).catch(() => {});
    else ({ api, pid } = await startBackend());
    lastKill = Object.fromEntries(
      STORE_NAMES.map((store) => [store, { tokens: issuedTokens[store].splice(0), time, target }]),
    );
    onKill({ index, target, lossCount: losses.length, maxLostAgeMs });
  }
  return { losses, maxLostAgeMs };
}
