import { z } from 'zod';
import { WritePermission } from './permissions';

/** `pending` lasts from the recorded intent until the reply. After a crash it becomes `unknown`. */
export const WriteOutcome = z.enum(['pending', 'not_sent', 'answered', 'unknown']);
export type WriteOutcome = z.infer<typeof WriteOutcome>;

/** What the site did with a write, which its HTTP outcome alone does not tell. */
export const WriteEffect = z.enum(['applied', 'rejected', 'unknown']);
export type WriteEffect = z.infer<typeof WriteEffect>;

/** One request that changes something. The writes of one action share its `action_id`. */
export const Write = z.object({
  id: z.string(),
  profile_id: z.string(),
  account_id: z.string().nullable(),
  account_label: z.string().nullable(),
  run_id: z.string().nullable(),
  batch_id: z.string().nullable(),
  action_id: z.string().nullable(),
  actor: z.enum(['agent', 'routine', 'operator', 'belay']),
  permission: WritePermission,
  /** The action that caused it, in words. */
  description: z.string(),
  method: z.string(),
  url: z.string(),
  operation: z.string().nullable(),
  /** A keyed hash of method, path, operation and body. The body itself is never kept. */
  fingerprint: z.string(),
  at: z.number(),
  outcome: WriteOutcome,
  status: z.int().nullable(),
  /** Null until it is answered, and if it was not sent. Absent, like the next two, in events of format 1. */
  effect: WriteEffect.nullish(),
  /** The id of the action's first request, on each further one. Together they count as one write. */
  part_of: z.string().nullish(),
  /** A keyed hash of the step that sent it, with its page and row. */
  step_key: z.string().nullish(),
  /** What a person said of an unknown effect. */
  settled: z.enum(['happened', 'did_not_happen']).nullable(),
});
export type Write = z.infer<typeof Write>;

/** Where no `effect` was recorded, the outcome and the status are the evidence. */
export function getEffect({
  outcome,
  status,
  effect,
}: Pick<Write, 'outcome' | 'status' | 'effect'>): WriteEffect | null {
  if (effect) return effect;
  if (outcome === 'answered') return (status ?? 0) < 400 ? 'applied' : 'rejected';
  return outcome === 'unknown' ? 'unknown' : null;
}

/** Whether the site is known to have carried the write out. */
export function wasAccepted(write: Write): boolean {
  return write.settled === 'happened' || getEffect(write) === 'applied';
}
