import { inspect } from 'node:util';
import { mapFrameToSource } from './source-locations';

export type Redact = (text: string) => string;

const MAX_ENTRY_LENGTH = 32_000;
const MAX_MESSAGE_LENGTH = 4000;
const MAX_CAUSE_DEPTH = 5;
const MAX_AGGREGATED_ERRORS = 5;
const ENTRY_HEADER = /^(\d{4}-\d\d-\d\dT[\d:.]+Z) ERROR /gm;
const CREDENTIAL_HEADER = /\b((?:authorization|cookie)["']?\s*:\s*).+/gi;
const WITHHELD_TEXT = '[withheld: the stored secrets could not be read for redaction]';

/** Returns the errors that `error` wraps, each with its label. */
function getNestedErrors(error: Error): [label: string, error: unknown][] {
  const nested: [string, unknown][] = error.cause === undefined ? [] : [['Caused by', error.cause]];
  if (error instanceof AggregateError)
    for (const member of error.errors.slice(0, MAX_AGGREGATED_ERRORS)) nested.push(['Includes', member]);
  if (error instanceof SuppressedError) nested.push(['Caused by', error.error], ['Suppressed', error.suppressed]);
  return nested;
}

/** Other properties of an error are left out: those of HTTP clients hold request headers and bodies. */
function formatError(error: unknown, sanitize: Redact, depth = 0): string {
  if (!(error instanceof Error))
    return sanitize(
      typeof error === 'string' ? error : inspect(error, { maxStringLength: null, breakLength: Infinity }),
    );
  const code = 'code' in error && typeof error.code === 'string' ? ` [${sanitize(error.code)}]` : '';
  const frames = (error.stack ?? '')
    .replace(error.message, '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line))
    .map(mapFrameToSource);
  const nested = depth < MAX_CAUSE_DEPTH ? getNestedErrors(error) : [];
  return [
    `${error.name}${code}: ${sanitize(error.message)}`,
    ...frames,
    ...nested.map(([label, cause]) => `${label}: ${formatError(cause, sanitize, depth + 1)}`),
  ].join('\n');
}

/**
 * Formats one log entry. Only its first line is unindented, so text in an error cannot pass for another entry.
 * If `redact` is null, messages are withheld and only error names and stack frames remain.
 */
export function formatEntry(time: Date, message: string, error: unknown, redact: Redact | null): string {
  // Redaction precedes truncation and indentation, which could each split a secret.
  const sanitize: Redact = (text) =>
    redact ? redact(text).replace(CREDENTIAL_HEADER, '$1[redacted]').slice(0, MAX_MESSAGE_LENGTH) : WITHHELD_TEXT;
  const text = `${sanitize(message)}\n${formatError(error, sanitize)}`;
  const body = (redact?.(text) ?? text).replace(/\r\n|[\n\r\u2028\u2029]/g, '\n  ');
  return `${time.toISOString()} ERROR ${body.slice(0, MAX_ENTRY_LENGTH)}`;
}

/** Returns the time of each entry in `logText`, in epoch milliseconds. */
export function parseEntryTimes(logText: string): number[] {
  return Array.from(logText.matchAll(ENTRY_HEADER), ([, time = '']) => Date.parse(time));
}
