import { hash } from 'node:crypto';
import type { Cookie, StorageChange, StorageItems } from '#shared/sign-in-state';
import type { ProfileBrowser } from '../browser/profile-browser';
import { logProgrammingError } from '../logging/programming-error';
import type { Fleet } from '../profiles/fleet';
import { getCookieKey, type SavedSignIn } from '../profiles/sign-ins/sign-ins';
import { StorageMirror } from '../profiles/sign-ins/storage-mirror';
import { readRetentionClock } from '../store/retention-clock';
import type { Hosted } from './host';

const STORAGE_TIMEOUT_MS = 2000;
/** As many as Chromium keeps. */
const MAX_EXPIRED_COOKIE_COUNT = 3300;
const MAX_ISSUED_COOKIE_COUNT = 100;
/** A burst of storage changes makes one save. The delay grows with the time that the last save took. */
const MIN_SAVE_DELAY_MS = 50;
const MAX_SAVE_DELAY_MS = 400;
const SAVE_DELAY_FACTOR = 10;

const hashCookie = ({ name, value }: Pick<Cookie, 'name' | 'value'>): string => hash('sha256', `${name}=${value}`);

const describeCookie = (cookie: Cookie): string => `cookie ${cookie.name} on ${cookie.domain}`;

/** Copies an open profile's cookies, local storage and session storage to the vault as they change, and back at a start. */
export class SignInKeeper {
  /** What the vault held when the browser opened. */
  readonly restored: ReturnType<Fleet['signIns']['load']>;
  /** The identity in a sign-in that an operator has submitted, until a cookie changes. */
  pendingIdentity: string | null = null;
  readonly #mirror: StorageMirror;
  #cookies: Cookie[];
  /** Cookies that the browser dropped as expired, by a clock that may be ahead. They stay in the vault. */
  #expiredCookies: Cookie[] = [];
  readonly #confirmedTime: number;
  #indexedDb: SavedSignIn['indexedDb'];
  /** The identity to which a sign-in issued each cookie, by the cookie's hash. */
  #issuedCookies: Record<string, string>;
  /** Descriptions of the saved cookies and storage that the browser lacked when it opened. */
  #lostItems: string[] = [];
  #cookieSave: Promise<void> = Promise.resolve();
  #isCookieSaveQueued = false;
  #saveTimer: NodeJS.Timeout | undefined;
  #saveDelayMs = MIN_SAVE_DELAY_MS;
  #hasSaveFailed = false;
  /** Set from the end of `restoreState` until `close`. Nothing is saved outside that time. */
  #reservedSpace: Disposable | undefined;

  constructor(
    private readonly fleet: Fleet,
    private readonly profileId: string,
    private readonly isRemote: boolean,
  ) {
    this.restored = fleet.signIns.load(profileId);
    this.#mirror = new StorageMirror(this.restored ?? { storage: {} });
    this.#cookies = this.restored?.cookies ?? [];
    this.#confirmedTime = readRetentionClock(fleet.records.store.database).confirmedTime;
    this.#indexedDb = this.restored?.indexedDb;
    this.#issuedCookies = this.restored?.issuedCookies ?? {};
  }

  /** Returns the identity whose sign-in set this cookie value, or undefined if Belay saw no such sign-in. */
  getCookieIdentity(name: string, value: string): string | undefined {
    return this.#issuedCookies[hashCookie({ name, value })];
  }

