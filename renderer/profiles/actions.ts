import type { CallOptions } from '#shared/api/client';
import type { FleetRowId } from '#shared/api/profiles';
import { count } from '#shared/count';
import { api } from '../app/api';
import { go } from '../app/navigation';
import { toast } from '../ui/Toast';
import { attempt } from '../app/action';
import { selectionOf } from './rows';

export const PROFILES = { title: 'Profiles', open: (): void => go({ screen: 'profiles' }) };

export async function verify(rows: FleetRowId[], options: CallOptions): Promise<void> {
  const results = await api.call('profiles.verify', { selection: selectionOf(rows) }, options);
  const failed = results.filter((result) => result.reason !== null);
  if (results.length === 1 && failed[0]) toast(failed[0].detail);
  else toast(`${count(results.length - failed.length)} of ${count(results.length)} verified.`);
}

export async function open({ profile_id, account_id }: FleetRowId, headed: boolean): Promise<void> {
  await api.call('live.open', { profile_id, account_id: account_id ?? undefined, headed });
  go({ screen: 'live', id: profile_id });
}

/** The given rows, or all. */
export async function exportRows(rows?: FleetRowId[]): Promise<void> {
  const path = await api.call('shell.choose_save_path', {
    title: 'Export accounts',
    name: 'accounts.csv',
    extensions: ['csv', 'xlsx'],
  });
  if (path === null) return;
  const exported = await api.call('profiles.export', { path, rows });
  toast(`Exported ${count(exported.count, 'row')}, without passwords.`, {
    action: { title: 'Show', run: () => attempt(api.call('shell.reveal', { path })) },
  });
}
