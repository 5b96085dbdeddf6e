import { z } from 'zod';
import { Account, Health, Profile, Proxy } from '../profile';
import { Site } from '../site';
import {
  ColumnQuestion,
  ColumnRole,
  importOptions,
  RenameQuestion,
  RowChange,
  RowError,
  RowStatus,
  Source,
} from './imports';
import { Done, Id, method, pageOf, paging, WITH_MCP } from './method';

const Ids = z.array(Id).max(100_000);
const Text = z.string().max(8000);
const Path = z.string().min(1).max(4000);
const Count = z.object({ count: z.int() });

export const FleetFilter = z.strictObject({
  /** Every word must occur in the profile's id, tags, region or proxy, or in the account's names, site or fields. */
  search: z.string().max(500).optional(),
  tag: Id.optional(),
  site_id: Id.optional(),
  health: Health.optional(),
});
export type FleetFilter = z.infer<typeof FleetFilter>;

export const FleetSort = z.enum(['profile', 'account', 'site', 'proxy', 'region', 'health', 'checked']);
export type FleetSort = z.infer<typeof FleetSort>;

const order = { sort: FleetSort.default('profile'), descending: z.boolean().default(false) };

/** An account with its profile. A profile that holds none has one row, with a null account. */
export const FleetRow = z.object({ profile: Profile.omit({ accounts: true }), account: Account.nullable() });
export type FleetRow = z.infer<typeof FleetRow>;

export const FleetRowId = z.object({ profile_id: z.string(), account_id: z.string().nullable() });
export type FleetRowId = z.infer<typeof FleetRowId>;

/** What is left out stays as it is, and null clears. Without an `id`, the account of that site and label is meant. */
export const AccountEdit = z.strictObject({
  id: Id.optional(),
  site_id: Id,
  label: Id,
  identity: Text.optional(),
  entry_url: Text.nullable().optional(),
  fields: z.record(Id, Text).optional(),
  username: Text.nullable().optional(),
  password: Text.nullable().optional(),
  /** A base32 seed or an otpauth URI. */
  totp: Text.nullable().optional(),
});
export type AccountEdit = z.infer<typeof AccountEdit>;

/** What is left out stays as it is. A new profile needs `proxy` or `proxy_id`. */
export const ProfileEdit = z.strictObject({
  id: Id,
  /** A URL, a provider's line, or `direct`. */
  proxy: Text.optional(),
  proxy_id: Id.optional(),
  region: Text.nullable().optional(),
  timezone: Text.optional(),
  locale: Text.optional(),
  viewport: z.strictObject({ width: z.int().min(320).max(3840), height: z.int().min(240).max(2160) }).optional(),
  scale: z.number().min(1).max(3).optional(),
  tags: z.array(Text).optional(),
  accounts: z.array(AccountEdit).max(10_000).optional(),
});
export type ProfileEdit = z.infer<typeof ProfileEdit>;

const Tally = z.object({ created: z.int(), updated: z.int(), unchanged: z.int() });

export const ImportReport = z.object({
  /** False after a dry run, and when there is an error or an open question. */
  applied: z.boolean(),
  rows: z.int(),
  /** The password manager whose export this is. */
  format: z.string().nullable(),
  profiles: Tally,
  accounts: Tally,
  statuses: z.record(RowStatus, z.int()),
  columns: z.array(z.object({ name: z.string(), role: ColumnRole })),
  /** No row is read while a column has a question. */
  column_questions: z.array(ColumnQuestion),
  /** The first 200 open ones, and the first 200 answered ones. */
  rename_questions: z.array(RenameQuestion),
  /** The open questions of both kinds. */
  question_count: z.int(),
  /** By status: the first 500 renamed and changed rows, and the first 50 new and unchanged ones. */
  preview: z.array(FleetRow.extend(RowChange.shape)),
  /** The first 200. */
  errors: z.array(RowError),
  error_count: z.int(),
  /** What the operator should know, such as a column that was left out. */
  notes: z.array(z.string()),
});
export type ImportReport = z.infer<typeof ImportReport>;

export const ProxyCheck = z.object({
  at: z.number(),
  ip: z.string().nullable(),
  country: z.string().nullable(),
  milliseconds: z.number().nullable(),
  /** Null when it works. */
  error: z.string().nullable(),
});
export type ProxyCheck = z.infer<typeof ProxyCheck>;

export const ProxyRow = Proxy.extend({ has_password: z.boolean(), profiles: z.int(), check: ProxyCheck.nullable() });
export type ProxyRow = z.infer<typeof ProxyRow>;

export const ProxyImportReport = z.object({
  applied: z.boolean(),
  /** `changed` is a stored proxy that gets a new password. */
  proxies: z.array(ProxyRow.extend({ row: z.int(), known: z.boolean(), status: RowStatus })),
  errors: z.array(RowError),
});
export type ProxyImportReport = z.infer<typeof ProxyImportReport>;

