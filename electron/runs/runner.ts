import type { Client } from '#shared/client';
import { BelayError, messageOf } from '#shared/errors';
import type { Caller } from '#shared/events';
import { isReadOnly } from '#shared/permissions';
import { ACTIVE_STATUSES, ENDED_STATUSES, type Run } from '#shared/run';
import type { Stop } from '#shared/stops';
import type { AgentServices } from '../agent/services';
import { OperatorAbortError } from '../agent/errors';
import { RunAttempt } from '../agent/run-attempt';
import { getUnresolvedWriteStop } from '../agent/unresolved-writes';
import { logError } from '../logging/log';
import { halt } from '../sessions/halt';
import { Operator } from '../sessions/operator';
import { beginVisit } from '../sessions/visits';
import { findScheduledBatch } from '../store/scheduled-runs';
import { concernsTask, wouldHit } from '../agent/incident-keys';
import { Queue, type Ticket } from './queue';
import { adoptLatestRoutine } from './routines/adoption';
import { checkSupersession, listSupersededRuns } from './schedules/supersession';
import { abandonWrites, journalOf, requireReview } from '../agent/stopping';
import { UnloggedRuns } from './unlogged';

const interruption = (detail: string): Stop => ({ reason: 'interrupted', detail });

/** The life of runs: queued, started, paused, resumed, cancelled, interrupted. */
export class Runner {
  readonly #queue: Queue;
  readonly #active = new Map<string, { attempt: RunAttempt; ticket: Ticket; over: Promise<void> }>();
  readonly #watchedClients = new WeakSet<Client>();
  readonly #closing = new AbortController();
  readonly unlogged = new UnloggedRuns(
    (id, { message }) => this.#logLateStop(id, message),
    () => this.services.store.changes.touch('app'),
    this.#closing.signal,
  );
  #paceTimer: NodeJS.Timeout | undefined;
  #fillDue = false;

