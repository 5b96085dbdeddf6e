import { useEffect } from 'react';
import { api } from './api';
import { SCREENS } from './screens';

const AFTER_MILLISECONDS = 500;

/** One call at a time, each reading another table, so that the operator's own calls get in between. */
async function warmUp(): Promise<void> {
  await api.call('sites.list', {});
  await api.call('profiles.tags', {});
  await api.call('accounts.identities', {});
  await api.call('accounts.list', { limit: 1 });
  await api.call('sign_ins.waiting', { limit: 0 });
  for (const { load } of Object.values(SCREENS)) await load?.();
}

/** Once the first screen is up, readies the others: a large fleet takes a moment to read the first time. */
export function useWarmUp(): void {
  useEffect(() => {
    // The screen that needs what failed will say so.
    const timer = setTimeout(() => void warmUp().catch(() => {}), AFTER_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);
}
