import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startGeminiFake } from '../../electron/practice/model/gemini';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { practiceScript } from '../../electron/practice/script';
import { PRACTICE_HOST, startPracticeSite } from '../../electron/practice/site';
import { LAYOUT } from '../../electron/practice/site/layout';
import { SPEND_CHECK } from '../../electron/practice/tasks';
import { launchConsole } from '../support/console';
import { expectAccessible, expectNoProblems } from '../support/console-checks';

const ACCOUNTS = Number(process.env.BELAY_DAY_ACCOUNTS ?? 20);
/** For a step that goes through every account. */
const FOR_ALL = { timeout: 60_000 + ACCOUNTS * 20_000 };
const ACCOUNT_NAME = { x: 385, y: 32 };

const labels = Array.from({ length: ACCOUNTS }, (_, index) => `ads-us-${String(index + 1).padStart(2, '0')}`);
const expiring = [labels[1], labels[3]];
/** Its row of the table has a neighbour's username. */
const wrong = labels[2];
const behindWeakProxy = labels.slice(-2);

let folder, site, steadyProxy, weakProxy, model, ui, proxyDied;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'belay-day-'));
  site = await startPracticeSite();
  const exit = { username: 'exit', password: 'proxy-Pass-77', country: 'US', resolve: site.resolve };
  steadyProxy = await startPracticeProxy({ ...exit, protocol: 'http', ip: '198.51.100.7' });
  weakProxy = await startPracticeProxy({ ...exit, protocol: 'socks5', ip: '198.51.100.8' });
  const script = practiceScript(site);
  model = await startGeminiFake(async (turn) => {
    await (proxyDied ??= weakProxy.stop());
    return script(turn);
  });
  ui = await launchConsole(join(folder, 'data'));
});

afterEach((context) => expectNoProblems(ui, context));

