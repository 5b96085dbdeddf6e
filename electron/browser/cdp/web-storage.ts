import type { CDPSession } from 'playwright-core';
import {
  isPartitionedKey,
  type StorageChange,
  type StorageItems,
  type StorageKind,
  type StorageSnapshot,
} from '#shared/sign-in-state';

/** A storage area, with a session whose target has a frame of that `storageKey`. */
export interface StorageArea {
  session: CDPSession;
  kind: StorageKind;
  storageKey: string;
}

interface StorageId {
  storageKey?: string;
  isLocalStorage: boolean;
}

/** Chromium writes an unpartitioned key as its origin with a trailing slash. */
const parseStorageKey = (serializedKey: string): string => serializedKey.replace(/\/$/, '');

const toStorageId = ({ kind, storageKey }: StorageArea): StorageId => ({
  storageKey: isPartitionedKey(storageKey) ? storageKey : `${storageKey}/`,
  isLocalStorage: kind === 'local',
});

export async function getStorageKey(session: CDPSession, frameId: string): Promise<string> {
  return parseStorageKey((await session.send('Storage.getStorageKeyForFrame', { frameId })).storageKey);
}

export async function readItems(area: StorageArea): Promise<StorageItems> {
  const { entries } = await area.session.send('DOMStorage.getDOMStorageItems', { storageId: toStorageId(area) });
  return Object.fromEntries(entries as [string, string][]);
}

/** A null value removes the item. */
export async function writeItems(area: StorageArea, items: [name: string, value: string | null][]): Promise<void> {
  const storageId = toStorageId(area);
  // Removals go first, so that the area has room for the rest.
  await Promise.all(
    items
      .toSorted(([, left], [, right]) => Number(left !== null) - Number(right !== null))
      .map(([key, value]) =>
        value === null
          ? area.session.send('DOMStorage.removeDOMStorageItem', { storageId, key })
          : area.session.send('DOMStorage.setDOMStorageItem', { storageId, key, value }),
      ),
  );
}

/** Returns the local and session storage of a frame. Rejects for a document that has no storage. */
export async function readFrameStorage(session: CDPSession, frameId: string): Promise<StorageSnapshot[]> {
  const storageKey = await getStorageKey(session, frameId);
  return Promise.all(
    (['local', 'session'] as const).map(async (kind) => ({
      kind,
      storageKey,
      items: await readItems({ session, kind, storageKey }),
    })),
  );
}

/** Reports each change in the session's process. Chromium reports none that a document makes while it unloads. */
export async function watchStorage(session: CDPSession, listener: (change: StorageChange) => void): Promise<void> {
  const parseId = ({ storageKey = '', isLocalStorage }: StorageId): Omit<StorageSnapshot, 'items'> => ({
    kind: isLocalStorage ? 'local' : 'session',
    storageKey: parseStorageKey(storageKey),
  });
  session.on('DOMStorage.domStorageItemAdded', ({ storageId, key, newValue }) =>
    listener({ ...parseId(storageId), type: 'set', name: key, value: newValue }),
  );
  session.on('DOMStorage.domStorageItemUpdated', ({ storageId, key, newValue, oldValue }) =>
    listener({ ...parseId(storageId), type: 'set', name: key, value: newValue, oldValue }),
  );
  session.on('DOMStorage.domStorageItemRemoved', ({ storageId, key }) =>
    listener({ ...parseId(storageId), type: 'remove', name: key }),
  );
  session.on('DOMStorage.domStorageItemsCleared', ({ storageId }) =>
    listener({ ...parseId(storageId), type: 'clear' }),
  );
  await session.send('DOMStorage.enable');
}
