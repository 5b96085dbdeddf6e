import { Eraser, FileCheck, FileClock } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import type { ExportCheck } from '#shared/api/history';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { useCommands } from '../app/commands';
import { useQuery } from '../app/query';
import { Dialog, Modal } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Menu } from '../ui/Menu';
import { Notice } from '../ui/Notice';
import { toast } from '../ui/Toast';
import { ExportDialog, ExportFacts } from './ExportDialog';

function AccountField(props: { value: string; onChange: (name: string) => void }): ReactNode {
  const list = useId();
  const rows = useQuery('accounts.list', { search: props.value, sort: 'account', limit: 20 }, []).data?.rows ?? [];
  const accounts = rows.flatMap(({ account }) => account ?? []);
  return (
    <>
      <Field label="Account" hint="Its label. A deleted account can be named too." list={list} {...props} />
      <datalist id={list}>
        {accounts.map(({ id, label, site_id, profile_id }) => (
          <option key={id} value={accounts.some((other) => other.label === label && other.id !== id) ? id : label}>
            {`${label} on ${site_id}, profile ${profile_id}`}
          </option>
        ))}
      </datalist>
    </>
  );
}

function AuditDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [account, setAccount] = useState('');
  const [from, setFrom] = useState('');
  const [to, setTo] = useState('');
  const request = { account: account.trim(), from: from || undefined, to: to || undefined };
  return (
    <ExportDialog
      title="Export an audit"
      fileName={['audit', account, ...new Set([from, to])].filter(Boolean).join('-')}
      write={(path, options) => api.call('audit.export', { ...request, path }, options)}
      disabled={!request.account}
      onClose={onClose}
    >
      <p className="muted">Who changed what on one account, by hand or in a run, with the runs in full.</p>
      <AccountField value={account} onChange={setAccount} />
      <div className="columns">
        <Field label="First day" type="date" hint="Empty: from the start" value={from} onChange={setFrom} />
        <Field label="Last day" type="date" hint="Included. Empty: until now" value={to} onChange={setTo} />
      </div>
    </ExportDialog>
  );
}

function PurgeDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [found, setFound] = useState<string>();
  const account = name.trim();
  async function submit(): Promise<boolean> {
    const { runs, attachments, writes } = await api.call('history.purge', { account, dry_run: !found });
    const what = `${count(runs, 'run')}, ${count(attachments, 'attachment')} and ${count(writes, 'write')} of ${account}`;
    if (found) toast(`Erased ${what}.`);
    else setFound(what);
    return Boolean(found);
  }
  return (
    <Dialog
      title="Purge an account’s history"
      submitLabel={found ? 'Erase for good' : 'Continue'}
      submitDisabled={!account}
      destructive={Boolean(found)}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">
        Erases its runs, screenshots, search entries and ledger. The account and its sign-in stay.
      </p>
      <AccountField
        value={name}
        onChange={(typed) => {
          setName(typed);
          setFound(undefined);
        }}
      />
      <Notice tone="warn">{found && `This erases ${found}. It cannot be undone.`}</Notice>
    </Dialog>
  );
}

export function HistoryActions(): ReactNode {
  const [open, setOpen] = useState<'audit' | 'purge' | ExportCheck>();
  const close = (): void => setOpen(undefined);
  async function check(): Promise<void> {
    const [path] = await api.call('shell.choose_paths', { title: 'Check an export', extensions: ['html', 'jsonl'] });
    if (path) setOpen(await api.call('audit.check', { path }));
  }
  const more = [
    { id: 'check-export', title: 'Check an exported file', icon: FileCheck, run: () => attempt(check()) },
    { id: 'purge-history', title: 'Purge an account’s history', icon: Eraser, run: () => setOpen('purge') },
  ];
  useCommands(more.map(({ id, title, run }) => ({ id, title, run })));
  return (
    <>
      <CommandButton title="Export an audit" icon={FileClock} keys="A" run={() => setOpen('audit')} />
      <Menu label="More for history" items={more} />
      {open === 'audit' && <AuditDialog onClose={close} />}
      {open === 'purge' && <PurgeDialog onClose={close} />}
      {typeof open === 'object' && (
        <Modal title={open.fault ? 'The file did not pass' : 'The file is intact'} onClose={close}>
          <div className="dialog-body">
            <Notice tone={open.fault ? 'bad' : 'good'}>
              {open.fault?.message ?? 'It is exactly what this workspace exported.'}
            </Notice>
            <ExportFacts of={open} />
          </div>
        </Modal>
      )}
    </>
  );
}
