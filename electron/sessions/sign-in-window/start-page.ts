import { randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { GATEWAY_HOST } from '#shared/gateway-host';
import type { Profile } from '#shared/profile';
import { canonicalZone } from '../connection-checks';
import { SENTINEL_COOKIE } from './handover';
import { START_PAGE_HTML } from './start-page-html';

/** A reload of the start page reconnects within this time. */
const RECONNECT_TIMEOUT_MS = 3000;

const PageReport = z.object({ timezone: z.string(), locale: z.string(), hasUdpCandidate: z.boolean() });

export interface StartPageOptions {
  profile: Pick<Profile, 'id' | 'timezone' | 'locale'>;
  accountLabel: string | undefined;
  /** Opens in a second tab once the window is verified. */
  siteUrl: string | undefined;
  platform: NodeJS.Platform;
  onFinish(): void;
}

/** Returns why a window may not be used for `profile`, or null. */
function findProblem(
  profile: StartPageOptions['profile'],
  { timezone, locale, hasUdpCandidate }: z.infer<typeof PageReport>,
  cookieHeader: string,
): string | null {
  if (!cookieHeader.includes(`${SENTINEL_COOKIE.name}=`))
    return 'The window did not load the profile’s cookies. A policy of the browser may clear them or choose another directory.';
  if (hasUdpCandidate) return 'WebRTC could go around the proxy in this window, as the WebRtcIPHandling policy allows.';
  if (canonicalZone(timezone) !== canonicalZone(profile.timezone) || locale !== profile.locale)
    return `Pages see ${timezone} · ${locale}, not ${profile.timezone} · ${profile.locale}. Where the browser takes these from the system, as on Windows, change them there first.`;
  return null;
}

/**
 * Serves the tabs that a sign-in window starts with. With no debugger, their requests are the only evidence that the window
 * uses the gateway, the profile's cookies, its timezone and its language.
 */
export class StartPage {
  /** Sites in the window can reach the gateway's host too, but do not know this path. */
  readonly #baseUrl = `http://${GATEWAY_HOST}/${randomUUID()}/`;
  readonly #result = Promise.withResolvers<string | null>();
  /** On macOS the process outlives its last window, so the start tab stands for the window. */
  readonly #endsWithTab: boolean;
  #connectionCount = 0;
  #reconnectTimer: NodeJS.Timeout | undefined;
  hasBeenRequested = false;
  isVerified = false;

  constructor(private readonly options: StartPageOptions) {
    this.#endsWithTab = options.platform === 'darwin';
  }

  get urls(): string[] {
    return [this.#baseUrl, ...(this.options.siteUrl ? [`${this.#baseUrl}site`] : [])];
  }

  /** Resolves with what is wrong with the window, or null. */
  get problem(): Promise<string | null> {
    return this.#result.promise;
  }

  readonly serve: RequestListener = (request, response) => {
    this.#respond(request, response.setHeader('cache-control', 'no-store')).catch(() => response.destroy());
  };

  async #respond(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { profile, siteUrl } = this.options;
    const { method, url = '', headers } = request;
    switch (url.startsWith(this.#baseUrl) && `${method} /${url.slice(this.#baseUrl.length)}`) {
      case 'GET /':
        this.hasBeenRequested = true;
        return response.setHeader('content-type', 'text/html').end(START_PAGE_HTML);
      case 'POST /report':
        this.#result.resolve(findProblem(profile, PageReport.parse(await json(request)), headers.cookie ?? ''));
        this.isVerified = (await this.problem) === null;
        return this.isVerified ? response.end(JSON.stringify(this.#getTexts())) : response.destroy();
      case 'GET /site':
        if ((await this.problem) !== null || !siteUrl) return response.destroy();
        return response.writeHead(302, { location: new URL(siteUrl).href }).end();
      case 'GET /presence':
        return this.#trackPresence(response);
      case 'POST /finish':
        response.end();
        return this.options.onFinish();
      default:
        return response.writeHead(404).end();
    }
  }

  #trackPresence(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    this.#connectionCount++;
    clearTimeout(this.#reconnectTimer);
    response.on('close', () => {
      if (--this.#connectionCount > 0 || !this.#endsWithTab) return;
      this.#reconnectTimer = setTimeout(() => this.options.onFinish(), RECONNECT_TIMEOUT_MS).unref();
    });
  }

  #getTexts(): { heading: string; instructions: string } {
    const { profile, accountLabel, siteUrl } = this.options;
    const start = siteUrl ? `Sign in to ${new URL(siteUrl).host} in the next tab.` : 'Open a new tab to sign in.';
    const end = this.#endsWithTab
      ? 'Keep this tab open meanwhile: closing it or its window finishes, as the button does.'
      : 'Then close the window, or use the button.';
    return {
      heading: accountLabel ? `Sign in as ${accountLabel}` : `Sign in to ${profile.id}`,
      instructions: `${start} ${end} Belay then adopts the sign-in and verifies the account.`,
    };
  }
}
