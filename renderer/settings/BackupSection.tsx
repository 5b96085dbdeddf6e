import { Archive } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { usePractice } from '../app/status';
import { Dialog } from '../ui/Dialog';
import { Section } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { toast } from '../ui/Toast';
import { RestoreButton } from '../vault/RestoreButton';
import { useNewPassphrase } from '../vault/useNewPassphrase';

const EXTENSION = 'belay-backup';

function BackupDialog({
  onNotices,
  onClose,
}: {
  onNotices: (notices: string[]) => void;
  onClose: () => void;
}): ReactNode {
  const { fields, getValue } = useNewPassphrase('Passphrase');
  const submit = async (options: CallOptions): Promise<boolean> => {
    const passphrase = getValue();
    const name = `${new Date().toLocaleDateString('sv')}.${EXTENSION}`;
    const path = await api.call('shell.choose_save_path', { title: 'Save the backup', name, extensions: [EXTENSION] });
    if (path === null) return false;
    const { profiles, runs, notices } = await api.call('backup.create', { path, passphrase }, options);
    onNotices(notices);
    toast(`Backed up ${count(profiles, 'profile')} and ${count(runs, 'run')}.`, {
      action: { title: 'Show', run: () => attempt(api.call('shell.reveal', { path })) },
    });
    return true;
  };
  return (
    <Dialog title="Back up" submitLabel="Save backup" onSubmit={submit} onClose={onClose}>
      <p>The file holds every password and sign-in. Only its passphrase or your recovery key opens it.</p>
      {fields}
    </Dialog>
  );
}

export function BackupSection(): ReactNode {
  const [backingUp, setBackingUp] = useState(false);
  const [notices, setNotices] = useState<string[]>([]);
  const isPractice = usePractice();
  return (
    <Section
      title="Backup"
      hint="One encrypted file with profiles, passwords, sign-ins, sites, tasks, settings, the ledger and history."
    >
      <div className="row">
        <CommandButton title="Back up" icon={Archive} run={() => setBackingUp(true)} />
        {!isPractice && <RestoreButton />}
      </div>
      <Notice>{notices.join(' ')}</Notice>
      {backingUp && <BackupDialog onNotices={setNotices} onClose={() => setBackingUp(false)} />}
    </Section>
  );
}
