import { isDeepStrictEqual } from 'node:util';
import { RowStatus, type RowChange } from '#shared/api/imports';
import type { ImportReport } from '#shared/api/profiles';
import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import { proxyAddress } from '#shared/profile';
import type { Route } from '#shared/proxy';
import { Draft } from '../draft';
import { Editor, type ProfileChange } from '../editor';
import { ProxyRotation } from '../proxy-rotation';
import type { AccountRecord, ProfileRecord, Records } from '../records';
import { rowView } from '../views';
import type { AccountMatcher } from './account-matcher';
import type { CookiePlan } from './cookie-plan';
import { listAccountChanges, listProfileChanges } from './row-changes';
import type { ImportRow } from './rows';

const MAX_PREVIEW_ROWS: Record<RowStatus, number> = { renamed: 500, changed: 500, new: 50, unchanged: 50 };
const SHARED_SETTINGS = { route: 'proxy', region: 'region', timezone: 'timezone', locale: 'locale' } as const;

/** Turns rows into a draft in three passes over all of them: `registerRow`, `rotateProxy` and `applyRow`. */
export class ImportPlan {
  readonly draft: Draft;
  readonly profiles = { created: 0, updated: 0, unchanged: 0 };
  readonly accounts = { created: 0, updated: 0, unchanged: 0 };
  readonly statusCounts = { renamed: 0, changed: 0, new: 0, unchanged: 0 };
  readonly #preview: ImportReport['preview'] = [];
  readonly #notes = new Set<string>();
  readonly #editor: Editor;
  readonly #rotation: ProxyRotation;
  readonly #profileChanges = new Map<string, { change: ProfileChange; row: number }>();
  readonly #appliedProfiles = new Set<string>();
  readonly #appliedAccounts = new Map<string, ImportRow>();
  #unusedFieldRowCount = 0;

  constructor(
    private readonly records: Records,
    private readonly matcher: AccountMatcher,
    private readonly cookies: CookiePlan,
    private readonly defaultRoute: Route | undefined,
  ) {
    this.draft = new Draft(records);
    this.#editor = new Editor(this.draft);
    this.#rotation = new ProxyRotation(this.draft);
  }

  /** Rows that share a profile may each give part of it, and must not disagree. */
  registerRow(importRow: ImportRow): void {
    const { row, profile } = importRow;
    const earlier = this.#profileChanges.get(profile.id) ?? { change: { id: profile.id }, row };
    const { change } = earlier;
    for (const key of Object.keys(SHARED_SETTINGS) as (keyof typeof SHARED_SETTINGS)[]) {
      if (change[key] && profile[key] && !isDeepStrictEqual(change[key], profile[key]))
        throw new BelayError(
          'bad_input',
          `"${profile.id}" has another ${SHARED_SETTINGS[key]} further up (it starts in row ${earlier.row}). A profile has one.`,
        );
      Object.assign(change, { [key]: change[key] ?? profile[key] });
    }
    if (profile.tags) change.tags = [...new Set([...(change.tags ?? []), ...profile.tags])];
    this.#profileChanges.set(profile.id, earlier);
    if (typeof profile.route === 'object') this.#rotation.registerUpstream(profile.route);
    this.matcher.registerRow(importRow);
  }

