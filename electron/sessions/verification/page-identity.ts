import { setTimeout as sleep } from 'node:timers/promises';
import { covers, hostOf } from '#shared/domains';
import { formatElementQuery, type RecordedRequest } from '#shared/identity';
import type { IdentitySource, Site } from '#shared/site';
import type { LivePage, PageState } from '../../browser/identity-reader';
import { identityFrom, sameIdentity } from '../../trust/identity';
import { classifyPage } from '../../trust/page-class';
import { findSignInControl } from '../../trust/sign-in-link';
import { isSessionUrl, rankResponseFields, SESSION_FIELD_SCORE } from '../../trust/teaching/identity-responses';
import { lengthInWords } from '../../trust/words';
import type { Session } from '../session';

const POLL_INTERVAL_MS = 100;
/** The limit for a page that keeps showing that it is loading. */
const LOAD_TIMEOUT_MS = 45_000;
/** The limit for a page that is blank, or that waits for a request. */
const RESPONSE_TIMEOUT_MS = 20_000;
/** The limit for a page that has stopped changing. */
const IDLE_TIMEOUT_MS = 6000;
const MAX_PLACEHOLDER_WORD_COUNT = 8;
const INTERRUPTIONS = new Set(['login', 'verification', 'captcha', 'risk_warning', 'permission']);

export interface PageIdentity {
  state: PageState;
  /** The names that the page shows, each with its source. */
  names: { name: string; source: IdentitySource }[];
  /** A failed or pending request, because of which `names` may come from the page's cache and are no evidence. */
  unansweredRequest: RecordedRequest | null;
  /** The page was not ready at the first read. */
  hasWaited: boolean;
}

export interface WaitOptions {
  sources: IdentitySource[];
  /** `name`: wait until a name or a sign-in form appears. `content`: wait while the page shows a placeholder. */
  waitFor: 'name' | 'content' | 'nothing';
  /** Stands in for the name, on a site that shows none. */
  isReady?: (state: PageState) => boolean;
}

export function readNames(sources: IdentitySource[], texts: Record<string, string | null>): PageIdentity['names'] {
  return sources.flatMap((source) => {
    const text = texts[formatElementQuery(source)];
    const name = text ? identityFrom(source, text) : null;
    return name ? { name, source } : [];
  });
}

function listSiteRequests(site: Site, { requests, facts }: PageState): RecordedRequest[] {
  const domains = [...site.domains, ...site.auth.origins.map(hostOf), hostOf(facts.url)];
  return requests.filter(({ type, url }) => type === 'data' && (covers(domains, hostOf(url)) || isSessionUrl(url)));
}

/**
 * Whether the server's HTML for `page` has the name, in the element or as data for a script. Records in the session's
 * cache which of the two renders the element.
 */
export async function isNameInHtml(
  session: Session,
  page: LivePage,
  { name, source }: PageIdentity['names'][number],
  signal: AbortSignal,
): Promise<boolean> {
  const body = await page.readHtml();
  if (body === null) return false;
  const query = formatElementQuery(source);
  const { texts, tokens } = await session.browser.identity.parseHtml({ body, url: 'about:blank' }, [query], signal);
  const isInElement = readNames([source], texts).some((each) => sameIdentity(each.name, name));
  session.identityCache.renderings.set(query, isInElement ? 'server' : 'script');
  return isInElement || tokens.some((token) => token.value === name && /user|login|account/i.test(token.name));
}

/** Returns the request that may be the identity request behind `shown`, if one has failed or is pending. */
async function findUnansweredRequest(
  session: Session,
  site: Site,
  page: LivePage,
  state: PageState,
  shown: PageIdentity['names'][number],
  signal: AbortSignal,
): Promise<RecordedRequest | null> {
  if (session.identityCache.getRendering(shown.source) === 'server') return null;
  const requests = listSiteRequests(site, state);
  const [field] = rankResponseFields(requests, shown.name, state.facts.url);
  const unanswered = requests.filter(
    ({ state: status, url }) =>
      status === 'failed' || status === 'pending' || (status === 'cancelled' && isSessionUrl(url)),
  );
  if (field && field.score >= SESSION_FIELD_SCORE) {
    session.identityCache.inferredSources.set(site.id, field.source);
    return null;
  }
  // A request that the page repeated with success has been answered.
  const suspects = unanswered.filter(
    ({ url, body }) =>
      !requests.some((other) => other.state === 'succeeded' && other.url === url && other.body === body),
  );
  const sessionRequests = suspects.filter(({ url }) => isSessionUrl(url));
  const candidates = field || sessionRequests.length > 0 ? sessionRequests : suspects;
  const request = candidates.find((each) => each.state === 'pending') ?? candidates[0];
  return request && !(await isNameInHtml(session, page, shown, signal)) ? request : null;
}

