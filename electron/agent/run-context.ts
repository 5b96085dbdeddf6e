import type { Client } from '#shared/client';
import type { EventOf, RunEvent } from '#shared/events';
import type { Account } from '#shared/profile';
import type { Routine } from '#shared/routine';
import type { Findings } from '../sessions/connection-checks';
import { Halt } from '../sessions/halt';
import type { Session } from '../sessions/session';
import type { AccountKey } from '../store/ledger';
import type { Scope } from '../trust/scope';
import { DeferredFailure, TransientError } from './errors';
import { Journal } from './journal';
import { isUnderRepair, routineIn } from './repair';
import type { AgentServices } from './services';

export type CheckOccasion = EventOf<'checks_made'>['occasion'];

/** What the components of one attempt share. No field can be assigned: changing state has a single owner elsewhere. */
export class RunContext {
  readonly origin: EventOf<'run_created'>;
  /** The run's events before this attempt. */
  readonly priorEvents: readonly RunEvent[];
  readonly journal: Journal;
  readonly accountKey: AccountKey;
  /** The account as stored when the attempt started. Null for a task on public pages, or a deleted account. */
  readonly account: Account | null;
  readonly routine: Routine | undefined;
  /** Messages for the planner's next observation. */
  readonly notices: string[] = [];
  readonly deferredFailure = new DeferredFailure();
  /** The id under which request rules are stored. A task on public pages uses the host of its `start_url`. */
  readonly siteId: string;
  readonly #startedUnderRepair: boolean;
  readonly #abortController = new AbortController();

  constructor(
    readonly services: AgentServices,
    runId: string,
    readonly client: Client,
    private readonly getSession: () => Session | null,
  ) {
    const { store, fleet } = services;
    this.priorEvents = store.log.read(runId);
    this.origin = this.priorEvents[0] as EventOf<'run_created'>;
    const { profile_id, account_id, site, contract } = this.origin;
    this.journal = new Journal(store, store.log.get(runId), client.caller);
    this.accountKey = { profile_id, account_id };
    this.account = account_id && fleet.records.find('accounts', account_id) ? fleet.accounts.get(account_id) : null;
    this.routine = routineIn(this.priorEvents);
    this.#startedUnderRepair = isUnderRepair(this.priorEvents);
    this.siteId = site?.id ?? URL.parse(contract.start_url ?? '')?.hostname ?? '';
  }

  /** The contract, with the site as stored now: an answer in one run applies to all of them at once. */
  get scope(): Scope {
    return { contract: this.origin.contract, site: this.services.fleet.sites.find(this.siteId) ?? this.origin.site };
  }

  /** A model may take over from a routine that drifts. */
  get actor(): 'agent' | 'routine' {
    const isRepairing = this.#startedUnderRepair || this.journal.hasRecorded('routine_drifted');
    return this.routine && !isRepairing ? 'routine' : 'agent';
  }

  get session(): Session {
    const session = this.getSession();
    if (!session) throw new TransientError('The browser is not open.', true);
    return session;
  }

  get isBrowserAlive(): boolean {
    return this.getSession()?.alive === true;
  }

  /** Aborts with a `Halt`, or with whatever else ends the attempt from outside. */
  get signal(): AbortSignal {
    return this.#abortController.signal;
  }

  abort(reason: unknown): void {
    this.#abortController.abort(reason);
  }

  /** Logs `findings` and stores them as the profile's health. */
  recordChecks({ checks, notes }: Findings, occasion: CheckOccasion): void {
    for (const note of notes) this.journal.note(note);
    if (checks.length === 0) return;
    this.journal.record({ type: 'checks_made', occasion, checks });
    const { profile_id, account_id } = this.accountKey;
    this.services.fleet.profiles.recordChecks(profile_id, account_id, this.journal.redact(checks));
  }

  /** As `recordChecks`, and throws the stop that `findings` call for. */
  enforceChecks(findings: Findings, occasion: CheckOccasion): void {
    this.recordChecks(findings, occasion);
    if (findings.stop) throw new Halt(findings.stop);
  }
}
