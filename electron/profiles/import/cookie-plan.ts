import { count } from '#shared/count';
import { BelayError } from '#shared/errors';
import type { Cookie } from '#shared/sign-in-state';
import { parseSignInState, type ParsedSignInState } from '../cookies';
import type { Fleet } from '../fleet';
import type { AccountRecord } from '../records';
import type { ImportRow } from './rows';

const getCookieKey = ({ domain, name }: Cookie): string => `${domain.replace(/^\./, '')}\n${name}`;

/** The sign-ins in a table's cookies column. They are checked with the rows and stored after the profiles. */
export class CookiePlan {
  readonly states: { profileId: string; state: ParsedSignInState['state'] }[] = [];
  #expiredCount = 0;
  #keptCount = 0;

  constructor(private readonly fleet: Fleet) {}

  /** Returns whether the row adds to the profile's sign-in. */
  addRow({ cookies: text, profile: { id } }: ImportRow, account: AccountRecord | null): boolean {
    if (!text || /^\[\s*\]$/.test(text)) return false;
    const { records } = this.fleet;
    records.store.vault.requireOpen();
    const { state, expired, errors } = parseSignInState(
      text,
      Date.now(),
      account ? records.get('sites', account.site_id).home : undefined,
    );
    if (errors[0]) throw new BelayError('bad_input', `Cookie ${errors[0].row}: ${errors[0].message}`);
    this.#expiredCount += expired;
    if (records.find('profiles', id)) {
      // The site may have rotated these cookies since the table was written: replacing them would sign the profile out.
      const storedKeys = new Set(this.fleet.signIns.load(id)?.cookies.map(getCookieKey));
      const isSignedOut = account && records.find('checks', account.key)?.session?.state === 'mismatch';
      if (!isSignedOut && state.cookies.some((cookie) => storedKeys.has(getCookieKey(cookie)))) {
        this.#keptCount++;
        return false;
      }
      records.refuseWhileOpen([id]);
    }
    this.states.push({ profileId: id, state });
    return true;
  }

  getNotes(): string[] {
    return [
      this.#expiredCount > 0 && `Left out ${count(this.#expiredCount, 'expired cookie')}.`,
      this.#keptCount > 0 &&
        `The cookies of ${count(this.#keptCount, 'row')} were not used: the profile has its own, which may be newer. To replace them, import cookies into the profile.`,
    ].filter((note) => note !== false);
  }
}
