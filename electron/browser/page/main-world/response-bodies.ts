import { onSignal } from '../signals';
import { intercept } from './host';

/** Chromium reports no end for a body that the page leaves unread, so only the page can tell that from a slow one. */
export function trackResponseBodies(): void {
  const urlsBeingRead = new Map<unknown, string>();
  for (const method of ['json', 'text', 'blob', 'arrayBuffer'] as const) {
    intercept(Response.prototype, method, (proceed, _parameters, response) => {
      const body = proceed() as Promise<unknown>;
      urlsBeingRead.set(response, (response as Response).url);
      return body.finally(() => urlsBeingRead.delete(response));
    });
  }
  onSignal('reading-body', (url) => urlsBeingRead.values().some((each) => each === url));
}
