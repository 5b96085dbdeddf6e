import { mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import { GATEWAY_HEADER, GATEWAY_HOST } from '#shared/gateway-host';
import { attachBrowser } from './attach';
import { abortable, ignore, within } from './deadline';
import { findBrowser } from './discover';
import { createDirectoryOverrideError, createProxyOverrideError, explainLaunchFailure } from './launch/failures';
import { type BrowserBuild, BrowserError, type OpenOptions, type ProfileBrowser } from './profile-browser';
import { hasBrowserLock, hasLiveOwner, lockFolder, prepareFolder, removeTraces } from './profile-folder';
import { browserEnvironment, switchesFor } from './switches';

const LAUNCH_MS = 60_000;

/** When this resolves the gate is on, service workers are stopped and cookies are back: the gateway may open. */
export async function openLocalBrowser(options: OpenOptions, signal: AbortSignal): Promise<ProfileBrowser> {
  signal.throwIfAborted();
  const userDataDir = path.resolve(options.userDataDir);
  const downloadDir = path.join(userDataDir, 'Belay Downloads');
  const { executable, build } = await findBrowser(options.executable);
  const claim = await lockFolder(userDataDir, build);

  const launching = (async () => {
    await Promise.all([
      prepareFolder(userDataDir, options.certificates, options.keepsSessionCookies),
      rm(downloadDir, { recursive: true, force: true }),
    ]);
    await mkdir(downloadDir);
    return launch({ ...options, userDataDir, executable }, build);
  })();
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> =>
    (ending ??= launching
      .then((context) => context.close())
      .then(() => removeTraces(userDataDir))
      .catch(ignore)
      .finally(() => claim[Symbol.dispose]()));

  try {
    const context = await abortable(launching, signal);
    return await within(LAUNCH_MS, 'Opening the browser', [signal], async (attaching) => {
      if (!(await hasBrowserLock(userDataDir))) throw createDirectoryOverrideError();
      const page = await context.newPage();
      if (options.verifiesGateway) await verifyGateway(context, page, options.proxyUrl);
      const session = await context.browser()?.newBrowserCDPSession();
      if (!session) throw new BrowserError('browser_died', 'The browser ended while it was starting.');
      const attachOptions = { ...options, closesForeignTabs: !options.headed };
      return attachBrowser({ context, session, build, downloadDir, end }, attachOptions, attaching);
    });
  } catch (error) {
    const ended = end();
    if (!signal.aborted) await ended;
    throw error;
  }
}

async function launch(options: OpenOptions, build: BrowserBuild): Promise<BrowserContext> {
  const { chromium } = await import('playwright-core');
  try {
    return await chromium.launchPersistentContext(options.userDataDir, {
      executablePath: options.executable,
      headless: !options.headed,
      ignoreDefaultArgs: true,
      args: switchesFor(options, build, process.getuid?.() === 0),
      // The variable reaches shared and service workers, which emulation does not.
      env: { ...browserEnvironment(), TZ: options.timezone },
      timezoneId: options.timezone,
      locale: options.locale,
      viewport: null,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: LAUNCH_MS,
    });
  } catch (error) {
    throw explainLaunchFailure(String(error), options.userDataDir, await hasLiveOwner(options.userDataDir));
  }
}

/** A proxy policy wins over the command line. The request is made by the browser process, and loads no page. */
async function verifyGateway(context: BrowserContext, page: Page, proxyUrl: string): Promise<void> {
  const session = await context.newCDPSession(page);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  const { resource } = await session.send('Network.loadNetworkResource', {
    frameId: targetInfo.targetId,
    url: `http://${GATEWAY_HOST}/`,
    options: { disableCache: true, includeCredentials: false },
  });
  session.detach().catch(ignore);
  if (resource.headers?.[GATEWAY_HEADER] !== proxyUrl) throw createProxyOverrideError();
}
