import { getEffect, type Write } from '#shared/ledger';
import type { PageFacts, PageMessage } from '#shared/page';
import type { RequestFacts, RequestOutcome, ResponseFacts } from '#shared/request';
import type { PageView } from '../browser/profile-browser';
import { halt, type Halt } from '../sessions/halt';
import { classifyPage } from '../trust/page-class';
import { ALERT_NOTICE } from '../trust/results/page-changes';
import { assessPage, listMessages } from '../trust/results/page-effect';
import { isResubmission } from '../trust/results/repeats';
import { asksToSignIn, type Assessment } from '../trust/results/response-effect';
import type { ActionTracker, TriggeringAction } from './action-tracker';
import type { HeldRequest } from './held-request';
import type { RunContext } from './run-context';
import { getWritingRunStop } from './unresolved-writes';

interface AnsweredWrite {
  write: Write;
  held: HeldRequest;
  response: ResponseFacts;
  assessment: Assessment;
}

/** Decides what an action's writes did, from their responses and the pages after them, and holds the run to that. */
export class WriteEffects {
  /** The accepted writes of the last action. A page can still contradict them. */
  #provisional: AnsweredWrite[] = [];
  #rejected: AnsweredWrite | null = null;
  /** The write that each pending redirect of a script's request belongs to, by the id of the redirected request. */
  readonly #redirects = new Map<string, AnsweredWrite>();
  /** A message that was there before a write is not about it. */
  readonly #seenMessages = new Set<string>();
  #lastPage: PageFacts | undefined;
  /** The action whose new values the page has shown outside their fields. */
  #readBackAction: TriggeringAction | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly tracker: ActionTracker,
  ) {}

  /** The stop for a rejected write that no correction has replaced, or null. */
  get rejectionStop(): Halt | null {
    const rejected = this.#rejected;
    return (
      rejected &&
      halt('write_rejected', `The site rejected ${rejected.write.description}. ${rejected.assessment.detail}`)
    );
  }

  recordResponse(write: Write, held: HeldRequest, response: ResponseFacts, assessment: Assessment): void {
    if (write.action_id === null) return;
    const answered = { write, held, response, assessment };
    if (assessment.effect === 'rejected') return this.#reject(answered);
    if (assessment.effect !== 'applied') return;
    this.#provisional = [...this.#provisional.filter((other) => other.write.action_id === write.action_id), answered];
    if (response.location && held.request.resourceType !== 'Document') this.#redirects.set(held.request.id, answered);
  }

  /** A script follows a redirect unseen, so a sign-in page at its end shows only in the response. */
  watchRedirect(request: RequestFacts): ((outcome: RequestOutcome) => void) | undefined {
    const answered = this.#redirects.get(request.redirectedFrom ?? '');
    if (!answered) return undefined;
    return (outcome) => {
      if (outcome.outcome !== 'answered' || this.context.signal.aborted) return;
      if (asksToSignIn(this.context.scope.site, outcome)) this.#reviseAsSignedOut(answered, request.url);
      else if (outcome.location) this.#redirects.set(request.id, answered);
    };
  }

  /** Called with every capture of the page. */
  recordPage({ facts, notices, network, loadError }: PageView): void {
    const alerts = notices.flatMap((notice): PageMessage[] => {
      const text = ALERT_NOTICE.exec(notice)?.[1];
      return text ? [{ text, tone: 'alert' }] : [];
    });
    const messages = listMessages(facts);
    const newMessages = [...alerts, ...messages.filter(({ text }) => !this.#seenMessages.has(text))];
    const before = this.#lastPage;
    this.#lastPage = facts;
    for (const { text } of messages) this.#seenMessages.add(text);

    // Until the next press, what the page says is still about the last write.
    const [first] = this.#provisional;
    if (!first || first.held.attribution?.action !== this.tracker.lastPress) return;
    const { site, contract } = this.context.scope;
    const redirected = this.#provisional.find(({ held, response }) => held.request.topLevel || response.location);
    if (redirected && classifyPage(site, facts).kind === 'login') return this.#reviseAsSignedOut(redirected, facts.url);
    // The page that a write leads to can fail by itself.
    if (loadError || (facts.status ?? 0) >= 500) return;
    const submitted = this.#provisional.find(({ held, response }) => held.request.topLevel && !response.location);
    const assessment = assessPage({
      before,
      after: facts,
      newMessages,
      typedTexts: first.held.signatureContext.typedTexts,
      successTexts: [contract.success?.text_visible ?? []].flat(),
      label: this.tracker.lastPress?.label ?? '',
      isConfirmed: (submitted ?? first).assessment.isConfirmed ?? false,
      isReadBack: this.#readBackAction === this.tracker.lastPress,
      isDirectResponse: submitted !== undefined,
      hasFailedRequest: network.failures.some(({ url }) => !/\.(png|jpe?g|gif|svg|webp|css|woff2?)(\?|$)/.test(url)),
    });
    if (!assessment) return;
    // The same message after a corrected submission counts again.
    for (const { text } of newMessages) this.#seenMessages.delete(text);
    // A page that is a form's response is about that form.
    if (submitted) return this.#revise(submitted, assessment);
    // The page does not say which of several requests failed.
    this.#revise(
      first,
      this.#provisional.length > 1 &&
        assessment.effect === 'rejected' &&
        this.#provisional.slice(1).some(({ held }) => held.signature.hasTypedText)
        ? { ...assessment, effect: 'unknown' }
        : assessment,
    );
  }

  /** Call before the page is captured: what it then says counts against the write only if it reports a failure. */
  recordShownValues(): void {
    this.#readBackAction = this.tracker.lastPress;
  }

  /** Whether the page shows the written values is the best evidence about the last action's write. */
  recordReadBack(assessment: Assessment): void {
    const answered = this.#provisional.find(({ held }) => held.signature.hasTypedText) ?? this.#provisional[0];
    if (answered) this.#revise(answered, assessment);
  }

  /** The run found the profile signed out. If its last write was only redirected, that may have been the reason. */
  recordSignedOut(): void {
    const redirected = this.#provisional.find(
      ({ response, held }) => response.location && held.attribution?.action === this.tracker.lastPress,
    );
    if (redirected) this.#revise(redirected, { effect: 'unknown', detail: 'The profile was signed out after it.' });
  }

  /** Only a model can correct a form, and nothing corrects a lost sign-in. */
  throwIfFinal(): void {
    const stop =
      getWritingRunStop(this.context) ??
      (this.context.actor === 'routine' || this.#rejected?.assessment.isSignedOut ? this.rejectionStop : null);
    if (stop) throw stop;
  }

  /** After a rejection, throws unless `held` corrects that write. The correction then stands in its place. */
  admitWrite(held: HeldRequest, write: Write): void {
    const [rejected, stop] = [this.#rejected, this.rejectionStop];
    if (!rejected || !stop) return;
    const isSameAction = held.attribution?.action === rejected.held.attribution?.action;
    const describe = ({ request, signature }: HeldRequest): Parameters<typeof isResubmission>[0] => ({
      url: request.url,
      signature,
    });
    const isSameForm = isResubmission(describe(rejected.held), describe(held), this.tracker.pickedOptions);
    // A page that renews its token and tries again has seen the refusal itself.
    const isPageRetry = isSameAction && [401, 403, 419].includes(rejected.response.status);
    const isCorrection =
      !isSameAction &&
      this.context.actor === 'agent' &&
      write.fingerprint !== rejected.write.fingerprint &&
      this.tracker.hasInputBetween(rejected.held.attribution, held.attribution);
    if (!isSameForm || !(isPageRetry || isCorrection)) throw stop;
    this.#rejected = null;
  }

  /** Throws unless the last write of the run, in any attempt and by anyone, stands as applied. */
  assertLastWriteApplied(): void {
    const { services, journal } = this.context;
    const stop = getWritingRunStop(this.context) ?? this.rejectionStop;
    if (stop) throw stop;
    const last = services.store.ledger.findLastDeliberate(journal.run.id);
    if (last?.settled === 'did_not_happen')
      throw halt('result_unconfirmed', `${last.description} did not happen, and was not done again.`);
    if (last && !last.settled && getEffect(last) === 'rejected')
      throw halt('write_rejected', `The site rejected ${last.description}, and it was not done again.`);
  }

  #reviseAsSignedOut(answered: AnsweredWrite, signInUrl: string): void {
    const { write, response } = answered;
    // After a change of password, or a further redirect, the sign-in may follow a write that worked.
    const isDirect = write.permission !== 'change_password' && (response.location ?? signInUrl) === signInUrl;
    this.#revise(answered, {
      effect: isDirect ? 'rejected' : 'unknown',
      detail: 'The site answered by asking to sign in.',
      isSignedOut: true,
    });
  }

  #revise(answered: AnsweredWrite, assessment: Assessment): void {
    const { effect, detail } = assessment;
    this.#provisional = [];
    this.context.journal.record({ type: 'write_assessed', write_id: answered.write.id, effect, detail });
    if (effect === 'rejected') this.#reject({ ...answered, assessment });
  }

  #reject(answered: AnsweredWrite): void {
    this.#rejected = answered;
    this.#provisional = [];
    this.context.notices.push(`The site rejected ${answered.write.description}. ${answered.assessment.detail}`);
  }
}
