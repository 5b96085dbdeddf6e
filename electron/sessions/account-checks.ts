import { hostOf } from '#shared/domains';
import { formatElementQuery } from '#shared/identity';
import { isReadOnly } from '#shared/permissions';
import type { Account } from '#shared/profile';
import { identitySources, type IdentitySource, type Site } from '#shared/site';
import { STOPS, type Stop } from '#shared/stops';
import type { PageState } from '../browser/identity-reader';
import type { PageView } from '../browser/profile-browser';
import { otherAccountIn } from '../trust/account-address';
import { isAuthOrigin, pageAllowed } from '../trust/domains';
import { sameIdentity } from '../trust/identity';
import { judgePage } from '../trust/page-class';
import type { Scope } from '../trust/scope';
import { findSignInControl, hasSignOutControl } from '../trust/sign-in-link';
import { finding, together, type Findings } from './connection-checks';
import type { Session } from './session';
import { describeUnansweredRequest, hasIdentity, IdentityCheck, type Observation } from './verification/identity-check';
import {
  isNameInHtml,
  readNames,
  waitForActivePage,
  type PageIdentity,
  type WaitOptions,
} from './verification/page-identity';

const SIGNED_OUT: Stop = { reason: 'login_prompt', detail: 'The site does not show this profile as signed in.' };

const MAX_START_WAIT_COUNT = 3;

type PageContent = Pick<PageView, 'facts' | 'texts'>;

/** Returns the sources that are read on every page. */
export function listPageSources(site: Site | null): IdentitySource[] {
  return site ? identitySources(site).filter(({ selector, url }) => selector && !url) : [];
}

/** The selectors to read from each page that is observed. */
export function identitySelectors(site: Site | null): string[] {
  return listPageSources(site).map(formatElementQuery);
}

function readPageObservations(site: Site, account: Account, page: PageContent): Observation[] {
  // A URL can show that the account is wrong, never that it is right.
  const other = otherAccountIn(page.facts.url, account);
  if (other) return [{ identity: other }];
  return readNames(listPageSources(site), page.texts).map(({ name }) => ({ identity: name }));
}

export interface AccountFindings extends Findings {
  /** The account is unknown only because the site did not answer. */
  unreachable?: boolean;
  /** The check waited for the page, which has changed since it was observed. */
  isViewStale?: boolean;
}

/** Every name that was seen must be the right one, and at least one must have been seen. */
export function evaluateObservations(account: Account, observations: Observation[]): AccountFindings {
  const check = { name: 'account', expected: account.identity } as const;
  const names = observations.flatMap((observation) => ('identity' in observation ? [observation.identity] : []));
  const wrong = names.find((name) => !sameIdentity(name, account.identity));
  if (wrong !== undefined) {
    return finding(
      { ...check, state: 'mismatch', observed: wrong },
      { reason: 'unexpected_account', detail: `The site shows "${wrong}", not "${account.identity}".` },
    );
  }
  if (names[0] !== undefined) return finding({ ...check, state: 'verified', observed: names[0] });
  const unknown = { ...check, state: 'unknown', observed: null } as const;
  if (observations.some((observation) => 'signedOut' in observation)) return finding(unknown, SIGNED_OUT);
  const problems = observations.filter((observation) => 'problem' in observation);
  const failed = problems.find(({ isAnonymous }) => !isAnonymous) ?? problems[0];
  const detail =
    failed?.problem ?? `The site "${account.site_id}" has not been taught where it shows the account name.`;
  return { ...finding(unknown, { reason: 'account_unverified', detail }), unreachable: failed?.unreachable };
}

/** Returns the pages on which to look for the name, in order. `landingUrl` is known to belong to the account. */
export function listIdentityPages(session: Session, site: Site, account: Account, landingUrl: string | null): string[] {
  // Where the URL selects the account, the home page may show another one.
  const urls = account.entry_url ? [landingUrl, account.entry_url, site.home] : [site.home, landingUrl];
  const { namePageUrls, signedInUrls } = session.identityCache;
  return [namePageUrls.get(account.id), ...urls, signedInUrls.get(account.id)].filter((url) => typeof url === 'string');
}

/** Returns a sign-out in place of `observations` if the site named nobody and `page` is a public page of a site with a sign-in. */
function applyLandingPageRule(site: Site, page: PageState | undefined, observations: Observation[]): Observation[] {
  if (!page || !observations.every((each) => 'problem' in each && each.isAnonymous)) return observations;
  const hasSignInPage = site.auth.url !== undefined && observations.length > 0 && !hasSignOutControl(page);
  return hasSignInPage || findSignInControl(site, page) ? [{ signedOut: true }] : observations;
}

