import type { CDPSession } from 'playwright-core';
import type { Courier, Errand, Reply } from '#shared/courier';
import type { RequestFacts } from '#shared/request';
import { buildResponseFacts } from '../cdp/response-facts';
import { within } from '../deadline';
import type { Journal } from '../journal';
import type { BrowserHooks } from '../profile-browser';
import type { Carrier, Diversion } from '../request-gate';
import type { Tabs } from '../tabs';
import { cookieHeader } from './cookies';
import type { SocketRelay } from './sockets';

const REQUEST_MS = 10 * 60_000;

interface Means {
  session: CDPSession;
  courier: Courier;
  sockets: SocketRelay;
  hooks: Pick<BrowserHooks, 'credentials'>;
  locale: string;
  ended: AbortSignal;
  tabs: Tabs;
  journal: Journal;
}

/** A remote browser's only way out: each request that the gate passes is sent from this machine, and answered from here. */
export class Relay implements Carrier {
  /** Basic authentication by origin, as the browser would remember it. */
  readonly #logins = new Map<string, { authorization: string }>();

  constructor(private readonly means: Means) {}

  socketPassed(url: string, frameUrl: string): void {
    this.means.sockets.expect(url, frameUrl, this.means.tabs);
  }

  async carry(...[request, { onOutcome: report, withdrawn }, diversion]: Parameters<Carrier['carry']>): Promise<void> {
    const { id: requestId, method, url, body } = request;
    let left = false;
    try {
      await within(REQUEST_MS, 'The request', [this.means.ended, withdrawn ?? this.means.ended], async (signal) => {
        if (body === 'unreadable') throw this.#refusal(url, 'send a file or a stream to');
        if (method === 'GET' && request.headers.accept === 'text/event-stream')
          throw this.#refusal(url, 'follow an event stream from');
        const headers = {
          'accept-language': this.means.locale,
          ...(report ? await this.#atRelease(request) : request.headers),
        };
        signal.throwIfAborted();
        left = true;
        const reply = await this.#send({ method, url, headers, body, repeatable: !report }, signal);
        let received: Promise<Uint8Array> | undefined;
        const read = (): Promise<Uint8Array> => (received ??= reply.read());
        const readText = async (): Promise<string> => Buffer.from(await read()).toString();
        report?.({
          outcome: 'answered',
          ...(await buildResponseFacts(request, reply.status, reply.headers, readText)),
        });
        await this.#answer(request, { ...reply, read }, diversion);
      });
    } catch {
      report?.(left ? { outcome: 'unknown', error: 'The connection ended without a reply' } : { outcome: 'not_sent' });
      // Any other reason shows an error page, whose reload would post the form again.
      await this.means.session.send('Fetch.failRequest', {
        requestId,
        errorReason: report ? 'Aborted' : 'ConnectionFailed',
      });
    }
  }

  /** A read that is asked for a login is tried once more, with the stored one. */
  async #send(errand: Errand, signal: AbortSignal): Promise<Reply> {
    const { courier, hooks } = this.means;
    const { origin } = new URL(errand.url);
    const reply = await courier.send(
      { ...errand, headers: { ...this.#logins.get(origin), ...errand.headers } },
      signal,
    );
    const asks = reply.headers.some(({ name, value }) => name === 'www-authenticate' && /^basic\b/i.test(value));
    if (reply.status !== 401 || !asks || !errand.repeatable || this.#logins.has(origin)) return reply;
    const login = await hooks.credentials(errand.url);
    if (!login) return reply;
    await reply.read();
    const authorization = `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
    this.#logins.set(origin, { authorization });
    return this.#send(errand, signal);
  }

  #refusal(url: string, what: string): Error {
    const notice = `A remote browser cannot ${what} ${new URL(url).host}.`;
    this.means.journal.notice(notice);
    return new Error(notice);
  }

  /** A write goes only if its page still waits for it, and with the cookies that were just verified, not those of its hold. */
  async #atRelease({ id: requestId, url, headers }: RequestFacts): Promise<RequestFacts['headers']> {
    const { cookie, ...others } = headers;
    // Across sites, only the browser knows which cookies may go.
    const chosen = new Set(cookie?.split('; ').map((pair) => pair.split('=')[0]));
    const [current, waiting] = await Promise.all([
      cookieHeader(this.means.tabs, url, headers.origin ?? headers.referer ?? '', ({ name }) => chosen.has(name)),
      this.means.session.send('Fetch.getResponseBody', { requestId }).then(
        () => true,
        (error: unknown) => !/Invalid InterceptionId|closed/.test(String(error)),
      ),
    ]);
    if (!waiting) throw new Error('The page gave the request up.');
    return cookie === undefined ? headers : { ...others, ...current };
  }

  async #answer({ id: requestId, url }: RequestFacts, reply: Reply, diversion: Diversion | undefined): Promise<void> {
    const { status, headers } = reply;
    const body = Buffer.from(await reply.read());
    const redirects = status >= 300 && status < 400 && headers.some(({ name }) => name === 'location');
    const probed = !redirects && diversion && 'read' in diversion;
    if (probed) diversion.read({ url, status, body: body.toString() });
    // A probe's answer is never shown, but the cookies that came with it count.
    await this.means.session.send('Fetch.fulfillRequest', {
      requestId,
      responseCode: probed ? 204 : status,
      responsePhrase: reply.phrase || 'Unknown',
      responseHeaders: probed ? headers.filter(({ name }) => name === 'set-cookie') : headers,
      body: probed ? '' : body.toString('base64'),
    });
  }
}
