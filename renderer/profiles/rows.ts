import type { FleetRow, FleetRowId } from '#shared/api/profiles';
import type { Proxy, Selection } from '#shared/profile';

export function keyOfId({ profile_id, account_id }: FleetRowId): string {
  return `${profile_id}\n${account_id ?? ''}`;
}

export function keyOfRow({ profile, account }: FleetRow): string {
  return keyOfId({ profile_id: profile.id, account_id: account?.id ?? null });
}

export function idOfKey(key: string): FleetRowId {
  const [profile_id = '', account_id] = key.split('\n');
  return { profile_id, account_id: account_id || null };
}

export function selectionOf(rows: FleetRowId[]): Partial<Selection> {
  return {
    account_ids: rows.flatMap((row) => row.account_id ?? []),
    profile_ids: rows.flatMap((row) => (row.account_id ? [] : row.profile_id)),
  };
}

export function proxyName(proxy: Proxy | 'direct'): string {
  return proxy === 'direct' ? 'Direct' : `${proxy.host}:${proxy.port}`;
}
