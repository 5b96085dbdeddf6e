import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Verification } from '#shared/api/live';
import type { WaitingSignIn } from '#shared/api/teaching';
import { messageOf } from '#shared/errors';
import type { StopReason } from '#shared/stops';
import { api } from '../../app/api';

export type Outcome = 'verified' | 'renamed' | 'skipped';

/** The next profile opens while this one is still closing. */
export type OnDone = (outcome: Outcome, closed: Promise<void>) => void;

interface SignIn {
  /** `closed`: the profile could not be opened, or its sign-in window ended without a verified account. */
  state: 'opening' | 'open' | 'sign_in_window' | 'closed';
  problem?: { reason: StopReason | null; detail: string };
  reopen: (headed: boolean) => void;
  openSignInWindow: () => void;
  judge: (verification: Verification) => void;
  finish: (outcome: Outcome) => void;
  /** Leaves the browser open for another screen. */
  handOver: () => void;
}

/** A profile with accounts on two sites may come next again. */
const closings = new Map<string, Promise<void>>();

/** One profile of the queue, open for as long as it is shown, and verified after each page that it loads. */
export function useSignIn({ profile_id, account_id }: WaitingSignIn, onDone: OnDone): SignIn {
  const [opening, setOpening] = useState<{ headed: boolean } | { signInWindow: true }>({ headed: false });
  const [state, setState] = useState<SignIn['state']>('opening');
  const [problem, setProblem] = useState<SignIn['problem']>();
  const ended = useRef(false);

  // A profile that could not be opened is somebody else's, or closed already.
  const close = async (): Promise<void> =>
    state === 'closed' ? undefined : api.call('live.close', { profile_id }).catch(() => {});

  function finish(outcome: Outcome): void {
    if (ended.current) return;
    ended.current = true;
    const closed = close().finally(() => closings.delete(profile_id));
    closings.set(profile_id, closed);
    onDone(outcome, closed);
  }

  function judge({ reason, detail }: Verification): void {
    if (!reason || reason === 'unexpected_account') finish(reason ? 'renamed' : 'verified');
    else setProblem({ reason, detail });
  }

  const verified = useEffectEvent(judge);
  useEffect(() => {
    const left = new AbortController();
    let unsubscribe: (() => void) | undefined;
    const open = async (): Promise<void> => {
      await closings.get(profile_id);
      if ('signInWindow' in opening) {
        await api.call('sign_in_window.open', { profile_id, account_id }, { signal: left.signal });
        setState('sign_in_window');
        const verification = await api.call('sign_in_window.wait', { profile_id }, { signal: left.signal });
        setState('closed');
        return verified(verification);
      }
      await api.call('live.open', { profile_id, account_id, ...opening }, { signal: left.signal });
      if (left.signal.aborted || ended.current) return;
      unsubscribe = api.subscribe('sign_ins.watch', { profile_id }, verified);
      setState('open');
    };
    open().catch((error: unknown) => {
      if (left.signal.aborted || ended.current) return;
      setProblem({ reason: null, detail: messageOf(error) });
      setState('closed');
    });
    return () => {
      left.abort();
      unsubscribe?.();
    };
  }, [profile_id, account_id, opening]);

  // A run would wait for a profile that was left open.
  const leave = useEffectEvent(() => {
    // A sign-in window stays open for the person in it, and shows in Live.
    if (!ended.current && state !== 'sign_in_window') void close();
  });
  useEffect(() => () => leave(), []);

  function restart(next: typeof opening): void {
    setProblem(undefined);
    setState('opening');
    setOpening(next);
  }

  return {
    state,
    problem,
    judge,
    finish,
    handOver: () => (ended.current = true),
    reopen: (headed) => restart({ headed }),
    openSignInWindow: () => restart({ signInWindow: true }),
  };
}