/** Whether the page's content is no more than a placeholder such as "Loading…" or "No items". */
function showsPlaceholder({ facts }: PageState): boolean {
  const { records = 0, text = facts.text, fields = [] } = facts.structure?.main ?? {};
  return records === 0 && fields.length === 0 && lengthInWords(text) < MAX_PLACEHOLDER_WORD_COUNT;
}

/** Returns for how long the page may stay as it is before the wait ends. */
function getIdleTimeout(
  site: Site,
  { state, names, unansweredRequest }: PageIdentity,
  { waitFor, isReady }: WaitOptions,
): number {
  if (state.loadError || (state.facts.status ?? 0) >= 400) return 0;
  if (INTERRUPTIONS.has(classifyPage(site, state.facts).kind)) return 0;
  if (unansweredRequest?.state === 'pending') return RESPONSE_TIMEOUT_MS;
  if (waitFor === 'nothing') return 0;
  const hasPendingRequest = listSiteRequests(site, state).some((request) => request.state === 'pending');
  const isActive = state.isBusy || state.hasPendingTimer || hasPendingRequest;
  if (names.length === 0) {
    if (state.isBlank) return RESPONSE_TIMEOUT_MS;
    if (findSignInControl(site, state)) return isActive ? IDLE_TIMEOUT_MS : 0;
    if (waitFor === 'name' && !isReady?.(state)) {
      if (state.isBusy) return LOAD_TIMEOUT_MS;
      return hasPendingRequest || showsPlaceholder(state) ? RESPONSE_TIMEOUT_MS : IDLE_TIMEOUT_MS;
    }
  }
  const showsEllipsis = /(?:…|\.{3})\s*$/.test(state.facts.structure?.main.text ?? '');
  return showsPlaceholder(state) && (isActive || showsEllipsis) ? IDLE_TIMEOUT_MS : 0;
}

/** Reads the names that `page` shows, once it is ready. A page that is ready costs one read. */
export async function waitForPageIdentity(
  session: Session,
  site: Site,
  page: LivePage,
  options: WaitOptions,
  signal: AbortSignal,
): Promise<PageIdentity> {
  const startTime = performance.now();
  let lastChange = { snapshot: '', time: startTime };
  for (let hasWaited = false; ; hasWaited = true) {
    const state = await page.readState(options.sources.map(formatElementQuery));
    const names = readNames(options.sources, state.texts);
    const unansweredRequest = names[0]
      ? await findUnansweredRequest(session, site, page, state, names[0], signal)
      : null;
    const identity = { state, names, unansweredRequest, hasWaited };
    const now = performance.now();
    // Digits are left out, so that a clock is no change.
    const snapshot = `${state.facts.url} ${state.facts.text.replaceAll(/\d+/g, '')}`;
    if (snapshot !== lastChange.snapshot) lastChange = { snapshot, time: now };
    if (now - lastChange.time >= getIdleTimeout(site, identity, options) || now - startTime >= LOAD_TIMEOUT_MS)
      return identity;
    await sleep(POLL_INTERVAL_MS, undefined, { signal });
  }
}

/** As `waitForPageIdentity`, for the active tab. Returns null if a dialog or a crash blocks it. */
export function waitForActivePage(
  session: Session,
  site: Site,
  options: WaitOptions,
  signal: AbortSignal,
): Promise<PageIdentity | null> {
  return session.browser.identity.readActivePage(signal, (page, pageSignal) =>
    waitForPageIdentity(session, site, page, options, pageSignal),
  );
}
