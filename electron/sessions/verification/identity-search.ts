import { randomBytes } from 'node:crypto';
import type { TaughtIdentity } from '#shared/api/teaching';
import { BelayError } from '#shared/errors';
import { formatElementQuery, type NameElement } from '#shared/identity';
import type { IdentitySource } from '#shared/site';
import type { IdentityReader, PageState } from '../../browser/identity-reader';
import type { ProbeResult } from '../../browser/profile-browser';
import { createUrlTemplate, fillUrlTemplate, replaceNameInUrl, urlContainsName } from '../../trust/account-address';
import { maySendSecret } from '../../trust/domains';
import { identityFrom, sameIdentity } from '../../trust/identity';
import { matchWholeName } from '../../trust/teaching-identity';
import type { IdentityCandidate } from '../../trust/teaching/identity-candidate';
import { findElementProblem, rankNameElements } from '../../trust/teaching/identity-elements';
import { rankResponseFields, rankTokenClaims, SESSION_FIELD_SCORE } from '../../trust/teaching/identity-responses';
import { rethrowIfFatal } from '../connection-checks';
import { requestSource, type CheckContext } from './identity-request';
import { readNames, waitForActivePage, type PageIdentity } from './page-identity';
import { readTokenEntries } from './token-claims';

const MAX_PAGE_COUNT = 8;
const MAX_CANDIDATE_COUNT = 5;
/** The search is repeated when the page or the responses that contain the name change, as while an app starts. */
const MAX_SEARCH_COUNT = 6;
const URL_ECHO = 'the page only repeats it from its URL';

/** Searches what a teaching session has seen for the sources of one account's name, and tests each on the site. */
export class IdentitySearch {
  readonly #reader: IdentityReader;
  #landingUrl = '';
  /** Why occurrences of the name were rejected. */
  readonly #problems = new Set<string>();

  /** `entryUrl` is the URL at which the account's runs start. */
  constructor(
    private readonly context: CheckContext,
    private readonly name: string,
    private readonly entryUrl: string,
  ) {
    this.#reader = context.session.browser.identity;
  }

  /** Returns the strongest source. Throws `not_found` if none can tell accounts apart. */
  async findIdentity(): Promise<TaughtIdentity> {
    const { session, site, signal } = this.context;
    await session.browser.settle(signal);
    const waitUntil = (isReady: (state: PageState) => boolean): Promise<PageIdentity | null> =>
      waitForActivePage(session, site, { sources: [], waitFor: 'name', isReady }, signal);
    const getMatchKey = ({ facts, requests }: PageState): string => {
      const matchingUrls = requests.flatMap(({ url, json }) => (matchWholeName(this.name, json ?? '') ? url : []));
      return JSON.stringify([facts.url, matchWholeName(this.name, facts.text) !== null, ...new Set(matchingUrls)]);
    };
    // A page that shows progress is a stage on the way to the app, and its elements do not last.
    let page = await waitUntil(({ isBusy }) => !isBusy);
    let identity = await this.#searchSources();
    for (let round = 1; !identity && page && round < MAX_SEARCH_COUNT; round++) {
      const matchKey = getMatchKey(page.state);
      page = await waitUntil((state) => !state.isBusy && getMatchKey(state) !== matchKey);
      if (!page || (getMatchKey(page.state) === matchKey && !page.state.isBusy)) break;
      identity = await this.#searchSources();
    }
    identity ??= await this.#findSessionCookie();
    if (identity) return identity;
    const reason =
      this.#problems.size > 0
        ? `Where it occurs, it cannot identify the account: ${[...this.#problems].join('; ')}.`
        : 'Check that the account is signed in, and that this is its name on the site.';
    throw new BelayError(
      'not_found',
      `No page, response or token shows "${this.name}" as the signed-in account. ${reason} Open a page that shows the account, or sign out and in again, and repeat the search.`,
    );
  }

