import type { FrameFacts, PageFacts } from '#shared/page';
import { screenshot } from './capture';
import { orElse } from './deadline';
import { CHILD_FRAME_MS } from './frame';
import { type Parts, waitsForPerson } from './parts';
import type { PageView } from './profile-browser';
import type { Tab } from './tab';

const BLOCKED_MS = 1000;
/** One white pixel, for a tab that has never been able to draw. */
const BLANK = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

type Texts = PageView['texts'];

export async function observe(parts: Parts, selectors: readonly string[], signal: AbortSignal): Promise<PageView> {
  const { tabs, changes, journal } = parts;
  await changes.until(() => !tabs.active.page.isClosed(), signal);
  const tab = tabs.active;
  const started = performance.now();
  const blocked = (): boolean =>
    tab.crashed || tab.dialog !== null || (waitsForPerson(parts) && performance.now() - started > BLOCKED_MS);

  try {
    if (!blocked()) {
      const seen = await changes.unless(blocked, look(tab, selectors, parts.scale, signal), signal);
      if (seen) tab.last = seen;
      // A page that waits for a held request still draws, and keeps the masks it has.
      else if (tab.masked && !tab.dialog) {
        tab.last.screenshot = await orElse(screenshot(tab, parts.scale), BLOCKED_MS, tab.last.screenshot);
      }
    }
  } catch (error) {
    if (tab.page.isClosed() && !signal.aborted) return observe(parts, selectors, signal);
    if (!tab.crashed) throw error;
  }

  const unread = { url: tab.page.url(), title: '', language: '', text: '', status: tab.status, frames: [] };
  const { facts = unread, texts = {} } = tab.last;
  return {
    facts,
    screenshot: tab.last.screenshot ?? BLANK,
    viewport: tab.viewport,
    texts: Object.fromEntries(selectors.map((selector) => [selector, texts[selector] ?? null])),
    loadError: tab.crashed ? 'RESULT_CODE_CRASHED' : tab.loadError,
    ...journal.take(),
    network: tab.traffic.takeSummary(),
  };
}

async function look(tab: Tab, selectors: readonly string[], scale: number, signal: AbortSignal): Promise<Tab['last']> {
  return tab.read(async () => {
    await tab.prepareCapture();
    // The capture goes first: the page can be read while its frame is being drawn and encoded.
    const [image, page] = await Promise.all([screenshot(tab, scale), readPage(tab, selectors, signal)]);
    if (!tab.masked) throw new Error('A frame navigated during the capture');
    return { ...page, screenshot: image };
  }, signal);
}

export async function readPage(
  tab: Tab,
  selectors: readonly string[],
  signal: AbortSignal,
): Promise<{ facts: PageFacts; texts: Texts }> {
  const [top, frames] = await Promise.all([
    tab.read((main) => main.call('readDocument', selectors), signal),
    readChildFrames(tab),
  ]);
  // An error page calls itself chrome-error://, and the guards need the address that failed.
  const failed = top.facts.url.startsWith('chrome-error:');
  const url = failed ? await currentAddress(tab) : top.facts.url;
  if (failed) tab.loadError ??= 'net::ERR_FAILED';
  return { facts: { ...top.facts, url, status: tab.status ?? top.status, frames }, texts: top.texts };
}

export async function currentAddress(tab: Tab): Promise<string> {
  const { entries, currentIndex } = await tab.session.send('Page.getNavigationHistory');
  return entries[currentIndex]?.url ?? 'about:blank';
}

async function readChildFrames(tab: Tab): Promise<FrameFacts[]> {
  const visibility = new Map<string, Promise<boolean>>();
  const isShown = (id: string): Promise<boolean> => {
    const known = visibility.get(id) ?? askParent(id);
    visibility.set(id, known);
    return known;
  };
  const askParent = async (id: string): Promise<boolean> => {
    if (id === tab.id) return true;
    const parent = tab.frames.get(tab.parents.get(id) ?? '');
    if (!parent || !(await isShown(parent.id))) return false;
    return parent.call('isShown', await parent.ownerOf(id));
  };
  const read = async (id: string): Promise<FrameFacts[]> => {
    const frame = tab.frames.get(id);
    return frame && (await isShown(id)) ? [(await frame.call('readDocument', [])).facts] : [];
  };
  return (await Promise.all(tab.parents.keys().map((id) => orElse(read(id), CHILD_FRAME_MS, [])))).flat();
}
