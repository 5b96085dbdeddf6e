import './vault.css';
import { Check, Copy, Download } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Status } from '#shared/api/app';
import { messageOf } from '#shared/errors';
import { useAction } from '../app/action';
import { api } from '../app/api';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Notice } from '../ui/Notice';

const FILE_NAME = 'Belay recovery key.txt';

export function RecoveryKeyDialog({ status, onClose }: { status: Status; onClose: () => void }): ReactNode {
  const [recoveryKey, setRecoveryKey] = useState('');
  const [usedButton, setUsedButton] = useState<'copy' | 'file'>();
  const [loadError, setLoadError] = useState<string>();
  const action = useAction();
  // Each call may return another key, so this must not be refetched while it is shown.
  useEffect(() => {
    api.call('vault.propose_recovery_key', {}).then(
      ({ recovery_key }) => setRecoveryKey((shown) => shown || recovery_key),
      (error: unknown) => setLoadError(messageOf(error)),
    );
  }, []);

  async function copyKey(): Promise<void> {
    await api.call('shell.copy', { text: recoveryKey });
    setUsedButton('copy');
  }

  async function saveKeyFile(): Promise<void> {
    const file = { title: 'Save the recovery key', name: FILE_NAME, extensions: ['txt'], data: `${recoveryKey}\n` };
    if (await api.call('shell.save_file', file)) setUsedButton('file');
  }

  return (
    <Dialog
      title="Save your recovery key"
      size="medium"
      submitLabel="I have saved it"
      submitDisabled={!recoveryKey}
      onSubmit={() => api.call('vault.save_recovery_key', { recovery_key: recoveryKey })}
      onClose={onClose}
    >
      <p>
        If the passphrase or the keychain is lost, this key opens your vault and the backups made from now on. Store it
        away from this machine, such as in a password manager. Belay cannot show it again.
      </p>
      <output className="card mono recovery-key" aria-label="Recovery key">
        {recoveryKey}
      </output>
      <div className="row">
        <Button icon={usedButton === 'copy' ? Check : Copy} onClick={() => action.run(copyKey)}>
          Copy
        </Button>
        <Button icon={usedButton === 'file' ? Check : Download} onClick={() => action.run(saveKeyFile)}>
          Save to a file
        </Button>
      </div>
      {status.recovery_key !== 'pending' && (
        <p className="muted">
          It takes effect when you confirm.{' '}
          {status.recovery_key === 'saved' && 'The old key then opens only earlier backups.'}
        </p>
      )}
      <Notice tone="bad">{loadError ?? action.error}</Notice>
    </Dialog>
  );
}

/** Shows until a recovery key is saved. With `isNewVault`, the key is shown without a click. */
export function RecoveryKeyBanner({ status, isNewVault }: { status: Status; isNewVault: boolean }): ReactNode {
  const [isDialogOpen, setDialogOpen] = useState(isNewVault && status.recovery_key === 'pending');
  const [isDismissed, setDismissed] = useState(false);
  if (status.practice || status.recovery_key === 'saved' || isDismissed) return null;
  return (
    <>
      <div className="banner" data-tone="warn">
        <span className="grow">
          Without a recovery key, a lost passphrase or keychain locks you out of your sign-ins.
        </span>
        <button type="button" className="link" onClick={() => setDialogOpen(true)}>
          Get the recovery key
        </button>
        <button type="button" className="link" onClick={() => setDismissed(true)}>
          Later
        </button>
      </div>
      {isDialogOpen && <RecoveryKeyDialog status={status} onClose={() => setDialogOpen(false)} />}
    </>
  );
}