afterAll(async () => {
  await ui?.close();
  await Promise.all([site, steadyProxy, weakProxy, model].map((server) => server?.close()));
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

function accountsTable() {
  const rows = labels.map((label) => ({
    Name: label.replace('ads', 'profile'),
    Proxy: (behindWeakProxy.includes(label) ? weakProxy : steadyProxy).url,
    Region: 'US',
    Site: 'larkspur',
    Account: label,
    Username: label === wrong ? labels[0] : label,
    Password: site.password,
    TOTP: label === site.twoStep.username ? site.twoStep.secret : '',
  }));
  return `\uFEFF${Papa.unparse(rows, { delimiter: ';' })}`;
}

const addressIs = (path) =>
  expect.poll(() => ui.field('Address').inputValue(), { timeout: 60_000 }).toBe(site.url + path);

/** The live view shows more than one colour. */
const pageIsDrawn = () =>
  ui.page.waitForFunction(() => {
    const canvas = document.querySelector('canvas');
    const copy = new OffscreenCanvas(64, 64).getContext('2d');
    if (canvas) copy.drawImage(canvas, 0, 0, 64, 64);
    return new Set(new Uint32Array(copy.getImageData(0, 0, 64, 64).data.buffer)).size > 2;
  });

/** Walks the inbox with J until the heading shows. */
async function reachIncident(title) {
  const heading = ui.heading(title);
  const incidents = ui.page.getByRole('grid', { name: 'Incidents' });
  await incidents.waitFor();
  await ui.press('Home');
  for (let step = 0; step < 5 && !(await heading.isVisible()); step++) await ui.press('j');
  await heading.waitFor();
  return heading;
}

// Each test goes on from where the one before it ended.
describe(`an operator’s day with ${ACCOUNTS} accounts`, { tags: 'long', timeout: FOR_ALL.timeout + 120_000 }, () => {
  test('a spreadsheet brings in the accounts and their new site', async () => {
    await ui.fill({ Passphrase: 'a test passphrase', 'Confirm passphrase': 'a test passphrase' });
    await ui.press('Enter');
    await ui.button(/^I have saved it/).click();
    await ui.fill({ 'Gemini API key': 'key-of-the-test' });
    await ui.button('Save the Gemini API key').click();
    await ui.go('Settings');
    await ui.fill({ 'Echo service': ECHO_URL, 'Gemini base URL': model.url });
    await ui.press('Enter');

    const path = join(folder, 'accounts.csv');
    writeFileSync(path, accountsTable());
    await ui.chooseFile(path);
    await ui.go('Profiles');
    await ui.button('Import a table').click();
    await ui.button('Choose a file').click();
    await ui.button('Add the site').click();
    await ui.fill({ 'Home address': `${site.url}/dashboard` });
    await ui.button('Save site').click();
    await ui.button(`Import ${ACCOUNTS} rows`).click();
    await ui.shown('larkspur has not been taught');
    await expectAccessible(ui);
  });

  test('the site is taught by pointing at the name and confirming one list', async () => {
    await ui.button('Teach the site').click();
    await ui.button('Open the site').click({ trial: true });
    await expectAccessible(ui);
    await ui.button('Open the site').click();
    await ui.button('Sign in from the vault').click({ timeout: 60_000 });
    await addressIs('/dashboard');
    await ui.button('Point at the account name').click();
    await ui.button('Choose the account name on the page').waitFor();
    await ui.clickOnPage(ACCOUNT_NAME);
    await ui.shown('This is the expected account.');
    await expectAccessible(ui);
    await ui.clickOnPage(LAYOUT.dashboard.refresh);
    await ui.shown('POST /api/report');

    await ui.button('Confirm and save').click();
    await ui.row(/api\/report .* A click on the button .Refresh/).waitFor();
    expect(await ui.field(`POST ${site.url}/api/report range=today`).inputValue()).toBe('read');
    await expectAccessible(ui);
    await ui.button('Save site').click();
    await ui.button(`Edit the rule for POST ${site.url}/api/report range=today`).waitFor({ timeout: 60_000 });
    await ui.shown('#account-name');
    await expectAccessible(ui);
  });

  test('the queue signs every profile in, and a neighbour’s name cannot be confirmed with the rest', async () => {
    await ui.button('Sign in next').click();
    await ui.heading(`${labels[1]} on larkspur`).waitFor({ timeout: 60_000 });
    await addressIs('/login');
    await pageIsDrawn();
    await expectAccessible(ui);
    await ui.button('Sign in all from the vault').click();
    await ui.heading('The queue is done').waitFor(FOR_ALL);
    await ui.shown(`${ACCOUNTS - 1} signed in, 1 under another name, 0 skipped.`);

    await ui.button('Confirm 1 name').click();
    await ui.shown(`This name belongs to ${labels[0]}`);
    await ui.press('ControlOrMeta+a');
    expect(await ui.button('Confirm 0 names').isDisabled()).toBe(true);
    await expectAccessible(ui);
    await ui.row(new RegExp(wrong)).click();
    expect(await ui.button('Confirm').isDisabled()).toBe(true);
    await expectAccessible(ui);
    await ui.press('Escape');
  });

  test('a dead proxy, two expired sign-ins and a wrong account stop only their own runs', async () => {
    for (const label of expiring) site.expire(label);
    await ui.press('ControlOrMeta+n');
    await ui.fill({ Name: 'Spend', Goal: SPEND_CHECK.task_goal, 'Allowed domains': PRACTICE_HOST });
    for (const [index, [name, type]] of Object.entries(SPEND_CHECK.output).entries()) {
      await ui.button('Add a value').click();
      await ui.field(`Name of value ${index + 1}`).fill(name);
      await ui.field(`Type of value ${index + 1}`).selectOption(type);
    }
    await ui.button('Save and run').click();
    await ui.button(`Choose all ${ACCOUNTS}`).click();
    await ui.button(`Run on ${ACCOUNTS} accounts`).click();
    await ui.page.getByText(`${ACCOUNTS - 5} succeeded`).waitFor(FOR_ALL);
    await ui.page.getByText('5 in review').waitFor(FOR_ALL);
  });

  test('the inbox is cleared by keyboard alone', async () => {
    await ui.press('ControlOrMeta+1');
    await weakProxy.start();
    const proxyDown = await reachIncident(/^Proxy down on/);
    await expectAccessible(ui);
    await ui.press('Shift+R');
    await proxyDown.waitFor({ state: 'detached' });

    for (const label of expiring) {
      const signedOut = await reachIncident(`Signed out on ${label}`);
      await ui.press('n');
      await signedOut.waitFor({ state: 'detached', timeout: 90_000 });
    }

    await reachIncident(`Wrong account on ${wrong}`);
    await ui.press('n');
    await ui.page.getByLabel('Keyboard input to the page').waitFor({ timeout: 60_000 });
    await addressIs('/dashboard');
    await ui.press('F6');
    await ui.page.keyboard.type(`${site.url}/logout\n`);
    await addressIs('/login');
    await ui.button(/^Sign in · /).waitFor();
    await pageIsDrawn();
    for (const text of [wrong, site.password]) {
      await ui.press('Tab');
      await ui.page.keyboard.type(text);
    }
    await ui.press('Enter');
    await addressIs('/dashboard');
    await ui.command('Resume the run');
    await ui.page.getByText('Succeeded').first().waitFor({ timeout: 90_000 });
    await ui.press('ControlOrMeta+1');
    await ui.heading('No run is stopped').waitFor();
  });

  test('the export has the right figures for every account', async () => {
    const path = join(folder, 'results.csv');
    await ui.app.evaluate(({ dialog }, filePath) => void (dialog.showSaveDialog = async () => ({ filePath })), path);
    await ui.go('Tasks');
    await ui.tab(/^Batches/).click();
    await ui.row(/Spend/).click();
    await ui.page.getByText(`${ACCOUNTS} succeeded`).waitFor({ timeout: 90_000 });
    await ui.button('Export CSV').click();
    await ui.shown(`Exported ${ACCOUNTS} rows.`);

    const { data } = Papa.parse(readFileSync(path, 'utf8'), {
      header: true,
      skipEmptyLines: true,
      dynamicTyping: true,
    });
    const exported = data.map((row) => [row.account_label, row.status, row.spend, row['output.status']]);
    expect(exported).toEqual(labels.map((label) => [label, 'succeeded', ...Object.values(site.valuesOf(label))]));
    expect(site.writes).toEqual([]);
    expect(
      site.requests.filter(({ remotePort }) => ![steadyProxy, weakProxy].some((proxy) => proxy.carried(remotePort))),
    ).toEqual([]);
    expect(model.rejected).toEqual([]);
  });

  test('a taught answer can be changed and brought back, and a sign-in can be given a second account', async () => {
    await ui.go('Profiles');
    await ui.row(new RegExp(`${labels[0]} `)).click();
    await ui.button('More for this profile').click();
    await ui.page.getByText('Set up an account switcher').click();
    await ui.fill({ 'Label 2': 'ads-us-901', 'Entry URL 2': `${site.url}/dashboard?as=901` });
    await ui.button('Save accounts').click();
    await ui.alerted('an entry URL of its own');
    await ui.fill({ 'Entry URL 1': `${site.url}/dashboard?as=01` });
    await expectAccessible(ui);
    await ui.button('Save accounts').click();
    await ui.row(/ads-us-901 profile-us-01/).waitFor();

    await ui.tab('Sites').click();
    await ui.button(/^Edit the rule/).click();
    await ui.field('It is').selectOption('submit_form');
    await expectAccessible(ui);
    await ui.button('Save rule').click();
    const rule = (answer) => ui.page.getByRole('listitem').filter({ hasText: answer }).waitFor();
    await rule('A write');
    await ui.button('Undo').last().click();
    await rule('A read');
    expect(await ui.button(/^Edit the rule/).count()).toBe(1);
  });
});
