import { hash } from 'node:crypto';
import type { AccountEdit, ProfileEdit } from '#shared/api/profiles';
import { WebUrl } from '#shared/domains';
import { BelayError } from '#shared/errors';
import type { Route } from '#shared/proxy';
import { validate } from '#shared/validate';
import { newId } from '../store/ids';
import { sameIdentity } from '../trust/identity';
import { secretName, type Draft } from './draft';
import { ProxyPool } from './proxy-pool';
import type { AccountRecord, ProfileRecord } from './records';
import { defaultsFor, parseLocale, parseRegion, parseTimezone } from './regions';
import { looksSecret, parseName, parseTags, parseTotp } from './values';

const MAX_ACCOUNTS_PER_PROFILE = 10_000;
const MAX_FIELDS = 100;

export type ProfileChange = Omit<ProfileEdit, 'proxy' | 'accounts'> & { route?: Route };

/** Undefined keeps the old value; null or an empty text clears it. */
function changed(text: string | null | undefined, old: string | null, parse: (text: string) => string): string | null {
  if (text === undefined) return old;
  return text?.trim() ? parse(text.trim()) : null;
}

/** The rules for changing profiles and accounts, the same for a form and for an import. */
export class Editor {
  readonly #proxies: ProxyPool;
  readonly #labels = new Map<string, Map<string, string>>();

  constructor(private readonly draft: Draft) {
    this.#proxies = new ProxyPool(draft);
  }

  saveProfile(change: ProfileChange): ProfileRecord {
    const id = parseName('profile id', change.id);
    const old = this.draft.find('profiles', id);
    const region = changed(change.region, old?.region ?? null, parseRegion);
    const usual = region ? defaultsFor(region) : undefined;
    const profile: ProfileRecord = {
      ...old,
      id,
      key: old?.key ?? newId('profile'),
      region,
      timezone: change.timezone ? parseTimezone(change.timezone) : (old?.timezone ?? usual?.timezone ?? 'UTC'),
      locale: change.locale ? parseLocale(change.locale) : (old?.locale ?? usual?.locale ?? 'en-US'),
      viewport: change.viewport ?? old?.viewport ?? { width: 1440, height: 900 },
      scale: change.scale ?? old?.scale ?? 1,
      tags: change.tags ? parseTags(change.tags) : (old?.tags ?? []),
      account_ids: old?.account_ids ?? [],
      proxy_id: this.#proxyFor(change, old),
    };
    if (old && old.proxy_id !== profile.proxy_id) this.draft.records.refuseWhileOpen([id]);
    this.draft.put('profiles', id, profile);
    if (old && (old.proxy_id !== profile.proxy_id || old.region !== region)) this.draft.forgetChecks(old.key, 'proxy');
    if (old && appearance(old) !== appearance(profile)) this.draft.forgetChecks(old.key, 'profile');
    return profile;
  }

