import type { Command } from 'commander';
import type { Status } from '#shared/api/app';
import type { Api } from '#shared/api/client';
import { BelayError } from '#shared/errors';
import { helloFrom, unlockVault, type Session } from '../session';
import { isAttended, note, table } from '../terminal';

export function describeRecoveryKey({ vault, recovery_key }: Status): string {
  if (vault === 'new') return 'made with the vault';
  return recovery_key === 'saved' ? 'saved' : 'not saved; run "belay vault recovery-key"';
}

/** Unlike `session.api`, this neither opens the vault nor prints its recovery key. */
async function withConnection<Result>(session: Session, work: (api: Api) => Promise<Result>): Promise<Result> {
  const connection = await session.open(helloFrom('cli'));
  return work(connection.api).finally(() => connection.close());
}

async function readNewPassphrase(): Promise<string> {
  return (await import('../vault')).readSecret('BELAY_NEW_PASSPHRASE', 'New passphrase: ', { isNew: true });
}

async function setPassphrase(api: Api): Promise<void> {
  const { readSecret, showPendingRecoveryKey } = await import('../vault');
  const { vault, vault_key } = await api.call('app.status', {});
  if (vault === 'new') await api.call('vault.unlock', { passphrase: await readNewPassphrase() });
  else {
    const current_passphrase =
      vault_key === 'keychain' ? undefined : await readSecret('BELAY_PASSPHRASE', 'Current passphrase: ');
    if (current_passphrase) await api.call('vault.unlock', { passphrase: current_passphrase });
    await api.call('vault.set_passphrase', { current_passphrase, new_passphrase: await readNewPassphrase() });
  }
  if (isAttended()) await showPendingRecoveryKey(api);
}

export function addVaultCommands(program: Command, session: Session): void {
  const vault = program.command('vault').description("the vault's passphrase and recovery key");

  vault
    .command('status', { isDefault: true })
    .description('show what opens the vault')
    .action(async () => {
      const status = await withConnection(session, (api) => api.call('app.status', {}));
      const { vault_key, has_passphrase, recovery_key } = status;
      const rows = [
        ['Vault', `${status.vault}, by ${vault_key}`],
        ['Passphrase', has_passphrase ? 'set' : 'none'],
        ['Recovery key', describeRecoveryKey(status)],
      ];
      session.print({ vault: status.vault, vault_key, has_passphrase, recovery_key }, table([], rows));
    });

  vault
    .command('passphrase')
    .description('change the passphrase, or add one beside the keychain for MCP and cron')
    .option('--remove', 'remove the passphrase from a vault that the keychain opens')
    .action(async ({ remove = false }: { remove?: boolean }) => {
      await withConnection(session, remove ? (api) => api.call('vault.remove_passphrase', {}) : setPassphrase);
      const text = remove
        ? 'The passphrase is removed.'
        : 'The passphrase is set. Update BELAY_PASSPHRASE wherever you use it.';
      session.print({ has_passphrase: !remove }, text);
    });

  vault
    .command('recovery-key')
    .description('print the recovery key if it was never shown, or create one')
    .option('--replace', 'replace a saved key, which then opens only earlier backups')
    .action(({ replace = false }: { replace?: boolean }) =>
      withConnection(session, async (api) => {
        const status = await api.call('app.status', {});
        if (status.recovery_key === 'saved' && !replace)
          throw new BelayError(
            'conflict',
            'The recovery key was already shown and cannot be read back. --replace makes a new one.',
          );
        await unlockVault(api);
        // Creating the vault at a terminal has shown the key.
        if (status.vault === 'new' && (await api.call('app.status', {})).recovery_key === 'saved') return;
        const { recovery_key } = await api.call('vault.propose_recovery_key', {});
        await api.call('vault.save_recovery_key', { recovery_key });
        session.print({ recovery_key }, recovery_key);
        note((await import('../vault')).RECOVERY_KEY_ADVICE);
      }),
    );

  vault
    .command('recover')
    .description('open the vault with its recovery key, and set a new passphrase')
    .action(async () => {
      const recovery_key = await (await import('../vault')).readSecret('BELAY_RECOVERY_KEY', 'Recovery key: ');
      const new_passphrase = await readNewPassphrase();
      await withConnection(session, (api) => api.call('vault.recover', { recovery_key, new_passphrase }));
      session.print({ recovered: true }, 'The vault has its new passphrase. The recovery key stays valid.');
    });
}
