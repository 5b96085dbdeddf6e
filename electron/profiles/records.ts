import type { ProxyCheck } from '#shared/api/profiles';
import type { Checks } from '#shared/checks';
import { BelayError } from '#shared/errors';
import type { Account, Profile, Proxy } from '#shared/profile';
import type { Site } from '#shared/site';
import { nearest } from '#shared/validate';
import type { Store } from '../store/store';

export interface ProfileRecord extends Omit<Profile, 'proxy' | 'checks' | 'accounts'> {
  /** Names its folder, secrets and checks. A later profile with the same id gets another key, and none of them. */
  key: string;
  /** Set if it was restored under another id. Its directory keeps the name that this id gave it. */
  original_id?: string;
  /** A proxy's id, or `direct`. */
  proxy_id: string;
  account_ids: string[];
}

export interface AccountRecord extends Omit<Account, 'checks'> {
  key: string;
}

export interface ProxyRecord extends Proxy {
  /** Keyed. Providers put the country or session in the password, so it is part of what tells two proxies apart. */
  password_hash: string | null;
}

export interface DeletedProfile {
  profile: ProfileRecord;
  accounts: AccountRecord[];
  proxy: ProxyRecord | null;
  /** Copies of its accounts' sites that were deleted after it. */
  sites?: Site[];
  deleted_at: number;
}

/** What a profile was last opened with. */
export interface BrowserRecord {
  marker: string;
  product: string;
  version: string;
  exit_ip: string | null;
}

export interface Tables {
  profiles: ProfileRecord;
  accounts: AccountRecord;
  proxies: ProxyRecord;
  sites: Site;
  deleted_profiles: DeletedProfile;
  checks: Checks;
  proxy_checks: ProxyCheck;
  browsers: BrowserRecord;
  sign_ins_in_browser: true;
}
export type TableName = keyof Tables;

export const OBSERVED_TABLES: readonly string[] = [
  'checks',
  'proxy_checks',
  'browsers',
  'sign_ins_in_browser',
] satisfies TableName[];

const NOUNS = { profiles: 'profile', accounts: 'account', proxies: 'proxy', sites: 'site' };

export function noSuch(noun: string, name: string, known: Iterable<string>): string {
  const names = [...known];
  const hint = names.length > 0 ? `The nearest is "${nearest(name, names)}".` : 'There are none yet.';
  return `There is no ${noun} "${name}". ${hint}`;
}

/** The stored fleet, or a draft of changes laid over it. */
export abstract class RecordReader {
  abstract find<Name extends TableName>(name: Name, id: string): Tables[Name] | undefined;
  abstract all<Name extends TableName>(name: Name): Tables[Name][];

  get<Name extends keyof typeof NOUNS>(name: Name, id: string): Tables[Name] {
    const record = this.find(name, id);
    if (record) return record;
    const known = this.all(name).map((other) => other.id);
    throw new BelayError('not_found', noSuch(NOUNS[name], id, known));
  }

  accountsOf(profile: ProfileRecord): AccountRecord[] {
    return profile.account_ids.map((id) => this.get('accounts', id));
  }

  /** Null only for a profile that says `direct`: a missing proxy is an error. */
  proxyOf(profile: ProfileRecord): ProxyRecord | null {
    return profile.proxy_id === 'direct' ? null : this.get('proxies', profile.proxy_id);
  }
}

/** The fleet's tables, each read once. Records are replaced, never changed in place. */
export class Records extends RecordReader {
  /** Counts edits. Observations, such as checks, are not edits. */
  revision = 0;
  /** Set by whoever holds the browsers. */
  isOpen: (profileId: string) => boolean = () => false;
  readonly #tables = new Map<TableName, Map<string, unknown>>();
  readonly #derived = new Map<string, { from: TableName[]; value: unknown }>();

  constructor(readonly store: Store) {
    super();
  }

  table<Name extends TableName>(name: Name): Map<string, Tables[Name]> {
    let table = this.#tables.get(name);
    if (!table) {
      const rows = this.store.database.all<{ id: string; record: string }>(`SELECT id, record FROM ${name}`);
      table = new Map(rows.map((row) => [row.id, JSON.parse(row.record)]));
      this.#tables.set(name, table);
    }
    return table as Map<string, Tables[Name]>;
  }

  find<Name extends TableName>(name: Name, id: string): Tables[Name] | undefined {
    return this.table(name).get(id);
  }

  all<Name extends TableName>(name: Name): Tables[Name][] {
    return [...this.table(name).values()];
  }

  /** Works a value out once, and again only after one of the tables that it comes from has changed. */
  derived<Value>(name: string, from: TableName[], work: () => Value): Value {
    const kept = this.#derived.get(name) ?? { from, value: work() };
    this.#derived.set(name, kept);
    return kept.value as Value;
  }

  changed(table: TableName): void {
    for (const [name, { from }] of this.#derived) if (from.includes(table)) this.#derived.delete(name);
    if (!OBSERVED_TABLES.includes(table)) this.revision++;
  }

  /** For changes that an open browser would not follow, or would undo. */
  refuseWhileOpen(profileIds: string[]): void {
    const open = profileIds.find((id) => this.isOpen(id));
    if (open)
      throw new BelayError('conflict', `"${open}" is open. Close it, or wait for its run to end, and try again.`);
  }

  /** After the database was filled behind this cache. */
  reload(): void {
    this.#tables.clear();
    this.#derived.clear();
    this.revision++;
  }
}
