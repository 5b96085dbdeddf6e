import { Ban, CircleCheck, CircleX, Play, TriangleAlert, UserRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { duration } from '../ui/format';
import { Table, type Column } from '../ui/Table';
import type { Step } from './steps';

const ICONS = { neutral: Ban, info: Play, good: CircleCheck, warn: TriangleAlert, bad: CircleX };

function StepLine({ step }: { step: Step }): ReactNode {
  const Icon = step.byPerson && step.tone === 'info' ? UserRound : ICONS[step.tone];
  return (
    <div className="step" data-tone={step.tone} title={`${step.title}\n${step.note}`}>
      <span className="step-number">{step.proposal?.step ?? <Icon aria-hidden />}</span>
      <span className="truncate">{step.title}</span>
      <span className="count">{step.ending && duration(step.ending.milliseconds)}</span>
      <span className="truncate muted small">{step.note}</span>
    </div>
  );
}

const COLUMNS: Column<Step>[] = [{ title: 'Step', width: 'minmax(0, 1fr)', cell: (step) => <StepLine step={step} /> }];

interface Props {
  steps: Step[];
  active: Step | undefined;
  onActive?: (step: Step) => void;
}

export function StepList({ steps, active, onActive }: Props): ReactNode {
  return (
    <Table
      label="Steps"
      rows={steps}
      columns={COLUMNS}
      rowKey={(step) => String(step.seq)}
      rowHeight={48}
      hideHeader
      active={String(active?.seq)}
      onActive={onActive}
      autoFocus={!!onActive}
      empty={<p className="muted padded">No steps yet.</p>}
    />
  );
}