  /** Records that the sign-in of `identity` set the cookies of `after` that are not in `before`. */
  recordIssuedCookies(identity: string, before: Cookie[], after: Cookie[]): void {
    const oldHashes = new Set(before.map(hashCookie));
    const issued = after.map(hashCookie).flatMap((key) => (oldHashes.has(key) ? [] : [[key, identity] as const]));
    const entries = [...Object.entries(this.#issuedCookies), ...issued];
    this.#issuedCookies = Object.fromEntries(entries.slice(-MAX_ISSUED_COOKIE_COUNT));
    if (issued.length > 0) this.pendingIdentity = null;
  }

  /** Writes saved storage to the browser and notes what it lacks. Runs before any page can change either. */
  async restoreState(hosted: Hosted, signal: AbortSignal): Promise<void> {
    const { browser, storageState } = hosted;
    const mirror = this.#mirror;
    const cookies = await browser.cookies();
    this.#lostItems = this.#listLostItems(hosted, cookies);
    this.#setCookies(cookies);
    if (this.isRemote) {
      await browser.storage.updateLocalStorage(mirror.listStorageKeys(), (key) => mirror.listItems(key), signal);
    } else {
      if (storageState !== 'present' || this.restored?.imported) mirror.markAllPending(false);
      const reconcileItems = mirror.reconcileItems.bind(mirror);
      await browser.storage.updateLocalStorage(mirror.listPendingKeys(), reconcileItems, signal);
    }
    await browser.storage.seedSessionStorage(mirror.toState().sessionStorage, signal);
    const failedOrigins = await browser.storage.importDatabases(this.#indexedDb ?? {}, signal);
    this.#lostItems.push(...failedOrigins.map((origin) => `the imported IndexedDB data of ${origin}`));
    if (!this.isRemote) this.#indexedDb = undefined;
    signal.throwIfAborted();
    this.#reservedSpace = this.fleet.signIns.reserveSpace(this.profileId, () => this.saveCookies(browser));
    // An import must not be applied again after a crash, over newer values.
    this.#save();
  }

  /** Returns what the browser lacked when it opened, once. */
  consumeLostItems(): string[] {
    return this.#lostItems.splice(0);
  }

  getSessionStorage(origin: string): StorageItems | undefined {
    return this.#mirror.getSessionStorage(origin);
  }

  recordStorageChange(change: StorageChange): void {
    if (!this.#reservedSpace || !this.#mirror.applyChange(change, this.isRemote)) return;
    this.#saveTimer ??= setTimeout(() => this.#save(), this.#saveDelayMs);
  }

  /** A burst of changes makes one save, after the one that is under way. */
  saveCookies(browser: ProfileBrowser): Promise<void> {
    if (this.#isCookieSaveQueued) return this.#cookieSave;
    this.#isCookieSaveQueued = true;
    this.#cookieSave = this.#cookieSave
      .then(async () => {
        this.#isCookieSaveQueued = false;
        const cookies = await browser.cookies();
        if (this.pendingIdentity) this.recordIssuedCookies(this.pendingIdentity, this.#cookies, cookies);
        this.#setCookies(cookies);
        this.#save();
      })
      // A browser that is gone has nothing newer to give.
      .catch(logProgrammingError);
    return this.#cookieSave;
  }

  /** Saves the cookies and the storage of the open tabs. */
  async saveAll(browser: ProfileBrowser): Promise<void> {
    const snapshots = await browser.storage.readOpenTabs(AbortSignal.timeout(STORAGE_TIMEOUT_MS)).catch(() => []);
    for (const snapshot of snapshots) this.recordStorageChange({ ...snapshot, type: 'snapshot' });
    if (!this.isRemote && !this.#hasSaveFailed) this.#mirror.dropCommittedPartitions();
    await this.saveCookies(browser);
  }

  /** Call it when the browser has ended. */
  close(): void {
    if (this.#saveTimer) this.#save();
    this.#reservedSpace?.[Symbol.dispose]();
    this.#reservedSpace = undefined;
  }

  #setCookies(cookies: Cookie[]): void {
    const keys = new Set(cookies.map(getCookieKey));
    const isExpiryUnconfirmed = ({ expires }: Cookie): boolean =>
      expires * 1000 > this.#confirmedTime && expires * 1000 <= Date.now();
    this.#expiredCookies = [...this.#expiredCookies, ...this.#cookies.filter(isExpiryUnconfirmed)]
      .filter((cookie) => !keys.has(getCookieKey(cookie)))
      .toSorted((a, b) => b.expires - a.expires)
      .slice(0, MAX_EXPIRED_COOKIE_COUNT);
    this.#cookies = cookies;
  }

  #listLostItems({ storageState }: Hosted, actualCookies: Cookie[]): string[] {
    const lostItems = storageState === 'lost' ? ['its site storage'] : [];
    if (!this.restored || this.restored.imported) return lostItems;
    const actualDescriptions = new Set(actualCookies.map(describeCookie));
    const minExpiry = Date.now() / 1000 + 60;
    const expectedCookies = this.restored.cookies.filter(({ expires }) => expires < 0 || expires > minExpiry);
    return [...lostItems, ...expectedCookies.map(describeCookie).filter((each) => !actualDescriptions.has(each))];
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    if (!this.#reservedSpace) return;
    const startTime = performance.now();
    const isSaved = this.fleet.signIns.save(this.profileId, {
      ...this.#mirror.toState(),
      cookies: [...this.#cookies, ...this.#expiredCookies],
      indexedDb: this.#indexedDb,
      issuedCookies: this.#issuedCookies,
    });
    const delayMs = (performance.now() - startTime) * SAVE_DELAY_FACTOR;
    this.#saveDelayMs = Math.min(Math.max(delayMs, MIN_SAVE_DELAY_MS), MAX_SAVE_DELAY_MS);
    if (isSaved || this.#hasSaveFailed) return;
    // The disk is probably full, and Chromium deletes a local storage database that it repeatedly fails to write.
    this.#hasSaveFailed = true;
    this.#mirror.markAllPending(false);
    this.#save();
  }
}
