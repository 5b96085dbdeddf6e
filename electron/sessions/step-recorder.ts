import { extname } from 'node:path';
import type { Action } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { secretTypedBy } from '#shared/routine';
import type { DataRequest } from '#shared/model/data-request';
import type {
  ControlState,
  ExpectedRequest,
  ExpectedWrite,
  ReadBack,
  StepExpectation,
} from '#shared/model/expectation';
import type { PageFacts } from '#shared/page';
import { holdsText } from '#shared/util/field-text';
import type { ProfileBrowser } from '../browser/profile-browser';
import type { RequestSignature } from '../trust/requests/signature';
import { findNewAlert, hasNewDialog } from '../trust/results/page-changes';
import { showsEnteredText } from '../trust/results/read-back';
import { describeWrite, getUrlPattern } from '../trust/results/request-match';
import { type DataReadiness, getResponseKind } from './data-readiness';
import { isTextAction } from '#shared/model/action-traits';

const MAX_EXPECTED_REQUESTS = 20;
/** A write that starts later than this after its input depends on timing. */
const MAX_PROMPT_WRITE_MS = 5000;
/** A request that starts this long after the page was last active was sent by a timer. */
const MIN_TIMER_DELAY_MS = 200;
const MAX_READ_BACK_COUNT = 20;

/** A value that a step put into a control. For a toggle it is `true` or `false`. */
export interface EnteredValue {
  element: ElementDescriptor;
  text: string;
  kind: 'text' | 'option' | 'toggle';
}

export function getEnteredValue(
  action: Action,
  element: ElementDescriptor,
  control?: ControlState,
): EnteredValue | undefined {
  if (action.kind === 'set_checked') return { element, text: String(action.checked), kind: 'toggle' };
  if (action.kind === 'click' && control?.is_radio) return { element, text: 'true', kind: 'toggle' };
  if (action.kind === 'click' && control?.checked !== undefined)
    return { element, text: String(!control.checked), kind: 'toggle' };
  if (action.kind === 'select') return { element, text: action.option, kind: 'option' };
  const replaces = action.kind === 'fill' || (action.kind === 'type' && (action.clear ?? control?.replaces));
  return replaces && !secretTypedBy(action) ? { element, text: action.text, kind: 'text' } : undefined;
}

interface OpenStep {
  startTime: number;
  before: PageFacts | undefined;
  writes: ExpectedWrite[];
  /** What the open page requested as it loaded. */
  loadRequests: DataRequest[];
  isEdit?: boolean;
  toggle?: ElementDescriptor;
  /** The drop-down in which the step chose by pressing Enter. */
  dropDown?: ElementDescriptor;
  download?: string;
  dialog?: true;
  alert?: true;
}

/** Leaves out the parts that hold nothing, which keeps a task file readable. */
export function compactExpectation(expect: StepExpectation): StepExpectation {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === false || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(expect).filter(([, value]) => !isEmpty(value)));
}

/** Observes what each step causes, whether a model, a routine or an operator takes it. */
export class StepRecorder {
  #step: OpenStep | undefined;
  #dropDown: { element: ElementDescriptor; isSearching?: boolean } | undefined;
  /** What has been entered since the last write, by element. */
  readonly #entered = new Map<string, EnteredValue>();
  /** The page's text before the first of those inputs. */
  #textBeforeInputs = '';

  constructor(
    private readonly getBrowser: () => ProfileBrowser,
    private readonly readiness: DataReadiness,
  ) {}

  beginStep(before: PageFacts | undefined): void {
    const loadRequests = this.readiness
      .listRequests()
      .filter(({ isCurrent, type, cause }) => isCurrent && type === 'data' && (cause === 'load' || cause === 'route'));
    this.#step = { startTime: performance.now(), before, writes: [], loadRequests };
  }

