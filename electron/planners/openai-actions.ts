import { z } from 'zod';
import type { Action } from '#shared/action';
import { validate } from '#shared/validate';
import { chord, modifiers } from './keys';
import { Keys, NoHeldKeys, plain, readCall, type Screen, type Verb, verb, waitFor, XY } from './verbs';

const Distance = z.number().min(-100_000).max(100_000).default(0);

const VERBS: Record<string, Verb> = {
  click: verb(
    { ...XY, button: z.enum(['left', 'right', 'wheel', 'back', 'forward']).default('left'), keys: Keys.nullish() },
    ({ x, y, button, keys }, screen) => {
      if (button === 'back' || button === 'forward') return { kind: button };
      const other = button !== 'left' && ({ button: button === 'wheel' ? 'middle' : button } as const);
      return { kind: 'click', target: screen.point(x, y), ...other, ...modifiers(keys) };
    },
  ),
  double_click: verb({ ...XY, keys: Keys.nullish() }, ({ x, y, keys }, screen) => ({
    kind: 'click',
    target: screen.point(x, y),
    count: 2,
    ...modifiers(keys),
  })),
  move: verb({ ...XY, keys: NoHeldKeys }, ({ x, y }, screen) => ({ kind: 'move', target: screen.point(x, y) })),
  drag: verb({ path: z.array(z.object(XY)), keys: NoHeldKeys }, ({ path }, screen) => {
    const [target, ...via] = path.map(({ x, y }) => screen.point(x, y));
    const to = via.pop();
    if (!target || !to) throw new Error('A drag needs at least two points.');
    return { kind: 'drag', target, to, ...(via.length > 0 && { via }) };
  }),
  scroll: verb({ ...XY, scroll_x: Distance, scroll_y: Distance, keys: NoHeldKeys }, (input, screen) => ({
    kind: 'scroll',
    target: screen.point(input.x, input.y),
    dx: input.scroll_x,
    dy: input.scroll_y,
  })),
  type: verb({ text: z.string() }, ({ text }) => ({ kind: 'type', text })),
  // These models write every key in capitals, so "A" alone is still the unshifted key.
  keypress: verb({ keys: Keys }, ({ keys }) => ({
    kind: 'press',
    keys: chord([keys].flat().map((key) => key.toLowerCase())),
  })),
  wait: plain(waitFor(1)),
  screenshot: plain({ kind: 'screenshot' }),
};

const Batch = z.array(z.looseObject({ type: z.string() })).min(1);

export function readBatch(batch: unknown, screen: Screen): Action[] {
  return validate(Batch, batch, 'actions').flatMap((action) => readCall(VERBS, action.type, action, screen));
}
