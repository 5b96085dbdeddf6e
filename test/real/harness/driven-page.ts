import { chromium } from 'playwright-core';
import { vi } from 'vitest';

/** The first URL of the background tabs that Belay opens for its own checks. */
const HIDDEN_TAB_URL = 'about:blank#belay';
const NETWORK_IDLE_MS = 400;
const NETWORK_IDLE_TIMEOUT_MS = 8000;

/** Spies on Playwright's launch function, which gives the tests the pages that Belay itself drives. */
export function spyOnBrowsers() {
  let context;
  const hiddenPages = new WeakSet();
  const launchPersistentContext = chromium.launchPersistentContext.bind(chromium);
  const spy = vi.spyOn(chromium, 'launchPersistentContext').mockImplementation(async (userDataDirectory, options) => {
    context = await launchPersistentContext(userDataDirectory, options);
    context.on('page', (page) => page.url() === HIDDEN_TAB_URL && hiddenPages.add(page));
    return context;
  });
  return {
    /** Returns the visible tab at `url`, or else the newest visible tab, of the browser that was launched last. */
    getPage(url?: string) {
      const pages = context.pages().filter((page) => !hiddenPages.has(page));
      return pages.find((page) => page.url() === url) ?? pages.at(-1);
    },
    close: () => spy.mockRestore(),
  };
}

/** Runs `action`, then waits until the requests that it caused have ended. A long poll ends the wait by timeout. */
export async function runUntilNetworkIdle(page, action) {
  const pendingRequests = new Set();
  let lastActivityTime = 0;
  const listeners = Object.entries({
    request: (request) => pendingRequests.add(request),
    requestfinished: removeRequest,
    requestfailed: removeRequest,
  });
  function removeRequest(request) {
    if (pendingRequests.delete(request)) lastActivityTime = Date.now();
  }
  for (const [event, listener] of listeners) page.on(event, listener);
  try {
    await action();
    lastActivityTime = Date.now();
    const deadline = lastActivityTime + NETWORK_IDLE_TIMEOUT_MS;
    const isIdle = () => pendingRequests.size === 0 && Date.now() - lastActivityTime > NETWORK_IDLE_MS;
    await vi.waitUntil(() => isIdle() || Date.now() > deadline, { timeout: 2 * NETWORK_IDLE_TIMEOUT_MS });
  } finally {
    for (const [event, listener] of listeners) page.off(event, listener);
  }
}
