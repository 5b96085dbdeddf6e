import type { Cookie, SignInState } from '#shared/sign-in-state';
import { logProgrammingError } from '../../logging/programming-error';
import { edit, secretName } from '../draft';
import type { Records } from '../records';
import { ReserveFiles } from './reserve-files';
import { type MirrorState, StorageMirror } from './storage-mirror';

export interface SavedSignIn extends SignInState, MirrorState {
  /** The identity to which a sign-in issued each cookie, by the cookie's hash. */
  issuedCookies?: Record<string, string>;
}

interface StoredSignIn extends SavedSignIn {
  /** Rises with each save, to order the copies in the vault and in the reserve file. */
  revision?: number;
  /** Before format 4: a remote browser saved `storage`. */
  remote?: boolean;
  /** In format 3: the origins whose `storage` was read as the browser closed. */
  closedOrigins?: string[];
}

function upgradeState({ remote, closedOrigins = [], revision: _, ...state }: StoredSignIn): SavedSignIn {
  if (state.pendingItems) return state;
  const newerOrigins = remote ? Object.keys(state.storage) : closedOrigins;
  const listNames = (origin: string): Record<string, null> =>
    Object.fromEntries(Object.keys(state.storage[origin] ?? {}).map((name) => [name, null]));
  return { ...state, pendingItems: Object.fromEntries(newerOrigins.map((origin) => [origin, listNames(origin)])) };
}

export function getCookieKey({ domain, path, name, partitionKey }: Cookie): string {
  return JSON.stringify([domain, path, name, partitionKey?.topLevelSite]);
}

/** Each profile's cookies, local storage and session storage, in the vault. */
export class SignIns {
  readonly #reserveFiles: ReserveFiles;
  /** The states that the database has refused, by profile key. */
  readonly #unsavedStates = new Map<string, StoredSignIn>();
  readonly #revisions = new Map<string, number>();
  /** For each open profile's key, the function that saves what its browser holds now. */
  readonly #openProfiles = new Map<string, () => Promise<void>>();

  constructor(private readonly records: Records) {
    this.#reserveFiles = new ReserveFiles(records.store);
  }

  get hasUnsavedStates(): boolean {
    return this.#unsavedStates.size > 0;
  }

  /** Whether a browser on this machine has held the profile's saved cookies. */
  isInBrowser(profileId: string): boolean {
    return this.records.find('sign_ins_in_browser', this.records.get('profiles', profileId).key) === true;
  }

  /** Makes the next browser receive all saved local storage that it lacks. */
  markNotInBrowser(profileId: string): void {
    edit(this.records, (draft) => draft.put('sign_ins_in_browser', draft.get('profiles', profileId).key, null));
  }

  /** `imported` is true if no browser on this machine has held these cookies yet. */
  load(profileId: string): (SavedSignIn & { imported: boolean }) | null {
    const { key } = this.records.get('profiles', profileId);
    const stored = this.#readNewest(key);
    return stored ? { ...upgradeState(stored), imported: !this.isInBrowser(profileId) } : null;
  }

