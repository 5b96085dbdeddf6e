import { CircleCheck, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { SeenIdentity } from '#shared/api/teaching';
import { count } from '#shared/count';
import { attempt } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { usePlace } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { EmptyState, Screen } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Table, type Column } from '../../ui/Table';
import { toast } from '../../ui/Toast';
import { open, PROFILES } from '../actions';

const COLUMNS: Column<SeenIdentity>[] = [
  { title: 'Account', cell: (row) => <strong>{row.account_label}</strong> },
  { title: 'Expected', cell: (row) => row.expected },
  { title: 'The site shows', cell: (row) => <strong>{row.observed}</strong> },
  {
    title: 'Doubt',
    width: 'minmax(240px, 2.6fr)',
    cell: ({ doubt }) =>
      doubt ? (
        <Badge tone="bad" icon={TriangleAlert} title={doubt}>
          {doubt}
        </Badge>
      ) : (
        <span className="muted">No other account has this name.</span>
      ),
  },
];

export function IdentitiesScreen(): ReactNode {
  const { data: rows, error } = useQuery('accounts.identities', {}, ['profiles']);
  const [active, setActive] = useState(usePlace((place) => place.id));
  const [selected, setSelected] = useState(new Set<string>());
  const [confirming, setConfirming] = useState<SeenIdentity[]>();
  if (!rows) return <Notice tone="bad">{error}</Notice>;
  // A name in doubt is never part of a selection: it is confirmed alone, by typing it.
  const chosen = rows.filter(({ account_id, doubt }) => selected.has(account_id) && !doubt);
  const idsOf = (some: SeenIdentity[]): Set<string> => new Set(some.map(({ account_id }) => account_id));
  return (
    <Screen
      title="Identities"
      parent={PROFILES}
      actions={
        <CommandButton
          title={`Confirm ${count(chosen.length, 'name')}`}
          variant="primary"
          keys="C"
          disabled={chosen.length === 0}
          run={() => setConfirming(chosen)}
        />
      }
    >
      <Notice>
        {rows.length > 0 &&
          'The site shows these accounts under another name. Select those that are the right account. A name in doubt cannot be selected: open its row.'}
      </Notice>
      <Table
        label="Identities"
        rows={rows}
        columns={COLUMNS}
        rowKey={(row) => row.account_id}
        active={active}
        onActive={(row) => setActive(row.account_id)}
        onOpen={(row) => setConfirming([row])}
        openOnClick
        selected={idsOf(chosen)}
        onSelect={setSelected}
        onSelectAll={() => setSelected(idsOf(rows))}
        autoFocus
        empty={
          <EmptyState icon={CircleCheck} title="No name waits to be confirmed">
            When a site shows another name than an account’s identity, it is listed here.
          </EmptyState>
        }
      />
      {confirming && <ConfirmNames rows={confirming} onClose={() => setConfirming(undefined)} />}
    </Screen>
  );
}

function ConfirmNames({ rows, onClose }: { rows: SeenIdentity[]; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const only = rows.length === 1 ? rows[0] : undefined;

  async function confirm(options: CallOptions): Promise<void> {
    const ids = rows.map(({ account_id }) => account_id);
    await api.call('accounts.confirm_identity', { ids, despite_doubt: typed }, options);
    toast(`Confirmed ${count(rows.length, 'name')}. Each is verified again before its next run.`);
  }

  return (
    <Dialog
      title={only ? `Is this ${only.account_label}?` : `Confirm ${count(rows.length, 'name')}?`}
      size="medium"
      submitLabel="Confirm"
      submitDisabled={Boolean(only?.doubt) && typed.trim() !== only?.observed}
      destructive
      onSubmit={confirm}
      onClose={onClose}
      footer={only && <Button onClick={() => attempt(open(only, false))}>Look at the profile</Button>}
    >
      {only ? (
        <p>
          The site shows <strong>{only.observed}</strong> where Belay expects <strong>{only.expected}</strong>. If you
          confirm, tasks for {only.account_label} will act on {only.observed} from now on.
        </p>
      ) : (
        <p>Tasks for each of these accounts will act on the name that the site showed for it.</p>
      )}
      {only?.doubt && (
        <>
          <Notice tone="warn">{only.doubt} The profile is probably signed in to the wrong account.</Notice>
          <Field label="Type the name to confirm it anyway" value={typed} onChange={setTyped} />
        </>
      )}
    </Dialog>
  );
}
