import type { WriteEffect } from '#shared/ledger';
import type { ResponseFacts } from '#shared/request';
import type { Site } from '#shared/site';
import { isAuthOrigin } from '../domains';
import { isRecord, parseJson } from '../json';
import { isSignInUrl } from '../session-requests';

const MAX_QUOTE_LENGTH = 300;
const FAILURE_STATUS = /^(error|err|fail|failed|failure|invalid|denied|forbidden|ko)$/i;
const ERROR_KEY = /^(user_?)?errors?$|^error_?(message|msg)$/i;
const PASSWORD_INPUT = /<input\b[^<>]*\btype\s*=\s*["']?password/i;

export interface Assessment {
  effect: WriteEffect;
  /** The evidence, in the site's words where it gave any. */
  detail: string;
  /** The site took the profile for signed out. */
  isSignedOut?: boolean;
  /** The response says in so many words that the write worked. */
  isConfirmed?: boolean;
}

/** The first message in an error value, whatever its shape. */
function findMessage(value: unknown, depth = 0): string {
  if (typeof value === 'string')
    return value
      .replace(/<[^<>]*>/g, ' ')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_QUOTE_LENGTH);
  if (typeof value !== 'object' || value === null || depth > 4) return '';
  const named = isRecord(value)
    ? Object.keys(value).filter((key) => /error|message|detail|reason|info/i.test(key))
    : [];
  const members = isRecord(value) && named.length > 0 ? named.map((key) => value[key]) : Object.values(value);
  return (
    members
      .values()
      .map((member) => findMessage(member, depth + 1))
      .find(Boolean) ?? ''
  );
}

function isPresent(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).some(isPresent);
  return Boolean(value) && !/^(0|false|none|null|ok)$/i.test(String(value));
}

/** What one object says of the call's result, or null. `sentText` is the request, whose own values it may echo. */
function readEnvelope(envelope: Record<string, unknown>, sentText: string): 'applied' | 'rejected' | null {
  const flag = envelope.ok ?? envelope.success ?? envelope.Success;
  if (flag === false || flag === 0 || flag === 'false') return 'rejected';
  if (flag === true) return 'applied';
  // A record that is sent back may have a `status` or an `error` of its own.
  if ('id' in envelope && !('jsonrpc' in envelope) && Object.keys(envelope).length > 3) return null;
  if (Object.entries(envelope).some(([key, value]) => ERROR_KEY.test(key) && isPresent(value))) return 'rejected';
  const status = [envelope.status, envelope.result, envelope.type].find((value) => typeof value === 'string');
  if (typeof status !== 'string') return null;
  if (FAILURE_STATUS.test(status) && !sentText.toLowerCase().includes(status.toLowerCase())) return 'rejected';
  return /^(ok|success)$/i.test(status) ? 'applied' : null;
}

/** The result of one call. GraphQL and RPC protocols nest it under `data`, `result` or the operation's name. */
function readCallResult(json: unknown, sentText: string): WriteEffect | null {
  if (!isRecord(json)) return null;
  const wrapped = [json.data, json.result, ...(Object.keys(json).length === 1 ? Object.values(json) : [])].filter(
    isRecord,
  );
  const isGraphql = /\bmutation\b|persistedQuery/.test(sentText);
  const payloads = isGraphql && isRecord(json.data) ? Object.values(json.data) : [];
  const own = readEnvelope(json, sentText);
  // Errors beside a mutation's payload may concern only a field that it returns.
  if (
    own === 'rejected' &&
    payloads.some(
      (payload) => isPresent(payload) && (!isRecord(payload) || readEnvelope(payload, sentText) !== 'rejected'),
    )
  )
    return 'unknown';
  const nested = [...wrapped, ...payloads.filter(isRecord)].map((each) => readEnvelope(each, sentText));
  return [own, ...nested].includes('rejected') ? 'rejected' : (own ?? nested.find(Boolean) ?? null);
}

function quote(message: string): string {
  return message ? `: "${message}"` : '.';
}

/** Whether `response`, to a write or to its redirect, asks to sign in. */
export function asksToSignIn(site: Site | null, { status, location, body = '' }: ResponseFacts): boolean {
  if (location) return isAuthOrigin(site, location) || isSignInUrl(site, location);
  return (
    status === 401 ||
    (/^\s*<(!doctype|html)/i.test(body) && PASSWORD_INPUT.test(body) && !/log-? ?out|sign[-_ ]?out/i.test(body))
  );
}

/** A write's effect as far as its response shows it. The page that follows can still contradict `applied`. */
export function assessResponse(site: Site | null, response: ResponseFacts, sentText: string): Assessment {
  const { status, body = '' } = response;
  // A server that fails may have failed after doing the work.
  if (status >= 500) return { effect: 'unknown', detail: `The site answered ${status}.` };
  const json = parseJson(body.replace(/^\)\]\}',?|^for ?\(;;\);/, ''));
  if (status >= 400) {
    const message = findMessage(json ?? (/<html|<!doctype/i.test(body) ? '' : body));
    return { effect: 'rejected', detail: `The site answered ${status}${quote(message)}`, isSignedOut: status === 401 };
  }
  if (asksToSignIn(site, response))
    return { effect: 'rejected', detail: 'The site answered by asking to sign in.', isSignedOut: true };
  const calls = Array.isArray(json) ? json : [json];
  const results = calls.map((call) => readCallResult(call, sentText));
  const failedIndex = results.findIndex((result) => result === 'rejected' || result === 'unknown');
  if (failedIndex < 0) return { effect: 'applied', detail: '', isConfirmed: results.includes('applied') };
  const isWhole = results.every((result) => result === 'rejected');
  return {
    effect: isWhole ? 'rejected' : 'unknown',
    detail: `The site answered ${status} with ${isWhole ? 'an error' : 'a result and an error'}${quote(findMessage(calls[failedIndex]))}`,
  };
}
