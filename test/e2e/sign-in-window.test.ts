/** @module-tag long */
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { startVirtualDisplay } from '../support/browser-process';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible } from '../support/console-checks';
import { browsersOn } from '../support/processes';
import { startShop } from '../support/shop';
import { createStrictSignIn } from '../support/strict-sign-in';
import { reached } from '../support/workspace';

const ORDERS_PAGE = `<main><h1>Orders</h1></main><script>navigator.webdriver || fetch('/manual')</script>`;

/** The profile `p1`, signed out, on a shop whose home page signs a browser without automation in as `ana`. */
async function startSignedOut() {
  const resources = new AsyncDisposableStack();
  onTestFinished(() => resources.disposeAsync());
  const adoptResource = async (starting) => resources.adopt(await starting, (resource) => resource.close());
  resources.use(await startVirtualDisplay());
  resources.defer(() => void vi.unstubAllEnvs());
  const routes = createStrictSignIn('ana');
  const getHome = ({ account }) => (account ? ORDERS_PAGE : routes['/enter']());
  const shop = await adoptResource(startShop({ ...routes, '/': getHome }));
  const exit = { protocol: 'http', country: 'US', ip: '198.51.100.7' };
  const resolve = (host) => (host === 'shop.test' ? shop.port : null);
  const proxy = await adoptResource(startPracticeProxy({ ...exit, resolve }));
  const cli = await adoptResource(commandLine({ env: { DISPLAY: process.env.DISPLAY } }));
  const addProfile = async () => {
    const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
    await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
    await cli.ok(['site', 'add', cli.write('site.json', site)]);
    await cli.ok(['import', cli.write('accounts.csv', `id,site,account,proxy,region\np1,shop,ana,${proxy.url},US`)]);
  };
  return { shop, cli, addProfile, adoptResource };
}

const isLinux = process.platform === 'linux';

test.runIf(isLinux)('a sign-in made before Belay was killed is adopted at the next start', async () => {
  const { shop, cli, addProfile } = await startSignedOut();
  await addProfile();
  const signIn = cli.start(['profile', 'sign-in', 'p1']);
  await reached(shop, '/done');
  await expect.poll(() => signIn.output.stderr, POLL_OPTIONS).toContain('not recorded');
  const { pid } = browsersOn(cli.dataDir).find(({ command }) => !command.includes('--type='));
  process.kill(Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]), 'SIGKILL');
  expect((await signIn.ended).status).toBe(1);
  await expect.poll(() => browsersOn(cli.dataDir), POLL_OPTIONS).toEqual([]);

  expect(await cli.ok(['profile', 'verify', 'p1'])).toMatchObject({ profiles: [{ reason: null }] });
  expect(shop.writes.map(({ path }) => path)).toEqual(['/login']);
});

test.runIf(isLinux)(
  'the sign-in queue and Live offer the window and show its result',
  { timeout: 240_000 },
  async () => {
    const { shop, cli, addProfile, adoptResource } = await startSignedOut();
    const ui = await adoptResource(launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE }));
    await addProfile();
    await ui.go('Profiles');
    await ui
      .button(/^Sign in/)
      .first()
      .click();
    await ui.button('Sign-in window').click();
    await ui.shown('Writes are not recorded');
    await reached(shop, '/done');
    await expectAccessible(ui);
    await ui.button('Finish and verify').click();
    await ui.button('Sign-in window').waitFor({ state: 'detached' });

    await ui.page.evaluate(() =>
      window.belay.send({ verb: 'call', id: 1e9, name: 'live.open', input: { profile_id: 'p1' } }),
    );
    await ui.go('Live');
    await ui.page.locator('.thumbnail').click();
    await expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toContain('shop.test');
    await ui.button('More').click();
    await ui.button('Open a sign-in window').click();
    await ui.shown('Writes are not recorded');
    await reached(shop, '/manual');
    await ui.button('Finish and verify').click();
    await ui.shown('Signed in as ana');
    expect(ui.problems).toEqual([]);
  },
);
