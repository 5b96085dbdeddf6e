import { z } from 'zod';
import { WritePermission } from './permissions';

/** In `operations`: the field carried text that was typed or, for `FREE_TEXT`, text that selects no operation. */
export const TYPED_TEXT = '{typed}';
export const FREE_TEXT = '{text}';
/** In `operations`: the field carried a part of its page's URL, such as a directory's name. */
export const URL_PART = '{url}';
/** In a rule's `operations`: any value of that field. */
export const ANY_VALUE = '*';

/** What tells one operation from another at the same method and path. */
export const OperationSignature = z.strictObject({
  /** The sorted names of the query, form, JSON and message fields. */
  fields: z.array(z.string()),
  /** The values that may select an operation, by field name. */
  operations: z.record(z.string(), z.string()),
});
export type OperationSignature = z.infer<typeof OperationSignature>;

export const RequestRule = z.strictObject({
  match: z
    .string()
    .max(2000)
    .regex(
      /^(\*|[A-Za-z]+) +(https?|wss?|\*):\/\/\S+$/,
      'must be a method and an address, like "POST https://example.com/api*"',
    ),
  field: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  /** With it, the rule covers this one operation. Without it, the rule is for the endpoint. */
  signature: OperationSignature.optional(),
  /** `ask` undoes an automatic rule: the request stays unknown, and is not learned again. */
  is: z.enum(['read', 'background', 'ignore', ...WritePermission.options, 'ask']),
  name: z.string().min(1).optional(),
  /** Belay added the rule without a question. */
  automatic: z.boolean().optional(),
});
export type RequestRule = z.infer<typeof RequestRule>;

/** The requests that a rule covers. */
export const RuleCoverage = RequestRule.pick({ match: true, field: true, signature: true });
export type RuleCoverage = z.infer<typeof RuleCoverage>;

/** Whether a request followed an input, or the page sent it by itself. */
export const RequestTrigger = z.enum(['input', 'page']);
export type RequestTrigger = z.infer<typeof RequestTrigger>;

/** Whether a rule of this class keeps its requests out of the contract and the ledger. */
export function isNonWriteClass(is: RequestRule['is']): is is 'read' | 'background' | 'ignore' {
  return is === 'read' || is === 'background' || is === 'ignore';
}

/** Equal for two rules that cover the same requests. */
export function getCoverageKey({ match, field = {}, signature }: RuleCoverage): string {
  const sortEntries = (record: object): unknown => Object.entries(record).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return JSON.stringify([
    match,
    sortEntries(field),
    signature?.fields.toSorted(),
    sortEntries(signature?.operations ?? {}),
  ]);
}

/** The values by which a rule names its operation, each as `name=value`. */
export function formatOperationValues({ field, signature }: RuleCoverage): string[] {
  const entries = Object.entries({ ...field, ...signature?.operations });
  const isFlag = ([, value]: (typeof entries)[number]): number => Number(value === 'true' || value === 'false');
  return entries
    .toSorted((a, b) => isFlag(a) - isFlag(b))
    .map(([name, value]) => (name ? `${name}=${value}` : `${value}`));
}
