import type { RequestFacts } from '#shared/request';
import { isRecord, parseJson } from './json';

/** Larger bodies are not looked into: they are writes of unknown meaning. */
const LARGEST_PARSED_BODY = 4_000_000;
const DEEPEST_JSON = 64;

export type Field = [name: string, value: string];

/** A request taken apart once, for every rule that looks into it. */
export interface RequestContent {
  url: URL;
  /** The method that the server will act on: an override counts, unless it claims that a write is a read. */
  method: string;
  query: Field[];
  /** The fields of a form or multipart body. */
  form: Field[];
  json: unknown;
  /** Every query, form and JSON value. A JSON value is named by its dotted path, without array positions. */
  fields: Field[];
  files: { field: string; name: string; content: string }[];
  /** A body that is neither form nor JSON, one character per byte. */
  raw: string | null;
  /** Part of the body cannot be seen, or servers may read it in different ways. */
  doubtful: boolean;
}

type Body = Partial<Pick<RequestContent, 'form' | 'json' | 'files' | 'raw' | 'doubtful'>>;

const bytewise = (bytes: Uint8Array): string => new TextDecoder('latin1').decode(bytes);

/** False when the value is nested too deeply to follow. */
function flatten(value: unknown, name: string, fields: Field[], depth = 0): boolean {
  if (depth > DEEPEST_JSON) return false;
  if (Array.isArray(value)) return value.every((item) => flatten(item, name, fields, depth + 1));
  if (isRecord(value))
    return Object.entries(value).every(([key, member]) =>
      flatten(member, name ? `${name}.${key}` : key, fields, depth + 1),
    );
  fields.push([name, String(value)]);
  return true;
}

function countKeys(json: string): number {
  return json
    .replace(/\\./g, '')
    .replace(/"[^"]*"/g, '')
    .split(':').length;
}

function readJson(text: string): Body | null {
  // Socket.IO puts a packet number before its JSON.
  const json = /^\s*\d{0,9}[[{]/.test(text) ? parseJson(text.replace(/^\d+/, '')) : undefined;
  if (json === undefined || !flatten(json, '', [])) return null;
  // With a key given twice, one server takes the first value and another the last.
  return { json, doubtful: countKeys(text) !== countKeys(JSON.stringify(json)) };
}

function readMultipart(bytes: Uint8Array, boundary: string): Body {
  const form: Field[] = [];
  const files: RequestContent['files'] = [];
  let offset = 0;
  for (const part of bytewise(bytes).split(`--${boundary}`)) {
    const split = part.indexOf('\r\n\r\n');
    const text = (from: number, to: number): string =>
      new TextDecoder().decode(bytes.subarray(offset + from, offset + to));
    if (split >= 0) {
      const head = text(0, split);
      const field = /[; ]name="([^"]*)"/.exec(head)?.[1] ?? '';
      const name = /[; ]filename="([^"]*)"/.exec(head)?.[1];
      if (name === undefined) form.push([field, text(split + 4, part.length - 2)]);
      // A file input left empty still sends a part, with no name.
      else if (name !== '') files.push({ field, name, content: part.slice(split + 4, -2) });
    }
    offset += part.length + boundary.length + 2;
  }
  return form.length + files.length > 0 ? { form, files } : { raw: bytewise(bytes).replaceAll(boundary, '') };
}

function readBody({ body, headers }: RequestFacts): Body {
  if (body === 'unreadable') return { doubtful: true };
  if (!body || body.length === 0) return {};
  const type = headers['content-type'] ?? '';
  const boundary = /^multipart\/.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (boundary) return readMultipart(body, boundary);
  if (body.length > LARGEST_PARSED_BODY) return { raw: bytewise(body), doubtful: true };
  const text = new TextDecoder().decode(body);
  const json = readJson(text);
  if (json) return json;
  if (/^application\/graphql\b/i.test(type)) return { form: [['query', text]] };
  const formLike = /x-www-form-urlencoded/i.test(type) || /^[\w.%[\]-]+=\S*$/.test(text);
  return formLike ? { form: [...new URLSearchParams(text)] } : { raw: bytewise(body) };
}

function effectiveMethod({ method, headers }: RequestFacts, fields: Field[]): string {
  const overrides = [
    ...['x-http-method-override', 'x-http-method', 'x-method-override'].map((name) => headers[name]),
    ...fields.filter(([name]) => name.toLowerCase() === '_method').map(([, value]) => value),
  ].map((override) => override?.trim().toUpperCase());
  return (
    ['DELETE', 'PUT', 'PATCH', 'MERGE', 'POST'].find(
      (write) => write === method.toUpperCase() || overrides.includes(write),
    ) ?? method.toUpperCase()
  );
}

const contents = new WeakMap<RequestFacts, RequestContent>();

export function contentOf(request: RequestFacts): RequestContent {
  let content = contents.get(request);
  if (!content) {
    const url = URL.parse(request.url) ?? new URL('about:invalid');
    const { form = [], json, files = [], raw = null, doubtful = false } = readBody(request);
    const query = [...url.searchParams];
    const fields = [...query, ...form];
    if (json !== undefined) flatten(json, '', fields);
    // A Socket.IO event is named by its place, not by a key.
    if (request.method === 'SEND' && Array.isArray(json) && typeof json[0] === 'string') fields.push(['0', json[0]]);
    content = { url, method: effectiveMethod(request, fields), query, form, json, fields, files, raw, doubtful };
    contents.set(request, content);
  }
  return content;
}

export function valuesOf({ fields }: RequestContent, name: string): string[] {
  const wanted = name.toLowerCase();
  return fields.filter(([field]) => field.toLowerCase() === wanted).map(([, value]) => value);
}

export function isReadMethod(method: string): boolean {
  return method === 'GET' || method === 'HEAD' || method === 'OPTIONS';
}
