import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Action, Point } from '#shared/action';
import type { OutputOf } from '#shared/api/index';
import type { RecordingState } from '#shared/api/routines';
import { Contract } from '#shared/contract';
import { count } from '#shared/count';
import type { ElementDescriptor } from '#shared/descriptor';
import { formatExpectation } from '#shared/format/expectation';
import { covers, hostOf } from '#shared/domains';
import { BelayError, messageOf } from '#shared/errors';
import type { LiveInput } from '#shared/live';
import type { AnchorOptions } from '#shared/model/anchor';
import { convertColumns } from '#shared/model/collection';
import type { OutputType, OutputValue } from '#shared/output';
import type { Permission } from '#shared/permissions';
import { secretTypedBy, SignInSteps, type Routine } from '#shared/routine';
import { describeAction, describeSource } from '#shared/routine-text';
import { parametersOf } from '#shared/templates';
import { validate } from '#shared/validate';
import { webAddress } from '../../browser/navigation';
import type { Operator, Services, Witness } from '../../sessions/operator';
import type { Session } from '../../sessions/session';
import { referenceFor } from '../../sessions/sign-in';
import { routineFromSteps, type RecordedStep } from './compile';
import { Demonstration } from './demonstration';
import { DemonstrationObserver } from './demonstration-observer';
import { stateResults } from './stated-steps';
import type { RequestSignature } from '../../trust/requests/signature';
import { classifyAnswer } from '../../trust/action-policy';

function describePointingFailure(as: OutputType, { method, selector }: AnchorOptions): string {
  if (selector) return `The selector "${selector}" must match this value and nothing else.`;
  if (method) return `This value cannot be found again by its ${method}.`;
  return as === 'table'
    ? 'There is no table or list at that point.'
    : 'There is no value at that point that could be found again.';
}

/** One demonstration in a profile that an operator holds. */
export class Recording implements Witness {
  readonly #demonstration = new Demonstration();
  readonly #startedAt = Date.now();
  /** What each output showed when it was pointed at. */
  readonly #shown = new Map<string, { text: string; value: OutputValue }>();
  readonly #observer: DemonstrationObserver;
  #longPolls: string[] = [];
  readonly #uploads: string[] = [];
  #downloaded = false;
  #recorded: Promise<unknown> = Promise.resolve();

  /** `startUrl` is given for public pages, which have no account to say where a run starts. */
  constructor(
    private readonly services: Services,
    readonly operator: Operator,
    private readonly session: Session,
    readonly purpose: RecordingState['purpose'],
    private readonly startUrl: string | undefined,
  ) {
    this.#observer = new DemonstrationObserver(operator, session, this.#demonstration, startUrl);
  }

