import { useEffect, useState } from 'react';
import type { OpenProfile } from '#shared/api/live';
import { messageOf } from '#shared/errors';
import { api } from '../app/api';

interface SignInWindowResult {
  tone: 'good' | 'bad';
  text: string;
  accountId?: string | null;
}

/** Returns how the profile's sign-in window ended, from its end until somebody opens the profile again. */
export function useSignInWindowResult(
  profileId: string,
  holder: OpenProfile['holder'] | undefined,
): SignInWindowResult | undefined {
  const [result, setResult] = useState<SignInWindowResult>();
  const [lastHolder, setLastHolder] = useState(holder);
  if (holder !== lastHolder) {
    setLastHolder(holder);
    // The check that follows the window is part of it.
    if (holder && holder !== 'check') setResult(undefined);
  }
  useEffect(() => {
    if (holder !== 'sign_in_window') return;
    api.call('sign_in_window.wait', { profile_id: profileId }).then(
      ({ reason, detail, account_id: accountId, account_label }) => {
        const success = account_label ? `Signed in as ${account_label}. ` : '';
        setResult({
          tone: reason ? 'bad' : 'good',
          text: reason ? detail : `${success}Every check is verified.`,
          accountId,
        });
      },
      (error: unknown) => setResult({ tone: 'bad', text: messageOf(error) }),
    );
  }, [profileId, holder]);
  return holder ? undefined : result;
}
