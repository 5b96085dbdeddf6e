import type { Contract } from '#shared/contract';
import { permits, type WritePermission } from '#shared/permissions';
import type { Site } from '#shared/site';
import type { Stop, StopReason } from '#shared/stops';

/** What a run may do, and what is known of its site. A task on public pages has no site. */
export interface Scope {
  contract: Contract;
  site: Site | null;
}

/** Whether the contract asks for this stop even where one of its permissions would lift it. */
export function insistsOn(contract: Contract, reason: StopReason): boolean {
  const { require_human_review_for, levels } = contract.recovery;
  return [contract.review_required_if, require_human_review_for, ...levels.map((level) => level.stop_if)].some((list) =>
    list.includes(reason),
  );
}

export function maySignIn(contract: Contract): boolean {
  return permits(contract, 'sign_in') && !insistsOn(contract, 'login_prompt');
}

export function stopVerdict(reason: StopReason, detail: string): { verdict: 'stop'; stop: Stop } {
  return { verdict: 'stop', stop: { reason, detail } };
}

export function forbidden(what: string, permission: WritePermission | 'open_page'): { verdict: 'stop'; stop: Stop } {
  return stopVerdict('action_blocked', `${what} needs ${permission}, which this task does not allow.`);
}
