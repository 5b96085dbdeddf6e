import { messageOf } from '#shared/errors';
import { formatElementQuery, type PageToken, type RecordedRequest } from '#shared/identity';
import type { Account } from '#shared/profile';
import { formatIdentitySource, identitySources, type IdentitySource } from '#shared/site';
import type { ProbeResult } from '../../browser/profile-browser';
import { fillUrlTemplate } from '../../trust/account-address';
import { isAuthOrigin } from '../../trust/domains';
import { formatJsonPath, identityFrom, listJsonFields, sameIdentity } from '../../trust/identity';
import { classifyPage } from '../../trust/page-class';
import { findSignInControl, hasSignOutControl } from '../../trust/sign-in-link';
import { rethrowIfFatal } from '../connection-checks';
import { requestSource, type CheckContext } from './identity-request';
import { readNames, waitForPageIdentity } from './page-identity';
import { readClaims, readTokenEntries } from './token-claims';

/** What one identity source yielded. With `isAnonymous`, the site answered, and named nobody. */
export type Observation =
  { identity: string } | { signedOut: true } | { problem: string; unreachable?: true; isAnonymous?: true };

/** A response that a check received. Serving it may have renewed the site's tokens. */
export interface CheckResponse {
  source: IdentitySource;
  url: string;
  tokens: PageToken[];
}

export const hasIdentity = (observations: Observation[]): boolean => observations.some((each) => 'identity' in each);

export function listJsonTokens(json: string): PageToken[] {
  return listJsonFields(json).map(({ keys, value }) => ({ key: formatJsonPath(keys), name: keys.at(-1) ?? '', value }));
}

export function describeUnansweredRequest({ url, state, status }: RecordedRequest): Observation {
  const { origin, pathname } = new URL(url);
  const outcome = status ? `answered ${status}` : state === 'pending' ? 'has not answered' : 'failed';
  const problem = `The name on the page may be cached: ${origin}${pathname} ${outcome}.`;
  return state !== 'pending' && (status ?? 500) >= 500 ? { problem, unreachable: true } : { problem };
}

/** One check of who the site says is signed in. It never touches the visible page. */
export class IdentityCheck {
  /** The responses received so far, in order. */
  readonly responses: CheckResponse[] = [];
  /** Whether the check has loaded a page with its scripts. */
  hasLoadedPage = false;
  /** The sign-in link of a page that named nobody. For a signed-in account, it leads to the app. */
  #signInUrl: string | undefined;

  /** `pageUrls` are the pages on which a source without a `url` is tried, in order. */
  constructor(
    readonly context: CheckContext,
    private readonly account: Account,
    private readonly pageUrls: string[],
  ) {}

