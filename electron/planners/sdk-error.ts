import { isProgrammingError } from '../logging/programming-error';

/**
 * The rejection handler for a vendor SDK's request. `fetch` and the SDKs throw TypeError or SyntaxError for a network
 * failure or a malformed reply. Those are wrapped, so that `ModelService` does not take them for a defect in Belay.
 */
export function rethrowSdkError(error: unknown): never {
  throw isProgrammingError(error) ? new Error('The model request failed.', { cause: error }) : error;
}
