import type { Check } from '#shared/checks';
import { BelayError } from '#shared/errors';
import type { Stop, StopReason } from '#shared/stops';
import { BrowserError } from '../browser/profile-browser';

/** Thrown, or given as an abort reason, when trust is in doubt and a person has to look. */
export class Halt extends Error implements Stop {
  override name = 'Halt';
  readonly reason: StopReason;
  readonly detail: string;

  /** `shared` names a cause that other runs would hit too, where the reason alone does not tell. */
  constructor(
    stop: Stop,
    readonly extra: { checks?: Check[]; shared?: string } = {},
  ) {
    super(stop.detail);
    this.reason = stop.reason;
    this.detail = stop.detail;
  }
}

export function halt(reason: StopReason, detail: string, shared?: string): Halt {
  return new Halt({ reason, detail }, { shared });
}

/** The stop that an error stands for, or null when it may be a passing failure. */
export function haltFor(error: unknown): Halt | null {
  if (error instanceof Halt) return error;
  if (error instanceof BelayError && error.code === 'vault_locked') return halt('vault_locked', error.message, 'vault');
  if (error instanceof BrowserError && error.fault === 'no_browser')
    return halt('profile_mismatch', error.message, 'browser');
  if (error instanceof BrowserError && (error.fault === 'profile_in_use' || error.fault === 'profile_newer')) {
    return halt('profile_mismatch', error.message);
  }
  return null;
}
