import type { RequestFacts } from '#shared/request';
import { isOperationMessage } from './graphql';
import { isRecord, parseJson } from './json';
import { contentOf, type Field } from './request-content';
import { CSRF_FIELD, spaced } from './request-words';

/** Fields that a page fills afresh for each attempt. A date or a token that a person edits is not among them. */
const FRESH_EACH_TIME = new RegExp(
  '^(?:(?:client |request )?(?:timestamp|ts)|(?:client|request) time|(?:sent|submitted|requested) at|cache ?bust(?:er)?|' +
    '(?:request|req|trace|correlation|client mutation) id|idempotency (?:key|token)|(?:access|auth|session) token|' +
    'viewstate(?:generator)?|eventvalidation|form build id|.*(?:captcha|turnstile) (?:response|token))$',
);
const EPOCH = /^1\d{9}(?:\d{3})?$/;

function isFresh(name: string, value: unknown): boolean {
  if (typeof value === 'object') return false;
  if (name === '_' || CSRF_FIELD.test(name) || FRESH_EACH_TIME.test(spaced(name))) return true;
  if (name === 't') return typeof value !== 'boolean' && EPOCH.test(JSON.stringify(value).replaceAll('"', ''));
  return name === 'token';
}

const withoutSession = (path: string): string => path.replace(/;jsessionid=[^/]*/i, '');

const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : a > b ? 1 : 0);

function canonical(value: unknown, depth: number, inMessage = false): unknown {
  if (Array.isArray(value)) return value.map((item) => canonical(item, depth + 1, inMessage));
  if (!isRecord(value) || depth > 70) return value;
  // In these protocols `id` numbers the call; everywhere else it names the record.
  const numbered = 'jsonrpc' in value || (inMessage && isOperationMessage(value));
  // Deep inside a body, `timestamp` or `token` is a record's own value.
  const fresh = (name: string, member: unknown): boolean =>
    (depth <= 1 || /csrf|mutationid|idempotency/i.test(name)) && isFresh(name, member);
  const kept = Object.entries(value).filter(([name, member]) => !fresh(name, member) && !(numbered && name === 'id'));
  return { members: kept.toSorted(byName).map(([name, member]) => [name, canonical(member, depth + 1)]) };
}

function canonicalFields(fields: Field[]): unknown[] {
  const stable = fields.filter(([name, value]) => !isFresh(name, value));
  // When a token is all that there is, it is what names the target.
  const kept = stable.length > 0 ? stable : fields.filter(([name]) => name === 'token');
  return kept
    .toSorted(byName)
    .map(([name, value]) => [
      name,
      value.startsWith('{') && value.length < 5000 ? canonical(parseJson(value) ?? value, 0) : value,
    ]);
}

/** Equal for two addresses of the same page, whatever their tokens, timestamps and order of fields. */
export function pageSignature(address: string): string {
  const { host, pathname, searchParams, hash } = new URL(address);
  return JSON.stringify([host, withoutSession(pathname), canonicalFields([...searchParams]), hash]);
}

/** Equal for two requests that make the same change, whatever their tokens, timestamps, boundaries and key order. */
export function writeSignature(request: RequestFacts): string {
  const { method, url, query, form, json, files, raw } = contentOf(request);
  const onlyToken = isRecord(json) && Object.keys(json).length === 1 && 'token' in json;
  return JSON.stringify([
    method,
    url.host,
    withoutSession(url.pathname),
    // A socket's query belongs to the connection, not to the message.
    method === 'SEND' ? [] : canonicalFields(query),
    canonicalFields(form),
    onlyToken ? json : (canonical(json, 0, method === 'SEND') ?? null),
    files,
    request.body === 'unreadable' ? { unreadable: true } : raw,
  ]);
}
