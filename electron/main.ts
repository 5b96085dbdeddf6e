import { app, Menu } from 'electron';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { clientEnvironment } from '#shared/environment';
import { BelayError } from '#shared/errors';
import { MODE_SWITCH, type LaunchMode } from '#shared/launch';
import type { Owner } from './api/owner';
import { connect } from './cli/connection';
import { dataFolder } from './cli/data-folder';
import { logError, openLog } from './logging/log';
import { Lifecycle } from './shell/lifecycle';
import type { Backend } from './shell/ownership';
import { packagedCommand, runPackagedCommand } from './shell/packaged-command';
import type { WorkspaceOptions } from './shell/workspace';
import type { StartOptions } from './shell/workspace-restore';
import { deriveAhead } from './store/passphrase';
import { UnusableDatabaseError } from './store/workspace-marker';

const folder = dataFolder();
app.setPath('userData', join(folder, 'electron'));

/** The practice servers live as long as their workspace. No real key or base URL applies to it. */
async function openPractice(options: WorkspaceOptions, paceMs?: number): Promise<Owner> {
  const [{ openWorkspace, ownApi }, { seedPractice, startPracticeServers }] = await Promise.all([
    import('./shell/workspace'),
    import('./practice/workspace'),
  ]);
  await using opening = new AsyncDisposableStack();
  const servers = opening.adopt(await startPracticeServers({ paceMs }), (started) => started.close());
  const environment = clientEnvironment({ BELAY_BROWSER: process.env.BELAY_BROWSER });
  const workspace = await openWorkspace({ ...options, environment, practice: true, passphrase: 'practice' });
  const owner = opening.adopt(workspace, (opened) => opened.close());
  await seedPractice(ownApi(owner), servers);
  const held = opening.move();
  return { ...owner, close: () => held.disposeAsync() };
}

async function own(launchMode: LaunchMode, lifecycle: Lifecycle, startOptions: StartOptions): Promise<void> {
  const [{ openWorkspace }, { getOwnerMode, takeFolder, serveCommands }, { explainStorageError }] = await Promise.all([
    import('./shell/workspace'),
    import('./shell/ownership'),
    import('./store/database'),
  ]);
  const mode = getOwnerMode(launchMode);
  const { quit } = lifecycle;
  const restart = (next: StartOptions): void =>
    // The vault of an on-demand owner is opened by each command.
    lifecycle.restart(() => own(launchMode, lifecycle, mode === 'on_demand' ? {} : next).catch(logStartupFailure));
  const options = { folder, mode, quit, restart, environment: clientEnvironment(process.env) };

  async function openBackend(): Promise<Backend> {
    if (launchMode === 'practice') return openPractice(options, 0);
    try {
      return await openWorkspace({ ...options, ...startOptions });
    } catch (error) {
      const explained = explainStorageError(error);
      if (!(explained instanceof UnusableDatabaseError)) throw error;
      if (launchMode !== 'console' && launchMode !== 'restore') throw explained;
      return (await import('./shell/restore-only')).openRestoreOnlyBackend(options, explained);
    }
  }

  const owner = await takeFolder({
    folder,
    mode,
    signal: lifecycle.ending,
    open: openBackend,
    connect: () => connect(folder, { caller: 'cli', attended: false, environment: {} }),
  });
  await serveCommands(owner, folder, launchMode, lifecycle);
  if (mode !== 'console') return;

  const host = { quit, readTaskFile: async (file: string) => (await import('./cli/files')).readTaskFile(file) };
  const opened = owner.store
    ? await (
        await import('./shell/console/console')
      ).openConsole({
        ...host,
        owner,
        openOwner: (other, { practice }) => (practice ? openPractice : openWorkspace)({ ...options, folder: other }),
      })
    : await (await import('./shell/console/restore-console')).openRestoreConsole(folder, owner.handlers, host);
  const focus = (): void => opened.focus();
  // For a click on the Dock icon, macOS sends `activate` and starts no second instance.
  app.on('second-instance', focus).on('activate', focus);
  lifecycle.defer(() => {
    app.off('second-instance', focus).off('activate', focus);
    return opened.close();
  });
}

/** The backend's own log is not open when the backend failed to start. */
async function logStartupFailure(error: unknown): Promise<never> {
  const isExpected = error instanceof BelayError ? error.code !== 'failed' : (error as Error).name === 'AbortError';
  if (!isExpected) {
    const { createRedactor } = await import('./trust/redactor');
    using _log = openLog(folder, (secrets) => (text) => createRedactor(secrets).text(text));
    logError('Start-up failed.', error);
  }
  throw error;
}

function start(mode: LaunchMode): void {
  const windowed = mode === 'console';
  if (windowed && !app.requestSingleInstanceLock()) return app.exit(0);
  const passphrase = process.env.BELAY_PASSPHRASE;
  delete process.env.BELAY_PASSPHRASE;
  if (passphrase) deriveAhead(folder, passphrase);
  enableCompileCache(join(app.getPath('userData'), 'compiled'));
  // Otherwise Electron builds a menu of its own, only for the console to replace it.
  Menu.setApplicationMenu(null);
  if (!windowed) {
    app.disableHardwareAcceleration();
    app.dock?.hide();
  }
  const lifecycle = new Lifecycle({ windowed });
  lifecycle.start(() => own(mode, lifecycle, { passphrase }).catch(logStartupFailure));
}

const mode = app.commandLine.getSwitchValue(MODE_SWITCH) as LaunchMode | '';
const command = mode ? undefined : packagedCommand();
if (command) runPackagedCommand(command, () => import('./cli/cli'));
else start(mode || 'console');
