/** @module-tag long */
import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { startShop } from '../support/shop';
import { WRITING } from '../support/workspace';

test('of two stopped runs on one account, the one that was taken over is resumed', async () => {
  const resources = new AsyncDisposableStack();
  onTestFinished(() => resources.disposeAsync());
  const adoptResource = async (starting) => resources.adopt(await starting, (resource) => resource.close());
  const shop = await adoptResource(startShop({ '/': '<form method="post"><button class="slot">Save</button></form>' }));
  const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  const proxy = await adoptResource(
    startPracticeProxy({ ...exit, resolve: (host) => (host === 'shop.test' ? shop.port : null) }),
  );
  const cli = await adoptResource(commandLine());
  const ui = await adoptResource(launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE }));
  const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', site)]);
  await cli.ok(['import', cli.write('accounts.csv', `id,proxy,region,account\np1,${proxy.url},US,ana`)]);
  const click = { kind: 'click', target: { element: { role: 'button', name: 'Save', tag: 'button' } } };
  for (const task of [
    { name: 'Read the page', routine: { steps: [] } },
    { name: 'Save the form', ...WRITING, routine: { steps: [{ action: click }] } },
  ]) {
    const file = cli.write('task.json', { ...task, task_goal: task.name, allowed_domains: ['shop.test'] });
    expect((await cli.json(['run', file, '--profile', 'p1'])).value.runs).toMatchObject([{ reason: 'login_prompt' }]);
  }

  await ui.go('Review');
  await ui.button(/^Take over/).click();
  await expect.poll(() => ui.page.locator('.live-foot').textContent(), POLL_OPTIONS).toContain('Read the page');
  shop.signedInAs = 'ana';
  await ui.button('Resume the run').click();
  const listStatuses = async () => (await cli.ok(['runs', 'list'])).runs.map(({ status }) => status);
  await expect.poll(listStatuses, POLL_OPTIONS).toEqual(['needs_review', 'succeeded']);
  await expect.poll(() => ui.page.locator('.live-foot').textContent(), POLL_OPTIONS).toContain('Read the page');
  expect(shop.writes).toEqual([]);
  expect(ui.problems).toEqual([]);
});
