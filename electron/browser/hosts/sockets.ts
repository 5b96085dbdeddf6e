import type { WebSocketRoute } from 'playwright-core';
import type { Courier } from '#shared/courier';
import { ignore } from '../deadline';
import type { Tabs } from '../tabs';
import { cookieHeader } from './cookies';

const ABNORMAL_CLOSURE = 1006;
const REMEMBERED = 100;

/** A remote page's WebSockets, opened from this machine. Only one that the gate has passed is connected. */
export class SocketRelay {
  readonly #passed: { url: string; origin: string; tabs: Tabs }[] = [];

  constructor(
    private readonly courier: Courier,
    private readonly userAgent: string,
  ) {}

  expect(url: string, frameUrl: string, tabs: Tabs): void {
    if (this.#passed.push({ url, origin: URL.parse(frameUrl)?.origin ?? 'null', tabs }) > REMEMBERED)
      this.#passed.shift();
  }

  /** The page sees its socket open when this resolves. */
  async connect(route: WebSocketRoute): Promise<void> {
    const close = (code: number, reason?: string): void => void route.close({ code, reason }).catch(ignore);
    const index = this.#passed.findLastIndex(({ url }) => url === route.url());
    const [passed] = index < 0 ? [] : this.#passed.splice(index, 1);
    if (!passed) return close(ABNORMAL_CLOSURE);
    const { url, origin, tabs } = passed;
    try {
      const cookie = await cookieHeader(
        tabs,
        url.replace(/^ws/, 'http'),
        origin,
        ({ sameSite }) => sameSite === 'None',
      );
      const headers = { origin, 'user-agent': this.userAgent, ...cookie };
      const line = await this.courier.openSocket(url, route.protocols(), headers, {
        message: (data) => route.send(typeof data === 'string' ? data : Buffer.from(data)),
        closed: close,
      });
      route.onMessage((data) => line.send(data));
      route.onClose((code, reason) => {
        line.close();
        close(code ?? 1000, reason);
      });
    } catch {
      close(ABNORMAL_CLOSURE);
    }
  }
}
