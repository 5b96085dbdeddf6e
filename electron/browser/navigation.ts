import { currentAddress } from './observe';
import { type Parts, waitsForPerson } from './parts';
import { BrowserError } from './profile-browser';

/** Only the web opens: `file:`, `chrome:`, `javascript:` and the like reach what no gate sees. */
export function webAddress(text: string): string {
  const url = URL.parse(text.trim());
  if (url && (url.protocol === 'http:' || url.protocol === 'https:' || url.href === 'about:blank')) return url.href;
  const problem = url ? `${url.protocol} addresses do not open here` : 'That is not a whole address';
  throw new BrowserError('bad_action', `${problem}. Give one that starts with https:// or http://.`);
}

/** Resolves when the new document has arrived, or its request waits for a person. */
export async function navigate(parts: Parts, address: string, signal: AbortSignal): Promise<void> {
  const url = webAddress(address);
  const { tabs, changes } = parts;
  if (tabs.active.crashed) {
    const crashed = tabs.active;
    await tabs.open('visible', signal);
    await tabs.close(crashed, signal);
  }
  const going = tabs.active.session.send('Page.navigate', { url });
  const { errorText } = (await changes.unless(() => waitsForPerson(parts), going, signal)) ?? {};
  // Aborted is a refusal or a download, and an error status with no body is still the site's answer.
  if (errorText && !/ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE|ERR_INVALID_AUTH_CREDENTIALS/.test(errorText)) {
    throw new BrowserError('navigation_failed', `${new URL(url).host} did not load: ${errorText}`);
  }
}

export async function travel(parts: Parts, way: 'back' | 'forward' | 'reload', signal: AbortSignal): Promise<void> {
  const tab = parts.tabs.active;
  if (way === 'reload') {
    if (tab.crashed) return navigate(parts, await currentAddress(tab).catch(() => tab.page.url()), signal);
    tab.expectNavigation();
    await tab.session.send('Page.reload');
    return;
  }
  const { entries, currentIndex } = await tab.session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + (way === 'back' ? -1 : 1)];
  if (!entry) throw new BrowserError('bad_action', `This tab has no page to go ${way} to.`);
  webAddress(entry.url);
  tab.expectNavigation();
  await tab.session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
}
