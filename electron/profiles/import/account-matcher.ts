import type { RenameQuestion } from '#shared/api/imports';
import { BelayError } from '#shared/errors';
import type { AccountRecord, Records } from '../records';
import type { ImportRow } from './rows';

const MAX_CANDIDATES = 20;

export interface RenameAnswers {
  renames: Record<string, string | null>;
  unmatched?: 'add' | 'rename';
}

type AccountValues = Partial<Pick<AccountRecord, 'label' | 'identity' | 'entry_url' | 'username'>>;
type AccountName = Pick<AccountRecord, 'site_id' | 'label'>;

/** The stored accounts that one profile has on one site, and the table rows that refer to them. */
interface AccountGroup {
  /** By lower-case label: the accounts that no row has named or renamed. */
  unmatched: Map<string, AccountRecord>;
  storedLabels: Set<string>;
  accountsByKey: Map<string, AccountRecord[]>;
  rowLabelsByKey: Map<string, Set<string>>;
}

const isSameText = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** The values other than the label that can identify an account, strongest first. */
function getIdentifyingKeys({ entry_url, identity, username }: AccountValues): string[] {
  return Object.entries({ entry_url, identity, username }).flatMap(([name, value]) =>
    value ? [`${name}\n${name === 'entry_url' ? value : value.toLowerCase()}`] : [],
  );
}

/** Whether the row's values show that it is not `account`. A username that serves as the label may be what was corrected. */
function isDistinctAccount(account: AccountRecord, { label, entry_url, username }: AccountValues): boolean {
  if (entry_url && account.entry_url) return entry_url !== account.entry_url;
  if (!label || !username || !account.username || isSameText(account.username, account.label)) return false;
  return !isSameText(username, account.username);
}

/** Decides which stored account each row means. Every row is registered before any is matched. */
export class AccountMatcher {
  readonly questions: RenameQuestion[] = [];
  readonly #groups = new Map<string, AccountGroup>();
  readonly #names = new Map<ImportRow, AccountName>();

  constructor(
    private readonly records: Records,
    private readonly answers: RenameAnswers,
  ) {}

  registerRow(row: ImportRow): void {
    const hasOnlyAccount = this.records.find('profiles', row.profile.id)?.account_ids.length === 1;
    if (!row.account && !(hasOnlyAccount && Object.keys(row.fields).length > 0)) return;
    const name = this.#resolveName(row.profile.id, row.account ?? {});
    this.#names.set(row, name);
    const group = this.#getGroup(row.profile.id, name.site_id);
    const label = name.label.toLowerCase();
    group.unmatched.delete(label);
    for (const key of getIdentifyingKeys(row.account ?? {}))
      group.rowLabelsByKey.set(key, (group.rowLabelsByKey.get(key) ?? new Set()).add(label));
  }

  /** Undefined for a row that names no account. */
  getAccountName(row: ImportRow): AccountName | undefined {
    return this.#names.get(row);
  }

  /** The stored account that `row` renames. Adds a question when the row's values do not decide it. */
  findRenamedAccount(row: ImportRow, { site_id, label }: AccountName): AccountRecord | undefined {
    const group = this.#getGroup(row.profile.id, site_id);
    if (group.storedLabels.has(label.toLowerCase())) return undefined;
    const values = row.account ?? {};
    let answer = this.answers.renames[row.row];
    const identified = this.#findIdentifiedAccount(group, values);
    const candidates = identified
      ? [identified.label]
      : group.unmatched
          .values()
          .filter((account) => !isDistinctAccount(account, values))
          .take(MAX_CANDIDATES)
          .map((account) => account.label)
          .toArray();
    if (answer === undefined && (identified || (this.answers.unmatched === 'rename' && candidates.length === 1)))
      answer = candidates[0];
    if (answer === undefined && this.answers.unmatched === 'add') answer = null;
    if (candidates.length > 0)
      this.questions.push({ row: row.row, profile_id: row.profile.id, label, candidates, answer });
    if (answer === undefined || answer === null) return undefined;

    const account = group.unmatched.get(answer.toLowerCase());
    if (!account)
      throw new BelayError(
        'bad_input',
        `"${answer}" cannot be renamed: "${row.profile.id}" has no such account on ${site_id}, or another row uses it.`,
      );
    group.unmatched.delete(answer.toLowerCase());
    return account;
  }

  /** The account that shares with the row a value that no other account and no other row has. */
  #findIdentifiedAccount(group: AccountGroup, values: AccountValues): AccountRecord | undefined {
    for (const key of getIdentifyingKeys(values)) {
      const [account, other] = group.accountsByKey.get(key) ?? [];
      if (!account || other || group.rowLabelsByKey.get(key)?.size !== 1) continue;
      if (!group.unmatched.has(account.label.toLowerCase()) || isDistinctAccount(account, values)) continue;
      // One login can manage several accounts, which then differ in entry_url or identity.
      const canBeSibling =
        Boolean(values.entry_url ?? account.entry_url) ||
        (values.identity !== undefined && !isSameText(values.identity, account.identity));
      if (!key.startsWith('username') || !canBeSibling) return account;
    }
    return undefined;
  }

  #getStoredAccounts(profileId: string): AccountRecord[] {
    const profile = this.records.find('profiles', profileId);
    return profile ? this.records.accountsOf(profile) : [];
  }

  #getGroup(profileId: string, siteId: string): AccountGroup {
    const groupKey = `${profileId}\n${siteId}`;
    let group = this.#groups.get(groupKey);
    if (group) return group;
    const accounts = this.#getStoredAccounts(profileId).filter(({ site_id }) => site_id === siteId);
    const unmatched = new Map(accounts.map((account) => [account.label.toLowerCase(), account]));
    group = { unmatched, storedLabels: new Set(unmatched.keys()), accountsByKey: new Map(), rowLabelsByKey: new Map() };
    for (const account of accounts)
      for (const key of getIdentifyingKeys(account))
        // Two are enough to know that the key is not unique.
        group.accountsByKey.set(key, [account, ...(group.accountsByKey.get(key) ?? []).slice(0, 1)]);
    this.#groups.set(groupKey, group);
    return group;
  }

  /** A row may leave out the site or the label where only one could be meant. */
  #resolveName(
    profileId: string,
    { site_id, label, identity, username }: NonNullable<ImportRow['account']>,
  ): AccountName {
    if (site_id && label) return { site_id, label };
    const stored = this.#getStoredAccounts(profileId).filter((account) => !site_id || account.site_id === site_id);
    const candidates = stored.filter((account) =>
      label ? isSameText(account.label, label) : !username || isSameText(account.username ?? username, username),
    );
    const named = candidates.filter((account) => account.label === (identity ?? username));
    const [account, other] = named.length > 0 ? named : candidates;
    if (other)
      throw new BelayError('bad_input', `"${profileId}" has several accounts. Give this one's site and account.`);
    if (account) return { site_id: account.site_id, label: account.label };
    const [onlySite, otherSite] = this.records.table('sites').keys();
    const siteId = site_id ?? (otherSite ? undefined : onlySite);
    if (!siteId)
      throw new BelayError('bad_input', 'The account needs a site. Add the site, and give its id in a "site" column.');
    return { site_id: siteId, label: label ?? identity ?? username ?? profileId };
  }
}