/** Asks the site who is signed in, for an operator. It does not touch the open page. */
export async function requestAccountCheck(
  session: Session,
  site: Site,
  account: Account,
  signal: AbortSignal,
): Promise<AccountFindings> {
  const page = await waitForActivePage(session, site, { sources: listPageSources(site), waitFor: 'content' }, signal);
  const pageUrls = listIdentityPages(session, site, account, null);
  const observations = await new IdentityCheck(
    { session, site, write: null, signal },
    account,
    pageUrls,
  ).readAllSources();
  if (observations.length === 0 && page?.state.hasPasswordField && !hasSignOutControl(page.state))
    return evaluateObservations(account, [{ signedOut: true }]);
  return evaluateObservations(account, applyLandingPageRule(site, page?.state, observations));
}

function checkDomain(scope: Scope, url: string): Findings {
  const check = {
    name: 'domain',
    expected: scope.contract.allowed_domains.join(', '),
    observed: hostOf(url) || url,
  } as const;
  if (pageAllowed(scope, url)) return finding({ ...check, state: 'verified' });
  const atSignIn = scope.site !== null && isAuthOrigin(scope.site, url);
  const stop: Stop = atSignIn
    ? { reason: 'login_prompt', detail: `The site asks to sign in at ${check.observed}.` }
    : { reason: 'domain_blocked', detail: `The page is on ${check.observed}, which is not allowed.` };
  return finding({ ...check, state: 'mismatch' }, stop);
}

const signedOut = (stop: Stop): Findings =>
  finding(
    { name: 'session', state: 'mismatch', expected: 'signed in', observed: STOPS[stop.reason].title.toLowerCase() },
    stop,
  );

/** Whether the page shows the expected name, or the site gives it elsewhere, so that a request checks it in the page's place. */
function isIdentityVerifiable(site: Site | null, account: Account | null, page: PageContent): boolean {
  if (!site || !account) return false;
  if (site.account && listPageSources(site).length === 0) return true;
  return evaluateObservations(account, readPageObservations(site, account, page)).checks[0]?.state === 'verified';
}

/** What every step checks, from the page alone: its domain, its kind, and the account name if it shows one. */
export function checkPage(
  scope: Scope,
  account: Account | null,
  view: PageContent,
  showsIdentity = isIdentityVerifiable(scope.site, account, view),
): Findings {
  const stop = judgePage(scope, view.facts, showsIdentity);
  const kind: Findings = stop?.reason === 'login_prompt' ? signedOut(stop) : { checks: [], stop, notes: [] };
  // A sign-in page may show "Guest" where the name would be, which is no other account.
  const observations =
    account && scope.site && stop?.reason !== 'login_prompt' ? readPageObservations(scope.site, account, view) : [];
  const identity = account && observations.length > 0 ? [evaluateObservations(account, observations)] : [];
  return together(...identity, kind, checkDomain(scope, view.facts.url));
}

interface VerificationContext {
  session: Session;
  scope: Scope;
  site: Site;
  account: Account;
  view: PageView;
  pageUrls: string[];
  /** The page has just been opened, and may still be rendering. */
  isNewPage: boolean;
  signal: AbortSignal;
}

/** Whether the name on `page` needs no confirmation by a request. */
async function isPageConclusive(
  { session, scope, site, signal }: VerificationContext,
  page: PageIdentity,
): Promise<boolean> {
  const [shown] = page.names;
  if (!shown || page.unansweredRequest) return false;
  const hasDirectSource = identitySources(site).some(({ selector }) => !selector);
  const { identityCache, browser } = session;
  // The check before a write needs the rendering too, and cannot read a page whose form is held.
  if (!identityCache.getRendering(shown.source) && (hasDirectSource || !isReadOnly(scope.contract)))
    await browser.identity.readActivePage(signal, (livePage) => isNameInHtml(session, livePage, shown, signal));
  return !hasDirectSource || identityCache.getRendering(shown.source) === 'server';
}

const countResponses = (state: PageState | undefined): number =>
  state?.requests.filter((request) => request.state === 'succeeded').length ?? 0;

