import { setTimeout as delay } from 'node:timers/promises';
import { covers, hostOf } from '#shared/domains';
import type { LiveInput } from '#shared/live';
import type { DataRequest } from '#shared/model/data-request';
import type { StepExpectation } from '#shared/model/expectation';
import type { PageFacts } from '#shared/page';
import { orElse } from '../../browser/deadline';
import { DataReadiness } from '../../sessions/data-readiness';
import type { Operator } from '../../sessions/operator';
import type { Session } from '../../sessions/session';
import { compactExpectation, StepRecorder } from '../../sessions/step-recorder';
import type { Demonstration } from './demonstration';
import { ALERT_NOTICE } from '../../trust/results/page-changes';
import type { Touched } from '#shared/routine-demonstration';
import { classifyInput } from '../../trust/action-policy';

/** A page that is being replaced cannot be read, and the operator's next input must not wait for it. */
const READ_TIMEOUT_MS = 1500;
/** A request that the page has left open for this long, while the operator saw the values that they needed, is a long poll. */
const MIN_LONG_POLL_AGE_MS = 25_000;
const POLL_MS = 100;

/** Divides a demonstration at its inputs, and gives each step what the page did until the next. */
export class DemonstrationObserver {
  readonly recorder: StepRecorder;
  readonly #readiness: DataReadiness;
  readonly #openAtRead = new Set<DataRequest>();
  #isTyping = false;
  /** The page as it was last read. */
  #page: PageFacts | undefined;

  constructor(
    private readonly operator: Operator,
    private readonly session: Session,
    private readonly demonstration: Demonstration,
    startUrl: string | undefined,
  ) {
    const domains = operator.site?.domains ?? [hostOf(startUrl ?? '')];
    this.#readiness = new DataReadiness(() => session, {
      account: operator.account,
      getSite: () => operator.site,
      isOwnUrl: (url) => covers(domains, hostOf(url)),
    });
    this.recorder = new StepRecorder(() => session.browser, this.#readiness);
  }

  /** Call before `input` is sent. A run of typed characters is one step. */
  async observeInput(input: LiveInput): Promise<void> {
    if ('phase' in input && input.phase !== 'down') return;
    const wasTyping = this.#isTyping;
    this.#isTyping =
      input.kind === 'text' ||
      input.kind === 'composition' ||
      (input.kind === 'key' && !/^(Enter|Tab|Escape)$/.test(input.key));
    if (!wasTyping || !this.#isTyping) await this.beginStep();
  }

  /** Ends the open step with the page as it is now, and starts the next. */
  async beginStep(): Promise<void> {
    const { left: signal } = this.operator;
    const { browser } = this.session;
    const facts: PageFacts | undefined = browser.dialog
      ? undefined
      : await orElse(browser.values.readFacts(signal), READ_TIMEOUT_MS, undefined);
    if (browser.dialog) this.recorder.recordPrompt('dialog');
    if (browser.takeNotices().some((notice) => ALERT_NOTICE.test(notice))) this.recorder.recordPrompt('alert');
    const expect = await orElse(this.recorder.endStep(facts, signal), 3 * READ_TIMEOUT_MS, undefined);
    if (expect) this.demonstration.recordExpectation(expect);
    this.recorder.beginStep(facts);
    this.#page = facts ?? this.#page;
  }

  /** Call after `input` has become part of the last step. */
  observeStep(input: LiveInput, { element, facts, field, control }: Touched): void {
    const isStepInput =
      input.kind === 'text' ||
      (input.kind === 'mouse' ? input.phase === 'up' : input.kind === 'key' && input.phase === 'down');
    if (!isStepInput) return;
    const { demonstration } = this;
    const lastAction = demonstration.getLastAction();
    if (lastAction) this.recorder.recordInput(lastAction, element, control);
    const entered = demonstration.getEnteredValue();
    if (entered && (field ?? entered.kind === 'toggle')) this.recorder.recordEnteredValue(entered);
    const page = this.#page;
    if (page && (input.kind !== 'key' || /^(Enter| )$/.test(input.key)))
      demonstration.recordPermission((action) => classifyInput(this.operator.site, action, facts, page));
  }

  /** Waits until the last input has had its effect, and ends its step. Returns what is wrong with the page's data, or null. */
  async settle(): Promise<string | null> {
    const { left: signal } = this.operator;
    await this.session.browser.settle(signal);
    const problem = await this.#readiness.waitForData({ scope: 'input' }, signal);
    this.#isTyping = false;
    await this.beginStep();
    return problem;
  }

  /** Returns the requests that have failed on the open page, although the operator sees the value that they need. */
  describeRead(): StepExpectation {
    const readiness = this.#readiness;
    const failed = readiness
      .listRequests()
      .filter(({ isCurrent, state, type }) => isCurrent && state === 'failed' && type === 'data');
    const matches = new Set(failed.map((request) => readiness.getKeys(request).match));
    for (const request of readiness.listPending({ scope: 'all' })) this.#openAtRead.add(request);
    return compactExpectation({ requests: [...matches].map((match) => ({ match, response: 'failed' })) });
  }

  /** Returns the long polls among the requests that were open at a read. A young one may still turn out to be data. */
  async findLongPolls(): Promise<string[]> {
    const readiness = this.#readiness;
    const isUndecided = ({ state, startTime }: DataRequest): boolean =>
      state === 'pending' && performance.now() - startTime < MIN_LONG_POLL_AGE_MS;
    while (
      this.#openAtRead
        .values()
        .some(
          (request) => request.type === 'data' && isUndecided(request) && readiness.listRequests().includes(request),
        )
    )
      await delay(POLL_MS, null, { signal: this.operator.left });
    for (const request of this.#openAtRead) {
      const isOpenEnded = request.state === 'pending' || request.state === 'cancelled' || request.round > 2;
      if (
        readiness.isLongPoll(request) ||
        (isOpenEnded &&
          (request.type === 'socket' ||
            request.round > 2 ||
            (request.endTime ?? Infinity) - request.startTime > MIN_LONG_POLL_AGE_MS))
      )
        readiness.longPolls.add(readiness.getKeys(request).pollKey);
    }
    return [...readiness.longPolls];
  }
}
