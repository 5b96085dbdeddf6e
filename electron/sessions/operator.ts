import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Action } from '#shared/action';
import { isPrivateHost } from '#shared/addresses';
import { covers, hostOf } from '#shared/domains';
import type { Caller } from '#shared/events';
import type { Write } from '#shared/ledger';
import type { LiveInput } from '#shared/live';
import { isSensitive } from '#shared/permissions';
import type { Account } from '#shared/profile';
import type { RequestFacts } from '#shared/request';
import type { RequestTrigger } from '#shared/request-rule';
import type { Site } from '#shared/site';
import type { Download, Verdict } from '../browser/profile-browser';
import { logError } from '../logging/log';
import { logProgrammingError } from '../logging/programming-error';
import type { Fleet } from '../profiles/fleet';
import type { Store } from '../store/store';
import { createRedactor, type Redactor } from '../trust/redactor';
import { classifyRequest, describeRequest } from '../trust/request-class';
import { isBackgroundCandidate, mayCarryQueuedInput } from '../trust/requests/background';
import type { RequestSignature, SignatureContext } from '../trust/requests/signature';
import { keepDownload } from './downloads';
import type { Holder } from './holder';
import { OperatorInputTracker } from './operator-input';
import type { Lease, SessionPool } from './pool';
import { newQuestion, type GivenAnswer, type OpenQuestions, type QuestionFields } from './questions';
import type { Session } from './session';
import { carriesSecret, leaksSecret, storedLogin } from './sign-in';
import { pendingWrite, watchWrite } from './write-watch';

const MAX_DOWNLOAD_BYTES = 10 * 2 ** 30;
const WRITES_END_WITHIN = 10_000;

export interface Services {
  store: Store;
  fleet: Fleet;
  pool: SessionPool;
  questions: OpenQuestions;
}

export interface Visit {
  profileId: string;
  account: Account | null;
  /** The run that was taken over. Its log gets the operator's writes. */
  runId: string | null;
  /** The run in review that the operator opened the profile for. */
  stoppedRunId?: string;
  /** Hosts that the operator named besides the profile's sites. */
  hosts: string[];
  caller: Caller;
}

/** A request of the operator's, with what its signature and its trigger are. */
export interface ClassifiedRequest {
  request: RequestFacts;
  signatureContext: SignatureContext;
  trigger: RequestTrigger;
  /** It carries a stored secret. */
  isSignIn: boolean;
}

/** Is told what an operator does beside the page. */
export interface Witness {
  answeredDialog(answer: Action): void;
  choseFiles(paths: string[]): void;
  downloaded(name: string): void;
  /** A write is about to be sent because of an input. */
  wrote(signature: RequestSignature): void;
}

/** A person at the controls. The proxy binding and the gate stay, no contract applies, and writes are recorded as theirs. */
export class Operator implements Holder {
  readonly kind = 'operator';
  readonly runId: string | null;
  readonly account: Account | null;
  readonly lease: Lease;
  /** While Belay fills in stored secrets, requests are checked for them. */
  signingIn = false;
  /** For whatever learns from the visit. */
  readonly seen = new EventEmitter<{ request: [RequestFacts]; input: [LiveInput]; classified: [ClassifiedRequest] }>();
  /** The recording under way. */
  witness: Witness | undefined;
  readonly #left = new AbortController();
  readonly redactor: Redactor;
  readonly #input: OperatorInputTracker;
  #hasLoadedPage = false;
  readonly #inFlight = new Set<Promise<void>>();
  #prompt: { subject: object; withdraw: AbortController } | undefined;

  constructor(
    private readonly services: Services,
    readonly visit: Visit,
    from?: Lease,
  ) {
    this.runId = visit.runId;
    this.account = visit.account;
    this.#input = new OperatorInputTracker(visit.account);
    this.seen.on('input', (input) =>
      this.#input.recordInput(input, this.lease.session?.browser.identity.getPageUrl() ?? ''),
    );
    this.redactor = createRedactor(services.fleet.secretsOf(visit.profileId));
    this.lease = services.pool.lease(visit.profileId, this, from);
  }

  /** Aborts when the operator no longer has the profile. */
  get left(): AbortSignal {
    return this.#left.signal;
  }

  get site(): Site | null {
    return (this.account && this.services.fleet.sites.find(this.account.site_id)) ?? null;
  }

  lists(host: string): boolean {
    const { site } = this;
    return covers([...this.visit.hosts, ...(site?.domains ?? []), ...(site?.auth.origins.map(hostOf) ?? [])], host);
  }

