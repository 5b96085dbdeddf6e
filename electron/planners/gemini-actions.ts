import { z } from 'zod';
import type { Action } from '#shared/action';
import { FUNCTIONS } from './functions';
import { chord, keyName } from './keys';
import { Direction, GRID, Keys, plain, pointing, type Screen, scrollBy, type Verb, verb, waitFor, XY } from './verbs';

const DEFAULT_SCROLL_PIXELS = 300;
const LEGACY_SCROLL_GRID_UNITS = 800;

const Distance = z.number().min(0).max(100_000).nullish();
const MaybeNumber = z.number().nullish();

const clicking = (how: Pick<Extract<Action, { kind: 'click' }>, 'button' | 'count'> = {}): Verb =>
  verb(XY, ({ x, y }, screen) => ({ kind: 'click', target: screen.point(x, y), ...how }));

const holding = (kind: 'key_down' | 'key_up'): Verb =>
  verb({ key: z.string() }, ({ key }) => ({ kind, key: keyName(key) }));

const pressing = verb({ keys: Keys }, ({ keys }) => ({ kind: 'press', keys: chord(keys) }));

function optionalTarget(screen: Screen, x?: number | null, y?: number | null): ReturnType<Screen['point']> | undefined {
  if (typeof x === 'number' && typeof y === 'number') return screen.point(x, y);
  if (typeof (x ?? y) === 'number') throw new Error('Give both x and y, or neither.');
  return undefined;
}

/** `magnitude` is in grid units and `magnitude_in_pixels` is not. Google's guide and sample differ on which is sent. */
const scrolling = (defaultGridUnits?: number): Verb =>
  verb(
    { x: MaybeNumber, y: MaybeNumber, direction: Direction, magnitude: Distance, magnitude_in_pixels: Distance },
    ({ x, y, direction, magnitude, magnitude_in_pixels }, screen) => {
      const extent = screen.viewport[direction === 'left' || direction === 'right' ? 'width' : 'height'];
      const units = magnitude ?? defaultGridUnits;
      const pixels = magnitude_in_pixels ?? (units === undefined ? DEFAULT_SCROLL_PIXELS : (units * extent) / GRID);
      return scrollBy(direction, pixels, optionalTarget(screen, x, y));
    },
  );

const dragging = verb(
  {
    start_x: MaybeNumber,
    start_y: MaybeNumber,
    end_x: MaybeNumber,
    end_y: MaybeNumber,
    x: MaybeNumber,
    y: MaybeNumber,
    destination_x: MaybeNumber,
    destination_y: MaybeNumber,
  },
  (input, screen) => {
    const target = optionalTarget(screen, input.start_x ?? input.x, input.start_y ?? input.y);
    const to = optionalTarget(screen, input.end_x ?? input.destination_x, input.end_y ?? input.destination_y);
    if (!target || !to) throw new Error('A drag needs start_x, start_y, end_x and end_y.');
    return { kind: 'drag', target, to };
  },
);

const Typing = { text: z.string(), press_enter: z.boolean().nullish(), clear_before_typing: z.boolean().nullish() };

const CURRENT: Record<string, Verb> = {
  click: clicking(),
  double_click: clicking({ count: 2 }),
  triple_click: clicking({ count: 3 }),
  middle_click: clicking({ button: 'middle' }),
  right_click: clicking({ button: 'right' }),
  move: pointing('move'),
  mouse_down: pointing('mouse_down'),
  mouse_up: pointing('mouse_up'),
  type: verb({ ...Typing, x: MaybeNumber, y: MaybeNumber }, (input, screen) => {
    const target = optionalTarget(screen, input.x, input.y);
    return {
      kind: 'type',
      text: input.text,
      ...(target && { target }),
      ...(input.clear_before_typing && { clear: true }),
      ...(input.press_enter && { press_enter: true }),
    };
  }),
  press_key: verb({ key: Keys }, ({ key }) => ({ kind: 'press', keys: chord(key) })),
  key_down: holding('key_down'),
  key_up: holding('key_up'),
  hotkey: pressing,
  scroll: scrolling(),
  drag_and_drop: dragging,
  wait: verb({ seconds: MaybeNumber }, ({ seconds }) => waitFor(seconds ?? 1)),
  take_screenshot: plain({ kind: 'screenshot' }),
};

const LEGACY: Record<string, Verb> = {
  click_at: clicking(),
  hover_at: pointing('move'),
  // Google's guide has Enter pressed by default and its sample does not. Not pressing it submits nothing.
  type_text_at: verb({ ...Typing, ...XY }, ({ x, y, text, press_enter, clear_before_typing }, screen) => ({
    kind: 'type',
    target: screen.point(x, y),
    text,
    clear: clear_before_typing ?? true,
    ...(press_enter && { press_enter }),
  })),
  key_combination: pressing,
  scroll_document: scrolling(LEGACY_SCROLL_GRID_UNITS),
  scroll_at: scrolling(LEGACY_SCROLL_GRID_UNITS),
  open_web_browser: plain({ kind: 'screenshot' }),
  wait_5_seconds: plain(waitFor(5)),
  search: verb({}, () => {
    throw new Error("There is no search engine here. Use the task's own site.");
  }),
};

export const GEMINI_VERBS = { ...FUNCTIONS, ...LEGACY, ...CURRENT };
