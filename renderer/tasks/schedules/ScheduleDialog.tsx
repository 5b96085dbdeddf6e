import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { Task } from '#shared/api/runs';
import { count } from '#shared/count';
import { isReadOnly } from '#shared/permissions';
import { api } from '../../app/api';
import { Dialog } from '../../ui/Dialog';
import { Select } from '../../ui/Field';
import { AccountPicker, selectionOf } from '../AccountPicker';
import { RunInputs, type Inputs } from '../RunInputs';
import { useTiming } from './useTiming';

const NO_INPUTS: Inputs = { inputs: {}, input_rows: [] };

export function ScheduleDialog({ tasks, onClose }: { tasks: [Task, ...Task[]]; onClose: () => void }): ReactNode {
  const [{ id, contract }, setTask] = useState(tasks.find((task) => task.contract.routine) ?? tasks[0]);
  const { timing, valid, fields, notice } = useTiming({
    when: 'every day at 8:00',
    timezone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  const [inputs, setInputs] = useState(NO_INPUTS);
  const named = contract.account_label ?? contract.profile_id;
  const selection = selectionOf(chosen, contract.account_label === null);
  const reach = named ? 1 : selection.account_ids.length + selection.profile_ids.length;

  function choose(taskId: string): void {
    setTask(tasks.find((task) => task.id === taskId) ?? tasks[0]);
    setChosen(new Set());
    setInputs(NO_INPUTS);
  }
  const add = (options: CallOptions): Promise<unknown> =>
    api.call('schedules.add', { task: id, ...timing, selection, ...inputs }, options);

  return (
    <Dialog
      title="New schedule"
      size="large"
      submitLabel={`Schedule for ${count(reach, contract.account_label === null ? 'profile' : 'account')}`}
      submitDisabled={reach === 0 || !valid}
      destructive={!isReadOnly(contract)}
      onSubmit={add}
      onClose={onClose}
      footer={
        <span className="muted small">
          {[!contract.routine && 'Each run calls a model.', !isReadOnly(contract) && 'This task writes.']
            .filter(Boolean)
            .join(' ')}
        </span>
      }
    >
      <div className="columns">
        <Select
          label="Task"
          options={tasks.map((task) => ({ value: task.id, label: task.name }))}
          value={id}
          onChange={choose}
        />
        {fields}
      </div>
      {notice}
      {!named && <AccountPicker key={id} contract={contract} chosen={chosen} onChange={setChosen} />}
      <RunInputs contract={contract} value={inputs} onChange={setInputs} />
    </Dialog>
  );
}
