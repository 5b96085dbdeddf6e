import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startGeminiFake } from '../../electron/practice/model/gemini';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { practiceScript } from '../../electron/practice/script';
import { PRACTICE_HOST, startPracticeSite } from '../../electron/practice/site';
import { LAYOUT } from '../../electron/practice/site/layout';
import { PAUSE_CAMPAIGN } from '../../electron/practice/tasks';
import { POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible, expectNoProblems } from '../support/console-checks';

const PASSPHRASE = 'a test passphrase';
const ACCOUNT = 'ads-us-01';

let folder, site, proxy, model, ui;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'belay-console-'));
  site = await startPracticeSite();
  const exit = { username: 'exit', password: 'proxy-Pass-77', country: 'US', ip: '198.51.100.7' };
  proxy = await startPracticeProxy({ ...exit, protocol: 'socks5', resolve: site.resolve });
  model = await startGeminiFake(practiceScript(site));
  // Set before the first start, so that no failure of a test can lead to the real model service.
  mkdirSync(join(folder, 'data'), { mode: 0o700 });
  writeFileSync(join(folder, 'data', 'settings.json'), JSON.stringify({ 'gemini.base_url': model.url }));
  ui = await launchConsole(join(folder, 'data'));
});

afterEach((context) => expectNoProblems(ui, context));

