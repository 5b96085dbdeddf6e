import { z } from 'zod';

/** Names an element by independent clues, so that a routine can find it again on a changed page. */
export const ElementDescriptor = z.object({
  role: z.string(),
  /** Empty for a value to read, which is never found by what it says. */
  name: z.string(),
  tag: z.string(),
  /** Origin and path of the child frame that holds the element; absent in the top document. */
  frame: z.string().optional(),
  /** The text that stands before a value, or before a field that has no name of its own. */
  label: z.string().optional(),
  /** What names the element's table row, list item or card. Another row never stands in for it. */
  nearby: z.string().optional(),
  /** The header of the column in which `nearby` stands. */
  nearby_column: z.string().optional(),
  /** Other texts of that row, which are needed because several rows have the same name. */
  beside: z.array(z.string()).optional(),
  /** The header of the element's table column. */
  column: z.string().optional(),
  /** For a table to read: each key of an output row, and the header that it is read from. */
  columns: z.record(z.string(), z.string()).optional(),
  /** The words that follow a value inside a sentence. */
  suffix: z.string().optional(),
  /** The value is a percentage, unlike the amount that often stands beside it. */
  percent: z.boolean().optional(),
  /** The heading that the element stands under. */
  section: z.string().optional(),
  /** The period that the page's title or chosen tab names, such as `today`. */
  period: z.string().optional(),
  /** The landmark around the element, such as `dialog`, `navigation` or `main`. */
  region: z.string().optional(),
  /** Attributes that do not look generated, such as `id`, `name`, `href` and `data-testid`. */
  attributes: z.record(z.string(), z.string()).optional(),
  /** A CSS selector, used in place of the clues above. With `items`, it selects the list. */
  selector: z.string().optional(),
  /** For a list of repeated elements: the CSS selector of its items. Its `columns` are selectors within one item. */
  items: z.string().optional(),
  /** The value is in the item or row with this index, whatever that holds. -1 is the last. */
  item_index: z.int().optional(),
  /** With `items` and `item_index`: the CSS selector of the value within its item. */
  field: z.string().optional(),
  /** The page rounded the value when it was recorded, as in `1.2K`. Otherwise a rounded figure stops the run. */
  rounded: z.boolean().optional(),
  /**
   * True if the page wrote the value after the last input: a replay does not take what stood there before, while more may
   * come. False if it came with the document.
   */
  redrawn: z.boolean().optional(),
  /** A day in the calendar with this `index` of `count` shown. `month` is 0 for its own month, -1 or 1 for its margins. */
  calendar: z.object({ index: z.int(), count: z.int(), month: z.int() }).optional(),
  /** The page had look-alikes. These clues told them apart, so they must still agree exactly. */
  told_apart_by: z.array(z.enum(['section', 'region', 'attributes'])).optional(),
});
export type ElementDescriptor = z.infer<typeof ElementDescriptor>;
