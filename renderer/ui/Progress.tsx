import type { ReactNode } from 'react';
import type { Progress as Amount } from '#shared/api/client';
import { count } from '#shared/count';
import { Button } from './Button';

interface Props {
  label: string;
  /** Absent while the amount of work is unknown. */
  progress?: Amount;
  onCancel?: () => void;
}

export function Progress({ label, progress, onCancel }: Props): ReactNode {
  return (
    <div className="progress">
      <span>{label}</span>
      <progress aria-label={label} value={progress?.done} max={progress?.total} />
      {progress && <span className="muted">{`${count(progress.done)} of ${count(progress.total)}`}</span>}
      {onCancel && (
        <Button variant="ghost" onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}
