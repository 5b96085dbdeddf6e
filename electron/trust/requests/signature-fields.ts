import { isRecord, parseJson } from '../json';
import type { Field, RequestContent } from '../request-content';
import { isRecordId } from './value-form';

const MAX_DEPTH = 70;
const MIN_RECORD_KEYS = 6;
const MAX_EMBEDDED_OBJECTS = 20;
/** Words in a body that is neither a form nor JSON are listed under this name. */
const RAW_FIELD = '';
/** A leaf inside a state document has this name: its keys are data. */
export const DOCUMENT_SUFFIX = '*';
const PLAIN_KEY = /^[\p{L}_$@][\p{L}\p{N}_$]*$/u;

/** Numbers and ids in a key are indexes, as in `rows[3]` or `n0_path`. */
function templateKey(key: string): string {
  return key
    .replace(/[^[\].]+/g, (part) => (isRecordId(part) ? '#' : part))
    .replace(/(?<![\p{L}\d]{2})\d+/gu, '#')
    .replace(/\[#?\]/g, '');
}

/** The JSON, base64 JSON or URL-encoded form that `text` holds, if any. */
function decodeNestedValue(text: string): unknown {
  if (/^\s*[[{"]/.test(text)) return parseJson(text);
  if (/^eyJ[\w+/-]+={0,2}$/.test(text) && text.replace(/=+$/, '').length % 4 !== 1)
    return parseJson(atob(text.replace(/=+$/, '').replaceAll('-', '+').replaceAll('_', '/')));
  const query = /^(?:([\w./-]*)\?)?([\w.%[\]-]+=[^\s=&]+(?:&[\w.%[\]-]+=[^\s&]*)*)$/.exec(text);
  // A URL with a query is mostly the page to return to, and says nothing about this request.
  return query && query[1] === undefined ? Object.fromEntries(new URLSearchParams(text)) : undefined;
}

function collectLeaves(value: unknown, name: string, fields: Field[], depth: number): void {
  const nested = typeof value === 'string' && depth < MAX_DEPTH ? decodeNestedValue(value) : undefined;
  if (nested !== undefined) return collectLeaves(nested, name, fields, depth + 1);
  if (typeof value !== 'object' || value === null || depth >= MAX_DEPTH)
    return void fields.push([name, typeof value === 'object' ? '' : String(value as string)]);
  const members = Object.entries(value);
  if (members.length === 0) fields.push([name, '']);
  for (const [key, member] of members) {
    const isInDocument = Array.isArray(value) || name.endsWith(DOCUMENT_SUFFIX);
    const memberName = isInDocument ? name : [name, templateKey(key)].filter(Boolean).join('.');
    collectLeaves(member, memberName, fields, depth + 1);
  }
}

/** Whether some key in `value` is no plain identifier, as the keys of a map of settings or of open files are. */
function hasDataKeys(value: unknown): boolean {
  if (!isRecord(value)) return false;
  return Object.entries(value).some(([key, member]) => !PLAIN_KEY.test(key) || hasDataKeys(member));
}

/** Whether `value` lists whole records. A batch of commands has the same few keys in each item. */
function isRecordTable(value: unknown): boolean {
  if (!Array.isArray(value) || !value.every((item) => isRecord(item) && 'id' in item)) return false;
  return value.some((item: object) => Object.keys(item).length >= MIN_RECORD_KEYS);
}

/**
 * A PUT replaces the resource at its URL, and so does a POST of the same kind of map to a URL that the page reads as
 * data. The keys of such a document change with its content and select nothing.
 */
function collectBodyLeaves({ json, method }: RequestContent, isResource: boolean, fields: Field[]): void {
  if (!isRecord(json) || !(method === 'PUT' || isResource)) return collectLeaves(json, '', fields, 0);
  const hasNoSelector = Object.values(json).every((member) => isRecord(member) || typeof member === 'boolean');
  if (isResource && hasNoSelector && hasDataKeys(json)) return collectLeaves(json, DOCUMENT_SUFFIX, fields, 0);
  for (const [key, member] of Object.entries(json)) {
    const isDocument =
      method === 'PUT' && isRecord(member) && (hasDataKeys(member) || Object.keys(member).length === 0);
    collectLeaves(
      member,
      templateKey(key) + (isDocument || (isResource && isRecordTable(member)) ? `.${DOCUMENT_SUFFIX}` : ''),
      fields,
      1,
    );
  }
}

/** The index after the JSON object that starts at `start`, or -1. */
function findObjectEnd(text: string, start: number): number {
  const tokens = /"(?:[^"\\]|\\.)*"|[{}]/gs;
  tokens.lastIndex = start;
  let depth = 0;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === '{') depth++;
    if (token[0] === '}' && --depth === 0) return tokens.lastIndex;
  }
  return -1;
}

/** Binary frames, XML and plain text: each embedded JSON object by its fields, and the rest by its words. */
function collectRawLeaves(raw: string, fields: Field[]): void {
  let remainder = raw;
  let words = '';
  for (let index = 0; index < MAX_EMBEDDED_OBJECTS; index++) {
    const start = remainder.search(/\{\s*"/);
    const end = start < 0 ? -1 : findObjectEnd(remainder, start);
    const object = end < 0 ? undefined : parseJson(remainder.slice(start, end));
    if (object === undefined) break;
    collectLeaves(object, '', fields, 0);
    words += ` ${remainder.slice(0, start)}`;
    remainder = remainder.slice(end);
  }
  const found = `${words} ${remainder}`.match(/[A-Za-z][\w.:/-]+\w/g) ?? [];
  for (const word of new Set(found)) fields.push([RAW_FIELD, word]);
  // Binary protocols put the message type in the first bytes.
  if (found.length === 0 && remainder === raw)
    fields.push([RAW_FIELD, `bytes:${Array.from(raw.slice(0, 2), (byte) => 'x' + byte.charCodeAt(0)).join(':')}`]);
}

/** Every leaf of the query and the body, whatever its nesting and encoding, with indexes left out of its name. */
export function collectSignatureFields(content: RequestContent, isResource: boolean): Field[] {
  const fields: Field[] = [];
  for (const [name, value] of [...content.query, ...content.form]) {
    // A bare number in the query only defeats caches.
    if (value !== '' || !isRecordId(name)) collectLeaves(value, templateKey(name), fields, 0);
  }
  for (const { field } of content.files) fields.push([templateKey(field), '']);
  if (content.json !== undefined) collectBodyLeaves(content, isResource, fields);
  if (content.raw !== null && !content.doubtful) collectRawLeaves(content.raw, fields);
  return fields;
}
