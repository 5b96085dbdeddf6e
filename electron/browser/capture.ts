import type { Box } from '#shared/action';
import { BrowserError } from './profile-browser';
import type { Tab } from './tab';

/** Chromium cannot draw a larger surface. */
const MAX_SIDE = 16_384;

/** Base64 PNG of the viewport, one pixel per CSS pixel. Mask first. */
export async function screenshot(tab: Tab, scale: number): Promise<string> {
  // A clip makes Chromium resize its surface, which is slower.
  if (scale === 1) return (await tab.session.send('Page.captureScreenshot', { optimizeForSpeed: true })).data;
  return captureBox(tab, { x: 0, y: 0, ...tab.viewport }, 1 / scale);
}

/** The box is relative to the viewport. */
export async function captureBox(tab: Tab, box: Box, scale: number): Promise<string> {
  const { cssVisualViewport: view } = await tab.session.send('Page.getLayoutMetrics');
  const { width, height } = tab.viewport;
  const { data } = await tab.session.send('Page.captureScreenshot', {
    optimizeForSpeed: true,
    captureBeyondViewport: box.x < 0 || box.y < 0 || box.x + box.width > width || box.y + box.height > height,
    clip: { ...box, x: box.x + view.pageX, y: box.y + view.pageY, scale },
  });
  return data;
}

/** A page too long for one image is scaled down, never cut off. */
export async function captureFullPage(tab: Tab, deviceScale: number): Promise<string> {
  const { cssContentSize: size } = await tab.session.send('Page.getLayoutMetrics');
  const scale = Math.min(1, MAX_SIDE / deviceScale / Math.max(size.width, size.height));
  if (scale < 0.1) throw new BrowserError('bad_action', 'The page is too long for one image. Capture it as a PDF.');
  const clip = { ...size, scale };
  return (await tab.session.send('Page.captureScreenshot', { captureBeyondViewport: true, clip })).data;
}

/** A PDF keeps the text under a mask, where it could be copied out. */
export async function capturePdf(tab: Tab): Promise<string> {
  const showing = await Promise.all(tab.frames.values().map((frame) => frame.call('showsSecret')));
  if (showing.includes(true)) {
    throw new BrowserError('bad_action', 'The page shows a stored secret, which a PDF would keep. Capture an image.');
  }
  return (await tab.session.send('Page.printToPDF', { printBackground: true })).data;
}
