import { z } from 'zod';
import { ElementDescriptor } from './descriptor';
import { OutputType } from './output';

/** CSS pixels from the top left of the active tab's viewport. */
export const Point = z.strictObject({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof Point>;

export const Size = z.strictObject({ width: z.int().positive(), height: z.int().positive() });
export type Size = z.infer<typeof Size>;

export const Box = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Box = z.infer<typeof Box>;

export const Target = z.union([Point, z.strictObject({ element: ElementDescriptor })]);
export type Target = z.infer<typeof Target>;

/** A DOM `KeyboardEvent.key` name, such as `Enter`, `ArrowDown`, `Control` or `a`. */
const Key = z.string().min(1).max(30);

const action = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.strictObject({ kind: z.literal(kind), ...shape });

export const Action = z.discriminatedUnion('kind', [
  action('click', {
    target: Target,
    button: z.enum(['left', 'middle', 'right']).optional(),
    count: z.int().min(1).max(3).optional(),
    modifiers: z.array(Key).optional(),
  }),
  action('set_checked', { target: Target, checked: z.boolean() }),
  action('move', { target: Target }),
  action('hover', { target: Target }),
  action('mouse_down', { target: Target }),
  action('mouse_up', { target: Target }),
  action('drag', { target: Target, via: z.array(Point).max(100).optional(), to: Target }),
  action('scroll', { target: Target.optional(), dx: z.number(), dy: z.number() }),
  // Without a target, typing and keys go to the focused element.
  action('type', {
    target: Target.optional(),
    text: z.string().max(20_000),
    clear: z.boolean().optional(),
    press_enter: z.boolean().optional(),
  }),
  // Replaces the field's content in one input, and reads it back.
  action('fill', { target: Target, text: z.string().max(20_000), press_enter: z.boolean().optional() }),
  action('press', { target: Target.optional(), keys: z.array(Key).min(1).max(5) }),
  action('key_down', { key: Key }),
  action('key_up', { key: Key }),
  action('select', { target: Target, option: z.string() }),
  action('navigate', { url: z.string().max(8000) }),
  action('back', {}),
  action('forward', {}),
  action('reload', {}),
  action('wait', { seconds: z.number().min(0).max(60) }),
  action('screenshot', {}),
  action('switch_tab', { index: z.int().min(0) }),
  action('close_tab', {}),
  action('dialog', { accept: z.boolean(), text: z.string().optional() }),
  // An index into the contract's `upload_paths`: a planner never names a path.
  action('choose_file', { index: z.int().min(0) }),
  action('capture', {
    what: z.enum(['viewport', 'full_page', 'element', 'pdf']),
    target: Target.optional(),
    name: z.string().max(100).optional(),
  }),
  // A table is read through all of its pages, or up to `max_rows`.
  action('read', { target: Target, name: z.string(), as: OutputType, max_rows: z.int().min(1).optional() }),
]);
export type Action = z.infer<typeof Action>;

export function getTargetElement(action: Action): ElementDescriptor | undefined {
  return 'target' in action && action.target && 'element' in action.target ? action.target.element : undefined;
}

export const ActionOutcome = z.enum(['done', 'refused', 'skipped', 'failed']);
export type ActionOutcome = z.infer<typeof ActionOutcome>;
