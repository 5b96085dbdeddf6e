import { CircleCheck, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Incident } from '#shared/api/runs';
import { count } from '#shared/count';
import type { Question } from '#shared/question';
import type { Run } from '#shared/run';
import { STOPS } from '#shared/stops';
import { CommandButton } from '../app/CommandButton';
import { useCommands } from '../app/commands';
import { subjectOf } from '../run/values';
import { EmptyState } from '../ui/Layout';
import { RelativeTime } from '../ui/RelativeTime';
import { Table, type Column } from '../ui/Table';
import { Tabs } from '../ui/Tabs';
import { resume } from './decisions';
import { NextSteps } from './NextSteps';
import { Package } from './Package';
import { useAdvancing } from '../ui/useAdvancing';

const COLUMNS: Column<Incident>[] = [
  {
    title: 'Incident',
    width: 'minmax(0, 1fr)',
    cell: ({ reason, runs, run_ids }) => (
      <div className="incident">
        <strong className="truncate">{STOPS[reason].title}</strong>
        <span className="count">{runs[0] && <RelativeTime at={runs[0].updated_at} />}</span>
        <span className="truncate muted">{runs.map(subjectOf).join(', ')}</span>
        <span className="count">{count(run_ids.length, 'run')}</span>
      </div>
    ),
  },
];

/** A write in doubt stops every later run on its account, and its question belongs to the run that sent it. */
function questionOf(run: Run, questions: Question[]): Question | null {
  if (run.reason !== 'state_changing_action_uncertain') return run.question;
  const onAccount = ({ kind, profile_id, account_label }: Question): boolean =>
    kind === 'uncertain_write' && profile_id === run.profile_id && account_label === run.account_label;
  return questions.find(onAccount) ?? null;
}

interface Props {
  incidents: Incident[];
  questions: Question[];
  /** The run to start on. */
  runId: string | undefined;
  /** Told which incident is the first in view. */
  show: (index: number) => void;
}

export function Incidents({ incidents, questions, runId, show }: Props): ReactNode {
  const first = incidents.find(({ run_ids }) => runId && run_ids.includes(runId));
  const [incident, setIncident] = useAdvancing(incidents, ({ cause }) => cause, first?.cause);
  if (!incident) {
    return (
      <EmptyState icon={CircleCheck} title="No run is stopped">
        When Belay stops a run, it waits here with what was expected, what was found, and the next step.
      </EmptyState>
    );
  }
  return (
    <div className="split">
      <div className="side incidents">
        <Table
          label="Incidents"
          rows={{ length: incidents.length, at: (index) => incidents[index], show }}
          columns={COLUMNS}
          rowKey={({ cause }) => cause}
          rowHeight={58}
          hideHeader
          active={incident.cause}
          onActive={setIncident}
          autoFocus
        />
      </div>
      <IncidentView key={incident.cause} incident={incident} questions={questions} runId={runId} />
    </div>
  );
}

function IncidentView({
  incident,
  questions,
  runId,
}: Omit<Props, 'incidents' | 'show'> & { incident: Incident }): ReactNode {
  const { runs, run_ids } = incident;
  const [run, setRun] = useAdvancing(runs, ({ id }) => id, runId);
  const move = (by: number) => (): void => {
    const next = run && runs[runs.indexOf(run) + by];
    if (next) setRun(next);
  };
  useCommands([
    runs.length > 1 && { id: 'next-run', title: 'Next run of this incident', keys: 'ArrowRight', run: move(1) },
    runs.length > 1 && { id: 'last-run', title: 'Previous run of this incident', keys: 'ArrowLeft', run: move(-1) },
  ]);
  if (!run) return null;
  return (
    <div className="pane">
      {run_ids.length > 1 && (
        <div className="toolbar incident-runs">
          <Tabs
            label="Runs of this incident"
            tabs={runs.map((one) => ({ id: one.id, title: subjectOf(one) }))}
            value={run.id}
            onChange={(id) => setRun(runs.find((one) => one.id === id) ?? run)}
          />
          <CommandButton
            title={`Resume all ${count(run_ids.length)}`}
            icon={Play}
            keys="Shift+R"
            run={() => resume(run_ids)}
          />
        </div>
      )}
      <Package run={run} />
      <NextSteps key={run.id} run={run} question={questionOf(run, questions)} />
    </div>
  );
}
