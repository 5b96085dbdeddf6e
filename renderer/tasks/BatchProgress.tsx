import type { ReactNode } from 'react';
import type { Batch } from '#shared/api/runs';
import { count } from '#shared/count';
import type { RunStatus } from '#shared/run';
import { Badge, STATUS_LOOKS } from '../ui/Badge';
import { sentence } from '../ui/format';

const ORDER: RunStatus[] = [
  'succeeded',
  'failed',
  'cancelled',
  'needs_review',
  'awaiting_approval',
  'paused',
  'running',
  'queued',
];

/** How many runs are in each status: as a bar, and in words. */
export function BatchProgress({ counts }: Pick<Batch, 'counts'>): ReactNode {
  const present = ORDER.filter((status) => counts[status]);
  return (
    <div className="row">
      <div className="batch-bar" aria-hidden>
        {present.map((status) => (
          <span key={status} data-tone={STATUS_LOOKS[status].tone} style={{ flex: counts[status] }} />
        ))}
      </div>
      {present.map((status) => (
        <Badge key={status} {...STATUS_LOOKS[status]}>
          {count(counts[status] ?? 0)} {status === 'needs_review' ? 'in review' : sentence(status).toLowerCase()}
        </Badge>
      ))}
    </div>
  );
}
