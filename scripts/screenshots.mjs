// node scripts/on-electron.mjs scripts/screenshots.mjs [--every FOLDER] photographs the console in the practice
// workspace, for docs/images. With --every, FOLDER gets each view, in light and dark and at the smallest size too.
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launchConsole } from '../test/support/console.ts';

const docs = join(import.meta.dirname, '..', 'docs');
const manual = globSync(join(docs, '*.md')).map((file) => readFileSync(file, 'utf8'));
const isInDocs = (name) => manual.some((text) => text.includes(`images/${name}.png`));

const { every } = parseArgs({ options: { every: { type: 'string' } } }).values;
const folder = every ?? join(docs, 'images');
mkdirSync(folder, { recursive: true });
const dataDir = mkdtempSync(join(tmpdir(), 'belay-screenshots-'));
const ui = await launchConsole(dataDir);
const { page, button, dialog, tab, row, heading, go, command, resize, close, problems } = ui;

async function photograph(name, colorScheme) {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  // A moment for pictures and lists to arrive. Nothing is asserted on it.
  await page.waitForTimeout(400);
  await page.screenshot({ path: join(folder, `${name}.png`), caret: 'hide' });
}

async function shot(name, colorScheme = 'light') {
  if (!every && !isInDocs(name)) return;
  await photograph(name, colorScheme);
  if (!every) return;
  await resize(1024, 700);
  await photograph(`${name}-small`, colorScheme === 'light' ? 'dark' : 'light');
  await resize(1440, 900);
}

async function emptyWorkspace() {
  await heading('Welcome to Belay').waitFor();
  await shot('welcome');
  await page.getByLabel('Passphrase', { exact: true }).fill('walnut ferry orbit candle');
  await page.getByLabel('Confirm passphrase').fill('walnut ferry orbit candle');
  await button('Create the vault').click();
  await page.getByRole('button', { name: 'I have saved it' }).click();
  for (const screen of ['Review', 'Tasks', 'History', 'Live']) {
    await go(screen);
    await heading(screen).waitFor();
    await shot(`empty-${screen.toLowerCase()}`);
  }
}

async function batch() {
  await button('Run Daily spend check').waitFor();
  await shot('practice');
  await button('Run Daily spend check').click();
  await button('Choose all 6').click();
  await shot('run-dialog');
  await button('Run on 6 accounts').click();
  await button('Watch').click();
  await button(/Click/).first().waitFor();
  await shot('thumbnails');
  await go('Tasks');
  await shot('tasks');
  await tab('Batches').click();
  await row(/3 succeeded.*3 in review/).click({ timeout: 180_000 });
  await shot('batch');
}

async function approval() {
  await command('Run task: Pause a campaign');
  await row(/ads-us-01/).click();
  await button('Run on 1 account').click();
  await dialog('Approve this action?').waitFor();
  await shot('approval');
  await page.keyboard.press('Escape');
  await shot('live');
  await button('Answer').click();
  await button('Approve').click();
  await button('Open in History').click();
  await row(/^2 Click the button/).click();
  await shot('workbench', 'dark');
}

async function aftermath() {
  await go('Review');
  await row(/Wrong account/).click();
  await shot('review');
  await button('Take over').click();
  await page.getByLabel('Keyboard input').waitFor();
  await shot('takeover');
  await button('Close browser').click();
  await heading('Live').waitFor();
  for (const screen of ['History', 'Profiles', 'Settings']) {
    await go(screen);
    await heading(screen).waitFor();
    await shot(screen.toLowerCase());
  }
  await go('Tasks');
  await button('Edit Daily spend check').click();
  await shot('task');
  await page.keyboard.press('ControlOrMeta+k');
  await shot('palette');
  await ui.press('Escape');
}

async function routine() {
  await go('History');
  await tab('Trends').click();
  await shot('trends');
  await tab(/^Runs/).click();
  await row(/Succeeded ads-us-01 Daily spend check/).click();
  await button(/^Save as routine/).click();
  await dialog('Save as routine').waitFor();
  await shot('save-routine');
  await button(/^Save routine/).click();
  await row(/Version 1/).waitFor();
  await shot('routine');
  await go('Tasks');
  await tab(/^Schedules/).click();
  await shot('empty-schedules');
  await button(/^New schedule/)
    .first()
    .click();
  await ui.fill({ When: 'weekdays at 8:30', Timezone: 'Europe/Berlin' });
  await button('Choose all 6').click();
  await shot('schedule-dialog');
  await button(/^Schedule for 6/).click();
  await row(/weekdays at 8:30/).click();
  await shot('schedules');
  await button(/^Change the time/).click();
  await shot('schedule-move');
  await page.keyboard.press('Escape');
}

async function teaching() {
  await go('Profiles');
  for (const name of ['Proxies', 'Sites']) {
    await tab(new RegExp(`^${name}`)).click();
    await shot(name.toLowerCase());
  }
  await button(/^Teach more/).click();
  await button('Open the site').click();
  await page.getByLabel('Keyboard input').waitFor();
  await button(/^Point a/).click();
  await button('Choose the account name on the page').waitFor();
  await ui.clickOnPage({ x: 385, y: 32 });
  await ui.shown('This is the expected account.');
  await shot('teach');
  await button('Confirm and save').click();
  await shot('teach-confirm');
  await button('Save site').click();
  await button('Edit site').waitFor();
}

async function host() {
  await go('Settings');
  await button('Add a host').click();
  await page.getByLabel(/^Name/).fill('pool');
  await page.getByLabel(/^Addresses/).fill('ws://127.0.0.1:3000/never-called');
  await shot('host-dialog');
  await button(/^Save host/).click();
  await page.getByRole('group', { name: 'pool' }).evaluate((card) => card.scrollIntoView());
  await shot('hosts');
}

try {
  await resize(1440, 900);
  if (every) await emptyWorkspace();
  await button('Try the practice workspace').click();
  await batch();
  await approval();
  await aftermath();
  await routine();
  await teaching();
  if (every) await host();
  if (problems.length > 0) throw new Error(`The console reported errors:\n${problems.join('\n')}`);
} catch (error) {
  if (every) await photograph('failure', 'light');
  throw error;
} finally {
  await close();
  rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
}
