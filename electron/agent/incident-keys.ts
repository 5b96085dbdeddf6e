import type { Run } from '#shared/run';
import type { StopReason } from '#shared/stops';
import type { Fleet } from '../profiles/fleet';

const SIGN_IN_STOPS = new Set<StopReason>(['login_prompt', 'captcha', 'verification_prompt', 'account_risk_warning']);
const OWN_STOPS = new Set<StopReason>([
  'unexpected_account',
  'state_changing_action_uncertain',
  'approval_required',
  'approval_declined',
  'storage_mismatch',
]);

function proxyOf(fleet: Fleet, run: Run): string {
  return fleet.records.find('profiles', run.profile_id)?.proxy_id ?? 'none';
}

/** What a stop comes down to. Stops with one cause form one incident. */
export function causeOf(fleet: Fleet, run: Run, reason: StopReason): string {
  if (reason === 'proxy_unverified') return `proxy:${proxyOf(fleet, run)}`;
  if (reason === 'proxy_region_mismatch') return `region:${proxyOf(fleet, run)}:${run.checks.proxy?.expected}`;
  if (reason === 'profile_mismatch') return `profile:${run.profile_id}`;
  if (reason === 'routine_drift') return `batch:${run.batch_id}`;
  if (reason === 'interrupted') return 'interrupted';
  if (SIGN_IN_STOPS.has(reason)) return `sign-in:${run.profile_id}:${run.site_id}`;
  return OWN_STOPS.has(reason) ? `run:${run.id}` : `${reason}:${run.batch_id}`;
}

/** Whether a queued run is bound to stop for the same cause, so that opening its browser would only do harm. */
export function wouldHit(fleet: Fleet, cause: string, stopped: Run, queued: Run): boolean {
  const [kind] = cause.split(':');
  if (kind === 'proxy') return cause === causeOf(fleet, queued, 'proxy_unverified');
  if (kind === 'sign-in') return cause === causeOf(fleet, queued, 'login_prompt');
  if (kind === 'profile') return queued.profile_id === stopped.profile_id;
  if (kind === 'batch' || kind === 'request') return queued.batch_id === stopped.batch_id;
  // Another client may bring its own key, browser or passphrase.
  if (kind === 'model') return queued.model === stopped.model && queued.caller === stopped.caller;
  return (kind === 'vault' || kind === 'browser') && queued.batch_id === stopped.batch_id;
}

/** Whether a stop says something about the task, and not just about one account. */
export function concernsTask(reason: StopReason): boolean {
  const ofAccount: StopReason[] = [
    'unexpected_account',
    'storage_mismatch',
    'profile_mismatch',
    'proxy_unverified',
    'proxy_region_mismatch',
    'interrupted',
  ];
  return !SIGN_IN_STOPS.has(reason) && !ofAccount.includes(reason);
}
