import { setTimeout as sleep } from 'node:timers/promises';
import type { Action, Box, Point, Target } from '#shared/action';
import type { ElementDescriptor } from '#shared/descriptor';
import { ACTION_TRAITS } from '#shared/model/action-traits';
import { describeTarget } from '#shared/routine-text';
import { type Frame, isDocumentGone } from './frame';
import type { Placement } from './page/pointing';
import { BrowserError, type Inspection } from './profile-browser';
import type { Tab } from './tab';

const LATE_ELEMENT_MS = 4000;
const LOADING_MS = 12_000;
const RETRY_MS = 50;
/** The pointer stays on each candidate for this many retries, since menus open after a delay. */
const REVEAL_INTERVAL = 10;
const TOP: Placement = { x: 0, y: 0, scale: 1 };

/** An element in some frame of a tab. */
export interface Spot {
  frame: Frame;
  token: number;
  placement: Placement;
}

export interface Aimed {
  tab: Tab;
  spot: Spot;
  identity: string;
  inspection: Inspection;
}

export function toLocal({ x, y }: Point, placement: Placement): Point {
  return { x: (x - placement.x) / placement.scale, y: (y - placement.y) / placement.scale };
}

function toViewport({ x, y }: Point, placement: Placement): Point {
  return { x: placement.x + x * placement.scale, y: placement.y + y * placement.scale };
}

export function boxInViewport(box: Box, placement: Placement): Box {
  return { ...toViewport(box, placement), width: box.width * placement.scale, height: box.height * placement.scale };
}

function nest(outer: Placement, inner: Placement): Placement {
  return { ...toViewport(inner, outer), scale: outer.scale * inner.scale };
}

export function checkInside(tab: Tab, { x, y }: Point): void {
  const { width, height } = tab.viewport;
  if (x >= 0 && y >= 0 && x < width && y < height) return;
  throw new BrowserError('bad_action', `The point (${x}, ${y}) is outside the ${width} by ${height} page.`);
}

/** The element at a point, or with the focus, followed down through frames. */
export function reach(tab: Tab, point: Point | null, signal: AbortSignal): Promise<Spot> {
  return tab.read(async (main) => {
    let frame = main;
    let placement = TOP;
    for (;;) {
      const reached = (await frame.call('reach', point && toLocal(point, placement))) ?? (await frame.call('root'));
      const childId = reached.inner && (await frame.frameIdOf(reached.token));
      if (!reached.inner || !childId) return { frame, token: reached.token, placement };
      frame = await tab.frame(childId, signal);
      placement = nest(placement, reached.inner);
    }
  }, signal);
}

async function placementOf(tab: Tab, frame: Frame): Promise<Placement> {
  const parent = tab.frames.get(tab.parents.get(frame.id) ?? '');
  if (!parent) return TOP;
  const inner = await parent.call('placementOf', await parent.ownerOf(frame.id));
  return nest(await placementOf(tab, parent), inner ?? TOP);
}

export type Search<Result> = Result | { problem: 'missing' | 'ambiguous' | 'loading'; detail: string };

/** Tries in the frames that the descriptor names, until exactly one has the element or it is too late. */
export async function search<Result extends object>(
  tab: Tab,
  descriptor: ElementDescriptor,
  attempt: (frame: Frame) => Promise<Search<Result>>,
  signal: AbortSignal,
): Promise<Result> {
  const since = performance.now();
  const inFrame = async (frame: Frame): Promise<Search<Result>[]> => {
    try {
      const named = descriptor.frame === undefined || (await frame.call('frameName')) === descriptor.frame;
      return named ? [await attempt(frame)] : [];
    } catch (error) {
      if (isDocumentGone(error)) return [];
      throw error;
    }
  };
  for (;;) {
    const main = await tab.frame(tab.id, signal);
    const frames = descriptor.frame === undefined ? [main] : tab.childFrames;
    const results = (await Promise.all(frames.map(inFrame))).flat();
    const [found, twin] = results.filter((result): result is Result => !('problem' in result));
    if (found && !twin) return found;
    const problems = results.filter((result) => 'problem' in result);
    const problem = problems.find((each) => each.problem === 'ambiguous') ?? problems[0];
    if (twin || problem?.problem === 'ambiguous') {
      throw new BrowserError(
        'target_ambiguous',
        problem?.detail ?? `Several frames show ${describeTarget(descriptor)}.`,
      );
    }
    if (performance.now() - since > (problem?.problem === 'loading' ? LOADING_MS : LATE_ELEMENT_MS)) {
      throw new BrowserError(
        'target_missing',
        problem?.detail ?? `The page has no frame with ${describeTarget(descriptor)}.`,
      );
    }
    await sleep(RETRY_MS, undefined, { signal });
  }
}

export async function resolve(
  tab: Tab,
  target: Target,
  takesInput: boolean,
  signal: AbortSignal,
): Promise<{ spot: Spot; point: Point }> {
  if (!('element' in target)) {
    checkInside(tab, target);
    return { spot: await reach(tab, target, signal), point: target };
  }
  let missCount = 0;
  const attempt = async (frame: Frame): Promise<Search<{ spot: Spot; point: Point }>> => {
    const found = await frame.call('find', target.element, takesInput);
    if ('problem' in found) {
      // A menu or a row's actions may show only under the pointer.
      const mayBeHidden = takesInput && found.problem === 'missing' && missCount++ % REVEAL_INTERVAL === 0;
      const point =
        mayBeHidden && (await frame.call('findRevealPoint', target.element, Math.floor(missCount / REVEAL_INTERVAL)));
      if (point) await tab.devices.move(toViewport(point, await placementOf(tab, frame)));
      return found;
    }
    if (frame.id === tab.id) return { spot: { frame, token: found.token, placement: TOP }, point: found.point };
    // Scrolling reaches a parent in another process, and input routing learns of it, only with the next frames.
    await tab.read((main) => main.call('nextFrame').then(() => main.call('nextFrame')), signal);
    const placement = await placementOf(tab, frame);
    const point = toViewport(found.point, placement);
    const covered = takesInput && (await reach(tab, point, signal)).frame !== frame;
    if (covered) return { problem: 'missing', detail: `Something covers ${describeTarget(target.element)}.` };
    return { spot: { frame, token: found.token, placement }, point };
  };
  return search(tab, target.element, attempt, signal);
}

export function targetOf(action: Action): Target | 'focus' | null {
  if ('target' in action && action.target) return action.target;
  return ACTION_TRAITS[action.kind].usesFocus ? 'focus' : null;
}

/** Finds what the action would touch, and what the guards need to know of it. */
export async function aim(tab: Tab, action: Action, signal: AbortSignal): Promise<Aimed | null> {
  const target = targetOf(action);
  if (!target) return null;
  const looksOnly = ACTION_TRAITS[action.kind].input === 'none';
  return tab.read(async () => {
    const { spot, point } =
      target === 'focus'
        ? { spot: await reach(tab, null, signal), point: null }
        : await resolve(tab, target, !looksOnly, signal);
    const examined = await spot.frame.call('examine', spot.token, looksOnly);
    if (!examined) throw new Error('The element was detached');
    const { identity, box: local, ...facts } = examined;
    const box = boxInViewport(local, spot.placement);
    const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    return { tab, spot, identity, inspection: { ...facts, box, point: point ?? centre } };
  }, signal);
}
