import type { PageAnswer } from '../signals';
import { ask } from './host';
import { recordRequest } from './request-origins';
import { expectReply, getInputCount, runUnprompted } from './timers';

const Native = WebSocket;
const EVENTS = ['open', 'message', 'error', 'close'] as const;
const HEARTBEAT = /^\d?$|^\W*(\w+\W+){0,4}(ping|pong|heartbeat|keep-?alive)(\W+\d*){0,6}$/i;
const HEARTBEAT_LENGTH = 100;
/** For this long after such a message, what the server sends may be its reply. */
const REPLY_WINDOW_MS = 30_000;
const STALL_MS = 500;
const MAX_SHOWN_BYTES = 1_000_000;
const ABNORMAL_CLOSURE = 1006;

type Message = Parameters<WebSocket['send']>[0];

function report({ id }: PageAnswer, sent: boolean): void {
  if (id !== undefined) void ask({ kind: 'sent', id, sent });
}

async function base64Of(message: Blob): Promise<string | null> {
  if (message.size > MAX_SHOWN_BYTES) return null;
  return btoa(Array.from(new Uint8Array(await message.arrayBuffer()), (byte) => String.fromCodePoint(byte)).join(''));
}

/** The browser's request interception does not see sockets, so this one asks before it connects or sends. */
class GatedSocket extends EventTarget {
  readonly url: string;
  #socket: WebSocket | undefined;
  #abandoned = false;
  #binaryType: BinaryType = 'blob';
  #queue = Promise.resolve();
  #queued = 0;
  #lastProgressAt = 0;
  /** When the page last sent a message that an input may be behind. */
  #lastPromptedAt = -Infinity;

  constructor(address: string | URL, protocols?: string | string[]) {
    super();
    const url = URL.parse(String(address), document.baseURI)?.href.replace(/^http/, 'ws');
    if (!url?.match(/^wss?:/)) throw new DOMException(`The URL '${String(address)}' is invalid.`, 'SyntaxError');
    this.url = url;
    for (const type of EVENTS) {
      this.addEventListener(type, (event) => {
        const handler: unknown = Reflect.get(this, `on${type}`);
        if (typeof handler === 'function') Reflect.apply(handler, this, [event]);
      });
    }
    // A socket that opens after an input may be there to carry it.
    if (getInputCount() > 0) this.#lastPromptedAt = performance.now();
    expectReply(this);
    void ask({ kind: 'socket', url })
      .then((answer) => {
        const connects = answer.pass && !this.#abandoned;
        report(answer, connects);
        return connects ? this.#connect(protocols) : this.#abandon();
      })
      .catch(() => this.#abandon());
  }

  get readyState(): number {
    return this.#socket?.readyState ?? (this.#abandoned ? Native.CLOSED : Native.CONNECTING);
  }

  get bufferedAmount(): number {
    return this.#socket?.bufferedAmount ?? 0;
  }

  get protocol(): string {
    return this.#socket?.protocol ?? '';
  }

  get extensions(): string {
    return this.#socket?.extensions ?? '';
  }

  get binaryType(): BinaryType {
    return this.#binaryType;
  }

  set binaryType(type: BinaryType) {
    this.#binaryType = type;
    if (this.#socket) this.#socket.binaryType = type;
  }

  send(data: Message): void {
    const socket = this.#socket;
    if (this.readyState === Native.CONNECTING)
      throw new DOMException('Still in CONNECTING state.', 'InvalidStateError');
    if (!socket) return;
    // A heartbeat that waited behind a held message would cost the page its connection.
    if (typeof data === 'string' && data.length <= HEARTBEAT_LENGTH && HEARTBEAT.test(data)) return socket.send(data);

    const isFromTimer = recordRequest('SEND', this.url, data);
    if (!isFromTimer && getInputCount() > 0) this.#lastPromptedAt = performance.now();
    const bytes = new Blob([data as BlobPart]);
    const copy = typeof data === 'string' ? data : bytes;
    const sendIfPassed = async (): Promise<void> => {
      const answer = await ask({ kind: 'message', url: this.url, body: await base64Of(bytes) });
      const sends = answer.pass && socket.readyState === Native.OPEN;
      if (sends) {
        socket.send(copy);
        expectReply(this);
      }
      report(answer, sends);
    };
    // A timer's message may be the site's own kind of heartbeat, so it does not wait behind one that is held.
    const isQueueStalled = this.#queued > 0 && performance.now() - this.#lastProgressAt > STALL_MS;
    if (isFromTimer && isQueueStalled) sendIfPassed().catch(reportError);
    else this.#enqueue(sendIfPassed);
    expectReply(this);
  }

  close(code?: number, reason?: string): void {
    const socket = this.#socket;
    if (!socket) this.#abandon();
    else if (this.#queued === 0) socket.close(code, reason);
    else this.#enqueue(() => socket.close(code, reason));
  }

  #enqueue(step: () => void | Promise<void>): void {
    if (this.#queued++ === 0) this.#lastProgressAt = performance.now();
    this.#queue = this.#queue
      .then(step)
      .catch(reportError)
      .finally(() => {
        this.#queued--;
        this.#lastProgressAt = performance.now();
      });
  }

  #connect(protocols: string | string[] | undefined): void {
    const socket = new Native(this.url, protocols);
    socket.binaryType = this.#binaryType;
    this.#socket = socket;
    socket.addEventListener('open', () => this.#dispatchFromServer(new Event('open')));
    socket.addEventListener('error', () => this.dispatchEvent(new Event('error')));
    socket.addEventListener('close', (event) => this.dispatchEvent(new CloseEvent('close', event)));
    socket.addEventListener('message', ({ data, origin }: MessageEvent<unknown>) =>
      this.#dispatchFromServer(new MessageEvent('message', { data, origin })),
    );
  }

  #dispatchFromServer(event: Event): void {
    const dispatch = (): void => void this.dispatchEvent(event);
    if (performance.now() - this.#lastPromptedAt < REPLY_WINDOW_MS) dispatch();
    else runUnprompted(dispatch);
  }

  #abandon(): void {
    if (this.#abandoned) return;
    this.#abandoned = true;
    queueMicrotask(() => {
      this.dispatchEvent(new Event('error'));
      this.dispatchEvent(new CloseEvent('close', { code: ABNORMAL_CLOSURE }));
    });
  }
}

export function gateSockets(): void {
  const { CONNECTING, OPEN, CLOSING, CLOSED } = Native;
  const states = { CONNECTING, OPEN, CLOSING, CLOSED };
  Object.assign(GatedSocket, states);
  Object.assign(GatedSocket.prototype, states, Object.fromEntries(EVENTS.map((type) => [`on${type}`, null])));
  Object.defineProperty(GatedSocket, 'name', { value: 'WebSocket' });
  Object.defineProperty(GatedSocket.prototype, Symbol.toStringTag, { value: 'WebSocket' });
  Reflect.set(globalThis, 'WebSocket', GatedSocket);
  // Pages that know this newer interface fall back to the one above.
  Reflect.deleteProperty(globalThis, 'WebSocketStream');
}
