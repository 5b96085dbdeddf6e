import { z } from 'zod';
import { Box, Point, Size } from './action';
import { WritePermission } from './permissions';
import { RequestTrigger, RuleCoverage } from './request-rule';

/** The answers to each kind of question. The last is the one that lets least happen. */
export const CHOICES = {
  approval: ['approve', 'deny'],
  request_class: ['read', 'background', 'ignore', 'write'],
  uncertain_write: ['happened', 'did_not_happen'],
  dialog: ['accept', 'dismiss'],
  file_chooser: ['choose', 'cancel'],
  http_auth: ['sign_in', 'cancel'],
  toggle_intent: ['on', 'off'],
  typing_intent: ['append', 'replace'],
} as const;

export const Question = z.object({
  id: z.string(),
  kind: z.enum(Object.keys(CHOICES) as (keyof typeof CHOICES)[]),
  /** Null while an operator holds the profile outside any run. */
  run_id: z.string().nullable(),
  profile_id: z.string(),
  account_label: z.string().nullable(),
  /** What is about to happen, and why a person is asked. */
  title: z.string(),
  detail: z.string(),
  url: z.string(),
  /** What an answer is bound to. Request questions with one binding are one question. */
  binding: z.string(),
  asked_at: z.number(),
  action_id: z.string().optional(),
  permission: WritePermission.optional(),
  /** The page when the question came up: an attachment's hash, with the target marked in its viewport. */
  screenshot: z.string().optional(),
  viewport: Size.optional(),
  point: Point.optional(),
  box: Box.optional(),
  /** For `request_class`: each request with the rule that the answer adds, and its class if it is a write. */
  requests: z.array(z.object({ description: z.string(), rule: RuleCoverage, permission: WritePermission })).optional(),
  /** The rule of the first request. A question of format 1 has only this. */
  rule: RuleCoverage.optional(),
  trigger: RequestTrigger.optional(),
  site_id: z.string().optional(),
  /** For `dialog`: present when it is a prompt. */
  default_text: z.string().optional(),
  multiple: z.boolean().optional(),
  /** For `toggle_intent` and `typing_intent`: the index of the routine's step that the answer rewrites. */
  routine_step: z.int().optional(),
});
export type Question = z.infer<typeof Question>;

export const Answer = z.object({
  choice: z.enum(Object.values(CHOICES).flat()),
  /** For `request_class`: the answer for each of the question's `requests`, where it is not `choice`. */
  choices: z.array(z.enum(CHOICES.request_class).nullable()).optional(),
  text: z.string().optional(),
  paths: z.array(z.string()).optional(),
  username: z.string().optional(),
  password: z.string().optional(),
});
export type Answer = z.infer<typeof Answer>;
