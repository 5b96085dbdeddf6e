import { createRequire } from 'node:module';
import { unescape } from 'node:querystring';
import type { Browser, Page } from 'playwright-core';
import { z } from 'zod';
import type { HostConfig } from '#shared/hosts';
import { validate } from '#shared/validate';

const CONNECT_MS = 60_000;
const API_MS = 20_000;
const LONGEST_SESSION_SECONDS = 21_600;

/** Belay's own connections to a host, which use the proxy and certificates of the machine and not those of a profile. */
export interface HostTransport {
  fetch: typeof fetch;
  /** Calls `connect` with a URL that leads to the WebSocket at `url`. */
  connectWebSocket(url: string, connect: (url: string) => Promise<Browser>): Promise<Browser>;
}

/** One browser that a server or a vendor is ready to hand over. */
export interface Offer {
  /** The vendor's id for it, if it has to be given back. */
  rental?: string;
  connect(): Promise<Browser>;
  replayUrl?(page: Page): Promise<string>;
}

/** One server of a host, or a vendor's account. */
export interface Provider {
  /** Safe to show: no path, query or login. */
  label: string;
  offer(transport: HostTransport): Promise<Offer>;
  giveBack?(rental: string, transport: HostTransport): Promise<void>;
}

type ConfigOf<Kind> = Extract<HostConfig, { kind: Kind }>;

const labelOf = (url: string): string => new URL(url).host;

type Protocol = 'connect' | 'connectOverCDP';

const CdpVersion = z.object({ webSocketDebuggerUrl: z.url({ protocol: /^wss?$/ }) });

/** Asks an HTTP CDP endpoint for its WebSocket URL. Playwright would, but without the transport. */
async function getWebSocketUrl(endpointUrl: string, transport: HostTransport): Promise<string> {
  const url = new URL(endpointUrl);
  if (url.protocol.startsWith('ws')) return endpointUrl;
  const login = url.username + url.password && `${unescape(url.username)}:${unescape(url.password)}`;
  const headers = login ? { authorization: `Basic ${Buffer.from(login).toString('base64')}` } : undefined;
  const versionUrl = `${url.origin}${url.pathname.replace(/\/$/, '')}/json/version/${url.search}`;
  const response = await transport.fetch(versionUrl, { headers, signal: AbortSignal.timeout(API_MS) });
  if (!response.ok)
    throw Object.assign(new Error(`${response.status} from the endpoint`), { headers: response.headers });
  return CdpVersion.parse(await response.json()).webSocketDebuggerUrl;
}

async function connect(protocol: Protocol, endpointUrl: string, transport: HostTransport): Promise<Browser> {
  const { chromium } = await import('playwright-core');
  const options = { timeout: CONNECT_MS };
  return transport.connectWebSocket(await getWebSocketUrl(endpointUrl, transport), (url) =>
    protocol === 'connect' ? chromium.connect(url, options) : chromium.connectOverCDP(url, options),
  );
}

function endpoint(protocol: Protocol, url: string): Provider {
  return {
    label: labelOf(url),
    offer: (transport) => Promise.resolve({ connect: () => connect(protocol, url, transport) }),
  };
}

function browserbase({ key, project: projectId, base_url }: ConfigOf<'browserbase'>): Provider {
  const client = async ({ fetch }: HostTransport) => {
    const { Browserbase } = await import('@browserbasehq/sdk');
    return new Browserbase({ apiKey: key, baseURL: base_url, timeout: API_MS, fetch });
  };
  return {
    label: labelOf(base_url),
    async offer(transport) {
      const { id, connectUrl } = await (
        await client(transport)
      ).sessions.create(
        {
          projectId,
          keepAlive: false,
          api_timeout: LONGEST_SESSION_SECONDS,
          // The vendor's log would hold every cookie.
          browserSettings: { solveCaptchas: false, logSession: false, recordSession: true },
        },
        // A second try could rent a second browser, whose id would never be known.
        { maxRetries: 0 },
      );
      return {
        rental: id,
        connect: () => connect('connectOverCDP', connectUrl, transport),
        replayUrl: () => Promise.resolve(`https://www.browserbase.com/sessions/${encodeURIComponent(id)}`),
      };
    },
    async giveBack(id, transport) {
      const { sessions } = await client(transport);
      try {
        await sessions.update(id, { status: 'REQUEST_RELEASE', projectId });
      } catch (error) {
        if ((error as { status?: number }).status === 404) return;
        const { status } = await sessions.retrieve(id);
        if (status === 'RUNNING' || status === 'PENDING') throw error;
      }
    },
  };
}

const TestDetails = z.object({ data: z.object({ test_id: z.string() }) });

/** Its session lasts as long as the connection, so there is nothing to give back. */
function testMu({ username, key, tunnel, base_url }: ConfigOf<'testmu'>): Provider {
  const options = {
    user: username,
    accessKey: key,
    platform: 'Windows 11',
    build: 'Belay',
    name: 'Belay',
    video: true,
    console: false,
    network: false,
    tunnel: tunnel !== false,
    ...(typeof tunnel === 'string' && { tunnelName: tunnel }),
    playwrightClientVersion: (createRequire(import.meta.url)('playwright-core/package.json') as { version: string })
      .version,
  };
  const capabilities = JSON.stringify({ browserName: 'Chrome', browserVersion: 'latest', 'LT:Options': options });
  const url = new URL(`/playwright?capabilities=${encodeURIComponent(capabilities)}`, base_url).href;
  async function replayUrl(page: Page): Promise<string> {
    // The grid answers this call in the page's place.
    const details: unknown = await page.evaluate(() => {}, 'lambdatest_action: {"action": "getTestDetails"}');
    const { data } = validate(TestDetails, JSON.parse(String(details)));
    return `https://automation.lambdatest.com/test?testID=${encodeURIComponent(data.test_id)}`;
  }
  return {
    label: labelOf(url),
    offer: (transport) => Promise.resolve({ connect: () => connect('connect', url, transport), replayUrl }),
  };
}

export function providersOf(config: HostConfig): Provider[] {
  if (config.kind === 'browserbase') return [browserbase(config)];
  if (config.kind === 'testmu') return [testMu(config)];
  return [...new Set(config.endpoints)].map((url) =>
    endpoint(config.kind === 'cdp' ? 'connectOverCDP' : 'connect', url),
  );
}
