import { z } from 'zod';
import { Size } from './action';
import { Checks } from './checks';

/** A proxy without its password. */
export const Proxy = z.object({
  id: z.string(),
  protocol: z.enum(['http', 'https', 'socks5']),
  host: z.string(),
  port: z.int(),
  username: z.string().nullable(),
  /** The one exit address that it may have. */
  pinned_ip: z.string().nullable(),
});
export type Proxy = z.infer<typeof Proxy>;

export const Account = z.object({
  id: z.string(),
  profile_id: z.string(),
  site_id: z.string(),
  label: z.string(),
  /** What the site shows when this account is signed in. */
  identity: z.string(),
  entry_url: z.string().nullable(),
  fields: z.record(z.string(), z.string()),
  username: z.string().nullable(),
  has_password: z.boolean(),
  has_totp: z.boolean(),
  /** The latest domain, session and account checks. */
  checks: Checks,
});
export type Account = z.infer<typeof Account>;

export const Profile = z.object({
  id: z.string(),
  proxy: z.union([Proxy, z.literal('direct')]),
  region: z.string().nullable(),
  timezone: z.string(),
  locale: z.string(),
  viewport: Size,
  scale: z.number(),
  tags: z.array(z.string()),
  /** The latest profile and proxy checks. */
  checks: Checks,
  accounts: z.array(Account),
});
export type Profile = z.infer<typeof Profile>;

/** The union of everything named. */
export const Selection = z.strictObject({
  profile_ids: z.array(z.string()).default([]),
  account_ids: z.array(z.string()).default([]),
  account_labels: z.array(z.string()).default([]),
  tags: z.array(z.string()).default([]),
});
export type Selection = z.infer<typeof Selection>;

/** `attention`: some check failed. `unverified`: none did, but one is missing or unknown. */
export const Health = z.enum(['attention', 'unverified', 'healthy']);
export type Health = z.infer<typeof Health>;

export function healthOf(profileChecks: Checks, accountChecks: Checks | null): Health {
  const needed = [profileChecks.profile, profileChecks.proxy];
  if (accountChecks) needed.push(accountChecks.domain, accountChecks.session, accountChecks.account);
  if (needed.some((check) => check?.state === 'mismatch')) return 'attention';
  return needed.every((check) => check?.state === 'verified') ? 'healthy' : 'unverified';
}

/** A proxy as a URL without its password, which an import reads back as the same proxy. */
export function proxyAddress(proxy: Pick<Proxy, 'protocol' | 'host' | 'port' | 'username'> | 'direct'): string {
  if (proxy === 'direct') return proxy;
  const login = proxy.username === null ? '' : `${encodeURIComponent(proxy.username)}@`;
  return `${proxy.protocol}://${login}${proxy.host}:${proxy.port}`;
}
