import { z } from 'zod';
import type { Size } from '#shared/action';
import { validate } from '#shared/validate';
import { refuse } from './server';

/** The JSON text in which Belay describes the page, and the result of a call. */
const Report = z.looseObject({
  url: z.string().min(1),
  title: z.string().optional(),
  notices: z.array(z.string()).optional(),
  outcome: z.string().optional(),
  detail: z.string().optional(),
  error: z.string().optional(),
  value: z.unknown().optional(),
  safety_acknowledgement: z.literal([true, 'true']).optional(),
});
export type Report = z.infer<typeof Report>;

/** What a script is told of one request. */
export interface ScriptTurn {
  /** Counts from 0 within the conversation. A retried request has the same index. */
  index: number;
  conversation: string;
  /** The first text of the conversation: the goal, and what is already done. */
  goal: string;
  url: string;
  title: string;
  notices: string[];
  /** One per call of the previous turn. */
  results: (Report & { name: string })[];
  /** Base64 PNG. */
  screenshot: string;
  viewport: Size;
}

export function parseReport(text: string | undefined): Report {
  let value: unknown;
  try {
    value = JSON.parse(text ?? '');
  } catch {
    refuse('A result must hold JSON text with the url of the page.');
  }
  return validate(Report, value, 'result');
}

export function pngSize(base64: string): Size {
  const header = Buffer.from(base64.slice(0, 32), 'base64');
  if (header.length < 24 || header.toString('latin1', 0, 8) !== '\x89PNG\r\n\x1a\n') refuse('The image is not a PNG.');
  return { width: header.readUInt32BE(16), height: header.readUInt32BE(20) };
}

export function describePage(
  report: Report,
  screenshot: string,
): Pick<ScriptTurn, 'url' | 'title' | 'notices' | 'screenshot' | 'viewport'> {
  const { url, title = '', notices = [] } = report;
  return { url, title, notices, screenshot, viewport: pngSize(screenshot) };
}

/** Drops the oldest entry past the limit, so that a long-lived practice model stays small. */
export function remember<Value>(memory: Map<string, Value>, key: string, value: Value): void {
  memory.set(key, value);
  if (memory.size > 5000) memory.delete(memory.keys().next().value ?? '');
}
