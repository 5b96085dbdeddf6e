/** @module-tag long */
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { listenOnLoopback } from '../../electron/practice/loopback';
import { click, finish, startGeminiFake } from '../../electron/practice/model/gemini';
import { ECHO_URL, startPracticeProxy } from '../../electron/practice/proxy';
import { commandLine, PASSPHRASE, POLL_OPTIONS } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible, expectNoProblems } from '../support/console-checks';

const HOST = 'desk.fixture.test';
const CONTROLS = {
  colour: `<select onchange="tell('colour', value)"><option>Red<option>Green<option>Blue</select>`,
  remove: `<button onclick="tell('remove', confirm('Remove item 7?'))">Item 7</button>`,
  rename: `<button onclick="tell('rename', prompt('New name?', 'Old'))">Name</button>`,
  attach: `<button onclick="pick()">Attach</button>`,
  popup: `<button onclick="window.open('/popup')">Partner</button>`,
  figures: `<button onclick="fetch('/rpc', { method: 'POST', body: 'figures' })">Figures</button>`,
  note: `<form method="post" action="/notes"><button>Add the note</button></form>`,
};
const PAGES = {
  '/': `<!doctype html><html lang="en"><title>Desk</title>
    <style>body { margin: 0; height: 3000px } select, button { display: block; width: 400px; height: 80px }</style>
    ${Object.values(CONTROLS).join('')}<p id="who">desk-user</p>
    <script>
      const tell = (name, value) => fetch('/told?' + name + '=' + value);
      function pick() {
        const input = Object.assign(document.createElement('input'), { type: 'file' });
        input.onchange = async () => tell('file', await input.files[0].text());
        input.click();
      }
      onmessage = ({ data }) => tell('message', data);
      addEventListener('scroll', () => tell('scrolled', 'yes'), { once: true });
    </script>`,
  '/popup': `<!doctype html><title>Partner page</title>
    <button style="position: fixed; inset: 0; width: 100%" onclick="opener.postMessage('agreed'); window.close()">Agree</button>`,
};
const placeOf = (control) => ({ x: 200, y: 40 + 80 * Object.keys(CONTROLS).indexOf(control) });

const seen = [];
const sawRequest = (line) => expect.poll(() => seen, POLL_OPTIONS).toContain(line);
let cli, site, proxy, model, ui;
let modelRefuses = false;

async function answer(request, response) {
  const { method, url, headers } = request;
  await text(request);
  seen.push([method, url, headers.authorization].filter(Boolean).join(' '));
  if (url === '/private' && !headers.authorization)
    response.writeHead(401, { 'www-authenticate': 'Basic realm="desk"' });
  else response.writeHead(url === '/notes' ? 500 : 200, { 'content-type': 'text/html' });
  response.end(PAGES[url] ?? 'Fine');
}

/** Clicks the control that the goal names, once. */
function script({ goal, index }) {
  if (modelRefuses) return { status: 403, body: { error: { message: 'This key is switched off.' } } };
  const { x, y } = placeOf(/^Use (\w+)/.exec(goal)?.[1]);
  const clicks = index === 0 && y > 0 && !goal.includes('Already done');
  return { calls: [clicks ? click(x, y) : finish('done', 'Finished.')] };
}

beforeAll(async () => {
  site = await listenOnLoopback(createServer(answer));
  const resolve = (host) => (host === HOST ? site.port : null);
  proxy = await startPracticeProxy({ protocol: 'http', country: 'US', ip: '198.51.100.7', resolve });
  model = await startGeminiFake(script);
  cli = commandLine();
  ui = await launchConsole(cli.dataDir, {
    BELAY_PASSPHRASE: PASSPHRASE,
    GEMINI_API_KEY: 'key-of-the-test',
    GOOGLE_GEMINI_BASE_URL: model.url,
  });
  const definition = { id: 'desk', domains: [HOST], home: `http://${HOST}/`, account: { selector: '#who' } };
  const rows = ['one', 'two'].map((id) => `${id},desk,desk-${id},desk-user,${proxy.url},US`);
  await cli.ok(['config', 'set', 'egress.url', ECHO_URL]);
  await cli.ok(['site', 'add', cli.write('site.json', definition)]);
  await cli.ok(['import', cli.write('accounts.csv', ['id,site,account,identity,proxy,region', ...rows].join('\n'))]);
});

afterEach((context) => expectNoProblems(ui, context));

afterAll(async () => {
  await ui?.close();
  await Promise.all([cli?.close(), site?.stop(), proxy?.close(), model?.close()]);
});