export const profileMethods = {
  /** Profiles with a matching row, each with all of its accounts. */
  'profiles.list': method({ ...FleetFilter.shape, ...order, ...paging }, pageOf(Profile), WITH_MCP),
  /** The matching rows as a terminal shows them: profile, account, site, proxy, region, health and tags. */
  'profiles.cells': method(FleetFilter.shape, z.array(z.array(z.string()))),
  'profiles.get': method({ id: Id }, Profile, WITH_MCP),
  /** Creates or updates, all or nothing. With `create`, an id that exists is a conflict. */
  'profiles.save': method({ ...ProfileEdit.shape, create: z.boolean().default(false) }, Profile),
  /** Can be undone for 7 days. After that the profiles' folders and secrets are removed. */
  'profiles.delete': method({ ids: Ids }, Count),
  /** Each of `ids` is a `key` from `profiles.deleted`, or a profile id for the newest that had it. `as` is a new id. */
  'profiles.undelete': method({ ids: Ids, as: Id.optional() }, Count),
  'profiles.deleted': method(
    {},
    z.array(
      z.object({
        id: z.string(),
        key: z.string(),
        accounts: z.int(),
        account_labels: z.array(z.string()),
        id_in_use: z.boolean(),
        deleted_at: z.number(),
      }),
    ),
  ),
  'profiles.tag': method({ ids: Ids, add: z.array(Text).default([]), remove: z.array(Text).default([]) }, Count),
  'profiles.tags': method({}, z.array(z.object({ tag: z.string(), profiles: z.int() })), WITH_MCP),
  /** All or nothing; a dry run is the preview. Row errors and questions are reported, not thrown. */
  'profiles.import': method(importOptions, ImportReport),
  /** Writes .csv, .tsv or .xlsx: the given rows, or all. Counts rows. */
  'profiles.export': method({ path: Path, rows: z.array(FleetRowId).max(100_000).optional() }, Count),

  /** `health` counts the rows that match all of the filter but its health. */
  'accounts.list': method(
    { ...FleetFilter.shape, ...order, ...paging },
    pageOf(FleetRow).extend({ health: z.record(Health, z.int()) }),
  ),
  /** Every row that `accounts.list` would page through. */
  'accounts.ids': method({ ...FleetFilter.shape, ...order }, z.array(FleetRowId)),
  /** With `create`, a label that the profile already has on that site is a conflict. */
  'accounts.save': method({ profile_id: Id, ...AccountEdit.shape, create: z.boolean().default(false) }, Account),
  'accounts.delete': method({ id: Id }, Done),
  /** Makes the identity that each account's last check observed its expected one. A name in doubt needs `despite_doubt`, spelt out. */
  'accounts.confirm_identity': method({ ids: Ids, despite_doubt: Text.optional() }, Count),

  /** Inputs reach the model, so columns whose names sound like secrets are `left_out`. */
  'tables.read': method(
    { source: Source },
    z.object({
      columns: z.array(z.string()),
      rows: z.array(z.record(z.string(), z.string())),
      left_out: z.array(z.string()),
    }),
  ),

  'proxies.list': method({ search: z.string().max(500).optional(), ...paging }, pageOf(ProxyRow)),
  /** A proxy per line, all or nothing. `protocol` is for lines that name none. With `keep_passwords`, a new password at a stored address is an additional proxy. */
  'proxies.import': method(
    {
      source: Source,
      protocol: Proxy.shape.protocol.default('http'),
      keep_passwords: z.boolean().default(false),
      dry_run: z.boolean().default(false),
    },
    ProxyImportReport,
  ),
  /** Asks the echo service through each proxy: those given, or all. */
  'proxies.check': method({ ids: Ids.optional() }, z.array(ProxyRow)),
  /** Changes it for every profile that uses it. */
  'proxies.update': method({ id: Id, proxy: Text.optional(), pinned_ip: Text.nullable().optional() }, ProxyRow),
  /** Refused while a profile uses one of them. */
  'proxies.delete': method({ ids: Ids }, Count),

  /** Netscape text, an extension's JSON or a storage state. Good cookies are added to the profile's, and broken ones reported. */
  'cookies.import': method(
    { profile_id: Id, source: Source },
    z.object({
      imported: z.int(),
      expired: z.int(),
      domains: z.array(z.string()),
      /** The origins whose site storage was imported. */
      origins: z.array(z.string()),
      errors: z.array(RowError),
    }),
  ),

  'sites.list': method({}, z.array(z.object({ site: Site, accounts: z.int() }))),
  'sites.get': method({ id: Id }, Site),
  /** Adds the site, or replaces the one with its id. */
  'sites.save': method({ site: Site }, Site),
  /** Refused while it has accounts. */
  'sites.delete': method({ id: Id }, Done),
};
