import { Eye, ListChecks, Pencil, PenLine, Play, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '#shared/api/runs';
import { isReadOnly } from '#shared/permissions';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { useCommands } from '../app/commands';
import { go } from '../app/navigation';
import { useAdvancing } from '../ui/useAdvancing';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { EmptyState } from '../ui/Layout';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column } from '../ui/Table';
import { toast } from '../ui/Toast';

const run = ({ id }: Task): void => go({ screen: 'tasks', tab: 'run', id });
const edit = ({ id, contract }: Task): void => go({ screen: 'tasks', tab: contract.routine ? 'routine' : 'edit', id });

async function remove({ id, name, contract }: Task): Promise<void> {
  await api.call('tasks.delete', { id });
  const undo = (): void => attempt(api.call('tasks.save', { id, name, contract }));
  toast(`Deleted “${name}”.`, { action: { title: 'Undo', run: undo } });
}

const COLUMNS: Column<Task>[] = [
  {
    title: 'Task',
    width: 'minmax(200px, 3fr)',
    cell: ({ name, contract }) => (
      <>
        <strong>{name}</strong>
        <div className="muted truncate">{contract.task_goal}</div>
      </>
    ),
  },
  { title: 'Domains', cell: ({ contract }) => contract.allowed_domains.join(', ') },
  {
    title: 'Access',
    width: '100px',
    cell: ({ contract }) =>
      isReadOnly(contract) ? (
        <Badge icon={Eye}>Read-only</Badge>
      ) : (
        <Badge tone="warn" icon={PenLine}>
          Writes
        </Badge>
      ),
  },
  { title: 'Done by', width: '70px', cell: ({ contract }) => (contract.routine ? 'Routine' : 'Agent') },
  { title: 'Changed', width: '76px', align: 'end', cell: (task) => <RelativeTime at={task.updated_at} /> },
  {
    title: 'Actions',
    width: '150px',
    align: 'end',
    cell: (task) => (
      <div className="row task-actions">
        <IconButton label={`Delete ${task.name}`} icon={Trash2} onClick={() => attempt(remove(task))} />
        <IconButton label={`Edit ${task.name}`} icon={Pencil} onClick={() => edit(task)} />
        <Button icon={Play} aria-label={`Run ${task.name}`} onClick={() => run(task)}>
          Run
        </Button>
      </div>
    ),
  },
];

export function TaskList({ tasks }: { tasks: Task[] }): ReactNode {
  const [active, setActive] = useAdvancing(tasks, ({ id }) => id);
  useCommands([
    active && { id: 'run-task', title: 'Run the highlighted task', keys: 'R', run: () => run(active) },
    active && { id: 'edit-task', title: 'Edit the highlighted task', keys: 'E', run: () => edit(active) },
  ]);
  return (
    <Table
      label="Saved tasks"
      rows={tasks}
      columns={COLUMNS}
      rowKey={({ id }) => id}
      rowHeight={54}
      active={active?.id}
      onActive={setActive}
      onOpen={edit}
      openOnClick
      autoFocus
      empty={
        <EmptyState icon={ListChecks} title="No tasks yet">
          A task is a goal with a contract: where the agent may go and what it may do. Choose New task to write one.
        </EmptyState>
      }
    />
  );
}
