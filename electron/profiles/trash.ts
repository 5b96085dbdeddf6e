import { rm } from 'node:fs/promises';
import { BelayError } from '#shared/errors';
import { getConfirmedAge } from '#shared/util/clock-evidence';
import { newId } from '../store/ids';
import { readRetentionClock } from '../store/retention-clock';
import { edit, secretName, type Draft } from './draft';
import { removeAccountData } from './editor';
import { folderOf } from './profiles';
import { passwordOf, ProxyPool } from './proxy-pool';
import type { DeletedProfile, ProxyRecord, Records } from './records';
import { parseName } from './values';

const RETENTION_MS = 7 * 24 * 3600 * 1000;

/** Names the copy of a deleted proxy's password that a deleted profile holds. */
const getProxyPasswordName = ({ profile }: DeletedProfile): string => secretName(profile.key, 'password');

/** Deleted profiles. They keep their directory and secrets until they are purged. */
export class Trash {
  /** Keys of the profiles whose directory is being removed. */
  readonly #purgingKeys = new Set<string>();

  constructor(private readonly records: Records) {}

  /** Newest first. */
  list(): DeletedProfile[] {
    return this.records
      .all('deleted_profiles')
      .filter(({ profile }) => !this.#purgingKeys.has(profile.key))
      .toReversed()
      .toSorted((a, b) => b.deleted_at - a.deleted_at);
  }

  delete(ids: string[]): number {
    const unique = new Set(ids);
    // The clock may have gone back since its last reading, which would make `deleted_at` look old later.
    const { wallTime } = readRetentionClock(this.records.store.database);
    edit(this.records, (draft) => {
      for (const id of unique) {
        const profile = draft.get('profiles', id);
        const accounts = draft.accountsOf(profile);
        const deleted = { profile, accounts, proxy: draft.proxyOf(profile), deleted_at: wallTime };
        draft.put('deleted_profiles', profile.key, deleted);
        draft.put('profiles', id, null);
        for (const account of accounts) draft.put('accounts', account.id, null);
      }
    });
    return unique.size;
  }

  /** Call it before deleting `proxyIds`. Each deleted profile that used one of them gets a copy, with its password. */
  retainProxies(proxyIds: string[]): void {
    const ids = new Set(proxyIds);
    edit(this.records, (draft) => {
      for (const deleted of this.list()) {
        const proxy = ids.has(deleted.profile.proxy_id) && draft.find('proxies', deleted.profile.proxy_id);
        if (!proxy) continue;
        draft.put('deleted_profiles', deleted.profile.key, { ...deleted, proxy });
        draft.putSecret(getProxyPasswordName(deleted), (proxy.password_hash && passwordOf(draft.vault, proxy)) ?? null);
        if (!hasSameExit(proxy, deleted.proxy)) draft.forgetChecks(deleted.profile.key, 'proxy');
      }
    });
  }

  /** Call it before deleting the site `siteId`. Each deleted profile with an account on it gets a copy. */
  retainSite(siteId: string): void {
    const site = this.records.get('sites', siteId);
    edit(this.records, (draft) => {
      for (const deleted of this.list()) {
        if (!deleted.accounts.some(({ site_id }) => site_id === siteId)) continue;
        const sites = [...(deleted.sites ?? []).filter(({ id }) => id !== siteId), site];
        draft.put('deleted_profiles', deleted.profile.key, { ...deleted, sites });
      }
    });
  }

  /** Each of `names` is a deleted profile's key, or an id, which selects the newest with that id. */
  undelete(names: string[], newProfileId?: string): number {
    const deletedByName = new Map(
      this.list()
        .toReversed()
        .flatMap((deleted) => [[deleted.profile.id, deleted] as const, [deleted.profile.key, deleted] as const]),
    );
    const selected = new Set(
      names.map((name) => {
        const deleted = deletedByName.get(name);
        if (!deleted) throw new BelayError('not_found', `No profile "${name}" was deleted in the last 7 days.`);
        return deleted;
      }),
    );
    if (newProfileId !== undefined && selected.size > 1)
      throw new BelayError('bad_input', `A new id applies to one profile, and ${selected.size} were given.`);
    edit(this.records, (draft) => {
      const pool = new ProxyPool(draft);
      for (const deleted of selected)
        restoreProfile(draft, pool, deleted, parseName('profile id', newProfileId ?? deleted.profile.id));
    });
    return selected.size;
  }

  /** Removes for good what is known to have been deleted for `RETENTION_MS`. The ledger and the history stay. */
  async purge(): Promise<void> {
    const clock = readRetentionClock(this.records.store.database);
    for (const { profile } of this.list()) {
      const deleted = this.records.find('deleted_profiles', profile.key);
      if (!deleted || this.#purgingKeys.has(profile.key)) continue;
      // A time in the future came from a clock that was ahead, and would keep the secrets until then.
      if (deleted.deleted_at > clock.wallTime + RETENTION_MS && clock.wallTime >= clock.confirmedTime)
        edit(this.records, (draft) =>
          draft.put('deleted_profiles', profile.key, { ...deleted, deleted_at: clock.wallTime }),
        );
      else if (getConfirmedAge(clock, deleted.deleted_at) >= RETENTION_MS) await this.#purgeProfile(deleted);
    }
  }

  async #purgeProfile(deleted: DeletedProfile): Promise<void> {
    const { profile, accounts } = deleted;
    this.#purgingKeys.add(profile.key);
    try {
      await rm(folderOf(this.records, profile), { recursive: true, force: true });
      edit(this.records, (draft) => {
        for (const table of ['deleted_profiles', 'checks', 'browsers', 'sign_ins_in_browser'] as const)
          draft.put(table, profile.key, null);
        draft.putSecret(secretName(profile.key, 'sign-in'), null);
        draft.putSecret(getProxyPasswordName(deleted), null);
        for (const account of accounts) removeAccountData(draft, account);
      });
    } finally {
      this.#purgingKeys.delete(profile.key);
    }
  }
}

function hasSameExit(a: ProxyRecord | null, b: ProxyRecord | null): boolean {
  return a?.password_hash === b?.password_hash && a?.host === b?.host && a?.port === b?.port;
}

/** Returns the stored proxy for `deleted`, and stores it again if it has been deleted. Null for a direct profile. */
function restoreProxy(draft: Draft, pool: ProxyPool, deleted: DeletedProfile): ProxyRecord | null {
  const { proxy } = deleted;
  if (!proxy) return null;
  const stored = draft.find('proxies', proxy.id) ?? pool.find(proxy);
  if (stored) return stored;
  // Before format 4 no copy of the password was kept.
  const password = proxy.password_hash ? draft.vault.get(getProxyPasswordName(deleted)) : undefined;
  const restored = { ...proxy, password_hash: password ? proxy.password_hash : null };
  draft.put('proxies', proxy.id, restored);
  if (password) draft.putSecret(secretName(proxy.id, 'password'), password);
  return restored;
}

function restoreProfile(draft: Draft, pool: ProxyPool, deleted: DeletedProfile, id: string): void {
  const { profile } = deleted;
  const isRenamed = id !== profile.id;
  const createConflict = (cause: string): BelayError =>
    new BelayError('conflict', `"${profile.id}" cannot be restored${isRenamed ? ` as "${id}"` : ''}: ${cause}`);
  if (draft.find('profiles', id))
    throw createConflict(
      isRenamed
        ? 'that id is in use.'
        : 'a new profile has its id. Restore it alone, under another id (`--as NEW_ID`).',
    );
  // The ledger goes by id, so under another id nothing would keep such a write from being sent again.
  const unresolvedWrites = isRenamed ? draft.records.store.ledger.listUnresolved() : [];
  if (unresolvedWrites.some(({ profile_id }) => profile_id === profile.id))
    throw createConflict(`a write on "${profile.id}" is unsettled. Settle it in Review first.`);

  for (const siteId of new Set(deleted.accounts.map(({ site_id }) => site_id))) {
    const site = draft.find('sites', siteId) ?? deleted.sites?.find((copy) => copy.id === siteId);
    if (!site) throw createConflict(`its site ${siteId} was deleted by an earlier version. Add that again first.`);
    draft.put('sites', siteId, site);
  }
  const proxy = restoreProxy(draft, pool, deleted);
  if (!hasSameExit(proxy, deleted.proxy)) draft.forgetChecks(profile.key, 'proxy');
  const accounts = deleted.accounts.map((account) =>
    isRenamed ? { ...account, id: newId('account'), profile_id: id } : account,
  );
  for (const account of accounts) draft.put('accounts', account.id, account);
  draft.put('profiles', id, {
    ...profile,
    ...(isRenamed && { id, original_id: profile.original_id ?? profile.id }),
    account_ids: accounts.map((account) => account.id),
    proxy_id: proxy?.id ?? profile.proxy_id,
  });
  draft.put('deleted_profiles', profile.key, null);
  draft.putSecret(getProxyPasswordName(deleted), null);
}