  /** Sets disk space aside for the saves of an open profile, until disposal. Throws if the disk is already full. */
  reserveSpace(profileId: string, saveCurrentState: () => Promise<void>): Disposable {
    const { key } = this.records.get('profiles', profileId);
    this.#moveToVault(key);
    this.#reserveFiles.allocate(key, this.records.store.vault.get(secretName(key, 'sign-in'))?.length ?? 0);
    this.#openProfiles.set(key, saveCurrentState);
    return {
      [Symbol.dispose]: () => {
        this.#openProfiles.delete(key);
        if (!this.#unsavedStates.has(key)) this.#reserveFiles.remove(key);
      },
    };
  }

  /** Saves what the browser holds now. Returns false if the database refused it; `saveReserved` then tries again. */
  save(profileId: string, state: SavedSignIn): boolean {
    const { key } = this.records.get('profiles', profileId);
    const stored = this.#addRevision(key, state);
    try {
      this.#writeToVault(key, stored);
      return true;
    } catch (error) {
      logProgrammingError(error);
      this.#unsavedStates.set(key, stored);
    }
    try {
      this.#reserveFiles.write(key, JSON.stringify(stored));
    } catch (error) {
      logProgrammingError(error);
    }
    return false;
  }

  /** Brings the vault up to date with every open browser. */
  async saveAll(): Promise<void> {
    await Promise.all(this.#openProfiles.values().map((saveCurrentState) => saveCurrentState()));
    this.saveReserved();
  }

  /** Moves each sign-in that is only in memory or in a reserve file into the vault. Throws if that is still refused. */
  saveReserved(): void {
    const keys = new Set([...this.#unsavedStates.keys(), ...this.#reserveFiles.listProfileKeys()]);
    for (const key of keys) if (this.#unsavedStates.has(key) || !this.#openProfiles.has(key)) this.#moveToVault(key);
  }

  /** Adds to the saved state. The browser receives it when the profile next opens. */
  importState(profileId: string, added: Partial<SignInState>): void {
    const { imported: _, ...state } = this.load(profileId) ?? { cookies: [], storage: {}, imported: true };
    const saved: SavedSignIn = state;
    const cookies = new Map([...saved.cookies, ...(added.cookies ?? [])].map((each) => [getCookieKey(each), each]));
    const mirror = new StorageMirror(saved);
    for (const kind of ['local', 'session'] as const)
      for (const [storageKey, items] of Object.entries((kind === 'local' ? added.storage : added.sessionStorage) ?? {}))
        for (const [name, value] of Object.entries(items))
          mirror.applyChange({ kind, storageKey, type: 'set', name, value, oldValue: value }, true);
    const indexedDb = { ...saved.indexedDb, ...added.indexedDb };
    const { key, account_ids } = this.records.get('profiles', profileId);
    const stored = this.#addRevision(key, { ...saved, ...mirror.toState(), cookies: [...cookies.values()], indexedDb });
    edit(this.records, (draft) => {
      draft.putSecret(secretName(key, 'sign-in'), JSON.stringify(stored));
      draft.put('sign_ins_in_browser', key, null);
      for (const id of account_ids) draft.put('checks', draft.get('accounts', id).key, null);
    });
    this.#unsavedStates.delete(key);
  }

  #addRevision(key: string, state: SavedSignIn): StoredSignIn {
    if (!this.#revisions.has(key)) this.#readNewest(key);
    const revision = (this.#revisions.get(key) ?? 0) + 1;
    this.#revisions.set(key, revision);
    return { ...state, revision };
  }

  #readNewest(key: string): StoredSignIn | undefined {
    const texts = [this.records.store.vault.get(secretName(key, 'sign-in')), this.#reserveFiles.read(key)];
    const [newest] = [this.#unsavedStates.get(key), ...texts.map((text) => text && (JSON.parse(text) as StoredSignIn))]
      .filter((state) => typeof state === 'object')
      .toSorted((left, right) => (right.revision ?? 0) - (left.revision ?? 0));
    this.#revisions.set(key, newest?.revision ?? 0);
    return newest;
  }

  #moveToVault(key: string): void {
    const hasReservedState = this.#unsavedStates.has(key) || this.#reserveFiles.read(key) !== undefined;
    const newest = hasReservedState && this.#readNewest(key);
    if (newest) this.#writeToVault(key, newest);
    if (!this.#openProfiles.has(key)) this.#reserveFiles.remove(key);
  }

  #writeToVault(key: string, state: StoredSignIn): void {
    this.records.store.vault.set(secretName(key, 'sign-in'), JSON.stringify(state));
    this.#unsavedStates.delete(key);
    if (!this.records.find('sign_ins_in_browser', key))
      edit(this.records, (draft) => draft.put('sign_ins_in_browser', key, true));
  }
}