  constructor(private readonly services: AgentServices) {
    this.#queue = new Queue(services);
    services.pool.on('changed', (profileId) => {
      if (this.#closing.signal.aborted) return;
      if (!services.pool.leaseOf(profileId)) this.#abandonPaused(profileId);
      setImmediate(() => this.#fill());
    });
    // Unlocking the vault, or a higher concurrency, lets waiting runs go.
    services.store.changes.listen((areas) => areas.includes('app') && this.#fill(), this.#closing.signal);
  }

  get busy(): boolean {
    return this.#active.size > 0 || this.#queue.size > 0;
  }

  /** At start: what the last owner left active is interrupted. The console's queue goes on under `own`, if given. */
  takeOverLog(own: Client | null): void {
    const { store } = this.services;
    abandonWrites(store);
    for (const run of store.log.withStatus('running', 'awaiting_approval', 'paused', 'queued')) {
      const durable =
        run.status === 'queued' && run.stops === 0 && (run.caller === 'window' || run.caller === 'schedule');
      if (!durable) this.#stopIdle(run, interruption('Belay ended while the run was active.'));
      else if (own) this.enqueue(run, { ...own, caller: run.caller });
    }
  }

  enqueue(run: Run, client: Client, resumed: boolean = false): void {
    const { log, database } = this.services.store;
    const { contract } = log.origin(run.id);
    const scheduledBatch = findScheduledBatch(database, run.batch_id);
    this.#queue.add({ run, client, writing: !isReadOnly(contract), resumed, host: contract.host, scheduledBatch });
    if (!this.#watchedClients.has(client) && (client.caller === 'cli' || client.caller === 'mcp')) {
      this.#watchedClients.add(client);
      client.closed.addEventListener('abort', () => this.#interrupt(client), { once: true });
    }
    if (client.closed.aborted && client.caller !== 'window') this.#interrupt(client);
    // One look at the queue serves all the runs that join it together.
    if (!this.#fillDue) queueMicrotask(() => this.#fill());
    this.#fillDue = true;
  }

  #fill(): void {
    this.#fillDue = false;
    clearTimeout(this.#paceTimer);
    while (!this.#closing.signal.aborted && this.#active.size < this.services.settings.read().concurrency) {
      const next = this.#queue.take([...this.#active.values()].map(({ ticket }) => ticket));
      if ('retryIn' in next) {
        if (next.retryIn < Infinity) this.#paceTimer = setTimeout(() => this.#fill(), next.retryIn);
        return;
      }
      this.#start(next);
    }
  }

  #start(ticket: Ticket): void {
    const { id } = ticket.run;
    try {
      if (this.#stopIfSuperseded(ticket)) return;
      const attempt = new RunAttempt(this.services, id, ticket.client, ticket.resumed);
      const over = this.#superviseRun(attempt, ticket)
        .catch(async (error: unknown) => {
          logError(`The end of run ${id} could not be recorded.`, error);
          this.unlogged.add(id, error);
          await attempt.lease.release();
        })
        .finally(() => {
          this.#active.delete(id);
          this.#fill();
        });
      this.#active.set(id, { attempt, ticket, over });
    } catch (error) {
      logError(`Run ${id} could not be started.`, error);
      this.unlogged.add(id, error);
    }
  }

  /** No run of a schedule starts until the result is disposed, so that the firings meanwhile can supersede it. */
  holdScheduledRuns(): Disposable {
    this.#queue.isHoldingScheduledRuns = true;
    return {
      [Symbol.dispose]: () => {
        this.#queue.isHoldingScheduledRuns = false;
        this.#fill();
      },
    };
  }

  /** Cancels and returns the runs of earlier firings that the scheduled batch `batchId` replaces. */
  supersedeEarlierRuns(batchId: string): Run[] {
    const { store } = this.services;
    const superseded = listSupersededRuns(store, batchId);
    store.database.transaction(() => {
      for (const { run, successor } of superseded) this.#recordSupersession(run, successor);
    });
    this.#queue.replace(new Map(superseded.map(({ run, successor }) => [run.id, successor.id])));
    return superseded.map(({ run }) => run);
  }

  #recordSupersession(run: Run, successor: Run): void {
    const detail = `Superseded by ${successor.id}, from a later time of its schedule. This run had written nothing.`;
    journalOf(this.services.store, run, 'schedule').record({ type: 'run_ended', status: 'cancelled', detail });
  }

  #stopIfSuperseded({ run, scheduledBatch }: Ticket): boolean {
    const { store, pool } = this.services;
    // A run that is handed back has had the profile all along, so nothing has overtaken it.
    if (!scheduledBatch?.isWriting || pool.leaseOf(run.profile_id)?.holder.runId === run.id) return false;
    const supersession = checkSupersession(store, run, scheduledBatch);
    if (!supersession) return false;
    if ('stop' in supersession) this.#stopIdle(run, supersession.stop);
    else this.#recordSupersession(store.log.get(run.id), supersession.successor);
    return true;
  }

  #logLateStop(id: string, cause: string): void {
    const { store } = this.services;
    const run = store.log.find(id);
    if (!run || !ACTIVE_STATUSES.includes(run.status) || this.#active.has(id)) return;
    abandonWrites(store, id);
    this.#stopIdle(run, interruption(cause));
  }

  async #superviseRun(attempt: RunAttempt, ticket: Ticket): Promise<void> {
    const pause = await attempt.run();
    if (pause) await this.#handOver(attempt, pause.caller);
    else this.#holdBack(ticket, attempt.context.journal.run);
  }

  async #handOver({ context, lease }: RunAttempt, caller: Caller): Promise<void> {
    const { id, profile_id } = context.journal.run;
    const visit = {
      profileId: profile_id,
      account: context.account,
      runId: id,
      hosts: [...context.scope.contract.allowed_domains],
      caller,
    };
    const options = {
      headed: context.origin.headed,
      executable: context.client.environment.BELAY_BROWSER,
      host: context.scope.contract.host,
      from: lease,
    };
    await beginVisit(this.services, visit, options, this.#closing.signal).catch((error: unknown) => {
      this.#abandonPaused(profile_id, messageOf(error));
      return lease.release();
    });
  }

