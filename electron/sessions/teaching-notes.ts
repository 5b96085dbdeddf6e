import type { RequestAnswer } from '#shared/api/request-groups';
import type { Lesson } from '#shared/api/teaching';
import { covers, hostOf } from '#shared/domains';
import { BelayError } from '#shared/errors';
import type { LiveInput } from '#shared/live';
import type { RequestFacts } from '#shared/request';
import { describeTarget } from '#shared/routine-text';
import type { Site } from '#shared/site';
import { isAuthOrigin, isWebUrl } from '../trust/domains';
import { hasWriteVerb } from '../trust/request-words';
import { applyAnswers, createSample, groupRequests, type Sample, type Trigger } from '../trust/teaching/request-groups';
import type { ClassifiedRequest, Operator } from './operator';

const MAX_SAMPLES = 1000;
/** Plain fetches have their own limit, so that they cannot crowd out the requests that need an answer. */
const MAX_FETCH_SAMPLES = 500;
const MAX_ORIGINS = 20;
const ON_TIMER: Trigger = { text: 'By itself, on a timer', kind: 'page' };
const FROM_VAULT: Trigger = { text: 'Signing in from the vault', kind: 'input' };
const NAVIGATING_ROLES = /^(tab|treeitem)$/;
const SIGN_IN_ADDRESS = /[?&](client_id|SAMLRequest|openid\.mode)=/;

/** What an operator's browsing shows of a site: its requests, each with what came just before it. */
export class TeachingNotes {
  readonly #samples = new Map<string, Sample & { count: number }>();
  readonly #pages = new Set<string>();
  readonly #origins = new Map<string, boolean>();
  #lastInput: Trigger = { text: 'Input in the browser window', kind: 'input' };
  /** Null once the open page has had input. */
  #pageLoad: Trigger | null = null;
  #fetchSampleCount = 0;
  #overflowed = false;

  constructor(
    private readonly site: Site,
    private readonly operator: Operator,
    private readonly changed: () => void,
  ) {
    operator.seen.on('input', (input) => this.#recordInput(input));
    operator.seen.on('classified', (classified) => this.#recordRequest(classified));
  }

  #startInput(text: string, isNavigation = false): Trigger {
    this.#pageLoad = null;
    return (this.#lastInput = { text, kind: 'input', isNavigation });
  }

  #recordInput(input: LiveInput): void {
    if (input.kind === 'wheel') this.#startInput('Scrolling', true);
    if (input.kind === 'text' || (input.kind === 'key' && input.phase === 'down'))
      this.#startInput(input.kind === 'key' && input.key === 'Enter' ? 'Pressing Enter' : 'Typing');
    if (input.kind !== 'mouse' || input.phase !== 'down') return;
    const gesture = input.count > 1 ? 'A double click' : 'A click';
    const trigger = this.#startInput(gesture, input.count > 1);
    const { lease, left } = this.operator;
    // The click does not wait for its description, and keeps the plain one if its page has gone by then.
    lease.session?.browser.inspect({ kind: 'click', target: { x: input.x, y: input.y } }, left).then(
      (found) => {
        if (!found) return undefined;
        const { role, href, name } = found.facts;
        const isPageLink = href !== null && /^https?:[^#]*(#.+)?$/.test(href) && !hasWriteVerb(name);
        trigger.text = `${gesture} on ${describeTarget(found.descriptor)}`;
        trigger.isNavigation ||= NAVIGATING_ROLES.test(role) || isPageLink;
        return this.changed();
      },
      () => {},
    );
  }

  #recordRequest({ request, signatureContext, trigger: kind, isSignIn }: ClassifiedRequest): void {
    const byInput = this.operator.signingIn ? FROM_VAULT : this.#lastInput;
    const trigger = kind === 'input' || isSignIn ? byInput : (this.#pageLoad ?? ON_TIMER);
    const sample = createSample(this.site, request, signatureContext, trigger, isSignIn);
    if (sample) this.#keep(sample);
    const signsIn = sample?.suggestion?.suggested === 'sign_in';
    if (request.topLevel || signsIn) this.#visited(request, signsIn);
    if (sample || request.topLevel) this.changed();
  }

  #keep(sample: Sample): void {
    const key = JSON.stringify([sample.rule, sample.trigger.text, sample.suggestion]);
    const kept = this.#samples.get(key);
    const isPlainFetch = sample.rule.match.startsWith('GET ') && sample.suggestion?.suggested === 'read';
    if (kept) kept.count++;
    else if (
      isPlainFetch
        ? this.#fetchSampleCount++ < MAX_FETCH_SAMPLES
        : this.#samples.size < MAX_SAMPLES + Math.min(this.#fetchSampleCount, MAX_FETCH_SAMPLES)
    )
      this.#samples.set(key, { ...sample, count: 1 });
    else this.#overflowed = true;
  }

  #visited({ url, topLevel }: RequestFacts, signsIn: boolean): void {
    if (!isWebUrl(url)) return;
    const { origin, pathname } = new URL(url);
    if (topLevel) this.#pageLoad = { text: `Opening ${pathname.slice(0, 80)}`, kind: 'page' };
    if (covers(this.site.domains, hostOf(url))) {
      if (topLevel) this.#pages.add(origin + pathname);
    } else if (!isAuthOrigin(this.site, url) && this.#origins.size < MAX_ORIGINS) {
      this.#origins.set(origin, this.#origins.get(origin) || signsIn || SIGN_IN_ADDRESS.test(url));
    }
  }

  /** Returns the request rules of `site` with the operator's `answers` (by group id) applied. */
  buildRules(site: Site, answers: Record<string, RequestAnswer>): Site['requests'] {
    const { requests } = this.summary();
    if (Object.keys(answers).some((id) => !requests.some((group) => group.id === id)))
      throw new BelayError('conflict', 'The list of requests has changed. Look at it again.');
    return applyAnswers(site, requests, answers);
  }

  summary(): Pick<Lesson, 'pages' | 'requests' | 'overflowed' | 'origins'> {
    return {
      pages: this.#pages.size,
      requests: this.operator.redactor.value(groupRequests([...this.#samples.values()])),
      overflowed: this.#overflowed,
      origins: [...this.#origins].map(([origin, likely]) => ({ origin, likely })),
    };
  }
}
