import { app, safeStorage } from 'electron';
import { methods, topics } from '#shared/api/index';
import type { Handlers } from '../api/dispatcher';
import { lockDataFolder } from '../store/owner-lock';
import type { UnusableDatabaseError } from '../store/workspace-marker';
import { systemKeychain } from './keychain';
import type { Backend } from './ownership';
import type { WorkspaceOptions } from './workspace';
import { createRestoreHandlers } from './workspace-restore';

/** Holds a data directory whose database cannot be opened. Every call fails with `error`, except status and restore. */
export async function openRestoreOnlyBackend(
  { folder: dataDirectory, mode, quit, restart }: WorkspaceOptions,
  error: UnusableDatabaseError,
): Promise<Backend> {
  const keychain = await systemKeychain(safeStorage);
  const lock = lockDataFolder(dataDirectory);
  const throwError = (): never => {
    throw error;
  };
  const handlers: Handlers = {
    ...Object.fromEntries(Object.keys({ ...methods, ...topics }).map((name) => [name, throwError])),
    ...createRestoreHandlers({ dataDirectory, keychain, restart }),
    'app.status': () => ({
      version: app.getVersion(),
      pid: process.pid,
      data_dir: dataDirectory,
      mode,
      practice: false,
      vault: 'locked',
      vault_key: keychain ? 'keychain' : 'passphrase',
      has_passphrase: false,
      recovery_key: 'none',
      database_problem: error.problem,
      keys: [],
      profiles: 0,
      runs: { queued: 0, active: 0, needs_review: 0 },
      questions: 0,
      notices: [error.message],
    }),
    'app.quit': () => void setImmediate(quit),
    changes: () => {},
  };
  return { handlers, busy: () => false, close: async () => lock[Symbol.dispose]() };
}
