import { useState, type ReactNode } from 'react';
import type { CallOptions } from '#shared/api/client';
import type { FleetRowId } from '#shared/api/profiles';
import type { Task } from '#shared/api/runs';
import { count } from '#shared/count';
import { isReadOnly } from '#shared/permissions';
import { api } from '../app/api';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { usePractice } from '../app/status';
import { Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Notice } from '../ui/Notice';
import { keyOfId } from '../profiles/rows';
import { AccountPicker, selectionOf } from './AccountPicker';
import { RunInputs, type Inputs } from './RunInputs';

interface Props {
  task: Task;
  /** Rows that the operator has chosen already, in place of the picker. */
  rows?: FleetRowId[];
  onClose?: () => void;
}

export function RunDialog({ task: { id, name, contract }, rows, onClose }: Props): ReactNode {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(() => new Set(rows?.map(keyOfId)));
  const [inputs, setInputs] = useState<Inputs>({ inputs: {}, input_rows: [] });
  const [costLimit, setCostLimit] = useState('');
  const practice = usePractice();
  const settings = useQuery('settings.get', {}, ['app']).data;
  const named = contract.account_label ?? contract.profile_id;
  const open = contract.account_label === null;
  const selection = selectionOf(chosen, open);
  const reach = named ? 1 : selection.account_ids.length + selection.profile_ids.length;

  async function start(options: CallOptions): Promise<false> {
    const max_cost_usd = costLimit ? Number(costLimit) : undefined;
    const { batch_id, run_ids } = await api.call('tasks.start', { id, selection, ...inputs, max_cost_usd }, options);
    const only = run_ids.length === 1 && run_ids[0];
    if (only) go({ screen: 'live', id: (await api.call('runs.get', { id: only })).profile_id });
    else go({ screen: 'tasks', tab: 'batches', id: batch_id });
    return false;
  }

  return (
    <Dialog
      title={`Run “${name}”`}
      size={rows ? 'medium' : 'large'}
      submitLabel={`Run on ${count(reach, open ? 'profile' : 'account')}`}
      submitDisabled={reach === 0}
      destructive={!isReadOnly(contract)}
      onSubmit={start}
      onClose={onClose ?? (() => go({ screen: 'tasks' }))}
      footer={
        reach > 1 &&
        !isReadOnly(contract) && (
          <span className="muted small">This task writes, so it is tried on one account first.</span>
        )
      }
    >
      {named ? (
        <p>
          The contract names <strong>{named}</strong>, so it runs there.
        </p>
      ) : (
        !rows && <AccountPicker contract={contract} chosen={chosen} onChange={setChosen} />
      )}
      <RunInputs contract={contract} value={inputs} onChange={setInputs} />
      <div className="run-terms">
        <Notice>
          {practice
            ? 'The practice model is scripted and runs on this machine. With a real model, screenshots of each page go to its vendor.'
            : contract.routine
              ? 'This routine repeats recorded steps, without a model. If the pages have changed and a key is set, a model may see and finish one run.'
              : `Screenshots of each page that the agent sees go to the vendor of ${contract.model ?? settings?.['model.id'] ?? 'the model'}.`}
        </Notice>
        <Field
          label="Cost limit in dollars"
          type="number"
          min={0}
          step="any"
          placeholder="None for the batch"
          value={costLimit}
          onChange={setCostLimit}
        />
      </div>
    </Dialog>
  );
}
