import type { Store } from '../store/store';
import type { Handlers } from './dispatcher';

/** A practice workspace holds no real secret, so its fixed passphrase may be weak. */
export function createVaultHandlers({ vault, changes }: Store, isPractice: boolean): Handlers {
  async function changeVault(change: () => void | Promise<void>): Promise<void> {
    await change();
    changes.touch('app');
  }

  return {
    'vault.unlock': ({ passphrase }) => changeVault(() => vault.unlock(passphrase, { allowWeak: isPractice })),
    'vault.recover': ({ recovery_key, new_passphrase }) =>
      changeVault(() => vault.recover(recovery_key, new_passphrase)),
    'vault.set_passphrase': ({ new_passphrase, current_passphrase }) =>
      changeVault(() => vault.setPassphrase(new_passphrase, current_passphrase)),
    'vault.remove_passphrase': () => changeVault(() => vault.removePassphrase()),
    'vault.propose_recovery_key': () => ({ recovery_key: vault.proposeRecoveryKey() }),
    'vault.save_recovery_key': ({ recovery_key }) => changeVault(() => vault.saveRecoveryKey(recovery_key)),
  };
}
