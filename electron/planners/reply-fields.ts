import { z } from 'zod';

/** A token count that a vendor may leave out. */
export const Count = z.number().min(0).catch(0);

/** An entry in a reply's list of steps, items or blocks. Unknown fields are kept, since it may be sent back. */
export const Entry = z.looseObject({ type: z.string() });
export type Entry = z.infer<typeof Entry>;

export function entriesOf<Schema extends z.ZodType>(
  entries: Entry[],
  type: string,
  schema: Schema,
): z.output<Schema>[] {
  return entries.filter((entry) => entry.type === type).map((entry) => schema.parse(entry));
}

export function textOf(entries: Entry[], type: string): string {
  return entriesOf(entries, type, z.object({ text: z.string() }))
    .map(({ text }) => text)
    .join('\n')
    .trim();
}
