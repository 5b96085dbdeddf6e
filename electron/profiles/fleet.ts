import type { Store } from '../store/store';
import { Accounts } from './accounts';
import { ProfileDirectories } from './directories/profile-directories';
import { Listing } from './listing';
import { Profiles } from './profiles';
import { Proxies } from './proxies';
import { passwordOf } from './proxy-pool';
import { Records } from './records';
import { SignIns } from './sign-ins/sign-ins';
import { Sites } from './sites';
import { Trash } from './trash';
import { spellingsOfTotp } from './values';

/** Profiles, accounts, proxies and sites. Open it once per store: it keeps their tables in memory. */
export interface Fleet {
  records: Records;
  profiles: Profiles;
  accounts: Accounts;
  proxies: Proxies;
  sites: Sites;
  signIns: SignIns;
  directories: ProfileDirectories;
  listing: Listing;
  trash: Trash;
  /** Every stored secret that a profile's pages or errors could show, for the redactor. */
  secretsOf(profileId: string): string[];
}

export function openFleet(store: Store): Fleet {
  const records = new Records(store);
  const accounts = new Accounts(records);
  return {
    records,
    accounts,
    profiles: new Profiles(records),
    proxies: new Proxies(records),
    sites: new Sites(records),
    signIns: new SignIns(records),
    directories: new ProfileDirectories(records),
    listing: new Listing(records),
    trash: new Trash(records),
    secretsOf(profileId) {
      const profile = records.get('profiles', profileId);
      const proxy = records.proxyOf(profile);
      const secrets = profile.account_ids
        .map((id) => accounts.credentials(id))
        .flatMap(({ password, totp }) => [password, ...(totp ? spellingsOfTotp(totp) : [])]);
      return [...new Set([proxy && passwordOf(store.vault, proxy), ...secrets])].flatMap((secret) => secret || []);
    },
  };
}
