import type { ReactNode } from 'react';
import type { CheckName, Checks } from '#shared/checks';
import { CheckPill } from './Badge';
import { sentence } from './format';
import { RelativeTime } from './RelativeTime';

export const CHECK_NAMES: readonly CheckName[] = ['profile', 'proxy', 'domain', 'session', 'account'];

/** The five checks, each with what was expected beside what was observed. */
export function CheckList({ checks }: { checks: Checks }): ReactNode {
  return (
    <ul className="checks" aria-label="Checks">
      {CHECK_NAMES.map((name) => {
        const check = checks[name];
        return (
          <li key={name} aria-label={`${sentence(name)} check`} data-state={check?.state}>
            <strong>{sentence(name)}</strong>
            <span className="muted small">{check && <RelativeTime at={check.at} />}</span>
            <CheckPill check={check} />
            {check && (
              <dl>
                <dt>Expected</dt>
                <dd title={check.expected}>{check.expected}</dd>
                <dt>Observed</dt>
                <dd title={check.observed ?? undefined}>{check.observed ?? 'Nothing'}</dd>
              </dl>
            )}
          </li>
        );
      })}
    </ul>
  );
}
