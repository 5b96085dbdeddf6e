import type { BrowserContext, CDPSession } from 'playwright-core';
import { AttachedBrowser } from './attached-browser';
import { CookieJar } from './cookie-jar';
import { Changes } from './deadline';
import { Downloads } from './downloads';
import { Journal } from './journal';
import { servePages } from './page-requests';
import type { Parts } from './parts';
import type { BrowserBuild, OpenOptions, ProfileBrowser } from './profile-browser';
import { type Carrier, RequestGate } from './request-gate';
import { Tabs, type TabsOptions } from './tabs';

/** A running browser, wherever it runs. */
export interface Connection {
  context: BrowserContext;
  /** A session on the browser itself, not on a page. */
  session: CDPSession;
  build: BrowserBuild;
  /** Null for a browser on another machine, where no file can come or go. */
  downloadDir: string | null;
  /** For a browser that has no network of its own. */
  carrier?(parts: Pick<Parts, 'tabs' | 'journal'>): Carrier;
  /** Ends the browser and frees what it held. May be called again, and after it has died. */
  end(): Promise<void>;
}

export type AttachOptions = TabsOptions & Pick<OpenOptions, 'cookies' | 'getExtraCookies'>;

/** Puts a browser under Belay's control. Nothing may be able to leave it until this resolves. */
export async function attachBrowser(
  connection: Connection,
  options: AttachOptions,
  signal: AbortSignal,
): Promise<ProfileBrowser> {
  const { context, session } = connection;
  const { hooks } = options;
  const changes = new Changes();
  const journal = new Journal(() => hooks.secrets());
  const jar = new CookieJar(session, () => hooks.cookiesChanged());
  const tabs = new Tabs(context, session, options, changes, journal, jar.check);
  const places = {
    isTopLevel: (frameId: string) => tabs.targets.has(frameId),
    isForeign: (frameId: string) => tabs.isForeign(frameId),
    isProbe: (frameId: string) => tabs.isHiddenFrame(frameId),
    refusedDocument: (frameId: string) => tabs.closeIfUnborn(frameId),
    listFrames: () => tabs.visible.flatMap(({ frames }) => [...frames.values()]),
  };
  const gate = new RequestGate(session, hooks, places, changes, connection.carrier?.({ tabs, journal }));
  const downloads = new Downloads(session, connection.downloadDir, hooks, journal, changes);
  const parts: Parts = { session, tabs, gate, downloads, journal, changes, scale: options.scale };

  context.on('console', (message) => {
    const page = message.page();
    if (message.type() === 'error' && !(page && tabs.isHidden(page))) journal.consoleError(message.text());
  });
  context.on('weberror', (error) => journal.consoleError(String(error.error())));

  try {
    await Promise.all([gate.start(), tabs.start(), servePages(context, parts, options.headed)]);
    await Promise.all([
      stopServiceWorkers(tabs.active.session),
      downloads.start(tabs.contextId),
      jar.start(tabs.contextId, options),
    ]);
    signal.throwIfAborted();
  } catch (error) {
    jar.stop();
    throw error;
  }
  return new AttachedBrowser(connection, parts, jar, options);
}

/** A worker that started before the gate would bypass it for as long as it runs. */
async function stopServiceWorkers(session: CDPSession): Promise<void> {
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  await session.send('ServiceWorker.disable');
}
