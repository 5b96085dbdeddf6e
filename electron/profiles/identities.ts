import type { SeenIdentity } from '#shared/api/teaching';
import { foldIdentity, sameIdentity } from '../trust/identity';
import type { AccountRecord, Records } from './records';

const keyOf = (siteId: string, name: string): string => `${siteId}\n${foldIdentity(name)}`;
const withoutNumbers = (name: string): string => foldIdentity(name).replace(/\d+/g, '0');

function findSeen(records: Records): SeenIdentity[] {
  const accounts = records.all('accounts');
  const differing = accounts.flatMap((account) => {
    const check = records.find('checks', account.key)?.account;
    return check?.state === 'mismatch' && check.observed ? [{ account, observed: check.observed }] : [];
  });
  if (differing.length === 0) return [];
  const sightings = Map.groupBy(differing, ({ account, observed }) => keyOf(account.site_id, observed));
  const owners = records.derived('accounts by name', ['accounts'], () => {
    const names = accounts.flatMap((account) =>
      [...new Set([account.identity, account.label, account.username])].flatMap((name) =>
        name ? [{ account, name }] : [],
      ),
    );
    return Map.groupBy(names, ({ account, name }) => keyOf(account.site_id, name));
  });

  function doubtAbout(account: AccountRecord, observed: string): string | null {
    const key = keyOf(account.site_id, observed);
    const owner = owners.get(key)?.find((other) => other.account !== account)?.account;
    if (owner) return `This name belongs to ${owner.label} in ${owner.profile_id}.`;
    const seenOn = sightings.get(key)?.length ?? 0;
    if (seenOn > 1) return `The site shows this same name for ${seenOn} accounts.`;
    if (withoutNumbers(observed) === withoutNumbers(account.identity))
      return 'Only its number differs from the expected name, as another account’s would.';
    return sameIdentity(account.identity, account.label) ? null : 'This account’s identity has been set before.';
  }

  return differing.map(({ account, observed }) => ({
    account_id: account.id,
    account_label: account.label,
    profile_id: account.profile_id,
    expected: account.identity,
    observed,
    doubt: doubtAbout(account, observed),
  }));
}

/** Accounts whose site showed another name, each with any reason to think that the name is somebody else's. */
export function seenIdentities(records: Records): SeenIdentity[] {
  return records.derived('seen identities', ['accounts', 'checks'], () => findSeen(records));
}
