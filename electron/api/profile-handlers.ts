import { BelayError } from '#shared/errors';
import type { SettingsStore } from '#shared/settings';
import { logProgrammingError } from '../logging/programming-error';
import { createBackup } from '../profiles/backup/create';
import { restoreBackup } from '../profiles/backup/restore';
import { removeBackupLeftovers } from '../profiles/backup/scratch';
import { exportProfiles } from '../profiles/export';
import type { Fleet } from '../profiles/fleet';
import { importProfiles } from '../profiles/import/import-profiles';
import { importProxies } from '../profiles/import/import-proxies';
import { importSignIn } from '../profiles/import/import-sign-in';
import { cellsOf, idOf } from '../profiles/listing';
import { checkProxies } from '../profiles/proxy-check';
import { readInputs } from '../profiles/tables/inputs';
import { rowView } from '../profiles/views';
import type { Store } from '../store/store';
import type { Handlers } from './dispatcher';

export interface ProfileContext {
  store: Store;
  settings: SettingsStore;
  /** Whether the profile has a browser now. */
  isOpen(profileId: string): boolean;
  /** Whether any run or browser is active. */
  busy(): boolean;
}

export function profileHandlers(fleet: Fleet, context: ProfileContext): Handlers {
  const { records, profiles, accounts, proxies, sites, listing, trash } = fleet;
  records.isOpen = (profileId) => context.isOpen(profileId);

  // What cannot be removed now, such as a folder that another program holds, is tried again next time.
  const purge = (): void => void trash.purge().catch(logProgrammingError);
  purge();
  removeBackupLeftovers(context.store.folder).catch(logProgrammingError);

  return {
    'profiles.list': ({ offset, limit, ...query }) => {
      const ids = [...new Set(listing.query(query).entries.map(({ profile }) => profile.id))];
      return { total: ids.length, rows: ids.slice(offset, offset + limit).map((id) => profiles.get(id)) };
    },
    'profiles.cells': (filter) => listing.query({ ...filter, sort: 'profile', descending: false }).entries.map(cellsOf),
    'profiles.get': ({ id }) => profiles.get(id),
    'profiles.save': ({ create, ...change }) => profiles.save(change, create),
    'profiles.delete': ({ ids }) => {
      records.refuseWhileOpen(ids);
      purge();
      return { count: trash.delete(ids) };
    },
    'profiles.undelete': ({ ids, as }) => ({ count: trash.undelete(ids, as) }),
    'profiles.deleted': () =>
      trash.list().map(({ profile: { id, key }, accounts: deletedAccounts, deleted_at }) => ({
        id,
        key,
        accounts: deletedAccounts.length,
        account_labels: deletedAccounts.map(({ label }) => label),
        id_in_use: records.find('profiles', id) !== undefined,
        deleted_at,
      })),
    'profiles.tag': ({ ids, add, remove }) => ({ count: profiles.tag(ids, add, remove) }),
    'profiles.tags': () => profiles.tags(),
    'profiles.import': (input, call) => importProfiles(fleet, input, call),
    'profiles.export': async ({
      path,
      rows = listing.query({ sort: 'profile', descending: false }).entries.map(idOf),
    }) => {
      await exportProfiles(records, path, rows);
      return { count: rows.length };
    },

    'accounts.list': ({ offset, limit, ...query }) => {
      const { entries, health } = listing.query(query);
      const rows = entries
        .slice(offset, offset + limit)
        .map(({ profile, account }) => rowView(records, profile, account));
      return { total: entries.length, rows, health };
    },
    'accounts.ids': (query) => listing.query(query).entries.map(idOf),
    'accounts.save': ({ profile_id, create, ...change }) => accounts.save(profile_id, change, create),
    'accounts.delete': ({ id }) => {
      records.refuseWhileOpen([accounts.get(id).profile_id]);
      accounts.delete(id);
    },
    'accounts.confirm_identity': ({ ids, despite_doubt }) => ({ count: accounts.confirmIdentity(ids, despite_doubt) }),

    'tables.read': ({ source }) => readInputs(source),

    'proxies.list': (query) => proxies.list(query),
    'proxies.import': (input, call) => importProxies(fleet, input, call),
    'proxies.check': async ({ ids }, call) => {
      const chosen = ids?.map((id) => records.get('proxies', id)) ?? records.all('proxies');
      await checkProxies(records, chosen, context.settings.read(), call);
      return chosen.map((proxy) => proxies.row(proxy));
    },
    'proxies.update': (change) => proxies.update(change),
    'proxies.delete': ({ ids }) => {
      trash.retainProxies(ids);
      return { count: proxies.delete(ids) };
    },

    'cookies.import': (input) => importSignIn(fleet, input),

    'sites.list': () => sites.list().map((site) => ({ site, accounts: sites.accountsOn(site.id).length })),
    'sites.get': ({ id }) => sites.get(id),
    'sites.save': ({ site }) => sites.save(site),
    'sites.delete': ({ id }) => {
      trash.retainSite(id);
      sites.delete(id);
    },

    'backup.create': (input, call) => createBackup(fleet, context.settings.read(), input, call),
    'backup.restore': (input, call) => {
      if (context.busy()) throw new BelayError('conflict', 'Belay is at work here. Restore when its runs have ended.');
      return restoreBackup(records, context.settings, input, call);
    },
  };
}
