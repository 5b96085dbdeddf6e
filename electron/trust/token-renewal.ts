import type { PageToken } from '#shared/identity';
import type { RequestFacts, RequestOverrides } from '#shared/request';
import { splitIdentifier } from './teaching/identity-candidate';

/** A shorter value may occur in a request by chance, so it counts only under its own name. */
const MIN_UNIQUE_LENGTH = 8;
const CSRF_NAME = /csrf|xsrf|authenticity|forgery|verification token/;
const TOKEN_NAME = /token|nonce|csrf|xsrf/;
/** Replacing one of these would overwrite another person's change, repeat a write or address another record. */
const PROTECTED_NAME =
  /idempot|dedup|version|etag|conflict|checksum|concurren|\b(?:rev|revision|lock|base|modified|updated|time|timestamp|date|request|submission|transaction|id|uuid|guid|match)\b/;
const TIME_VALUE = /^(?:1\d{9}(?:\d{3})?(?:\.\d+)?|20\d{12}|\d{4}-\d\d-\d\d.*)$/;
const UNCHANGED_HEADER = /^(?:cookie|authorization|referer|origin|host|if-.*|.*idempoten.*|.*request-?id)$/;

export const isCsrfToken = ({ name }: Pick<PageToken, 'name'>): boolean => CSRF_NAME.test(splitIdentifier(name));

/** Whether `token` may be a form token, and is no version, time, record id or idempotency key. */
export function isRenewableToken({ name, value }: Omit<PageToken, 'key'>): boolean {
  if (isCsrfToken({ name })) return true;
  const words = splitIdentifier(name);
  if (PROTECTED_NAME.test(words) || TIME_VALUE.test(value)) return false;
  const isOpaque =
    value.length >= MIN_UNIQUE_LENGTH && /^[\w+/=.:-]+$/.test(value) && /\d|[a-z][A-Z].*[A-Z]/.test(value);
  return TOKEN_NAME.test(words) || isOpaque || /^[a-z]+[-_]?\d+$/i.test(value);
}

export interface TokenReplacement extends Omit<PageToken, 'key'> {
  newValue: string;
}

function decodeFormPart(part: string): string {
  return new URLSearchParams(`k=${part}`).get('k') ?? '';
}

/** Calls `replaceValue` for each form, multipart or JSON field of `body`. All other bytes stay as they are. */
function mapBodyFields(body: string, replaceValue: (name: string, value: string) => string | undefined): string {
  if (body.startsWith('--'))
    return body.replaceAll(
      /([; ]name="([^"\r\n]*)"\r\n\r\n)([^\r\n]+)(?=\r\n--)/g,
      (_match, head: string, name: string, value: string) => head + (replaceValue(name, value) ?? value),
    );
  if (/^\s*[[{]/.test(body))
    return body.replaceAll(
      /(?<!\\)("([^"\\]{1,200})"\s*:\s*")([^"\\]+)(?=")/g,
      (_match, head: string, name: string, value: string) => head + (replaceValue(name, value) ?? value),
    );
  return body.replaceAll(/(?<=^|&)([^&=]+)=([^&]+)/g, (part, name: string, value: string) => {
    const newValue = replaceValue(decodeFormPart(name), decodeFormPart(value));
    return newValue === undefined ? part : `${name}=${encodeURIComponent(newValue)}`;
  });
}

/** Returns the headers and body of `request` with `replacements` applied, or undefined if none applies. */
export function replaceTokens(
  request: Pick<RequestFacts, 'headers' | 'body'>,
  replacements: TokenReplacement[],
): RequestOverrides | undefined {
  const replaceValue = (name: string, value: string): string | undefined =>
    replacements.find((token) => {
      if (token.value !== value || !isRenewableToken({ name, value })) return false;
      return value.length >= MIN_UNIQUE_LENGTH || token.name === name || TOKEN_NAME.test(splitIdentifier(name));
    })?.newValue;
  const overrides: RequestOverrides = {};
  for (const [name, value] of Object.entries(request.headers)) {
    const newValue = UNCHANGED_HEADER.test(name) ? undefined : replaceValue(name, value);
    if (newValue !== undefined) overrides.headers = { ...(overrides.headers ?? request.headers), [name]: newValue };
  }
  if (request.body instanceof Uint8Array) {
    const body = toBinaryString(request.body);
    const newBody = mapBodyFields(body, replaceValue);
    if (newBody !== body) overrides.body = Uint8Array.from(newBody, (character) => character.charCodeAt(0));
  }
  return (overrides.headers ?? overrides.body) && overrides;
}

/** One character for each byte. `TextDecoder` has no encoding that maps every byte to its own value. */
function toBinaryString(bytes: Uint8Array): string {
  const chunkSize = 8192;
  let text = '';
  for (let offset = 0; offset < bytes.length; offset += chunkSize)
    text += String.fromCharCode(...bytes.subarray(offset, offset + chunkSize));
  return text;
}

/** Returns the headers and body fields of `request`. */
export function listSentFields(request: Pick<RequestFacts, 'headers' | 'body'>): [name: string, value: string][] {
  const fields = Object.entries(request.headers);
  if (request.body instanceof Uint8Array)
    mapBodyFields(toBinaryString(request.body), (name, value) => void fields.push([name, value]));
  return fields;
}

/** Returns the renewable entries of `tokens` that `request` sends in a header or a body field. */
export function selectSentTokens(request: Pick<RequestFacts, 'headers' | 'body'>, tokens: PageToken[]): PageToken[] {
  const sentValues = new Set(listSentFields(request).map(([, value]) => value));
  return tokens.filter((token) => sentValues.has(token.value) && isRenewableToken(token));
}

/** Returns the value that `token` has in `freshTokens`: by its key, else by its name if that has one value. */
export function findCurrentValue(token: PageToken, freshTokens: PageToken[]): string | undefined {
  const values = new Set(freshTokens.filter(({ name }) => name === token.name).map(({ value }) => value));
  if (values.has(token.value)) return token.value;
  return freshTokens.find(({ key }) => key === token.key)?.value ?? (values.size === 1 ? [...values][0] : undefined);
}
