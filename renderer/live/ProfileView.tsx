import { useMemo, useState, type ReactNode } from 'react';
import type { OpenProfile } from '#shared/api/live';
import { count } from '#shared/count';
import { formatServiceWait } from '#shared/model/service-wait';
import { ACTIVE_STATUSES, type Run } from '#shared/run';
import { go } from '../app/navigation';
import { useQuery } from '../app/query';
import { LiveQuestions } from '../questions/LiveQuestions';
import { OutputFacts } from '../run/OutputFacts';
import { Screenshot } from '../run/Stage';
import { StepList } from '../run/StepList';
import { stepsOf } from '../run/steps';
import { useRun } from '../run/useRun';
import { STATUS_LOOKS } from '../ui/Badge';
import { CheckList } from '../ui/CheckList';
import { money } from '../ui/format';
import { Screen } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Browser } from './Browser';
import { Controls } from './Controls';
import { HolderBadge } from './HolderBadge';
import { SignInWindowPanel } from './SignInWindowPanel';
import { useSignInWindowResult } from './useSignInWindowResult';

/** The run that a profile's view is about. It stays in view after its browser has closed. */
function useRunId(profileId: string, open: OpenProfile | undefined): string | undefined {
  const [watched, setWatched] = useState<string>();
  const chosenId = open?.run_id ?? open?.stopped_run_id;
  if (chosenId && chosenId !== watched) setWatched(chosenId);
  const byHand = open && !chosenId;
  const statuses = byHand ? ['needs_review' as const] : undefined;
  const account_label = open?.account_label ?? undefined;
  const asked = byHand || !watched ? { profile_id: profileId, account_label, statuses, limit: 2 } : null;
  const { data, answered } = useQuery('runs.list', asked, ['runs']);
  if (!asked) return chosenId ?? watched;
  // Of several stopped runs the operator has chosen none, so none is offered for resuming.
  if (byHand && data?.rows.length !== 1) return undefined;
  return answered?.statuses?.[0] === statuses?.[0] ? data?.rows[0]?.id : undefined;
}

/** One profile, large: its page, checks and steps. */
export function ProfileView({ profileId, open }: { profileId: string; open: OpenProfile | undefined }): ReactNode {
  const { run, events } = useRun(useRunId(profileId, open));
  const steps = useMemo(() => stepsOf(events), [events]);
  const byHand = open && !open.run_id;
  const signIn = useSignInWindowResult(profileId, open?.holder);
  const profile = useQuery('profiles.get', { id: profileId }, ['profiles']).data;
  const account = profile?.accounts.find(({ id }) => id === (open?.account_id ?? signIn?.accountId));
  const checks = run && !byHand && !signIn ? run.checks : { ...profile?.checks, ...account?.checks };
  const action = steps.findLast((step) => step.proposal);
  const pending = open?.holder === 'run' && action && !action.after ? action.proposal : undefined;
  return (
    <Screen
      title={open?.account_label ?? account?.label ?? run?.account_label ?? profileId}
      parent={{ title: 'Live', open: () => go({ screen: 'live' }) }}
      beside={<HolderBadge open={open} run={run} />}
      actions={<Controls profileId={profileId} open={open} run={run} />}
    >
      <LiveQuestions profileId={profileId} />
      {open && <Notice tone="warn">{run?.wait && formatServiceWait(run.wait)}</Notice>}
      <div className="split">
        <div className="pane">
          {open?.holder === 'sign_in_window' ? (
            <SignInWindowPanel profileId={profileId} />
          ) : signIn ? (
            <Notice tone={signIn.tone}>{signIn.text}</Notice>
          ) : open ? (
            <Browser profileId={profileId} controlled={open.holder === 'operator'} target={pending} />
          ) : (
            <>
              <Outcome run={run} />
              <Screenshot hash={run?.review?.screenshot ?? run?.screenshot} label="The last page of the run" />
            </>
          )}
          {run && (
            <div className="live-foot">
              <span className="grow truncate">
                <strong>{run.task_name}</strong> <span className="muted">in {profileId}</span>
              </span>
              <span className="muted">
                {[
                  run.model ?? 'Routine',
                  count(run.steps, 'step'),
                  count(run.writes, 'write'),
                  money(run.cost_usd),
                ].join(' · ')}
              </span>
            </div>
          )}
        </div>
        <aside className="side" aria-label="Checks and steps">
          <CheckList checks={checks} />
          {run && (
            <div className="pane live-steps">
              <h2 className="caption">Steps</h2>
              <StepList steps={steps} active={steps.at(-1)} />
            </div>
          )}
        </aside>
      </div>
    </Screen>
  );
}

function Outcome({ run }: { run: Run | undefined }): ReactNode {
  if (!run) return <Notice>This profile’s browser is closed.</Notice>;
  if (run.wait) return <Notice tone="warn">{formatServiceWait(run.wait)}</Notice>;
  if (ACTIVE_STATUSES.includes(run.status)) return <Notice>Waiting for the browser to open.</Notice>;
  const { tone } = STATUS_LOOKS[run.status];
  return (
    <Notice tone={tone === 'neutral' ? 'info' : tone}>
      <div className="stack">
        {run.detail || run.summary}
        <OutputFacts run={run} />
      </div>
    </Notice>
  );
}
