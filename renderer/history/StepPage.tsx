import { useState, type ReactNode } from 'react';
import { Screenshot } from '../run/Stage';
import type { Step } from '../run/steps';
import { dateTime } from '../ui/format';
import { Tabs } from '../ui/Tabs';

const MOMENTS = [
  { id: 'before', title: 'Before' },
  { id: 'action', title: 'Action' },
  { id: 'after', title: 'After' },
] as const;

export function StepPage({ step }: { step: Step | undefined }): ReactNode {
  const [moment, setMoment] = useState<(typeof MOMENTS)[number]['id']>('action');
  const page =
    (moment === 'after' ? step?.after : step?.before) ?? (step?.proposal ? undefined : (step?.before ?? step?.after));
  return (
    <>
      <div className="toolbar">
        <Tabs label="Moment" tabs={MOMENTS} value={moment} onChange={setMoment} />
        <span className="grow truncate muted small">{page?.url}</span>
        <span className="muted small">{step && dateTime(step.at)}</span>
      </div>
      <Screenshot
        hash={page?.screenshot}
        label={`The page at: ${step?.title}`}
        viewport={page?.viewport}
        target={moment === 'action' ? step?.proposal : undefined}
      />
    </>
  );
}
