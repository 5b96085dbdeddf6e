import type { Box, Point } from '#shared/action';
import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Lesson, TaughtIdentity } from '#shared/api/teaching';
import type { Client } from '#shared/client';
import { BelayError } from '#shared/errors';
import type { Profile } from '#shared/profile';
import type { RequestFacts } from '#shared/request';
import { identitySources, type Site } from '#shared/site';
import { newId } from '../store/ids';
import { identityFrom, sameIdentity } from '../trust/identity';
import { isReadMethod } from '../trust/request-content';
import { getReusableSignInUrl } from '../trust/sign-in-link';
import { isAbbreviatedName, likelyName, patternFor } from '../trust/teaching-identity';
import { Operator, type Services } from './operator';
import { getOpenedDocument, isSignInRequest, signInFormOf } from './sign-in';
import { TeachingNotes } from './teaching-notes';
import { IdentitySearch } from './verification/identity-search';
import { beginVisit, operatorOf } from './visits';

interface Taught {
  site: Site;
  operator: Operator;
  notes: TeachingNotes;
  account: Lesson['account'];
}

function accountIn(selector: string, text: string, name: string): Lesson['account'] {
  if (sameIdentity(name, text)) return { source: { selector }, text, name: text, pointed: true };
  const pattern = patternFor(text, name);
  return pattern ? { source: { selector, pattern }, text, name, pointed: true } : null;
}

function getSignInUrl(site: Site, { lease }: Operator): string | null {
  return site.auth.url ?? lease.session?.identityCache.signInUrls.get(site.id) ?? null;
}

/** Records the open page as the site's sign-in page when the operator submits a sign-in form by hand. */
function recordSignInPage(site: Site, operator: Operator, request: RequestFacts): void {
  const { session } = operator.lease;
  if (!session || request.probe || isReadMethod(request.method) || session.identityCache.signInUrls.has(site.id))
    return;
  const document = getOpenedDocument(session);
  if (document && isSignInRequest(session, site, request))
    session.identityCache.signInUrls.set(
      site.id,
      getReusableSignInUrl(site, document, operator.account?.identity ?? ''),
    );
}

/** Teaching a site: the operator browses it once, and what they confirm of that becomes the site's definition. */
export class Teaching {
  #taught: Taught | null = null;

  constructor(private readonly services: Services) {}

  readonly #changed = (): void => this.services.store.changes.touch('teaching');