/** Imports a task whose goal has one input, and runs it. */
async function run(name, control, accounts, more = {}) {
  const contract = { task_goal: 'Use {{control}}.', allowed_domains: [HOST], success: { text_visible: 'desk-user' } };
  await ui.chooseFile(join(cli.cwd, cli.write(`${name}.json`, { ...contract, ...more })));
  await ui.go('Tasks');
  await ui.button('Import a task file').click();
  await ui.button('Save and run').click();
  for (const account of accounts) await ui.row(new RegExp(account)).click();
  await ui.fill({ control });
  await ui.button(/^Run on/).click();
}

describe('a stopped or waiting run', { timeout: 180_000 }, () => {
  test('holds an unknown request until it is called a read', async () => {
    await run('Figures', 'figures', ['desk-one']);
    await ui.shown(`POST http://${HOST}/rpc`, ui.dialog('What does this request do?'));
    await ui.button('It only reads').click({ trial: true });
    await expectAccessible(ui);
    expect(seen).not.toContain('POST /rpc');
    await ui.press('r');
    await ui.row(/Succeeded/).waitFor();
    expect(seen).toContain('POST /rpc');
  });

  test('goes on once its write in doubt is settled, and does not send it again', async () => {
    await run('Note', 'note', ['desk-one'], { allowed_actions: ['open_page', 'read_status', 'submit_form'] });
    await ui.button('Review', ui.page.getByRole('main')).click();
    await ui.button('Settle the write').waitFor();
    await ui.press('n');
    await ui.button('It happened').click({ trial: true });
    await ui.press('y');
    await ui.heading('No run is stopped').waitFor();
    await ui.go('History');
    await ui.row(/Succeeded desk-one Note/).waitFor();
    expect(seen.filter((line) => line === 'POST /notes')).toHaveLength(1);
  });

  test('is resumed together with the others of its incident', async () => {
    modelRefuses = true;
    await run('Look', 'nothing', ['desk-one', 'desk-two']);
    await ui.shown('2 in review');
    await ui.go('Review');
    await ui.button('Resume all 2').waitFor();
    await expectAccessible(ui);
    modelRefuses = false;
    await ui.press('Shift+R');
    await ui.heading('No run is stopped').waitFor();
    await ui.go('Tasks');
    await ui.tab('Batches').click();
    await ui.row(/Look 2 succeeded/).waitFor();
  });
});

describe('an operator at the controls', { timeout: 180_000 }, () => {
  beforeAll(async () => {
    await ui.go('Profiles');
    await ui.row(/desk-one/).click();
    await ui.button(/^Open/).first().click();
    await ui.page.getByLabel('Keyboard input to the page').waitFor();
    await ui.button('Desk').waitFor();
  });

  test('picks from a native list', async () => {
    await ui.clickOnPage(placeOf('colour'));
    for (const key of ['End', 'Enter']) await ui.press(key);
    await sawRequest('GET /told?colour=Blue');
  });

  test('answers the page’s confirm and prompt', async () => {
    const dialog = ui.dialog('The page asks');
    await ui.clickOnPage(placeOf('remove'));
    await ui.shown('Remove item 7?', dialog);
    await ui.button('Cancel', dialog).click();
    await sawRequest('GET /told?remove=false');
    await dialog.waitFor({ state: 'detached' });
    await ui.clickOnPage(placeOf('rename'));
    await ui.fill({ 'Your answer': 'New' });
    await ui.button('OK', dialog).click();
    await sawRequest('GET /told?rename=New');
    await dialog.waitFor({ state: 'detached' });
  });

  test('gives a file to a chooser that is not in the document', async () => {
    await ui.chooseFile(join(cli.cwd, cli.write('attachment.txt', 'contents')));
    await ui.clickOnPage(placeOf('attach'));
    await ui.button('Choose').click();
    await sawRequest('GET /told?file=contents');
    await ui.dialog('The page asks for a file').waitFor({ state: 'detached' });
  });

  test('follows a pop-up and returns from it', async () => {
    await ui.clickOnPage(placeOf('popup'));
    await ui.button('Partner page').waitFor();
    await ui.clickOnPage({ x: 100, y: 100 });
    await sawRequest('GET /told?message=agreed');
    await expect.poll(() => ui.field('Address').inputValue(), POLL_OPTIONS).toBe(`http://${HOST}/`);
  });

  test('scrolls with the wheel', async () => {
    await ui.clickOnPage({ x: 900, y: 400 });
    await ui.page.mouse.wheel(0, 300);
    await sawRequest('GET /told?scrolled=yes');
  });

  test('answers a site’s own login prompt', async () => {
    await ui.fill({ Address: `http://${HOST}/private` });
    await ui.press('Enter');
    await ui.fill({ Username: 'ann', Password: 'open sesame' });
    await ui.button('Sign in', ui.dialog('The site asks for a login')).click();
    await sawRequest(`GET /private Basic ${btoa('ann:open sesame')}`);
  });
});
