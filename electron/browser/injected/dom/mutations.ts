import type { ElementDescriptor } from '#shared/descriptor';
import { parentOf, queryDeep } from '../../page/dom';
import { ancestorsOf } from '../../page/routine/pieces';

/** An element that changed this often, with no longer pause, is counting or being filled step by step. */
const MIN_CHANGE_COUNT = 3;
const MAX_PAUSE_MS = 600;
const MIN_PAUSE_FRAMES = 4;
/**
 * A frame that is out of view is never drawn, so a series also ends after this many timer ticks. Ticks are counted
 * because the time for which the page blocks its main thread must not end a series.
 */
const MAX_PAUSE_TICKS = 5;
const TICK_INTERVAL_MS = 1000;
const MAX_DESCENDANT_COUNT = 200;
const MAX_FIGURE_LENGTH = 100;
/** A figure that changes for longer is live, and never settles. */
const MAX_COUNTING_MS = 8000;
/** An element that appears within this time of a hover, with no press in between, was added by that hover. */
const HOVER_DELAY_MS = 1200;

interface Series {
  count: number;
  startTime: number;
  time: number;
  frame: number;
  tick: number;
}

const changes = new WeakMap<Node, Series>();
/** When the observation of each shadow root began. The document's observer does not see into one. */
const observedRoots = new WeakMap<ShadowRoot, Series>();
const hoverSources = new WeakMap<Node, Element>();
const additionTimes = new WeakMap<Node, number>();
let lastMutationTime = -Infinity;
let lastInputTime = -Infinity;
let hover: { element: Element; time: number } | undefined;
let lastCounting: Series | undefined;
let lastPressTime = -Infinity;
let frameCount = 0;
let framesToCount = 0;
let tickCount = 0;

function countFrame(): void {
  frameCount++;
  if (--framesToCount > 0) requestAnimationFrame(countFrame);
}

function startCountingFrames(): void {
  if (framesToCount <= 0) requestAnimationFrame(countFrame);
  framesToCount = MIN_PAUSE_FRAMES;
}

/** On a busy machine a page may get no frame for a long time, so a pause counts only once frames were drawn in it. */
function isOngoing(series: Series | undefined): series is Series {
  if (!series) return false;
  const isAwaitingFrames = frameCount - series.frame < MIN_PAUSE_FRAMES && tickCount - series.tick < MAX_PAUSE_TICKS;
  return isAwaitingFrames || performance.now() - series.time < MAX_PAUSE_MS;
}

function recordMutations(records: MutationRecord[]): void {
  const time = performance.now();
  const source = hover && time - hover.time < HOVER_DELAY_MS && time - lastPressTime > HOVER_DELAY_MS && hover.element;
  startCountingFrames();
  lastMutationTime = time;
  for (const { target, addedNodes } of records) {
    const element = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : parentOf(target);
    if (!element) continue;
    const last = changes.get(element);
    if (last?.time !== time) {
      const { count, startTime } = isOngoing(last) ? last : { count: 0, startTime: time };
      const series = { count: count + 1, startTime, time, frame: frameCount, tick: tickCount };
      changes.set(element, series);
      if (isCountingSeries(series, element)) lastCounting = series;
    }
    for (const node of addedNodes) {
      additionTimes.set(node, time);
      if (source) hoverSources.set(node, source);
    }
  }
}

/** A change that no unchanged frame has followed may be the start of an animation that gets few frames. */
function isRepeating({ count, frame }: Series): boolean {
  return count >= MIN_CHANGE_COUNT || frameCount - frame < 2;
}

function isCountingSeries(series: Series, node: Node): boolean {
  if (!isRepeating(series) || series.time - series.startTime > MAX_COUNTING_MS || node.childNodes.length > 3)
    return false;
  const text = node.textContent ?? '';
  return text.length <= MAX_FIGURE_LENGTH && /\d/.test(text);
}

export function recordInput(): void {
  lastInputTime = performance.now();
}

