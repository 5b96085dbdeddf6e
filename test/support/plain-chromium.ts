import { chromium } from 'playwright-core';
import { findBrowser } from '../../electron/browser/discover';

/** A Chromium without any of Belay's guards. It resolves no name, so it reaches only the proxy that a context names. */
export async function launchPlainChromium() {
  const { executable } = await findBrowser(process.env.BELAY_BROWSER ?? null);
  return chromium.launch({
    executablePath: executable,
    args: ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
