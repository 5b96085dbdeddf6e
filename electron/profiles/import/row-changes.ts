import { isDeepStrictEqual } from 'node:util';
import { secretName, type Draft } from '../draft';
import type { AccountRecord, ProfileRecord } from '../records';

const PROFILE_PROPERTIES = {
  proxy_id: 'proxy',
  region: 'region',
  timezone: 'timezone',
  locale: 'locale',
  tags: 'tags',
};
const ACCOUNT_PROPERTIES = { identity: 'identity', entry_url: 'entry URL', username: 'username' };

function listChangedProperties<Value>(
  stored: Value,
  drafted: Value,
  names: Partial<Record<keyof Value, string>>,
): string[] {
  return (Object.entries(names) as [keyof Value, string][])
    .filter(([key]) => !isDeepStrictEqual(stored[key], drafted[key]))
    .map(([, name]) => name);
}

/** The names of the stored values of `profile` that `draft` changes. */
export function listProfileChanges(draft: Draft, profile: ProfileRecord): string[] {
  const stored = draft.records.find('profiles', profile.id);
  if (!stored) return [];
  const isRotated = stored.proxy_id === profile.proxy_id && draft.changes('proxies', profile.proxy_id);
  return [...(isRotated ? ['proxy password'] : []), ...listChangedProperties(stored, profile, PROFILE_PROPERTIES)];
}

/** The names of the stored values of `account`, other than its label, that `draft` changes. */
export function listAccountChanges(draft: Draft, account: AccountRecord): string[] {
  const stored = draft.records.find('accounts', account.id);
  if (!stored) return [];
  return [
    ...listChangedProperties(stored, account, ACCOUNT_PROPERTIES),
    ...(draft.changesSecret(secretName(account.key, 'password')) ? ['password'] : []),
    ...(draft.changesSecret(secretName(account.key, 'totp')) ? ['TOTP key'] : []),
    ...Object.keys({ ...stored.fields, ...account.fields }).filter(
      (name) => stored.fields[name] !== account.fields[name],
    ),
  ];
}
