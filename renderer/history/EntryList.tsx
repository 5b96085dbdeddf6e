import type { ReactNode } from 'react';
import { Badge } from '../ui/Badge';
import type { Entry } from './entries';

export function EntryList({ entries, empty }: { entries: Entry[]; empty: string }): ReactNode {
  if (entries.length === 0) return <p className="muted padded">{empty}</p>;
  return (
    <ol className="entries">
      {entries.map(({ at, label, tone, text, note }, index) => (
        <li key={index}>
          <span className="count">{new Date(at).toLocaleTimeString()}</span>
          <span>
            <Badge tone={tone}>{label}</Badge>
          </span>
          <span>
            {text} <span className="muted">{note}</span>
          </span>
        </li>
      ))}
    </ol>
  );
}
