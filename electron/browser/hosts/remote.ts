import type { BrowserContext, CDPSession } from 'playwright-core';
import type { Courier } from '#shared/courier';
import { attachBrowser } from '../attach';
import { CALL_MS, ignore, orElse, within } from '../deadline';
import type { BrowserBuild, OpenOptions, ProfileBrowser } from '../profile-browser';
import { userAgentOf } from '../switches';
import { hostFailure } from './failure';
import type { HostTransport, Provider } from './providers';
import { Relay } from './relay';
import { DEAD_PROXY, keepAlone, proveSealed, proveUnblocked, WITHOUT_WEBRTC } from './seal';
import { SocketRelay } from './sockets';

const OPEN_MS = 90_000;

/** Keeps count of what has to be given back to a vendor, also after a crash. */
export interface Rentals {
  taken(id: string): void;
  giveBack(id: string): Promise<void>;
}

/** An empty context, in a browser that nobody else uses, proved to have no network. */
export interface Sealed {
  context: BrowserContext;
  session: CDPSession;
  build: BrowserBuild;
  replayUrl: string | null;
  ended: AbortSignal;
  /** Closes the context and gives the browser back. Never rejects. */
  end(): Promise<void>;
}

/** Throws a `HostFailure`, or the signal's reason, and has then released whatever it took. */
export async function takeSealed(
  provider: Provider,
  transport: HostTransport,
  rentals: Rentals,
  pinned: Partial<Pick<OpenOptions, 'timezone' | 'locale'>>,
  signal: AbortSignal,
): Promise<Sealed> {
  const ended = new AbortController();
  const releases: (() => Promise<unknown>)[] = [];
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => {
    ended.abort();
    return (ending ??= (async () => {
      for (const release of releases.toReversed()) await orElse(release(), CALL_MS, undefined);
    })());
  };
  /** What arrives after the end is released at once. */
  const owned = (release: () => Promise<unknown>): void => {
    if (ended.signal.aborted) release().catch(ignore);
    else releases.push(release);
    ended.signal.throwIfAborted();
  };

  async function take(): Promise<Sealed> {
    const offer = await provider.offer(transport);
    const { rental } = offer;
    if (rental) {
      rentals.taken(rental);
      owned(() => rentals.giveBack(rental));
    }
    const browser = await offer.connect();
    owned(() => browser.close());
    const session = await browser.newBrowserCDPSession();
    // A server that keeps its browser would also keep this session's gate.
    owned(() => session.detach());
    const build = { product: 'Chromium', version: browser.version() };
    const context = await browser.newContext({
      proxy: DEAD_PROXY,
      timezoneId: pinned.timezone,
      locale: pinned.locale,
      userAgent: userAgentOf(build),
      viewport: null,
      acceptDownloads: false,
    });
    owned(() => context.close());
    await keepAlone(session, () => void end());
    await context.addInitScript(WITHOUT_WEBRTC);
    const page = await context.newPage();
    await Promise.all([proveSealed(page), proveUnblocked(page)]);
    const replayUrl = offer.replayUrl ? await orElse(offer.replayUrl(page), CALL_MS, null) : null;
    return { context, session, build, replayUrl, ended: ended.signal, end };
  }

  try {
    return await within(OPEN_MS, 'Opening the browser', [signal], take);
  } catch (error) {
    await end();
    signal.throwIfAborted();
    throw hostFailure(error);
  }
}

export type RemoteOptions = Pick<OpenOptions, 'locale' | 'viewport' | 'scale' | 'cookies' | 'hooks'>;

/** Puts a sealed browser under Belay's control, with the courier as its network. */
export async function attachRemote(
  sealed: Sealed,
  options: RemoteOptions,
  courier: Courier,
  signal: AbortSignal,
): Promise<ProfileBrowser> {
  const { session, ended } = sealed;
  const hooks: RemoteOptions['hooks'] = {
    ...options.hooks,
    gate: (request) => (ended.aborted ? { pass: false } : options.hooks.gate(request)),
  };
  const sockets = new SocketRelay(courier, userAgentOf(sealed.build));
  const means = { session, courier, sockets, hooks, locale: options.locale, ended };
  try {
    return await within(OPEN_MS, 'Opening the browser', [signal], async (attaching) => {
      // First, so that the gate's own patch of WebSocket stands in front of this one.
      await sealed.context.routeWebSocket(/./, (route) => sockets.connect(route));
      return attachBrowser(
        { ...sealed, downloadDir: null, carrier: (parts) => new Relay({ ...means, ...parts }) },
        { ...options, hooks, headed: false },
        attaching,
      );
    });
  } catch (error) {
    await sealed.end();
    signal.throwIfAborted();
    throw hostFailure(error);
  }
}
