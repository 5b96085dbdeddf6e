import type { WritePermission } from '#shared/permissions';
import type { RequestFacts } from '#shared/request';
import { halt } from '../sessions/halt';
import type { RequestOrigin } from '../trust/requests/background';
import { SignatureContextTracker } from '../trust/requests/signature-context';
import type { OperatorPrompter, PromptFields } from './operator-prompter';
import type { RunContext } from './run-context';

/** An action that sent input to the page. */
export interface TriggeringAction {
  readonly id: string;
  readonly description: string;
  /** The sensitive write that the action's element indicates. */
  readonly permission: WritePermission | null;
  readonly href: string | null;
  /** The accessible name of its element. */
  readonly label: string;
  /** Equal when the same step is taken again on the same page and row, in any attempt or run. */
  readonly stepKey: string;
  /** What it typed or picked. */
  readonly typedText?: string;
  readonly pickedOption?: string;
  /** `press` can change or submit something, `deletion` is the Delete key outside a field, `view` only moves the view. */
  readonly gesture: 'press' | 'deletion' | 'view';
  /** Belay took it in order to read a table or reach an option, so it is not meant to write. */
  readonly isAuxiliary?: boolean;
}

/** The last action at the moment that a page started a request. */
export interface Attribution {
  readonly action: TriggeringAction;
  /** False once the page has settled after the action. */
  readonly inProgress: boolean;
  /** The action had already made the page go somewhere. */
  readonly hasNavigated: boolean;
  /** `action.permission` until its approved write is over, or `delete_data` while a deletion is unsaved. */
  readonly permission: WritePermission | null;
  readonly href: string | null;
}

type ApprovalFields = Omit<PromptFields, 'kind' | 'binding'>;

/** Separates the alternatives within one question's `binding`. */
const BINDING_SEPARATOR = '|';

/** Knows which action a request belongs to, and is the only owner and consumer of approvals. */
export class ActionTracker {
  readonly signatureContext: SignatureContextTracker;
  #action: TriggeringAction | null = null;
  /** The presses of this attempt, in order. */
  readonly #presses: TriggeringAction[] = [];
  /** The presses on the open page that have sent no request. */
  readonly #pressesWithoutRequest = new Set<TriggeringAction>();
  /** The last top-level request, with the action that it followed. Null on a page that an operator handed over. */
  #navigation: { url: string; action: TriggeringAction | null } | null = null;
  #hasUnsavedDeletion = false;
  #inProgress = false;
  /** The permissions that a person approved for each action. */
  readonly #grants = new WeakMap<TriggeringAction, Set<WritePermission | null>>();
  readonly #actionsWithWrite = new WeakSet<TriggeringAction>();
  #lastDescription: string | null = null;
  #blockedDescription: string | null = null;
  #isSigningIn = false;

  constructor(
    private readonly context: RunContext,
    private readonly prompter: OperatorPrompter,
  ) {
    this.signatureContext = new SignatureContextTracker(context.account);
  }

