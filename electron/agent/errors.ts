import type { Caller } from '#shared/events';

/** A failure that may pass. The recovery policy decides whether to retry. */
export class TransientError extends Error {
  override name = 'TransientError';

  constructor(
    message: string,
    readonly browserLost: boolean = false,
  ) {
    super(message);
  }
}

/** The abort reason when an operator cancels a run or takes its controls. */
export class OperatorAbortError extends Error {
  override name = 'OperatorAbortError';

  constructor(
    readonly kind: 'cancel' | 'pause',
    readonly caller: Caller,
  ) {
    super(kind === 'cancel' ? 'A person stopped the run.' : 'A person took the controls.');
  }
}

/** Holds a `TransientError` raised by a callback until the step loop can throw it. */
export class DeferredFailure {
  #error: TransientError | null = null;

  /** Keeps the first error, unless `error` is the loss of the browser, which calls for a relaunch. */
  report(error: TransientError): void {
    if (!this.#error || error.browserLost) this.#error = error;
  }

  throwIfReported(): void {
    if (this.#error) throw this.#error;
  }

  clear(): void {
    this.#error = null;
  }
}
