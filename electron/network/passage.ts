import type { Socket } from 'node:net';
import type { DialOptions } from './dial';
import type { NetworkFailure } from './failure';
import type { Fence } from './fence';

/** What tunnels and forwarded requests need of their gateway, for one spell between `open` and `shut`. */
export interface Passage extends DialOptions {
  fence: Fence;
  /** Aborts when the gateway shuts. */
  signal: AbortSignal;
  /** Has the socket dropped when the gateway shuts. */
  adopt(socket: Socket): Socket;
  report(failure: NetworkFailure): void;
}
