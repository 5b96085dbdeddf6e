import { hash } from 'node:crypto';
import {
  isPartitionedKey,
  type StorageChange,
  type StorageItems,
  type StorageKind,
  type WebStorage,
} from '#shared/sign-in-state';

/** The directory holds a recent value of an item or, if the disk was full, an early one. */
const EARLY_HASH_COUNT = 8;
const RECENT_HASH_COUNT = 56;
/** Chromium commits local storage about one second after a change. */
const COMMIT_TIMEOUT_MS = 5000;

/** Hashes of the values that an item's value replaces. Null replaces any value. */
type ReplacedHashes = string[] | null;

export interface MirrorState {
  storage: WebStorage;
  sessionStorage?: WebStorage;
  /** The items of local storage that the profile directory may lack or have an older value of, by storage key. */
  pendingItems?: Record<string, Record<string, ReplacedHashes>>;
}

type NestedMap<Value> = Map<string, Map<string, Value>>;

const toNestedMap = <Value>(record: Record<string, Record<string, Value>> = {}): NestedMap<Value> =>
  new Map(Object.entries(record).map(([key, values]) => [key, new Map(Object.entries(values))]));

const toNestedRecord = <Value>(map: NestedMap<Value>): Record<string, Record<string, Value>> =>
  Object.fromEntries([...map].flatMap(([key, values]) => (values.size > 0 ? [[key, Object.fromEntries(values)]] : [])));

function getInnerMap<Value>(map: NestedMap<Value>, key: string): Map<string, Value> {
  const values = map.get(key) ?? new Map<string, Value>();
  map.set(key, values);
  return values;
}

const hashValue = (value: string): string => hash('sha256', value, 'base64').slice(0, 12);

/**
 * The vault's copy of local and session storage. Chromium commits local storage late and can lose the last changes
 * even at a clean exit, while this copy misses a change that a page makes as it unloads. So neither simply wins:
 * a pending item replaces only a value that it is known to be newer than.
 */
export class StorageMirror {
  readonly #items: Record<StorageKind, NestedMap<string>>;
  readonly #pendingItems: NestedMap<ReplacedHashes>;
  readonly #changeTimes = new Map<string, number>();

  constructor(state: MirrorState) {
    this.#items = { local: toNestedMap(state.storage), session: toNestedMap(state.sessionStorage) };
    this.#pendingItems = toNestedMap(state.pendingItems);
  }

  toState(): Required<MirrorState> {
    return {
      storage: toNestedRecord(this.#items.local),
      sessionStorage: toNestedRecord(this.#items.session),
      pendingItems: toNestedRecord(this.#pendingItems),
    };
  }

  getSessionStorage(origin: string): StorageItems | undefined {
    const items = this.#items.session.get(origin);
    return items?.size ? Object.fromEntries(items) : undefined;
  }

  /** Returns whether anything changed. With `replacesAny`, the change wins over whatever the directory has. */
  applyChange(change: StorageChange, replacesAny: boolean): boolean {
    const { kind, storageKey } = change;
    if (kind === 'session' && isPartitionedKey(storageKey)) return false;
    const items = getInnerMap(this.#items[kind], storageKey);
    const updates = new Map<string, string | undefined>();
    // A snapshot of session storage covers one tab, so an item that it lacks may belong to another.
    if (change.type === 'clear' || (change.type === 'snapshot' && kind === 'local'))
      for (const name of items.keys()) updates.set(name, undefined);
    if (change.type === 'snapshot') for (const [name, value] of Object.entries(change.items)) updates.set(name, value);
    else if (change.type !== 'clear') updates.set(change.name, change.type === 'set' ? change.value : undefined);

    let hasChanged = false;
    for (const [name, value] of updates) {
      const knownValue = items.get(name);
      const oldValue = change.type === 'set' ? change.oldValue : undefined;
      const isUnknownRemoval = value === undefined && knownValue === undefined;
      if (value === knownValue && oldValue === undefined && !isUnknownRemoval) continue;
      hasChanged = true;
      if (value === undefined) items.delete(name);
      else items.set(name, value);
      if (kind === 'session') continue;
      const replacedValues = [knownValue, oldValue].filter((each) => each !== undefined);
      // Each process that shows the origin reports a removal, so a second report must not widen the first.
      if (isUnknownRemoval && this.#pendingItems.get(storageKey)?.has(name) && !replacesAny) continue;
      this.#markPending(storageKey, name, replacesAny || isUnknownRemoval ? null : replacedValues);
    }
    if (hasChanged) this.#changeTimes.set(storageKey, performance.now());
    return hasChanged;
  }

  /** Marks every item of local storage as pending: it is written where missing or, with `replacesAny`, in any case. */
  markAllPending(replacesAny: boolean): void {
    for (const [storageKey, items] of this.#items.local)
      for (const name of items.keys()) this.#markPending(storageKey, name, replacesAny ? null : []);
  }

  listStorageKeys(): string[] {
    return [...this.#items.local].flatMap(([storageKey, items]) => (items.size > 0 ? storageKey : []));
  }

  listPendingKeys(): string[] {
    return [...this.#pendingItems].flatMap(([storageKey, names]) => (names.size > 0 ? storageKey : []));
  }

  /** Returns every item of `storageKey`, for a browser that has no profile directory. */
  listItems(storageKey: string): [name: string, value: string][] {
    return [...(this.#items.local.get(storageKey) ?? [])];
  }

  /**
   * Compares the pending items with `actualItems`, which the browser has just read from the directory, and returns those
   * to write. They stay pending, since writing them is again a change that Chromium may lose.
   */
  reconcileItems(storageKey: string, actualItems: StorageItems): [name: string, value: string | null][] {
    const items = new Map(Object.entries(actualItems));
    const updates: [string, string | null][] = [];
    const stillPending = new Map<string, ReplacedHashes>();
    for (const [name, replacedHashes] of this.#pendingItems.get(storageKey) ?? []) {
      const expected = this.#items.local.get(storageKey)?.get(name);
      const actual = items.get(name);
      if (expected === actual) continue;
      if (actual !== undefined && replacedHashes && !replacedHashes.includes(hashValue(actual))) continue;
      updates.push([name, expected ?? null]);
      stillPending.set(name, actual === undefined ? [] : [hashValue(actual)]);
      if (expected === undefined) items.delete(name);
      else items.set(name, expected);
    }
    this.#items.local.set(storageKey, items);
    this.#pendingItems.set(storageKey, stillPending);
    this.#changeTimes.set(storageKey, performance.now());
    return updates;
  }

  /** Call it at a clean close. Advertising frames change their storage on every page, and each check costs a page load. */
  dropCommittedPartitions(): void {
    for (const storageKey of this.#pendingItems.keys()) {
      const ageMs = performance.now() - (this.#changeTimes.get(storageKey) ?? -Infinity);
      if (isPartitionedKey(storageKey) && ageMs > COMMIT_TIMEOUT_MS) this.#pendingItems.delete(storageKey);
    }
  }

  #markPending(storageKey: string, name: string, replacedValues: string[] | null): void {
    const pendingItems = getInnerMap(this.#pendingItems, storageKey);
    const oldHashes = pendingItems.get(name);
    const hashes = replacedValues && oldHashes !== null ? [...(oldHashes ?? [])] : null;
    for (const valueHash of new Set(replacedValues?.map(hashValue)))
      if (!hashes?.includes(valueHash)) hashes?.push(valueHash);
    hashes?.splice(EARLY_HASH_COUNT, hashes.length - EARLY_HASH_COUNT - RECENT_HASH_COUNT);
    pendingItems.set(name, hashes);
  }
}