  /** Changes the steps after the inputs that are still on their way. */
  #inTurn<Result>(change: () => Result | Promise<Result>): Promise<Result> {
    const changed = this.#recorded.then(change);
    this.#recorded = changed.catch(() => {}).then(() => this.services.store.changes.touch('recording'));
    return changed;
  }

  input(input: LiveInput): Promise<void> {
    const { browser } = this.session;
    if (input.kind === 'wheel' || (input.kind === 'mouse' && input.phase === 'move')) {
      // It changes no step, and must still not overtake a press.
      const sent = this.#recorded.then(() => browser.input(input));
      this.#recorded = sent.catch(() => {});
      return sent;
    }
    return this.#inTurn(async () => {
      if (this.purpose === 'routine') await this.#observer.observeInput(input);
      const reached = await browser.touch(input);
      this.#demonstration.input(input.kind === 'navigate' ? { ...input, url: webAddress(input.url) } : input, reached);
      if (reached) this.#observer.observeStep(input, reached);
    });
  }

  wrote(signature: RequestSignature): void {
    this.#observer.recorder.recordWrite(signature);
  }

  answeredDialog(action: Action): void {
    const { dialog } = this.session.browser;
    this.#observer.recorder.recordPrompt('dialog');
    void this.#inTurn(() => {
      this.#demonstration.recordExpectation({ dialog: true });
      this.#demonstration.add(action);
      this.#demonstration.recordPermission((answer) => dialog && classifyAnswer(answer, dialog));
    });
  }

  choseFiles(paths: string[]): void {
    void this.#inTurn(() => {
      for (const path of paths) this.#demonstration.add({ kind: 'choose_file', index: this.#uploads.push(path) - 1 });
    });
  }

  downloaded(name: string): void {
    this.#observer.recorder.recordDownload(name);
    void this.#inTurn(() => (this.#downloaded = true));
  }

  /** With `options.name`, the value becomes an output. */
  point(
    point: Point,
    as: Exclude<OutputType, 'file'>,
    options: AnchorOptions,
    signal: AbortSignal,
  ): Promise<OutputOf<'recording.point'>> {
    const { values } = this.session.browser;
    const { redactor } = this.operator;
    return this.#inTurn(async () => {
      const problem = await this.#observer.settle();
      if (problem) throw new BelayError('bad_input', `${problem} Load the data again, then point at the value.`);
      const pointed = await values.pointAt(point, as, signal, options);
      if (!pointed) throw new BelayError('bad_input', describePointingFailure(as, options));
      const { descriptor, box, methods } = pointed;
      const { name } = options;
      if (name !== undefined) {
        const { raw, value, isRounded } =
          as === 'table'
            ? await this.#readDrawnRows(descriptor, signal)
            : await values.readValue(descriptor, as, signal);
        this.#demonstration.read(
          name,
          as,
          { ...descriptor, ...(isRounded && { rounded: true }) },
          this.#observer.describeRead(),
        );
        this.#shown.set(name, redactor.value({ text: raw, value }));
      }
      const label = descriptor.label ?? descriptor.column ?? descriptor.suffix ?? descriptor.section ?? '';
      const source = describeSource(descriptor).replace(/^ (from|in) /, '');
      return {
        ...redactor.value({ text: pointed.text, label, source }),
        box,
        methods,
        selector: descriptor.selector ?? pointed.selector,
      };
    });
  }

  async #readDrawnRows(
    descriptor: ElementDescriptor,
    signal: AbortSignal,
  ): Promise<{ raw: string; value: OutputValue; isRounded?: false }> {
    const { rows, context, next, more } = await this.session.browser.values.readCollectionPage(descriptor, 1, signal);
    const raw = `${count(rows.length, 'row')}${(next ?? more) ? ', and more that each run pages through' : ''}`;
    return {
      raw,
      value: convertColumns(
        rows.map(({ cells }) => cells),
        context,
      ),
    };
  }

  remove(index: number): Promise<void> {
    return this.#inTurn(() => this.#demonstration.remove(index));
  }

  /** A stored secret that was typed into a field which did not look like one for secrets is not kept either. */
  #withoutSecrets(steps: RecordedStep[]): RecordedStep[] {
    const { account, redactor } = this.operator;
    return steps.map((step) => {
      const { action } = step;
      if (action.kind !== 'type') return redactor.value(step);
      const typed = this.purpose === 'sign_in' && account && referenceFor(this.session, account, action.text);
      const text = secretTypedBy(action) ? action.text : typed || redactor.text(action.text);
      return { ...redactor.value(step), action: { ...redactor.value(action), text } };
    });
  }

  #routine(): Routine {
    const steps = this.#withoutSecrets(this.#demonstration.steps());
    if (steps.length === 0) throw new BelayError('bad_input', 'Nothing has been recorded yet.');
    const long_polls = this.#longPolls;
    const observed = steps.map((step) => ({
      ...step,
      expect: { ...step.expect, ...(step.action.kind === 'read' && long_polls.length > 0 && { long_polls }) },
    }));
    return routineFromSteps(this.purpose === 'routine' ? observed : steps, parametersOf(this.operator.account, {}));
  }

  #permissions(): Permission[] {
    const { profileId: profile_id } = this.operator.visit;
    const writes = this.services.store.ledger.list({ profile_id, from: this.#startedAt, offset: 0, limit: 1000 }).rows;
    const needed = new Set<Permission>(writes.map(({ permission }) => permission));
    for (const { permission } of this.#demonstration.soFar) if (permission) needed.add(permission);
    if (this.#uploads.length > 0) needed.add('upload_file');
    if (this.#downloaded) needed.add('download_file');
    return [...needed];
  }

  #signInSteps(): Routine['steps'] {
    return validate(SignInSteps, this.#routine().steps, 'The sign-in');
  }

  #task(): Contract {
    const routine = this.#routine();
    const actions = routine.steps.map(({ action }) => action);
    if (actions.some((action) => secretTypedBy(action))) {
      throw new BelayError(
        'bad_input',
        'A routine cannot type into a sign-in form. Remove those steps, or sign in first and record again.',
      );
    }
    const { site, account } = this.operator;
    const own = site?.domains ?? [];
    const visited = [
      this.startUrl ?? '',
      ...actions.flatMap((action) => (action.kind === 'navigate' ? action.url : [])),
    ];
    const outputs = actions.flatMap((action) => (action.kind === 'read' ? [[action.name, action.as] as const] : []));
    const others = visited.filter((url) => !/^[^/]*\/\/[^/]*\{\{/.test(url)).map(hostOf);
    return validate(
      Contract,
      {
        task_goal: `Do this: ${actions.map((action) => describeAction(action)).join('; ')}.`.slice(0, 20_000),
        ...(!account && { account_label: null, start_url: this.startUrl }),
        allowed_domains: [...new Set([...own, ...others.filter((host) => host && !covers(own, host))])],
        allowed_actions: ['open_page', 'read_status', 'capture_result', ...this.#permissions()],
        ...(outputs.length > 0 && { output: Object.fromEntries(outputs) }),
        ...(this.#downloaded && { save_to: join(homedir(), 'Downloads', account ? '{{account.label}}' : '') }),
        upload_paths: this.#uploads,
        routine,
      },
      'The routine',
    );
  }

  signInSteps(): Promise<Routine['steps']> {
    return this.#inTurn(() => this.#signInSteps());
  }

  task(): Promise<Contract> {
    return this.#inTurn(async () => {
      await this.#observer.settle();
      this.#longPolls = await this.#observer.findLongPolls();
      return this.#task();
    });
  }

  async preview(): Promise<OutputOf<'recording.preview'>> {
    const output = Object.fromEntries(this.#shown.entries().map(([name, { value }]) => [name, value]));
    return { contract: await this.task(), account_label: this.operator.account?.label ?? null, output };
  }

  #problem(): string | null {
    try {
      if (this.purpose === 'sign_in') this.#signInSteps();
      else this.#task();
      return null;
    } catch (error) {
      return messageOf(error);
    }
  }

  state(): RecordingState {
    const steps = this.#withoutSecrets(this.#demonstration.soFar).map((step) => ({
      // One step at a time, so that the indexes stay those of the demonstration.
      text: describeAction(stateResults([step])[0]?.action ?? step.action, step.element),
      shown: step.action.kind === 'read' ? this.#shown.get(step.action.name)?.text : undefined,
      expects: formatExpectation(step.expect),
    }));
    const permissions = this.purpose === 'routine' ? this.#permissions() : [];
    return { purpose: this.purpose, steps, permissions, problem: steps.length > 0 ? this.#problem() : null };
  }
}
