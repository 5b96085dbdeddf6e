import { type Action, getTargetElement } from '#shared/action';
import { ACTION_TRAITS, isTextAction } from '#shared/model/action-traits';
import type { StepExpectation } from '#shared/model/expectation';
import { holdsText } from '#shared/util/field-text';
import { BrowserError, type Inspection, type PageView } from '../browser/profile-browser';
import type { Proposal, ProposalResult } from '../planners/planner';
import type { DataReadiness, WaitOptions } from '../sessions/data-readiness';
import { halt } from '../sessions/halt';
import { type EnteredValue, getEnteredValue, StepRecorder } from '../sessions/step-recorder';
import { ALERT_NOTICE } from '../trust/results/page-changes';
import { TransientError } from './errors';
import type { Files } from './files';
import type { HeldRequest } from './held-request';
import type { Observer } from './observer';
import type { OperatorPrompter } from './operator-prompter';
import { ExpectationChecker, type StepAttempt } from './replay/expectation-checker';
import { resolveStepIntent } from './replay/step-intent';
import { OutputReader } from './results/output-reader';
import type { TableDriver } from './results/table-reader';
import type { RunContext } from './run-context';
import type { StepExecutor, StepHooks } from './step-executor';
import type { WriteEffects } from './write-effects';

export interface PlayerComponents {
  executor: StepExecutor;
  observer: Observer;
  readiness: DataReadiness;
  files: Files;
  effects: WriteEffects;
  prompter: OperatorPrompter;
  /** Captures and checks the page after an action. */
  observe: () => Promise<PageView>;
}

/** Plays one proposal to its end: waits for its data, records what it caused, and holds a routine's step to its recording. */
export class StepPlayer implements TableDriver {
  readonly outputs: OutputReader;
  readonly #recorder: StepRecorder;
  readonly #checker: ExpectationChecker;
  /** The action whose effects are being recorded. */
  #observedActionId: string | undefined;
  #expect: StepExpectation | undefined;
  /** What each control that the routine set since its last write held before. */
  #changes: (EnteredValue & { oldValue: string | undefined })[] = [];
  /** A step that changed nothing did not open its dialog, so the steps that answer that are skipped. */
  #skipsDialogSteps = false;
  /** The page's last input was Belay's own, or a step that changed nothing, so no value need be redrawn after it. */
  #skipsRedrawCheck = false;

  constructor(
    private readonly context: RunContext,
    private readonly components: PlayerComponents,
  ) {
    const { readiness, files } = components;
    this.#recorder = new StepRecorder(() => context.session.browser, readiness);
    this.#checker = new ExpectationChecker(context, readiness, files);
    this.outputs = new OutputReader(context, this, readiness, files);
    files.onDownload = (name) => this.#recorder.recordDownload(name);
    for (const { expect } of context.routine?.steps ?? []) {
      for (const key of expect?.long_polls ?? []) readiness.longPolls.add(key);
      for (const { match, response } of expect?.requests ?? [])
        if (response === 'failed') readiness.toleratedFailures.add(match);
    }
  }

  /** Called for each write of an action, before it is approved or sent. */
  admitWrite(held: HeldRequest): void {
    if (held.attribution?.action.isAuxiliary)
      throw halt('write_blocked', `Reading the table would have sent ${held.description}, which is a write.`);
    this.#checker.admitWrite(held, this.#expect !== undefined);
    this.#recorder.recordWrite(held.signature);
  }

  /** A new conversation starts at the entry page, which no earlier step led to. */
  async reset(): Promise<void> {
    this.#observedActionId = undefined;
    this.#expect = undefined;
    this.#changes = [];
    this.#skipsDialogSteps = false;
    this.#skipsRedrawCheck = false;
    await this.#recorder.endStep(undefined, this.context.signal);
  }

  /** Logs what the last action has caused by now. */
  async endObservation(): Promise<void> {
    const { journal, signal } = this.context;
    const action_id = this.#observedActionId;
    this.#observedActionId = undefined;
    const expect = await this.#recorder.endStep(this.components.observer.lastView?.facts, signal);
    if (action_id && expect) journal.record({ type: 'action_observed', action_id, expect });
  }

