import { CalendarClock, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Task } from '#shared/api/runs';
import type { Firing, Schedule } from '#shared/api/schedules';
import { count } from '#shared/count';
import { zonedTime } from '#shared/zoned-time';
import { attempt } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { useAdvancing } from '../../ui/useAdvancing';
import { Badge, type Tone } from '../../ui/Badge';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Checkbox } from '../../ui/Field';
import { sentence } from '../../ui/format';
import { EmptyState } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Table, type Column } from '../../ui/Table';
import { MoveDialog } from './MoveDialog';
import { ScheduleDialog } from './ScheduleDialog';

type Time = Omit<Firing, 'outcome'> & { outcome: Firing['outcome'] | 'to_come' };

const TONES: Record<Time['outcome'], Tone> = {
  to_come: 'neutral',
  on_time: 'good',
  caught_up: 'info',
  missed: 'warn',
  skipped: 'warn',
  failed: 'bad',
};

const nameOf = ({ task_name }: Schedule): string => task_name ?? 'A deleted task';
const outcomeBadge = ({ outcome }: Time): ReactNode => <Badge tone={TONES[outcome]}>{sentence(outcome)}</Badge>;

function reachOf({ selection: { tags, profile_ids, account_ids, account_labels } }: Schedule): string {
  const accounts = account_ids.length > 0 ? [count(account_ids.length, 'account')] : [];
  return [...tags.map((tag) => `Tag ${tag}`), ...accounts, ...account_labels, ...profile_ids].join(', ');
}

function columnsOf(move: (schedule: Schedule) => void, remove: (schedule: Schedule) => void): Column<Schedule>[] {
  const twoLines = (first: ReactNode, second: string): ReactNode => (
    <>
      {first}
      <div className="muted truncate">{second}</div>
    </>
  );
  return [
    {
      title: 'On',
      width: '28px',
      cell: (one) => (
        <Checkbox
          label={`Run ${nameOf(one)} ${one.when}`}
          hideLabel
          checked={one.enabled}
          onChange={(enabled) => attempt(api.call('schedules.switch', { id: one.id, enabled }))}
        />
      ),
    },
    {
      title: 'Task',
      width: 'minmax(180px, 2fr)',
      cell: (one) => twoLines(<strong>{nameOf(one)}</strong>, reachOf(one)),
    },
    {
      title: 'When',
      width: 'minmax(160px, 2fr)',
      cell: ({ when, timezone }) => twoLines(<span>{when}</span>, timezone),
    },
    { title: 'Next', width: '180px', cell: ({ next: [at], timezone }) => (at ? zonedTime(at, timezone) : 'Off') },
    {
      title: 'Last time',
      width: '100px',
      cell: ({ firings: [last] }) => (last ? outcomeBadge(last) : <span className="muted">Not yet</span>),
    },
    {
      title: 'Actions',
      width: '64px',
      align: 'end',
      cell: (one) => (
        <>
          <IconButton label={`Change the time of ${nameOf(one)}`} icon={Pencil} onClick={() => move(one)} />
          <IconButton label={`Remove the schedule of ${nameOf(one)}`} icon={Trash2} onClick={() => remove(one)} />
        </>
      ),
    },
  ];
}

function Times({ schedule }: { schedule: Schedule }): ReactNode {
  const { next, firings, timezone } = schedule;
  const coming = next.map((due_at): Time => ({ due_at, outcome: 'to_come', batch_id: null, summary: '' }));
  const columns: Column<Time>[] = [
    { title: 'Time', width: '180px', cell: ({ due_at }) => zonedTime(due_at, timezone) },
    { title: 'Outcome', width: '100px', cell: outcomeBadge },
    {
      title: 'Summary',
      cell: ({ summary, batch_id }) => <span title={summary}>{summary || (batch_id && 'Running.')}</span>,
    },
  ];
  return (
    <div className="pane schedule-times">
      <h2 className="caption">Next and past times of “{nameOf(schedule)}”</h2>
      <Table
        label="Times"
        rows={[...coming.toReversed(), ...firings]}
        columns={columns}
        rowKey={({ due_at, outcome }) => `${due_at} ${outcome}`}
        empty={<p className="padded muted">It is off, and has not run yet.</p>}
        onOpen={({ batch_id }) => batch_id && go({ screen: 'tasks', tab: 'batches', id: batch_id })}
      />
    </div>
  );
}

export function ScheduleList({ tasks: [firstTask, ...otherTasks] }: { tasks: Task[] }): ReactNode {
  const { data, error } = useQuery('schedules.list', {}, ['schedules', 'tasks']);
  const [active, setActive] = useAdvancing(data?.rows ?? [], ({ id }) => id);
  const [dialog, setDialog] = useState<'add' | Schedule>();
  const [moving, setMoving] = useState<Schedule>();
  const close = (): void => setDialog(undefined);
  if (!data) return <Notice tone="bad">{error}</Notice>;
  return (
    <>
      <div className="toolbar">
        <span className="grow truncate muted">
          Schedules fire while this console or <code>belay serve</code> runs. After a sleep or a restart, one batch
          catches up.
        </span>
        <CommandButton title="New schedule" icon={Plus} keys="S" disabled={!firstTask} run={() => setDialog('add')} />
      </div>
      <Table
        label="Schedules"
        rows={data.rows}
        columns={columnsOf(setMoving, setDialog)}
        rowKey={({ id }) => id}
        rowHeight={54}
        active={active?.id}
        onActive={setActive}
        autoFocus
        empty={
          <EmptyState icon={CalendarClock} title="No schedules yet">
            {firstTask
              ? 'Choose New schedule to run a saved task at set times.'
              : 'Save a task first, then schedule it here.'}
          </EmptyState>
        }
      />
      {active && <Times schedule={active} />}
      {dialog === 'add' && firstTask && <ScheduleDialog tasks={[firstTask, ...otherTasks]} onClose={close} />}
      {moving && <MoveDialog schedule={moving} onClose={() => setMoving(undefined)} />}
      {typeof dialog === 'object' && (
        <Dialog
          title="Remove this schedule?"
          submitLabel="Remove"
          destructive
          onSubmit={() => api.call('schedules.remove', { id: dialog.id })}
          onClose={close}
        >
          <p>
            “{nameOf(dialog)}” will no longer run {dialog.when}. The task and its batches stay.
          </p>
        </Dialog>
      )}
    </>
  );
}
