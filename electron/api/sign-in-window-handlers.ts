import { BelayError } from '#shared/errors';
import { webAddress } from '../browser/navigation';
import { Operator, type Services } from '../sessions/operator';
import { SignInWindow } from '../sessions/sign-in-window/sign-in-window';
import type { Handlers } from './dispatcher';

export function createSignInWindowHandlers(services: Services): Handlers {
  const { pool, fleet, store } = services;
  /** The latest window of each profile. It stays after its end, for a caller that asks for the result late. */
  const windows = new Map<string, SignInWindow>();
  return {
    'sign_in_window.open': async ({ profile_id, account_id, url }, { client, signal }) => {
      store.vault.requireOpen();
      const { accounts } = fleet.profiles.get(profile_id);
      const holder = pool.leaseOf(profile_id)?.holder;
      // An operator who is in a paused run or a recording keeps the profile.
      const operator = holder instanceof Operator && !holder.runId && !holder.witness ? holder : undefined;
      const account = accounts.find(({ id }) => id === (account_id ?? operator?.account?.id ?? id)) ?? null;
      if (account_id && !account) throw new BelayError('not_found', `${profile_id} has no account "${account_id}".`);
      const executable = client.environment.BELAY_BROWSER;
      const request = { profileId: profile_id, account, url: url && webAddress(url), executable };
      const window = new SignInWindow(services, request, operator?.lease);
      windows.set(profile_id, window);
      const close = (): void => window.close();
      signal.addEventListener('abort', close);
      await window.opened.finally(() => signal.removeEventListener('abort', close));
    },
    'sign_in_window.wait': ({ profile_id, close }) => {
      const window = windows.get(profile_id);
      if (!window) throw new BelayError('not_found', `${profile_id} has no sign-in window.`);
      if (close) window.close();
      return window.verification;
    },
  };
}