  async play(proposal: Proposal, view: PageView): Promise<ProposalResult> {
    const { executor, observe } = this.components;
    const { action, stepIndex } = proposal;
    if (action && ACTION_TRAITS[action.kind].input !== 'none') await this.endObservation();
    if (action?.kind === 'read') {
      await this.endObservation();
      return executor.executeProposal(proposal, view, {
        perform: () => this.outputs.read(action, stepIndex, !this.#skipsRedrawCheck),
      });
    }
    if (action && stepIndex !== undefined) return this.#replay({ ...proposal, action, stepIndex }, view);
    this.#expect = undefined;
    const inputTime = performance.now();
    const result = await executor.executeProposal(proposal, view, {
      beforeInput: (id, performed, inspection) => this.#beginObservation(id, performed, inspection, view),
      afterInput: () => this.prepareModelView(inputTime),
    });
    this.#recordPrompts(await observe());
    return result;
  }

  /** A model that reports values sees a page only once its data has come. In any case it is told what has not. */
  async prepareModelView(inputTime = Infinity): Promise<void> {
    const { readiness, observer } = this.components;
    const { scope, session, notices, signal } = this.context;
    const { output } = scope.contract;
    const isPending = async (): Promise<boolean> =>
      readiness.listInputRequests(inputTime).some(({ method }) => method === 'GET') &&
      session.browser.values.isRedrawPending(null, 'string', signal);
    const problem = output
      ? ((await readiness.waitForData({ scope: 'all' }, signal)) ??
        (await readiness.waitForRedraw(isPending, { scope: 'all' }, signal)))
      : readiness.findFailure({ scope: 'input' })?.detail;
    if (output && !session.browser.dialog) await session.browser.values.waitForStableFigures(signal);
    const [pending] = output ? [] : readiness.listPending({ scope: 'all' }).filter(({ type }) => type === 'data');
    observer.dataProblem = problem ?? null;
    if (problem) notices.push(`${problem} What the page shows may be missing or out of date.`);
    else if (pending)
      notices.push(`The page is still loading: ${readiness.getKeys(pending).match} has not been answered yet.`);
  }

  /** Throws a `TransientError` unless the page has its data. */
  async requireData(options: WaitOptions): Promise<void> {
    const problem = await this.components.readiness.waitForData(options, this.context.signal);
    if (problem) throw new TransientError(problem);
  }

  async performAuxiliary(action: Action, intent: string, perform?: () => Promise<void>): Promise<void> {
    const { executor, observer, observe } = this.components;
    this.#skipsRedrawCheck = true;
    const hooks: StepHooks = { isAuxiliary: true, afterInput: () => this.requireData({ scope: 'all' }) };
    if (perform) hooks.perform = () => perform().then(() => undefined);
    const { outcome, detail } = await executor.executeProposal(
      { id: 'auxiliary', intent, action },
      observer.requireView(),
      hooks,
    );
    if (outcome !== 'done') throw new BrowserError('target_missing', `${intent}: ${detail}`);
    if (!perform) await observe();
  }

  #beginObservation(actionId: string, action: Action, inspection: Inspection | null, view: PageView): void {
    if (ACTION_TRAITS[action.kind].input === 'none') return;
    this.#observedActionId = actionId;
    this.#recorder.beginStep(view.facts);
    this.#recorder.recordInput(action, inspection?.descriptor ?? null, inspection?.control);
    const entered = inspection && getEnteredValue(action, inspection.descriptor, inspection.control);
    if (entered) this.#recorder.recordEnteredValue(entered);
  }

