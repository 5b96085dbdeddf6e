import type { Account } from '#shared/profile';
import { ACCOUNT_PLACEHOLDER } from '#shared/site';
import { sameIdentity } from './identity';

/**
 * On some sites one session holds several logins, and only a query field tells which a page acts as. Where the
 * account's `entry_url` names it in such a field, this gives the other name that `url` has there, or null.
 */
export function otherAccountIn(url: string, account: Pick<Account, 'entry_url' | 'identity'>): string | null {
  const [entry, page] = [URL.parse(account.entry_url ?? ''), URL.parse(url)];
  if (!entry || page?.origin !== entry.origin || page.pathname !== entry.pathname) return null;
  const isOwn = (name: string): boolean => sameIdentity(name, account.identity);
  const named = [...entry.searchParams].flatMap(([field, name]) =>
    isOwn(name) ? page.searchParams.getAll(field) : [],
  );
  return named.find((name) => name !== '' && !isOwn(name)) ?? null;
}

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Returns `url` with `replacement` in place of each path segment and query value that is `name`. */
export function replaceNameInUrl(url: string, name: string, replacement: string): string {
  return url.replaceAll(/(?<=[^/]\/|=|\/[~@])[^/?&#=~@][^/?&#=]*/g, (part) =>
    sameIdentity(decodeSegment(part), name) ? replacement : part,
  );
}

export function urlContainsName(url: string, name: string): boolean {
  return replaceNameInUrl(url, name, '') !== url;
}

/**
 * Returns `url` in a form that serves every account, or null if `url` only looks `name` up. The name may occur only
 * in a path prefix shared with `landingUrl`, the page to which the site itself sent the account.
 */
export function createUrlTemplate(url: string, name: string, landingUrl: string): string | null {
  const [prefix = '', suffix, ...others] = replaceNameInUrl(url, name, ACCOUNT_PLACEHOLDER).split(ACCOUNT_PLACEHOLDER);
  if (suffix === undefined) return url;
  const isAccountPrefix =
    !prefix.includes('?') &&
    /^\/[^?#]/.test(suffix) &&
    replaceNameInUrl(landingUrl, name, ACCOUNT_PLACEHOLDER).startsWith(prefix + ACCOUNT_PLACEHOLDER);
  return isAccountPrefix && others.length === 0 ? prefix + ACCOUNT_PLACEHOLDER + suffix : null;
}

/** Fills the placeholder of `template` from the first of `contextUrls` that has the same prefix, else with `identity`. */
export function fillUrlTemplate(template: string, contextUrls: string[], identity: string): string {
  const [prefix = '', suffix] = template.split(ACCOUNT_PLACEHOLDER);
  if (suffix === undefined) return template;
  const contextUrl = contextUrls.map((url) => url.replace(/^ws/, 'http')).find((url) => url.startsWith(prefix));
  return prefix + (contextUrl?.slice(prefix.length).split(/[/?#]/)[0] || encodeURIComponent(identity)) + suffix;
}
