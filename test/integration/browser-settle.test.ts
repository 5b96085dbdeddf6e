/** @module-tag long */
import { expect, test } from 'vitest';
import { button, type Driver, eventually, signal, type Site } from '../support/browser';
import { decodePng } from '../support/browser-png';
import { shareBrowser } from '../support/browser-suite';
import { FINISHED, LATE_PAGES, latePageHtml, PANEL, serveLateResources } from '../support/late-pages';

let site: Site;
let tab: Driver;
shareBrowser((...shared) => {
  [site, tab] = shared;
  serveLateResources(site);
});

test.each(Object.entries(LATE_PAGES))('the screenshot shows the finished page after %s', async (_, page) => {
  expect((await tab.show(latePageHtml(page))).capped).toBe(false);
  const { screenshot, capped } = await tab.click();
  expect({ capped, colour: decodePng(screenshot).colourAt(PANEL.x, PANEL.y) }).toEqual({
    capped: false,
    colour: FINISHED,
  });
});

test('a page that never stops working is let go at the cap', async () => {
  await tab.show(button(`for (let name = 'a'; ; name += 'a') await fetch('/late?200&' + name)`));
  expect((await tab.click()).capped).toBe(true);
});

test('a font that never arrives does not keep the picture back', async () => {
  const view = await tab.show(
    `<style>@font-face { font-family: slow; src: url(/never) }</style><p style="font-family:slow">Text</p>`,
  );
  expect(view).toMatchObject({ capped: false, facts: { text: 'Text' } });
  expect(decodePng(view.screenshot).width).toBe(800);
});

test('a page that fails to load reports the error and the address', async () => {
  site.routes.set('/reset', (response) => response.destroy());
  const url = 'https://shop.test/reset';
  await expect(tab.start({ kind: 'navigate', url })).rejects.toMatchObject({ fault: 'navigation_failed' });
  await tab.browser.settle(signal);
  expect(await tab.look()).toMatchObject({
    loadError: expect.stringMatching(/^net::ERR_/),
    facts: { url, status: null },
  });
  expect((await tab.show('fine')).loadError).toBeNull();
});

test('console errors and failed requests are reported once', async () => {
  site.routes.set('/missing', (response) => response.writeHead(404).end());
  await tab.show(button(`console.error('bad state'); await fetch('/missing'); throw new Error('crashed')`));
  const view = await tab.click();
  expect(view.consoleErrors).toEqual(expect.arrayContaining(['bad state', 'Error: crashed']));
  expect(view.network).toEqual({
    requests: 1,
    failures: [{ method: 'GET', url: 'http://shop.test/missing', problem: 'HTTP 404' }],
  });
  expect(await tab.look()).toMatchObject({ consoleErrors: [], network: { requests: 0 } });
});

test('on a frozen page Stop ends every call, and the tab can be closed', async () => {
  await tab.show(button(`navigator.sendBeacon('/frozen'); for (;;);`), 'http://third.test');
  const stop = new AbortController();
  const { browser } = tab;
  const clicking = browser.perform({ kind: 'click', target: { x: 20, y: 20 } }, null, stop.signal);
  await eventually(() => expect(site.hitsOn('/frozen')).toHaveLength(1));
  const calls = Promise.allSettled([clicking, browser.settle(stop.signal), browser.observe([], stop.signal)]);
  stop.abort('stopped');
  expect(await calls).toEqual(Array(3).fill({ status: 'rejected', reason: 'stopped' }));
  expect((await tab.act({ kind: 'close_tab' })).facts.url).toBe('about:blank');
});
