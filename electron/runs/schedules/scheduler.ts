import { EventEmitter } from 'node:events';
import type { OutputOf } from '#shared/api/index';
import type { Firing } from '#shared/api/schedules';
import type { Client } from '#shared/client';
import { count } from '#shared/count';
import { messageOf } from '#shared/errors';
import { batchRemarks } from '#shared/results';
import { ACTIVE_STATUSES } from '#shared/run';
import { zonedTime } from '#shared/zoned-time';
import { logError } from '../../logging/log';
import { listBatchesWithStatus, listLaterBatches } from '../../store/scheduled-runs';
import type { Store } from '../../store/store';
import type { Batches } from '../batches';
import type { Launcher } from '../launch';
import type { Runner } from '../runner';
import type { ScheduleRow, Schedules } from './schedules';
import { getLatestTime, timesAfter } from './timing';

/** A timer stands still while the machine sleeps, so none is set for longer than this. */
const LONGEST_TIMER = 60_000;
const ON_TIME_WITHIN = 2 * LONGEST_TIMER;
const MAX_MISSED_COUNTED = 1000;

export interface Clock {
  now(): number;
  /** Returns what cancels it. */
  after(milliseconds: number, wake: () => void): () => void;
}

export const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  after(milliseconds, wake) {
    const timer = setTimeout(wake, milliseconds).unref();
    return () => clearTimeout(timer);
  },
};

/** A scheduled batch is over, or could not start. */
export type ScheduleNews = EventEmitter<{ summary: [{ title: string; summary: string; batch_id: string | null }] }>;

interface Parts {
  store: Store;
  schedules: Schedules;
  launcher: Launcher;
  batches: Batches;
  runner: Runner;
}

function summaryOf(batch: OutputOf<'batches.get'>): string {
  const statuses = Object.entries(batch.counts).map(([status, runs]) => `${runs} ${status.replace('needs_', 'in ')}`);
  return `${[statuses.toReversed().join(', ') || 'No runs', ...batchRemarks(batch)].join('; ')}.`;
}

/** Starts batches when their schedules are due. With none on, it sets no timer. */
export class Scheduler {
  readonly news: ScheduleNews = new EventEmitter();
  readonly #stopping = new AbortController();
  #cancelTimer = (): void => {};
  #firing: Promise<void> = Promise.resolve();
  #lastCheckTime = Infinity;

  constructor(
    private readonly parts: Parts,
    private readonly clock: Clock,
    private readonly client: Client,
  ) {}

  start(): void {
    this.parts.store.changes.listen((areas) => {
      if (areas.includes('schedules') || areas.includes('app')) this.#wake();
      if (areas.includes('schedules') || areas.includes('questions')) this.#sumUp();
    }, this.#stopping.signal);
    this.parts.store.changes.touch('schedules');
    // Not deferred: the runs that the last owner left queued must not start before the firings that supersede them.
    this.#firing = this.#checkSchedules();
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#firing;
    this.#cancelTimer();
  }

  #wake(): void {
    this.#firing = this.#firing.then(() => this.#checkSchedules());
  }

  #checkSchedules(): Promise<void> {
    return this.#fireDue()
      .catch((error: unknown) => logError('A schedule could not be read or updated.', error))
      .then(() => this.#setTimer())
      .catch((error: unknown) => logError('The next schedule check could not be planned.', error));
  }

