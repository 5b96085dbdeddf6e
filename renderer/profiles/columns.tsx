import { useSyncExternalStore, type ReactNode } from 'react';
import type { FleetRow } from '#shared/api/profiles';
import type { Column } from '../ui/Table';
import { accountCheck, CheckCell, HealthBadge } from './Health';
import { proxyName } from './rows';

const wideWindow = matchMedia('(min-width: 1340px)');

function watchWidth(changed: () => void): () => void {
  wideWindow.addEventListener('change', changed);
  return () => wideWindow.removeEventListener('change', changed);
}

/** Neighbouring proxies often differ only in their port, so it is the host that gets cut. */
function ProxyCell({ profile: { proxy } }: FleetRow): ReactNode {
  if (proxy === 'direct') return <span className="muted">Direct</span>;
  return (
    <span className="fleet-address muted" title={proxyName(proxy)}>
      <span className="truncate">{proxy.host}</span>:{proxy.port}
    </span>
  );
}

/** `room` is how much a column needs to be shown: 1 goes when details are open, 2 also in a narrow window. */
const COLUMNS: (Column<FleetRow> & { room?: 1 | 2 })[] = [
  {
    title: 'Account',
    sort: 'account',
    width: 'minmax(110px, 1.5fr)',
    cell: ({ account }) =>
      account ? <strong title={account.label}>{account.label}</strong> : <span className="muted">No account</span>,
  },
  {
    title: 'Profile',
    sort: 'profile',
    width: 'minmax(90px, 1.3fr)',
    cell: ({ profile }) => <span title={profile.id}>{profile.id}</span>,
  },
  {
    title: 'Site',
    sort: 'site',
    width: 'minmax(84px, 1fr)',
    room: 1,
    cell: ({ account }) => <span className="muted">{account?.site_id}</span>,
  },
  { title: 'Proxy', sort: 'proxy', width: 'minmax(90px, 1.5fr)', room: 1, cell: ProxyCell },
  {
    title: 'Region',
    sort: 'region',
    width: '54px',
    room: 1,
    cell: ({ profile }) => <span className="muted">{profile.region}</span>,
  },
  {
    title: 'Tags',
    width: 'minmax(50px, 0.9fr)',
    room: 2,
    cell: ({ profile }) => (
      <span className="muted" title={profile.tags.join(', ')}>
        {profile.tags.join(', ')}
      </span>
    ),
  },
  { title: 'Health', sort: 'health', width: '118px', cell: (row) => <HealthBadge row={row} /> },
  {
    title: 'Profile check',
    width: '88px',
    room: 2,
    cell: ({ profile }) => <CheckCell check={profile.checks.profile} />,
  },
  { title: 'Proxy check', width: '88px', cell: ({ profile }) => <CheckCell check={profile.checks.proxy} /> },
  {
    title: 'Account check',
    sort: 'checked',
    width: '100px',
    cell: (row) => row.account && <CheckCell check={accountCheck(row)} />,
  },
];

export function useAccountColumns(detailsOpen: boolean): Column<FleetRow>[] {
  const wide = useSyncExternalStore(watchWidth, () => wideWindow.matches);
  return COLUMNS.filter(({ room = 0 }) => room === 0 || (!detailsOpen && (wide || room === 1)));
}
