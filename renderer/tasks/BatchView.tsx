import { MonitorPlay, RotateCw, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ResultRow } from '#shared/api/runs';
import { count } from '#shared/count';
import { changedFrom } from '#shared/results';
import { formatServiceWait } from '#shared/model/service-wait';
import { ACTIVE_STATUSES } from '#shared/run';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { go } from '../app/navigation';
import { usePagedQuery } from '../app/query';
import { BatchExport } from '../history/BatchExport';
import { LiveQuestions } from '../questions/LiveQuestions';
import { subjectOf, valueText } from '../run/values';
import { Badge, StatusBadge } from '../ui/Badge';
import { dateTime, money } from '../ui/format';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Table, type Column } from '../ui/Table';
import { BatchProgress } from './BatchProgress';

function Value({ row, name }: { row: ResultRow; name: string }): ReactNode {
  const before = changedFrom(row, name);
  return (
    <>
      {valueText(row.output?.[name])}{' '}
      {before !== undefined && (
        <Badge tone="info" title="Changed since this task’s last batch">
          was {valueText(before)}
        </Badge>
      )}
    </>
  );
}

const formatDetail = ({ wait, detail }: ResultRow): string => (wait ? formatServiceWait(wait) : detail);

function columnsOf(outputs: string[]): Column<ResultRow>[] {
  return [
    { title: 'Account', cell: (row) => <strong>{subjectOf(row)}</strong> },
    {
      title: 'Status',
      width: '170px',
      cell: (row) => <StatusBadge status={row.status} reason={row.reason} wait={row.wait} />,
    },
    ...outputs.map((name) => ({ title: name, cell: (row: ResultRow) => <Value row={row} name={name} /> })),
    {
      title: 'Detail',
      width: 'minmax(160px, 3fr)',
      cell: (row) => (
        <span className="muted" title={formatDetail(row)}>
          {formatDetail(row)}
        </span>
      ),
    },
    { title: 'Cost', width: '60px', align: 'end', cell: (row) => money(row.cost_usd) },
  ];
}

function open({ id, status, profile_id }: ResultRow): void {
  if (status === 'needs_review') go({ screen: 'review', id });
  else if (ACTIVE_STATUSES.includes(status) && status !== 'queued') go({ screen: 'live', id: profile_id });
  else go({ screen: 'history', id });
}

export function BatchView({ id }: { id: string }): ReactNode {
  const rows = usePagedQuery('batches.get', { id }, ['runs']);
  const { data: batch, error } = rows;
  if (!batch) return <Notice tone="bad">{error}</Notice>;
  const active = ACTIVE_STATUSES.reduce((sum, status) => sum + (batch.counts[status] ?? 0), 0);
  const unfinished = batch.total - active - (batch.counts.succeeded ?? 0);
  const stop = async (): Promise<void> => {
    const ids = (await api.call('batches.get', { id, statuses: [...ACTIVE_STATUSES] })).rows.map((row) => row.id);
    if (ids.length > 0) await api.call('runs.cancel', { ids });
  };
  return (
    <Screen
      title={batch.task_name}
      parent={{ title: 'Batches', open: () => go({ screen: 'tasks', tab: 'batches' }) }}
      beside={<span className="muted truncate">{dateTime(batch.created_at)}</span>}
      actions={
        <>
          {unfinished > 0 && (
            <CommandButton
              title={`Run the ${count(unfinished)} unfinished again`}
              icon={RotateCw}
              run={() => api.call('batches.rerun', { id })}
            />
          )}
          {active > 0 && (
            <>
              <CommandButton title={`Stop ${count(active, 'run')}`} icon={Square} run={stop} />
              <CommandButton
                title="Watch"
                variant="primary"
                icon={MonitorPlay}
                keys="W"
                run={() => go({ screen: 'live' })}
              />
            </>
          )}
        </>
      }
    >
      <LiveQuestions />
      <div className="toolbar">
        <BatchProgress counts={batch.counts} />
        <span className="grow" />
        <span className="muted">
          {money(batch.cost_usd)}
          {batch.max_cost_usd !== null && ` of ${money(batch.max_cost_usd)}`}
          {batch.saved_usd > 0 && `, ${money(batch.saved_usd)} saved by the routine`}
        </span>
        <BatchExport batch={batch} />
      </div>
      <Table
        label="Results"
        rows={rows}
        columns={columnsOf(batch.outputs)}
        rowKey={(row) => row.id}
        onOpen={open}
        autoFocus
      />
    </Screen>
  );
}
