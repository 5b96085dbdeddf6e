import type { Api } from '#shared/api/client';
import { BelayError, messageOf } from '#shared/errors';
import { ask, askNewPassphrase } from './prompt';
import { isAttended, note } from './terminal';

const ATTEMPTS = 3;

export const RECOVERY_KEY_ADVICE =
  'It opens the vault, and the backups made from now on, if the passphrase or the keychain is lost.\n' +
  'Store it away from this machine. It is not shown again.';

/** Returns the value of the environment `variable`, or else asks for it at the terminal. */
export function readSecret(variable: string, prompt: string, { isNew = false } = {}): Promise<string> {
  const value = process.env[variable];
  if (value) return Promise.resolve(value);
  if (!isAttended()) throw new BelayError('bad_input', `There is no terminal to ask at. Set ${variable}.`);
  return isNew ? askNewPassphrase(prompt) : ask(prompt, { secret: true });
}

/** Prints the recovery key that was made with the vault, once. Call it only with a person at the terminal. */
export async function showPendingRecoveryKey(api: Api): Promise<void> {
  const status = await api.call('app.status', {});
  if (status.vault !== 'open' || status.recovery_key !== 'pending') return;
  const { recovery_key } = await api.call('vault.propose_recovery_key', {});
  note(`Your recovery key is:\n\n  ${recovery_key}\n\n${RECOVERY_KEY_ADVICE}\n`);
  await api.call('vault.save_recovery_key', { recovery_key });
}

/** Asks at the terminal if the vault waits for a passphrase. Returns whether it did. */
export async function askToUnlock(api: Api): Promise<boolean> {
  const { vault, vault_key } = await api.call('app.status', {});
  if (vault === 'open' || vault_key === 'keychain') return false;
  if (vault === 'new') note('This machine has no keychain, so a passphrase protects the vault.');
  for (let attempt = 1; ; attempt++) {
    const passphrase =
      vault === 'new'
        ? await askNewPassphrase('Choose a passphrase: ')
        : await ask('Vault passphrase: ', { secret: true });
    try {
      await api.call('vault.unlock', { passphrase });
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      note(messageOf(error));
      continue;
    }
    if (vault === 'new') await showPendingRecoveryKey(api);
    return true;
  }
}
