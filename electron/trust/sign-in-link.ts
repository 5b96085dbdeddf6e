import type { PageControl, RecordedRequest, SessionMarkup } from '#shared/identity';
import type { Site } from '#shared/site';
import { urlContainsName } from './account-address';
import { maySendSecret } from './domains';
import { quote, says, saysOnly } from './words';

const MAX_CONSTANT_PARAMETER_LENGTH = 15;

export function hasSignOutControl({ controls }: Pick<SessionMarkup, 'controls'>): boolean {
  return controls.some(({ name }) => says('signOut', name));
}

/** Returns the control that opens the site's sign-in form, or null if there is none or the page offers to sign out. */
export function findSignInControl(site: Site, page: Pick<SessionMarkup, 'controls'>): PageControl | null {
  if (hasSignOutControl(page)) return null;
  const controls = page.controls.filter(({ url, point }) => (url ? maySendSecret(site, url) : point !== null));
  const startsWithSignIn = ({ name }: PageControl): boolean => {
    const phrase = quote('signIn', name);
    return phrase !== null && name.toLowerCase().startsWith(phrase) && name.split(' ').length <= 5;
  };
  return (
    controls.find(({ name, url }) => url && saysOnly('signIn', name)) ??
    controls.find(({ name }) => saysOnly('signIn', name)) ??
    controls.find(startsWithSignIn) ??
    null
  );
}

/** Returns the URL of a sign-in page without the parameters that belong to one visit or to the account `name`. */
export function getReusableSignInUrl(
  site: Site,
  { url, requestedUrl }: Pick<RecordedRequest, 'url' | 'requestedUrl'>,
  name: string,
): string {
  const [page, requested] = [new URL(url), new URL(requestedUrl)];
  // The query that a redirect adds holds one attempt's state. With such state, only the redirect itself can be repeated.
  const hasState = [...page.searchParams].some(([, value]) => !/^(?:https?:)?\/|^.{0,15}$/.test(value));
  if (page.pathname !== requested.pathname && page.origin === requested.origin && !hasState)
    return page.origin + page.pathname;
  for (const [key, value] of new URLSearchParams(requested.search)) {
    const isConstant = value !== '' && value.length <= MAX_CONSTANT_PARAMETER_LENGTH;
    if (!isConstant || urlContainsName(`?${key}=${value}`, name)) requested.searchParams.delete(key);
  }
  return urlContainsName(requested.href, name) || !maySendSecret(site, requested.href) ? site.home : requested.href;
}
