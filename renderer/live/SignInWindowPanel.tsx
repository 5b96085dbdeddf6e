import { AppWindow, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../app/api';
import { CommandButton } from '../app/CommandButton';
import { EmptyState } from '../ui/Layout';
import { Notice } from '../ui/Notice';

/** Takes the place of the live view while a profile has a sign-in window, which Belay cannot see into. */
export function SignInWindowPanel({ profileId }: { profileId: string }): ReactNode {
  // The screen that shows the panel reports the result, a failure too.
  const finish = (): Promise<unknown> =>
    api.call('sign_in_window.wait', { profile_id: profileId, close: true }).catch(() => {});
  return (
    <>
      <Notice tone="warn">
        Writes are not recorded in the sign-in window. It has no debugger attached, so Belay can neither see nor hold
        what you do there.
      </Notice>
      <EmptyState
        icon={AppWindow}
        title="Sign in using the browser window"
        actions={<CommandButton title="Finish and verify" variant="primary" icon={ShieldCheck} run={finish} />}
      >
        It uses this profile and its proxy. When you close it, Belay adopts the sign-in and verifies the account.
      </EmptyState>
    </>
  );
}
