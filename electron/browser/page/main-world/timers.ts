import { onSignal } from '../signals';
import { intercept } from './host';

/** How far ahead a timer may be due and still be waited for; longer while the page shows that it is busy. */
const HORIZON_MS = 1100;
const LONG_HORIZON_MS = 3200;
const REPLY_MS = 1000;
/** A socket that says nothing this soon after it opens is waiting to be asked. */
const GREETING_MS = 250;
/** After this, a page that keeps setting new timers is simply alive. */
const ACTION_MS = 5000;
const FRAME_MS = 100;
const MAX_KINDS = 500;
/** How many promise continuations after a timer's callback still count as that timer's work. */
const CONTINUATION_DEPTH = 20;

interface Timer {
  /** Code and delay: what stays the same when a loop sets its timer again. */
  kind: string;
  action: number;
  since: number;
  due: number;
  frame: boolean;
  /** The page set it, or the timer that set it, before any input. */
  isUnprompted: boolean;
  /** Shared by the timers of one loop. */
  ticks: { count: number; withRequest: number };
}

type Origin = Pick<Timer, 'kind' | 'isUnprompted' | 'ticks'>;

const now = performance.now.bind(performance);
const sourceOf = (callback: unknown): string => Function.prototype.toString.call(callback);
const pending = new Map<string, Timer>();
/** When each kind of timer that has fired in this action was first set. For older loops, never. */
const firstSet = new Map<string, number>();
const replies = new Map<object, number>();
let action = 0;
let actionSince = 0;
let running: Timer | undefined;
/** As `running`, through the promise continuations of its callback. */
let continuing: Origin | undefined;
let inputCount = 0;

/**
 * Notes that a request starts now, and returns whether an unprompted timer sends it on every tick. A timer that sends
 * only now and then may be flushing what an input queued.
 */
export function recordTimerRequest(): boolean {
  if (!continuing?.isUnprompted) return false;
  const { ticks } = continuing;
  if (ticks.withRequest === ticks.count - 1) ticks.withRequest++;
  return ticks.withRequest === ticks.count;
}

export function getInputCount(): number {
  return inputCount;
}

/** What `handler` sends is the page's reaction to a server push, which counts like a timer's request. */
export function runUnprompted(handler: () => void): void {
  const origin = { kind: '', isUnprompted: true, ticks: { count: 1, withRequest: 0 } };
  continuing = origin;
  try {
    handler();
  } finally {
    endContinuation(origin, CONTINUATION_DEPTH);
  }
}

function endContinuation(timer: Origin, depth: number): void {
  if (depth > 0) queueMicrotask(() => endContinuation(timer, depth - 1));
  else if (continuing === timer) continuing = undefined;
}

/** The page has asked something of a worker or a socket, and is probably not finished until it hears back. */
export function expectReply(from: EventTarget): void {
  if (!isActionsWork()) return;
  replies.set(from, now() + REPLY_MS);
  const shorten = (milliseconds: number) => (): unknown => replies.has(from) && replies.set(from, now() + milliseconds);
  for (const type of ['message', 'error']) from.addEventListener(type, shorten(0), { once: true });
  from.addEventListener('open', shorten(GREETING_MS), { once: true });
}

function isActionsWork(): boolean {
  return now() - actionSince < ACTION_MS && (!running || (running.action === action && isAwaited(running, HORIZON_MS)));
}

function isAwaited(timer: Timer, horizon: number): boolean {
  const first = firstSet.get(timer.kind) ?? timer.since;
  const repeats = first !== timer.since;
  return (
    timer.action === action && timer.due - first <= (repeats ? HORIZON_MS : horizon) + (timer.frame ? FRAME_MS : 0)
  );
}

/** A slow page sets some of an input's timers after `ACTION_MS`. */
function mayFollowAction(timer: Timer): boolean {
  return timer.action === action || (timer.action === -1 && !timer.isUnprompted);
}

function isWorking(horizon: number): boolean {
  const time = now();
  // A frame that is not drawn never runs its animation callbacks.
  const live = (timer: Timer): boolean => !timer.frame || time < timer.due;
  return (
    pending.values().some((timer) => live(timer) && isAwaited(timer, horizon)) ||
    replies.values().some((until) => time < until)
  );
}

function track(set: 'setTimeout' | 'setInterval' | 'requestAnimationFrame'): void {
  const frame = set === 'requestAnimationFrame';
  intercept(window, set, (proceed, [callback, ...rest]) => {
    if (typeof callback !== 'function') return proceed(callback, ...rest);
    const delay = frame ? FRAME_MS : Math.max(0, Number(rest[0]) || 0);
    const source = sourceOf(callback);
    const kind = `${set} ${delay} ${source.length} ${source.slice(0, 100)}`;
    const timer: Timer = {
      kind,
      action: now() - actionSince < ACTION_MS ? (running?.action ?? action) : -1,
      since: now(),
      due: now() + delay,
      frame,
      isUnprompted: continuing?.isUnprompted ?? inputCount === 0,
      ticks: continuing?.kind === kind ? continuing.ticks : { count: 0, withRequest: 0 },
    };
    const id = proceed(
      function (this: unknown, ...parameters: unknown[]): void {
        if (firstSet.size > MAX_KINDS) firstSet.clear();
        if (!firstSet.has(kind)) firstSet.set(kind, timer.action === action ? timer.since : -Infinity);
        if (set !== 'setInterval') pending.delete(key);
        running = continuing = timer;
        timer.ticks.count++;
        try {
          Reflect.apply(callback, this, parameters);
        } finally {
          if (set === 'setInterval') Object.assign(timer, { since: now(), due: now() + delay });
          // Queued now, this runs after what an `await` on the timer continues with.
          queueMicrotask(() => (running = undefined));
          endContinuation(timer, CONTINUATION_DEPTH);
        }
      },
      ...rest,
    );
    const key = `${frame} ${String(id)}`;
    // A clock set up by a page load would otherwise cost every navigation its first tick.
    if (set !== 'setInterval' || action > 0 || delay <= 500) pending.set(key, timer);
    return id;
  });
}

export function trackTimers(): void {
  for (const set of ['setTimeout', 'setInterval', 'requestAnimationFrame'] as const) track(set);
  for (const clear of ['clearTimeout', 'clearInterval', 'cancelAnimationFrame'] as const) {
    intercept(window, clear, (proceed, [id]) => {
      pending.delete(`${clear === 'cancelAnimationFrame'} ${String(id)}`);
      return proceed(id);
    });
  }
  intercept(Worker.prototype, 'postMessage', (proceed, parameters, worker) => {
    expectReply(worker as Worker);
    return proceed(...parameters);
  });
  onSignal('begin', () => {
    action++;
    actionSince = now();
    firstSet.clear();
    replies.clear();
  });
  onSignal('extend', () => void (actionSince = now()));
  for (const type of ['pointerdown', 'keydown', 'input', 'change'])
    addEventListener(type, () => inputCount++, { capture: true, passive: true });
  onSignal('working', () => isWorking(HORIZON_MS));
  onSignal(
    'scheduled',
    () => isWorking(HORIZON_MS) || pending.values().some((timer) => !timer.frame && mayFollowAction(timer)),
  );
  onSignal('working-long', () => isWorking(LONG_HORIZON_MS));
}
