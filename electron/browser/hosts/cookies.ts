import { getDomain } from 'tldts';
import type { Tabs } from '../tabs';

function siteOf(url: string): string | undefined {
  return getDomain(url, { allowPrivateDomains: true }) ?? URL.parse(url)?.hostname;
}

/** The Cookie header for an address as of now. From another site, only the cookies that `mayCross` go. */
export async function cookieHeader(
  tabs: Tabs,
  url: string,
  from: string,
  mayCross: (cookie: { name: string; sameSite?: string }) => boolean,
): Promise<{ cookie?: string }> {
  const { cookies } = await tabs.active.session.send('Network.getCookies', { urls: [url] });
  const going = siteOf(from) === siteOf(url) ? cookies : cookies.filter(mayCross);
  return going.length > 0 ? { cookie: going.map(({ name, value }) => `${name}=${value}`).join('; ') } : {};
}
