import { join } from 'node:path';
import type { ProfileEdit } from '#shared/api/profiles';
import type { Check } from '#shared/checks';
import { BelayError } from '#shared/errors';
import type { Account, Profile, Selection } from '#shared/profile';
import type { Route } from '#shared/proxy';
import { edit } from './draft';
import { Editor } from './editor';
import { parseProxy } from './proxy-lines';
import { routeThrough } from './proxy-pool';
import { noSuch, type BrowserRecord, type ProfileRecord, type Records } from './records';
import { parseTags } from './values';
import { profileView } from './views';

export interface Selected {
  profile: Profile;
  /** Null when the profile was named, not particular accounts of it. */
  accounts: Account[] | null;
}

export function folderOf(records: Records, { id, original_id = id, key }: ProfileRecord): string {
  const readable = original_id.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return join(records.store.folder, 'profiles', `${key}-${readable.slice(0, 30)}`);
}

export class Profiles {
  constructor(private readonly records: Records) {}

  get(id: string): Profile {
    return profileView(this.records, this.records.get('profiles', id));
  }

  count(): number {
    // The first window asks for this, and should not wait for the whole fleet to be read.
    const { database } = this.records.store;
    return this.records.derived('profile count', ['profiles'], () => database.number('SELECT count(*) FROM profiles'));
  }

  /** Its Chromium user-data folder. */
  folder(id: string): string {
    return folderOf(this.records, this.records.get('profiles', id));
  }

  /** With the proxy's password. */
  route(id: string): Route {
    return routeThrough(this.records.store.vault, this.records.proxyOf(this.records.get('profiles', id)));
  }

  save({ proxy, accounts = [], ...change }: ProfileEdit, create: boolean = false): Profile {
    const saved = edit(this.records, (draft) => {
      const editor = new Editor(draft);
      const { id } = editor.saveProfile({ ...change, route: proxy === undefined ? undefined : parseProxy(proxy) });
      if (create && this.records.find('profiles', id))
        throw new BelayError('conflict', `There is already a profile "${id}". Choose another id.`);
      for (const account of accounts) editor.saveAccount(id, account);
      return id;
    });
    return this.get(saved);
  }

  /** Returns how many profiles changed. */
  tag(ids: string[], add: string[], remove: string[]): number {
    const removed = parseTags(remove);
    return edit(this.records, (draft) =>
      [...new Set(ids)].filter((id) => {
        const profile = draft.get('profiles', id);
        const tags = parseTags([...profile.tags.filter((tag) => !removed.includes(tag)), ...add]);
        draft.put('profiles', id, { ...profile, tags });
        return draft.changes('profiles', id);
      }),
    ).length;
  }

  tags(): { tag: string; profiles: number }[] {
    return this.records.derived('tags', ['profiles'], () => {
      const counts = new Map<string, number>();
      for (const { tags } of this.records.all('profiles'))
        for (const tag of tags) counts.set(tag, (counts.get(tag) ?? 0) + 1);
      return Array.from(counts, ([tag, profiles]) => ({ tag, profiles })).toSorted((a, b) =>
        a.tag.localeCompare(b.tag),
      );
    });
  }

  /** Profile and proxy checks are kept with the profile, the others with the account. Either may be gone by now. */
  recordChecks(profileId: string, accountId: string | null, checks: Check[]): void {
    edit(this.records, (draft) => {
      for (const check of checks) {
        const ofProfile = check.name === 'profile' || check.name === 'proxy';
        const subject = ofProfile ? draft.find('profiles', profileId) : draft.find('accounts', accountId ?? '');
        if (subject) draft.put('checks', subject.key, { ...draft.find('checks', subject.key), [check.name]: check });
      }
    });
  }

  browserRecord(id: string): BrowserRecord | null {
    return this.records.find('browsers', this.records.get('profiles', id).key) ?? null;
  }

  saveBrowserRecord(id: string, record: BrowserRecord): void {
    edit(this.records, (draft) => draft.put('browsers', draft.get('profiles', id).key, record));
  }

  select(selection: Selection): Selected[] {
    const { records } = this;
    const whole = new Set([
      ...lookUp('profile', selection.profile_ids, records.table('profiles')).map((profile) => profile.id),
      ...lookUp('tag', parseTags(selection.tags), this.#profilesByTag(selection.tags.length > 0)).flat(),
    ]);
    const labelled = selection.account_labels.length > 0 ? records.all('accounts') : [];
    const accounts = [
      ...lookUp('account', selection.account_ids, records.table('accounts')),
      ...lookUp(
        'account',
        selection.account_labels,
        Map.groupBy(labelled, (account) => account.label),
      ).flat(),
    ];
    const named = new Set(accounts.map((account) => account.id));
    return [...new Set([...whole, ...accounts.map((account) => account.profile_id)])].map((id) => {
      const profile = this.get(id);
      const particular = profile.accounts.filter((account) => named.has(account.id));
      return { profile, accounts: whole.has(id) ? null : particular };
    });
  }

  #profilesByTag(needed: boolean): Map<string, string[]> {
    const byTag = new Map<string, string[]>();
    for (const { id, tags } of needed ? this.records.all('profiles') : [])
      for (const tag of tags) (byTag.get(tag) ?? byTag.set(tag, []).get(tag))?.push(id);
    return byTag;
  }
}

function lookUp<Value>(noun: string, names: string[], known: Map<string, Value>): Value[] {
  return names.map((name) => {
    const value = known.get(name);
    if (value === undefined) throw new BelayError('bad_input', noSuch(noun, name, known.keys()));
    return value;
  });
}
