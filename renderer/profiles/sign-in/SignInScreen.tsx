import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { WaitingSignIn } from '#shared/api/teaching';
import { count } from '#shared/count';
import { attempt } from '../../app/action';
import { CommandButton } from '../../app/CommandButton';
import { go } from '../../app/navigation';
import { useQuery } from '../../app/query';
import { resume } from '../../review/decisions';
import { Badge, type Tone } from '../../ui/Badge';
import { Checkbox } from '../../ui/Field';
import { EmptyState, Screen } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Table, type Column } from '../../ui/Table';
import { PROFILES } from '../actions';
import { SignInStep } from './SignInStep';
import type { Outcome } from './useSignIn';

const OUTCOMES: Record<Outcome, { title: string; tone: Tone }> = {
  verified: { title: 'Signed in', tone: 'good' },
  renamed: { title: 'Other name', tone: 'warn' },
  skipped: { title: 'Skipped', tone: 'neutral' },
};

const keyOf = ({ profile_id, site_id }: WaitingSignIn): string => `${profile_id}\n${site_id}`;

export function SignInScreen(): ReactNode {
  // Asked once, so that rows keep their places while the operator works through them.
  const { data, error } = useQuery('sign_ins.waiting', { limit: 100_000 }, []);
  return data ? <Queue rows={data.rows} /> : <Notice tone="bad">{error}</Notice>;
}

function Queue({ rows }: { rows: WaitingSignIn[] }): ReactNode {
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const [automatic, setAutomatic] = useState(false);
  const [resuming, setResuming] = useState(true);
  const current = rows[outcomes.length];
  const outcomeOf = new Map(outcomes.map((outcome, index) => [rows[index], outcome]));

  function finish(outcome: Outcome, closed: Promise<void>): void {
    if (current && outcome === 'verified' && resuming && current.run_ids.length > 0)
      attempt(closed.then(() => resume(current.run_ids)));
    setOutcomes([...outcomes, outcome]);
  }

  const columns: Column<WaitingSignIn>[] = [
    { title: 'Account', cell: (row) => <strong>{row.account_label}</strong> },
    {
      title: 'State',
      width: '100px',
      align: 'end',
      cell: (row) => {
        const outcome = outcomeOf.get(row);
        if (outcome) return <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].title}</Badge>;
        const waiting = row.run_ids.length > 0 && `${count(row.run_ids.length, 'run')} stopped`;
        return <span className="muted">{waiting || (row.signed_out ? 'Signed out' : 'Not checked')}</span>;
      },
    },
  ];
  return (
    <Screen
      title="Sign in next"
      parent={PROFILES}
      beside={
        current && (
          <span className="muted">
            {count(outcomes.length + 1)} of {count(rows.length)}
          </span>
        )
      }
      actions={
        current &&
        rows.some((row) => row.has_password) && (
          <CommandButton
            title={automatic ? 'Stop using the vault' : 'Sign in all from the vault'}
            keys="Shift+S"
            run={() => setAutomatic(!automatic)}
          />
        )
      }
    >
      <div className="split">
        {current ? (
          <SignInStep key={keyOf(current)} waiting={current} automatic={automatic} onDone={finish} />
        ) : (
          <Finished outcomes={outcomes} />
        )}
        {rows.length > 0 && (
          <aside className="side" aria-label="Queue">
            <Table
              label="Sign-ins"
              hideHeader
              rows={rows}
              columns={columns}
              rowKey={keyOf}
              active={current ? keyOf(current) : null}
            />
            {current && rows.some((row) => row.run_ids.length > 0) && (
              <div className="fleet-part">
                <Checkbox label="Resume the runs that wait" checked={resuming} onChange={setResuming} />
              </div>
            )}
          </aside>
        )}
      </div>
    </Screen>
  );
}

function Finished({ outcomes }: { outcomes: Outcome[] }): ReactNode {
  const tally = (wanted: Outcome): number => outcomes.filter((outcome) => outcome === wanted).length;
  const renamed = tally('renamed');
  const next =
    renamed > 0
      ? { title: `Confirm ${count(renamed, 'name')}`, run: () => go({ screen: 'profiles', tab: 'identities' }) }
      : { title: 'Back to Profiles', run: PROFILES.open };
  return (
    <div className="pane">
      <EmptyState
        icon={CircleCheck}
        title="The queue is done"
        actions={<CommandButton {...next} variant="primary" keys="N" />}
      >
        {outcomes.length === 0
          ? 'Every profile was signed in when it was last checked.'
          : `${count(tally('verified'))} signed in, ${count(renamed)} under another name, ${count(tally('skipped'))} skipped.`}
      </EmptyState>
    </div>
  );
}
