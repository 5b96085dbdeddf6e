import { z } from 'zod';
import { Checks } from './checks';
import { Caller, ReviewPackage, type EventOf, type RunEvent } from './events';
import { ServiceWait } from './model/service-wait';
import { Output, OutputEvidence } from './output';
import { Question } from './question';
import { StopReason } from './stops';

export const RunStatus = z.enum([
  'queued',
  'running',
  'awaiting_approval',
  'paused',
  'needs_review',
  'succeeded',
  'failed',
  'cancelled',
]);
export type RunStatus = z.infer<typeof RunStatus>;

export const ACTIVE_STATUSES: readonly RunStatus[] = ['queued', 'running', 'awaiting_approval', 'paused'];
export const ENDED_STATUSES: readonly RunStatus[] = ['succeeded', 'failed', 'cancelled'];

/** A run as it stands: the fold of its events. */
export const Run = z.object({
  id: z.string(),
  batch_id: z.string(),
  task_name: z.string(),
  profile_id: z.string(),
  account_id: z.string().nullable(),
  account_label: z.string().nullable(),
  site_id: z.string().nullable(),
  /** Null for a routine. */
  model: z.string().nullable(),
  caller: Caller,
  status: RunStatus,
  reason: StopReason.nullable(),
  /** Why it stopped or how it ended, in a sentence. */
  detail: z.string(),
  review: ReviewPackage.nullable(),
  /** The question being asked, or the one that nobody answered before the run stopped. */
  question: Question.nullable(),
  /** Present while the run waits to retry a call to its model service or remote host. */
  wait: ServiceWait.optional(),
  /** Bindings of approvals that are given and not yet used. */
  approvals: z.array(z.string()),
  checks: Checks,
  url: z.string().nullable(),
  screenshot: z.string().nullable(),
  summary: z.string(),
  output: Output.nullable(),
  evidence: OutputEvidence,
  steps: z.int(),
  writes: z.int(),
  stops: z.int(),
  /** Answers and takeovers by a person. */
  interventions: z.int(),
  model_calls: z.int(),
  cost_usd: z.number(),
  /** Time spent working, which leaves out the queue and waiting for a person or a service. */
  milliseconds: z.number(),
  created_at: z.number(),
  updated_at: z.number(),
  seq: z.int(),
  /** The hash of the last event, which covers all before it. */
  hash: z.string(),
});
export type Run = z.infer<typeof Run>;

function created(event: EventOf<'run_created'>): Run {
  const {
    run_id: id,
    batch_id,
    task_name,
    profile_id,
    account_id,
    account_label,
    model,
    caller,
    at,
    seq,
    hash,
  } = event;
  return {
    id,
    batch_id,
    task_name,
    profile_id,
    account_id,
    account_label,
    site_id: event.site?.id ?? null,
    model,
    caller,
    status: 'queued',
    reason: null,
    detail: '',
    review: null,
    question: null,
    approvals: [],
    checks: {},
    url: null,
    screenshot: null,
    summary: '',
    output: null,
    evidence: {},
    steps: 0,
    writes: 0,
    stops: 0,
    interventions: 0,
    model_calls: 0,
    cost_usd: 0,
    milliseconds: 0,
    created_at: at,
    updated_at: at,
    seq,
    hash,
  };
}

function changesOf(run: Run, event: RunEvent): Partial<Run> {
  switch (event.type) {
    case 'run_queued':
      return { status: 'queued', reason: null, detail: '', review: null, question: null };
    case 'run_started':
      return { status: 'running', checks: {}, output: null, evidence: {} };
    case 'checks_made':
      return { checks: { ...run.checks, ...Object.fromEntries(event.checks.map((check) => [check.name, check])) } };
    case 'page_observed':
      return { url: event.url, screenshot: event.screenshot };
    case 'model_replied':
      return { model_calls: run.model_calls + 1, cost_usd: run.cost_usd + event.cost_usd };
    case 'routine_drifted':
      return { model: event.model };
    case 'wait_started':
      return { wait: { detail: event.detail, until: event.until } };
    case 'action_proposed':
      return { steps: event.step };
    case 'question_asked':
      return { question: event.question, status: run.status === 'running' ? 'awaiting_approval' : run.status };
    case 'question_answered':
      return {
        question: null,
        status: run.status === 'awaiting_approval' ? 'running' : run.status,
        approvals: event.choice === 'approve' ? [...run.approvals, event.binding] : run.approvals,
        interventions: run.interventions + 1,
      };
    case 'approval_used':
      return { approvals: run.approvals.filter((binding) => binding !== event.binding) };
    case 'write_intended':
      return { writes: run.writes + Number(!event.write.part_of) };
    case 'write_settled':
      return {
        question: run.question?.id === event.write_id ? null : run.question,
        interventions: run.interventions + 1,
      };
    case 'control_changed':
      // A handover voids what was proposed and approved before it.
      return event.holder === 'operator'
        ? { status: 'paused', question: null, approvals: [], interventions: run.interventions + 1 }
        : { status: 'running', question: null, approvals: [] };
    case 'result_reported':
      return { summary: event.summary, output: event.output, evidence: event.evidence };
    case 'human_review_required':
      return {
        status: 'needs_review',
        reason: event.reason,
        detail: event.detail,
        review: ReviewPackage.parse(event),
        stops: run.stops + 1,
      };
    case 'run_ended':
      return { status: event.status, reason: null, detail: event.detail, review: null, question: null, approvals: [] };
    default:
      return {};
  }
}

const WAIT_ENDING_EVENTS = new Set<RunEvent['type']>([
  'wait_ended',
  'control_changed',
  'human_review_required',
  'run_ended',
]);

/** Whether time that passes now counts toward `milliseconds`, and so toward the contract's `max_seconds`. */
export const isWorking = (run: Run): boolean => run.status === 'running' && !run.wait;

/** The one reducer: the store, the console and the command line all get a run's state from it. */
export function reduceRun(run: Run | undefined, event: RunEvent): Run {
  if (event.type === 'run_created') return created(event);
  if (!run) throw new Error(`A run's log starts with run_created, not ${event.type}.`);
  // A crash is noticed only at the next start, and the time between was not work.
  const working = isWorking(run) && !(event.type === 'human_review_required' && event.reason === 'interrupted');
  const slept = event.type === 'noted' ? (event.slept ?? 0) : 0;
  const milliseconds = Math.max(0, run.milliseconds + (working ? event.at - run.updated_at - slept : 0));
  const next = {
    ...run,
    ...changesOf(run, event),
    milliseconds,
    updated_at: event.at,
    seq: event.seq,
    hash: event.hash,
  };
  if (WAIT_ENDING_EVENTS.has(event.type)) delete next.wait;
  return next;
}
