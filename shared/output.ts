import { z } from 'zod';

export const OutputType = z.enum(['string', 'number', 'boolean', 'date', 'table', 'file']);
export type OutputType = z.infer<typeof OutputType>;

export const OutputSchema = z.record(z.string().min(1).max(100), OutputType);
export type OutputSchema = z.infer<typeof OutputSchema>;

const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
/** A date is `YYYY-MM-DD`, a file is its saved path, and a table is one object per row. */
export const OutputValue = z.union([Scalar, z.array(z.record(z.string(), Scalar))]);
export type OutputValue = z.infer<typeof OutputValue>;

export const Output = z.record(z.string(), OutputValue);
export type Output = z.infer<typeof Output>;

/** Where a value was seen, and as what text. */
export const OutputEvidence = z.record(z.string(), z.object({ raw: z.string(), url: z.string(), step: z.number() }));
export type OutputEvidence = z.infer<typeof OutputEvidence>;
