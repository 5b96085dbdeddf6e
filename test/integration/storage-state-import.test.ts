import { expect, onTestFinished, test } from 'vitest';
import { launchPlainChromium } from '../support/plain-chromium';
import { STORES_SCRIPT, visitPage } from '../support/storage-site';
import { workspace } from '../support/workspace';

const SIGN_IN_PAGE = `<script type="module">${STORES_SCRIPT}
  stores.scriptCookie.set('cookie');
  stores.localStorage.set('local');
  const user = { name: 'ana' };
  await stores.indexedDb.set({ expiry: new Date(0), key: new Uint8Array([1, 2]), users: [user, user], none: undefined });
  document.title = 'Signed in';
</script>`;

const REPORT_PAGE = `<script type="module">${STORES_SCRIPT}
  const { expiry, key, users, none } = await stores.indexedDb.get();
  const values = [stores.scriptCookie.get(), stores.localStorage.get(), expiry.getTime(), key.byteLength, users[1].name, typeof none];
  stores.localStorage.set('rotated');
  await stores.indexedDb.set({ expiry: new Date(5), key, users });
  fetch('/report?' + values);
</script>`;

test("Playwright's storage state signs a profile in, once: later values are not replaced by it", async () => {
  const w = await workspace({ routes: { '/show': REPORT_PAGE } });
  const browser = await launchPlainChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: SIGN_IN_PAGE }));
  await page.goto('http://shop.test/');
  await expect.poll(() => page.title(), { timeout: 30_000 }).toBe('Signed in');
  const text = JSON.stringify(await page.context().storageState({ indexedDB: true }));

  await w.api.call('cookies.import', { profile_id: 'p1', source: { text } });
  for (const expected of ['?cookie,local,0,2,ana,undefined', '?cookie,rotated,5,2,ana,undefined']) {
    expect((await visitPage(w.api, w.shop, 'http://shop.test/show')).query).toBe(expected);
    await w.restart();
  }
});
