import { CheckName, type Checks } from '#shared/checks';
import type { Contract } from '#shared/contract';
import { isReadOnly } from '#shared/permissions';
import type { Stop, StopReason } from '#shared/stops';

export interface RecoveryEvidence {
  failure: string;
  /** The browser died, or the machine slept. */
  browserLost: boolean;
  checks: Checks;
  stop: Stop | null;
  unsettledWrite: boolean;
  writesReleased: number;
}

export interface RecoveryHistory {
  refreshes: number;
  rebuilds: number;
}

export type Recovery =
  | { level: 1 | 2; decision: 'refresh' | 'rebuild'; reason: string }
  | { level: 3; decision: 'review'; reason: string; stop: Stop };

const MISMATCH_STOPS: Record<CheckName, StopReason> = {
  profile: 'profile_mismatch',
  proxy: 'proxy_region_mismatch',
  domain: 'domain_blocked',
  session: 'storage_mismatch',
  account: 'unexpected_account',
};

function review(reason: StopReason, detail: string): Recovery {
  return { level: 3, decision: 'review', reason: `A person must look first. ${detail}`, stop: { reason, detail } };
}

function attemptsAllowed({ recovery }: Contract, level: 1 | 2): number {
  const settings = recovery.levels.find((entry) => entry.recovery_level === level);
  const needed = level === 1 ? ['reload_page', 'repeat_read_only_check'] : ['rebuild_context'];
  if (settings?.allowed_actions?.some((action) => needed.includes(action)) === false) return 0;
  if (level === 1) return Math.min(recovery.max_retries, settings?.allowed_attempts ?? Infinity);
  return recovery.allow_rebuild_context ? (settings?.allowed_attempts ?? 1) : 0;
}

function whySafe(contract: Contract, checks: Checks): string {
  const verified = CheckName.options.filter((name) => checks[name]?.state === 'verified');
  const standing = verified.length > 0 ? ` (last verified: ${verified.join(', ')})` : '';
  return `${isReadOnly(contract) ? 'the task is read-only, ' : ''}no write was sent and no check is contradicted${standing}`;
}

/** What to do after a failure. No contract can buy a retry after a write, or past a check that failed. */
export function decideRecovery(contract: Contract, evidence: RecoveryEvidence, history: RecoveryHistory): Recovery {
  const failure = `${evidence.failure.replace(/(?<![.\s])[.\s]+$/, '')}.`;
  if (evidence.unsettledWrite)
    return review('state_changing_action_uncertain', `${failure} A write was sent and its outcome is not known.`);
  if (evidence.stop) return review(evidence.stop.reason, evidence.stop.detail);
  for (const name of CheckName.options) {
    const check = evidence.checks[name];
    if (check?.state === 'mismatch')
      return review(
        MISMATCH_STOPS[name],
        `The ${name} check expected ${check.expected} and saw ${check.observed ?? 'nothing'}.`,
      );
  }
  if (evidence.writesReleased > 0)
    return review('recovery_exhausted', `${failure} This run has sent a write, so it is not retried by itself.`);
  if (contract.recovery.retry_allowed_only_if.includes('task_is_read_only') && !isReadOnly(contract))
    return review('recovery_exhausted', `${failure} The contract allows retries only in a read-only task.`);

  const safe = whySafe(contract, evidence.checks);
  if (!evidence.browserLost && history.refreshes < attemptsAllowed(contract, 1))
    return {
      level: 1,
      decision: 'refresh',
      reason: `Reopening the page is safe because ${safe}; it is verified again before the next action.`,
    };
  if (history.rebuilds < attemptsAllowed(contract, 2))
    return {
      level: 2,
      decision: 'rebuild',
      reason: `Relaunching the profile is safe because ${safe}; all five checks are made again before the next action.`,
    };
  return review('recovery_exhausted', `${failure} The contract allows no further retry.`);
}