/** Whether the page has written or added `element` since the last input, or since it loaded. Without `element`, anything. */
export function isRedrawn(element?: Element): boolean {
  if (!element) return lastMutationTime > lastInputTime;
  const isLater = (time = -Infinity): boolean => time > lastInputTime;
  return (
    [element, ...element.querySelectorAll('*').values().take(MAX_DESCENDANT_COUNT)].some((each) =>
      isLater(changes.get(each)?.time),
    ) ||
    ancestorsOf(element).some((each) => isLater(additionTimes.get(each))) ||
    isLater(additionTimes.get(element))
  );
}

function observeRoot(root: Document | ShadowRoot): void {
  new MutationObserver(recordMutations).observe(root, { subtree: true, childList: true, characterData: true });
}

/** Starts to observe `root`, and returns whether it has been observed too briefly to tell that it does not change. */
function isNewlyObserved(root: ShadowRoot): boolean {
  if (!observedRoots.has(root)) {
    const time = performance.now();
    observeRoot(root);
    startCountingFrames();
    observedRoots.set(root, { count: 0, startTime: time, time, frame: frameCount, tick: tickCount });
  }
  return isOngoing(observedRoots.get(root));
}

export function watchMutations(): void {
  const observe = (): void => observeRoot(document);
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', observe, { once: true });
  else observe();
  setInterval(() => tickCount++, TICK_INTERVAL_MS);
  const recordHover = (event: Event): void => {
    const [element] = event.composedPath();
    if (element instanceof Element) hover = { element, time: performance.now() };
  };
  addEventListener('mouseover', recordHover, { capture: true, passive: true });
  for (const type of ['pointerdown', 'keydown', 'wheel'])
    addEventListener(
      type,
      () => {
        lastPressTime = performance.now();
        if (type !== 'wheel') recordInput();
        hover = undefined;
      },
      { capture: true, passive: true },
    );
}

function findOngoingSeries(elements: Element[]): [Series, Element][] {
  return elements.flatMap((element): [Series, Element][] => {
    const series = changes.get(element);
    return isOngoing(series) && isRepeating(series) ? [[series, element]] : [];
  });
}

export interface ChangeState {
  /** The page is in the middle of changing the element or its surroundings. */
  isChanging: boolean;
  /** The page keeps rewriting a figure of the element. A count to a small number shows each value for a long time. */
  isCounting: boolean;
}

/** A series of changes in `element` or an ancestor always counts. In `container`, only a figure that counts up does. */
export function getChangeState(element: Element, container = element): ChangeState {
  const descendants = queryDeep('*', container);
  const outerSeries = findOngoingSeries([element, ...ancestorsOf(element)]);
  const isCounting = [...outerSeries, ...findOngoingSeries(descendants)].some(([series, node]) =>
    isCountingSeries(series, node),
  );
  const roots = new Set([container, ...descendants].flatMap((each) => [each.getRootNode(), each.shadowRoot]));
  const newRoots = [...roots].filter((root) => root instanceof ShadowRoot && isNewlyObserved(root));
  return { isChanging: isCounting || outerSeries.length > 0 || newRoots.length > 0, isCounting };
}

export function hasCountingFigure(): boolean {
  return isOngoing(lastCounting) && isRepeating(lastCounting);
}

/** Returns the element whose hover made the page add `element`, if it is still on the page. */
export function findHoverSource(element: Element): Element | undefined {
  for (let node: Element | null = element; node; node = parentOf(node)) {
    const source = hoverSources.get(node);
    if (source?.isConnected && !source.matches('html,body') && !node.contains(source)) return source;
  }
  return undefined;
}

export function markRedrawn(descriptor: ElementDescriptor, element: Element): ElementDescriptor {
  if (isRedrawn(element)) return { ...descriptor, redrawn: true };
  // A zero may be a placeholder that the data happened to confirm.
  const isStatic = lastInputTime === -Infinity && /[1-9\p{L}]/u.test(element.textContent);
  return isStatic ? { ...descriptor, redrawn: false } : descriptor;
}