  /** Null on the entry page, before any action. */
  get attribution(): Attribution | null {
    const action = this.#action;
    if (!action) return null;
    const isSpent = !this.#inProgress && this.#grants.has(action) && this.#actionsWithWrite.has(action);
    const permission = isSpent ? null : action.permission;
    return {
      action,
      inProgress: this.#inProgress,
      hasNavigated: this.#inProgress && this.#navigation?.action === action,
      permission: permission ?? (this.#hasUnsavedDeletion ? 'delete_data' : null),
      href: permission ? action.href : null,
    };
  }

  get lastPress(): TriggeringAction | undefined {
    return this.#presses.at(-1);
  }

  /** The text that is being typed now. */
  get pendingText(): string | undefined {
    return this.#inProgress ? this.#action?.typedText : undefined;
  }

  get pickedOptions(): string[] {
    return this.#presses.flatMap(({ pickedOption, label }) => [pickedOption ?? label]);
  }

  /** The page may have queued the effect of an input, to send it from a timer. */
  get hasInputWithoutRequest(): boolean {
    return this.#pressesWithoutRequest.size > 0;
  }

  /** Whether anything was typed or pressed after the action of `earlier`, other than pressing the one of `later`. */
  hasInputBetween(earlier: Attribution | null, later: Attribution | null): boolean {
    const presses = this.#presses.slice(this.#presses.findIndex((press) => press === earlier?.action) + 1);
    return presses.some((press) => press !== later?.action || press.typedText !== undefined);
  }

  /** Returns what is behind a request that starts now, short of asking the page. `lastPageUrl` is the last one captured. */
  recordRequest(request: RequestFacts, lastPageUrl: string | undefined): RequestOrigin {
    const action = this.#action;
    if (request.topLevel) {
      this.#navigation = { url: request.url, action };
      this.#pressesWithoutRequest.clear();
      this.#hasUnsavedDeletion &&= request.method !== 'GET';
    }
    if (this.#navigation?.action !== action) return 'input';
    if (!action) return 'entry';
    const { referer } = request.headers;
    const isFromUnloadingPage =
      this.#inProgress && referer === lastPageUrl?.replace(/#.*/s, '') && referer !== this.#navigation.url;
    return request.resourceType === 'Document' || isFromUnloadingPage ? 'input' : 'load';
  }

  /** The action of `attribution` sent a request, so it has not left its effect to a timer. */
  recordOwnRequest(attribution: Attribution | null): void {
    if (attribution?.inProgress) this.#pressesWithoutRequest.delete(attribution.action);
  }

  get isSigningIn(): boolean {
    return this.#isSigningIn;
  }

  /** For the review package: the last action that was performed. */
  get lastDescription(): string | null {
    return this.#lastDescription;
  }

  /** For the review package: the action or request that was about to happen. */
  get blockedDescription(): string | null {
    return this.#blockedDescription;
  }

  /** The approved action that opened the current dialog, if its write has not left. Accepting is part of it. */
  get approvedDialogOpener(): TriggeringAction | null {
    const action = this.#action;
    return action && this.#grants.has(action) && !this.#actionsWithWrite.has(action) ? action : null;
  }

  /** Runs `guard`. If that throws, `description` is what the run was blocked at. */
  async runGuard<Result>(description: string, guard: () => Promise<Result>): Promise<Result> {
    this.#blockedDescription = description;
    const result = await guard();
    if (!this.context.signal.aborted) this.#blockedDescription = null;
    return result;
  }

  recordBlockedRequest(description: string): void {
    this.#blockedDescription ??= description;
  }

  /** Belay opens the entry page: no earlier action accounts for its requests. */
  reset(): void {
    this.#action = null;
  }

  async trackSignIn<Result>(signIn: () => Promise<Result>): Promise<Result> {
    this.reset();
    this.#isSigningIn = true;
    try {
      return await signIn();
    } finally {
      this.#isSigningIn = false;
    }
  }

  /** Attributes requests to `action` from now on, unless it sends no input. A failure voids its approval. */
  async trackAction<Result>(
    action: TriggeringAction,
    { sendsInput, pageUrl }: { sendsInput: boolean; pageUrl: string },
    perform: () => Promise<Result>,
  ): Promise<Result> {
    this.#lastDescription = action.description;
    if (!sendsInput) return perform();
    this.#action = action;
    this.#inProgress = true;
    this.#hasUnsavedDeletion ||= action.gesture === 'deletion';
    this.signatureContext.recordInput(pageUrl);
    if (action.typedText) this.signatureContext.recordTypedText(action.typedText);
    if (action.gesture !== 'view') {
      this.#presses.push(action);
      this.#pressesWithoutRequest.add(action);
    }
    try {
      return await perform();
    } catch (error) {
      this.#grants.delete(action);
      throw error;
    } finally {
      this.#inProgress = false;
    }
  }

  /** Gets one approval for `action`, which then covers the writes that carry it out. */
  async approveAction(action: TriggeringAction, targets: unknown[], fields: ApprovalFields): Promise<void> {
    await this.#consumeApproval(targets, fields);
    this.#grant(action, action.permission);
  }

  /** Moves the approval of `approvedDialogOpener` to the `action` that accepts its dialog. False if it has none to move. */
  inheritApproval(action: TriggeringAction): boolean {
    const opener = this.approvedDialogOpener;
    if (opener?.permission !== action.permission) return false;
    this.#grants.delete(opener);
    this.#grant(action, action.permission);
    return true;
  }

  /** Whether an approval covers a write: any that its action sends before the page settles, or else the first. */
  isApproved(attribution: Attribution | null, permission: WritePermission): boolean {
    return this.#belongsToAction(attribution) && this.#grants.get(attribution.action)?.has(permission) === true;
  }

  /** Whether a write is one of the requests that carry out its action, as opposed to a later one by the page. */
  #belongsToAction(attribution: Attribution | null): attribution is Attribution {
    return attribution !== null && (attribution.inProgress || !this.#actionsWithWrite.has(attribution.action));
  }

  /** Gets one approval for a held write. It also covers the rest of that write's action. */
  async approveWrite(
    attribution: Attribution | null,
    targets: unknown[],
    fields: ApprovalFields & { permission: WritePermission },
  ): Promise<void> {
    await this.#consumeApproval(targets, { ...fields, action_id: attribution?.action.id });
    if (attribution?.inProgress) this.#grant(attribution.action, fields.permission);
  }

  recordWrite(attribution: Attribution | null, permission: WritePermission): void {
    if (permission === 'delete_data') this.#hasUnsavedDeletion = false;
    if (attribution) this.#actionsWithWrite.add(attribution.action);
  }

  #grant(action: TriggeringAction, permission: WritePermission | null): void {
    this.#grants.set(action, new Set(this.#grants.get(action)).add(permission));
  }

  /**
   * Uses an approval that was given while the run was stopped, or else asks for one. Each of `targets` identifies
   * exactly what is approved, and a stored approval counts if it shares one of them.
   */
  async #consumeApproval(targets: unknown[], fields: ApprovalFields): Promise<void> {
    const { journal, accountKey, services } = this.context;
    const hashes = targets.map((target) => services.store.vault.keyedHash(JSON.stringify([accountKey, target])));
    const stored = journal.run.approvals.find((approval) =>
      approval.split(BINDING_SEPARATOR).some((hash) => hashes.includes(hash)),
    );
    const binding = stored ?? hashes.join(BINDING_SEPARATOR);
    if (!stored) {
      const { choice } = await this.prompter.ask({ kind: 'approval', binding, ...fields }, 'approval_required');
      if (choice !== 'approve') throw halt('approval_declined', `Declined: ${fields.title}.`);
    }
    journal.record({ type: 'approval_used', binding, action_id: fields.action_id ?? null });
  }
}
