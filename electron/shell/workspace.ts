import { app, safeStorage } from 'electron';
import type { Status } from '#shared/api/app';
import type { Api } from '#shared/api/client';
import type { Environment } from '#shared/environment';
import { messageOf } from '#shared/errors';
import { connectInProcess, type AnyHandler, type Handlers } from '../api/dispatcher';
import { openOwner, type Owner } from '../api/owner';
import { systemKeychain } from './keychain';
import { tell } from './lifecycle';
import { openSettings } from './settings';
import { createRestoreHandlers, type StartOptions } from './workspace-restore';
import { installStagedWorkspace } from './workspace-swap';

export interface WorkspaceOptions extends StartOptions {
  folder: string;
  mode: Status['mode'];
  environment: Environment;
  practice?: boolean;
  quit: () => void;
  /** Closes everything, and opens the data directory again. */
  restart: (options: StartOptions) => void;
}

export function ownApi(owner: Owner): Api {
  const closed = new AbortController().signal;
  return connectInProcess(owner.handlers, { caller: 'cli', attended: false, environment: {}, closed });
}

/** The same handlers, none of which runs before `ready` is over. */
function heldBack(handlers: Handlers, ready: Promise<void>): Handlers {
  const held = Object.entries(handlers as Record<string, AnyHandler>).map(([name, handler]): [string, AnyHandler] => [
    name,
    async (input, context, emit) => {
      await ready;
      context.signal.throwIfAborted();
      return handler(input, context, emit);
    },
  ]);
  return Object.fromEntries(held);
}

/** Opens a data folder with this machine's keychain and the folder's own settings. */
export async function openWorkspace({
  passphrase,
  practice = false,
  restart,
  ...options
}: WorkspaceOptions): Promise<Owner> {
  installStagedWorkspace(options.folder);
  const { settings, notices } = openSettings(options.folder);
  notices.push(...(options.notices ?? []));
  const keychain = await systemKeychain(safeStorage);
  const opened = await openOwner({ ...options, practice, settings, notices, keychain, version: app.getVersion() });
  const restoreOptions = { dataDirectory: options.folder, keychain, present: { owner: opened, notices }, restart };
  const owner = practice
    ? opened
    : { ...opened, handlers: { ...opened.handlers, ...createRestoreHandlers(restoreOptions) } };
  if (options.mode === 'serve') owner.scheduleNews.on('summary', ({ title, summary }) => tell(`${title}: ${summary}`));

  async function unlock(): Promise<void> {
    if (passphrase) {
      await ownApi(owner)
        .call('vault.unlock', { passphrase })
        .catch((error: unknown) => notices.push(`BELAY_PASSPHRASE did not open the vault. ${messageOf(error)}`));
    }
    notices.forEach(tell);
  }

  // The window loads while the key is worked out.
  if (passphrase && options.mode === 'console' && !practice)
    return { ...owner, handlers: heldBack(owner.handlers, unlock()) };
  await unlock();
  return owner;
}