  #proxyFor({ route, proxy_id }: ProfileChange, old: ProfileRecord | undefined): string {
    if (route && proxy_id) throw new BelayError('bad_input', 'Give either a proxy or the id of a stored one.');
    if (proxy_id) return this.draft.get('proxies', proxy_id).id;
    if (route) return route === 'direct' ? route : this.#proxies.add(route, old && this.draft.proxyOf(old)).id;
    if (old) return old.proxy_id;
    throw new BelayError('bad_input', 'A new profile needs a proxy. Write "direct" to go without one.');
  }

  /** Indexed, because one manager login can hold thousands of accounts. */
  #labelsIn(profile: ProfileRecord): Map<string, string> {
    const labels =
      this.#labels.get(profile.id) ??
      new Map(this.draft.accountsOf(profile).map((account) => [labelKey(account.site_id, account.label), account.id]));
    this.#labels.set(profile.id, labels);
    return labels;
  }

  saveAccount(profileId: string, change: AccountEdit, create: boolean = false): AccountRecord {
    const { draft } = this;
    const profile = draft.get('profiles', profileId);
    const site_id = draft.get('sites', change.site_id).id;
    const label = parseName('account label', change.label);
    const labels = this.#labelsIn(profile);
    const namesake = labels.get(labelKey(site_id, label));
    const oldId = create ? undefined : (change.id ?? namesake);
    const old = oldId === undefined ? undefined : draft.get('accounts', oldId);
    if (old && (old.profile_id !== profile.id || old.site_id !== site_id))
      throw new BelayError('bad_input', 'An account cannot move to another profile or site. Add a new one there.');
    if (namesake && namesake !== oldId)
      throw new BelayError('conflict', `"${profile.id}" already has an account "${label}" on ${site_id}.`);
    if (!old && profile.account_ids.length >= MAX_ACCOUNTS_PER_PROFILE)
      throw new BelayError('bad_input', `A profile can hold at most ${MAX_ACCOUNTS_PER_PROFILE} accounts.`);

    const totp = change.totp ? parseTotp(change.totp) : change.totp;
    const account: AccountRecord = {
      id: old?.id ?? this.#newAccountId(profile.id, labelKey(site_id, label)),
      key: old?.key ?? newId('account'),
      profile_id: profile.id,
      site_id,
      label,
      identity: changed(change.identity, old?.identity ?? null, String) ?? label,
      entry_url: changed(change.entry_url, old?.entry_url ?? null, (url) => validate(WebUrl, url, 'entry_url')),
      fields: change.fields ? checkedFields(change.fields) : (old?.fields ?? {}),
      username: changed(change.username, old?.username ?? null, String),
      has_password: change.password === undefined ? (old?.has_password ?? false) : Boolean(change.password),
      has_totp: totp === undefined ? (old?.has_totp ?? false) : Boolean(totp),
    };
    draft.put('accounts', account.id, account);
    if (change.password !== undefined) draft.putSecret(secretName(account.key, 'password'), change.password || null);
    if (totp !== undefined) draft.putSecret(secretName(account.key, 'totp'), totp || null);
    if (old) labels.delete(labelKey(site_id, old.label));
    else draft.put('profiles', profile.id, { ...profile, account_ids: [...profile.account_ids, account.id] });
    labels.set(labelKey(site_id, label), account.id);
    if (old && (!sameIdentity(old.identity, account.identity) || old.entry_url !== account.entry_url))
      draft.forgetChecks(old.key, 'account');
    return account;
  }

  findAccount(profile: ProfileRecord, siteId: string, label: string): AccountRecord | undefined {
    return this.draft.find('accounts', this.#labelsIn(profile).get(labelKey(siteId, label)) ?? '');
  }

  /** Derived from its names, so that an account deleted and added again still has its ledger, doubts included. */
  #newAccountId(profileId: string, key: string): string {
    const id = `account_${hash('sha256', `${profileId}\n${key}`).slice(0, 12)}`;
    return this.draft.find('accounts', id) ? this.#newAccountId(profileId, id) : id;
  }
}

function labelKey(siteId: string, label: string): string {
  return `${siteId}\n${label.toLowerCase()}`;
}

function appearance({ timezone, locale, viewport, scale }: ProfileRecord): string {
  return [timezone, locale, viewport.width, viewport.height, scale].join();
}

function checkedFields(fields: Record<string, string>): Record<string, string> {
  const names = Object.keys(fields);
  if (names.length > MAX_FIELDS) throw new BelayError('bad_input', `An account can have at most ${MAX_FIELDS} fields.`);
  const secret = names.find(looksSecret);
  if (secret)
    throw new BelayError('bad_input', `The field "${secret}" sounds like a secret, and fields are not kept secret.`);
  return fields;
}

export function removeAccountData(draft: Draft, { key }: AccountRecord): void {
  draft.put('checks', key, null);
  draft.putSecret(secretName(key, 'password'), null);
  draft.putSecret(secretName(key, 'totp'), null);
}
