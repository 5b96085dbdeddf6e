import { logError } from './log';

/** An exception thrown by Belay's own script inside a web page. `stack` holds the frames from that page. */
export class PageScriptError extends Error {
  override name = 'PageScriptError';

  constructor(pageStack: string) {
    super(pageStack.split('\n', 1)[0]);
    this.stack = `${this.name}: ${pageStack}`;
  }
}

/** Belay reports expected failures with other classes, so these come only from a defect in its code. */
const PROGRAMMING_ERROR_CLASSES = [TypeError, RangeError, ReferenceError, SyntaxError, URIError, PageScriptError];

export function isProgrammingError(error: unknown): boolean {
  return PROGRAMMING_ERROR_CLASSES.some((errorClass) => error instanceof errorClass);
}

/** Call this first in a handler that attributes `error` to a page, a model or the network. */
export function rethrowProgrammingError(error: unknown): void {
  if (isProgrammingError(error)) throw error;
}

/** A rejection handler for best-effort work that has no caller to report to. Expected failures are dropped. */
export function logProgrammingError(error: unknown): void {
  if (isProgrammingError(error)) logError('A background operation failed.', error);
}
