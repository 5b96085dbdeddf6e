import { onSignal } from '../signals';
import { intercept } from './host';

/** The longest wait for one operation, and the time after a page load or an action in which operations are awaited. */
const OPERATION_TIMEOUT_MS = 5000;

const getTime = performance.now.bind(performance);

/** Reports the page as working while it opens or reads a database, as an app does that keeps its token there. */
export function trackIndexedDb(): void {
  const deadlines = new Map<EventTarget, number>();
  let actionStartTime = 0;
  const trackOperation = (operation: unknown, endEvents: string[]): unknown => {
    if (!(operation instanceof EventTarget) || getTime() - actionStartTime > OPERATION_TIMEOUT_MS) return operation;
    deadlines.set(operation, getTime() + OPERATION_TIMEOUT_MS);
    for (const type of endEvents) operation.addEventListener(type, () => deadlines.delete(operation));
    return operation;
  };
  intercept(IDBFactory.prototype, 'open', (proceed, parameters) =>
    trackOperation(proceed(...parameters), ['success', 'error']),
  );
  intercept(IDBDatabase.prototype, 'transaction', (proceed, parameters) =>
    trackOperation(proceed(...parameters), ['complete', 'abort']),
  );
  onSignal('begin', () => {
    actionStartTime = getTime();
    deadlines.clear();
  });
  for (const signal of ['working', 'working-long'] as const)
    onSignal(signal, () => deadlines.values().some((deadline) => getTime() < deadline));
}
