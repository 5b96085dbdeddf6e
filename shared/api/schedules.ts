import { z } from 'zod';
import { Selection } from '../profile';
import { Done, Id, method } from './method';
import { launch } from './runs';

/** What became of a time at which a schedule was due. */
export const Firing = z.object({
  due_at: z.number(),
  outcome: z.enum(['on_time', 'caught_up', 'missed', 'skipped', 'failed']),
  batch_id: z.string().nullable(),
  /** Empty while its batch is running. */
  summary: z.string(),
});
export type Firing = z.infer<typeof Firing>;

export const Schedule = z.object({
  id: z.string(),
  task_id: z.string(),
  /** Null once the task is deleted. */
  task_name: z.string().nullable(),
  when: z.string(),
  cron: z.string(),
  timezone: z.string(),
  selection: Selection,
  enabled: z.boolean(),
  next: z.array(z.number()),
  /** Newest first. */
  firings: z.array(Firing),
});
export type Schedule = z.infer<typeof Schedule>;

/** `when` is plain words, such as "weekdays at 8:30", or a cron pattern. */
const timing = { when: z.string().trim().min(1).max(200), timezone: z.string().trim().min(1).max(100) };

export const scheduleMethods = {
  /** `firing` is false in an owner that a command started, since that one exits when idle. */
  'schedules.list': method({}, z.object({ firing: z.boolean(), rows: z.array(Schedule) })),
  'schedules.preview': method(timing, Schedule.pick({ cron: true, timezone: true, next: true })),
  /** `task` is a saved task's id or name. */
  'schedules.add': method({ task: Id, ...timing, ...launch }, Schedule),
  'schedules.move': method({ id: Id, ...timing, timezone: timing.timezone.optional() }, Schedule),
  'schedules.switch': method({ id: Id, enabled: z.boolean() }, Schedule),
  'schedules.remove': method({ id: Id }, Done),
};