  #recordPrompts({ notices }: PageView): void {
    if (this.context.session.browser.dialog) this.#recorder.recordPrompt('dialog');
    if (notices.some((notice) => ALERT_NOTICE.test(notice))) this.#recorder.recordPrompt('alert');
  }

  async #replay(proposal: Proposal & { action: Action; stepIndex: number }, view: PageView): Promise<ProposalResult> {
    const { context } = this;
    const { executor, files, prompter, readiness, observe } = this.components;
    const { id, action, stepIndex } = proposal;
    const expect = context.routine?.steps[stepIndex]?.expect;
    this.#skipsDialogSteps &&= action.kind === 'dialog' || getTargetElement(action)?.region === 'dialog';
    if (this.#skipsDialogSteps) return { id, outcome: 'done' };
    this.#expect = expect;
    if (await this.#waitForForm(action, expect)) view = await observe();
    const step: StepAttempt = {
      expect: expect ?? {},
      before: view,
      startTime: performance.now(),
      fileCount: files.saved.length,
      href: null,
      isUnchanged: this.#isSaveWithoutChanges(expect),
      text: isTextAction(action) ? action.text : undefined,
    };
    const waitOptions = { scope: 'input', expected: expect?.requests } as const;
    let dataProblem: string | null = null;
    const waitForData = async (): Promise<void> =>
      void (dataProblem ??= await readiness.waitForData(waitOptions, context.signal));
    let entered: EnteredValue | undefined;
    const isAlreadyExpanded = ({ control }: Inspection): boolean =>
      expect?.expands === true && control?.expanded === true;
    const result = await executor.executeProposal(proposal, view, {
      resolveAction: async (inspection) => {
        const stated = expect ? action : await resolveStepIntent(context, prompter, { action, stepIndex, inspection });
        // A click that stayed a click when it was recorded is on no toggle, whatever its class suggests.
        const { control, descriptor } = inspection;
        entered = getEnteredValue(stated, descriptor, control?.is_inferred && expect ? undefined : control);
        const { controlValue: oldValue } = inspection;
        if (entered) this.#changes.push({ ...entered, oldValue });
        if (entered && !(isTextAction(stated) && stated.press_enter)) step.isUnchanged = oldValue === entered.text;
        step.isUnchanged ||= isAlreadyExpanded(inspection);
        step.href = inspection.facts.href;
        return stated;
      },
      isRedundant: isAlreadyExpanded,
      openList: (opener) => this.performAuxiliary({ kind: 'click', target: { element: opener } }, 'Open the list'),
      beforeInput: (actionId, performed, inspection) => {
        if (!expect) this.#beginObservation(actionId, performed, inspection, view);
      },
      afterInput: async () => {
        await this.#checker.waitForEffects(step, waitForData);
        if (await this.#checker.showsWrittenText(step)) this.components.effects.recordShownValues();
      },
    });
    const after = await observe();
    this.#skipsRedrawCheck = step.isUnchanged;
    if (result.outcome !== 'done')
      return step.isUnchanged && !entered && result.detail?.startsWith('The page has disabled')
        ? { id, outcome: 'done' }
        : result;
    this.#recordPrompts(after);
    if (dataProblem !== null) throw new TransientError(dataProblem);
    this.#skipsDialogSteps = entered?.kind === 'toggle' && step.isUnchanged && (expect?.dialog ?? true);
    const drift =
      (expect && (await this.#checker.findDrift(step, after))) ?? (await this.#findUnsetControl(entered, expect));
    if (drift) return { id, outcome: 'failed', detail: drift };
    if (expect?.writes && !step.isUnchanged) await this.#readBack(expect);
    if (expect?.writes?.some(({ optional }) => !optional) || expect?.url !== undefined) this.#changes = [];
    return result;
  }

  /** A form that is edited before its saved values have come would save its defaults. Resolves with whether it waited. */
  async #waitForForm({ kind }: Action, expect: StepExpectation | undefined): Promise<boolean> {
    const { readiness } = this.components;
    if (expect ? !expect.loaded_by : ACTION_TRAITS[kind].input !== 'element') return false;
    const options: WaitOptions = expect
      ? { scope: 'input', expected: expect.loaded_by?.map((match) => ({ match, response: 'other' })) }
      : { scope: 'all', toleratesLoadFailures: true };
    const isLoading = readiness.listPending(options).length > 0;
    await this.requireData(options);
    return isLoading;
  }

  /** A settings form whose toggles were all as the routine wants them has nothing to save, and may not let it. */
  #isSaveWithoutChanges(expect: StepExpectation | undefined): boolean {
    const readBackCount = expect?.read_back?.filter(({ element }) => element).length ?? 0;
    return (
      this.#changes.length > 0 &&
      readBackCount >= this.#changes.length &&
      this.#changes.every(({ kind, text, oldValue }) => kind !== 'text' && text === oldValue)
    );
  }

  /** A toggle or a list that is still on the page must hold what the step set, unless a dialog is to confirm it first. */
  async #findUnsetControl(
    entered: EnteredValue | undefined,
    expect: StepExpectation | undefined,
  ): Promise<string | null> {
    const { session, signal } = this.context;
    if (entered?.kind !== 'toggle' || expect?.dialog || session.browser.dialog || expect?.read_back) return null;
    const actual = await session.browser.values.readControl(entered.element, signal);
    return actual === null || actual === entered.text ? null : `It is still ${actual === 'true' ? 'on' : 'off'}.`;
  }

  async #readBack({ read_back: expected = [] }: StepExpectation): Promise<void> {
    const { effects } = this.components;
    if (expected.length === 0 || this.context.session.browser.dialog) return;
    const missing = await this.#checker.findMissingReadBack(expected);
    if (!missing)
      return effects.recordReadBack({
        effect: 'applied',
        detail: `The page shows ${expected.map(({ text }) => `"${text.slice(0, 80)}"`).join(', ')}.`,
      });
    const { text, actual } = missing;
    const showsOldValue = this.#changes.some(
      (change) => change.text === text && actual !== null && actual !== '' && holdsText(actual, change.oldValue ?? ''),
    );
    effects.recordReadBack({
      effect: showsOldValue ? 'rejected' : 'unknown',
      detail: showsOldValue
        ? `The page still shows "${actual}", not "${text}".`
        : `The page does not show "${text.slice(0, 200)}" afterwards, as it did in the recording.`,
    });
    effects.throwIfFinal();
  }
}
