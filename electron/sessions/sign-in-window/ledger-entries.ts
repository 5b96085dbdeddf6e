import { GATEWAY_HOST } from '#shared/gateway-host';
import type { Write } from '#shared/ledger';
import type { Fleet } from '../../profiles/fleet';
import { newId } from '../../store/ids';

const ENTRIES = {
  opened: {
    method: 'OPEN',
    description: 'Sign-in window opened. Writes made in it are not recorded',
    outcome: 'unknown',
  },
  closed: {
    method: 'CLOSE',
    description: 'Sign-in window closed. Belay adopted its cookies and storage',
    outcome: 'answered',
  },
} satisfies Record<string, Pick<Write, 'method' | 'description' | 'outcome'>>;

/** Marks the start or end of a gap in the ledger. The window can act on every account of the profile, so each gets an entry. */
export function recordWindowEvent(fleet: Fleet, profileId: string, event: keyof typeof ENTRIES): void {
  const { accounts } = fleet.profiles.get(profileId);
  for (const account of accounts.length > 0 ? accounts : [null]) {
    const id = newId('write');
    fleet.records.store.ledger.add({
      ...ENTRIES[event],
      id,
      profile_id: profileId,
      account_id: account?.id ?? null,
      account_label: account?.label ?? null,
      run_id: null,
      batch_id: null,
      action_id: null,
      actor: 'operator',
      permission: 'sign_in',
      url: `http://${GATEWAY_HOST}/sign-in-window`,
      operation: null,
      fingerprint: id,
      at: Date.now(),
      status: null,
      settled: null,
    });
  }
}