  #abandonPaused(profileId: string, detail: string = 'The browser closed while an operator had the controls.'): void {
    for (const run of this.services.store.log.select("WHERE status = 'paused' AND +profile_id = ?", profileId))
      this.#stopIdle(run, interruption(detail));
  }

  /** Queued runs that would only meet the same stop join its incident without opening a browser. */
  #holdBack(ticket: Ticket, ended: Run): void {
    const { fleet } = this.services;
    const name = ended.account_label ?? ended.profile_id;
    const trialFailed =
      this.#queue.onTrial(ticket) && (ended.reason ? concernsTask(ended.reason) : ended.status === 'failed');
    if (!ended.review && !trialFailed) return;
    // Runs that never started have no result to accept, so they stay out of that incident.
    const cause =
      ended.review && ended.reason !== 'result_unconfirmed' ? ended.review.cause : `trial:${ended.batch_id}`;
    const stop: Stop = {
      reason: ended.reason ?? 'needs_help',
      detail: `Not started, because of what happened on ${name}: ${ended.detail}`,
    };
    this.services.store.database.transaction(() => {
      for (const { run } of this.#queue.tickets) {
        if (wouldHit(fleet, cause, ended, run)) this.#stopIdle(run, stop, cause);
        else if (trialFailed && run.batch_id === ended.batch_id)
          this.#stopIdle(run, { ...stop, reason: 'needs_help' }, cause);
      }
    });
  }

  /** While a model finishes one drifted run, the batch's queued runs wait for what comes of it. */
  holdBatch(drifted: Run, drift: string): void {
    const detail = `Not started, because the routine drifted on ${drifted.account_label ?? drifted.profile_id}: ${drift}`;
    this.services.store.database.transaction(() => {
      for (const { run } of this.#queue.tickets)
        if (run.batch_id === drifted.batch_id) this.#stopIdle(run, { reason: 'routine_drift', detail });
    });
  }

  /** Stops a run that has no attempt under way. An unsettled write of its own comes first. */
  #stopIdle(run: Run, stop: Stop, cause?: string): void {
    const { services } = this;
    this.#queue.remove(run.id);
    const unresolvedStop = run.writes > 0 ? getUnresolvedWriteStop({ services, accountKey: run }) : null;
    requireReview(services, journalOf(services.store, services.store.log.get(run.id)), unresolvedStop ?? stop, {
      cause: unresolvedStop ? undefined : cause,
    });
  }

  #interrupt(client: Client): void {
    if (this.#closing.signal.aborted) return;
    const detail = 'The command that started the run lost its connection.';
    for (const { run } of this.#queue.tickets.filter((ticket) => ticket.client === client))
      this.#stopIdle(run, interruption(detail));
    for (const { attempt } of this.#active.values()) {
      if (attempt.context.client === client) attempt.context.abort(halt('interrupted', detail));
    }
  }

  async pause(id: string, caller: Caller): Promise<void> {
    const active = this.#active.get(id);
    const { status } = this.services.store.log.get(id);
    if (!active && status !== 'paused')
      throw new BelayError('conflict', `${id} is ${status.replace('_', ' ')}, so there is nothing to take over.`);
    active?.attempt.context.abort(new OperatorAbortError('pause', caller));
    await active?.over;
  }

  async resume(ids: string[], client: Client): Promise<void> {
    const { store, pool } = this.services;
    // A run shows its new status a moment before it has left the active ones.
    const resumable = (run: Run): boolean => run.status === 'needs_review' || run.status === 'paused';
    await Promise.all(ids.flatMap((id) => (resumable(store.log.get(id)) ? (this.#active.get(id)?.over ?? []) : [])));
    const runs = [...new Set(ids)].map((id) => store.log.get(id));
    const other = runs.find((run) => !resumable(run));
    if (other)
      throw new BelayError(
        'conflict',
        `${other.id} is ${other.status.replace('_', ' ')}. Only a paused run, or one that needs review, can be resumed.`,
      );
    store.database.transaction(() => {
      for (const run of runs) {
        if (run.reason === 'limit_reached' && run.review?.cause === `batch:${run.batch_id}`) {
          store.database.run(
            'UPDATE batches SET cost_granted_at = (SELECT total(cost_usd) FROM batch_totals WHERE batch_id = batches.id) WHERE id = ?',
            run.batch_id,
          );
        }
        const journal = journalOf(store, adoptLatestRoutine(this.services, run, client.caller), client.caller);
        if (
          run.status === 'paused' ||
          (run.approvals.length > 0 && pool.leaseOf(run.profile_id)?.holder.kind === 'operator')
        )
          journal.record({ type: 'control_changed', holder: 'agent' }, 'operator');
        journal.record({ type: 'run_queued' }, 'operator');
        this.enqueue(journal.run, client, true);
      }
    });
  }

  async cancel(ids: string[], caller: Caller): Promise<void> {
    const { store, pool } = this.services;
    const endIdle = (): void =>
      store.database.transaction(() => {
        for (const run of ids.map((id) => store.log.get(id))) {
          if (this.#active.has(run.id) || ENDED_STATUSES.includes(run.status)) continue;
          this.#queue.remove(run.id);
          journalOf(store, run, caller).record(
            { type: 'run_ended', status: 'cancelled', detail: 'A person stopped the run.' },
            'operator',
          );
        }
      });
    // The queued ones first, so that none of them starts in a slot that the others free.
    endIdle();
    const active = ids.flatMap((id) => this.#active.get(id) ?? []);
    for (const { attempt } of active) attempt.context.abort(new OperatorAbortError('cancel', caller));
    await Promise.all(active.map(({ over }) => over));
    // One that was already stopping for a reason of its own is cancelled now.
    if (active.length > 0) endIdle();
    const operators = pool
      .list()
      .flatMap(({ profile_id, run_id }) => (run_id && ids.includes(run_id) ? [pool.leaseOf(profile_id)?.holder] : []));
    await Promise.all(operators.flatMap((holder) => (holder instanceof Operator ? [holder.leave()] : [])));
  }

  /** Active runs are interrupted. Queued ones stay in the log for the next owner. */
  async close(): Promise<void> {
    this.#closing.abort();
    clearTimeout(this.#paceTimer);
    const stop = interruption('Belay was closed while the run was active.');
    for (const { attempt } of this.#active.values()) attempt.context.abort(halt(stop.reason, stop.detail));
    await Promise.all([...this.#active.values()].map(({ over }) => over));
    for (const run of this.services.store.log.withStatus('paused')) this.#stopIdle(run, stop);
    for (const { run, client } of this.#queue.tickets) {
      if (client.caller === 'cli' || client.caller === 'mcp') this.#stopIdle(run, stop);
    }
  }
}
