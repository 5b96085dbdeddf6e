import { z } from 'zod';
import type { Action, Point } from '#shared/action';
import { chord, modifiers } from './keys';
import { Direction, Keys, NoHeldKeys, plain, type Screen, scrollBy, type Verb, verb, waitFor } from './verbs';

const PIXELS_PER_WHEEL_CLICK = 100;
const MAX_KEY_REPEATS = 30;

/** Claude may leave out the point of an action, meaning wherever it last put the pointer. */
export interface Desk extends Screen {
  pointer: { at?: Point };
}

const Coordinate = z.tuple([z.number(), z.number()]);

function moveTo(desk: Desk, coordinate?: [number, number] | null): Point {
  if (coordinate) desk.pointer.at = desk.point(...coordinate);
  if (!desk.pointer.at) throw new Error('Give a coordinate: the pointer has not been placed yet.');
  // The viewport may have shrunk since, as it does in a popup.
  return coordinate ? desk.pointer.at : desk.point(desk.pointer.at.x, desk.pointer.at.y);
}

const clicking = (how: Pick<Extract<Action, { kind: 'click' }>, 'button' | 'count'> = {}): Verb<Desk> =>
  verb({ coordinate: Coordinate.nullish(), text: Keys.nullish() }, ({ coordinate, text }, desk: Desk) => ({
    kind: 'click',
    target: moveTo(desk, coordinate),
    ...how,
    ...modifiers(text),
  }));

export const CLAUDE_VERBS: Record<string, Verb<Desk>> = {
  left_click: clicking(),
  right_click: clicking({ button: 'right' }),
  middle_click: clicking({ button: 'middle' }),
  double_click: clicking({ count: 2 }),
  triple_click: clicking({ count: 3 }),
  mouse_move: verb({ coordinate: Coordinate }, ({ coordinate }, desk: Desk) => ({
    kind: 'move',
    target: moveTo(desk, coordinate),
  })),
  left_mouse_down: verb({}, (_, desk: Desk) => ({ kind: 'mouse_down', target: moveTo(desk) })),
  left_mouse_up: verb({}, (_, desk: Desk) => ({ kind: 'mouse_up', target: moveTo(desk) })),
  left_click_drag: verb(
    { start_coordinate: Coordinate, coordinate: Coordinate, text: NoHeldKeys },
    (input, desk: Desk) => ({
      kind: 'drag',
      target: moveTo(desk, input.start_coordinate),
      to: moveTo(desk, input.coordinate),
    }),
  ),
  scroll: verb(
    {
      scroll_direction: Direction,
      scroll_amount: z.number().min(0).max(1000),
      coordinate: Coordinate.nullish(),
      text: NoHeldKeys,
    },
    ({ scroll_direction, scroll_amount, coordinate }, desk: Desk) => {
      const target = coordinate || desk.pointer.at ? moveTo(desk, coordinate) : undefined;
      return scrollBy(scroll_direction, scroll_amount * PIXELS_PER_WHEEL_CLICK, target);
    },
  ),
  type: verb({ text: z.string() }, ({ text }) => ({ kind: 'type', text })),
  key: verb({ text: Keys, repeat: z.int().min(1).max(MAX_KEY_REPEATS).nullish() }, ({ text, repeat }) =>
    Array.from({ length: repeat ?? 1 }, (): Action => ({ kind: 'press', keys: chord(text) })),
  ),
  wait: verb({ duration: z.number() }, ({ duration }) => waitFor(duration)),
  screenshot: plain({ kind: 'screenshot' }),
};
