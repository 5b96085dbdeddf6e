// Type imports only: a command must start without loading the schemas.
import { BelayError, type ErrorCode } from '../errors';
import type { InputOf, MethodName, OutputOf, TopicName } from './index';

export interface Progress {
  done: number;
  total: number;
}

export type ClientMessage =
  | { verb: 'call' | 'subscribe'; id: number; name: string; input: unknown }
  | { verb: 'cancel' | 'unsubscribe'; id: number };

export type OwnerMessage =
  | { id: number; kind: 'result' | 'data'; value?: unknown }
  | { id: number; kind: 'progress'; value: Progress }
  | { id: number; kind: 'error'; code: ErrorCode; message: string };

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Api {
  call<Name extends MethodName>(name: Name, input: InputOf<Name>, options?: CallOptions): Promise<OutputOf<Name>>;
  /** Returns the function that unsubscribes. */
  subscribe<Name extends TopicName>(
    name: Name,
    input: InputOf<Name>,
    listener: (data: OutputOf<Name>) => void,
    onError?: (error: BelayError) => void,
  ): () => void;
}

export interface ApiClient extends Api {
  receive(message: OwnerMessage): void;
  /** Fails everything that is waiting, and every later call. */
  disconnect(reason: string): void;
}

interface Waiter {
  deliver(value: unknown): void;
  fail(error: BelayError): void;
  onProgress?: (progress: Progress) => void;
}

/** The client's half of the protocol, over any transport that carries messages in order. */
export function createApiClient(send: (message: ClientMessage) => void): ApiClient {
  const waiters = new Map<number, Waiter>();
  let lastId = 0;
  let lost: BelayError | undefined;

  function open(verb: 'call' | 'subscribe', name: string, input: unknown, waiter: Waiter): number {
    const id = ++lastId;
    if (lost) waiter.fail(lost);
    else {
      waiters.set(id, waiter);
      send({ verb, id, name, input });
    }
    return id;
  }

  return {
    call(name, input, { signal, onProgress } = {}) {
      const { promise, resolve, reject } = Promise.withResolvers<OutputOf<typeof name>>();
      if (signal?.aborted) return Promise.reject(new BelayError('cancelled', 'Cancelled.'));
      const id = open('call', name, input, { deliver: resolve, fail: reject, onProgress });
      const cancel = (): void => send({ verb: 'cancel', id });
      signal?.addEventListener('abort', cancel);
      return promise.finally(() => signal?.removeEventListener('abort', cancel));
    },
    subscribe(name, input, listener, onError = () => {}) {
      const id = open('subscribe', name, input, { deliver: listener, fail: onError });
      return () => {
        if (waiters.delete(id)) send({ verb: 'unsubscribe', id });
      };
    },
    receive(message) {
      const waiter = waiters.get(message.id);
      if (message.kind === 'result' || message.kind === 'error') waiters.delete(message.id);
      if (message.kind === 'error') waiter?.fail(new BelayError(message.code, message.message));
      else if (message.kind === 'progress') waiter?.onProgress?.(message.value);
      else waiter?.deliver(message.value);
    },
    disconnect(reason) {
      lost = new BelayError('failed', reason);
      for (const waiter of waiters.values()) waiter.fail(lost);
      waiters.clear();
    },
  };
}
