import type { RequestFacts } from '#shared/request';
import type { RequestOrigin } from '../trust/requests/background';
import type { RequestSignature, SignatureContext } from '../trust/requests/signature';
import type { Attribution } from './action-tracker';

/** A request at the gate, with the state of the run at the moment that the page started it. */
export interface HeldRequest {
  readonly request: RequestFacts;
  /** Null when no action is behind it. */
  readonly attribution: Attribution | null;
  readonly origin: RequestOrigin;
  readonly signatureContext: SignatureContext;
  readonly signature: RequestSignature;
  /** One line for a person. */
  readonly description: string;
}
