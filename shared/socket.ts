// What the owner and its commands agree on: JSON messages, one to a line. No schemas here, so that a command starts fast.
import type { Status } from './api/app';
import type { Environment } from './environment';

/** In the data folder, which only its user can read. */
export const ADDRESS_FILE = 'owner.json';

/**
 * A connection opens with the client's `token` and the owner's `proof`, both new at every start. So neither side talks
 * to a stranger, even on Windows, where any user can see a pipe's name and take it once it is free.
 */
export interface OwnerAddress {
  path: string;
  token: string;
  proof: string;
}

export interface Greeting extends Pick<Status, 'mode' | 'pid'> {
  proof: string;
}

/** The client's answer to the greeting. API messages follow it. */
export interface Hello {
  caller: 'cli' | 'mcp';
  attended: boolean;
  environment: Environment;
  passphrase?: string;
}

export const MAX_REQUEST_LENGTH = 64 * 1024 * 1024;

export const encodeMessage = (message: unknown): string => `${JSON.stringify(message)}\n`;

/** Turns pieces of text into messages. Throws at a line that is not JSON, or as soon as one outgrows the limit. */
export function messageReader(deliver: (message: unknown) => void, limit: () => number): (piece: string) => void {
  let line = '';
  return (piece) => {
    for (const [index, part] of piece.split('\n').entries()) {
      if (index > 0) {
        const complete = line;
        line = '';
        deliver(JSON.parse(complete));
      }
      if (line.length + part.length > limit()) throw new RangeError('The message is too long.');
      line += part;
    }
  };
}
