import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '#shared/count';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { EmptyState } from '../ui/Layout';
import { RelativeTime } from '../ui/RelativeTime';
import { Table } from '../ui/Table';
import { toast } from '../ui/Toast';

interface DeleteProps {
  ids: string[];
  onDeleted: () => void;
  onClose: () => void;
}

export function DeleteProfilesDialog({ ids, onDeleted, onClose }: DeleteProps): ReactNode {
  const chosen = new Set(ids);
  const reached = useQuery('accounts.ids', {}, []).data?.filter((row) => row.account_id && chosen.has(row.profile_id));
  const what = ids.length === 1 ? ids.join() : count(ids.length, 'profile');
  const submit = async (): Promise<void> => {
    await api.call('profiles.delete', { ids });
    toast(`Deleted ${what}.`, {
      action: { title: 'Undo', run: () => attempt(api.call('profiles.undelete', { ids })) },
    });
    onDeleted();
  };
  return (
    <Dialog
      title={`Delete ${what}?`}
      submitLabel={`Delete ${count(ids.length, 'profile')}`}
      destructive
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        This also deletes {reached ? count(reached.length, 'account') : 'the accounts'} in{' '}
        {ids.length === 1 ? 'it' : 'them'}, with passwords and sign-ins. You can undo it for 7 days under Recently
        deleted. History and the ledger stay.
      </p>
    </Dialog>
  );
}

export function DeletedDialog({ onClose }: { onClose: () => void }): ReactNode {
  const deleted = useQuery('profiles.deleted', {}, ['profiles']).data ?? [];
  const [selected, setSelected] = useState(new Set<string>());
  const [newId, setNewId] = useState('');
  const conflicting =
    selected.size === 1 ? deleted.find(({ key, id_in_use }) => id_in_use && selected.has(key)) : undefined;
  return (
    <Dialog
      title="Recently deleted"
      size="medium"
      submitLabel={`Bring back ${count(selected.size, 'profile')}`}
      submitDisabled={selected.size === 0 || (conflicting && !newId.trim())}
      onSubmit={() => api.call('profiles.undelete', { ids: [...selected], as: conflicting && newId })}
      onClose={onClose}
    >
      <div className="card fleet-box">
        <Table
          label="Deleted profiles"
          rows={deleted}
          rowKey={({ key }) => key}
          selected={selected}
          onSelect={setSelected}
          columns={[
            { title: 'Profile', cell: ({ id }) => id },
            { title: 'Accounts', cell: ({ account_labels }) => account_labels.join(', ') || 'None' },
            {
              title: 'Deleted',
              width: '110px',
              align: 'end',
              cell: ({ deleted_at }) => <RelativeTime at={deleted_at} />,
            },
          ]}
          empty={
            <EmptyState icon={Trash2} title="Nothing here">
              A deleted profile can be brought back for 7 days.
            </EmptyState>
          }
        />
      </div>
      {conflicting && (
        <Field
          label="New profile id"
          hint={`Another profile is now called ${conflicting.id}.`}
          value={newId}
          onChange={setNewId}
        />
      )}
    </Dialog>
  );
}
