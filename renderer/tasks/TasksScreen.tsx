import './tasks.css';
import { FileUp, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Contract } from '#shared/contract';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { go, usePlace } from '../app/navigation';
import { useQuery } from '../app/query';
import { Button } from '../ui/Button';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Tabs } from '../ui/Tabs';
import { BatchList } from './BatchList';
import { BatchView } from './BatchView';
import { RoutineView } from './routines/RoutineView';
import { RunDialog } from './RunDialog';
import { ScheduleList } from './schedules/ScheduleList';
import { TaskEditor } from './TaskEditor';
import { TaskList } from './TaskList';

const TABS = [
  { id: 'saved', title: 'Saved tasks' },
  { id: 'batches', title: 'Batches' },
  { id: 'schedules', title: 'Schedules' },
] as const;

/** The place's `tab` is one of the tabs, `edit`, `routine` or `run` with a task's id, or `import` with a file to show. */
export function TasksScreen(): ReactNode {
  const { tab, id } = usePlace();
  const { data: tasks, error } = useQuery('tasks.list', {}, ['tasks']);
  const [imported, setImported] = useState<Contract>();
  if (!tasks) return <Notice tone="bad">{error}</Notice>;
  const task = tasks.find((one) => one.id === id);
  if (tab === 'edit') return (task || !id) && <TaskEditor key={id} task={task} />;
  if (tab === 'routine') return task && <RoutineView key={id} task={task} />;
  if (tab === 'import') return <TaskEditor key={tab} imported={imported} />;
  if (tab === 'batches' && id) return <BatchView key={id} id={id} />;

  async function importFile(): Promise<void> {
    const contract = await api.call('shell.open_task_file', {});
    if (!contract) return;
    setImported(contract);
    go({ screen: 'tasks', tab: 'import' });
  }

  return (
    <Screen
      title="Tasks"
      beside={
        <Tabs
          label="Tasks"
          tabs={TABS}
          value={tab === 'batches' || tab === 'schedules' ? tab : 'saved'}
          onChange={(next) => go({ screen: 'tasks', tab: next })}
        />
      }
      actions={
        <>
          <CommandButton title="Import a task file" variant="ghost" icon={FileUp} run={importFile} />
          <Button variant="primary" icon={Plus} keys="Mod+N" onClick={() => go({ screen: 'tasks', tab: 'edit' })}>
            New task
          </Button>
        </>
      }
    >
      {tab === 'batches' ? (
        <BatchList />
      ) : tab === 'schedules' ? (
        <ScheduleList tasks={tasks} />
      ) : (
        <TaskList tasks={tasks} />
      )}
      {tab === 'run' && task && <RunDialog task={task} />}
    </Screen>
  );
}
