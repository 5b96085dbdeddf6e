import type { OpenProfile } from '#shared/api/live';
import type { Account } from '#shared/profile';
import type { BrowserHooks } from '../browser/profile-browser';

/** Whoever has a profile, and so decides what its browser may do. */
export interface Holder
  extends
    Pick<BrowserHooks, 'gate'>,
    Partial<
      Pick<BrowserHooks, 'credentials' | 'downloadLimit' | 'downloaded' | 'downloadFailed' | 'promptChanged' | 'died'>
    > {
  readonly kind: OpenProfile['holder'];
  readonly runId: string | null;
  readonly account: Account | null;
  /** Hosts that were named outright. Only these may be private, or be reached by a socket that the gate never saw. */
  lists(host: string): boolean;
  /** Called when another holder takes over. Resolves once this one has nothing in flight. */
  giveWay?(): Promise<void>;
  /** Called when Belay quits, for a holder that runs a browser outside its lease. */
  stop?(): Promise<void>;
}
