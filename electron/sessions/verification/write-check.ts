import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '#shared/errors';
import type { PageToken } from '#shared/identity';
import type { Account } from '#shared/profile';
import type { RequestFacts, RequestOverrides } from '#shared/request';
import type { Site } from '#shared/site';
import {
  findCurrentValue,
  isCsrfToken,
  listSentFields,
  replaceTokens,
  selectSentTokens,
  type TokenReplacement,
} from '../../trust/token-renewal';
import { evaluateObservations, listIdentityPages, type AccountFindings } from '../account-checks';
import { rethrowIfFatal } from '../connection-checks';
import type { Session } from '../session';
import { IdentityCheck, listJsonTokens } from './identity-check';

const MAX_COOKIE_ROUNDS = 3;

interface WriteCheckOptions {
  site: Site;
  account: Account;
  write: RequestFacts;
  /** A page that is known to belong to the account. */
  landingUrl: string | null;
  /** Whether the page that sent the write shows the account's name. */
  isNameOnPage: boolean;
}

/** The tokens that a write took from its page, and the URL from which that page can be requested again. */
interface FormTokens {
  tokens: PageToken[];
  pageUrl: string | null;
}

async function findFormTokens({ browser, identityCache }: Session, write: RequestFacts): Promise<FormTokens> {
  const postedUrls = browser.identity
    .listRequests()
    .filter(({ type }) => type === 'document')
    .slice(-1)
    .flatMap(({ method, url }) => (method === 'GET' ? [] : url));
  for (const document of await browser.identity.getDocumentTokens()) {
    // After a write, a script may hold the next single-use token, which is then in no element.
    const scriptTokens = listSentFields(write).flatMap(([name, value]) => {
      const token = document.tokens.find(({ key }) => key === identityCache.renewedFields.get(name));
      return token && token.value !== value ? { ...token, value } : [];
    });
    const tokens = [...selectSentTokens(write, document.tokens), ...scriptTokens];
    const url = document.url.replace(/#.*/s, '');
    if (tokens.length > 0) return { tokens, pageUrl: url.startsWith('http') && !postedUrls.includes(url) ? url : null };
  }
  return { tokens: [], pageUrl: null };
}

/** Returns the current value of each token of `write` that the requests of `check` have invalidated. */
async function renewTokens(check: IdentityCheck, write: RequestFacts, form: FormTokens): Promise<TokenReplacement[]> {
  const { session } = check.context;
  let response = check.responses.at(-1);
  let sentTokens = form.tokens;
  if (response?.source.json_path) {
    const { url } = response;
    const received = session.browser.identity.listRequests().findLast((request) => request.url.startsWith(url));
    sentTokens = selectSentTokens(write, listJsonTokens(received?.json ?? ''));
  } else if (response ?? check.hasLoadedPage) {
    const fetchedTokens = check.hasLoadedPage ? [] : (response?.tokens ?? []);
    const isFormPage = !check.hasLoadedPage && response?.url === form.pageUrl;
    const isConfirmed = sentTokens.every((token) => fetchedTokens.some(({ value }) => value === token.value));
    if (form.pageUrl && !isFormPage && !isConfirmed)
      response = { source: {}, url: form.pageUrl, tokens: await check.fetchTokens({}, form.pageUrl) };
  }
  if (!response) return [];
  const { source, url, tokens } = response;
  const changedTokens = sentTokens.filter((token) => (findCurrentValue(token, tokens) ?? token.value) !== token.value);
  // A version also differs after another person's change. Only a value that differs in every response is a form token.
  const latestTokens = changedTokens.every(isCsrfToken) ? tokens : await check.fetchTokens(source, url);
  const { usedReplacements, renewedFields } = session.identityCache;
  const writeHash = hash('sha256', Buffer.concat([Buffer.from(write.url), Buffer.from(write.body ?? '')]));
  return changedTokens.flatMap((token) => {
    const newValue = findCurrentValue(token, latestTokens);
    if (!newValue || (!isCsrfToken(token) && newValue === findCurrentValue(token, tokens))) return [];
    for (const [name, value] of listSentFields(write)) if (value === token.value) renewedFields.set(name, token.key);
    if (isCsrfToken(token)) return { ...token, newValue };
    // The value may be an idempotency key under another name, so a repeat of the write must carry the same one.
    const usedValues = usedReplacements.get(writeHash) ?? new Map<string, string>();
    if (!usedValues.has(token.value)) usedReplacements.set(writeHash, usedValues.set(token.value, newValue));
    return { ...token, newValue: usedValues.get(token.value) ?? newValue };
  });
}

function decodeCookieValue(value: string): string {
  return new URLSearchParams(`k=${value.replaceAll('+', '%2B')}`).get('k') ?? value;
}

/** Returns the current value for each copy of a cookie, as in double-submit CSRF protection, that a check has replaced. */
function renewCookieCopies(
  session: Session,
  before: [string, string][],
  after: [string, string][],
): TokenReplacement[] {
  const { replacedCookies } = session.identityCache;
  const currentValues = new Map(after.toReversed().map(([name, value]) => [name, decodeCookieValue(value)]));
  for (const [name, value] of before)
    if (currentValues.get(name) !== decodeCookieValue(value)) replacedCookies.set(decodeCookieValue(value), name);
  return [...replacedCookies].flatMap(([value, name]) => {
    const newValue = currentValues.get(name);
    return newValue && newValue !== value ? { name, value, newValue } : [];
  });
}

/** Overridden headers are sent as they are, so `header` must get the values that were verified, in `after`. */
function updateCookieHeader(header: string, before: [string, string][], after: [string, string][]): string {
  const sentNames = new Set(header.split('; ').map((pair) => pair.split('=')[0]));
  // A cookie that the browser left out, as for `SameSite`, stays out.
  const omittedNames = new Set(before.map(([name]) => name)).difference(sentNames);
  return after.flatMap((pair) => (omittedNames.has(pair[0]) ? [] : pair.join('='))).join('; ');
}

/**
 * Asks the site whose credentials `write` carries. `overrides` holds the tokens that the check itself renewed.
 * `otherChecks` also delay the release, so the cookies are compared after them.
 */
export async function checkAccountBeforeWrite(
  session: Session,
  { site, account, write, landingUrl, isNameOnPage }: WriteCheckOptions,
  otherChecks: Promise<unknown>,
  signal: AbortSignal,
): Promise<{ findings: AccountFindings; overrides?: RequestOverrides }> {
  const readCookies = (): Promise<[string, string][]> => session.browser.identity.readCookies(write.url, signal);
  const [form, initialCookies] = await Promise.all([findFormTokens(session, write), readCookies()]);
  // One response of the form's own page has both the name and the renewed token.
  const formPageUrls = isNameOnPage && form.pageUrl ? [form.pageUrl] : [];
  const pageUrls = [...formPageUrls, ...listIdentityPages(session, site, account, landingUrl)];
  let cookies = initialCookies;
  for (let round = 1; ; round++) {
    const check = new IdentityCheck({ session, site, write, signal }, account, pageUrls);
    const findings = evaluateObservations(account, await check.readAllSources());
    if (findings.stop) return { findings };
    let replacements: TokenReplacement[];
    try {
      replacements = await renewTokens(check, write, form);
    } catch (error) {
      rethrowIfFatal(error, signal);
      const problem = `The form token could not be renewed after the account check: ${messageOf(error)}`;
      return { findings: evaluateObservations(account, [{ problem }]) };
    }
    await otherChecks;
    // Cookies are attached at release, so a change needs a new check. Some sites change one with every response.
    const previousCookies = cookies;
    cookies = await readCookies();
    if (round < MAX_COOKIE_ROUNDS && !isDeepStrictEqual(cookies, previousCookies)) continue;
    replacements.push(...renewCookieCopies(session, initialCookies, cookies));
    const overrides = replacements.length > 0 ? replaceTokens(write, replacements) : undefined;
    if (overrides?.headers?.cookie)
      overrides.headers.cookie = updateCookieHeader(overrides.headers.cookie, initialCookies, cookies);
    return { findings, overrides };
  }
}
