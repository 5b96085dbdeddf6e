import { z } from 'zod';
import { Action, ActionOutcome, Box, Point, Size } from './action';
import { Check } from './checks';
import { Contract } from './contract';
import { ElementDescriptor } from './descriptor';
import { Write, WriteEffect, WriteOutcome } from './ledger';
import { Output, OutputEvidence, OutputType, OutputValue } from './output';
import { WritePermission } from './permissions';
import { Answer, Question } from './question';
import { Routine } from './routine';
import { Site } from './site';
import { StopReason } from './stops';
import { ControlState, StepExpectation } from './model/expectation';
import { ServiceWait } from './model/service-wait';

export const Caller = z.enum(['window', 'cli', 'mcp', 'schedule']);
export type Caller = z.infer<typeof Caller>;

export const Actor = z.enum(['belay', 'agent', 'routine', 'operator']);
export type Actor = z.infer<typeof Actor>;

const stamp = { seq: z.int(), at: z.number(), actor: Actor, caller: Caller, hash: z.string() };
const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ ...stamp, type: z.literal(type), ...shape });

const text = z.string();
const maybeText = z.string().nullable();

export const ReviewPackage = z.object({
  reason: StopReason,
  detail: text,
  /** Stops with the same cause form one incident. */
  cause: text,
  profile_id: text,
  expected_account: maybeText,
  observed_account: maybeText,
  proxy_region: maybeText,
  url: maybeText,
  screenshot: maybeText,
  last_action: maybeText,
  failed_action: maybeText,
  recovery_attempts: z.int(),
  next_action_blocked: maybeText,
});
export type ReviewPackage = z.infer<typeof ReviewPackage>;

/** What a step's `detail` attachment holds. */
export const PageDetail = z.object({
  text,
  console_errors: z.array(text),
  network: z.object({ requests: z.int(), failures: z.array(z.object({ method: text, url: text, problem: text })) }),
});
export type PageDetail = z.infer<typeof PageDetail>;

export const RunEvent = z.discriminatedUnion('type', [
  event('run_created', {
    run_id: text,
    batch_id: text,
    task_name: text,
    /** With inputs and account fields filled in, and `start_url` resolved. */
    contract: Contract,
    site: Site.nullable(),
    profile_id: text,
    account_id: maybeText,
    account_label: maybeText,
    inputs: z.record(text, text),
    /** Null for a routine. */
    model: maybeText,
    browser: maybeText,
    headed: z.boolean(),
  }),
  event('run_queued', {}),
  event('run_started', { resumed: z.boolean() }),
  event('checks_made', { occasion: z.enum(['start', 'step', 'write', 'recovery', 'final']), checks: z.array(Check) }),
  event('page_observed', {
    step: z.int(),
    url: text,
    title: text,
    /** Attachment hashes: a PNG, and a `PageDetail`. */
    screenshot: text,
    detail: text,
    viewport: Size,
    /** Equal for two observations with the same address, text and pixels. */
    state: text,
    notices: z.array(text),
    console_errors: z.int(),
    failed_requests: z.int(),
  }),
  event('model_replied', {
    input_tokens: z.number(),
    output_tokens: z.number(),
    cost_usd: z.number(),
    milliseconds: z.number(),
    text: text.optional(),
  }),
  event('action_proposed', {
    step: z.int(),
    action_id: text,
    /** Null for a call that is no valid action; `raw` then holds it. */
    action: Action.nullable(),
    raw: z.unknown().optional(),
    description: text,
    intent: text,
    element: ElementDescriptor.nullable(),
    point: Point.optional(),
    box: Box.optional(),
    permission: WritePermission.nullable(),
    routine_step: z.int().optional(),
    control: ControlState.optional(),
    /** Belay's own action within a step, such as turning a page of the table that it reads. */
    auxiliary: z.boolean().optional(),
  }),
  event('action_ended', {
    action_id: text,
    outcome: ActionOutcome,
    detail: text.optional(),
    value: OutputValue.optional(),
    milliseconds: z.number(),
  }),
  /** What an action caused. A routine that is saved from the run expects the same. */
  event('action_observed', { action_id: text, expect: StepExpectation }),
  event('question_asked', { question: Question }),
  event('question_answered', {
    question_id: text,
    binding: text,
    action_id: text.optional(),
    choice: Answer.shape.choice,
  }),
  event('approval_used', { binding: text, action_id: maybeText }),
  event('write_intended', { write: Write }),
  event('write_ended', {
    write_id: text,
    outcome: WriteOutcome,
    status: z.int().nullable(),
    effect: WriteEffect.optional(),
    detail: text.optional(),
  }),
  /** Later evidence, such as the page after it, changes the effect that a write's response indicated. */
  event('write_assessed', { write_id: text, effect: WriteEffect, detail: text }),
  event('write_settled', { write_id: text, happened: z.boolean() }),
  event('request_refused', { method: text, url: text, detail: text }),
  /** The first request of each background operation in an attempt. */
  event('background_sent', { description: text }),
  event('file_saved', { path: text, bytes: z.int(), sha256: text, source: text }),
  event('values_anchored', {
    anchors: z.array(
      z.object({
        name: text,
        as: OutputType,
        step: z.int(),
        element: ElementDescriptor,
        /** For a table: the model's steps after `step`, up to this one, only turned its pages. */
        last_step: z.int().optional(),
        max_rows: z.int().optional(),
      }),
    ),
    /** The requests that the run did not wait for, as in a step's `expect`. */
    long_polls: z.array(text).optional(),
  }),
  /** A model takes over from a routine that no longer fits the page. */
  event('routine_drifted', { detail: text, model: text }),
  /** The run goes on with a later version of its routine, given with its templates filled. */
  event('routine_changed', { routine: Routine }),
  event('recovery_decision', {
    failure: text,
    context_verified: z.boolean(),
    profile_id: text,
    account_label_checked: maybeText,
    proxy_region_checked: maybeText,
    task_type: text,
    decision: z.enum(['refresh', 'rebuild', 'review']),
    reason: text,
  }),
  /** The time from here to `wait_ended` is not work. Each further retry of the same call has another `wait_started`. */
  event('wait_started', ServiceWait.shape),
  event('wait_ended', {}),
  event('control_changed', { holder: z.enum(['operator', 'agent']) }),
  /** `slept` is how many milliseconds of the time before this event the machine was asleep. */
  event('noted', { text, raw: z.unknown().optional(), slept: z.number().optional() }),
  event('result_reported', { summary: text, output: Output, evidence: OutputEvidence }),
  event('human_review_required', ReviewPackage.shape),
  event('run_ended', { status: z.enum(['succeeded', 'failed', 'cancelled']), detail: text }),
]);
export type RunEvent = z.infer<typeof RunEvent>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, keyof typeof stamp> : never;
/** An event before the log has stamped it. */
export type NewEvent = Unstamped<RunEvent>;
