import { logProgrammingError } from '../../logging/programming-error';
import type { Fleet } from '../fleet';

const RETRY_INTERVAL_MS = 2000;
/** Enough for the profiles that a crash left open. The upgrade of a large fleet goes on at the next start. */
const QUIT_TIMEOUT_MS = 5000;

/**
 * Finishes what a crash or a full disk interrupted, whenever the vault is open: moves reserved sign-ins into the vault,
 * and encrypts the directories of closed profiles.
 */
export class SignInRecovery implements AsyncDisposable {
  readonly #abortController = new AbortController();
  readonly #subscription: Disposable;
  readonly #timer: NodeJS.Timeout;
  #queue: Promise<void> = Promise.resolve();
  #jobCount = 0;

  constructor(private readonly fleet: Fleet) {
    const { directories, signIns, records } = fleet;
    this.#subscription = records.store.vault.onOpen(() =>
      this.#enqueue(() => directories.encryptAll(this.#abortController.signal)),
    );
    this.#timer = setInterval(() => {
      if (!this.isBusy && (directories.hasFailures || signIns.hasUnsavedStates)) this.#retry();
    }, RETRY_INTERVAL_MS).unref();
  }

  get isBusy(): boolean {
    return this.#jobCount > 0;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#subscription[Symbol.dispose]();
    clearInterval(this.#timer);
    const timer = setTimeout(() => this.#abortController.abort(), QUIT_TIMEOUT_MS);
    if (this.fleet.directories.hasFailures || this.fleet.signIns.hasUnsavedStates) this.#retry();
    await this.#queue;
    clearTimeout(timer);
    await this.fleet.directories.waitUntilIdle();
  }

  #retry(): void {
    this.#enqueue(() => this.fleet.directories.retryFailures());
  }

  #enqueue(encryptDirectories: () => Promise<void>): void {
    this.#jobCount++;
    // Encrypting comes first, since it frees disk space.
    this.#queue = this.#queue
      .then(encryptDirectories)
      .then(() => this.fleet.signIns.saveReserved())
      .catch(logProgrammingError)
      .finally(() => this.#jobCount--);
  }
}