  /** Returns `identity`, or the result of a new search if its element has since left the page that had it. */
  async refreshIdentity(identity: TaughtIdentity): Promise<TaughtIdentity> {
    const { source } = identity;
    if (source.rendered !== 'server') return identity;
    const url = fillUrlTemplate(source.url ?? this.entryUrl, [], this.name);
    const response = await this.#tryRequest(requestSource(this.context, source, url));
    return (await this.#yieldsName(source, response)) ? identity : ((await this.#searchSources()) ?? identity);
  }

  /** Returns why the name inside the element at `selector` cannot identify the account, or null. */
  async findPointedProblem(selector: string): Promise<string | null> {
    const elements = await this.#reader.findNameElements(this.name, { selector }, this.context.signal);
    const problems = elements.filter(({ attribute }) => !attribute).map((each) => findElementProblem(each, this.name));
    if (problems.length > 0 && !problems.includes(null)) return problems[0] ?? null;
    this.#landingUrl = await this.#requestLandingUrl();
    return (await this.#isEchoedByOpenPage({ selector }, elements)) ? URL_ECHO : null;
  }

  async #searchSources(): Promise<TaughtIdentity | null> {
    this.#landingUrl = await this.#requestLandingUrl();
    const fields = rankResponseFields(
      this.#reader.listRequests().filter(({ url }) => maySendSecret(this.context.site, url)),
      this.name,
      this.#landingUrl,
    );
    const findField = (isStrong: boolean): Promise<IdentityCandidate | undefined> =>
      this.#findAccepted(
        fields.filter(({ score }) => score >= SESSION_FIELD_SCORE === isStrong),
        ({ source }) => this.#testField(source),
      );
    const displayed = await this.#findDisplayedElement();
    const strongest =
      (await findField(true)) ??
      (await this.#findServerElement(displayed)) ??
      (await this.#findClaim()) ??
      (await findField(false)) ??
      displayed;
    if (!strongest) return null;
    const { source, text } = strongest;
    // On another page, a selector by index may match other text.
    const isPortable = displayed && (displayed.source.pattern ?? !displayed.source.selector?.includes(':nth-of-type'));
    const pageSource = isPortable && (source.url ?? source.token) ? displayed.source : undefined;
    return { source, text, name: this.name, pointed: false, ...(pageSource && { page_source: pageSource }) };
  }

  /** Returns the first of `candidates` for which `findProblem` returns null. */
  async #findAccepted(
    candidates: IdentityCandidate[],
    findProblem: (candidate: IdentityCandidate) => Promise<string | null>,
  ): Promise<IdentityCandidate | undefined> {
    for (const candidate of candidates.slice(0, MAX_CANDIDATE_COUNT)) {
      const problem = await findProblem(candidate);
      if (problem === null) return candidate;
      this.#problems.add(problem);
    }
    return undefined;
  }

  /** Returns the page to which the site sends the account from its entry URL, if the name is in any URL. */
  async #requestLandingUrl(): Promise<string> {
    if (!this.#reader.listRequests().some(({ url }) => urlContainsName(url, this.name))) return this.entryUrl;
    return (await this.#tryRequest(requestSource(this.context, {}, this.entryUrl)))?.url ?? this.entryUrl;
  }

  async #tryRequest(request: Promise<ProbeResult>): Promise<ProbeResult | null> {
    try {
      const response = await request;
      return response.status < 400 ? response : null;
    } catch (error) {
      rethrowIfFatal(error, this.context.signal);
      return null;
    }
  }

  async #yieldsName(source: IdentitySource, response: ProbeResult | null, name = this.name): Promise<boolean> {
    if (!response) return false;
    if (source.json_path) return sameIdentity(identityFrom(source, response.body) ?? '', name);
    const { texts } = await this.#reader.parseHtml(response, [formatElementQuery(source)], this.context.signal);
    return readNames([source], texts).some((each) => sameIdentity(each.name, name));
  }

