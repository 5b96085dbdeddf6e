import { flushCompileCache } from 'node:module';
import { app, dialog } from 'electron';
import { messageOf } from '#shared/errors';
import { MESSAGE_PREFIX } from '#shared/launch';
import { logError } from '../logging/log';

const SHUTDOWN_MS = 30_000;
const IDLE_MS = 30_000;
const IDLE_POLL_MS = 250;

export function tell(message: string): void {
  process.stderr.write(`${message.replace(/^/gm, MESSAGE_PREFIX)}\n`);
}

/** The life of this process: whatever ends it, what was opened is closed once, in reverse order. */
export class Lifecycle {
  #cleanUp = new AsyncDisposableStack();
  readonly #ending = new AbortController();
  readonly #windowed: boolean;
  #starting: Promise<unknown> = Promise.resolve();

  constructor({ windowed }: { windowed: boolean }) {
    this.#windowed = windowed;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, this.quit);
    app.on('will-quit', (event) => {
      event.preventDefault();
      this.quit();
    });
    // Electron would quit between the windows of a restart. Each window quits by itself when the operator closes it.
    app.on('window-all-closed', () => {});
    // Electron's own handler opens a dialog, which would hang a process that has no screen.
    process.on('uncaughtException', (error) => {
      logError('Uncaught exception.', error);
      this.#end(`Belay met a fault and has stopped. Active runs can be resumed. ${messageOf(error)}`);
    });
    process.on('unhandledRejection', (error) => logError('Unhandled promise rejection.', error));
    process.stderr.on('error', () => {});
  }

  get ending(): AbortSignal {
    return this.#ending.signal;
  }

  readonly quit = (): void => this.#end();

  defer(close: () => void | Promise<void>): void {
    this.#cleanUp.defer(close);
  }

  start(work: () => Promise<void>): void {
    this.#starting = app
      .whenReady()
      .then(work)
      .catch((error: unknown) => this.#end(messageOf(error)));
  }

  /** Closes what was opened so far, then runs `work` as `start` does. */
  restart(work: () => Promise<void>): void {
    if (this.ending.aborted) return;
    this.#starting = this.#starting
      .then(async () => {
        const opened = this.#cleanUp;
        this.#cleanUp = new AsyncDisposableStack();
        await opened.disposeAsync();
        if (!this.ending.aborted) await work();
      })
      .catch((error: unknown) => this.#end(messageOf(error)));
  }

  quitWhenIdle(isBusy: () => boolean): void {
    let lastBusy = performance.now();
    const timer = setInterval(() => {
      if (isBusy()) lastBusy = performance.now();
      else if (performance.now() - lastBusy > IDLE_MS) this.quit();
    }, IDLE_POLL_MS);
    this.defer(() => clearInterval(timer));
  }

  /** A failure is told to the command that started Belay, and to the operator once everything is safely closed. */
  #end(failure?: string): void {
    if (this.ending.aborted) return;
    this.#ending.abort();
    if (failure) tell(failure);
    const deadline = setTimeout(() => app.exit(1), SHUTDOWN_MS);
    this.#starting
      .then(() => this.#cleanUp.disposeAsync())
      .then(() => {
        clearTimeout(deadline);
        flushCompileCache();
        if (failure && this.#windowed) dialog.showErrorBox('Belay cannot go on', failure);
        app.exit(failure ? 1 : 0);
      })
      .catch((error: unknown) => {
        logError('Shutdown failed.', error);
        app.exit(1);
      });
  }
}
