import { z } from 'zod';
import { COLUMN_ROLES, ENCODING_NAMES } from '../import-options';

export const Encoding = z.enum(Object.keys(ENCODING_NAMES) as (keyof typeof ENCODING_NAMES)[]);
export type Encoding = z.infer<typeof Encoding>;

/** An absolute file path, or pasted text. `encoding` defaults to UTF-8, and a byte order mark overrides it. */
export const Source = z.union([
  z.strictObject({ path: z.string().min(1).max(4000), encoding: Encoding.optional() }),
  z.strictObject({ text: z.string() }),
]);
export type Source = z.infer<typeof Source>;

/** `row` counts as the operator's editor or spreadsheet does, from 1. */
export const RowError = z.object({ row: z.int(), message: z.string() });
export type RowError = z.infer<typeof RowError>;

export const ColumnRole = z.enum(COLUMN_ROLES);
export type ColumnRole = z.infer<typeof ColumnRole>;

/** The columns that every export starts with. Account fields follow them. */
export const EXPORT_COLUMNS = ColumnRole.options.slice(0, ColumnRole.options.indexOf('password'));

/** A column whose role must be given in `mapping`. `choices` are the likely roles; any role is accepted. */
export const ColumnQuestion = z.object({ name: z.string(), reason: z.string(), choices: z.array(ColumnRole) });
export type ColumnQuestion = z.infer<typeof ColumnQuestion>;

/** A row whose account is either additional or the new name of one of `candidates`, which are stored labels. */
export const RenameQuestion = z.object({
  row: z.int(),
  profile_id: z.string(),
  label: z.string(),
  candidates: z.array(z.string()),
  /** The label that it renames, or null for an additional account. Missing while the question is open. */
  answer: z.string().nullable().optional(),
});
export type RenameQuestion = z.infer<typeof RenameQuestion>;

export const RowStatus = z.enum(['renamed', 'changed', 'new', 'unchanged']);
export type RowStatus = z.infer<typeof RowStatus>;

export const RowChange = z.object({
  row: z.int(),
  status: RowStatus,
  /** The label that a renamed account had. */
  previous_label: z.string().nullable(),
  /** The names of the stored values that change, such as `password`. Never the values. */
  changes: z.array(z.string()),
});
export type RowChange = z.infer<typeof RowChange>;

export const importOptions = {
  source: Source,
  /** Roles by column name. */
  mapping: z.record(z.string(), ColumnRole).default({}),
  /** By row number: the stored label that the row renames, or null for an additional account. */
  renames: z.record(z.string().regex(/^\d+$/), z.string().nullable()).default({}),
  /** Answers each rename question that `renames` does not. `rename` needs a single candidate. */
  unmatched: z.enum(['add', 'rename']).optional(),
  /** The proxy line, or `direct`, of each new profile whose row has none. */
  default_proxy: z.string().max(8000).optional(),
  dry_run: z.boolean().default(false),
};
