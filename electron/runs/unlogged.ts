import type { BelayError } from '#shared/errors';
import { explainStorageError } from '../store/database';

const RETRY_AFTER = 2000;

/** Runs that stopped while the store could not say so, as on a full disk. Each is logged as soon as it can be. */
export class UnloggedRuns {
  readonly #runs = new Map<string, BelayError>();
  #failure = new AbortController();
  #retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly logStop: (runId: string, cause: BelayError) => void,
    private readonly changed: () => void,
    private readonly closing: AbortSignal,
  ) {
    closing.addEventListener('abort', () => clearTimeout(this.#retry));
  }

  /** Aborted, with the cause, for as long as any run is unlogged. */
  get failure(): AbortSignal {
    return this.#failure.signal;
  }

  get notices(): string[] {
    return this.failure.aborted ? [`Runs have stopped. ${(this.failure.reason as BelayError).message}`] : [];
  }

  add(runId: string, error: unknown): void {
    const cause = explainStorageError(error);
    this.#runs.set(runId, cause);
    this.#failure.abort(cause);
    this.changed();
    this.#retryLater();
  }

  #retryLater(): void {
    clearTimeout(this.#retry);
    // What is left at closing is interrupted by the next start.
    if (!this.closing.aborted) this.#retry = setTimeout(() => this.#logAll(), RETRY_AFTER).unref();
  }

  #logAll(): void {
    try {
      for (const [runId, cause] of this.#runs) {
        this.logStop(runId, cause);
        this.#runs.delete(runId);
      }
    } catch {
      return this.#retryLater();
    }
    this.#failure = new AbortController();
    this.changed();
  }
}
