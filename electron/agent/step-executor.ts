import type { Action } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { ACTION_TRAITS, isTextAction } from '#shared/model/action-traits';
import type { OutputValue } from '#shared/output';
import { describeAction } from '#shared/routine-text';
import { BrowserError, type BrowserFault, type Inspection, type PageView } from '../browser/profile-browser';
import type { Proposal, ProposalResult } from '../planners/planner';
import { Halt } from '../sessions/halt';
import { newId } from '../store/ids';
import { classifyGesture, judgeAction } from '../trust/action-policy';
import { pageSignature } from '../trust/fingerprint';
import { getPageContentKey, getStepPageKey } from '../trust/results/repeats';
import type { ActionTracker, TriggeringAction } from './action-tracker';
import type { RunContext } from './run-context';
import type { Files } from './files';
import type { Observer } from './observer';
import type { RunGate } from './run-gate';
import { getUnresolvedWriteStop } from './unresolved-writes';

type Ending = Omit<ProposalResult, 'id'>;
type ValidProposal = Extract<Proposal, { action: object }>;

/** The action was wrong for the page, and nothing is wrong with the page. The planner is told and goes on. */
const PLANNERS_FAULT = new Set<BrowserFault>(['target_missing', 'target_ambiguous', 'target_changed', 'bad_action']);

export interface StepHooks {
  isAuxiliary?: boolean;
  /** Returns the action to take, now that its element is known. */
  resolveAction?(inspection: Inspection): Promise<Action>;
  /** Whether the element is already as the action would leave it. */
  isRedundant?(inspection: Inspection): boolean;
  /** Opens a custom drop-down, so that `select` can click its option. */
  openList?(opener: ElementDescriptor): Promise<void>;
  beforeInput?(actionId: string, action: Action, inspection: Inspection | null): void;
  /** Replaces the action's own input. */
  perform?(): Promise<OutputValue | undefined>;
  /** Runs once the page has settled. What the page sends meanwhile still belongs to the action. */
  afterInput?(): Promise<void>;
}

/** An action with the element that it would touch, or the reason why there is none. */
interface AimedAction {
  action: Action;
  found: Inspection | BrowserError | null;
  /** The control already holds what the action sets. */
  isRedundant?: boolean;
}

const isPlannersFault = (error: unknown): error is BrowserError =>
  error instanceof BrowserError && PLANNERS_FAULT.has(error.fault);

/** Takes one proposal through the guards and, if they let it, into the browser. */
export class StepExecutor {
  #form = { key: '', entered: new Set<string>() };
  /** The open page's URL, and the description of the action that led to it. */
  #page: { url: string; openedBy: string | null } = { url: '', openedBy: null };

  constructor(
    private readonly context: RunContext,
    private readonly gate: RunGate,
    private readonly files: Files,
    private readonly observer: Observer,
    private readonly tracker: ActionTracker,
  ) {}

  async executeProposal(proposal: Proposal, view: PageView, hooks: StepHooks): Promise<ProposalResult> {
    const { journal, actor } = this.context;
    const action_id = newId('action');
    const started = journal.worked;
    const { seq } = journal.run;
    const end = ({ outcome, detail, value }: Ending): void => {
      journal.record(
        {
          type: 'action_ended',
          action_id,
          outcome,
          detail,
          value,
          milliseconds: journal.worked - started,
        },
        actor,
      );
    };
    try {
      const ending = proposal.action
        ? await this.#guard(action_id, proposal, view, hooks)
        : this.#reject(action_id, proposal);
      end(ending);
      return { id: proposal.id, ...ending, detail: ending.detail && journal.redactor.text(ending.detail) };
    } catch (error) {
      const reason = (this.context.signal.aborted ? this.context.signal.reason : error) as Error;
      const performed = this.tracker.attribution?.action.id === action_id;
      if (journal.run.seq > seq)
        end({ outcome: reason instanceof Halt && !performed ? 'refused' : 'failed', detail: reason.message });
      throw reason;
    }
  }

