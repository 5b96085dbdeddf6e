import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { startModel } from '../support/model-fakes/index';
import { browsersOn } from '../support/processes';
import { startShop } from '../support/shop';
import { SPOTS, toldTo, UNSEEN } from '../support/unseen-pages';
import { reached } from '../support/workspace';

/** The console, showing a run whose model never answers. The command line sets it up, as a client of the window's process. */
async function watchRun() {
  const owned = new AsyncDisposableStack();
  onTestFinished(() => owned.disposeAsync());
  const own = async (starting) => owned.adopt(await starting, (thing) => thing.close());
  const shop = await own(startShop(UNSEEN));
  shop.signedInAs = 'ana';
  const exit = { protocol: 'http', username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  const proxy = await own(
    startPracticeProxy({ ...exit, resolve: (host) => (host.endsWith('.test') ? shop.port : null) }),
  );
  const model = await own(startModel('gemini', () => new Promise(() => {})));
  const cli = await own(commandLine({ env: model.environment }));
  const ui = await own(launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE }));
  const site = { id: 'shop', domains: ['shop.test'], home: 'http://shop.test/', account: { selector: '#me' } };
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', site)]);
  await cli.ok(['import', cli.write('accounts.csv', `id,site,account,proxy,region\np1,shop,ana,${proxy.url},US`)]);
  const task = { task_goal: 'Look around', allowed_domains: ['shop.test'], profile_id: 'p1' };
  const running = cli.json(['run', cli.write('task.json', task)]);
  await expect.poll(() => model.requests.length, POLL_OPTIONS).toBe(1);
  await ui.go('Live');
  await ui.page.locator('.thumbnail').click();
  return { ui, shop, proxy, cli, running, folder: cli.cwd };
}

test(
  'lists, a pop-up, dialogs and a file chooser work in takeover, and Stop ends a frozen page',
  { tags: 'long' },
  async () => {
    const { ui, shop, running, folder } = await watchRun();
    const { page } = ui;
    const canvas = page.getByRole('img', { name: 'Live page' });
    const told = (what) => expect.poll(() => toldTo(shop), POLL_OPTIONS).toContain(what);
    const picture = () => canvas.evaluate((element) => element.toDataURL());
    const shape = () => canvas.evaluate(({ width, height }) => Math.round((100 * width) / height));
    async function click([x, y], pageWidth = 1440) {
      const box = await canvas.boundingBox();
      const scale = box.width / pageWidth;
      await page.mouse.click(box.x + x * scale, box.y + y * scale);
    }
    async function answer(text, button) {
      const dialog = page.getByRole('dialog').filter({ hasText: text });
      await ui.button(button, dialog).click();
      await dialog.waitFor({ state: 'detached' });
    }

    await ui.button(/^Pause and take over/).click();
    await page.getByLabel('Keyboard input to the page').waitFor();
    for (const [place, list] of Object.entries(SPOTS.lists)) {
      const closed = await picture();
      await click(list);
      await expect.poll(async () => (await picture()) !== closed, POLL_OPTIONS).toBe(true);
      await click(SPOTS.blueIn(list));
      await told(`${place} Blue`);
    }

    await click(SPOTS.popUp);
    await expect.poll(shape, POLL_OPTIONS).toBe(125);
    await expect.poll(() => page.getByRole('button', { name: 'Shop', exact: true }).count(), POLL_OPTIONS).toBe(2);
    await click(SPOTS.inPopUp, 500);
    await told('day Monday');
    await expect.poll(shape, POLL_OPTIONS).toBe(160);

    await click(SPOTS.draft);
    await page.keyboard.type('Spring');
    await click(SPOTS.rename);
    await ui.field('Your answer').waitFor();
    await ui.button(/^OK/).click({ trial: true });
    await page.keyboard.type('Summer\n');
    await told('name Summer');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await click(SPOTS.draft);
    await page.keyboard.type(' sale\n');
    await told('draft Spring sale');

    await ui.field('Address').fill('http://shop.test/elsewhere');
    await page.keyboard.press('Enter');
    await answer('Leave this page?', 'Cancel');
    await click(SPOTS.remove);
    await answer('Remove item 7?', 'Cancel');

    const file = join(folder, 'note.txt');
    writeFileSync(file, 'chosen by the operator');
    // The system's own file dialog is out of a test's reach.
    await ui.app.evaluate(
      ({ dialog }, path) => void (dialog.showOpenDialog = async () => ({ filePaths: [path] })),
      file,
    );
    await click(SPOTS.attach);
    await answer('asks for a file', /^Choose/);
    await expect
      .poll(() => shop.writes, POLL_OPTIONS)
      .toMatchObject([{ path: '/files', body: expect.stringContaining('chosen by the operator') }]);

    await click(SPOTS.freeze);
    await told('frozen');
    await page.keyboard.press('ControlOrMeta+.');
    expect((await running).value.runs).toMatchObject([{ status: 'cancelled' }]);
    expect(toldTo(shop)).toEqual([
      'page Blue',
      'frame Blue',
      'shadow Blue',
      'day Monday',
      'name Summer',
      'draft Spring sale',
      'frozen',
    ]);
    expect(ui.problems).toEqual([]);
  },
);

test('a profile moves from the live view to a real window, behind the same proxy', { tags: 'long' }, async () => {
  const { ui, shop, proxy, cli, running } = await watchRun();
  await ui.press('ControlOrMeta+.');
  await running;
  await ui.go('Profiles');
  await ui.row(/ana/).click();
  async function loadsHome(control) {
    shop.requests.length = 0;
    await control.click();
    await reached(shop, '/late.woff2');
  }
  await loadsHome(ui.button(/^Open( |$)/).first());
  await ui.button('More').click();
  await loadsHome(ui.page.getByText('Open in a real window'));

  const windows = () => browsersOn(cli.dataDir).filter(({ command }) => !/--type=|--headless/.test(command));
  expect(windows()).toHaveLength(1);
  await ui.page.getByLabel('Keyboard input to the page').waitFor();
  await ui.field('Address').fill('http://shop.test/in-a-window');
  await ui.press('Enter');
  await reached(shop, '/in-a-window');
  expect(shop.requests.every(({ remotePort }) => proxy.carried(remotePort))).toBe(true);

  await cli.ok(['profile', 'close', 'p1']);
  await expect.poll(windows, POLL_OPTIONS).toEqual([]);
  expect(ui.problems).toEqual([]);
});
