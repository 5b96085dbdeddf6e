import { afterAll, beforeAll, beforeEach } from 'vitest';
import type { OpenOptions } from '../../electron/browser/profile-browser';
import { type Driver, openBrowser, type Site, startSite } from './browser';

/** One site and one browser for a whole test file. */
export function shareBrowser(ready: (site: Site, driver: Driver) => void, options?: Partial<OpenOptions>) {
  let site: Site;
  let driver: Driver;
  beforeAll(async () => {
    site = await startSite();
    driver = await openBrowser(site, options);
    ready(site, driver);
  });
  beforeEach(() => driver.reset());
  afterAll(async () => {
    await driver[Symbol.asyncDispose]();
    await site.close();
  });
}
