// The screenshot script runs this file without a bundler, so it imports only packages.
import { join } from 'node:path';
import { _electron } from 'playwright-core';

const ROOT = join(import.meta.dirname, '..', '..');
/** The developer's own keys, data and keyring. */
const PERSONAL =
  /^(ELECTRON_RUN_AS_NODE|BELAY_(?!BROWSER)|DBUS_|XDG_CURRENT_DESKTOP|GEMINI_|GOOGLE_|OPENAI_|ANTHROPIC_)/;

/** Starts the built console on a data folder. `problems` collects what the page throws or logs as an error. */
export async function launchConsole(dataDir, env = {}) {
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !PERSONAL.test(name)));
  const app = await _electron.launch({
    executablePath: process.execPath,
    args: [
      '-r',
      join(import.meta.dirname, 'keychain-entry.mjs'),
      ROOT,
      '--password-store=basic',
      '--disable-background-networking',
      '--disable-gpu',
    ],
    env: { ...inherited, BELAY_DATA_DIR: dataDir, ...env },
    colorScheme: null,
    timeout: 60_000,
  });
  const page = await app.firstWindow();
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  const role =
    (kind) =>
    (name, within = page) =>
      within.getByRole(kind, { name, exact: typeof name === 'string' });
  const [button, dialog, tab, row, heading] = ['button', 'dialog', 'tab', 'row', 'heading'].map(role);
  const field = (label) => page.getByLabel(label, { exact: true });
  return {
    app,
    page,
    problems,
    button,
    dialog,
    tab,
    row,
    heading,
    field,
    press: (keys) => page.keyboard.press(keys),
    shown: (text, within = page) => within.getByText(text).first().waitFor(),
    alerted: (text) => page.getByRole('alert').filter({ hasText: text }).waitFor(),
    async fill(values) {
      for (const [label, value] of Object.entries(values)) await field(label).fill(value);
    },
    /** Clicks a point of a 1440x900 page in the live view. */
    async clickOnPage({ x, y }) {
      const box = await page.getByRole('img', { name: 'Live page' }).boundingBox();
      await page.mouse.click(box.x + (x * box.width) / 1440, box.y + (y * box.height) / 900);
    },
    /** Makes the system's file dialog, which no test can reach, choose this file. */
    chooseFile: (file) =>
      app.evaluate(({ dialog }, path) => void (dialog.showOpenDialog = async () => ({ filePaths: [path] })), file),
    go: (screen) => button(new RegExp(`^${screen}`), page.getByRole('navigation')).click(),
    /** Runs a command by typing it into the palette. */
    async command(title) {
      await page.keyboard.press('ControlOrMeta+k');
      await page.getByRole('combobox', { name: 'Command' }).fill(title);
      await page.getByRole('option', { name: title }).first().waitFor();
      await page.keyboard.press('Enter');
    },
    async resize(width, height) {
      await app.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
        [width, height],
      );
      await page.waitForFunction((wanted) => window.innerWidth === wanted, width);
    },
    async close() {
      // Answers "Quit" to the system's dialog about unfinished runs. The app may be gone already.
      await app.evaluate(({ dialog }) => void (dialog.showMessageBox = async () => ({ response: 1 }))).catch(() => {});
      await app.close();
    },
  };
}
