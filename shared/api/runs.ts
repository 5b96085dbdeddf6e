import { z } from 'zod';
import { Contract } from '../contract';
import { RunEvent } from '../events';
import { Write } from '../ledger';
import { Output } from '../output';
import { AttachmentGap } from '../model/attachment-gap';
import { Selection } from '../profile';
import { Answer, Question } from '../question';
import { Run, RunStatus } from '../run';
import { StopReason } from '../stops';
import { Done, Id, method, pageOf, paging, WITH_MCP } from './method';

const Inputs = z.record(z.string(), z.string());
const Ids = z.array(Id).min(1).max(100_000);

export const Task = z.object({ id: z.string(), name: z.string(), contract: Contract, updated_at: z.number() });
export type Task = z.infer<typeof Task>;

const AttachmentHash = z.string().regex(/^[0-9a-f]{64}$/);

export const Batch = z.object({
  id: z.string(),
  task_id: z.string().nullable(),
  task_name: z.string(),
  /** The results table's own columns. */
  outputs: z.array(z.string()),
  created_at: z.number(),
  counts: z.partialRecord(RunStatus, z.int()),
  cost_usd: z.number(),
  max_cost_usd: z.number().nullable(),
});
export type Batch = z.infer<typeof Batch>;

/** The latest run of one account in a batch. */
export const ResultRow = Run.pick({
  id: true,
  profile_id: true,
  account_label: true,
  status: true,
  reason: true,
  detail: true,
  output: true,
  cost_usd: true,
  wait: true,
}).extend({
  /** This account's output in the task's previous batch. */
  previous: Output.nullable(),
});
export type ResultRow = z.infer<typeof ResultRow>;

export const Incident = z.object({
  cause: z.string(),
  reason: StopReason,
  run_ids: z.array(z.string()),
  /** The first runs that stopped for this cause, at most 20. */
  runs: z.array(Run),
});
export type Incident = z.infer<typeof Incident>;

export const launch = {
  selection: Selection.prefault({}),
  inputs: Inputs.default({}),
  /** Inputs per account. A row names its account by an `account` or `id` column. */
  input_rows: z.array(Inputs).max(100_000).default([]),
  max_cost_usd: z.number().min(0).optional(),
};
const Started = z.object({ batch_id: z.string(), run_ids: z.array(z.string()) });

export const runMethods = {
  'tasks.list': method({}, z.array(Task), WITH_MCP),
  /** Without an id, a task of the same name is replaced. */
  'tasks.save': method({ id: Id.optional(), name: z.string().trim().min(1).max(200), contract: Contract }, Task),
  'tasks.delete': method({ id: Id }, Done),
  /** `id` is a saved task's id or name. */
  'tasks.start': method({ id: Id, ...launch }, Started, WITH_MCP),

  /** Paths in the contract must be absolute by now. */
  'runs.start': method({ contract: Contract, headed: z.boolean().default(false), ...launch }, Started),
  /** Returns when each run has ended or needs review. */
  'runs.wait': method({ ids: Ids }, z.array(Run), WITH_MCP),
  /** Newest first. */
  'runs.list': method(
    {
      statuses: z.array(RunStatus).optional(),
      batch_id: Id.optional(),
      profile_id: Id.optional(),
      account_label: Id.optional(),
      task_name: Id.optional(),
      from: z.number().optional(),
      to: z.number().optional(),
      search: z.string().max(500).optional(),
      ...paging,
    },
    /** A search stops counting well past the page, and then says that there are `more`. */
    pageOf(Run).extend({ more: z.boolean() }),
    WITH_MCP,
  ),
  'runs.get': method({ id: Id }, Run.extend({ events: z.array(RunEvent) }), WITH_MCP),
  /** Stops the agent where it is and hands the operator the controls. */
  'runs.pause': method({ id: Id }, Done),
  /** Verifies again, then goes on with paused runs and runs in review. */
  'runs.resume': method({ ids: Ids }, Done),
  'runs.cancel': method({ ids: Ids }, Done, WITH_MCP),
  /** Ends runs in review: as failed, or by accepting an unconfirmed result. */
  'runs.close': method({ ids: Ids, as: z.enum(['failed', 'accepted']) }, Done),
  /** Base64 bytes, or null once retention has removed them. */
  'attachments.get': method({ hash: AttachmentHash }, z.string().nullable()),
  /** Why `attachments.get` returned null. */
  'attachments.gap': method({ hash: AttachmentHash }, AttachmentGap),

  'batches.list': method({ task_id: Id.optional(), ...paging }, pageOf(Batch), WITH_MCP),
  /** Every row, unless `statuses` or `limit` narrows them. */
  'batches.get': method(
    { id: Id, statuses: z.array(RunStatus).optional(), offset: paging.offset, limit: z.int().min(0).optional() },
    Batch.extend({ ...pageOf(ResultRow).shape, saved_usd: z.number() }),
    WITH_MCP,
  ),
  /** Resumes the batch's stopped runs, and starts its failed and cancelled ones afresh. */
  'batches.rerun': method({ id: Id }, Started),

  /** Oldest first: all, or the first `limit` and the one that holds `run_id`. */
  'review.incidents': method({ limit: z.int().min(1).optional(), run_id: Id.optional() }, z.array(Incident)),
  /** `live` ones hold a browser and go on when answered. The others belong to stopped runs, which still need resuming. */
  'questions.list': method({ only_live: z.boolean().default(false) }, z.array(Question.extend({ live: z.boolean() }))),
  /** `id` is the question's, or its run's. The first answer wins. */
  'questions.answer': method({ id: Id, ...Answer.shape }, Question),
  'ledger.list': method(
    {
      account_id: Id.optional(),
      profile_id: Id.optional(),
      from: z.number().optional(),
      to: z.number().optional(),
      ...paging,
    },
    pageOf(Write),
  ),
};

export const runTopics = {
  /** The stored events after `after_seq`, then each new one. */
  'run.events': method({ id: Id, after_seq: z.int().default(0) }, z.array(RunEvent), WITH_MCP),
};
