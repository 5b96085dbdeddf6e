import { KeyRound, LockKeyhole } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Status } from '#shared/api/app';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Facts, Section } from '../ui/Layout';
import { toast } from '../ui/Toast';
import { RecoveryKeyDialog } from '../vault/RecoveryKey';
import { useNewPassphrase } from '../vault/useNewPassphrase';

interface DialogProps {
  status: Status;
  onClose: () => void;
}

const getPassphraseTitle = (status: Status): string =>
  status.has_passphrase ? 'Change the passphrase' : 'Add a passphrase';

function PassphraseDialog({ status, onClose }: DialogProps): ReactNode {
  const [current, setCurrent] = useState('');
  const passphrase = useNewPassphrase('New passphrase');
  async function submit(): Promise<void> {
    await api.call('vault.set_passphrase', {
      new_passphrase: passphrase.getValue(),
      current_passphrase: current || undefined,
    });
    toast('The passphrase is set.');
  }
  return (
    <Dialog title={getPassphraseTitle(status)} submitLabel="Save" onSubmit={submit} onClose={onClose}>
      <p>
        {status.has_passphrase
          ? 'Update BELAY_PASSPHRASE wherever you use it. Existing backups keep their own passphrase.'
          : 'It opens the vault where the keychain cannot: give it to MCP servers and cron jobs as BELAY_PASSPHRASE.'}
      </p>
      {status.vault_key === 'passphrase' && (
        <Field label="Current passphrase" type="password" required value={current} onChange={setCurrent} />
      )}
      {passphrase.fields}
    </Dialog>
  );
}

function RemovePassphraseDialog({ onClose }: DialogProps): ReactNode {
  const submit = (): Promise<void> => api.call('vault.remove_passphrase', {});
  return (
    <Dialog title="Remove the passphrase" submitLabel="Remove" destructive onSubmit={submit} onClose={onClose}>
      <p>MCP servers and cron jobs that cannot reach the keychain will no longer open the vault.</p>
    </Dialog>
  );
}

const DIALOGS = { passphrase: PassphraseDialog, removal: RemovePassphraseDialog, recoveryKey: RecoveryKeyDialog };

export function VaultSection({ status }: { status: Status }): ReactNode {
  const [dialogName, setDialogName] = useState<keyof typeof DIALOGS>();
  const OpenDialog = dialogName && DIALOGS[dialogName];
  const hasKeychain = status.vault_key === 'keychain';
  const isKeySaved = status.recovery_key === 'saved';
  return (
    <Section title="Vault" hint="It encrypts passwords, sign-ins, keys and screenshots.">
      <Facts
        facts={{
          'Opened by': hasKeychain
            ? `The system’s keychain${status.has_passphrase ? ', or a passphrase' : ''}`
            : 'A passphrase',
          'Recovery key': isKeySaved ? 'Saved' : 'Not saved',
        }}
      />
      <div className="row">
        <CommandButton title={getPassphraseTitle(status)} icon={LockKeyhole} run={() => setDialogName('passphrase')} />
        <CommandButton
          title={isKeySaved ? 'Replace the recovery key' : 'Get the recovery key'}
          icon={KeyRound}
          run={() => setDialogName('recoveryKey')}
        />
        {hasKeychain && status.has_passphrase && (
          <CommandButton title="Remove the passphrase" variant="ghost" run={() => setDialogName('removal')} />
        )}
      </div>
      {OpenDialog && <OpenDialog status={status} onClose={() => setDialogName(undefined)} />}
    </Section>
  );
}
