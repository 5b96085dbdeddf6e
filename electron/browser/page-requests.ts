import { randomUUID } from 'node:crypto';
import type { BrowserContext } from 'playwright-core';
import { z } from 'zod';
import type { RequestOutcome } from '#shared/request';
// oxlint-disable-next-line import/default -- the build gives this module its default export
import mainWorldScript from './page/main-world/entry?page-script';
import { BINDING, type PageAnswer, type PageRequest } from './page/signals';
import type { Parts } from './parts';

const SWITCHING_PROTOCOLS = 101;
const REPORT_MS = 10_000;

const url = z.url({ protocol: /^wss?$/ });
const Request: z.ZodType<PageRequest> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('permission'),
    what: z.enum(['notifications', 'location', 'camera or microphone', 'clipboard', 'passkey']),
  }),
  z.object({ kind: z.literal('socket'), url }),
  z.object({ kind: z.literal('message'), url, body: z.string().nullable() }),
  z.object({ kind: z.literal('sent'), id: z.string(), sent: z.boolean() }),
]);

/** Installs the patches in every page's own world, and answers what they ask: about sockets and permissions. */
export async function servePages(context: BrowserContext, parts: Parts, headed: boolean): Promise<void> {
  const { gate, journal, tabs } = parts;
  const unreported = new Map<string, (outcome: RequestOutcome) => void>();
  const report = (id: string, outcome: RequestOutcome): void => {
    const onOutcome = unreported.get(id);
    unreported.delete(id);
    onOutcome?.(outcome);
  };
  const lost = (id: string): void => report(id, { outcome: 'unknown', error: 'The page did not confirm the message' });
  context.on('close', () => [...unreported.keys()].forEach(lost));

  const answer = async (request: PageRequest, probe: boolean, frameUrl: string): Promise<PageAnswer> => {
    if (request.kind === 'sent') {
      report(request.id, request.sent ? { outcome: 'answered', status: SWITCHING_PROTOCOLS } : { outcome: 'not_sent' });
      return { pass: true };
    }
    if (request.kind === 'permission') {
      const pass = request.what === 'passkey' && headed && !probe;
      if (!pass && !probe) journal.notice(`The page asked for a permission, which was refused: ${request.what}.`);
      return { pass };
    }
    const id = randomUUID();
    const opens = request.kind === 'socket';
    const verdict = await gate.ask({
      id,
      redirectedFrom: null,
      method: opens ? 'GET' : 'SEND',
      url: request.url,
      headers: {},
      body: opens ? null : request.body === null ? 'unreadable' : Buffer.from(request.body, 'base64'),
      resourceType: opens ? 'WebSocket' : 'WebSocketMessage',
      topLevel: false,
      probe,
    });
    if (opens && verdict.pass) gate.carrier?.socketPassed(request.url, frameUrl);
    if (!verdict.pass || !verdict.onOutcome) return { pass: verdict.pass };
    unreported.set(id, verdict.onOutcome);
    setTimeout(lost, REPORT_MS, id).unref();
    return { pass: true, id };
  };

  await context.exposeBinding(BINDING, ({ page, frame }, request) =>
    answer(Request.parse(request), tabs.isHidden(page), frame.url()),
  );
  await context.addInitScript(mainWorldScript);
}