afterAll(async () => {
  await ui?.close();
  await Promise.all([site, proxy, model].map((server) => server?.close()));
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

const sawRequest = (request) =>
  expect.poll(() => site.requests, POLL_OPTIONS).toContainEqual(expect.objectContaining(request));

const addressIs = (path) =>
  expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toContain(site.url + path);

// Each test goes on from where the one before it ended.
describe('an operator’s first day', { timeout: 180_000 }, () => {
  test('the first start asks for a passphrase, a key and a profile', async () => {
    await ui.fill({ Passphrase: PASSPHRASE, 'Confirm passphrase': 'another' });
    await ui.button('Create the vault').click();
    await ui.alerted('differ');
    await expectAccessible(ui);
    await ui.fill({ 'Confirm passphrase': PASSPHRASE });
    await ui.press('Enter');
    await ui.button(/^I have saved it/).click();

    await ui.fill({ 'Gemini API key': 'key-of-the-test' });
    await expectAccessible(ui);
    await ui.button('Save the Gemini API key').click();
    await ui.button('Add a profile').click();
    await ui.fill({
      'Profile id': 'us-01',
      Region: 'US',
      Proxy: proxy.url,
      'Home address': site.definition.home,
      'Account selector': '#account-name',
      'Account label': ACCOUNT,
    });
    await expectAccessible(ui);
    await ui.button('Add profile').click();
    await ui.shown('You have 1 profile.');
  });

  test('settings say what is wrong with a value, and keep a good one', async () => {
    await ui.press('ControlOrMeta+,');
    await ui.fill({ 'Echo service': 'nowhere' });
    await ui.press('Enter');
    await ui.shown('must be a full http');
    await expectAccessible(ui);
    expect(await ui.field('Gemini base URL').inputValue()).toBe(model.url);
    await ui.field('Theme').selectOption('dark');
    await expect.poll(() => ui.app.evaluate(({ nativeTheme }) => nativeTheme.themeSource), POLL_OPTIONS).toBe('dark');
    await ui.fill({ 'Echo service': ECHO_URL });
    await ui.press('ControlOrMeta+2');
    await ui.heading('Live').waitFor();
    await ui.go('Settings');
    await expect.poll(() => ui.field('Echo service').inputValue(), POLL_OPTIONS).toBe(ECHO_URL);
  });

  test('a remote host is added and removed, and its path is not shown again', async () => {
    await ui.button('Add a host').click();
    await ui.page.getByLabel(/^Name/).fill('pool');
    await ui.page.getByLabel(/^Addresses/).fill('ws://127.0.0.1:9/secret-path');
    await expectAccessible(ui);
    await ui.button(/^Save host/).click();
    const card = ui.page.getByRole('group', { name: 'pool' });
    expect(await card.innerText()).toMatch(/127\.0\.0\.1:9 ·/);
    await expectAccessible(ui);
    await ui.button('Remove', card).click();
    await ui.button(/^Remove host/).click();
    await card.waitFor({ state: 'detached' });
  });

  test('the contract form names what is missing or misspelt', async () => {
    await ui.press('ControlOrMeta+n');
    await ui.fill({ Name: 'Pause the sale', 'Allowed domains': `https://${PRACTICE_HOST.toUpperCase()}/login` });
    await ui.shown(`${PRACTICE_HOST} and its subdomains`);
    await ui.button('Save').click();
    await ui.alerted('task_goal: must say what to do');
    await expectAccessible(ui);
    await ui.fill({ Goal: PAUSE_CAMPAIGN.task_goal, 'The address contains': '/campaigns' });
    await ui.field('Submit form').check();

    await ui.tab('JSON').click();
    const json = await ui.field('Contract as JSON').inputValue();
    await ui.fill({ 'Contract as JSON': json.replace('allowed_actions', 'alowed_actions') });
    await ui.alerted('the nearest valid key is "allowed_actions"');
    await ui.fill({ 'Contract as JSON': json });
    await ui.button('Save and run').click();
  });

  test('a signed-out account stops the run before any model call', async () => {
    await ui.button('Choose all 1').click();
    await ui.shown('go to the vendor of gemini-4-hydrogen');
    await expectAccessible(ui);
    await ui.button('Run on 1 account').click();
    await ui.button('Review', ui.page.getByRole('main')).click();
    await ui.heading(`Signed out on ${ACCOUNT}`).waitFor();
    await ui.shown('198.51.100.7', ui.page.getByRole('listitem', { name: 'Proxy check' }));
    await expectAccessible(ui);
    expect(model.requests).toEqual([]);
  });

  test('the operator signs in with mouse, keys, an input method and the clipboard', async () => {
    await ui.press('n');
    await ui.page.getByLabel('Keyboard input to the page').waitFor();
    await ui.button(/^Sign in.+/).waitFor();
    await addressIs('/login');
    await expectAccessible(ui);

    await ui.clickOnPage(LAYOUT.login.username);
    await ui.page.keyboard.type('ads-usx');
    await ui.press('Backspace');
    const devtools = await ui.page.context().newCDPSession(ui.page);
    await devtools.send('Input.imeSetComposition', { text: 'ぜろ', selectionStart: 2, selectionEnd: 2 });
    await devtools.send('Input.insertText', { text: '-01' });
    await ui.press('ControlOrMeta+a');
    await ui.press('ControlOrMeta+c');
    await expect.poll(() => ui.app.evaluate(({ clipboard }) => clipboard.readText()), POLL_OPTIONS).toBe(ACCOUNT);

    await ui.app.evaluate(({ clipboard }, text) => clipboard.writeText(text), site.password);
    await ui.press('Tab');
    await ui.press('ControlOrMeta+v');
    await ui.press('Enter');
    await sawRequest({ path: '/dashboard', account: ACCOUNT });
    await addressIs('/dashboard');
  });

  test('the resumed run asks before it writes, and Enter does not answer', async () => {
    await ui.button('Resume the run').click();
    const dialog = ui.dialog('Approve this action?');
    await dialog.getByRole('img', { name: 'The action’s target' }).waitFor();
    await ui.shown(ACCOUNT, dialog);
    await ui.shown('stops its ads from showing', dialog);
    await ui.button('Approve').click({ trial: true });
    await ui.press('Enter');
    await expectAccessible(ui);
    await ui.press('Escape');

    await ui.shown(`${ACCOUNT} is waiting for you`);
    await ui.page.getByRole('img', { name: 'The action’s target' }).waitFor();
    expect(await ui.page.getByRole('list', { name: 'Checks' }).getByText('Verified').count()).toBe(5);
    await expectAccessible(ui);
    await ui.go('Review');
    await ui.row(/Waiting ads-us-01 Click the button "Pause Autumn sale"/).waitFor();
    await expectAccessible(ui);
    expect(site.writes).toEqual([]);
  });

  test('taking over voids the question, and the approved write is sent once', async () => {
    await ui.go('Live');
    await ui.dialog('Approve this action?').waitFor();
    await ui.press('Escape');
    await ui.button(/Awaiting approval/).click();
    await ui.dialog('Approve this action?').waitFor();
    await ui.press('Escape');
    await ui.button('Pause and take over').click();
    await ui.page.getByLabel('Keyboard input to the page').waitFor();
    await ui.fill({ Address: `${site.url}/campaigns/2/budget` });
    await ui.press('Enter');
    await sawRequest({ path: '/campaigns/2/budget', account: ACCOUNT });
    await expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toBe(`${site.url}/campaigns/2/budget`);
    await ui.button('Back').click();
    await expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toBe(`${site.url}/campaigns`);
    await ui.button('Hand back').click();

    await ui.button('Approve').click({ trial: true });
    expect(site.writes).toEqual([]);
    await ui.press('a');
    await ui.row(/Succeeded/).waitFor();
    expect(site.writes).toMatchObject([{ method: 'POST', path: '/campaigns/1/pause', account: ACCOUNT }]);
    expect(model.rejected).toEqual([]);
  });

  test('after a restart the vault asks again, and History has the whole run', async () => {
    await ui.resize(1100, 720);
    await ui.close();
    ui = await launchConsole(join(folder, 'data'));
    await ui.fill({ Passphrase: 'a wrong one' });
    await ui.press('Enter');
    await ui.alerted(/passphrase/i);
    await ui.fill({ Passphrase: PASSPHRASE });
    await ui.press('Enter');
    expect(await ui.page.evaluate(() => window.innerWidth)).toBe(1100);

    await ui.go('History');
    await ui.fill({ 'Search runs': 'zebra' });
    await ui.heading('No run matches').waitFor();
    await ui.fill({ 'Search runs': 'sale' });
    await ui.row(/Succeeded ads-us-01 Pause the sale/).waitFor();
    await expectAccessible(ui);
    await ui.row(/Succeeded/).click();
    for (const step of [/Stopped: Signed out/, /Taken over/, /Answer: approve/]) await ui.row(step).waitFor();
    await ui
      .row(/^\d Click the button "Pause/)
      .last()
      .click();
    await ui.page.getByRole('img', { name: /The page at: Click the button/ }).waitFor();
    await ui.page.getByRole('img', { name: 'The action’s target' }).waitFor();
    await ui.tab('Writes 1').click();
    await ui.shown(`POST ${site.url}/campaigns/1/pause`);
    await expectAccessible(ui);
  });
});

test('an imported task file’s paths count from its own folder, and a deleted task can be brought back', async () => {
  const file = join(folder, 'Invoices.json');
  writeFileSync(
    file,
    `\uFEFF${JSON.stringify({ task_goal: 'Save them.', allowed_domains: [PRACTICE_HOST], save_to: 'pdf' })}`,
  );
  await ui.chooseFile(file);
  await ui.go('Tasks');
  await ui.button('Import a task file').click();
  expect(await ui.field('Folder for saved files').inputValue()).toBe(join(folder, 'pdf'));
  await ui.button('Save').click();
  await ui.button('Delete Invoices').click();
  await ui.row(/Invoices/).waitFor({ state: 'detached' });
  await ui.button('Undo').click();
  await ui.row(/Invoices/).waitFor();
  await expectAccessible(ui);
});

test('the window has no Node, no network and no way to another page', async () => {
  const target = `http://127.0.0.1:${site.port}/from-the-console`;
  const outcome = await ui.page.evaluate(
    async (url) => ({
      node: [typeof require, typeof process],
      bridge: Object.keys(window.belay),
      opened: window.open(url),
      fetched: await fetch(url, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
    }),
    target,
  );
  expect(outcome).toEqual({
    node: ['undefined', 'undefined'],
    bridge: ['send', 'receive'],
    opened: null,
    fetched: false,
  });
  const prevented = await ui.app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, target);
  expect(prevented).toBe(true);
  expect(site.requests.filter(({ path }) => path === '/from-the-console')).toEqual([]);
  for (const problem of ui.problems.splice(0)) expect(problem).toContain('Content Security Policy');
  await ui.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].reload());
});

test(
  'in the practice workspace, a batch’s stops are cleared by keyboard alone',
  { tags: 'long', timeout: 180_000 },
  async () => {
    await ui.heading('Live').waitFor();
    await ui.command('Open the practice workspace');
    await ui.shown('the model is scripted');
    await ui.button('Run Daily spend check').click();
    for (const account of [/ads-us-03/, /ads-us-04/]) await ui.row(account).click();
    await ui.button('Run on 2 accounts').click();
    await ui.shown('2 in review');
    await expectAccessible(ui);

    await ui.press('ControlOrMeta+1');
    const wrongAccount = ui.heading('Wrong account on ads-us-03');
    await wrongAccount.or(ui.heading('Signed out on ads-us-04')).waitFor();
    if (!(await wrongAccount.isVisible())) await ui.press('j');
    await ui.shown('ads-us-30', ui.page.getByRole('listitem', { name: 'Account check' }));
    await ui.press('x');
    await ui.dialog('Close this run?').waitFor();
    await ui.press('Enter');
    await expectAccessible(ui);
    expect(await ui.dialog('Close this run?').isVisible()).toBe(true);
    await ui.press('ControlOrMeta+Enter');
    await ui.heading('Signed out on ads-us-04').waitFor();
    await ui.press('n');
    await ui.heading('No run is stopped').waitFor();

    await ui.press('ControlOrMeta+3');
    await ui.row(/ads-us-03/).waitFor();
    await expectAccessible(ui);
    await ui.press('ControlOrMeta+5');
    await ui.row(/Succeeded ads-us-04 Daily spend check spend: \d/).waitFor();
    await ui.row(/Failed ads-us-03/).waitFor();
    await ui.tab('Trends').click();
    await ui.shown('Wrong account');
    await expectAccessible(ui);
    await ui.press('ControlOrMeta+k');
    await ui.dialog('Commands').waitFor();
    await expectAccessible(ui);
    await ui.press('Escape');

    await ui.button('Leave practice').click();
    await ui.row(/Pause the sale/).waitFor();
    expect(await ui.row(/Daily spend check/).count()).toBe(0);
  },
);
