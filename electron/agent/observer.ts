import { hash } from 'node:crypto';
import type { PageDetail } from '#shared/events';
import type { PageView } from '../browser/profile-browser';
import type { Observation } from '../planners/planner';
import { checkPage, identitySelectors } from '../sessions/account-checks';
import { halt } from '../sessions/halt';
import type { SeenPage } from '../trust/result';
import { TransientError } from './errors';
import type { RunContext } from './run-context';

/** Base64 of a PNG of one colour is shorter than this at any usual viewport. */
const BLANK_SCREENSHOT = 12_000;

/** Looks at the page, keeps the evidence, and makes the checks that every step gets. */
export class Observer {
  /** Pages that passed their checks, by their text. Only values found here count as results. */
  readonly seen = new Map<string, SeenPage>();
  /** Address, text and pixels of the last look, as a hash. */
  state = '';
  /** The step that the last look followed. */
  step = 0;
  /** Why the open page's data cannot be trusted. Such a page is no evidence for a value. */
  dataProblem: string | null = null;
  readonly #invariants = new Map<string, string>();
  #lookedAt = Date.now();
  #lastView: PageView | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly onView: (view: PageView) => void,
  ) {}

  get lastView(): PageView | undefined {
    return this.#lastView;
  }

  requireView(): PageView {
    if (!this.#lastView) throw new TypeError('No page has been captured yet.');
    return this.#lastView;
  }

  /** Recovery level 0: changes nothing and judges nothing. */
  async look(signal: AbortSignal = this.context.signal): Promise<PageView> {
    const { context } = this;
    const { scope, journal, session } = context;
    const { success, invariants } = scope.contract;
    const view = await session.browser.observe(
      [...identitySelectors(scope.site), ...invariants, ...(success?.selector ? [success.selector] : [])],
      signal,
    );
    this.#lastView = view;
    const { dialog } = session.browser;
    context.notices.push(...view.notices);
    if (dialog)
      context.notices.push(`A ${dialog.type} dialog blocks the page until it is answered: "${dialog.message}"`);
    const { attachments } = context.services.store;
    const detail: PageDetail = journal.redactor.value({
      text: textOf(view),
      console_errors: view.consoleErrors,
      network: view.network,
    });
    const screenshot = attachments.put(Buffer.from(view.screenshot, 'base64'));
    this.step = journal.run.steps;
    this.state = hash('sha256', `${journal.redactor.text(view.facts.url)} ${screenshot} ${detail.text}`).slice(0, 16);
    journal.record({
      type: 'page_observed',
      step: journal.run.steps,
      url: view.facts.url,
      title: view.facts.title,
      screenshot,
      detail: attachments.put(Buffer.from(JSON.stringify(detail))),
      viewport: view.viewport,
      state: this.state,
      notices: context.notices,
      console_errors: view.consoleErrors.length,
      failed_requests: view.network.failures.length,
    });
    this.onView(view);
    return view;
  }

  /** Throws a `TransientError` if what was seen is not the page: it did not load, or lost its data on the way. */
  requireLoaded(view: PageView): void {
    const { loadError, facts, screenshot } = view;
    const { gateway, browser } = this.context.session;
    const failure = gateway.lastFailure && gateway.lastFailure.at >= this.#lookedAt ? gateway.lastFailure : null;
    this.#lookedAt = Date.now();
    if (failure && failure.kind !== 'site') throw new TransientError(failure.message);
    const failed = facts.status !== null && facts.status >= 500;
    const blank = facts.text.trim() === '' && facts.frames.length === 0 && screenshot.length < BLANK_SCREENSHOT;
    const empty = blank && facts.url !== 'about:blank' && !browser.dialog;
    if (!loadError && !failed && !empty) return;
    // A challenge comes with a 503 and a 401 may have no body, and each has a stop of its own.
    if (facts.status !== null && checkPage(this.context.scope, null, view).stop) return;
    if (failed) throw new TransientError(`The page answered ${facts.status}.`);
    throw new TransientError(
      loadError ? (failure?.message ?? `The page did not load (${loadError}).`) : 'The page is empty.',
    );
  }

  /** Domain, page kind, visible identity and invariants. They are logged only when one fails. */
  check(view: PageView): void {
    const { context } = this;
    const findings = checkPage(context.scope, context.account, view);
    if (findings.stop) context.enforceChecks(findings, 'step');
    for (const selector of context.scope.contract.invariants) {
      const [before, now] = [this.#invariants.get(selector), view.texts[selector]];
      if (!now) continue;
      if (before !== undefined && before !== now)
        throw halt('invariant_broken', `${selector} showed "${before}" and now shows "${now}".`);
      this.#invariants.set(selector, now);
    }
    if (this.dataProblem !== null) return;
    const text = textOf(view);
    const locales = [view.facts.language, context.session.plan.profile.locale];
    // A page that is seen again moves to the end, as the latest.
    this.seen.delete(text);
    this.seen.set(text, { url: view.facts.url, step: context.journal.run.steps, text, locales });
  }

  /** Costs no capture and logs nothing, unless one has changed since the last look. */
  async recheckInvariants(): Promise<void> {
    if (this.#invariants.size === 0) return;
    const { session, signal } = this.context;
    const texts = await session.browser.texts([...this.#invariants.keys()], signal);
    if (this.#invariants.entries().some(([selector, before]) => texts[selector] && texts[selector] !== before))
      this.check(await this.look());
  }

  /** The last look, redacted for a planner, with the notices since its last turn. */
  observation(view: PageView): Observation {
    const { notices, journal } = this.context;
    const told = journal.redactor.value({
      url: view.facts.url,
      title: view.facts.title,
      notices: [...new Set(notices.splice(0))],
    });
    return { ...told, screenshot: view.screenshot, viewport: view.viewport };
  }
}

export function textOf({ facts }: PageView): string {
  return [facts, ...facts.frames].map(({ text }) => text).join('\n');
}
