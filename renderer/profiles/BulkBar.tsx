import { Download, Play, ShieldCheck, Tag, Trash2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FleetRowId } from '#shared/api/profiles';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { toast } from '../ui/Toast';
import { exportRows } from './actions';
import { ChooseTaskDialog } from './ChooseTaskDialog';
import { DeleteProfilesDialog } from './DeletedDialog';
import { useForm } from '../ui/useForm';

interface Props {
  rows: FleetRowId[];
  onVerify: () => void;
  onClear: () => void;
}

export function BulkBar({ rows, onVerify, onClear }: Props): ReactNode {
  const [dialog, setDialog] = useState<'tag' | 'run' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const profileIds = [...new Set(rows.map((row) => row.profile_id))];
  const accountIds = rows.flatMap((row) => row.account_id ?? []);
  return (
    <div className="toolbar fleet-bulk" role="group" aria-label="Selected rows">
      <IconButton label="Clear selection" icon={X} onClick={onClear} />
      <strong className="grow truncate">{count(rows.length)} selected</strong>
      <CommandButton title={`Verify ${count(rows.length)}`} icon={ShieldCheck} keys="V" run={onVerify} />
      <CommandButton
        title={`Run on ${count(accountIds.length)}`}
        icon={Play}
        keys="R"
        disabled={accountIds.length === 0}
        run={() => setDialog('run')}
      />
      <CommandButton title="Tag" icon={Tag} keys="T" run={() => setDialog('tag')} />
      <CommandButton title="Export" icon={Download} run={() => attempt(exportRows(rows))} />
      <CommandButton title="Delete" icon={Trash2} run={() => setDialog('delete')} />
      {dialog === 'tag' && <TagDialog ids={profileIds} onClose={close} />}
      {dialog === 'run' && <ChooseTaskDialog rows={rows} onClose={close} />}
      {dialog === 'delete' && <DeleteProfilesDialog ids={profileIds} onClose={close} onDeleted={onClear} />}
    </div>
  );
}

function TagDialog({ ids, onClose }: { ids: string[]; onClose: () => void }): ReactNode {
  const [{ add, remove }, bind] = useForm({ add: '', remove: '' });
  const submit = async (): Promise<void> => {
    const changed = await api.call('profiles.tag', { ids, add: [add], remove: [remove] });
    toast(`Changed the tags of ${count(changed.count, 'profile')}.`);
  };
  return (
    <Dialog
      title={`Tag ${count(ids.length, 'profile')}`}
      submitLabel="Save tags"
      submitDisabled={!(add + remove).trim()}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Add tags" hint="Separate several with commas." {...bind('add')} />
      <Field label="Remove tags" {...bind('remove')} />
    </Dialog>
  );
}