  #setTimer(): void {
    this.#cancelTimer();
    const [soonest] = this.#stopping.signal.aborted ? [] : this.parts.schedules.upcoming();
    if (!soonest) return;
    const wait = Math.min(Math.max(soonest.due_at - this.clock.now(), 1000), LONGEST_TIMER);
    this.#cancelTimer = this.clock.after(wait, () => this.#wake());
  }

  /** Each overdue schedule fires once, for its latest time, in the order of those times. */
  async #fireDue(): Promise<void> {
    const { schedules, runner } = this.parts;
    if (this.#stopping.signal.aborted) return;
    const now = this.clock.now();
    if (now < this.#lastCheckTime) schedules.rewind(now);
    this.#lastCheckTime = now;
    const overdue = schedules
      .upcoming()
      .filter(({ due_at }) => due_at <= now)
      .map((row) => ({ id: row.id, dueTime: getLatestTime(row, row.due_at, now) }))
      .toSorted((a, b) => a.dueTime - b.dueTime);
    if (overdue.length === 0) return;
    using _ = runner.holdScheduledRuns();
    for (const { id, dueTime } of overdue) {
      // While an earlier one was firing, this one may have been moved, turned off or removed.
      const row = schedules.upcoming().find((other) => other.id === id && other.due_at <= dueTime);
      if (row && !this.#stopping.signal.aborted) await this.#fire(row, dueTime, now);
    }
  }

  async #fire(row: ScheduleRow & { due_at: number }, dueTime: number, now: number): Promise<void> {
    const { schedules, launcher } = this.parts;
    schedules.advance(row, now);
    if (schedules.wasHandled(row, dueTime)) return;
    this.#noteMissed(row, dueTime, now);
    const note = (outcome: Firing['outcome'], summary: string, batch_id: string | null = null): void =>
      schedules.note(row.id, { due_at: dueTime, outcome, batch_id, summary });
    if (this.#shouldSkip(row.id)) return note('skipped', 'The batch before it was still running.');
    let batchId: string;
    try {
      const request = { ...schedules.requestOf(row), firing: { scheduleId: row.id, dueTime } };
      batchId = (await launcher.launch(request, this.client)).batch_id;
    } catch (error) {
      note('failed', messageOf(error));
      const summary = 'The Schedules tab of Tasks, and `belay schedule list`, say why.';
      this.news.emit('summary', { title: 'A scheduled task could not start', summary, batch_id: null });
      return;
    }
    note(now - dueTime > ON_TIME_WITHIN ? 'caught_up' : 'on_time', '', batchId);
    this.#supersedeEarlierRuns(batchId, zonedTime(dueTime, row.timezone));
  }

  /** Records the times of `row` that passed before `dueTime`. */
  #noteMissed(row: ScheduleRow & { due_at: number }, dueTime: number, now: number): void {
    const { due_at, rewound_from } = row;
    const hasClockReturned = rewound_from !== null && rewound_from > due_at && rewound_from <= dueTime;
    const firstTime = hasClockReturned ? rewound_from : due_at;
    let missedCount = 0;
    for (let time = firstTime; time < dueTime && missedCount < MAX_MISSED_COUNTED; missedCount++)
      time = timesAfter(row, time, 1)[0] ?? Infinity;
    if (missedCount === 0) return;
    const times = missedCount < MAX_MISSED_COUNTED ? count(missedCount, 'time') : `${missedCount} or more times`;
    const summary = `Missed ${times} before ${zonedTime(now, row.timezone)}: Belay was closed, or the machine slept.`;
    this.parts.schedules.note(row.id, { due_at: firstTime, outcome: 'missed', batch_id: null, summary });
  }

  /**
   * A batch that is executing stands for this time too, unless it writes and another writing schedule has
   * fired since: that one's write would then be the last, although it was due earlier.
   */
  #shouldSkip(scheduleId: string): boolean {
    const { database } = this.parts.store;
    const batch = listBatchesWithStatus(database, scheduleId, ['running', 'awaiting_approval', 'paused']).at(-1);
    if (!batch) return false;
    const lastWritingBatch = listLaterBatches(database, batch).findLast(({ isWriting }) => isWriting);
    return !batch.isWriting || (lastWritingBatch ?? batch).scheduleId === scheduleId;
  }

  /** A batch that this ends gets its summary here, without a notification. */
  #supersedeEarlierRuns(batchId: string, dueTimeText: string): void {
    const superseded = Map.groupBy(this.parts.runner.supersedeEarlierRuns(batchId), ({ batch_id }) => batch_id);
    for (const [id, runs] of superseded) {
      if (this.#isActive(id)) continue;
      const counts = summaryOf(this.parts.batches.get({ id, offset: 0 }));
      this.#saveSummary(id, `${counts} The firing of ${dueTimeText} superseded ${count(runs.length, 'run')}.`);
    }
  }

  #saveSummary(batchId: string, summary: string): void {
    const { database, changes } = this.parts.store;
    database.run('UPDATE schedule_firings SET summary = ? WHERE batch_id = ?', summary, batchId);
    changes.touch('schedules');
  }

  #isActive(batchId: string): boolean {
    const sql =
      'SELECT total(latest_runs) FROM batch_totals WHERE batch_id = ? AND status IN (SELECT value FROM json_each(?))';
    return this.parts.store.database.number(sql, batchId, JSON.stringify(ACTIVE_STATUSES)) > 0;
  }

  #sumUp(): void {
    const { store, batches } = this.parts;
    const open = store.database.all<{ id: string }>(
      "SELECT batches.id FROM schedule_firings JOIN batches ON batches.id = batch_id WHERE summary = ''",
    );
    for (const { id } of open.filter((batch) => !this.#isActive(batch.id))) {
      const batch = batches.get({ id, offset: 0 });
      const summary = summaryOf(batch);
      this.#saveSummary(id, summary);
      this.news.emit('summary', { title: batch.task_name, summary, batch_id: id });
    }
  }
}
