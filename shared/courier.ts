export interface Errand {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: Uint8Array | null;
  /** A read, which may be tried again when a kept connection turns out to be dead. */
  repeatable: boolean;
}

export interface Reply {
  status: number;
  phrase: string;
  headers: { name: string; value: string }[];
  /** The decoded body. */
  read(): Promise<Uint8Array>;
}

export interface SocketListener {
  message(data: string | Uint8Array): void;
  closed(code: number, reason: string): void;
}

/** Sends the requests of a browser that has no network of its own. It follows no redirect and keeps no cookie. */
export interface Courier {
  send(errand: Errand, signal: AbortSignal): Promise<Reply>;
  /** The socket ends with the gateway at the latest. */
  openSocket(
    url: string,
    protocols: string[],
    headers: Record<string, string>,
    listener: SocketListener,
  ): Promise<{ send(data: string | Uint8Array): void; close(): void }>;
}
