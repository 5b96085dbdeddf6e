import { z } from 'zod';
import { StopReason } from '../stops';
import { Id, method } from './method';

const Path = z.string().min(1).max(4000);
/** Year, month and day, in the owner's time zone. */
const Day = z.string().max(40);
/** An account's id or label. One that was deleted is still found by its history. */
const account = { account: Id, profile_id: Id.optional() };

/** Sums over runs that have ended or wait for review. */
export const Totals = z.object({
  runs: z.int(),
  succeeded: z.int(),
  interventions: z.int(),
  stops: z.int(),
  steps: z.int(),
  milliseconds: z.number(),
  cost_usd: z.number(),
});
export type Totals = z.infer<typeof Totals>;

export const Trends = z.object({
  totals: Totals,
  /** Every day of the period, oldest first. */
  days: z.array(Totals.extend({ day: z.string() })),
  /** The most frequent first. */
  reasons: z.array(z.object({ reason: StopReason, stops: z.int() })),
  /** Every task that ran in the period, whichever was asked for. */
  tasks: z.array(Totals.extend({ task_name: z.string() })),
});
export type Trends = z.infer<typeof Trends>;

export const Exported = z.object({
  path: z.string(),
  /** Covers everything in the file. */
  hash: z.string(),
  runs: z.int(),
  events: z.int(),
  writes: z.int(),
  /** How many screenshots were damaged or missing. The file names each gap where it occurs. */
  lost_screenshots: z.int(),
});
export type Exported = z.infer<typeof Exported>;

export const Fault = z.object({
  kind: z.enum(['altered', 'dropped', 'reordered', 'inserted', 'unknown']),
  /** A run's id, `ledger`, or `export` for the file's own first and last record. */
  chain: z.string(),
  seq: z.int().nullable(),
  line: z.int().nullable(),
  message: z.string(),
});
export type Fault = z.infer<typeof Fault>;

export const ExportCheck = Exported.omit({ path: true, lost_screenshots: true }).extend({
  hash: z.string().nullable(),
  /** The first thing that is wrong. Null if the file is intact. */
  fault: Fault.nullable(),
});
export type ExportCheck = z.infer<typeof ExportCheck>;

const Removed = z.object({ runs: z.int(), attachments: z.int() });

export const historyMethods = {
  /** The last `days` days, today included. Without a task, all of them together. */
  'history.trends': method({ task_name: Id.optional(), days: z.int().min(1).max(366).default(30) }, Trends),
  /** Writes .html or .jsonl, by the path's ending. */
  'runs.export': method({ id: Id, path: Path }, Exported),
  /** The account's writes from `from` to `to`, both included, and the whole of each run that was under way then. */
  'audit.export': method({ ...account, from: Day.optional(), to: Day.optional(), path: Path }, Exported),
  /** Checks an exported file's chains, and then compares them with the stored ones. */
  'audit.check': method({ path: Path }, ExportCheck),
  /** Writes .csv, .tsv or .xlsx, with a row for every account. */
  'batches.export': method({ id: Id, path: Path }, z.object({ path: z.string(), rows: z.int() })),
  /** Applies the retention settings now. `bytes` is what the attachments take up afterwards. `deferred_runs`
   * counts the runs that are old enough only by a clock that is not confirmed yet. */
  'history.trim': method({}, Removed.extend({ bytes: z.number(), deferred_runs: z.int() })),
  /** Erases an account's runs, attachments, search entries and ledger. A dry run counts them. */
  'history.purge': method({ ...account, dry_run: z.boolean().default(false) }, Removed.extend({ writes: z.int() })),
};
