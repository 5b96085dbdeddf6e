import type { ParsedInputOf } from '#shared/api/index';
import type { Firing, Schedule } from '#shared/api/schedules';
import { BelayError } from '#shared/errors';
import type { Fleet } from '../../profiles/fleet';
import { newId } from '../../store/ids';
import { listFiredTimes } from '../../store/scheduled-runs';
import type { Store } from '../../store/store';
import { removeUnusedColumns } from '../input-rows';
import type { Launcher, LaunchRequest } from '../launch';
import { refuseSavedSecret } from '../pasted-secrets';
import type { Tasks } from '../tasks';
import { parseTiming, timesAfter, type Timing } from './timing';

const TIMES_SHOWN = 3;
const FIRINGS_SHOWN = 50;
/** More than a day of firings at the shortest interval. They keep a clock that was set back from repeating a time. */
const FIRINGS_KEPT = 2000;
const EARLY_FIRING_EXPIRY_MS = 7 * 24 * 3_600_000;

export interface ScheduleRow extends Timing {
  id: string;
  task_id: string;
  words: string;
  launch: string;
  enabled: number;
  due_at: number | null;
  rewound_from: number | null;
}

type Launch = Omit<LaunchRequest, 'contract'>;

/**
 * Whether `time` is among `firedTimes`, which are in the order of firing. A firing that a clock far ahead caused stops
 * counting once the schedule has since fired for earlier times that span `EARLY_FIRING_EXPIRY_MS`.
 */
function hasFired(firedTimes: number[], time: number): boolean {
  const index = firedTimes.lastIndexOf(time);
  if (index < 0) return false;
  const earlierTimes = firedTimes.slice(index).filter((other) => other < time);
  return Math.max(...earlierTimes) - Math.min(...earlierTimes) < EARLY_FIRING_EXPIRY_MS;
}

/** The stored schedules, and what became of each time that they were due. */
export class Schedules {
  constructor(
    private readonly store: Store,
    private readonly fleet: Fleet,
    private readonly tasks: Tasks,
    private readonly launcher: Launcher,
    private readonly now: () => number,
  ) {}

