import type { Site } from '#shared/site';
import { isAuthOrigin } from './domains';
import { isReadMethod, valuesOf, type RequestContent } from './request-content';
import { operationFields, pathWords, spaced } from './request-words';

const SIGN_IN = /(^| )(log ?in|log ?on|sign ?in|authenticate|anmelden|connexion|2fa|mfa|totp|otp|two factor)( |$)/;
const SESSION = /(^| )(sessions?|auth|token|sso|oauth2?|verify|challenge|j security check)( |$)/;
const CHANGES =
  /(^| )(enable|disable|setup|enroll|settings|register|sign ?up|update|change|reset|history|delete|remove)( |$)/;
const SIGN_OUT = /(^| )(log ?out|log ?off|sign ?out|sign ?off|abmelden|deconnexion|end ?session)$/;
const PASSWORD = /(^| )(password|passwd|pass|pwd|passwort|passcode)$/;
const NEW_PASSWORD = /(^| )new ?(password|passwd|pass|pwd)( |$)|(password|passwd|pwd) new( |$)/;
const PROOF = /(^| )(user ?name|user|email|login|identifier|otp|totp|code|digit ?\d?)( |$)/;

function hasField({ form, fields, query }: RequestContent, pattern: RegExp): boolean {
  const sent = form.length > 0 ? form : fields.slice(query.length);
  return sent.slice(0, 200).some(([name]) => pattern.test(spaced(name)));
}

export function setsPassword(content: RequestContent): boolean {
  return hasField(content, NEW_PASSWORD);
}

export function hasPasswordField(content: RequestContent): boolean {
  return hasField(content, PASSWORD);
}

/** Whether `address` is the site's sign-in page, or is named as one in its path or its operation. */
export function isSignInUrl(site: Site | null, address: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  const names = [url.pathname.split('/').findLast(Boolean) ?? '', url.hash, ...url.searchParams.values()].map(spaced);
  const isOwnPage = site !== null && 'url' in site.auth && site.auth.url === address && address !== site.home;
  return isOwnPage || names.some((name) => /^(\S+ )?(log ?in|log ?on|sign ?in)$/.test(name));
}

/** One step of signing in: a password sent where sessions start, or a name or code sent to a sign-in address. */
export function signsIn(site: Site | null, content: RequestContent, calls: string[]): boolean {
  const words =
    calls.length > 0
      ? calls.map(spaced)
      : [[pathWords(content.url), ...operationFields(content).flatMap(({ values }) => values.map(spaced))].join(' ')];
  if (content.method !== 'POST' || words.some((name) => CHANGES.test(name))) return false;
  const atAuthOrigin = isAuthOrigin(site, content.url.href);
  const password = hasField(content, PASSWORD);
  if (!password && !hasField(content, PROOF)) return false;
  return words.every(
    (name) =>
      SIGN_IN.test(name) || (password && (atAuthOrigin || SESSION.test(name))) || (atAuthOrigin && SESSION.test(name)),
  );
}

/** A token refresh or a single sign-on hand-over: it keeps a session alive and changes nothing in the account. */
export function renewsSession(site: Site | null, content: RequestContent): boolean {
  if (content.method !== 'POST' || content.doubtful || hasField(content, PASSWORD)) return false;
  const words = pathWords(content.url);
  const [grant] = valuesOf(content, 'grant_type');
  if (/^(refresh_token|authorization_code)$/.test(grant ?? '') && /(^| )token$/.test(words)) return true;
  if (
    /(^| )(auth|token|session|jwt|oauth2?) (refresh|renew|keep ?alive)$|(^| )(refresh|renew) (token|session)$/.test(
      words,
    )
  )
    return true;
  if (isAuthOrigin(site, content.url.href) && /(^| )(token|refresh|renew)$/.test(words)) return true;
  return (
    hasField(content, /^(samlresponse|samlrequest|id token)$/) && /(^| )(saml2?|sso|acs|callback|oidc)( |$)/.test(words)
  );
}

export function signsOut(content: RequestContent): boolean {
  const words = pathWords(content.url);
  if (content.method === 'DELETE' && /(^| )session$/.test(words)) return true;
  if (isReadMethod(content.method) && /\.(?!php|aspx?|jsp|do|html?)\w+$/.test(content.url.pathname)) return false;
  const last = spaced(content.url.pathname.split('/').findLast(Boolean) ?? '');
  const names = [last, ...operationFields(content).flatMap(({ values }) => values.map(spaced))];
  return names.some((name) => name.split(' ').length <= 3 && SIGN_OUT.test(name));
}
