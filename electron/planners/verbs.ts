import { z } from 'zod';
import type { Action, Point, Size } from '#shared/action';
import { validate } from '#shared/validate';

export const GRID = 1000;
const LONGEST_WAIT_SECONDS = 60;

/** The page that the model was looking at when it made a call. */
export interface Screen {
  url: string;
  viewport: Size;
  /** Turns the model's coordinates into CSS pixels inside the viewport. */
  point(x: number, y: number): Point;
}

function scale(value: number, extent: number, pixels: number): number {
  // Moving a far-off point to the edge would click something that the model never chose.
  if (value < 0 || value > extent) throw new Error(`The coordinate ${value} is outside 0 to ${extent - 1}.`);
  return Math.min(pixels - 1, Math.floor((value * pixels) / extent));
}

/** `extent` is the size of the model's coordinate space, if that is not the viewport's. */
export function screenOf({ url, viewport }: Omit<Screen, 'point'>, extent: Size = viewport): Screen {
  return {
    url,
    viewport,
    point: (x, y) => ({ x: scale(x, extent.width, viewport.width), y: scale(y, extent.height, viewport.height) }),
  };
}

/** One name in a model's vocabulary: its arguments, and the actions that they stand for. */
export interface Verb<Context = Screen> {
  schema: z.ZodObject;
  read(input: unknown, context: Context): Action | Action[];
}

export function verb<Shape extends z.ZodRawShape, Context = Screen>(
  shape: Shape,
  build: (input: z.output<z.ZodObject<Shape>>, context: Context) => Action | Action[],
): Verb<Context> {
  const schema = z.object(shape);
  return { schema, read: (input, context) => build(validate(schema, input), context) };
}

export function readCall<Context>(
  verbs: Record<string, Verb<Context>>,
  name: string,
  input: unknown,
  context: Context,
): Action[] {
  const known = Object.hasOwn(verbs, name) ? verbs[name] : undefined;
  if (!known) throw new Error(`There is no action named "${name.slice(0, 60)}".`);
  return [known.read(input ?? {}, context)].flat();
}

export const XY = { x: z.number(), y: z.number() };
export const Direction = z.enum(['up', 'down', 'left', 'right']);
export const Keys = z.union([z.string().max(100), z.array(z.string().max(100)).max(10)]);

export const plain = (action: Action): Verb => verb({}, () => action);

export const pointing = (kind: 'move' | 'mouse_down' | 'mouse_up'): Verb =>
  verb(XY, ({ x, y }, screen) => ({ kind, target: screen.point(x, y) }));

export const waitFor = (seconds: number): Action => ({
  kind: 'wait',
  seconds: Math.min(seconds, LONGEST_WAIT_SECONDS),
});

export function scrollBy(direction: z.infer<typeof Direction>, pixels: number, target?: Point): Action {
  const distance = Math.round(direction === 'up' || direction === 'left' ? 0 - pixels : pixels);
  const sideways = direction === 'left' || direction === 'right';
  return { kind: 'scroll', ...(target && { target }), dx: sideways ? distance : 0, dy: sideways ? 0 : distance };
}

/** Only a click can carry modifiers. Dropping them from another action would change what it does. */
export const NoHeldKeys = z
  .unknown()
  .refine((keys) => !keys || (Array.isArray(keys) && keys.length === 0), 'keys can be held only during a click')
  .optional();
