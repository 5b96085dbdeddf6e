import type { ReactNode } from 'react';
import { formatServiceWait } from '#shared/model/service-wait';
import type { Run } from '#shared/run';
import { go } from '../app/navigation';
import { StatusBadge } from '../ui/Badge';
import { duration, money } from '../ui/format';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column, type Rows } from '../ui/Table';
import { outputText, subjectOf } from './values';

const COLUMNS: Column<Run>[] = [
  {
    title: 'Status',
    width: '164px',
    cell: (run) => <StatusBadge status={run.status} reason={run.reason} wait={run.wait} />,
  },
  { title: 'Account', width: 'minmax(110px, 1fr)', cell: (run) => <strong>{subjectOf(run)}</strong> },
  { title: 'Task', width: 'minmax(110px, 1.2fr)', cell: (run) => run.task_name },
  {
    title: 'Result',
    width: 'minmax(120px, 2fr)',
    cell: (run) => (
      <span className="muted">
        {run.wait ? formatServiceWait(run.wait) : (!run.reason && outputText(run.output)) || run.detail || run.summary}
      </span>
    ),
  },
  { title: 'Steps', width: '40px', align: 'end', cell: (run) => run.steps },
  { title: 'Time', width: '72px', align: 'end', cell: (run) => duration(run.milliseconds) },
  { title: 'Cost', width: '60px', align: 'end', cell: (run) => money(run.cost_usd) },
  { title: 'Started', width: '76px', align: 'end', cell: (run) => <RelativeTime at={run.created_at} /> },
];

export function RunTable(props: { label: string; rows: Rows<Run>; empty?: ReactNode }): ReactNode {
  return (
    <Table
      {...props}
      columns={COLUMNS}
      rowKey={(run) => run.id}
      onOpen={({ id }) => go({ screen: 'history', id })}
      autoFocus
    />
  );
}