  /** Reads the claims and JSON sources; if they yield no name, the server-rendered elements. No script runs. */
  async readServerSources(): Promise<Observation[]> {
    const { session, site } = this.context;
    const sources = identitySources(site);
    const directSources = sources.filter(({ selector }) => !selector);
    const inferredSource = session.identityCache.inferredSources.get(site.id);
    const isInferred = sources.every((source) => source.selector && this.#getRendering(source) !== 'server');
    if (isInferred && inferredSource) directSources.push(inferredSource);
    const observations = (await Promise.all(directSources.map((source) => this.#readDirectSource(source)))).flat();
    if (hasIdentity(observations)) return observations;
    const elementSources = sources.filter((source) => source.selector && this.#getRendering(source) !== 'script');
    return [...observations, ...(await this.#readPages(elementSources, (source, url) => this.#readHtml(source, url)))];
  }

  /** As `readServerSources`. If the site has only elements that a script may render, loads them in a hidden tab, except on `excludedUrls`. */
  async readAllSources(serverObservations?: Observation[], excludedUrls: string[] = []): Promise<Observation[]> {
    const observations = serverObservations ?? (await this.readServerSources());
    const sources = identitySources(this.context.site);
    const scriptSources = sources.filter((source) => source.selector && this.#getRendering(source) !== 'server');
    const isConclusive = observations.some((each) => 'identity' in each || ('problem' in each && !each.isAnonymous));
    if (isConclusive || sources.length === 0 || scriptSources.length < sources.length) return observations;
    const rendered = await this.#readPages(scriptSources, async (source, url) =>
      excludedUrls.includes(url) ? this.#describeMissingName(source, url, url) : this.#readRenderedPage(source, url),
    );
    return hasIdentity(rendered) || !observations.some((each) => 'signedOut' in each)
      ? rendered
      : [...rendered, { signedOut: true }];
  }

  /** Requests `url` again, and returns the tokens of the response. */
  async fetchTokens(source: IdentitySource, url: string): Promise<PageToken[]> {
    const { session, signal } = this.context;
    const response = await requestSource(this.context, source, url);
    if (source.json_path) return listJsonTokens(response.body);
    return (await session.browser.identity.parseHtml(response, [], signal)).tokens;
  }

  #getRendering(source: IdentitySource): IdentitySource['rendered'] {
    return this.context.session.identityCache.getRendering(source);
  }

  #fillUrl(template: string): string {
    const { session, write } = this.context;
    const contextUrls = [write?.url ?? '', session.browser.identity.getPageUrl()];
    return fillUrlTemplate(template, contextUrls, this.account.identity);
  }

  async #catchFailure(url: string, read: () => Promise<Observation>): Promise<Observation> {
    try {
      return await read();
    } catch (error) {
      rethrowIfFatal(error, this.context.signal);
      return { problem: `${url} could not be read: ${messageOf(error)}`, unreachable: true };
    }
  }

  /** Returns what the status of `response` decides, or null if its body has to be read. */
  #evaluateStatus(url: string, { status }: Pick<ProbeResult, 'status'>): Observation | null {
    if (status >= 500) return { problem: `${url} answered ${status}.`, unreachable: true };
    if (status === 401) return { signedOut: true };
    return status === 429 ? { problem: `${url} answered ${status}.` } : null;
  }

  #describeMissingName(source: IdentitySource, url: string, finalUrl: string): Observation {
    if (isAuthOrigin(this.context.site, finalUrl)) return { signedOut: true };
    return { problem: `${url} shows no account name at ${formatIdentitySource(source)}.`, isAnonymous: true };
  }

  async #readDirectSource(source: IdentitySource): Promise<Observation[]> {
    if (source.session_cookie) {
      const cookies = await readTokenEntries(this.context, 'cookie');
      const identities = cookies
        .filter(([name]) => name === source.session_cookie)
        .map(([name, value]) => this.context.session.signIn.getCookieIdentity(name, value));
      // A cookie from any other sign-in may be anyone's. Only a new sign-in can identify the account.
      if (identities.length === 0 || identities.includes(undefined)) return [{ signedOut: true }];
      return identities.map((identity = '') => ({ identity }));
    }
    if (!source.url) {
      const identities = await readClaims(this.context, source);
      if (identities.length > 0) return identities.map((identity) => ({ identity }));
      const subject = this.context.write ? 'The request' : 'The profile';
      return [{ problem: `${subject} has no ${formatIdentitySource(source)}.`, isAnonymous: true }];
    }
    const url = this.#fillUrl(source.url);
    const observation = await this.#catchFailure(url, async () => {
      const response = await requestSource(this.context, source, url);
      const identity = response.status < 400 ? identityFrom(source, response.body) : null;
      if (!identity) return this.#evaluateStatus(url, response) ?? this.#describeMissingName(source, url, response.url);
      this.responses.push({ source, url, tokens: listJsonTokens(response.body) });
      return { identity };
    });
    return [observation];
  }

  /** Tries each source on its own page or on `pageUrls`, then on the sign-in page, until one yields a name. */
  async #readPages(
    sources: IdentitySource[],
    read: (source: IdentitySource, url: string) => Promise<Observation>,
  ): Promise<Observation[]> {
    const observations: Observation[] = [];
    const triedKeys = new Set<string>();
    const isFinal = (each: Observation): boolean => 'identity' in each || ('problem' in each && !each.isAnonymous);
    const tryPage = async (source: IdentitySource, url: string | undefined): Promise<void> => {
      const key = `${formatElementQuery(source)} ${url}`;
      if (!url || triedKeys.has(key) || observations.some(isFinal)) return;
      triedKeys.add(key);
      const observation = await this.#catchFailure(url, () => read(source, url));
      if ('identity' in observation && !source.url && observations.length > 0)
        this.context.session.identityCache.namePageUrls.set(this.account.id, url);
      observations.push(observation);
    };
    for (const source of sources) if (source.url) await tryPage(source, this.#fillUrl(source.url));
    const pageSources = sources.filter(({ url }) => !url);
    for (const url of this.pageUrls) for (const source of pageSources) await tryPage(source, url);
    if (!this.context.write && !observations.some((each) => 'signedOut' in each))
      for (const source of pageSources) await tryPage(source, this.context.site.auth.url ?? this.#signInUrl);
    return observations;
  }

  async #readHtml(source: IdentitySource, url: string): Promise<Observation> {
    const { session, site, signal } = this.context;
    const response = await requestSource(this.context, source, url);
    const statusObservation = this.#evaluateStatus(url, response);
    if (statusObservation) return statusObservation;
    const query = formatElementQuery(source);
    const page = await session.browser.identity.parseHtml(response, [query], signal);
    this.responses.push({ source, url, tokens: page.tokens });
    const name = response.status < 400 ? readNames([source], page.texts)[0]?.name : undefined;
    const isServerRendered = this.#getRendering(source) === 'server';
    // Unless the element is known to be server-rendered, other text may be a placeholder that a script replaces.
    if (name && sameIdentity(name, this.account.identity)) {
      session.identityCache.renderings.set(query, 'server');
      return { identity: name };
    }
    const asksForPassword = page.hasPasswordField && !hasSignOutControl(page);
    if (asksForPassword && (isServerRendered || !name)) return { signedOut: true };
    if (name && isServerRendered) return { identity: name };
    this.#signInUrl ??= findSignInControl(site, page)?.url ?? undefined;
    return this.#describeMissingName(source, url, response.url);
  }

  async #readRenderedPage(source: IdentitySource, url: string): Promise<Observation> {
    const { session, site, signal } = this.context;
    this.hasLoadedPage = true;
    const { state, names, unansweredRequest } = await session.browser.identity.readHiddenPage(
      url,
      signal,
      (page, pageSignal) =>
        waitForPageIdentity(session, site, page, { sources: [source], waitFor: 'name' }, pageSignal),
    );
    const status = state.facts.status ?? 200;
    const statusObservation = this.#evaluateStatus(url, { status });
    if (statusObservation) return statusObservation;
    const showsIdentity = names.some((shown) => sameIdentity(shown.name, this.account.identity));
    if (classifyPage(site, state.facts, showsIdentity).kind === 'login') return { signedOut: true };
    if (unansweredRequest) return describeUnansweredRequest(unansweredRequest);
    const name = status < 400 ? names[0]?.name : undefined;
    if (!name) return this.#describeMissingName(source, url, state.facts.url);
    if (sameIdentity(name, this.account.identity) && !this.#getRendering(source))
      session.identityCache.renderings.set(formatElementQuery(source), 'script');
    return { identity: name };
  }
}
