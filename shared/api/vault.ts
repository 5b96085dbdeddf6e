import { z } from 'zod';
import { Done, method } from './method';

const Path = z.string().min(1).max(4000);
const Secret = z.string().min(1).max(1000);

const BackupSummary = z.object({
  profiles: z.int(),
  runs: z.int(),
  attachments: z.int(),
  created_at: z.number(),
  /** What the operator must be told, such as a renamed earlier backup or a setting that was not restored. */
  notices: z.array(z.string()),
});

const restoreInput = {
  path: Path,
  /** The backup's passphrase, or a recovery key. */
  passphrase: Secret,
  /** Used only if the vault has no passphrase yet. Without a keychain it defaults to `passphrase`. */
  vault_passphrase: Secret.optional(),
};

export const vaultMethods = {
  'vault.unlock': method({ passphrase: Secret }, Done),
  'vault.recover': method({ recovery_key: Secret, new_passphrase: Secret }, Done),
  /** `current_passphrase` is required unless the keychain opens the vault. */
  'vault.set_passphrase': method({ new_passphrase: Secret, current_passphrase: Secret.optional() }, Done),
  'vault.remove_passphrase': method({}, Done),
  /** The key made with the vault if it is still pending, or else a new one that is not yet in effect. */
  'vault.propose_recovery_key': method({}, z.object({ recovery_key: z.string() })),
  /** Makes a proposed key the only recovery key. */
  'vault.save_recovery_key': method({ recovery_key: Secret }, Done),

  'backup.create': method({ path: Path, passphrase: Secret }, BackupSummary.extend({ bytes: z.int() })),
  /** Only into a workspace without profiles, sites, tasks or runs. */
  'backup.restore': method(restoreInput, BackupSummary),
  /** What `workspace.restore` would do. With `creates_passphrase`, the restored vault gets a passphrase of its own. */
  'workspace.plan_restore': method(
    {},
    z.object({ creates_workspace: z.boolean(), creates_passphrase: z.boolean(), is_database_open: z.boolean() }),
  ),
  /**
   * Restores into a new workspace and restarts on it, which closes every connection. The present one moves to
   * `previous_workspace`. That is null, and there is no restart, if the present one was empty.
   */
  'workspace.restore': method(restoreInput, BackupSummary.extend({ previous_workspace: z.string().nullable() })),
};
