import { ListChecks, Repeat } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Contract } from '#shared/contract';
import { formatExpectation } from '#shared/format/expectation';
import { describeAction } from '#shared/routine-text';
import type { Run } from '#shared/run';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { subjectOf } from '../../run/values';
import { Dialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { Steps } from './Steps';
import { Trial } from './Trial';

/** Saves a model's run as a routine. For a routine's own run, lets steps without expectations adopt what they caused. */
export function SaveAsRoutine({ run }: { run: Run | undefined }): ReactNode {
  const [contract, setContract] = useState<Contract>();
  const [typed, setTyped] = useState<string>();
  const { data } = useQuery('runs.get', run?.status === 'succeeded' ? { id: run.id } : null, []);
  if (run?.status !== 'succeeded') return null;
  const events = data?.events ?? [];
  const origin = events.find((event) => event.type === 'run_created');
  if (run.model_calls === 0) {
    const adopt = async (): Promise<void> =>
      go({ screen: 'tasks', tab: 'routine', id: (await api.call('routines.adopt', { id: run.id })).id });
    const hasObservations = events.some(({ type }) => type === 'action_observed');
    return hasObservations && <CommandButton title="Expect this on every run" icon={ListChecks} run={adopt} />;
  }
  const name = (typed ?? `${run.task_name} (routine)`).trim();

  async function save(routine: Contract): Promise<void> {
    if ((await api.call('tasks.list', {})).some((task) => task.name === name))
      throw new Error(`Another task is named “${name}”. Give this one a name of its own.`);
    const { id } = await api.call('tasks.save', { name, contract: routine });
    go({ screen: 'tasks', tab: 'routine', id });
  }

  return (
    <>
      <CommandButton
        title="Save as routine"
        icon={Repeat}
        keys="S"
        run={() => api.call('routines.from_run', { id: run.id }).then(setContract)}
      />
      {contract?.routine && (
        <Dialog
          title="Save as routine"
          size="medium"
          submitLabel="Save routine"
          submitDisabled={!name}
          onSubmit={() => save(contract)}
          onClose={() => setContract(undefined)}
        >
          <Field
            label="Name"
            hint="These steps are repeated on any account, without a model and under the same contract."
            value={typed ?? name}
            onChange={setTyped}
          />
          <div className="card scroll" tabIndex={0} role="group" aria-label="The routine">
            <Steps
              lines={contract.routine.steps.map(({ action, expect }, index) => ({
                number: index + 1,
                text: describeAction(action),
                note: formatExpectation(expect),
              }))}
            />
          </div>
          <Trial contract={contract} accountLabel={subjectOf(run)} output={run.output ?? {}} inputs={origin?.inputs} />
        </Dialog>
      )}
    </>
  );
}
