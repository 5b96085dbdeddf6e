import { logProgrammingError } from '../logging/programming-error';
import { BrowserError } from './profile-browser';

export const CALL_MS = 15_000;

/** Drops an expected failure of best-effort work. A programming error is logged. */
export const ignore = logProgrammingError;

/** Rejects with the signal's reason as soon as it aborts. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Runs work under a signal that also aborts at the deadline, and when the work ends, so that nothing of it lingers. */
export async function within<T>(
  milliseconds: number,
  what: string,
  signals: AbortSignal[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const late = (): void =>
    deadline.abort(new BrowserError('timeout', `${what} took more than ${milliseconds / 1000} seconds.`));
  const timer = setTimeout(late, milliseconds);
  const signal = AbortSignal.any([...signals, deadline.signal]);
  try {
    signal.throwIfAborted();
    return await abortable(work(signal), signal);
  } finally {
    clearTimeout(timer);
    deadline.abort('ended');
  }
}

/** The work's result, or the fallback if it fails or is late. */
export function orElse<T, Fallback>(work: Promise<T>, milliseconds: number, fallback: Fallback): Promise<T | Fallback> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, fallback);
    const onRejected = (error: unknown): void => {
      logProgrammingError(error);
      resolve(fallback);
    };
    void work.then(resolve, onRejected).finally(() => clearTimeout(timer));
  });
}

const RECHECK_MS = 40;

/** Announces that something in the browser changed, so that waits need not know what to listen to. */
export class Changes {
  readonly #listeners = new Set<() => void>();

  readonly announce = (): void => {
    for (const listener of this.#listeners) listener();
  };

  listen(listener: () => void): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  /** Also rechecks on a timer, for conditions that come true with time alone. */
  async until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    if (condition()) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    const check = (): void => {
      if (condition()) resolve();
    };
    const timer = setInterval(check, RECHECK_MS);
    const listening = this.listen(check);
    try {
      await abortable(promise, signal);
    } finally {
      clearInterval(timer);
      listening[Symbol.dispose]();
    }
  }

  /** The work's result, or undefined once the condition holds. */
  async unless<T>(condition: () => boolean, work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
    const over = new AbortController();
    try {
      const interrupted = this.until(condition, AbortSignal.any([signal, over.signal])).then(() => undefined);
      return await Promise.race([work, interrupted]);
    } finally {
      over.abort('ended');
    }
  }
}