  #reject(action_id: string, { raw, problem, intent }: Extract<Proposal, { action: null }>): Ending {
    const { journal, actor } = this.context;
    const step = journal.run.steps + 1;
    journal.record(
      {
        type: 'action_proposed',
        step,
        action_id,
        action: null,
        raw,
        description: 'An action that Belay does not know',
        intent,
        element: null,
        permission: null,
      },
      actor,
    );
    return { outcome: 'failed', detail: problem };
  }

  #inspect(action: Action): Promise<AimedAction['found']> {
    const { session, signal } = this.context;
    return session.browser
      .inspect(action, signal)
      .catch((error: unknown) => (isPlannersFault(error) ? error : Promise.reject(error as Error)));
  }

  /** A `select` on a custom drop-down becomes a click on its option, and gets the checks of a click. */
  async #aim(proposed: Action, hooks: StepHooks): Promise<AimedAction> {
    const found = hooks.perform ? null : await this.#inspect(proposed);
    if (!found || found instanceof BrowserError) return { action: proposed, found };
    const action = (await hooks.resolveAction?.(found)) ?? proposed;
    if (hooks.isRedundant?.(found)) return { action, found, isRedundant: true };
    if (action.kind === 'set_checked') return { action, found, isRedundant: found.control?.checked === action.checked };
    if (action.kind !== 'select' || !found.control?.opens_list || !hooks.openList) return { action, found };
    if (found.controlValue === action.option) return { action, found, isRedundant: true };
    await hooks.openList(found.descriptor);
    const option = { role: 'option', name: action.option, tag: 'li', frame: found.descriptor.frame };
    const click: Action = { kind: 'click', target: { element: option } };
    return { action: click, found: await this.#inspect(click) };
  }

  async #guard(action_id: string, proposal: ValidProposal, view: PageView, hooks: StepHooks): Promise<Ending> {
    const { context, tracker } = this;
    const { journal, session, scope, actor } = context;
    const { intent, confirmation, stepIndex: routine_step } = proposal;
    const { action, found, isRedundant } = await this.#aim(proposal.action, hooks);
    const inspection = found instanceof BrowserError ? null : found;
    const { dialog } = session.browser;
    const actionContext = {
      element: inspection?.facts ?? null,
      frameUrl: inspection?.frameUrl ?? null,
      page: view.facts,
      viewport: view.viewport,
      dialog,
    };
    const judgement = found instanceof BrowserError ? null : judgeAction(scope, action, actionContext);
    // The confirm() that an approved click opens is part of what was approved.
    const opener = action.kind === 'dialog' && action.accept ? tracker.approvedDialogOpener : null;
    const permission = judgement?.verdict === 'allow' ? (judgement.permission ?? opener?.permission ?? null) : null;
    const description =
      opener?.description ??
      describeAction(action, inspection?.descriptor) +
        (action.kind === 'dialog' && dialog ? ` "${dialog.message}"` : '');
    const marks = { point: inspection?.point, box: inspection?.box };
    const step = journal.run.steps + 1;
    journal.record(
      {
        type: 'action_proposed',
        step,
        action_id,
        action,
        description,
        intent,
        element: inspection?.descriptor ?? null,
        ...marks,
        permission,
        routine_step,
        control: inspection?.control,
        auxiliary: hooks.isAuxiliary,
      },
      actor,
    );
    if (!judgement) return { outcome: 'failed', detail: (found as BrowserError).message };
    if (isRedundant) return { outcome: 'done', detail: 'It was already so.' };
    if (judgement.verdict === 'refuse') return { outcome: 'refused', detail: judgement.detail };
    if (view.facts.url !== this.#page.url)
      this.#page = { url: view.facts.url, openedBy: tracker.lastDescription ?? scope.contract.start_url ?? null };
    const entered = this.#enteredOn(view);
    const tracked: TriggeringAction = {
      id: action_id,
      description,
      permission,
      href: inspection?.facts.href ?? null,
      label: inspection?.facts.name ?? '',
      stepKey: this.#getStepKey(proposal.action, routine_step, [
        description,
        [...entered].toSorted(),
        getStepPageKey(view.facts.url, entered.size > 0),
      ]),
      typedText: isTextAction(action) || action.kind === 'dialog' ? action.text : undefined,
      pickedOption: action.kind === 'select' ? action.option : undefined,
      gesture: classifyGesture(action, inspection?.facts ?? null),
      isAuxiliary: hooks.isAuxiliary,
    };
    await tracker.runGuard(description, async () => {
      if (judgement.verdict === 'stop') throw new Halt(judgement.stop);
      const unresolvedStop = permission && getUnresolvedWriteStop(context);
      if (unresolvedStop) throw unresolvedStop;
      const isInherited = opener !== null && tracker.inheritApproval(tracked);
      const needsApproval = confirmation !== undefined || (judgement.needsApproval && !isInherited);
      if (needsApproval) {
        const detail =
          confirmation === undefined
            ? `This counts as ${permission}, which a person approves each time.`
            : `The model asks for confirmation: ${confirmation}`;
        const target = [
          action.kind,
          'text' in action && action.text,
          [...entered].toSorted(),
          description,
          dialog?.message,
        ];
        const href = inspection?.facts.href;
        // A page whose URL has a new id on each visit is known by its content and the step that opened it.
        const targets = [
          [
            action.kind,
            'text' in action && action.text,
            pageSignature(view.facts.url),
            [...entered].toSorted(),
            description,
            href,
            dialog?.message,
          ],
          [target, href, this.#page.openedBy, getPageContentKey(view.facts)],
        ];
        const fields = { title: description, detail, action_id, permission: permission ?? undefined, ...marks };
        await tracker.approveAction(tracked, targets, fields);
      }
      // The page has had the model's time, and perhaps a person's, to change.
      if ((permission || needsApproval) && !dialog) await this.observer.recheckInvariants();
    });
    if (isTextAction(action)) entered.add(action.text);
    if (action.kind === 'select') entered.add(action.option);
    hooks.beforeInput?.(action_id, action, inspection);
    const ending = await this.#perform(action, inspection, tracked, hooks);
    return { ...ending, approved: confirmation === undefined ? undefined : true };
  }

  /** A routine's step is known by its action, and by how many equal ones come before it. */
  #getStepKey(action: Action, routineStep: number | undefined, modelStep: unknown): string {
    if (routineStep === undefined) return JSON.stringify(modelStep);
    const serialized = JSON.stringify(action);
    const earlierSteps = this.context.routine?.steps.slice(0, routineStep) ?? [];
    return `${earlierSteps.filter((step) => JSON.stringify(step.action) === serialized).length} ${serialized}`;
  }

  /** What has been typed or picked on this page since the last write. An approval to send one thing is none for another. */
  #enteredOn(view: PageView): Set<string> {
    const key = `${this.context.journal.run.writes} ${pageSignature(view.facts.url)}`;
    if (key !== this.#form.key) this.#form = { key, entered: new Set() };
    return this.#form.entered;
  }

  async #perform(
    action: Action,
    inspection: Inspection | null,
    tracked: TriggeringAction,
    hooks: StepHooks,
  ): Promise<Ending> {
    const { session, signal, deferredFailure } = this.context;
    deferredFailure.throwIfReported();
    try {
      return await this.tracker.trackAction(
        tracked,
        { sendsInput: ACTION_TRAITS[action.kind].input !== 'none', pageUrl: session.browser.identity.getPageUrl() },
        async () => {
          const value = await (hooks.perform?.() ?? this.#send(action, inspection));
          if (action.kind !== 'read') {
            await session.browser.settle(signal);
            await this.files.answerChooser();
            await Promise.all([this.gate.drained(), this.files.moving]);
            await hooks.afterInput?.();
            await Promise.all([this.gate.drained(), this.files.moving]);
          }
          signal.throwIfAborted();
          return { outcome: 'done', value };
        },
      );
    } catch (error) {
      if (isPlannersFault(error)) return { outcome: 'failed', detail: error.message };
      throw error;
    }
  }

  async #send(action: Action, inspection: Inspection | null): Promise<OutputValue | undefined> {
    const { session, scope, signal } = this.context;
    const { browser } = session;
    if (action.kind === 'capture') return this.files.capture(action, inspection);
    if (action.kind === 'choose_file') {
      const path = scope.contract.upload_paths[action.index];
      if (!path) throw new BrowserError('bad_action', `The task has no file with index ${action.index}.`);
      await browser.chooseFiles([path], signal);
    } else await browser.perform(action, inspection, signal);
    return undefined;
  }
}
