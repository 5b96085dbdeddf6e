import type { AccountEdit } from '#shared/api/profiles';
import { BelayError } from '#shared/errors';
import type { Account } from '#shared/profile';
import { sameIdentity } from '../trust/identity';
import { edit, secretName } from './draft';
import { Editor, removeAccountData } from './editor';
import { seenIdentities } from './identities';
import type { Records } from './records';
import { accountView } from './views';

export interface Credentials {
  username?: string;
  password?: string;
  /** A base32 seed or an otpauth URI. */
  totp?: string;
}

export class Accounts {
  constructor(private readonly records: Records) {}

  get(id: string): Account {
    return accountView(this.records, this.records.get('accounts', id));
  }

  credentials(id: string): Credentials {
    const { key, username } = this.records.get('accounts', id);
    const { vault } = this.records.store;
    return {
      username: username ?? undefined,
      password: vault.get(secretName(key, 'password')),
      totp: vault.get(secretName(key, 'totp')),
    };
  }

  /** An account behind a switcher has no login of its own: the one that its profile holds for the site is meant. */
  login(id: string): Credentials {
    const { profile_id, site_id, entry_url, username, has_password } = this.records.get('accounts', id);
    if (!entry_url || username || has_password) return this.credentials(id);
    const siblings = this.records.accountsOf(this.records.get('profiles', profile_id));
    return this.credentials(siblings.find((other) => other.site_id === site_id && other.has_password)?.id ?? id);
  }

  save(profileId: string, change: AccountEdit, create: boolean = false): Account {
    return this.get(edit(this.records, (draft) => new Editor(draft).saveAccount(profileId, change, create)).id);
  }

  delete(id: string): void {
    edit(this.records, (draft) => {
      const account = draft.get('accounts', id);
      const profile = draft.get('profiles', account.profile_id);
      draft.put('profiles', profile.id, { ...profile, account_ids: profile.account_ids.filter((kept) => kept !== id) });
      draft.put('accounts', id, null);
      removeAccountData(draft, account);
    });
  }

  /** The operator vouches for what the last check saw. The account still needs verifying against it. */
  confirmIdentity(ids: string[], despiteDoubt: string = ''): number {
    const unique = new Set(ids);
    const doubted = seenIdentities(this.records).find(
      ({ account_id, doubt, observed }) => unique.has(account_id) && doubt && !sameIdentity(observed, despiteDoubt),
    );
    if (doubted)
      throw new BelayError(
        'conflict',
        `"${doubted.observed}" was not confirmed for ${doubted.account_label}. ${doubted.doubt}`,
      );
    edit(this.records, (draft) => {
      const editor = new Editor(draft);
      for (const id of unique) {
        const { key, profile_id, site_id, label } = draft.get('accounts', id);
        const check = draft.find('checks', key)?.account;
        if (!check?.observed || check.state === 'unknown')
          throw new BelayError('conflict', `No identity has been seen for "${label}". Sign in and verify it first.`);
        editor.saveAccount(profile_id, { id, site_id, label, identity: check.observed });
      }
    });
    return unique.size;
  }
}
