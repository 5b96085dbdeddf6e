import {
  AppWindow,
  CircleDot,
  Hand,
  History,
  Inbox,
  KeyRound,
  LogIn,
  Pause,
  Play,
  ShieldCheck,
  Square,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenProfile, Verification } from '#shared/api/live';
import { ACTIVE_STATUSES, type Run } from '#shared/run';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { go } from '../app/navigation';
import { resume, takeOver } from '../review/decisions';
import { SaveAsRoutine } from '../tasks/routines/SaveAsRoutine';
import { Menu } from '../ui/Menu';
import { toast } from '../ui/Toast';

interface Props {
  profileId: string;
  open: OpenProfile | undefined;
  run: Run | undefined;
}

function report({ reason, detail }: Verification): void {
  if (reason) toast(detail, { tone: 'bad' });
  else toast('Every check is verified.');
}

export function Controls({ profileId, open, run }: Props): ReactNode {
  const profile = { profile_id: profileId };
  const controlled = open?.holder === 'operator';
  const byHand = controlled && !open.run_id;
  const working = run?.status === 'running' || run?.status === 'awaiting_approval';

  async function close(): Promise<void> {
    await api.call('live.close', profile);
    go({ screen: 'live' });
  }

  async function openHeaded(): Promise<void> {
    await api.call('live.close', profile);
    await api.call('live.open', {
      ...profile,
      account_id: open?.account_id ?? undefined,
      stopped_run_id: open?.stopped_run_id,
      headed: true,
    });
  }

  return (
    <>
      {controlled && open.account_id && (
        <>
          <CommandButton
            title="Sign in"
            variant="ghost"
            icon={KeyRound}
            run={() => api.call('live.sign_in', profile).then(report)}
          />
          <CommandButton
            title="Verify"
            variant="ghost"
            icon={ShieldCheck}
            run={() => api.call('live.verify', profile).then(report)}
          />
        </>
      )}
      {byHand && !open.headed && (
        <CommandButton
          title="Record a routine"
          variant="ghost"
          icon={CircleDot}
          run={() => api.call('recording.start', profile)}
        />
      )}
      {byHand && <CommandButton title="Close browser" icon={X} run={close} />}
      {working && (
        <CommandButton
          title="Pause and take over"
          icon={Pause}
          keys="T"
          run={() => api.call('runs.pause', { id: run.id })}
        />
      )}
      {run?.status === 'paused' && (
        <CommandButton
          title="Hand back"
          variant="primary"
          icon={Play}
          run={() => api.call('runs.resume', { ids: [run.id] })}
        />
      )}
      {run && ACTIVE_STATUSES.includes(run.status) && (
        <CommandButton title="Stop" icon={Square} keys="Mod+." run={() => api.call('runs.cancel', { ids: [run.id] })} />
      )}
      {run?.status === 'needs_review' && !open && (
        <>
          <CommandButton title="Take over" icon={Hand} keys="T" run={() => takeOver(run)} />
          <CommandButton
            title="Review"
            variant="primary"
            icon={Inbox}
            keys="N"
            run={() => go({ screen: 'review', id: run.id })}
          />
        </>
      )}
      {run?.status === 'needs_review' && byHand && (
        <CommandButton title="Resume the run" variant="primary" icon={Play} run={() => resume([run.id])} />
      )}
      {!open && <SaveAsRoutine run={run} />}
      {run && !open && (
        <CommandButton
          title="Open in History"
          variant="ghost"
          icon={History}
          keys="H"
          run={() => go({ screen: 'history', id: run.id })}
        />
      )}
      {byHand && (
        <Menu
          label="More"
          items={[
            !open.headed && { title: 'Open in a real window', icon: AppWindow, run: () => attempt(openHeaded()) },
            {
              title: 'Open a sign-in window',
              icon: LogIn,
              run: () => attempt(api.call('sign_in_window.open', profile)),
            },
            !open.headed &&
              open.account_id !== null && {
                title: 'Record the sign-in',
                icon: KeyRound,
                run: () => attempt(api.call('recording.start', { ...profile, purpose: 'sign_in' })),
              },
          ]}
        />
      )}
    </>
  );
}
