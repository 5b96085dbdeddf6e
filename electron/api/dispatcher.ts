import { z } from 'zod';
import { methods, topics, type MethodName, type OutputOf, type ParsedInputOf, type TopicName } from '#shared/api/index';
import { createApiClient, type Api, type OwnerMessage, type Progress } from '#shared/api/client';
import type { Method } from '#shared/api/method';
import type { Client } from '#shared/client';
import { BelayError } from '#shared/errors';
import { validate } from '#shared/validate';
import { BrowserError } from '../browser/profile-browser';
import { logError, redactSecrets, registerEnvironmentSecrets } from '../logging/log';
import { isProgrammingError } from '../logging/programming-error';
import { explainStorageError } from '../store/database';

export interface CallContext {
  client: Client;
  /** Aborts when the call is cancelled, the subscription ends or the client goes. */
  signal: AbortSignal;
  progress: (progress: Progress) => void;
}

export type Handlers = {
  [Name in MethodName]?: (input: ParsedInputOf<Name>, context: CallContext) => OutputOf<Name> | Promise<OutputOf<Name>>;
} & {
  [Name in TopicName]?: (
    input: ParsedInputOf<Name>,
    context: CallContext,
    emit: (data: OutputOf<Name>) => void,
  ) => void;
};

export type AnyHandler = (input: unknown, context: CallContext, emit: (data: unknown) => void) => unknown;

const Message = z.discriminatedUnion('verb', [
  z.object({ verb: z.enum(['call', 'subscribe']), id: z.int(), name: z.string().max(100), input: z.unknown() }),
  z.object({ verb: z.enum(['cancel', 'unsubscribe']), id: z.int() }),
]);

const declarations = {
  call: new Map<string, Method>(Object.entries(methods)),
  subscribe: new Map<string, Method>(Object.entries(topics)),
};

function describeInternalError(message: string): string {
  return `Internal error (${redactSecrets(message) ?? 'message withheld'}). The application log has the stack trace: see "belay doctor".`;
}

/** The owner's half of the protocol for one client. Every call passes here: caller, input and output are all checked. */
export function serve(
  handlers: Handlers,
  client: Client,
  send: (message: OwnerMessage) => void,
): (message: unknown) => void {
  registerEnvironmentSecrets(client.environment);
  const open = new Map<number, AbortController>();
  client.closed.addEventListener('abort', () => open.forEach((controller) => controller.abort()));

  async function dispatch(verb: 'call' | 'subscribe', id: number, name: string, input: unknown): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    open.set(id, controller);
    try {
      const declared = declarations[verb].get(name);
      const handler = declared && (handlers[name as keyof Handlers] as AnyHandler | undefined);
      if (!declared || !handler) throw new BelayError('not_found', `Belay has no method "${name}" here.`);
      if (!declared.callers.includes(client.caller))
        throw new BelayError('forbidden', `"${name}" is not open to ${client.caller}.`);
      const context: CallContext = { client, signal, progress: (value) => send({ id, kind: 'progress', value }) };
      const emit = (data: unknown): void => {
        if (!signal.aborted) send({ id, kind: 'data', value: declared.output.parse(data) });
      };
      const result = await handler(validate(declared.input, input), context, emit);
      if (verb === 'subscribe') return;
      send({ id, kind: 'result', value: declared.output.parse(result) });
    } catch (error) {
      const isExpected = signal.aborted || error instanceof BelayError || error instanceof BrowserError;
      if (!isExpected) logError(`The API call "${name}" failed.`, error);
      const { code, message } = signal.aborted ? new BelayError('cancelled', 'Cancelled.') : explainStorageError(error);
      const safeMessage = isProgrammingError(error) && !signal.aborted ? describeInternalError(message) : message;
      send({ id, kind: 'error', code, message: safeMessage });
    }
    open.delete(id);
  }

  return (received) => {
    const message = validate(Message, received, 'Message');
    if ('name' in message) return void dispatch(message.verb, message.id, message.name, message.input);
    open.get(message.id)?.abort();
    open.delete(message.id);
  };
}

/** A client inside the owner's own process. */
export function connectInProcess(handlers: Handlers, client: Client): Api {
  const api = createApiClient((message) => receive(message));
  const receive = serve(handlers, client, (message) => api.receive(message));
  return api;
}
