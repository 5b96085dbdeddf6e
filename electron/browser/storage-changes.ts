import type { CDPSession } from 'playwright-core';
import type { StorageChange } from '#shared/sign-in-state';
import { readFrameStorage, watchStorage } from './cdp/web-storage';
import { ignore } from './deadline';
import type { BrowserHooks } from './profile-browser';
import type { Tab } from './tab';
import type { Tabs } from './tabs';

/** Reports the storage changes of a newly attached `session`, whose root frame is `frameId`, to `hooks`. */
export async function reportStorageChanges(
  tabs: Tabs,
  tab: Tab,
  { session, frameId }: { session: CDPSession; frameId: string },
  hooks: Pick<BrowserHooks, 'storageChanged'>,
): Promise<void> {
  const report = (change: StorageChange): void => {
    // All tabs share one saved copy of session storage, which a pop-up that clears its own must not empty.
    const isForeign = tabs.isHidden(tab.page) || (change.type === 'clear' && tab !== tabs.visible[0]);
    if (change.storageKey.startsWith('http') && (change.kind === 'local' || !isForeign)) hooks.storageChanged?.(change);
  };
  await watchStorage(session, report);
  // A pop-up or a frame in another process has run scripts before the session attached.
  if (tabs.visible.length > 0 && !tabs.isHidden(tab.page)) {
    readFrameStorage(session, frameId).then(
      (snapshots) => snapshots.forEach((snapshot) => report({ ...snapshot, type: 'snapshot' })),
      ignore,
    );
  }
}
