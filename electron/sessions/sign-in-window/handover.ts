import { hash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GATEWAY_HOST } from '#shared/gateway-host';
import { Cookie, isPartitionedKey } from '#shared/sign-in-state';
import type { ProfileBrowser } from '../../browser/profile-browser';
import type { Fleet } from '../../profiles/fleet';
import { getCookieKey } from '../../profiles/sign-ins/sign-ins';
import { StorageMirror } from '../../profiles/sign-ins/storage-mirror';
import { recordWindowEvent } from './ledger-entries';

/**
 * Present from the start of a sign-in window until its sign-in is in the vault: for that time the directory is newer
 * than the vault. It lists the hashes of the cookies that the vault had at the start.
 */
const MARKER_FILE = 'Default/Belay Sign-in Window';

/** A session cookie. A browser that has it has loaded the cookies that the previous process left in the directory. */
export const SENTINEL_COOKIE = Cookie.parse({
  name: 'belay-profile',
  value: '1',
  domain: GATEWAY_HOST,
  path: '/',
  expires: -1,
  httpOnly: true,
  secure: false,
});

const hashCookie = (cookie: Cookie): string => hash('sha256', getCookieKey(cookie) + cookie.value);

export function hasPendingAdoption(userDataDir: string): boolean {
  return existsSync(join(userDataDir, MARKER_FILE));
}

/** Makes the decrypted directory of a closed profile take precedence over the vault's copy of its sign-in. */
export function handOverDirectory(fleet: Fleet, profileId: string): void {
  const { imported: _, ...state } = fleet.signIns.load(profileId) ?? { cookies: [], storage: {}, imported: false };
  fleet.signIns.save(profileId, { ...state, pendingItems: {} });
  const markerPath = join(fleet.profiles.folder(profileId), MARKER_FILE);
  writeFileSync(`${markerPath}.part`, JSON.stringify(state.cookies.map(hashCookie)), { flush: true });
  renameSync(`${markerPath}.part`, markerPath);
}

/**
 * Returns the cookies of the vault to add to `existing`, which a sign-in window left: those saved since it started, by an
 * import or a remote browser. If the directory lost its cookies, every one that is missing is added too.
 */
export function selectCookiesToRestore(userDataDir: string, saved: Cookie[], existing: Cookie[]): Cookie[] {
  const initialHashes = new Set(JSON.parse(readFileSync(join(userDataDir, MARKER_FILE), 'utf8')) as string[]);
  const existingKeys = new Set(existing.map(getCookieKey));
  const isIntact = existingKeys.has(getCookieKey(SENTINEL_COOKIE));
  return saved.filter(
    (cookie) => !initialHashes.has(hashCookie(cookie)) || (!isIntact && !existingKeys.has(getCookieKey(cookie))),
  );
}

/** Copies the cookies and local storage that a sign-in window left in `browser` to the vault. No page may be open. */
export async function adoptSignIn(
  fleet: Fleet,
  profileId: string,
  { browser, hasSiteStorage }: { browser: ProfileBrowser; hasSiteStorage: boolean },
  signal: AbortSignal,
): Promise<void> {
  const { imported: _, ...state } = fleet.signIns.load(profileId) ?? { storage: {}, imported: false };
  const mirror = new StorageMirror(state);
  if (hasSiteStorage) {
    const { accounts } = fleet.profiles.get(profileId);
    const siteOrigins = accounts.map(
      ({ site_id, entry_url }) => new URL(entry_url ?? fleet.sites.get(site_id).home).origin,
    );
    const storageKeys = new Set([...siteOrigins, ...mirror.listStorageKeys().filter((key) => !isPartitionedKey(key))]);
    await browser.storage.updateLocalStorage([...storageKeys], mirror.reconcileItems.bind(mirror), signal);
  }
  const isSaved = fleet.signIns.save(profileId, { ...state, ...mirror.toState(), cookies: await browser.cookies() });
  if (!isSaved)
    throw new Error(`The sign-in of ${profileId} could not be saved. Free disk space and open the profile.`);
  rmSync(join(fleet.profiles.folder(profileId), MARKER_FILE));
  recordWindowEvent(fleet, profileId, 'closed');
}
