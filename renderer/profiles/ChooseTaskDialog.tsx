import { useState, type ReactNode } from 'react';
import type { FleetRowId } from '#shared/api/profiles';
import { useQuery } from '../app/query';
import { RunDialog } from '../tasks/RunDialog';
import { Dialog } from '../ui/Dialog';
import { Select } from '../ui/Field';
import { Notice } from '../ui/Notice';

export function ChooseTaskDialog({ rows, onClose }: { rows: FleetRowId[]; onClose: () => void }): ReactNode {
  // A task that names its own account cannot run on a selection.
  const tasks = useQuery('tasks.list', {}, ['tasks']).data?.filter(
    ({ contract }) => !contract.account_label && !contract.profile_id,
  );
  const [id, setId] = useState<string>();
  const [chosen, setChosen] = useState(false);
  const task = tasks?.find((one) => one.id === id) ?? tasks?.[0];
  if (!tasks) return null;
  if (task && chosen) return <RunDialog task={task} rows={rows} onClose={onClose} />;
  const next = (): Promise<false> => {
    setChosen(true);
    return Promise.resolve(false);
  };
  return (
    <Dialog title="Run a task" submitLabel="Continue" submitDisabled={!task} onSubmit={next} onClose={onClose}>
      {task ? (
        <Select
          label="Task"
          value={task.id}
          onChange={setId}
          options={tasks.map((one) => ({ value: one.id, label: one.name }))}
        />
      ) : (
        <Notice>No saved task can run on a selection yet. Write one under Tasks first.</Notice>
      )}
    </Dialog>
  );
}
