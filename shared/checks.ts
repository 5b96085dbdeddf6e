import { z } from 'zod';

export const CheckName = z.enum(['profile', 'proxy', 'domain', 'session', 'account']);
export type CheckName = z.infer<typeof CheckName>;

export const CheckState = z.enum(['verified', 'mismatch', 'unknown']);
export type CheckState = z.infer<typeof CheckState>;

export const Check = z.object({
  name: CheckName,
  state: CheckState,
  expected: z.string(),
  observed: z.string().nullable(),
  at: z.number(),
});
export type Check = z.infer<typeof Check>;

/** The latest result of each check that has been made. */
export const Checks = z.partialRecord(CheckName, Check);
export type Checks = z.infer<typeof Checks>;
