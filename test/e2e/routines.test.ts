import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible, expectNoProblems } from '../support/console-checks';
import { startModel } from '../support/model-fakes/index';
import { slot, startShop } from '../support/shop';
import { done } from '../support/workspace';

const owned = new AsyncDisposableStack();
const home = (link) => `<a class="slot" href="/orders">${link}</a>`;
let shop, cli, ui;
let orders = 3;

const shown = (text) => ui.page.getByText(text).first().waitFor();
const arrivedAt = (part) => expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toContain(part);

beforeAll(async () => {
  const own = async (starting) => owned.adopt(await starting, (thing) => thing.close());
  const figure = () => `<dl><dt>Open orders</dt><dd class="slot" style="margin:0">${orders}</dd></dl>`;
  shop = await own(startShop({ '/': home('Orders'), '/orders': figure }));
  shop.signedInAs = 'ana';
  const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  const proxy = await own(
    startPracticeProxy({ ...exit, resolve: (host) => (host.endsWith('.test') ? shop.port : null) }),
  );
  const model = await own(
    startModel('gemini', ({ index }) => (index ? done({ open_orders: orders }) : { click: slot(0) })),
  );
  cli = await own(commandLine({ env: model.environment }));
  ui = await own(launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE }));
  const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', site)]);
  await cli.ok(['import', cli.write('accounts.csv', `id,site,account,proxy,region\np1,shop,ana,${proxy.url},US`)]);
});
afterEach((context) => expectNoProblems(ui, context));
afterAll(() => owned.disposeAsync());

test('a job is recorded in the live view, and its steps are edited and restored', async () => {
  async function clickOnPage([x, y]) {
    const box = await ui.page.getByRole('img', { name: 'Live page' }).boundingBox();
    await ui.page.mouse.click(box.x + (x * box.width) / 1440, box.y + (y * box.height) / 900);
  }
  await ui.page.evaluate(() =>
    window.belay.send({ verb: 'call', id: 1e9, name: 'live.open', input: { profile_id: 'p1' } }),
  );
  await ui.go('Live');
  await ui.page.locator('.thumbnail').click();
  await arrivedAt('shop.test');
  await ui.button('Record a routine').click();
  await shown('Your steps will show here');
  await ui.page.getByLabel('Keyboard input to the page').waitFor();
  await clickOnPage(slot(0));
  await arrivedAt('/orders');
  await ui.button('Point at a value').click();
  await clickOnPage(slot(0));
  await ui.field('Output name').waitFor();
  await ui.button(/^Read it/).click();
  await shown('Read open_orders from "Open orders"');
  await expectAccessible(ui);
  await ui.button('Finish').click();
  await ui.field('Name').fill('Count');
  await ui.button(/^Save and close/).click();

  await ui.button('Edit step 1').click();
  await ui.field('Name of the element').fill('Invoices');
  await ui.button(/^Keep the change/).click();
  await ui.button(/^Save as version 2/).click();
  await ui.row(/Version 2/).waitFor();
  await expectAccessible(ui);
  await ui.row(/Version 1/).click();
  await shown('Was: Click the link "Invoices"');
  await ui.button('Restore version 1').click();
  await ui.row(/Version 3/).waitFor();
  expect((await cli.run(['routine', 'show', 'Count'])).stdout).toContain('Click the link "Orders"');
});

test(
  'a drift is repaired in Review, and the model’s run is saved as a routine from the window and as a file',
  { tags: 'long' },
  async () => {
    shop.routes['/'] = home('Sales');
    const drifted = await cli.run(['task', 'run', 'Count', '--profile', 'p1']);
    expect(drifted.stdout).toContain('belay routine accept');
    const { repairs } = await cli.ok(['routine', 'repairs']);
    await ui.go('Review');
    await shown('Was: Click the link "Orders"');
    await expectAccessible(ui);
    await ui.button(/^Accept/).click();
    await ui.row(/ana/).click();
    await ui.button(/^Save as routine/).click();
    await ui.field('Name').waitFor();
    await ui.button(/^Save routine/).click();
    await ui.heading('Count (routine)').waitFor();

    await cli.ok(['routine', 'save', repairs[0].run_id, 'Count.json']);
    expect(readFileSync(join(cli.cwd, 'Count.json'), 'utf8')).not.toMatch(/\bana\b|p1/);
    orders = 8;
    const { stdout } = await cli.run(['run', 'Count.json', '--profile', 'p1']);
    expect(stdout).toMatch(/8 \(was 3\)[^]*1 changed since the last batch; \$[\d.]+ of model cost saved/);
  },
);

test('schedules made in the window and on the command line show in both', async () => {
  const { schedule } = await cli.ok(['schedule', 'add', 'Count', '0 6 1 1 *', '--profile', 'p1']);
  expect((await cli.ok(['schedule', 'off', schedule.id])).schedule.next).toEqual([]);
  await ui.go('Tasks');
  await ui.tab('Schedules').click();
  await ui.button(/^New schedule/).click();
  await ui.field('When').fill('weekdays at 7:30');
  await ui.field('Timezone').fill('Europe/Berlin');
  await ui.button('Choose all 1').click();
  await shown(/Next: .*07:30/);
  await ui.button(/^Schedule for 1 account/).click();
  await ui.row(/weekdays at 7:30/).click();
  await shown('To come');
  await expectAccessible(ui);
  await cli.ok(['schedule', 'move', schedule.id, '0 6 2 1 *']);
  await ui.row(/0 6 2 1/).waitFor();
  await cli.ok(['schedule', 'remove', schedule.id]);
  await ui.row(/0 6 2 1/).waitFor({ state: 'detached' });
  await ui.button('Change the time of Count').click();
  await ui.field('When').fill('weekdays at 9');
  await shown(/Next: .*09:00/);
  await ui.button(/^Save/).click();
  await ui.row(/weekdays at 9/).waitFor();
  expect((await cli.run(['schedule', 'list'])).stdout).toMatch(
    /^\S+ +Count: weekdays at 9 \(Europe\/Berlin\)[^]*as now/,
  );
});
