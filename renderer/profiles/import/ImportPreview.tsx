import type { ReactNode } from 'react';
import type { RowStatus } from '#shared/api/imports';
import type { ImportReport } from '#shared/api/profiles';
import { formatRowChange } from '#shared/format/import-report';
import { proxyAddress } from '#shared/profile';
import { Badge, type Tone } from '../../ui/Badge';
import { sentence } from '../../ui/format';
import { Table, type Column } from '../../ui/Table';

const STATUS_TONES: Record<RowStatus, Tone> = { renamed: 'warn', changed: 'warn', new: 'info', unchanged: 'neutral' };

export function RowStatusBadge({ status }: { status: RowStatus }): ReactNode {
  return <Badge tone={STATUS_TONES[status]}>{sentence(status)}</Badge>;
}

type PreviewRow = ImportReport['preview'][number];

function formatDetails(row: PreviewRow): string {
  if (row.status !== 'new') return formatRowChange(row);
  const secrets = [row.account?.has_password && 'password', row.account?.has_totp && 'TOTP key'].filter(Boolean);
  return [secrets.length > 0 && `with ${secrets.join(' and ')}`, formatRowChange(row)].filter(Boolean).join('; ');
}

const COLUMNS: Column<PreviewRow>[] = [
  { title: 'Row', width: '32px', cell: ({ row }) => <span className="muted">{row}</span> },
  { title: 'Status', width: '84px', cell: ({ status }) => <RowStatusBadge status={status} /> },
  { title: 'Profile', width: 'minmax(70px, 1fr)', cell: ({ profile }) => profile.id },
  { title: 'Account', width: 'minmax(70px, 1.4fr)', cell: ({ account }) => account?.label },
  { title: 'Site', width: '56px', cell: ({ account }) => account?.site_id },
  { title: 'Proxy', width: 'minmax(110px, 1.6fr)', cell: ({ profile }) => proxyAddress(profile.proxy) },
  { title: 'Region', width: '44px', cell: ({ profile }) => profile.region },
  {
    title: 'Details',
    width: 'minmax(120px, 2fr)',
    cell: (row) => (
      <span className="truncate" title={formatDetails(row)}>
        {formatDetails(row)}
      </span>
    ),
  },
];

export function ImportPreview({ rows }: { rows: PreviewRow[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div className="card fleet-box">
      <Table
        label="Preview"
        rows={rows}
        rowHeight={30}
        rowKey={({ row, profile, account }) => `${row} ${account?.id ?? profile.id}`}
        columns={COLUMNS}
      />
    </div>
  );
}
