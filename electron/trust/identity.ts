import type { IdentitySource } from '#shared/site';
import { isRecord, parseJson } from './json';
import { executePattern } from './patterns/execute';

/** Bounds the work of an operator's pattern on a page's text. */
const LONGEST_TEXT = 20_000;
const MAX_JSON_DEPTH = 8;
const JWT = /\bey[\w-]{8,}\.([\w-]{4,})\.[\w-]*/g;

/** Some services put a guard against script inclusion before their JSON. */
const parseResponseJson = (body: string): unknown =>
  parseJson(body.replace(/^\)\]\}',?|^(?:for ?\(;;\)|while ?\(1\));/, ''));

/** A string in a JSON document. `siblingKeys` are the keys of the object that holds it. */
export interface JsonField {
  keys: string[];
  value: string;
  siblingKeys: string[];
}

/** Returns the strings and numbers of `body` that are outside any array. */
export function listJsonFields(body: string): JsonField[] {
  const collectFields = (node: unknown, keys: string[]): JsonField[] => {
    if (!isRecord(node) || keys.length >= MAX_JSON_DEPTH) return [];
    const siblingKeys = Object.keys(node);
    return Object.entries(node).flatMap(([key, value]) =>
      typeof value === 'string' || typeof value === 'number'
        ? { keys: [...keys, key], value: String(value), siblingKeys }
        : collectFields(value, [...keys, key]),
    );
  };
  return collectFields(parseResponseJson(body), []);
}

export function formatJsonPath(keys: string[]): string {
  return keys
    .map((key) => (/^[^.[\]$]+$/.test(key) ? `.${key}` : `["${key}"]`))
    .join('')
    .replace(/^\./, '');
}

/** Returns each JWT in `text` with its JSON payload. Signatures are not verified: the site does that. */
export function listJwts(text: string): { token: string; payload: string }[] {
  return [...text.replaceAll(/%[0-9A-F]{2}/gi, ' ').matchAll(JWT)].flatMap(([token, encoded = '']) => {
    if (encoded.length % 4 === 1) return [];
    const binary = atob(encoded.replaceAll('-', '+').replaceAll('_', '/'));
    return { token, payload: new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0))) };
  });
}

function valueAt(body: string, path: string): string | null {
  let value = parseResponseJson(body);
  for (const [, quoted, bare] of path.replace(/^\$(?=[.[]|$)/, '').matchAll(/\[["']([^"']*)["']\]|([^.[\]]+)/g)) {
    const key = quoted ?? bare ?? '';
    if (Array.isArray(value)) value = value[Number(key)];
    else value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return typeof value === 'string' || typeof value === 'number' ? String(value) : null;
}

function tidy(text: string): string {
  return text
    .replace(/[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The identity in an element's text, a response body or a token's payload, or null when it holds none. */
export function identityFrom(source: IdentitySource, raw: string): string | null {
  const path = source.json_path ?? source.claim;
  const text = path ? valueAt(raw, path) : raw;
  if (text === null) return null;
  if (!source.pattern) return tidy(text) || null;
  const start = text.slice(0, LONGEST_TEXT);
  const match = executePattern(source.pattern, start.trim()) ?? executePattern(source.pattern, tidy(start));
  return tidy(match?.[1] ?? match?.[0] ?? '') || null;
}

export function foldIdentity(identity: string): string {
  return tidy(identity).normalize('NFC').toLowerCase();
}

/** Equal after trimming and case folding. Accents and look-alike letters still tell two accounts apart. */
export function sameIdentity(a: string, b: string): boolean {
  return foldIdentity(a) !== '' && foldIdentity(a) === foldIdentity(b);
}
