import { crc32, deflateSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { createServiceFetch } from '../../../electron/network/service-fetch';
import { createModelPlanner } from '../../../electron/planners/models';
import { startModel } from './index';

/** A real, plain grey PNG, in base64. */
export function png(width, height, shade = 0) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const rows = Buffer.alloc((width + 1) * height, Buffer.concat([Buffer.of(0), Buffer.alloc(width, shade)]));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([word(width), word(height), Buffer.of(8, 0, 0, 0, 0)])),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]).toString('base64');
}

export const PAGE = {
  url: 'https://ads.example.com/dashboard',
  title: 'Dashboard',
  screenshot: png(1000, 500),
  viewport: { width: 1000, height: 500 },
  notices: [],
};

export const FINISH = { finish: { outcome: 'done', summary: 'Finished.' } };

export const allDone = (turn) => turn.proposals.map(({ id }) => ({ id, outcome: 'done' }));
export const actionsOf = (turn) => turn.proposals.map(({ action }) => action);

/** A started planner on a fake server. The test fails if the server refused any of its requests. */
export async function plannerOn(vendor, server, options = {}) {
  onTestFinished(async () => {
    await server.close();
    expect(server.rejected).toEqual([]);
  });
  const planner = await createModelPlanner({
    vendor,
    model: server.model ?? 'a-model',
    apiKey: server.apiKey ?? 'a-fake-key',
    baseUrl: server.url,
    price: { input: 2, output: 10, cached: 0.5 },
    apiVersion: 'v1beta',
    injectionDetection: true,
    store: true,
    fetch: createServiceFetch({ environment: {}, certificates: [] }),
    ...options,
  });
  planner.start('Report the spend', { spend: 'number' }, []);
  const next = (results = [], page = {}, signal = new AbortController().signal) =>
    planner.next({ ...PAGE, ...page }, results, signal);
  return { server, planner, next, lastBody: () => server.requests.at(-1).body };
}

/** A script that gives these replies in order, repeats the last, and keeps the turns that it saw. */
export function inOrder(replies) {
  const turns = [];
  const script = (turn) => replies[Math.min(turns.push(turn), replies.length) - 1];
  return { turns, script };
}

export async function scripted(vendor, replies, options = {}) {
  const { turns, script } = inOrder(replies);
  return { turns, ...(await plannerOn(vendor, await startModel(vendor, script), options)) };
}
