import type { Client } from '#shared/client';
import type { Run } from '#shared/run';
import type { AgentServices } from '../agent/services';
import type { ScheduledBatch } from '../store/scheduled-runs';
import { getAccountKey } from './schedules/supersession';

export interface Ticket {
  run: Run;
  /** Whose environment the run uses. */
  client: Client;
  /** Its task may write. */
  writing: boolean;
  /** A person asked for this very run, so it may take the profile from them. */
  resumed: boolean;
  host: string | undefined;
  /** Set if a schedule started its batch. */
  scheduledBatch: ScheduledBatch | undefined;
}

/** Which queued run may start. The log holds the queue for good; this is its order in memory. */
export class Queue {
  /** While true, no run of a schedule starts. */
  isHoldingScheduledRuns = false;
  #waiting = new Map<string, Ticket>();
  readonly #lastStartOnSite = new Map<string, number>();

  constructor(private readonly services: AgentServices) {}

  get tickets(): Ticket[] {
    return [...this.#waiting.values()];
  }

  get size(): number {
    return this.#waiting.size;
  }

  add(ticket: Ticket): void {
    this.#waiting.set(ticket.run.id, ticket);
  }

  remove(runId: string): void {
    this.#waiting.delete(runId);
  }

  /** Gives each successor the position of the run that it replaces, so that a slow batch still reaches every account. */
  replace(successorIds: Map<string, string>): void {
    const tickets = this.tickets.flatMap(
      (ticket) => this.#waiting.get(successorIds.get(ticket.run.id) ?? '') ?? ticket,
    );
    this.#waiting = new Map(tickets.map((ticket) => [ticket.run.id, ticket]));
  }

  /** Returns, by account, the lowest `sequence` among the scheduled runs that wait and may write. */
  #getFirstWriteSequences(): Map<string, number> {
    const sequences = new Map<string, number>();
    for (const { run, scheduledBatch } of this.#waiting.values()) {
      if (!scheduledBatch?.isWriting) continue;
      const key = getAccountKey(run);
      sequences.set(key, Math.min(sequences.get(key) ?? Infinity, scheduledBatch.sequence));
    }
    return sequences;
  }

  /** A writing batch runs on one account at a time until it has worked once. */
  onTrial({ run, writing }: Ticket): boolean {
    return (
      writing &&
      !this.services.store.database.get("SELECT 1 FROM runs WHERE batch_id = ? AND status = 'succeeded'", run.batch_id)
    );
  }

  /** Takes the first run that may start beside the active ones, or says in how many milliseconds a site's pace allows one. */
  take(active: readonly Ticket[]): Ticket | { retryIn: number } {
    const { pool, fleet, store } = this.services;
    const trials = new Map(active.map((ticket) => [ticket.run.batch_id, this.onTrial(ticket)]));
    let retryIn = Infinity;
    let firstWriteSequences: Map<string, number> | undefined;
    for (const ticket of this.#waiting.values()) {
      const { run, client, resumed, host, scheduledBatch } = ticket;
      const holder = pool.leaseOf(run.profile_id)?.holder;
      const theirs = resumed && holder?.kind === 'operator' && (holder.runId === null || holder.runId === run.id);
      if ((holder && !theirs) || trials.get(run.batch_id)) continue;
      if (scheduledBatch && this.isHoldingScheduledRuns) continue;
      // Scheduled writes reach an account in the order of firing. A run that is handed back has the profile already.
      if (scheduledBatch?.isWriting && holder?.runId !== run.id) {
        firstWriteSequences ??= this.#getFirstWriteSequences();
        if (firstWriteSequences.get(getAccountKey(run)) !== scheduledBatch.sequence) continue;
      }
      if (host && active.filter((other) => other.host === host).length >= pool.hosts.capacity(host)) continue;
      // The console asks for the passphrase, so its runs wait for it. A command has nobody to ask.
      if (store.vault.state !== 'open' && (client.caller === 'window' || client.caller === 'schedule')) continue;
      const site = run.site_id ?? '';
      const wait =
        (this.#lastStartOnSite.get(site) ?? -Infinity) +
        (fleet.sites.find(site)?.pace_seconds ?? 0) * 1000 -
        performance.now();
      if (wait > 0) {
        retryIn = Math.min(retryIn, wait);
        continue;
      }
      this.#lastStartOnSite.set(site, performance.now());
      this.remove(run.id);
      return ticket;
    }
    return { retryIn };
  }
}
