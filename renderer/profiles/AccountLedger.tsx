import type { ReactNode } from 'react';
import type { FleetRowId } from '#shared/api/profiles';
import { count } from '#shared/count';
import { formatWriteOutcome } from '#shared/format/write-outcome';
import type { Write } from '#shared/ledger';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { Badge } from '../ui/Badge';
import { dateTime, sentence } from '../ui/format';

const SHOWN = 50;

function Outcome({ write }: { write: Write }): ReactNode {
  const { label, tone } = formatWriteOutcome(write);
  return <Badge tone={tone}>{label}</Badge>;
}

export function AccountLedger({ row: { profile_id, account_id } }: { row: FleetRowId }): ReactNode {
  const owner = account_id ? { account_id } : { profile_id };
  const { data } = useQuery('ledger.list', { ...owner, limit: SHOWN }, ['runs', 'live']);
  if (!data) return null;
  if (data.total === 0) return <p className="muted">Nothing has been changed here through Belay.</p>;
  return (
    <ul className="stack" aria-label="Ledger">
      {data.rows.map(({ run_id, ...write }) => (
        <li key={write.id}>
          <div className="row">
            <span className="grow truncate" title={`${write.method} ${write.url}`}>
              {run_id ? (
                <button type="button" className="link" onClick={() => go({ screen: 'history', id: run_id })}>
                  {write.description}
                </button>
              ) : (
                write.description
              )}
            </span>
            <Outcome write={{ run_id, ...write }} />
          </div>
          <div className="muted small">
            {sentence(write.actor)} · {dateTime(write.at)}
          </div>
        </li>
      ))}
      {data.total > SHOWN && <li className="muted">And {count(data.total - SHOWN, 'older write')}.</li>}
    </ul>
  );
}