  gate(request: RequestFacts): Verdict | Promise<Verdict> {
    const { site } = this;
    const { session } = this.lease;
    const host = hostOf(request.url);
    if (!session || (isPrivateHost(host) && !this.lists(host))) return { pass: false };
    if (this.signingIn && leaksSecret(session, site, request)) return { pass: false };
    this.seen.emit('request', request);
    this.#hasLoadedPage ||= request.topLevel && !request.probe;
    // Input in a real window, or to a page that a run handed over, does not pass through here.
    const mayFollowInput =
      !request.probe &&
      (this.#input.hasInput || session.plan.headed || !this.#hasLoadedPage || (this.signingIn && request.topLevel));
    const signatureContext = this.#input.recordRequest(request, session.browser.identity.getPageUrl());
    const found = classifyRequest(site, request, signatureContext);
    const isSignIn = found.kind === 'write' && !isSensitive(found.permission) && carriesSecret(session, request);
    const decide = (trigger: RequestTrigger): Verdict => {
      if (!request.probe) this.seen.emit('classified', { request, signatureContext, trigger, isSignIn });
      if (found.kind !== 'write') return { pass: found.kind !== 'ignore' };
      if (trigger === 'page' && !isSignIn && isBackgroundCandidate(request, found)) return { pass: true };
      if (request.probe) return { pass: false };
      const description = describeRequest(request, signatureContext);
      if (trigger === 'input' && !isSignIn) this.witness?.wrote(found.getSignature());
      return this.#record(session, request, {
        permission: isSignIn ? 'sign_in' : found.permission,
        operation: found.operation,
        description,
      });
    };
    if (!mayFollowInput) return decide('page');
    if (found.kind !== 'write' || !request.wasSentByTimer) return decide('input');
    return request
      .wasSentByTimer()
      .then((isTimers) => decide(isTimers && !mayCarryQueuedInput(request, found.getSignature()) ? 'page' : 'input'));
  }

  #record(
    session: Session,
    request: RequestFacts,
    { permission, operation, description: sent }: Pick<Write, 'permission' | 'operation' | 'description'>,
  ): Verdict {
    const { vault, log, ledger } = this.services.store;
    const { account, runId } = this;
    const description = this.redactor.text(`The operator sent ${sent}`);
    const owner = {
      profile_id: this.visit.profileId,
      account_id: account?.id ?? null,
      account_label: account?.label ?? null,
    };
    const entry = pendingWrite(vault, request, {
      ...owner,
      run_id: runId,
      batch_id: null,
      action_id: null,
      actor: 'operator',
      permission,
      description,
      operation: operation && this.redactor.text(operation),
    });
    const write = { ...entry, url: this.redactor.text(entry.url) };
    const author = { actor: 'operator', caller: this.visit.caller } as const;
    if (runId) log.append(runId, author, { type: 'write_intended', write });
    else ledger.add(write);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#inFlight.add(promise);
    const onOutcome = watchWrite(session.gateway, this.site, { request, permission }, ({ answer: _, ...end }) => {
      this.#inFlight.delete(promise);
      resolve();
      if (runId)
        log.append(runId, author, {
          type: 'write_ended',
          write_id: write.id,
          ...end,
          detail: end.detail && this.redactor.text(end.detail),
        });
      else ledger.end(write.id, end);
    });
    return { pass: true, onOutcome };
  }

  #ask(
    fields: Pick<QuestionFields, 'kind' | 'title' | 'detail'> & Partial<QuestionFields>,
    until: AbortSignal,
  ): Promise<GivenAnswer | null> {
    const { profileId: profile_id } = this.visit;
    const text = { title: this.redactor.text(fields.title), detail: this.redactor.text(fields.detail) };
    const question = newQuestion({
      run_id: null,
      profile_id,
      account_label: this.account?.label ?? null,
      url: '',
      binding: profile_id,
      ...fields,
      ...text,
    });
    return this.services.questions.wait(question, AbortSignal.any([until, this.left]));
  }

  async credentials(url: string): Promise<{ username: string; password: string } | null> {
    const { site, account } = this;
    const { session } = this.lease;
    const stored = this.signingIn && session && site && account ? storedLogin(session, site, account, url) : null;
    if (stored) return stored;
    const { origin } = new URL(url);
    const answer = await this.#ask(
      {
        kind: 'http_auth',
        title: `Sign in to ${origin}`,
        detail: 'The site asks for a username and password.',
        url: origin,
      },
      this.left,
    );
    return answer?.choice === 'sign_in' ? { username: answer.username ?? '', password: answer.password ?? '' } : null;
  }

  /** The live view cannot show a page's dialogs and file choosers, so they become questions. */
  promptChanged(): void {
    const browser = this.lease.session?.browser;
    const subject = browser?.dialog ?? browser?.fileChooser;
    if (subject === this.#prompt?.subject) return;
    this.#prompt?.withdraw.abort();
    this.#prompt = subject ? { subject, withdraw: new AbortController() } : undefined;
    // A page that closed its own prompt in the meantime needs no answer.
    if (this.#prompt) this.#relayPrompt(this.#prompt.withdraw.signal).catch(logProgrammingError);
  }

  async #relayPrompt(until: AbortSignal): Promise<void> {
    const browser = this.lease.session?.browser;
    if (browser?.dialog) {
      const { type, message, default_text } = browser.dialog;
      const title = type === 'beforeunload' ? 'Leave this page?' : 'The page asks';
      const answer = await this.#ask(
        { kind: 'dialog', title, detail: message, ...(type === 'prompt' && { default_text }) },
        until,
      );
      if (!answer) return;
      const action: Action = { kind: 'dialog', accept: answer.choice === 'accept', text: answer.text };
      this.witness?.answeredDialog(action);
      await browser.perform(action, null, this.left);
    } else if (browser?.fileChooser) {
      const answer = await this.#ask(
        {
          kind: 'file_chooser',
          title: 'The page asks for a file',
          detail: 'Choose what to upload.',
          multiple: browser.fileChooser.multiple,
        },
        until,
      );
      const paths = answer?.choice === 'choose' ? (answer.paths ?? []) : [];
      this.witness?.choseFiles(paths);
      if (answer) await browser.chooseFiles(paths, this.left);
    }
  }

  downloadLimit(): number {
    return MAX_DOWNLOAD_BYTES;
  }

  downloaded(download: Download): void {
    this.witness?.downloaded(download.suggestedName);
    keepDownload(join(homedir(), 'Downloads'), download).catch((error: unknown) =>
      logError('A download could not be kept.', error),
    );
  }

  died(): void {
    void this.leave();
  }

  async giveWay(): Promise<void> {
    this.#left.abort();
    if (this.#inFlight.size === 0) return;
    await Promise.race([
      Promise.all(this.#inFlight),
      new Promise((resolve) => setTimeout(resolve, WRITES_END_WITHIN).unref()),
    ]);
  }

  async leave(): Promise<void> {
    await this.giveWay();
    await this.lease.release();
  }
}
