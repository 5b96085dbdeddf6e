import { z } from 'zod';
import { ElementDescriptor } from '../descriptor';

/** A request for data that a step caused. */
export const ExpectedRequest = z.strictObject({
  /** The method and the templated path, such as `GET /api/reports/{id}`. */
  match: z.string(),
  /** The kind of its response. `failed`: it failed in the recording too, so the page does not depend on it. */
  response: z.enum(['json', 'html', 'other', 'failed']),
  /** The top-level keys of a JSON response. */
  keys: z.array(z.string()).optional(),
  /** How long the page was idle before it started this request. */
  delay_ms: z.int().min(0).optional(),
});
export type ExpectedRequest = z.infer<typeof ExpectedRequest>;

export const ExpectedWrite = z.strictObject({
  match: z.string(),
  /** The values that select its operation. */
  operations: z.record(z.string(), z.string()).optional(),
  /** It depends on timing, like a draft that is saved during slow typing. It may be sent, and need not be. */
  optional: z.boolean().optional(),
});
export type ExpectedWrite = z.infer<typeof ExpectedWrite>;

/** A value that the page shows after a write. Without `element`, anywhere in its text. */
export const ReadBack = z.strictObject({ text: z.string(), element: ElementDescriptor.optional() });
export type ReadBack = z.infer<typeof ReadBack>;

/** What a step caused when it was recorded. A replay waits for it, and stops if something else happens. */
export const StepExpectation = z.strictObject({
  requests: z.array(ExpectedRequest).optional(),
  /** The `match` of each request that had loaded the page before this step edited it. A replay waits for them first. */
  loaded_by: z.array(z.string()).optional(),
  /** The `match` of each request that stayed open or kept repeating. A replay does not wait for these. */
  long_polls: z.array(z.string()).optional(),
  /** The templated path of the page that it led to. */
  url: z.string().optional(),
  writes: z.array(ExpectedWrite).optional(),
  read_back: z.array(ReadBack).optional(),
  /** What a drop-down showed once the step had chosen in it. */
  choice: ReadBack.optional(),
  /** It opened a collapsed section, so it is skipped where that is open. */
  expands: z.boolean().optional(),
  /** The state that it left its toggle in. */
  state: z.enum(['on', 'off']).optional(),
  /** The extension of the file that it downloaded, or an empty string. */
  download: z.string().optional(),
  /** It opened a dialog, or showed an alert or an error message. */
  dialog: z.boolean().optional(),
  alert: z.boolean().optional(),
});
export type StepExpectation = z.infer<typeof StepExpectation>;

/** A control just before an input reached it, from which the intended result follows. */
export const ControlState = z.object({
  /** For a checkbox, switch or toggle button. */
  checked: z.boolean().optional(),
  /** `checked` was read from a class. The element counts as a toggle only once a click is seen to change that. */
  is_inferred: z.boolean().optional(),
  /** A click selects it, whatever its state. */
  is_radio: z.boolean().optional(),
  /** For a text field: it was empty or wholly selected, so typing leaves only the typed text. */
  replaces: z.boolean().optional(),
  /** For a control that opens and closes a section. */
  expanded: z.boolean().optional(),
  /** It opens a list of options. */
  opens_list: z.boolean().optional(),
  /** It is a text field that offers options. */
  searches_list: z.boolean().optional(),
});
export type ControlState = z.infer<typeof ControlState>;
