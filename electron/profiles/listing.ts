import type { FleetFilter, FleetRowId, FleetSort } from '#shared/api/profiles';
import type { Checks } from '#shared/checks';
import { naturalKey } from '#shared/natural-order';
import { Health, healthOf, proxyAddress } from '#shared/profile';
import type { AccountRecord, ProfileRecord, Records, TableName } from './records';

export interface Entry {
  profile: ProfileRecord;
  account: AccountRecord | null;
  proxy: string;
  /** Everything that a search looks in, in lower case. */
  text: string;
  health: Health;
  checkedAt: number;
}

export type Query = FleetFilter & { sort: FleetSort; descending: boolean };

const EDITED: TableName[] = ['profiles', 'accounts', 'proxies'];
const NO_CHECKS = {};
const LAST = '\uffff';

const KEYS: Record<FleetSort, (entry: Entry) => string | number> = {
  profile: ({ profile, account }) => naturalKey(`${profile.id}\n${account?.label ?? ''}`),
  account: ({ account }) => naturalKey(account?.label ?? LAST),
  site: ({ account }) => naturalKey(account?.site_id ?? LAST),
  proxy: ({ proxy }) => naturalKey(proxy.replace(/^.*[@/]/, '')),
  region: ({ profile }) => profile.region ?? LAST,
  health: ({ health }) => Health.options.indexOf(health),
  checked: ({ checkedAt }) => checkedAt,
};

function sortedBy(entries: Entry[], keyOf: (entry: Entry) => string | number): Entry[] {
  return entries
    .map((entry) => ({ entry, key: keyOf(entry) }))
    .toSorted((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ entry }) => entry);
}

export function matcher(search: string = ''): (text: string) => boolean {
  const words = search.normalize('NFC').toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}

export function idOf({ profile, account }: Entry): FleetRowId {
  return { profile_id: profile.id, account_id: account?.id ?? null };
}

export function cellsOf({ profile, account, proxy, health }: Entry): string[] {
  const { id, region, tags } = profile;
  return [
    id,
    account?.label ?? '',
    account?.site_id ?? '',
    proxy.replace(/\/\/.*@/, '//'),
    region ?? '',
    health,
    tags.join(', '),
  ];
}

/** The fleet as rows, one per account. Each order is worked out once and kept until what it sorts by changes. */
export class Listing {
  constructor(private readonly records: Records) {}

  query({ search, tag, site_id, health, sort, descending }: Query): {
    entries: Entry[];
    health: Record<Health, number>;
  } {
    const matches = matcher(search);
    const wantedTag = tag?.toLowerCase();
    const counts = { attention: 0, unverified: 0, healthy: 0 };
    this.records.derived('health of rows', [...EDITED, 'checks'], () => this.#noteChecks());
    const entries = this.#ordered(sort).filter((entry) => {
      if (wantedTag && !entry.profile.tags.includes(wantedTag)) return false;
      if ((site_id && entry.account?.site_id !== site_id) || (search && !matches(entry.text))) return false;
      counts[entry.health]++;
      return !health || entry.health === health;
    });
    return { entries: descending ? entries.toReversed() : entries, health: counts };
  }

  #noteChecks(): void {
    const checks = this.records.table('checks');
    for (const entry of this.#ordered('profile')) {
      const ofProfile: Checks = checks.get(entry.profile.key) ?? NO_CHECKS;
      const ofAccount: Checks | null = entry.account && (checks.get(entry.account.key) ?? NO_CHECKS);
      entry.health = healthOf(ofProfile, ofAccount);
      entry.checkedAt = (ofAccount ? ofAccount.account : ofProfile.proxy)?.at ?? 0;
    }
  }

  #ordered(sort: FleetSort): Entry[] {
    const from: TableName[] = sort === 'health' || sort === 'checked' ? [...EDITED, 'checks'] : EDITED;
    return this.records.derived(`rows by ${sort}`, from, () =>
      sortedBy(sort === 'profile' ? this.#entries() : this.#ordered('profile'), KEYS[sort]),
    );
  }

  #entries(): Entry[] {
    return this.records.all('profiles').flatMap((profile) => {
      const proxy = proxyAddress(this.records.proxyOf(profile) ?? 'direct');
      const accounts = profile.account_ids.length > 0 ? this.records.accountsOf(profile) : [null];
      return accounts.map((account) => {
        const names = account ? [account.label, account.identity, account.site_id, account.username] : [];
        const words = [
          profile.id,
          profile.region,
          proxy,
          ...profile.tags,
          ...names,
          ...Object.values(account?.fields ?? {}),
        ];
        return { profile, account, proxy, text: words.join('\n').toLowerCase(), health: 'unverified', checkedAt: 0 };
      });
    });
  }
}
