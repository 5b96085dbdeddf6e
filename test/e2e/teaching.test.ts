/** @module-tag long */
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible } from '../support/console-checks';
import { createJsonRoute, createPageRoute, handleSignIn, PASSWORD } from '../support/identity';
import { LOGIN_FORM, startShop } from '../support/shop';

const SITE = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/' };
const SOURCE = { url: 'http://shop.test/api/me', json_path: 'login' };
const APP = `<header><button class="avatar">AN</button></header><main><h1>Orders</h1><a href="/logout">Sign out</a></main>
  <script>fetch('/api/me').then((response) => response.json())</script>`;
const resources = new AsyncDisposableStack();
let shop, cli;

beforeAll(async () => {
  const register = async (starting) => resources.adopt(await starting, (resource) => resource.close());
  shop = await register(
    startShop({
      '/': createPageRoute(({ account }) => (account ? APP : '<h1>Welcome</h1><a href="/members">Sign in</a>')),
      '/members': createPageRoute(LOGIN_FORM),
      'POST /login': handleSignIn,
      '/api/me': createJsonRoute((login) => ({ login })),
    }),
  );
  const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  const proxy = await register(
    startPracticeProxy({ ...exit, resolve: (host) => (host.endsWith('.test') ? shop.port : null) }),
  );
  cli = await register(commandLine());
  const table = `id,site,account,username,password,proxy,region\np1,shop,ana,ana,${PASSWORD},${proxy.url},US`;
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', SITE)]);
  await cli.ok(['import', cli.write('accounts.csv', table)]);
});
afterAll(() => resources.disposeAsync());

test('"site teach" signs in, and saves the identity source and the sign-in page', async () => {
  const teachArguments = ['site', 'teach', 'shop', '--profile', 'p1'];
  const { site } = await cli.ok([...teachArguments, '--visit', '/orders', '/']);
  expect(site).toMatchObject({ account: SOURCE, auth: { url: 'http://shop.test/members' } });
  expect(shop.writes.map(({ path }) => path)).toEqual(['/login']);

  const refused = await cli.run([...teachArguments, '--name', 'andy']);
  expect(refused.status).not.toBe(0);
  expect(refused.stderr).toContain('No page, response or token shows "andy"');
  expect((await cli.ok(['profile', 'verify', 'p1'])).profiles).toMatchObject([{ reason: null }]);
});

test('the teaching screen finds the account name', async () => {
  await cli.ok(['site', 'add', 'site.json']);
  await cli.run(['quit']);
  const ui = await launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE });
  onTestFinished(() => ui.close());
  await ui.go('Profiles');
  await ui.tab(/^Sites/).click();
  await ui.row(/shop/).click();
  await ui.button(/^Teach this site/).click();
  await ui.button(/^Open the site/).click();
  await ui.button(/^Sign in from the vault/).click();
  await ui.button(/^Find the account name/).click();
  await ui.shown('This is the expected account.');
  await expectAccessible(ui);
  await ui.button(/^Confirm and save/).click();
  await ui.button(/^Save site/).click();
  await expect.poll(async () => (await cli.ok(['site', 'list'])).sites[0].account, { timeout: 60_000 }).toEqual(SOURCE);
  expect(ui.problems).toEqual([]);
});
