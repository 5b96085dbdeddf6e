import './routines.css';
import { Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Routine } from '#shared/routine';
import { describeChange, diffRoutines } from '#shared/routine-text';
import { Badge, type Tone } from '../../ui/Badge';
import { sentence } from '../../ui/format';

const LOOKS = {
  added: { tone: 'good', icon: Plus },
  removed: { tone: 'bad', icon: Minus },
  changed: { tone: 'warn', icon: Pencil },
} as const;

export interface StepLine {
  text: string;
  /** Absent for a step that is no longer there. */
  number?: number;
  note?: string;
  tone?: Tone;
  end?: ReactNode;
}

export function Steps({ lines }: { lines: StepLine[] }): ReactNode {
  return (
    <ol className="routine-steps" aria-label="Steps">
      {lines.map(({ text, number, note, tone, end }, index) => (
        <li key={index} data-tone={tone}>
          <span className="count">{number}</span>
          <div>
            {number === undefined ? <del>{text}</del> : text}
            {note && <div className="muted small">{note}</div>}
          </div>
          <div className="row">{end}</div>
        </li>
      ))}
    </ol>
  );
}

/** The steps of `after`, with what sets them apart from `before`. */
export function Difference({ before, after }: { before: Routine; after: Routine }): ReactNode {
  const lines = diffRoutines(before, after).map((change): StepLine => {
    const { text, was } = describeChange(change);
    const look = change.kind === 'same' ? undefined : LOOKS[change.kind];
    return {
      text,
      number: change.kind === 'removed' ? undefined : change.after_index + 1,
      note: was && `Was: ${was}`,
      tone: look?.tone,
      end: look && <Badge {...look}>{sentence(change.kind)}</Badge>,
    };
  });
  return (
    <div className="card">
      <Steps lines={lines} />
    </div>
  );
}
