import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../app/api';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { useNewPassphrase } from './useNewPassphrase';

function RecoverDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [recoveryKey, setRecoveryKey] = useState('');
  const passphrase = useNewPassphrase('New passphrase');
  const submit = async (): Promise<void> =>
    api.call('vault.recover', { recovery_key: recoveryKey, new_passphrase: passphrase.getValue() });
  return (
    <Dialog title="Recover the vault" submitLabel="Recover" onSubmit={submit} onClose={onClose}>
      <p>The recovery key opens the vault with everything in it, and stays valid.</p>
      <Field
        label="Recovery key"
        required
        placeholder="BELAY-XXXX-XXXX-…"
        value={recoveryKey}
        onChange={setRecoveryKey}
      />
      {passphrase.fields}
    </Dialog>
  );
}

export function RecoverButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={KeyRound} onClick={() => setOpen(true)}>
        Use the recovery key
      </Button>
      {isOpen && <RecoverDialog onClose={() => setOpen(false)} />}
    </>
  );
}
