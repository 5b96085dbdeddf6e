import type { ReactNode } from 'react';
import type { Run } from '#shared/run';
import { STOPS } from '#shared/stops';
import { OutputFacts } from '../run/OutputFacts';
import { Screenshot } from '../run/Stage';
import { subjectOf } from '../run/values';
import { CheckList } from '../ui/CheckList';
import { Facts } from '../ui/Layout';
import { Notice } from '../ui/Notice';

/** The evidence of one stop. */
export function Package({ run }: { run: Run }): ReactNode {
  const { review } = run;
  if (!review) return null;
  const { title, happened, advice } = STOPS[review.reason];
  return (
    <section className="scroll package" aria-label="Review package" tabIndex={0}>
      <div>
        <h2>
          {title} <span className="muted">on {subjectOf(run)}</span>
        </h2>
        <p>{review.detail || happened}</p>
      </div>
      <Notice>{advice}</Notice>
      <div className="package-evidence">
        <div className="stack">
          {review.screenshot && <Screenshot hash={review.screenshot} label="The page when the run stopped" />}
          <OutputFacts run={run} />
          <Facts
            facts={{
              Task: run.task_name,
              Profile: review.profile_id,
              'Expected account': review.expected_account,
              'Observed account': review.observed_account,
              Region: review.proxy_region,
              Page: review.url,
              'Last action': review.last_action,
              'Failed action': review.failed_action,
              'Held back': review.next_action_blocked,
              'Recovery attempts': review.recovery_attempts,
            }}
          />
        </div>
        <div className="card">
          <CheckList checks={run.checks} />
        </div>
      </div>
    </section>
  );
}
