import { z } from 'zod';
import { Domain } from './domains';
import { OutputSchema } from './output';
import { SensitivePageKind } from './page';
import { Permission } from './permissions';
import { Routine } from './routine';
import { StopReason } from './stops';

const STOP_ALIASES = { region_mismatch: 'proxy_region_mismatch', account_changed: 'unexpected_account' } as const;

const StopCondition = z
  .enum([...StopReason.options, 'region_mismatch', 'account_changed'])
  .transform((name) => (name === 'region_mismatch' || name === 'account_changed' ? STOP_ALIASES[name] : name))
  .pipe(StopReason);

export const RetryCondition = z.enum([
  'profile_verified',
  'account_verified',
  'proxy_verified',
  'no_submit_action_occurred',
  'task_is_read_only',
]);
export type RetryCondition = z.infer<typeof RetryCondition>;

export const Region = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[A-Z]{2}$/, 'must be a two-letter country code, like US');

const RecoveryLevel = z.strictObject({
  recovery_level: z.int().min(0).max(3),
  allowed_attempts: z.int().min(0).max(10).optional(),
  allowed_actions: z
    .array(
      z.enum(['wait', 'reload_page', 'repeat_read_only_check', 'rebuild_context', 'rebind_proxy', 'reopen_start_url']),
    )
    .optional(),
  stop_if: z.array(StopCondition).default([]),
});

const Recovery = z.strictObject({
  task_type: z.string().max(200).optional(),
  max_retries: z.int().min(0).max(10).default(1),
  allow_rebuild_context: z.boolean().default(true),
  require_human_review_for: z.array(StopCondition).default([]),
  retry_allowed_only_if: z.array(RetryCondition).default([...RetryCondition.options]),
  levels: z.array(RecoveryLevel).max(4).default([]),
});

const Text = z.string().min(1).max(2000);

const Success = z.strictObject({
  url_contains: Text.optional(),
  text_visible: z.union([Text, z.array(Text).min(1)]).optional(),
  selector: Text.optional(),
  /** A name pattern, such as `*.pdf`, that a saved file must match and really be. */
  file: Text.optional(),
});

export const Contract = z.strictObject({
  $schema: z.string().optional(),
  name: z.string().trim().min(1).max(200).optional(),
  task_goal: z.string().trim().min(1, 'must say what to do').max(20_000),
  profile_id: z.string().optional(),
  /** `null` declares a task on public pages. */
  account_label: z.string().nullable().optional(),
  proxy_region: Region.optional(),
  start_url: z.string().max(8000).optional(),
  allowed_domains: z.array(Domain).min(1, 'needs at least one domain').max(200),
  asset_domains: z.array(Domain).max(500).optional(),
  blocked_domains: z.array(Domain).max(5000).default([]),
  allowed_actions: z.array(Permission).default(['open_page', 'read_status', 'capture_result']),
  blocked_actions: z.array(Permission).default([]),
  allowed_writes: z.array(Text).optional(),
  blocked_fields: z.array(Text).default([]),
  readable_pages: z.array(SensitivePageKind).default([]),
  review_required_if: z.array(StopCondition).default([]),
  success: Success.optional(),
  /** CSS selectors whose text must not change once seen. */
  invariants: z.array(Text).max(50).default([]),
  output: OutputSchema.optional(),
  save_to: Text.optional(),
  upload_paths: z.array(Text).max(100).default([]),
  limits: z
    .strictObject({
      max_steps: z.int().min(1).max(2000).default(40),
      max_seconds: z.number().positive().max(86_400).default(600),
      max_cost_usd: z.number().min(0).default(1),
      max_writes: z.int().min(0).max(1000).default(5),
      /** How long a released write may go unanswered before its outcome counts as unknown. */
      write_seconds: z.number().positive().max(3600).default(60),
      max_download_mb: z.number().positive().max(10_000).default(200),
    })
    .prefault({}),
  recovery: Recovery.prefault({}),
  /** A model id; its vendor follows from it. Defaults to the `model.id` setting. */
  model: z.string().min(1).max(200).optional(),
  /** The name of a remote browser host. Defaults to this machine. */
  host: z.string().min(1).max(100).optional(),
  routine: Routine.optional(),
});
export type Contract = z.infer<typeof Contract>;
export type ContractInput = z.input<typeof Contract>;

/** Leaves out the keys that only repeat a default, so that the JSON shows what is particular to a task. */
export function withoutDefaults(contract: Contract): ContractInput {
  const { task_goal, allowed_domains } = contract;
  const defaults: Record<string, unknown> = Contract.parse({ task_goal, allowed_domains });
  const own = Object.entries(contract).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key]),
  );
  return { task_goal, allowed_domains, ...Object.fromEntries(own) };
}
