import type { CDPSession } from 'playwright-core';
import { GATEWAY_HOST } from '#shared/gateway-host';
import type { Cookie } from '#shared/sign-in-state';
import { ignore } from './deadline';
import type { OpenOptions } from './profile-browser';

/** A cookie that a script or a worker sets raises no event. */
const POLL_MS = 250;

export class CookieJar {
  #browserContextId: string | undefined;
  #known: string | undefined;
  #poll: NodeJS.Timeout | undefined;
  #checking = false;

  constructor(
    private readonly session: CDPSession,
    private readonly changed: () => void,
  ) {}

  async start(
    browserContextId: string | undefined,
    { cookies, getExtraCookies }: Pick<OpenOptions, 'cookies' | 'getExtraCookies'>,
  ): Promise<void> {
    this.#browserContextId = browserContextId;
    if (cookies) {
      await this.session.send('Storage.clearCookies', { browserContextId });
      await this.#setAccepted(cookies);
    }
    if (getExtraCookies) await this.#setAccepted(getExtraCookies(await this.#readAll()));
    this.#known = JSON.stringify(await this.read());
    this.#poll = setInterval(this.check, POLL_MS).unref();
  }

  /** Returns the cookies of sites, without Belay's own. */
  async read(): Promise<Cookie[]> {
    return (await this.#readAll()).filter(({ domain }) => domain !== GATEWAY_HOST);
  }

  readonly check = (): void => {
    if (this.#checking || !this.#poll) return;
    this.#checking = true;
    this.read()
      .then((cookies) => {
        const before = this.#known;
        this.#known = JSON.stringify(cookies);
        if (this.#poll && this.#known !== before) this.changed();
      })
      .finally(() => (this.#checking = false))
      .catch(ignore);
  };

  stop(): void {
    clearInterval(this.#poll);
    this.#poll = undefined;
  }

  async #readAll(): Promise<Cookie[]> {
    const { cookies } = await this.session.send('Storage.getCookies', { browserContextId: this.#browserContextId });
    return (
      cookies
        // These belong to a sandboxed frame and end with it. Set again, they would lose their partition.
        .filter((cookie) => !cookie.partitionKeyOpaque)
        .map(({ session, expires, size: _size, partitionKeyOpaque: _isOpaque, ...attributes }) => ({
          ...attributes,
          expires: session ? -1 : expires,
        }))
    );
  }

  /** One cookie that this build refuses must not cost the others. */
  async #setAccepted(cookies: Cookie[]): Promise<void> {
    await this.#set(cookies).catch(() => Promise.allSettled(cookies.map((cookie) => this.#set([cookie]))));
  }

  async #set(cookies: Cookie[]): Promise<void> {
    await this.session.send('Storage.setCookies', {
      browserContextId: this.#browserContextId,
      cookies: cookies.map(({ expires, ...cookie }) => (expires < 0 ? cookie : { ...cookie, expires })),
    });
  }
}