/** Checks the open page once it is ready, and asks the site if the page alone does not identify the account. */
async function identifyAccount(context: VerificationContext): Promise<AccountFindings> {
  const { session, scope, site, account, view, pageUrls, isNewPage, signal } = context;
  const sources = listPageSources(site);
  let isViewStale = false;
  const waitForPage = async (
    waitFor: 'name' | 'content',
    isReady?: WaitOptions['isReady'],
  ): Promise<PageIdentity | null> => {
    const options = { sources, waitFor: isNewPage ? waitFor : 'nothing', isReady } as const;
    const page = await waitForActivePage(session, site, options, signal);
    isViewStale ||=
      page !== null && page.state.facts.text !== view.facts.text && (page.hasWaited || waitFor === 'name');
    return page;
  };
  const readPage = async (page: PageIdentity | null): Promise<AccountFindings | null> => {
    const findings = checkPage(scope, account, page?.state ?? view);
    return findings.stop || (page && (await isPageConclusive(context, page))) ? { ...findings, isViewStale } : null;
  };

  let page = await waitForPage('content');
  let findings = await readPage(page);
  if (findings) return findings;
  const check = new IdentityCheck({ session, site, write: null, signal }, account, pageUrls);
  let observations = await check.readServerSources();
  const mayRenderLate = (source: IdentitySource): boolean => session.identityCache.getRendering(source) !== 'server';
  const hasDirectSource = identitySources(site).some(({ selector }) => !selector);
  // Until the app has started, it shows no name, has sent no token that the check could use, and may not answer.
  const mayBeStarting = ({ names, state }: PageIdentity): boolean => {
    if (names.length > 0) return false;
    if (hasIdentity(observations)) return sources.some(mayRenderLate) && !state.facts.structure?.main.records;
    if (state.isBusy) return true;
    const hasFailed = observations.some((each) => 'problem' in each && !each.isAnonymous);
    return !hasFailed && identitySources(site).some((source) => !source.session_cookie && mayRenderLate(source));
  };
  const awaitedUrls: string[] = [];
  while (isNewPage && page && awaitedUrls.length < MAX_START_WAIT_COUNT && mayBeStarting(page)) {
    // Without an element to wait for, the app has made progress when it has received another response.
    const responseCount = countResponses(page.state);
    const hasProgressed = (state: PageState): boolean => sources.length === 0 && countResponses(state) > responseCount;
    page = await waitForPage('name', hasProgressed);
    findings = await readPage(page);
    if (findings) return findings;
    awaitedUrls.push(page?.state.facts.url ?? '');
    if (hasIdentity(observations)) break;
    if (hasDirectSource || page?.state.facts.url !== view.facts.url) observations = await check.readServerSources();
    if (!page || !hasProgressed(page.state)) break;
  }
  if (isNewPage && page?.unansweredRequest && !hasIdentity(observations))
    observations = [describeUnansweredRequest(page.unansweredRequest)];
  // A hidden tab would only repeat the wait for the open page, or for the sign-in page that a request has just shown.
  const isSignedOut = observations.some((each) => 'signedOut' in each);
  if (awaitedUrls.length === 0 || !isSignedOut) observations = await check.readAllSources(observations, awaitedUrls);
  observations = applyLandingPageRule(site, page?.state, observations);
  const accountFindings = evaluateObservations(account, observations);
  const content = page?.state ?? view;
  const pageFindings = checkPage(scope, null, content, isIdentityVerifiable(site, account, content));
  return { ...together(pageFindings, accountFindings), unreachable: accountFindings.unreachable, isViewStale };
}

/** The domain, session and account checks in full. With `isNewPage`, waits for the name or a sign-in form first. */
export async function verifyAccount(
  session: Session,
  scope: Scope,
  account: Account | null,
  view: PageView,
  landingUrl: string | null,
  signal: AbortSignal,
  isNewPage = true,
): Promise<AccountFindings> {
  const { site } = scope;
  const page = checkPage(scope, null, view, isIdentityVerifiable(site, account, view));
  if (page.stop) return checkPage(scope, account, view);
  if (!account || !site) {
    const waived = { state: 'verified', expected: 'public pages', observed: 'public pages' } as const;
    return together(page, finding({ name: 'session', ...waived }), finding({ name: 'account', ...waived }));
  }
  const pageUrls = listIdentityPages(session, site, account, landingUrl);
  const findings = await identifyAccount({ session, scope, site, account, view, pageUrls, isNewPage, signal });
  const { isViewStale, stop } = findings;
  const hasSessionCheck = findings.checks.some(({ name }) => name === 'session');
  if (stop?.reason === 'login_prompt' && !hasSessionCheck)
    return { ...together(findings, signedOut(stop)), isViewStale };
  if (stop) return findings;
  return { ...together(findings, checkStoredSession(session)), isViewStale };
}

function checkStoredSession(session: Session): Findings {
  const missing = session.signIn.consumeLostItems();
  const check = { name: 'session', expected: 'signed in' } as const;
  if (missing.length === 0) return finding({ ...check, state: 'verified', observed: 'signed in' });
  const observed = `missing ${missing.slice(0, 5).join(', ')}`;
  return finding(
    { ...check, state: 'mismatch', observed },
    { reason: 'storage_mismatch', detail: `The profile is ${observed}.` },
  );
}
