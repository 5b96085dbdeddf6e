import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import { parseRecoveryKey } from '#shared/recovery-key';
import type { CallContext, Handlers } from '../api/dispatcher';
import type { Owner } from '../api/owner';
import { getRestoreObstacle, restoreBackup } from '../profiles/backup/restore';
import { Records } from '../profiles/records';
import { openStore } from '../store/store';
import type { Keychain } from '../store/vault';
import { openSettings } from './settings';
import { stageWorkspace } from './workspace-swap';

/** What the next workspace of this process opens with. */
export interface StartOptions {
  passphrase?: string;
  notices?: string[];
}

export interface RestoreOptions {
  dataDirectory: string;
  keychain: Keychain | null;
  /** Absent if the database cannot be opened. */
  present?: { owner: Owner; notices: string[] };
  restart: (options: StartOptions) => void;
}

type RestoreInput = ParsedInputOf<'workspace.restore'>;

async function restoreInto(
  directory: string,
  { dataDirectory, keychain }: RestoreOptions,
  input: RestoreInput,
  context: CallContext,
): Promise<OutputOf<'backup.restore'>> {
  const store = openStore(directory);
  try {
    if (keychain) await store.vault.unlockBy(keychain);
    const { settings } = openSettings(directory);
    settings.write(openSettings(dataDirectory).settings.read());
    return await restoreBackup(new Records(store), settings, input, context);
  } finally {
    store.close();
  }
}

function canRestoreInPlace({ store }: Owner): boolean {
  try {
    return getRestoreObstacle(store) === undefined;
  } catch {
    // A database that cannot be read is kept like any other.
    return false;
  }
}

export function createRestoreHandlers(options: RestoreOptions): Handlers {
  const { dataDirectory, present } = options;
  let isRestoring = false;

  function assertIdle(): void {
    if (present?.owner.hasRunsOrBrowsers())
      throw new BelayError('conflict', 'A run is queued or active, or a profile is open. End that, then restore.');
  }

  async function restoreIntoNewWorkspace(
    input: RestoreInput,
    context: CallContext,
  ): Promise<OutputOf<'workspace.restore'>> {
    // Runs that are queued behind a locked vault would never end.
    const isVaultOpen = present?.owner.store.vault.state === 'open';
    if (isVaultOpen) assertIdle();
    const { result, keptDirectory } = await stageWorkspace(dataDirectory, async (directory) => {
      const restored = await restoreInto(directory, options, input, context);
      if (isVaultOpen) assertIdle();
      return restored;
    });
    const passphrase = input.vault_passphrase ?? (parseRecoveryKey(input.passphrase) ? undefined : input.passphrase);
    const summary = `Restored ${count(result.profiles, 'profile')} and ${count(result.runs, 'run')}. The previous workspace is kept in ${keptDirectory}.`;
    // The reply is sent first.
    setImmediate(() => options.restart({ passphrase, notices: [summary, ...result.notices] }));
    return { ...result, previous_workspace: keptDirectory };
  }

  return {
    'workspace.plan_restore': () => {
      const isInPlace = present !== undefined && canRestoreInPlace(present.owner);
      return {
        creates_workspace: !isInPlace,
        creates_passphrase: isInPlace ? present.owner.store.vault.state === 'new' : !options.keychain,
        is_database_open: present !== undefined,
      };
    },
    'workspace.restore': async (input, context) => {
      if (isRestoring) throw new BelayError('conflict', 'A restore is already under way.');
      const restoreInPlace = present?.owner.handlers['backup.restore'];
      if (present && restoreInPlace && canRestoreInPlace(present.owner)) {
        const result = await restoreInPlace(input, context);
        present.notices.push(...result.notices);
        return { ...result, previous_workspace: null };
      }
      isRestoring = true;
      return restoreIntoNewWorkspace(input, context).catch((error: unknown) => {
        isRestoring = false;
        throw error;
      });
    },
  };
}
