import type { ClientMessage, OwnerMessage } from './client';

export const IPC_CHANNEL = 'belay';

/** All that the preload script gives the page. */
export interface Bridge {
  send(message: ClientMessage): void;
  receive(listener: (message: OwnerMessage) => void): void;
}
