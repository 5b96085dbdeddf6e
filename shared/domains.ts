import { parse } from 'tldts';
import { z } from 'zod';

/** The host that a pasted entry means: `https://Shop.test/login`, `.shop.test` and `*.shop.test` are all `shop.test`. */
function hostOfEntry(entry: string): string | undefined {
  const bare = entry
    .trim()
    .replace(/^[a-z][a-z0-9+.-]*:\/\//i, '')
    .replace(/^\*?\./, '');
  const url = `http://${bare}`;
  if (!URL.canParse(url)) return undefined;
  const host = hostOf(url);
  return /^([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])$/.test(host) ? host : undefined;
}

export const Domain = z
  .string()
  .max(2000)
  .transform((entry, context) => {
    const host = hostOfEntry(entry);
    if (host === undefined) {
      context.addIssue({ code: 'custom', message: `"${entry}" is not a domain; write it like example.com` });
      return z.NEVER;
    }
    const { publicSuffix, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
    if (publicSuffix === host && (isIcann || isPrivate)) {
      context.addIssue({
        code: 'custom',
        message: `"${host}" would cover every site under it; name one, like example.${host}`,
      });
    }
    return host;
  })
  .pipe(z.string());

/** The parsed host of a URL, lower case and without a trailing dot. Empty when the URL has none. */
export function hostOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/\.$/, '') ?? '';
}

/** A domain covers itself and its subdomains. */
export function covers(domains: readonly string[], host: string): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}

export const WebUrl = z.url({ protocol: /^https?$/, error: 'must be a full http:// or https:// address' }).max(8000);
