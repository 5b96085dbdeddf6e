import { AppWindow, GraduationCap, KeyRound, LogIn, RotateCw, SkipForward } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import type { WaitingSignIn } from '#shared/api/teaching';
import { useAction } from '../../app/action';
import { api } from '../../app/api';
import { CommandButton } from '../../app/CommandButton';
import { Browser } from '../../live/Browser';
import { SignInWindowPanel } from '../../live/SignInWindowPanel';
import { LiveQuestions } from '../../questions/LiveQuestions';
import { teach } from '../../review/decisions';
import { Notice } from '../../ui/Notice';
import { Progress } from '../../ui/Progress';
import { useSignIn, type OnDone } from './useSignIn';

interface Props {
  waiting: WaitingSignIn;
  /** Fills in the stored password without being asked. */
  automatic: boolean;
  onDone: OnDone;
}

export function SignInStep({ waiting, automatic, onDone }: Props): ReactNode {
  const { profile_id, account_label, site_id, has_password } = waiting;
  const { state, problem, judge, finish, reopen, openSignInWindow, handOver } = useSignIn(waiting, onDone);
  const filling = useAction();
  const tried = useRef(false);
  const open = state === 'open';

  function fromVault(): Promise<boolean> {
    tried.current = true;
    return filling.run(async (options) => judge(await api.call('live.sign_in', { profile_id }, options)));
  }

  // Once only: more tries lock accounts.
  const fillUnasked = useEffectEvent(() => void (tried.current || fromVault()));
  useEffect(() => {
    if (open && automatic && has_password) fillUnasked();
  }, [open, automatic, has_password]);

  function teachSite(): Promise<void> {
    handOver();
    return teach(waiting);
  }

  return (
    <div className="pane">
      <div className="toolbar">
        <h2 className="grow truncate">
          {account_label} <span className="muted">on {site_id}</span>
        </h2>
        {has_password && (
          <CommandButton
            title="Sign in from the vault"
            variant="primary"
            icon={KeyRound}
            keys="S"
            disabled={!open}
            busy={filling.busy}
            run={fromVault}
          />
        )}
        {problem?.reason === 'account_unverified' && (
          <CommandButton title="Teach the site" icon={GraduationCap} run={teachSite} />
        )}
        {state === 'closed' ? (
          <CommandButton title="Try again" icon={RotateCw} keys="R" run={() => reopen(false)} />
        ) : (
          <CommandButton title="Real window" icon={AppWindow} disabled={!open} run={() => reopen(true)} />
        )}
        <CommandButton
          title="Sign-in window"
          icon={LogIn}
          disabled={!open && state !== 'closed'}
          run={openSignInWindow}
        />
        <CommandButton
          title="Skip"
          icon={SkipForward}
          keys="X"

          run={() => finish('skipped')}
        />
      </div>
      {state !== 'sign_in_window' && (
        <Notice tone={(problem ?? filling.error) ? 'bad' : 'info'}>
          {filling.error ??
            problem?.detail ??
            'Sign in on the page. The queue moves on as soon as the account is verified. If the site refuses this browser, use a sign-in window.'}
        </Notice>
      )}
      <LiveQuestions profileId={profile_id} />
      {state === 'sign_in_window' ? (
        <SignInWindowPanel profileId={profile_id} />
      ) : open ? (
        <Browser profileId={profile_id} controlled autoFocus={!has_password} />
      ) : (
        <div className="stage stage-blank">{state === 'opening' && <Progress label={`Opening ${profile_id}`} />}</div>
      )}
    </div>
  );
}
