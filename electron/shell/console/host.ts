import type { Contract } from '#shared/contract';
import type { Owner } from '../../api/owner';

/** What the console needs from the process that opens it. */
export interface ConsoleHost {
  owner: Owner;
  /** A practice owner comes unlocked and filled, with its servers running until it is closed. */
  openOwner(folder: string, options: { practice: boolean }): Promise<Owner>;
  readTaskFile(file: string): Promise<Contract>;
  quit(): void;
}
