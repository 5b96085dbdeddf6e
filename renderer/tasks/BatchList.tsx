import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Batch } from '#shared/api/runs';
import { go } from '../app/navigation';
import { usePagedQuery } from '../app/query';
import { money } from '../ui/format';
import { EmptyState } from '../ui/Layout';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column } from '../ui/Table';
import { BatchProgress } from './BatchProgress';

const COLUMNS: Column<Batch>[] = [
  { title: 'Task', cell: (batch) => <strong>{batch.task_name}</strong> },
  { title: 'Runs', width: 'minmax(300px, 3fr)', cell: (batch) => <BatchProgress counts={batch.counts} /> },
  { title: 'Cost', width: '70px', align: 'end', cell: (batch) => money(batch.cost_usd) },
  { title: 'Started', width: '80px', align: 'end', cell: (batch) => <RelativeTime at={batch.created_at} /> },
];

export function BatchList(): ReactNode {
  const batches = usePagedQuery('batches.list', {}, ['runs']);
  return (
    <Table
      label="Batches"
      rows={batches}
      columns={COLUMNS}
      rowKey={({ id }) => id}
      onOpen={({ id }) => go({ screen: 'tasks', tab: 'batches', id })}
      autoFocus
      empty={
        batches.data && (
          <EmptyState icon={Layers} title="No batches yet">
            Run a saved task on some accounts, and its results table appears here.
          </EmptyState>
        )
      }
    />
  );
}
