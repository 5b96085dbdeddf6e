import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Repair } from '#shared/api/routines';
import { count } from '#shared/count';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { EmptyState } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Difference } from './Steps';

/** The oldest proposed repair. Deciding it brings up the next. */
export function Repairs({ repairs: [repair] }: { repairs: Repair[] }): ReactNode {
  if (!repair) {
    return (
      <EmptyState icon={CircleCheck} title="No repair is proposed">
        After a rejection, edit the routine or record it again, then resume its stopped runs.
      </EmptyState>
    );
  }
  const { run_id: id, batch_id, task_name, drift, before, after, waiting_run_ids: waiting } = repair;

  async function accept(): Promise<void> {
    await api.call('routines.accept', { id });
    go({ screen: 'tasks', tab: 'batches', id: batch_id });
  }

  return (
    <div className="pane">
      <section className="scroll" aria-label="Proposed repair" tabIndex={0}>
        <div className="page routine-page">
          <div>
            <h2 className="routine-heading">A repair for “{task_name}”</h2>
            <p className="muted">
              A model finished one run, and what it did would become version {after.version}. No other run has used it.
            </p>
          </div>
          <Notice tone="warn">{drift}</Notice>
          <Difference before={before} after={after} />
        </div>
      </section>
      <div className="next-steps">
        <CommandButton
          title={waiting.length > 0 ? `Accept and resume ${count(waiting.length, 'run')}` : 'Accept'}
          variant="primary"
          keys="N"
          run={accept}
        />
        <CommandButton title="Reject" keys="X" run={() => api.call('routines.reject', { id })} />
        <span className="grow" />
        <CommandButton title="See the model’s run" variant="ghost" keys="H" run={() => go({ screen: 'history', id })} />
      </div>
    </div>
  );
}