  /** Gives the proxy of the row's stored profile its new password, instead of adding a second proxy at that address. */
  rotateProxy({ profile: { id, route } }: ImportRow): void {
    const stored = this.records.find('profiles', id);
    if (!stored || typeof route !== 'object' || !route.password || this.draft.changes('proxies', stored.proxy_id))
      return;
    const proxy = this.#rotation.findOutdatedProxies(route).find((outdated) => outdated.id === stored.proxy_id);
    if (!proxy) return;
    const otherUsers = this.#rotation
      .getProfiles(proxy.id)
      .filter((user) => !isDeepStrictEqual(this.#profileChanges.get(user.id)?.change.route, route));
    // With a new region, the password selects another exit for this profile only.
    const isNewRegion = (this.#profileChanges.get(id)?.change.region ?? stored.region) !== stored.region;
    if (otherUsers.length > 0 && (isNewRegion || !this.#rotation.findRotatedProxy(route))) return;
    this.#rotation.replacePassword(proxy, route.password);
    if (otherUsers.length > 0)
      this.#notes.add(
        `The new password of ${proxyAddress(proxy)} also applies to ${count(otherUsers.length, 'other profile')}, such as "${otherUsers[0]?.id}".`,
      );
  }

  applyRow(row: ImportRow): void {
    const { id } = row.profile;
    const isNewProfile = !this.records.find('profiles', id);
    const isFirstRow = !this.#appliedProfiles.has(id);
    if (isFirstRow) {
      const change = this.#profileChanges.get(id)?.change ?? row.profile;
      this.#editor.saveProfile({ ...change, route: change.route ?? (isNewProfile ? this.defaultRoute : undefined) });
      this.#appliedProfiles.add(id);
    }
    const profile = this.draft.get('profiles', id);
    const account = this.#applyAccount(profile, row);
    const profileChanges = listProfileChanges(this.draft, profile);
    if (this.cookies.addRow(row, account) && !isNewProfile) profileChanges.push('cookies');
    if (isFirstRow) this.profiles[isNewProfile ? 'created' : profileChanges.length > 0 ? 'updated' : 'unchanged']++;

    const stored = account && this.records.find('accounts', account.id);
    const previous_label = stored && stored.label !== account.label ? stored.label : null;
    const changes = [...profileChanges, ...(account ? listAccountChanges(this.draft, account) : [])];
    let status: RowChange['status'] = changes.length > 0 ? 'changed' : 'unchanged';
    if (previous_label !== null) status = 'renamed';
    else if (isNewProfile || (account && !stored)) status = 'new';
    if (++this.statusCounts[status] <= MAX_PREVIEW_ROWS[status])
      this.#preview.push({ row: row.row, status, previous_label, changes, ...rowView(this.draft, profile, account) });
  }

  /** Renamed rows come first, then changed, new and unchanged ones. */
  getPreview(): ImportReport['preview'] {
    return RowStatus.options.flatMap((status) => this.#preview.filter((row) => row.status === status));
  }

  getNotes(): string[] {
    const notes = [...this.#notes].slice(0, 20);
    if (this.#unusedFieldRowCount > 0)
      notes.push(`Rows that name no account keep no fields (${this.#unusedFieldRowCount}).`);
    if (this.statusCounts.renamed > 0)
      notes.push(
        'A renamed account keeps its history and secrets. A task or schedule that names it needs the new name.',
      );
    return notes;
  }

  #applyAccount(profile: ProfileRecord, row: ImportRow): AccountRecord | null {
    const name = this.matcher.getAccountName(row);
    if (!name) {
      if (Object.keys(row.fields).length > 0) this.#unusedFieldRowCount++;
      return null;
    }
    const namesake = this.#editor.findAccount(profile, name.site_id, name.label);
    const earlier = namesake && this.#appliedAccounts.get(namesake.id);
    if (namesake && earlier) {
      if (isDeepStrictEqual([earlier.account, earlier.fields], [row.account, row.fields])) return namesake;
      throw new BelayError(
        'bad_input',
        `The account "${namesake.label}" of "${profile.id}" is also in row ${earlier.row}, with other values.`,
      );
    }
    const stored = namesake ?? this.matcher.findRenamedAccount(row, name);
    const keptFields = Object.entries(stored?.fields ?? {}).filter(([field]) => !row.removedFields.includes(field));
    const account = this.#editor.saveAccount(profile.id, {
      ...row.account,
      ...name,
      id: stored?.id,
      identity:
        row.account?.identity ?? (!namesake && stored && this.#hasDefaultIdentity(stored) ? name.label : undefined),
      fields: { ...Object.fromEntries(keptFields), ...row.fields },
    });
    this.#appliedAccounts.set(account.id, row);
    const isChanged = this.draft.changes('accounts', account.id) || listAccountChanges(this.draft, account).length > 0;
    this.accounts[stored ? (isChanged ? 'updated' : 'unchanged') : 'created']++;
    return account;
  }

  /** Whether the identity is only a copy of the label, which the site has not confirmed, and so follows a rename. */
  #hasDefaultIdentity({ key, identity, label }: AccountRecord): boolean {
    return identity === label && this.records.find('checks', key)?.account?.state !== 'verified';
  }
}
