import { ArrowDown, ArrowUp, FileText, Pencil, Play, Plus, Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { RoutineVersion } from '#shared/api/routines';
import type { Task } from '#shared/api/runs';
import { count } from '#shared/count';
import { formatExpectation } from '#shared/format/expectation';
import { replaceStep } from '#shared/model/step-edit';
import type { RoutineStep } from '#shared/routine';
import { describeAction } from '#shared/routine-text';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { Button, IconButton } from '../../ui/Button';
import { money } from '../../ui/format';
import { Screen } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { RelativeTime } from '../../ui/RelativeTime';
import { Table, type Column } from '../../ui/Table';
import { StepDialog } from './StepDialog';
import { Difference, Steps } from './Steps';

const NEW_STEP: RoutineStep = { action: { kind: 'navigate', url: 'https://' } };
const VERSION_COLUMNS: Column<RoutineVersion>[] = [
  { title: 'Version', width: '64px', cell: ({ routine }) => <strong>Version {routine.version}</strong> },
  { title: 'From', width: 'minmax(0, 1fr)', cell: ({ note }) => <span className="muted">{note}</span> },
  { title: 'Saved', width: '64px', align: 'end', cell: ({ created_at }) => <RelativeTime at={created_at} /> },
];

/** Edits that are not saved yet, by task, so that a look at another screen loses nothing. */
const unsaved = new Map<string, RoutineStep[]>();

function StepEditor({
  steps,
  onChange,
}: {
  steps: RoutineStep[];
  onChange: (steps: RoutineStep[]) => void;
}): ReactNode {
  const [editing, setEditing] = useState<number>();
  const lines = steps.map((step, index) => {
    const number = index + 1;
    const moveTo = (to: number) => (): void => onChange(steps.toSpliced(index, 1).toSpliced(to, 0, step));
    const end = (
      <>
        <IconButton
          label={`Move step ${number} up`}
          icon={ArrowUp}
          disabled={index === 0}
          onClick={moveTo(index - 1)}
        />
        <IconButton
          label={`Move step ${number} down`}
          icon={ArrowDown}
          disabled={number === steps.length}
          onClick={moveTo(number)}
        />
        <IconButton label={`Edit step ${number}`} icon={Pencil} onClick={() => setEditing(index)} />
        <IconButton label={`Remove step ${number}`} icon={Trash2} onClick={() => onChange(steps.toSpliced(index, 1))} />
      </>
    );
    return { number, text: describeAction(step.action), note: formatExpectation(step.expect) || step.intent, end };
  });
  return (
    <>
      <div className="card">
        <Steps lines={lines} />
      </div>
      <div className="row">
        <Button variant="ghost" icon={Plus} onClick={() => setEditing(steps.length)}>
          Add a step
        </Button>
      </div>
      {editing !== undefined && (
        <StepDialog
          title={`Step ${editing + 1}`}
          step={steps[editing] ?? NEW_STEP}
          onSave={async (step) => onChange(replaceStep(steps, editing, step))}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}

/** A routine's steps, to read and edit, beside its versions. */
export function RoutineView({ task: { id, name, contract } }: { task: Task }): ReactNode {
  const { data: versions = [], error } = useQuery('routines.versions', { id }, ['tasks']);
  const [shown, setShown] = useState<number>();
  const [draft, setDraft] = useState(unsaved.get(id));
  const { routine } = contract;
  if (!routine) return <Notice tone="bad">{error}</Notice>;
  const older = versions.find((one) => one.routine.version === shown && shown !== routine.version)?.routine;
  const steps = draft ?? routine.steps;

  function change(edited: RoutineStep[] | undefined): void {
    if (edited) unsaved.set(id, edited);
    else unsaved.delete(id);
    setDraft(edited);
    setShown(undefined);
  }
  const backToCurrent = (): void => change(undefined);

  const actions = older ? (
    <CommandButton
      title={`Restore version ${older.version}`}
      variant="primary"
      icon={Undo2}
      run={() => api.call('routines.restore', { id, version: older.version }).then(backToCurrent)}
    />
  ) : draft ? (
    <>
      <CommandButton title="Discard" variant="ghost" run={backToCurrent} />
      <CommandButton
        title={`Save as version ${routine.version + 1}`}
        variant="primary"
        keys="Mod+S"
        run={() => api.call('routines.edit', { id, steps }).then(backToCurrent)}
      />
    </>
  ) : (
    <>
      <CommandButton
        title="Edit the contract"
        variant="ghost"
        icon={FileText}
        run={() => go({ screen: 'tasks', tab: 'edit', id })}
      />
      <CommandButton
        title="Run"
        variant="primary"
        icon={Play}
        keys="R"
        run={() => go({ screen: 'tasks', tab: 'run', id })}
      />
    </>
  );
  return (
    <Screen title={name} parent={{ title: 'Tasks', open: () => go({ screen: 'tasks' }) }} actions={actions}>
      <div className="split">
        <section className="scroll" aria-label="Routine" tabIndex={0}>
          <div className="page routine-page">
            <div>
              <h2 className="routine-heading">
                {older ? `Version ${older.version}` : `${count(steps.length, 'step')}, without a model`}
              </h2>
              <p className="muted">
                {older
                  ? `What would change from version ${routine.version} if this one were restored.`
                  : 'Each is checked like a model’s. To record them again, record a routine under the same name.'}
                {!older && !!routine.model_cost_usd && ` Each run saves ${money(routine.model_cost_usd)}.`}
              </p>
            </div>
            {older ? <Difference before={routine} after={older} /> : <StepEditor steps={steps} onChange={change} />}
          </div>
        </section>
        <aside className="side" aria-label="Versions">
          <h2 className="caption">Versions</h2>
          <Table
            label="Versions"
            hideHeader
            rows={versions}
            columns={VERSION_COLUMNS}
            rowKey={(one) => String(one.routine.version)}
            active={String(older?.version ?? routine.version)}
            onActive={(one) => setShown(one.routine.version)}
          />
        </aside>
      </div>
    </Screen>
  );
}
