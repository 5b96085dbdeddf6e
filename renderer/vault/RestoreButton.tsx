import { ArchiveRestore } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import { count } from '#shared/count';
import { parseRecoveryKey } from '#shared/recovery-key';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { useQuery } from '../app/query';
import type { ButtonProps } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { dateTime } from '../ui/format';
import { Notice } from '../ui/Notice';
import { toast } from '../ui/Toast';
import { useNewPassphrase } from './useNewPassphrase';

function RestoreDialog({ path, onClose }: { path: string; onClose: () => void }): ReactNode {
  const plan = useQuery('workspace.plan_restore', {}, ['app']).data;
  const [secret, setSecret] = useState('');
  const vaultPassphrase = useNewPassphrase('New vault passphrase');
  const isRecoveryKey = parseRecoveryKey(secret) !== undefined;
  const needsPassphrase = isRecoveryKey && plan?.creates_passphrase;

  async function submit(options: CallOptions): Promise<void> {
    const vault_passphrase = needsPassphrase ? vaultPassphrase.getValue() : undefined;
    const restored = await api.call('workspace.restore', { path, passphrase: secret, vault_passphrase }, options);
    const { profiles, runs, created_at } = restored;
    toast(`Restored ${count(profiles, 'profile')} and ${count(runs, 'run')} as of ${dateTime(created_at)}.`);
  }

  return (
    <Dialog title="Restore a backup" submitLabel="Restore" onSubmit={submit} onClose={onClose}>
      {plan?.creates_workspace && (
        <Notice>The backup becomes a new workspace. The present one is set aside, not deleted.</Notice>
      )}
      <p>
        Profiles come back unverified, and schedules switched off. If the backup is from another machine, stop using
        that one first: writes made since the backup are not in its ledger.
      </p>
      <Field
        label="Backup passphrase or recovery key"
        type="password"
        required
        value={secret}
        onChange={setSecret}
        hint={plan?.creates_passphrase && !isRecoveryKey && 'This passphrase will also open the restored vault.'}
      />
      {needsPassphrase && vaultPassphrase.fields}
    </Dialog>
  );
}

export function RestoreButton({ variant }: Pick<ButtonProps, 'variant'>): ReactNode {
  const [path, setPath] = useState<string>();
  const choosePath = async (): Promise<void> =>
    setPath((await api.call('shell.choose_paths', { title: 'Choose a backup' }))[0]);
  return (
    <>
      <CommandButton title="Restore a backup" variant={variant} icon={ArchiveRestore} run={choosePath} />
      {path && <RestoreDialog path={path} onClose={() => setPath(undefined)} />}
    </>
  );
}
