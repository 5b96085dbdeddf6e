import { recordInput } from '../injected/dom/mutations';
import { raise } from './signals';

const ANIMATION_MS = 2000;
const SCROLL_MS = 2000;
const UNDRAWN_FRAME_MS = 250;
const BUSY = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])';

export interface Activity {
  /** A timer, animation, scroll or reply that the action started is still to come. */
  working: boolean;
  /** The page has put up a spinner or the like since the action began. */
  looksBusy: boolean;
  /** The page has asked for a download, which the browser announces only once its server answers. */
  wantsDownload: boolean;
}

let since = 0;
let drawnAfterInput: Promise<unknown> | undefined;
let scrolled = false;
let wantsDownload = false;
let earlier = new WeakSet<Animation | Element>();

function drawn(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, UNDRAWN_FRAME_MS);
  });
}

export function watchActivity(): void {
  for (const type of ['pointerup', 'keyup']) addEventListener(type, () => void (drawnAfterInput = drawn()), true);
  addEventListener('scroll', () => (scrolled = true), { capture: true, passive: true });
  navigation.addEventListener('navigate', ({ downloadRequest }) => (wantsDownload ||= downloadRequest !== null));
}

export function beginAction(): void {
  since = performance.now();
  drawnAfterInput = undefined;
  scrolled = false;
  wantsDownload = false;
  earlier = new WeakSet([...document.getAnimations(), ...document.querySelectorAll(BUSY)]);
  recordInput();
  raise('begin');
}

/** The action is still waiting for data, so the timers and animations that its response starts are the action's too. */
export function extendAction(): void {
  since = performance.now();
  raise('extend');
}

export function endAction(): void {
  wantsDownload = false;
}

/** Whether the page is waiting for the rest of the response from `url`. */
export function isReadingBody(url: string): boolean {
  return raise('reading-body', url);
}

/** Whether a timer that no input started sent the request that `requestKey` identifies. */
export function wasSentByTimer(requestKey: string): boolean {
  return raise('sent-by-timer', requestKey);
}

/**
 * Reports after the next frame has been drawn and the page has run what that frame queued. When nothing has happened
 * but the input, the frame that followed it will do.
 */
export async function nextFrame(onlyInput = false): Promise<Activity> {
  // Where scripts may not run, no timer or frame callback does either, not even one of this world.
  if (matchMedia('(scripting: none)').matches) {
    return { working: document.readyState === 'loading', looksBusy: false, wantsDownload: false };
  }
  // The top document sets the pace: a child frame that is out of sight is never drawn.
  if (window === top) await ((onlyInput && drawnAfterInput) || drawn());
  drawnAfterInput = undefined;
  await new Promise((resolve) => setTimeout(resolve));

  const started = document.getAnimations().filter((each) => each.playState === 'running' && !earlier.has(each));
  const lengths = started.map(({ effect, timeline }) =>
    timeline === document.timeline ? Number(effect?.getComputedTiming().endTime) : Number.NaN,
  );
  const looksBusy =
    lengths.includes(Infinity) ||
    [...document.querySelectorAll(BUSY)].some((sign) => !earlier.has(sign) && sign.checkVisibility());
  const fresh = performance.now() - since;
  // A view transition shows the old picture for some frames before any of its animations exists.
  const animating =
    lengths.some((ms) => ms <= ANIMATION_MS) ||
    ('activeViewTransition' in document && document.activeViewTransition !== null);
  const moving = (scrolled && fresh < SCROLL_MS) || (fresh < 2 * ANIMATION_MS && animating);
  scrolled = false;
  const working = document.readyState === 'loading' || moving || raise(looksBusy ? 'working-long' : 'working');
  return { working, looksBusy, wantsDownload };
}
