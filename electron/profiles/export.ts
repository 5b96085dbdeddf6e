import { EXPORT_COLUMNS } from '#shared/api/imports';
import type { FleetRowId } from '#shared/api/profiles';
import { proxyAddress } from '#shared/profile';
import type { Records } from './records';
import { writeTable } from './tables/write-table';

/** In the columns that an import reads, without passwords, seeds or cookies. */
export async function exportProfiles(records: Records, path: string, ids: FleetRowId[]): Promise<void> {
  const rows = ids.map(({ profile_id, account_id }) => ({
    profile: records.get('profiles', profile_id),
    account: account_id === null ? null : records.get('accounts', account_id),
  }));
  const fields = [...new Set(rows.flatMap(({ account }) => Object.keys(account?.fields ?? {})))];
  const cells = rows.map(({ profile, account }) => {
    const own = new Map(Object.entries(account?.fields ?? {}));
    return [
      profile.id,
      account?.site_id,
      account?.label,
      account?.identity,
      account?.entry_url,
      proxyAddress(records.proxyOf(profile) ?? 'direct'),
      profile.region,
      profile.timezone,
      profile.locale,
      profile.tags.join(', '),
      account?.username,
      ...fields.map((name) => own.get(name)),
    ].map((cell) => cell || null);
  });
  await writeTable(path, [...EXPORT_COLUMNS, ...fields], cells);
}
