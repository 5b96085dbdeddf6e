import { z } from 'zod';
import { RequestRule, RequestTrigger, RuleCoverage } from '../request-rule';

export const RequestAnswer = RequestRule.shape.is.exclude(['ask']);
export type RequestAnswer = z.infer<typeof RequestAnswer>;

/** The requests with one signature that were seen while teaching. */
export const RequestGroup = z.object({
  id: z.string(),
  rule: RuleCoverage,
  count: z.int(),
  /** `page` only if the page sent it by itself at least once. */
  trigger: RequestTrigger,
  triggers: z.array(z.string()),
  suggested: RequestAnswer,
  why: z.string(),
  /** Belay already treats it as suggested, so only another answer needs a rule. */
  settled: z.boolean(),
});
export type RequestGroup = z.infer<typeof RequestGroup>;
