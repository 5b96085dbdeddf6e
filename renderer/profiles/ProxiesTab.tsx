import { Activity, CircleCheck, CircleDashed, CircleX, Network, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { ProxyRow } from '#shared/api/profiles';
import { count } from '#shared/count';
import { attempt, useAction } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { usePagedQuery } from '../app/query';
import { Badge } from '../ui/Badge';
import { IconButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { SearchField } from '../ui/Field';
import { duration } from '../ui/format';
import { EmptyState } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Progress } from '../ui/Progress';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column } from '../ui/Table';
import { toast } from '../ui/Toast';
import { EditProxyDialog } from './ProxyDialogs';
import { proxyName } from './rows';

const proxies = (amount: number): string => count(amount, 'proxy', 'proxies');

function Status({ proxy: { check, pinned_ip } }: { proxy: ProxyRow }): ReactNode {
  if (!check) return <Badge icon={CircleDashed}>Not checked</Badge>;
  if (check.error)
    return (
      <Badge tone="bad" icon={CircleX} title={check.error}>
        {check.error.replace(/^The proxy at \S+ is down/, 'Down')}
      </Badge>
    );
  return (
    <span className="row">
      <Badge tone="good" icon={CircleCheck}>
        Works
      </Badge>
      <span className="truncate">
        {check.country} · {check.ip}
        {pinned_ip && ' · pinned'}
      </span>
    </span>
  );
}

const COLUMNS: Column<ProxyRow>[] = [
  {
    title: 'Address',
    width: 'minmax(130px, 1.3fr)',
    cell: (proxy) => <strong title={proxyName(proxy)}>{proxyName(proxy)}</strong>,
  },
  { title: 'Type', width: '52px', cell: ({ protocol }) => <span className="muted">{protocol}</span> },
  { title: 'Username', width: 'minmax(70px, 1fr)', cell: ({ username }) => <span className="muted">{username}</span> },
  { title: 'Status and exit', width: 'minmax(170px, 2fr)', cell: (proxy) => <Status proxy={proxy} /> },
  {
    title: 'Latency',
    width: '60px',
    align: 'end',
    cell: ({ check }) => check?.ip && duration(check.milliseconds ?? 0),
  },
  {
    title: 'Checked',
    width: '76px',
    align: 'end',
    cell: ({ check }) =>
      check && (
        <span className="muted">
          <RelativeTime at={check.at} />
        </span>
      ),
  },
  { title: 'Profiles', width: '56px', align: 'end', cell: ({ profiles }) => count(profiles) },
];

export function ProxiesTab(): ReactNode {
  const [search, setSearch] = useState('');
  const [selected, setSelected] = useState(new Set<string>());
  const [editing, setEditing] = useState<ProxyRow>();
  const [deleting, setDeleting] = useState(false);
  const checking = useAction();
  const rows = usePagedQuery('proxies.list', { search }, ['profiles']);

  const allIds = async (): Promise<string[]> =>
    (await api.call('proxies.list', { search, limit: 100_000 })).rows.map(({ id }) => id);
  const check = async (options: CallOptions): Promise<void> => {
    const checked = await api.call(
      'proxies.check',
      { ids: selected.size > 0 ? [...selected] : await allIds() },
      options,
    );
    toast(
      `Working: ${count(checked.filter((proxy) => proxy.check?.error === null).length)} of ${proxies(checked.length)}.`,
    );
  };
  const remove = async (): Promise<void> => {
    await api.call('proxies.delete', { ids: [...selected] });
    setSelected(new Set());
  };
  const editColumn: Column<ProxyRow> = {
    title: 'Edit',
    width: '28px',
    cell: (proxy) => (
      <IconButton label={`Edit ${proxyName(proxy)}`} icon={Pencil} tabIndex={-1} onClick={() => setEditing(proxy)} />
    ),
  };

  if (!rows.data) return <Notice tone="bad">{rows.error}</Notice>;
  return (
    <div className="pane">
      <div className="toolbar fleet-filters">
        <SearchField
          label="Search proxies"
          value={search}
          onChange={(text) => {
            setSearch(text);
            setSelected(new Set());
          }}
        />
        <span className="grow" />
        {selected.size > 0 && (
          <CommandButton title={`Delete ${count(selected.size)}`} icon={Trash2} run={() => setDeleting(true)} />
        )}
        <CommandButton
          title={`Check ${proxies(selected.size || rows.length)}`}
          icon={Activity}
          keys="V"
          disabled={rows.length === 0}
          busy={checking.busy}
          run={() => void checking.run(check)}
        />
      </div>
      <Notice tone="bad">{rows.error ?? checking.error}</Notice>
      <Table
        label="Proxies"
        rows={rows}
        columns={[...COLUMNS, editColumn]}
        rowKey={({ id }) => id}
        onOpen={setEditing}
        selected={selected}
        onSelect={setSelected}
        onSelectAll={() => attempt(allIds().then((ids) => setSelected(new Set(ids))))}
        autoFocus
        empty={
          <EmptyState icon={Network} title={search ? 'No proxy matches' : 'No proxies yet'}>
            {search
              ? 'Search looks at addresses, usernames, exits and errors.'
              : 'Add your provider’s list to check it here. The proxies of imported profiles appear by themselves.'}
          </EmptyState>
        }
      />
      {checking.busy && (
        <div className="fleet-foot">
          <Progress label="Checking" progress={checking.progress} onCancel={checking.cancel} />
        </div>
      )}
      {editing && <EditProxyDialog proxy={editing} onClose={() => setEditing(undefined)} />}
      {deleting && (
        <Dialog
          title={`Delete ${proxies(selected.size)}?`}
          submitLabel={`Delete ${proxies(selected.size)}`}
          destructive
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        >
          <p>This cannot be undone. A proxy that a profile uses cannot be deleted.</p>
        </Dialog>
      )}
    </div>
  );
}
