import {
  isPartitionedKey,
  type SignInState,
  type StorageItems,
  type StorageSnapshot,
  type WebStorage,
} from '#shared/sign-in-state';
import { getStorageKey, readFrameStorage, readItems, writeItems } from './cdp/web-storage';
import { orElse } from './deadline';
import type { Frame } from './frame';
import type { RunOperation } from './identity-reader';
import type { Parts } from './parts';
import { EMPTY_DOCUMENT, type Probes } from './probes';
import { seedSessionStorage } from './session-storage';
import type { Tab } from './tab';

const READ_TIMEOUT_MS = 2000;
const FRAME_TIMEOUT_MS = 5000;
const WRITE_TIMEOUT_MS = 90_000;

/** Given the items that the browser has, returns those to write. A null value removes one. */
export type GetStorageUpdates = (storageKey: string, items: StorageItems) => [name: string, value: string | null][];

/** Reads and writes the storage of sites without any request to them. */
export class SiteStorage {
  constructor(
    private readonly parts: Parts,
    private readonly probes: Probes,
    private readonly runOperation: RunOperation,
  ) {}

  /** Returns the storage of the top documents of the visible tabs, the active tab's last. */
  readOpenTabs(signal: AbortSignal): Promise<StorageSnapshot[]> {
    return this.runOperation('Reading site storage', signal, async (activeTab) => {
      const tabs = [...this.parts.tabs.visible.filter((tab) => tab !== activeTab), activeTab];
      const snapshots = await Promise.all(
        tabs
          .filter((tab) => !tab.dialog && !tab.crashed && tab.page.url().startsWith('http'))
          .map((tab) => orElse(readFrameStorage(tab.session, tab.id), READ_TIMEOUT_MS, [])),
      );
      return snapshots.flat();
    });
  }

  /** Makes `storage` the session storage of the active tab. A partitioned key is skipped. */
  async seedSessionStorage(storage: WebStorage, signal: AbortSignal): Promise<void> {
    const areas = Object.entries(storage).filter(([storageKey]) => !isPartitionedKey(storageKey));
    await this.runOperation('Writing site storage', signal, (tab) =>
      Promise.all(areas.map(([origin, items]) => seedSessionStorage(tab, origin, items))),
    );
  }

  /** Call it before any page is open. A storage key for which no document can be loaded is skipped. */
  async updateLocalStorage(storageKeys: string[], getUpdates: GetStorageUpdates, signal: AbortSignal): Promise<void> {
    await this.#runInDocuments(storageKeys, signal, async ({ session }, storageKey) => {
      const area = { session, kind: 'local', storageKey } as const;
      await writeItems(area, getUpdates(storageKey, await readItems(area)));
    });
  }

  /** Replaces the IndexedDB databases of the same names. Returns the origins for which that failed. */
  async importDatabases(databases: NonNullable<SignInState['indexedDb']>, signal: AbortSignal): Promise<string[]> {
    const failedOrigins = new Set(Object.keys(databases));
    await this.#runInDocuments([...failedOrigins], signal, async (frame, origin) => {
      if (await frame.call('importDatabases', databases[origin] ?? [])) failedOrigins.delete(origin);
    });
    return [...failedOrigins];
  }

  async #runInDocuments(
    storageKeys: string[],
    signal: AbortSignal,
    work: (frame: Frame, storageKey: string) => Promise<void>,
  ): Promise<void> {
    for (const storageKey of storageKeys) {
      const runInTab = (_: Tab, timeoutSignal: AbortSignal): Promise<void> =>
        this.probes.runInEmptyTab(timeoutSignal, async (tab) => {
          const frame = await this.#loadDocument(tab, storageKey, timeoutSignal);
          // HSTS can turn an `http` origin into another one.
          if (frame && (await getStorageKey(frame.session, frame.id)) === storageKey) await work(frame, storageKey);
        });
      await this.runOperation('Writing site storage', signal, runInTab, WRITE_TIMEOUT_MS);
    }
  }

  async #loadDocument(tab: Tab, storageKey: string, signal: AbortSignal): Promise<Frame | undefined> {
    const [origin = '', topLevelSite] = storageKey.split('/^0');
    // Other partitions, such as a frame inside a foreign frame inside its own site, are left to Chromium.
    if (isPartitionedKey(origin)) return undefined;
    await this.probes.loadEmptyDocument(tab, topLevelSite ?? origin, signal);
    const topFrame = await tab.frame(tab.id, signal);
    if (!topLevelSite) return topFrame;
    const { gate, changes } = this.parts;
    const oldFrames = new Set(tab.frames.values());
    const findFrame = (): Frame | undefined => tab.frames.values().find((frame) => !oldFrames.has(frame));
    gate.defaultDiversion = EMPTY_DOCUMENT;
    try {
      await topFrame.call('loadFrame', origin);
      const isAttached = (): boolean => !tab.attachingFrames && findFrame() !== undefined;
      await orElse(changes.until(isAttached, signal), FRAME_TIMEOUT_MS, undefined);
      return findFrame();
    } finally {
      gate.defaultDiversion = undefined;
    }
  }
}
