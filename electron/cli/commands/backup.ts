import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { CallOptions } from '#shared/api/client';
import type { OutputOf } from '#shared/api/index';
import { count } from '#shared/count';
import { parseRecoveryKey } from '#shared/recovery-key';
import { helloFrom, unlockVault, type Session } from '../session';
import { isAttended, showStatus } from '../terminal';

const PROGRESS_OPTIONS: CallOptions = { onProgress: ({ done, total }) => showStatus(`${done} of ${total}`) };

async function readBackupPassphrase(prompt: string, isNew: boolean): Promise<string> {
  const { readSecret } = await import('../vault');
  const given = process.env.BELAY_BACKUP_PASSPHRASE || process.env.BELAY_PASSPHRASE;
  return given || readSecret('BELAY_BACKUP_PASSPHRASE', prompt, { isNew });
}

/** Returns the passphrase for the restored vault, or undefined if `backupSecret` or the keychain serves instead. */
async function readVaultPassphrase(backupSecret: string, isRequired: boolean): Promise<string | undefined> {
  const given = process.env.BELAY_NEW_PASSPHRASE || process.env.BELAY_PASSPHRASE;
  if (given && given !== backupSecret) return given;
  if (!isRequired || !parseRecoveryKey(backupSecret)) return undefined;
  const { readSecret } = await import('../vault');
  return readSecret('BELAY_NEW_PASSPHRASE', 'New passphrase for the vault: ', { isNew: true });
}

const describeContents = ({ profiles, runs }: { profiles: number; runs: number }): string =>
  `${count(profiles, 'profile')} and ${count(runs, 'run')}`;

async function restore(
  session: Session,
  path: string,
  isNewWorkspace: boolean,
): Promise<OutputOf<'workspace.restore'>> {
  const { reconnectAfterRestart, stopOwner } = await import('../launch');
  const passphrase =
    process.env.BELAY_RECOVERY_KEY ||
    (await readBackupPassphrase("The backup's passphrase, or a recovery key: ", false));
  const hello = helloFrom('cli');
  let connection = await session.open(hello, isNewWorkspace ? 'restore' : 'on_demand');
  const { api } = connection;
  const plan = await api.call('workspace.plan_restore', {});
  try {
    // Unlocking may show that the workspace is empty. A new vault is left for the restore to create.
    if (!isNewWorkspace && plan.creates_workspace) await unlockVault(api);
    const needsPassphrase = plan.creates_passphrase && (isNewWorkspace || !plan.creates_workspace);
    const input = { path, passphrase, vault_passphrase: await readVaultPassphrase(passphrase, needsPassphrase) };
    const restored = isNewWorkspace
      ? await api.call('workspace.restore', input, PROGRESS_OPTIONS)
      : { ...(await api.call('backup.restore', input, PROGRESS_OPTIONS)), previous_workspace: null };
    if (restored.previous_workspace) connection = await reconnectAfterRestart(connection, session.folder, hello);
    if (isAttended()) await (await import('../vault')).showPendingRecoveryKey(connection.api);
    return restored;
  } catch (error) {
    // It would go on refusing commands after the database file has been put back.
    if (!plan.is_database_open && connection.mode === 'on_demand') await stopOwner(connection);
    throw error;
  } finally {
    connection.close();
  }
}

export function addBackupCommands(program: Command, session: Session): void {
  program
    .command('backup <file>')
    .description('write everything, secrets included, to one encrypted file')
    .action(async (file: string) => {
      const path = resolve(file);
      const passphrase = await readBackupPassphrase('Choose a passphrase for this backup: ', true);
      const backup = await session.call('backup.create', { path, passphrase });
      const lines = [`Wrote ${describeContents(backup)} to ${path}.`, ...backup.notices];
      session.print({ path, ...backup }, lines.join('\n'));
    });

  program
    .command('restore <file>')
    .description('fill an empty workspace from a backup')
    .option('--new-workspace', 'set aside a workspace that is in use, locked or damaged, and restore into a new one')
    .action(async (file: string, { newWorkspace = false }: { newWorkspace?: boolean }) => {
      const restored = await restore(session, resolve(file), newWorkspace);
      const keptLines = restored.previous_workspace
        ? [`The previous workspace is kept in ${restored.previous_workspace}.`]
        : [];
      session.print(
        restored,
        [`Restored ${describeContents(restored)}.`, ...keptLines, ...restored.notices].join('\n'),
      );
    });
}
