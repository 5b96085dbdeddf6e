import type { StorageItems } from '#shared/sign-in-state';
import { readItems, writeItems } from './cdp/web-storage';
import { ignore, orElse } from './deadline';
import type { Tab } from './tab';

const WORLD_NAME = 'belay-storage';
const READ_TIMEOUT_MS = 1000;
const TOKEN_PATTERN = /[\w.~+/-]{6,}/g;

/**
 * Gives `tab` the session storage of `origin` when it first loads that origin, before any script of the page runs.
 * Session storage belongs to one tab, so writing it in advance would cost a page load per origin.
 */
export async function seedSessionStorage(tab: Tab, origin: string, items: StorageItems): Promise<void> {
  const { session } = tab;
  const source = `if (self === top && origin === ${JSON.stringify(origin)} && sessionStorage.length === 0)
    for (const [name, value] of ${JSON.stringify(Object.entries(items))}) sessionStorage.setItem(name, value);`;
  const { identifier } = await session.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD_NAME });
  const removeScript = ({ frame }: { frame: { url: string; parentId?: string } }): void => {
    if (frame.parentId || URL.parse(frame.url)?.origin !== origin) return;
    session.off('Page.frameNavigated', removeScript);
    session.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }).catch(ignore);
  };
  session.on('Page.frameNavigated', removeScript);
}

const listTokens = (text: string): string[] => text.match(TOKEN_PATTERN) ?? [];

/**
 * Lends `items`, the session storage of `visibleTab`, to `hiddenTab`. If the app there exchanges a token of an item for
 * a new one, the old token may be void, so disposing copies that item back. No other change is copied.
 */
export async function lendSessionStorage(
  visibleTab: Tab,
  hiddenTab: Tab,
  origin: string,
  items: StorageItems,
): Promise<AsyncDisposable> {
  const sentTexts: string[] = [];
  hiddenTab.session.on('Network.requestWillBeSent', ({ request: { url, headers, postData = '' } }) =>
    sentTexts.push(url, postData, ...Object.values(headers)),
  );
  await seedSessionStorage(hiddenTab, origin, items);
  const isRotated = (oldValue: string, newValue: string): boolean =>
    listTokens(oldValue).some(
      (token) =>
        !newValue.includes(token) &&
        sentTexts.some((text) => text.includes(token) || text.includes(encodeURIComponent(token))),
    );
  return {
    async [Symbol.asyncDispose]() {
      const area = { kind: 'session', storageKey: origin } as const;
      const newItems = await orElse(readItems({ ...area, session: hiddenTab.session }), READ_TIMEOUT_MS, {});
      const rotatedItems = Object.entries<string>(newItems).filter(
        ([name, value]) => Object.hasOwn(items, name) && isRotated(items[name] ?? '', value),
      );
      // Not awaited: a page whose form submission is held does not answer.
      writeItems({ ...area, session: visibleTab.session }, rotatedItems).catch(ignore);
    },
  };
}
