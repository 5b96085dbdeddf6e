/** @module-tag long */
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine, PASSPHRASE } from '../support/cli';
import { launchConsole } from '../support/console';
import { expectAccessible } from '../support/console-checks';
import { ADS } from '../support/fleet';

const FIXTURE_DIRECTORY = join(import.meta.dirname, '..', 'fixtures', 'format-1-files');
const RELEASED_BACKUP = join(FIXTURE_DIRECTORY, 'fleet.belay-backup');
const NEW_PASSPHRASE = 'walnut ferry orbit candle';
const RECOVERY_KEY_PATTERN = /BELAY(-\w{4}){8}/;
const NO_PASSPHRASE = { BELAY_PASSPHRASE: undefined };

function createCommandLine() {
  const cli = commandLine();
  onTestFinished(() => cli.close());
  return cli;
}

async function openConsole(cli) {
  const ui = await launchConsole(cli.dataDir);
  onTestFinished(() => ui.close());
  return ui;
}

/** Submits the restore dialog, and returns the window that opens on the new workspace. */
async function restoreIntoNewWindow(ui) {
  await ui.chooseFile(RELEASED_BACKUP);
  await ui.button('Restore a backup').click();
  await ui.fill({ 'Backup passphrase or recovery key': PASSPHRASE });
  const nextWindow = ui.app.waitForEvent('window', { timeout: 60_000 });
  await ui.button(/^Restore/, ui.dialog('Restore a backup')).click();
  const page = await nextWindow;
  await page.getByText(/Restored 1 profile.*previous workspace is kept/).waitFor();
  return page;
}

test.runIf(process.platform === 'linux')('a terminal shows the recovery key, which replaces a passphrase', async () => {
  const cli = createCommandLine();
  expect(await cli.run(['profile', 'list'], { BELAY_PASSPHRASE: 'a' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('too easy to guess'),
  });
  const [recoveryKey] = RECOVERY_KEY_PATTERN.exec((await cli.atTerminal(['profile', 'list']).ended).stdout);
  expect((await cli.run(['vault', 'recovery-key'])).stderr).toContain('--replace');

  await cli.ok(['vault', 'passphrase'], { BELAY_NEW_PASSPHRASE: 'soon to be forgotten words' });
  expect((await cli.run(['profile', 'list'])).status).toBe(3);
  await cli.ok(['vault', 'recover'], { BELAY_RECOVERY_KEY: recoveryKey, BELAY_NEW_PASSPHRASE: NEW_PASSPHRASE });
  expect(await cli.ok(['vault'])).toMatchObject({ has_passphrase: true, recovery_key: 'saved' });
  await cli.ok(['config', 'set', 'openai.api_key', 'key'], { BELAY_PASSPHRASE: NEW_PASSPHRASE });

  await cli.ok(['quit']);
  const files = readdirSync(cli.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(recoveryKey))).toEqual([]);
});

test('an emptied database overwrites no backup, and the recovery key restores that backup', async () => {
  const cli = createCommandLine();
  const created = await cli.run(['site', 'add', cli.write('site.json', ADS)]);
  expect(created.stderr).toContain('belay vault recovery-key');
  expect(created.stdout + created.stderr).not.toMatch(RECOVERY_KEY_PATTERN);
  await cli.ok(['config', 'set', 'retention.days', '3650']);
  await cli.ok(['backup', 'nightly']);
  const { recovery_key } = await cli.ok(['vault', 'recovery-key']);
  await cli.ok(['quit']);
  const backup = readFileSync(join(cli.cwd, 'nightly'));
  writeFileSync(join(cli.dataDir, 'belay.db'), '');

  expect(await cli.run(['backup', 'nightly'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/belay.db is empty.*--new-workspace/),
  });
  expect(readFileSync(join(cli.cwd, 'nightly')).equals(backup)).toBe(true);

  const secrets = { ...NO_PASSPHRASE, BELAY_RECOVERY_KEY: recovery_key, BELAY_NEW_PASSPHRASE: NEW_PASSPHRASE };
  const { previous_workspace } = await cli.ok(['restore', '--new-workspace', 'nightly'], secrets);
  expect(readdirSync(previous_workspace)).toContain('belay.db');
  const environment = { BELAY_PASSPHRASE: NEW_PASSPHRASE };
  expect(JSON.stringify(await cli.ok(['site', 'list'], environment))).toContain('ads.test');
  expect(await cli.ok(['backup', 'nightly'], environment)).toMatchObject({ notices: [] });
});

test('the window shows the recovery key at creation, and recovers the vault with it', async () => {
  const cli = createCommandLine();
  let ui = await launchConsole(cli.dataDir);
  onTestFinished(() => ui.close());
  await ui.fill({ Passphrase: 'a', 'Confirm passphrase': 'a' });
  await ui.press('Enter');
  await ui.alerted('too easy to guess');
  await ui.fill({ Passphrase: PASSPHRASE, 'Confirm passphrase': PASSPHRASE });
  await ui.press('Enter');
  const recoveryKey = await ui.page.getByText(RECOVERY_KEY_PATTERN).textContent();
  await expectAccessible(ui);
  await ui.button(/^I have saved it/).click();
  await ui.button('Get the recovery key').waitFor({ state: 'detached' });
  await ui.close();

  ui = await launchConsole(cli.dataDir);
  await ui.button('Use the recovery key').click();
  await ui.fill({
    'Recovery key': recoveryKey,
    'New passphrase': NEW_PASSPHRASE,
    'Confirm passphrase': NEW_PASSPHRASE,
  });
  await ui.press('Enter');
  await ui.go('Settings');
  await ui.button('Change the passphrase').click();
  await ui.fill({
    'Current passphrase': NEW_PASSPHRASE,
    'New passphrase': PASSPHRASE,
    'Confirm passphrase': PASSPHRASE,
  });
  await ui.press('Enter');
  await ui.shown('The passphrase is set.');
  expect(ui.problems).toEqual([]);
});

test('the unlock screen restores into a new workspace, which commands then use, and keeps the locked one', async () => {
  const cli = createCommandLine();
  const lockedEnvironment = { BELAY_PASSPHRASE: NEW_PASSPHRASE };
  await cli.ok(['site', 'add', cli.write('site.json', ADS)], lockedEnvironment);
  const ui = await openConsole(cli);
  await restoreIntoNewWindow(ui);
  expect(await cli.ok(['status'])).toMatchObject({ mode: 'console', vault: 'open', profiles: 1 });

  const [keptName] = readdirSync(join(cli.dataDir, 'previous-workspaces'));
  const keptEnvironment = { ...lockedEnvironment, BELAY_DATA_DIR: join(cli.dataDir, 'previous-workspaces', keptName) };
  onTestFinished(() => cli.run(['quit'], keptEnvironment));
  expect(JSON.stringify(await cli.ok(['site', 'list'], keptEnvironment))).toContain('ads.test');
});

test('the window explains a damaged database and restores a backup', async () => {
  const cli = createCommandLine();
  cpSync(join(FIXTURE_DIRECTORY, 'data'), cli.dataDir, { recursive: true });
  const path = join(cli.dataDir, 'belay.db');
  writeFileSync(path, readFileSync(path).fill(0xff, 100));
  const ui = await openConsole(cli);
  await ui.alerted('The database is damaged');
  await expectAccessible(ui);
  expect((await cli.run(['profile', 'list'])).stderr).toContain('The database is damaged');
  await restoreIntoNewWindow(ui);
  expect(await cli.ok(['status'])).toMatchObject({ vault: 'open', profiles: 1 });
});