  #row(id: string): ScheduleRow {
    const row = this.store.database.get<ScheduleRow>('SELECT * FROM schedules WHERE id = ?', id);
    if (!row) throw new BelayError('not_found', `There is no schedule "${id}". \`belay schedule list\` shows them.`);
    return row;
  }

  #shown(row: ScheduleRow): Schedule {
    const { database } = this.store;
    const { id, task_id, words, cron, timezone, launch, enabled } = row;
    return {
      id,
      task_id,
      when: words,
      cron,
      timezone,
      enabled: enabled === 1,
      task_name: database.get<{ name: string }>('SELECT name FROM tasks WHERE id = ?', task_id)?.name ?? null,
      selection: (JSON.parse(launch) as Launch).selection,
      next: enabled ? this.#listUnfiredTimes(row, this.now(), TIMES_SHOWN) : [],
      firings: database.all(
        'SELECT * FROM schedule_firings WHERE schedule_id = ? ORDER BY rowid DESC LIMIT ?',
        id,
        FIRINGS_SHOWN,
      ),
    };
  }

  /** Returns the first `count` times after `from` for which the schedule has not fired. */
  #listUnfiredTimes(row: ScheduleRow, from: number, count: number): number[] {
    const firedTimes = listFiredTimes(this.store.database, row.id);
    const times: number[] = [];
    for (let [time] = timesAfter(row, from, 1); time !== undefined; [time] = timesAfter(row, time, 1)) {
      if (!hasFired(firedTimes, time) && times.push(time) === count) break;
    }
    return times;
  }

  /** Whether the overdue `time` had already been handled before the clock went back. */
  wasHandled(row: ScheduleRow, time: number): boolean {
    // The clock has jumped to where it was, and `time` may be from before the schedule was turned on.
    if (row.due_at !== time && timesAfter(row, time, 1)[0] === row.rewound_from) return true;
    return hasFired(listFiredTimes(this.store.database, row.id), time);
  }

  /** After the clock has gone back to `now`, makes each schedule due at its next time by that clock. */
  rewind(now: number): void {
    const { database, changes } = this.store;
    for (const row of this.upcoming()) {
      const [next = Infinity] = timesAfter(row, now, 1);
      if (next >= row.due_at) continue;
      database.run('UPDATE schedules SET rewound_from = due_at, due_at = ? WHERE id = ?', next, row.id);
      changes.touch('schedules');
    }
  }

  list(): Schedule[] {
    return this.store.database
      .all<ScheduleRow>('SELECT * FROM schedules ORDER BY rowid')
      .map((row) => this.#shown(row));
  }

  preview(when: string, timezone: string): Timing & { next: number[] } {
    const timing = parseTiming(when, timezone, this.now());
    return { ...timing, next: timesAfter(timing, this.now(), TIMES_SHOWN) };
  }

  /** What would fail at night is refused now. */
  async add({ task, when, timezone, ...launch }: ParsedInputOf<'schedules.add'>): Promise<Schedule> {
    const { id: taskId, contract } = this.tasks.get(task);
    const timing = this.preview(when, timezone);
    await this.launcher.assign({ ...launch, contract });
    refuseSavedSecret(this.store.vault, { inputs: [launch.inputs, launch.input_rows] });
    const id = newId('schedule');
    const input_rows = removeUnusedColumns(contract, launch.input_rows);
    const values = [id, taskId, when, timing.cron, timing.timezone, JSON.stringify({ ...launch, input_rows })];
    this.store.database.run('INSERT INTO schedules VALUES (?, ?, ?, ?, ?, ?, 0, NULL, NULL)', ...values);
    return this.switch(id, true);
  }

  /** Its accounts, inputs and past times stay. */
  move(id: string, when: string, timezone: string = this.#row(id).timezone): Schedule {
    const { database } = this.store;
    const timing = this.preview(when, timezone);
    const sql =
      'UPDATE schedules SET words = ?, cron = ?, timezone = ?, due_at = NULL, rewound_from = NULL WHERE id = ?';
    database.durably(() => {
      database.run(sql, when, timing.cron, timing.timezone, id);
      this.advance(this.#row(id), this.now());
    });
    return this.#shown(this.#row(id));
  }

  /** The times that pass while a schedule is off are not made up for. */
  switch(id: string, enabled: boolean): Schedule {
    const row = this.#row(id);
    if (Boolean(row.enabled) !== enabled) {
      this.store.database.run('UPDATE schedules SET enabled = ? WHERE id = ?', Number(enabled), id);
      this.advance(row, this.now());
    }
    return this.#shown(this.#row(id));
  }

  remove(id: string): void {
    const { database, changes } = this.store;
    database.transaction(() => {
      database.run('DELETE FROM schedules WHERE id = ?', this.#row(id).id);
      database.run('DELETE FROM schedule_firings WHERE schedule_id = ?', id);
    });
    changes.touch('schedules');
  }

  /** Those that are on, the soonest first. */
  upcoming(): (ScheduleRow & { due_at: number })[] {
    return this.store.database.all(
      'SELECT * FROM schedules WHERE enabled AND due_at IS NOT NULL ORDER BY due_at, rowid',
    );
  }

  /** On the disk before a batch starts, so that a crash cannot make one time start two. */
  advance(row: ScheduleRow, past: number): void {
    const { database, changes } = this.store;
    const [next = null] = timesAfter(row, past, 1);
    database.durably(() => database.run('UPDATE schedules SET due_at = ? WHERE id = ?', next, row.id));
    changes.touch('schedules');
  }

  /** An account or profile that has been deleted since does not keep the others from running. */
  requestOf({ task_id, launch }: ScheduleRow): LaunchRequest {
    const task = this.tasks.list().find(({ id }) => id === task_id);
    if (!task) throw new BelayError('not_found', 'Its task has been deleted.');
    const stored = JSON.parse(launch) as Launch;
    const { records } = this.fleet;
    const selection = {
      ...stored.selection,
      account_ids: stored.selection.account_ids.filter((id) => records.find('accounts', id)),
      profile_ids: stored.selection.profile_ids.filter((id) => records.find('profiles', id)),
    };
    return { ...stored, selection, contract: task.contract, taskId: task.id };
  }

  note(id: string, { due_at, outcome, batch_id, summary }: Firing): void {
    const { database, changes } = this.store;
    database.run('INSERT INTO schedule_firings VALUES (?, ?, ?, ?, ?)', id, due_at, outcome, batch_id, summary);
    database.run(
      `DELETE FROM schedule_firings WHERE summary != '' AND rowid IN
       (SELECT rowid FROM schedule_firings WHERE schedule_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
      id,
      FIRINGS_KEPT,
    );
    changes.touch('schedules');
  }
}
