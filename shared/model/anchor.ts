import { z } from 'zod';

/** How a value is found again: by the words that name it, by its item's position in a list, or by a CSS selector. */
export const AnchorMethod = z.enum(['label', 'position', 'selector']);
export type AnchorMethod = z.infer<typeof AnchorMethod>;

export interface AnchorOptions {
  /** The output's name and the task's goal, which show whether a row is meant by its name or its position. */
  name?: string;
  goal?: string;
  method?: AnchorMethod;
  /** With the method `selector`, in place of a generated one. */
  selector?: string;
}
