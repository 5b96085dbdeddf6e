import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { getLogFilePath } from '../../electron/logging/log-file';
import { commandLine, PASSPHRASE } from '../support/cli';
import { launchConsole } from '../support/console';

const POLL_OPTIONS = { timeout: 60_000, interval: 50 };

function createCommandLine() {
  const cli = commandLine();
  onTestFinished(() => cli.close());
  const filePath = getLogFilePath(cli.dataDir);
  return { cli, filePath, readLog: () => readFileSync(filePath, 'utf8') };
}

test('a start-up failure of the bundled backend is logged with source file names', async () => {
  const { cli, readLog } = createCommandLine();
  mkdirSync(join(cli.dataDir, 'belay.db'), { recursive: true });
  expect((await cli.run(['profile', 'list'])).status).not.toBe(0);
  expect(readLog()).toMatch(
    /ERROR Start-up failed\.[^]*at openWorkspaceDatabase \(electron\/store\/workspace-database\.ts:\d+:\d+\)/,
  );
});

test('errors of the main process and the window are logged, and the menu and both doctors name the log', async () => {
  const { cli, filePath, readLog } = createCommandLine();
  await cli.ok(['config', 'set', 'egress.url', 'http://127.0.0.1:9/']);
  await cli.ok(['quit']);
  const ui = await launchConsole(cli.dataDir, { BELAY_PASSPHRASE: PASSPHRASE });
  onTestFinished(() => ui.close());
  await ui.page.getByRole('navigation').waitFor();

  const revealedPath = await ui.app.evaluate(({ Menu, shell }) => {
    const { promise, resolve } = Promise.withResolvers();
    shell.showItemInFolder = resolve;
    Menu.getApplicationMenu().getMenuItemById('show-log').click();
    return promise;
  });
  expect(revealedPath).toBe(filePath);

  await ui.app.evaluate(() => void Promise.reject(new TypeError('in the main process')));
  await ui.page.evaluate("void Promise.reject(new RangeError('in the window'))");
  await expect.poll(readLog, POLL_OPTIONS).toContain('RangeError: in the window');
  expect(readLog()).toMatch(/Unhandled promise rejection\.\n {2}TypeError: in the main process/);

  const { checks } = (await cli.json(['doctor'])).value;
  expect(checks.find(({ name }) => name === 'log').log).toEqual({ path: filePath, recent_error_count: 2 });
  await ui.go('Settings');
  await ui.button('Check this machine').click();
  await ui.shown(`2 errors in the last 24 hours, in ${filePath}`);

  await ui.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.forcefullyCrashRenderer());
  await expect.poll(readLog, POLL_OPTIONS).toContain('The renderer process ended.');
});
