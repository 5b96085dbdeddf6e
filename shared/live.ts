import { z } from 'zod';
import { Size } from './action';

/** Bits as in CDP: Alt 1, Control 2, Meta 4, Shift 8. */
const modifiers = z.int().min(0).max(15).default(0);
const at = { x: z.number(), y: z.number() };

/** What an operator does in the live view. Points are CSS pixels of the page's viewport. */
export const LiveInput = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('mouse'),
    phase: z.enum(['down', 'up', 'move']),
    ...at,
    button: z.enum(['none', 'left', 'middle', 'right']).default('none'),
    count: z.int().default(1),
    modifiers,
  }),
  z.object({ kind: z.literal('wheel'), ...at, dx: z.number(), dy: z.number(), modifiers }),
  z.object({
    kind: z.literal('key'),
    phase: z.enum(['down', 'up']),
    key: z.string().max(40),
    code: z.string().max(40),
    key_code: z.int().default(0),
    modifiers,
  }),
  /** Pasted text, or what an input method committed. */
  z.object({ kind: z.literal('text'), text: z.string().max(1_000_000) }),
  z.object({ kind: z.literal('composition'), text: z.string().max(1000) }),
  z.object({ kind: z.literal('navigate'), url: z.string().max(8000) }),
  z.object({ kind: z.enum(['back', 'forward', 'reload', 'new_tab']) }),
  z.object({ kind: z.enum(['switch_tab', 'close_tab']), index: z.int().min(0) }),
]);
export type LiveInput = z.infer<typeof LiveInput>;

export const LiveFrame = z.object({ /** Base64 JPEG. */ image: z.string(), viewport: Size });
export type LiveFrame = z.infer<typeof LiveFrame>;

export const PageDialog = z.object({
  type: z.enum(['alert', 'confirm', 'prompt', 'beforeunload']),
  message: z.string(),
  default_text: z.string(),
});
export type PageDialog = z.infer<typeof PageDialog>;

export const LiveState = z.object({
  tabs: z.array(z.object({ url: z.string(), title: z.string() })),
  active_tab: z.int(),
  loading: z.boolean(),
  can_go_back: z.boolean(),
  can_go_forward: z.boolean(),
  /** The CSS cursor under the operator's pointer. */
  cursor: z.string(),
});
export type LiveState = z.infer<typeof LiveState>;