  async start(input: ParsedInputOf<'teaching.start'>, client: Client, signal: AbortSignal): Promise<void> {
    const { store, fleet, pool } = this.services;
    store.vault.requireOpen();
    if (this.#taught)
      throw new BelayError('conflict', `${this.#taught.site.id} is being taught. Save or discard that first.`);
    const site = fleet.sites.get(input.site_id);
    const accounts = input.profile_id ? fleet.profiles.get(input.profile_id).accounts : [];
    const account = accounts.find(({ id, site_id }) => site_id === site.id && id === (input.account_id ?? id)) ?? null;
    if (input.account_id && !account)
      throw new BelayError('not_found', `That profile has no account "${input.account_id}" on ${site.id}.`);
    const profileId = account?.profile_id ?? this.#temporaryProfile(input.profile_id);
    const held = pool.leaseOf(profileId);
    const from = held?.holder instanceof Operator && !held.holder.runId ? held : undefined;
    const visit = { profileId, account, runId: null, hosts: [...site.domains], caller: client.caller };
    const launch = {
      headed: false,
      executable: client.environment.BELAY_BROWSER,
      url: account?.entry_url ?? site.home,
    };
    await beginVisit(
      this.services,
      visit,
      { ...launch, from, onBegin: (operator) => this.#follow(site, operator) },
      signal,
    );
  }

  /** It goes out as `model` does, whose own cookies stay free of a site that is not its own. */
  #temporaryProfile(model: string | undefined): string {
    const { fleet, pool } = this.services;
    const { proxy = 'direct', region, timezone, locale } = model ? fleet.profiles.get(model) : ({} as Partial<Profile>);
    const route = proxy === 'direct' ? { proxy } : { proxy_id: proxy.id };
    const { id } = fleet.profiles.save({ id: newId('teaching'), ...route, region, timezone, locale }, true);
    const removeOnceClosed = (changed: string): void => {
      if (changed !== id || pool.leaseOf(id)) return;
      pool.off('changed', removeOnceClosed);
      fleet.trash.delete([id]);
    };
    pool.on('changed', removeOnceClosed);
    return id;
  }

  #follow(site: Site, operator: Operator): void {
    const taught = { site, operator, notes: new TeachingNotes(site, operator, this.#changed), account: null };
    this.#taught = taught;
    this.#changed();
    operator.seen.on('request', (request) => recordSignInPage(site, operator, request));
    operator.left.addEventListener('abort', () => {
      if (this.#taught === taught) this.#taught = null;
      this.#changed();
    });
  }

  #current(): Taught {
    if (!this.#taught) throw new BelayError('conflict', 'No site is being taught. Its browser may have been closed.');
    return this.#taught;
  }

  lesson(): Lesson | null {
    if (!this.#taught) return null;
    const { site, operator, notes, account } = this.#taught;
    const stopped = this.services.store.log.select(
      "WHERE status = 'needs_review' AND cause LIKE 'account_unverified:%'",
    );
    return {
      site_id: site.id,
      profile_id: operator.visit.profileId,
      expected: operator.account?.identity ?? null,
      account,
      auth_url: getSignInUrl(site, operator),
      ...notes.summary(),
      run_ids: stopped.filter((run) => run.site_id === site.id).map((run) => run.id),
    };
  }

  async visitPage(url: string, signal: AbortSignal): Promise<OutputOf<'teaching.visit'>> {
    const { site, operator } = this.#current();
    const { session } = operatorOf(this.services, operator.visit.profileId);
    await session.browser.perform({ kind: 'navigate', url }, null, signal);
    await session.browser.settle(signal);
    return { asks_sign_in: (await signInFormOf(session, site, signal)) !== null };
  }

  #createSearch({ site, operator }: Taught, name: string, signal: AbortSignal): IdentitySearch {
    const { session } = operatorOf(this.services, operator.visit.profileId);
    return new IdentitySearch({ session, site, write: null, signal }, name, operator.account?.entry_url ?? site.home);
  }

  async findIdentity(givenName: string | undefined, signal: AbortSignal): Promise<TaughtIdentity> {
    const taught = this.#current();
    const name = givenName ?? taught.operator.account?.identity;
    if (!name) throw new BelayError('bad_input', 'The site was opened without an account, so "name" is required.');
    taught.account = await this.#createSearch(taught, name, signal).findIdentity();
    this.#changed();
    return taught.account;
  }

  async point(point: Point, signal: AbortSignal): Promise<Box> {
    const taught = this.#current();
    const { operator, session } = operatorOf(this.services, taught.operator.visit.profileId);
    const pointed = await session.browser.values.pointAt(point, 'identity', signal);
    const text = pointed && identityFrom({}, operator.redactor.text(pointed.text));
    if (!pointed || !text)
      throw new BelayError('bad_input', 'Belay can read no text there. Point at the name itself, outside any frame.');
    const { selector, box } = pointed;
    const expected = operator.account?.identity ?? null;
    const name = likelyName(text, expected);
    const problem = isAbbreviatedName(name, expected)
      ? 'it is an abbreviation that other accounts may share'
      : await this.#createSearch(taught, name, signal).findPointedProblem(selector);
    if (problem)
      throw new BelayError(
        'bad_input',
        `"${name}" cannot identify the account here: ${problem}. Let Belay find the name.`,
      );
    taught.account = accountIn(selector, text, name) ?? accountIn(selector, text, text);
    this.#changed();
    return box;
  }

  name(name: string): void {
    const taught = this.#current();
    const { source, text, pointed } = taught.account ?? {};
    if (!source?.selector || !text || !pointed) throw new BelayError('conflict', 'Point at the account name first.');
    const account = accountIn(source.selector, text, name.trim());
    if (!account) throw new BelayError('bad_input', `"${name}" is not a whole part of "${text}".`);
    if (isAbbreviatedName(account.name, taught.operator.account?.identity ?? null))
      throw new BelayError('bad_input', `"${name}" is an abbreviation that other accounts may share.`);
    taught.account = account;
    this.#changed();
  }

  async save(
    { answers, origins }: ParsedInputOf<'teaching.save'>,
    signal: AbortSignal,
  ): Promise<OutputOf<'teaching.save'>> {
    const { sites } = this.services.fleet;
    const lesson = this.#current();
    if (lesson.account && !lesson.account.pointed)
      lesson.account = await this.#createSearch(lesson, lesson.account.name, signal).refreshIdentity(lesson.account);
    const { site: taught, operator, notes, account } = lesson;
    // A run may have added a rule in the meantime.
    const before = sites.get(taught.id);
    // Pointing replaces only the elements that are read on every page.
    const keptSources = account?.pointed ? identitySources(before).filter(({ selector, url }) => url ?? !selector) : [];
    const sources = account
      ? [account.source, ...(account.page_source ? [account.page_source] : []), ...keptSources]
      : [];
    const url = getSignInUrl(before, operator);
    const site = sites.save({
      ...before,
      account: sources.length > 1 ? sources : (sources[0] ?? before.account),
      auth: { ...before.auth, ...(url && { url }), origins: [...new Set([...before.auth.origins, ...origins])] },
      requests: notes.buildRules(before, answers),
    });
    await operator.leave();
    return { site, before };
  }
}
