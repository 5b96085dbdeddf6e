import { closest } from 'fastest-levenshtein';
import { z } from 'zod';
import { BelayError } from './errors';

const MAX_PROBLEMS_SHOWN = 5;

export function nearest(word: string, valid: readonly string[]): string {
  return closest(word.slice(0, 100).toLowerCase(), valid);
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    const valid = Object.keys(issue.inst.shape);
    const hint = (key: string): string =>
      valid.length > 0 ? `; the nearest valid key is "${nearest(key, valid)}"` : '';
    return issue.keys.map((key) => `unknown key "${key}"${hint(key)}`).join(', ');
  }
  if (issue.code === 'invalid_value' && typeof issue.input === 'string') {
    return `unknown value "${issue.input}"; the nearest valid value is "${nearest(issue.input, issue.values.map(String))}"`;
  }
  if (issue.code === 'invalid_type' && issue.input === undefined) return 'is required';
  return undefined;
}

/** A union reports every branch. The one that got past its type check is the one the author meant. */
function flatten(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors
    .filter((branch) => !branch.some((inner) => inner.code === 'invalid_type' && inner.path.length === 0))
    .toSorted((a, b) => a.length - b.length)[0];
  return meant?.flatMap((inner) => flatten({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

/** Parses a value from outside, or throws `bad_input` naming each wrong key and the nearest valid spelling. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, subject?: string): z.output<Schema> {
  const result = schema.safeParse(value, { error: explain });
  if (result.success) return result.data;
  const problems = result.error.issues
    .flatMap(flatten)
    .map((issue) => (issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : issue.message));
  const hidden = problems.length - MAX_PROBLEMS_SHOWN;
  const text = problems.slice(0, MAX_PROBLEMS_SHOWN).join('\n') + (hidden > 0 ? `\nand ${hidden} more` : '');
  throw new BelayError('bad_input', subject ? `${subject}: ${text}` : text);
}
