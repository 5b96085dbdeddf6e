import { hostOf } from '#shared/domains';
import type { PageFacts, PageKind, SensitivePageKind } from '#shared/page';
import { permits, type WritePermission } from '#shared/permissions';
import type { Site } from '#shared/site';
import type { Stop, StopReason } from '#shared/stops';
import { isAuthOrigin, isWebUrl, pageAllowed } from './domains';
import { detectInFrame, detectPage } from './page-detectors';
import type { PageClass } from './page-evidence';
import { BRIEF_RECORDS } from './page-scene';
import { insistsOn, type Scope } from './scope';
import { matchesUrl } from './url-pattern';
import { says } from './words';

export { maySignIn } from './scope';

const STOPPING: Partial<Record<PageKind, StopReason>> = {
  login: 'login_prompt',
  captcha: 'captcha',
  verification: 'verification_prompt',
  risk_warning: 'account_risk_warning',
  permission: 'permission_screen',
};
const WAIVED_BY: Record<SensitivePageKind, WritePermission> = {
  password_change: 'change_password',
  payment: 'submit_payment',
  settings: 'change_settings',
  account_deletion: 'delete_data',
};

const isSensitivePage = (kind: PageKind): kind is SensitivePageKind => kind in WAIVED_BY;

/** Some sites send a working page with an error status, so 403 and 429 count only where no data is shown. */
function byStatus({ status, structure }: PageFacts): PageClass | null {
  if (status === 401) return { kind: 'login', evidence: 'The site answered 401, which asks to sign in.' };
  if (status !== 403 && status !== 429) return null;
  if (structure && structure.main.records > BRIEF_RECORDS) return null;
  const text = structure?.main.text ?? '';
  if (says('robot', text) || (says('browser', text) && (says('prove', text) || says('check', text))))
    return { kind: 'captcha', evidence: `The site answered ${status} with a check for bots.` };
  if (status === 403)
    return { kind: 'permission', evidence: 'The site answered 403: this account may not see the page.' };
  // Pressing on past a rate limit is how accounts get flagged.
  return { kind: 'risk_warning', evidence: 'The site answered 429: too many requests.' };
}

function byRule(site: Site | null, address: string): PageClass | null {
  const url = URL.parse(address);
  const rules = url ? (site?.pages.filter((rule) => matchesUrl(rule.match, url)) ?? []) : [];
  const [rule] = rules.toSorted((a, b) => b.match.length - a.match.length);
  return rule ? { kind: rule.is, evidence: `The site's rule ${rule.match} says so.` } : null;
}

/**
 * A site rule names what normally stands at an address. A sign-in form or a challenge can stand in for any page,
 * so a rule silences only what words suggest, never what the page's structure or status shows.
 * `showsIdentity` states that the page shows the expected account's name.
 */
export function classifyPage(
  site: Site | null,
  facts: PageFacts,
  showsIdentity = false,
): { kind: PageKind; evidence: string } {
  const rule = byRule(site, facts.url);
  const detected = detectPage(facts, showsIdentity) ?? detectInFrame(facts, showsIdentity);
  const interruption =
    detected && STOPPING[detected.kind] && (detected.structural || rule?.kind !== 'ordinary') ? detected : null;
  const status = byStatus(facts);
  const found =
    status?.kind === 'login' && interruption?.kind !== 'captcha' && interruption?.kind !== 'verification'
      ? status
      : (interruption ?? status ?? rule ?? detected);
  return { kind: found?.kind ?? 'ordinary', evidence: found?.evidence ?? 'Nothing on the page calls for a stop.' };
}

/** The stop that a page calls for. A sign-in page always gives one: the caller asks `maySignIn` whether to fill it. */
export function judgePage(scope: Scope, facts: PageFacts, showsIdentity = false): Stop | null {
  const { contract, site } = scope;
  const { kind, evidence } = classifyPage(site, facts, showsIdentity);
  const reason = STOPPING[kind];
  if (isWebUrl(facts.url) && !pageAllowed(scope, facts.url)) {
    const host = hostOf(facts.url);
    if (!isAuthOrigin(site, facts.url))
      return { reason: 'domain_blocked', detail: `${host} is not one of the task's allowed domains.` };
    if (!reason) return { reason: 'login_prompt', detail: `The site sent the browser to ${host} to sign in.` };
  }
  if (reason) return { reason, detail: evidence };
  if (!isSensitivePage(kind)) return null;
  const waived = permits(contract, WAIVED_BY[kind]) || contract.readable_pages.includes(kind);
  return waived && !insistsOn(contract, 'sensitive_page')
    ? null
    : { reason: 'sensitive_page', detail: `This page is of the kind ${kind}. ${evidence}` };
}