  #requestAnonymously(url: string, body?: string): Promise<ProbeResult | null> {
    const headers: Record<string, string> = body ? { 'content-type': 'application/json' } : {};
    return this.#tryRequest(this.#reader.sendRequest({ url, body, headers, cookie: '' }, this.context.signal));
  }

  /** Whether `source` yields a random name when that replaces the account's name in `url`. */
  async #isEchoed(source: IdentitySource, url: string): Promise<boolean> {
    if (!urlContainsName(url, this.name)) return false;
    const decoyName = `u${randomBytes(4).toString('hex')}`;
    const decoyUrl = replaceNameInUrl(url, this.name, decoyName);
    const response = await this.#tryRequest(requestSource(this.context, source, decoyUrl));
    if (await this.#yieldsName(source, response, decoyName)) return true;
    if (!response || source.json_path || source.rendered === 'server') return false;
    const query = formatElementQuery(source);
    const { texts } = await this.#reader.readHiddenPage(decoyUrl, this.context.signal, (page) =>
      page.readState([query]),
    );
    return texts[query]?.includes(decoyName) ?? false;
  }

  async #isEchoedByOpenPage(source: IdentitySource, elements: NameElement[]): Promise<boolean> {
    const url = this.#reader.getPageUrl();
    if (!urlContainsName(url, this.name)) return false;
    // The content of a page such as `/users/ana` is about that user, whoever opens it.
    const isAboutUser = url !== this.entryUrl && createUrlTemplate(url, this.name, this.#landingUrl) === null;
    return (isAboutUser && !elements.some(({ isInLayout }) => isInLayout)) || this.#isEchoed(source, url);
  }

  async #testField(source: IdentitySource): Promise<string | null> {
    const url = fillUrlTemplate(source.url ?? '', [], this.name);
    const { pathname } = new URL(url);
    if (!(await this.#yieldsName(source, await this.#tryRequest(requestSource(this.context, source, url)))))
      return `${pathname} did not return it again`;
    if (await this.#yieldsName(source, await this.#requestAnonymously(url, source.body)))
      return `${pathname} also returns it to a visitor who is not signed in`;
    return (await this.#isEchoed(source, url)) ? `${pathname} only repeats it from the URL` : null;
  }

  async #findElements(scope: { html?: string }): Promise<{ elements: NameElement[]; ranked: IdentityCandidate[] }> {
    const elements = await this.#reader.findNameElements(this.name, scope, this.context.signal);
    for (const element of elements)
      this.#problems.add(findElementProblem(element, this.name) ?? 'nothing marks it as the name of the session');
    return { elements, ranked: rankNameElements(elements, this.name) };
  }

  /** Returns the best element of the open page. */
  async #findDisplayedElement(): Promise<IdentityCandidate | undefined> {
    const { session, site, signal } = this.context;
    const url = this.#reader.getPageUrl();
    if (!maySendSecret(site, url)) return undefined;
    const { elements, ranked } = await this.#findElements({});
    const body = (await this.#reader.readActivePage(signal, (page) => page.readHtml())) ?? '';
    return this.#findAccepted(ranked, async ({ source }) => {
      const texts = await session.browser.texts([formatElementQuery(source)], signal);
      if (!readNames([source], texts).some(({ name }) => sameIdentity(name, this.name)))
        return 'its element has no stable selector';
      const isServerRendered = await this.#yieldsName(source, { url, body, status: 200 });
      if (body) source.rendered = isServerRendered ? 'server' : 'script';
      if (isServerRendered && (await this.#yieldsName(source, await this.#requestAnonymously(url))))
        return 'the page also shows it to a visitor who is not signed in';
      const ownElements = elements.filter(({ selector, containerSelector }) =>
        [selector, containerSelector].includes(source.selector ?? ''),
      );
      return (await this.#isEchoedByOpenPage(source, ownElements)) ? URL_ECHO : null;
    });
  }

  /** Returns the best element in the server's HTML: of the entry page, else of a page that was visited. */
  async #findServerElement(displayed: IdentityCandidate | undefined): Promise<IdentityCandidate | undefined> {
    const visitedUrls = this.#reader
      .listRequests()
      .filter(({ type, method, state }) => type === 'document' && method === 'GET' && state === 'succeeded')
      .map(({ url }) => url)
      .filter((url) => maySendSecret(this.context.site, url));
    for (const url of [...new Set([this.entryUrl, ...visitedUrls.toReversed()])].slice(0, MAX_PAGE_COUNT)) {
      const template = url === this.entryUrl ? undefined : createUrlTemplate(url, this.name, this.#landingUrl);
      const response = template === null ? null : await this.#tryRequest(requestSource(this.context, {}, url));
      if (!response || !matchWholeName(this.name, response.body)) continue;
      const { ranked } = await this.#findElements({ html: response.body });
      // The live page shows which of several elements is displayed, which the HTML alone does not.
      const candidates = [...(displayed ? [displayed] : []), ...ranked].map((candidate) => ({
        ...candidate,
        source: { ...candidate.source, rendered: 'server', ...(template && { url: template }) } as const,
      }));
      const candidate = await this.#findAccepted(candidates, async ({ source }) => {
        if (!(await this.#yieldsName(source, response))) return 'its element has no stable selector';
        if (await this.#yieldsName(source, await this.#requestAnonymously(url)))
          return 'the page also shows it to a visitor who is not signed in';
        return (await this.#isEchoed(source, url)) ? URL_ECHO : null;
      });
      if (candidate) return candidate;
    }
    return undefined;
  }

  /** Returns the cookie that the account's sign-in set, and without which the site refuses one of the app's requests. */
  async #findSessionCookie(): Promise<TaughtIdentity | null> {
    const { session, site, signal } = this.context;
    const urls = this.#reader
      .listRequests()
      .filter(({ method, state, url }) => method === 'GET' && state === 'succeeded' && maySendSecret(site, url))
      .map(({ url }) => url);
    for (const url of urls.toReversed().slice(0, MAX_PAGE_COUNT)) {
      const cookies = await this.#reader.readCookies(url, signal);
      const isAccepted = async (omittedName?: string): Promise<boolean> => {
        const cookie = cookies.flatMap((pair) => (pair[0] === omittedName ? [] : pair.join('='))).join('; ');
        const response = await this.#tryRequest(this.#reader.sendRequest({ url, headers: {}, cookie }, signal));
        return response?.url === url && !(await this.#reader.parseHtml(response, [], signal)).hasPasswordField;
      };
      for (const [name, value] of cookies) {
        if (!sameIdentity(session.signIn.getCookieIdentity(name, value) ?? '', this.name)) continue;
        if (!(await isAccepted(name)) && (await isAccepted()))
          return { source: { session_cookie: name }, text: this.name, name: this.name, pointed: false };
      }
    }
    return null;
  }

  /** Prefers a token that the app sends to one that it only stores. */
  async #findClaim(): Promise<IdentityCandidate | undefined> {
    for (const location of ['header', 'cookie', 'storage'] as const) {
      const [candidate] = rankTokenClaims(location, await readTokenEntries(this.context, location), this.name);
      if (candidate) return candidate;
    }
    return undefined;
  }
}
