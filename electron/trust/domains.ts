import { isPrivateHost } from '#shared/addresses';
import { covers, hostOf } from '#shared/domains';
import type { Site } from '#shared/site';
import type { Scope } from './scope';

export function isWebUrl(url: string): boolean {
  return /^https?:$/.test(URL.parse(url)?.protocol ?? '');
}

/** Whether a page at this address, or a frame, is one that the agent may open and send input to. */
export function pageAllowed({ contract }: Scope, url: string): boolean {
  if (/^about:blank([?#]|$)/.test(url)) return true;
  const address = url.replace(/^blob:/, '');
  const host = hostOf(address);
  return isWebUrl(address) && covers(contract.allowed_domains, host) && !covers(contract.blocked_domains, host);
}

export function isAuthOrigin(site: Site | null, url: string): boolean {
  const origin = URL.parse(url)?.origin;
  return isWebUrl(url) && site !== null && site.auth.origins.some((listed) => URL.parse(listed)?.origin === origin);
}

export function maySendSecret(site: Site | null, url: string): boolean {
  if (!site || !isWebUrl(url)) return false;
  if (URL.parse(url)?.protocol === 'http:' && URL.parse(site.home)?.protocol !== 'http:') return false;
  return covers(site.domains, hostOf(url)) || isAuthOrigin(site, url);
}

/** Whether the operator named this host, in the contract or as a place to sign in. Only then may it be private. */
export function hostListed({ contract, site }: Scope, host: string): boolean {
  const name = hostOf(`http://${host.includes(':') && !host.startsWith('[') ? `[${host}]` : host}`);
  if (covers(contract.blocked_domains, name)) return false;
  return (
    covers(contract.allowed_domains, name) ||
    covers(contract.asset_domains ?? [], name) ||
    (site?.auth.origins.some((origin) => hostOf(origin) === name) ?? false)
  );
}

/** Why nothing at all may be sent to a host, or null. */
export function hostProblem(scope: Scope, host: string): string | null {
  if (covers(scope.contract.blocked_domains, host)) return `${host} is in blocked_domains.`;
  return isPrivateHost(host) && !hostListed(scope, host)
    ? `${host} is a private address that the task does not list.`
    : null;
}
