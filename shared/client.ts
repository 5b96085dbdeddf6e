import type { Environment } from './environment';
import type { Caller } from './events';

/** Whoever is on the other end of a connection to the owner. */
export interface Client {
  caller: Caller;
  environment: Environment;
  /** A person is there to answer questions: at the window, or at a terminal. */
  attended: boolean;
  /** Aborts when the connection ends. */
  closed: AbortSignal;
}