  recordEnteredValue(value: EnteredValue): void {
    if (this.#entered.size === 0) this.#textBeforeInputs = this.#step?.before?.text ?? '';
    if (this.#step && value.kind === 'toggle') this.#step.toggle = value.element;
    if (this.#step) this.#step.isEdit ||= this.#entered.size === 0;
    this.#entered.set(JSON.stringify(value.element), value);
  }

  /** Call for each input. A drop-down's choice may be made by a later one, such as Enter in its search field. */
  recordInput(action: Action, element: ElementDescriptor | null, control: ControlState | undefined): void {
    if (element && (control?.opens_list ?? control?.searches_list) && !this.#dropDown?.isSearching)
      this.#dropDown = { element };
    const pressesEnter =
      action.kind === 'press' ? action.keys.includes('Enter') : isTextAction(action) && action.press_enter;
    if (this.#dropDown && isTextAction(action)) this.#dropDown.isSearching = true;
    if (this.#step && pressesEnter) this.#step.dropDown = this.#dropDown?.element;
    if (pressesEnter || (action.kind === 'click' && element !== this.#dropDown?.element)) this.#dropDown = undefined;
  }

  recordWrite(signature: RequestSignature): void {
    const step = this.#step;
    if (!step) return;
    const includesFlags = this.#entered.values().every(({ kind }) => kind === 'toggle') && this.#entered.size <= 1;
    const write = describeWrite(signature, includesFlags);
    const isLate =
      performance.now() - Math.max(step.startTime, this.readiness.listRequests().at(-1)?.inputTime ?? 0) >
      MAX_PROMPT_WRITE_MS;
    if (
      !step.writes.some(
        ({ match, operations }) =>
          JSON.stringify([match, operations]) === JSON.stringify([write.match, write.operations]),
      )
    )
      step.writes.push({ ...write, ...(isLate && step.writes.length > 0 && { optional: true }) });
  }

  recordDownload(name: string): void {
    if (this.#step) this.#step.download = extname(name).slice(1).toLowerCase();
  }

  recordPrompt(kind: 'dialog' | 'alert'): void {
    if (this.#step) this.#step[kind] = true;
  }

  /** Returns what the open step has caused. `after` is the page now, unless it cannot be read. */
  async endStep(after: PageFacts | undefined, signal: AbortSignal): Promise<StepExpectation | undefined> {
    const step = this.#step;
    this.#step = undefined;
    if (!step) return undefined;
    const { before, writes, download } = step;
    const [urlBefore, url] = [before, after].map(
      (facts) => facts && getUrlPattern(facts.url, this.readiness.accountNames),
    );
    const readBack = writes.length > 0 && after && !this.getBrowser().dialog ? await this.#findReadBack(signal) : [];
    const state =
      after && step.toggle && !this.getBrowser().dialog ? await this.#readState(step.toggle, signal) : undefined;
    const choice =
      after &&
      step.dropDown &&
      !this.getBrowser().dialog &&
      (await this.getBrowser().values.readControl(step.dropDown, signal));
    const isFirstEdit = step.isEdit ?? (writes.length > 0 && this.#entered.size === 0);
    if (writes.length > 0 || url !== urlBefore) this.#entered.clear();
    return compactExpectation({
      loaded_by: isFirstEdit ? this.#listLoadMatches(step) : undefined,
      ...this.#describeRequests(step),
      url: urlBefore !== undefined && url !== urlBefore ? url : undefined,
      writes,
      read_back: readBack,
      state,
      choice: step.dropDown && choice ? { text: choice, element: step.dropDown } : undefined,
      download,
      dialog: step.dialog ?? hasNewDialog(before, after),
      alert: step.alert ?? findNewAlert(before, after) !== undefined,
    });
  }

  async #readState(toggle: ElementDescriptor, signal: AbortSignal): Promise<StepExpectation['state']> {
    const value = await this.getBrowser().values.readControl(toggle, signal);
    return value === 'true' ? 'on' : value === 'false' ? 'off' : undefined;
  }

  #listLoadMatches({ loadRequests }: OpenStep): string[] {
    const { readiness } = this;
    const loaded = loadRequests.filter((request) => request.state === 'succeeded' && readiness.isOwnData(request));
    return [...new Set(loaded.map((request) => readiness.getKeys(request).match))].slice(0, MAX_EXPECTED_REQUESTS);
  }

  #describeRequests({ startTime, writes }: OpenStep): Pick<StepExpectation, 'requests' | 'long_polls'> {
    const { readiness } = this;
    const started = readiness
      .listRequests()
      .filter((request) => request.startTime >= startTime && request.type !== 'script');
    const longPolls = started.filter((request) => readiness.isLongPoll(request));
    const requests = new Map<string, ExpectedRequest>();
    for (const request of started) {
      const { match } = readiness.getKeys(request);
      const { cause, state, isPolling, jsonKeys: keys, type } = request;
      const isUnanswered = type === 'socket' && state !== 'succeeded';
      const isWrite = request.method !== 'GET' && writes.some((write) => match.startsWith(write.match));
      const isHeartbeat = request.delayMs >= MIN_TIMER_DELAY_MS && readiness.isBackground(request);
      if (
        isHeartbeat ||
        cause === 'idle' ||
        state === 'cancelled' ||
        isPolling ||
        isUnanswered ||
        isWrite ||
        longPolls.includes(request)
      )
        continue;
      const delay_ms = Math.max(requests.get(match)?.delay_ms ?? 0, Math.round(request.delayMs / 100) * 100);
      const response = state === 'failed' ? 'failed' : getResponseKind(request);
      // Keys that are ids or names are data, and differ by account.
      const hasFixedKeys = keys?.length && keys.length <= 8 && keys.every((key) => /^[a-z_]+$/i.test(key));
      requests.set(match, { match, response, ...(hasFixedKeys && { keys }), ...(delay_ms > 0 && { delay_ms }) });
    }
    return {
      requests: [...requests.values()].slice(0, MAX_EXPECTED_REQUESTS),
      long_polls: [...new Set(longPolls.map((request) => readiness.getKeys(request).pollKey))],
    };
  }

  /** Returns each entered value that the page shows after the write: in its control, or as text that was not there before. */
  async #findReadBack(signal: AbortSignal): Promise<ReadBack[]> {
    const { values } = this.getBrowser();
    const entered = [...this.#entered.values()].slice(-MAX_READ_BACK_COUNT);
    const pageText = entered.length > 0 ? await values.readVisibleText(signal) : '';
    const readBack: ReadBack[] = [];
    for (const { element, text, kind } of entered) {
      const actual = await values.readControl(element, signal);
      if (actual !== null && holdsText(actual, text)) readBack.push({ text, element });
      const isNewText =
        kind !== 'toggle' && showsEnteredText(pageText, text) && !showsEnteredText(this.#textBeforeInputs, text);
      if (isNewText) readBack.push({ text });
    }
    return readBack;
  }
}
