import { mkdtempSync, rmSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { vi } from 'vitest';
import type { Action } from '#shared/action';
import type { RequestFacts, RequestOutcome } from '#shared/request';
import { findBrowser } from '../../electron/browser/discover';
import { openLocalBrowser } from '../../electron/browser/launch';
import type { BrowserHooks, Download, OpenOptions, Verdict } from '../../electron/browser/profile-browser';
import { startPracticeProxy } from '../../electron/practice/proxy';
import { testCertificate } from './certificates';

export const signal = new AbortController().signal;

export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 30_000, interval: 20 });
}

type Route = string | ((response: http.ServerResponse, request: http.IncomingMessage) => unknown);

/** One loopback server behind every `.test` name, over HTTP and HTTPS, and the proxy that leads to it. */
export async function startSite() {
  const routes = new Map<string, Route>();
  const hits: { method: string; host: string; path: string; body: Buffer; headers: http.IncomingHttpHeaders }[] = [];
  const handle: http.RequestListener = (request, response) => {
    const { method = '', url = '', headers } = request;
    const path = url.split('?')[0]!;
    buffer(request).then(
      (body) => {
        hits.push({ method, host: headers.host ?? '', path, body, headers });
        const route = routes.get(path) ?? 'ok';
        response.setHeader('content-type', 'text/html; charset=utf-8');
        return typeof route === 'string' ? response.end(route) : route(response, request);
      },
      () => {},
    );
  };
  const tls = testCertificate(['shop.test', 'other.test']);
  const servers = [http.createServer(handle), https.createServer(tls, handle)];
  await Promise.all(servers.map((server) => new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))));
  const [port, securePort] = servers.map((server) => (server.address() as AddressInfo).port) as [number, number];
  const proxy = await startPracticeProxy({
    protocol: 'http',
    country: 'US',
    ip: '192.0.2.1',
    resolve: (host, asked) =>
      /^(shop|other|third)\.test$/.test(host) || asked === port ? (asked === 443 ? securePort : port) : null,
  });
  let pages = 0;
  return {
    routes,
    hits,
    proxy,
    port,
    server: servers[0]!,
    certificate: tls.cert,
    hitsOn: (path: string) => hits.filter((hit) => hit.path === path),
    /** Serves the HTML at a new address. */
    page(html: string, origin = 'http://shop.test') {
      const path = `/page-${++pages}`;
      routes.set(
        path,
        `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin:0">${html}`,
      );
      return origin + path;
    },
    async close() {
      await proxy.close();
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
export type Site = Awaited<ReturnType<typeof startSite>>;

export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), 'belay-browser-'));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}

const defaults = () => ({
  gate: ((): Verdict => ({ pass: true })) as BrowserHooks['gate'],
  login: null as { username: string; password: string } | null,
  downloadLimit: null as number | null,
  secrets: [] as string[],
  asked: [] as RequestFacts[],
  downloads: [] as Download[],
  cookieChanges: 0,
  promptChanges: 0,
  deaths: 0,
});

/** A real browser on the site's proxy. Tests steer its hooks, and read what they were told, through `state`. */
export async function openBrowser(site: Site, options: Partial<OpenOptions> = {}) {
  const folder = options.userDataDir ? null : temporaryFolder();
  const state = defaults();
  const browser = await openLocalBrowser(
    {
      userDataDir: folder?.path ?? '',
      executable: (await findBrowser(process.env.BELAY_BROWSER ?? null)).executable,
      proxyUrl: site.proxy.url,
      timezone: 'America/New_York',
      locale: 'en-US',
      viewport: { width: 800, height: 600 },
      scale: 1,
      headed: false,
      cookies: null,
      certificates: [site.certificate],
      hooks: {
        gate: (request) => (state.asked.push(request), state.gate(request)),
        credentials: () => Promise.resolve(state.login),
        downloadLimit: () => state.downloadLimit,
        downloaded: (download) => void state.downloads.push(download),
        secrets: () => state.secrets,
        cookiesChanged: () => state.cookieChanges++,
        promptChanged: () => state.promptChanges++,
        died: () => state.deaths++,
      },
      ...options,
    },
    signal,
  );

  const start = async (action: Action) => browser.perform(action, await browser.inspect(action, signal), signal);
  const look = (...selectors: string[]) => browser.observe(selectors, signal);
  async function act(action: Action) {
    await start(action);
    const { capped } = await browser.settle(signal);
    const view = await look('#out');
    return { ...view, capped, out: view.texts['#out'] };
  }

  /** Holds the requests for a path until the test answers, and records how they ended. */
  function hold(path: string) {
    const verdict = Promise.withResolvers<boolean>();
    const held = { requests: [] as RequestFacts[], outcomes: [] as RequestOutcome[], answer: verdict.resolve };
    state.gate = (request) => {
      if (new URL(request.url).pathname !== path) return { pass: true };
      held.requests.push(request);
      return verdict.promise.then((pass) => ({ pass, onOutcome: (outcome) => held.outcomes.push(outcome) }));
    };
    return held;
  }

  return {
    browser,
    state,
    start,
    act,
    look,
    hold,
    show: (html: string, origin?: string) => act({ kind: 'navigate', url: site.page(html, origin) }),
    click: (x = 20, y = 20) => act({ kind: 'click', target: { x, y } }),
    async reset() {
      await browser.releaseHolds();
      Object.assign(state, defaults());
      site.hits.length = 0;
    },
    async [Symbol.asyncDispose]() {
      await browser.close();
      folder?.[Symbol.dispose]();
    },
  };
}
export type Driver = Awaited<ReturnType<typeof openBrowser>>;

/** Inline style that puts an element at a known place. */
export const at = (x = 0, y = 0, width = 200, height = 40) =>
  `style="position:absolute;box-sizing:border-box;border:0;margin:0;left:${x}px;top:${y}px;width:${width}px;height:${height}px"`;

export const OUT = `<p id="out" ${at(0, 500, 800)}>-</p>`;

/** A button at the top left that runs a script, and a line for its result. */
export const button = (script: string) =>
  `<button id="go" ${at()}>Go</button>${OUT}<script>go.onclick = async (event) => { ${script} }</script>`;
