import { z } from 'zod';
import type { RowError } from '#shared/api/imports';
import { hostOf } from '#shared/domains';
import { refuse } from '#shared/errors';
import type { Cookie } from '#shared/sign-in-state';
import { looksLikeJson, parseJsonText } from '#shared/util/json-text';
import { foldName } from '#shared/util/fold-name';
import { isRecord, parseJson } from '../trust/json';
import { noteRowError } from './row-errors';
import { splitLines } from './source';
import { listOrigins, parseOriginStorage, type OriginStorage } from './storage-state';

const MAX_COOKIES = 10_000;
const MAX_COOKIE_BYTES = 4096;
const HTTP_ONLY = '#HttpOnly_';
const NETSCAPE_LINE =
  /^(\S+)\s+(true|false)\s+(\/\S*)\s+(true|false)\s+(?:(-?[\d.]+)[ \t]+)?([^\t ]*)(?:[\t ]+(.*))?$/i;
const COOKIE_ATTRIBUTE = /^(domain|path|expires|max-age|samesite)$/i;
/** Seconds would put this in the year 5000, so a larger time is in milliseconds. */
const LARGEST_SECONDS = 1e11;

const SAME_SITE = new Map<string, Cookie['sameSite']>([
  ['strict', 'Strict'],
  ['lax', 'Lax'],
  ['none', 'None'],
  ['no_restriction', 'None'],
]);

const Flag = z.union([z.boolean(), z.stringbool(), z.number().transform(Boolean)]).nullish();
const Time = z.union([z.number(), z.string()]).nullish();
const Exported = z.object({
  name: z.string(),
  value: z.union([z.string(), z.int().transform(String)]),
  domain: z.string().min(1),
  path: z.string().nullish(),
  expirationDate: Time,
  expires: Time,
  expiry: Time,
  session: Flag,
  hostOnly: Flag,
  httpOnly: Flag,
  secure: Flag,
  sameSite: z.union([z.string(), z.number()]).nullish(),
  partitionKey: z
    .union([
      z.string(),
      z.object({ topLevelSite: z.string().optional(), hasCrossSiteAncestor: z.boolean().optional() }),
    ])
    .nullish(),
});
type Exported = z.infer<typeof Exported>;

/** Cookie Quick Manager's keys. Those without "raw" hold display text, such as a date in the browser's locale. */
const QUICK_MANAGER_KEYS = new Map<string, keyof Exported>([
  ['hostraw', 'domain'],
  ['nameraw', 'name'],
  ['pathraw', 'path'],
  ['contentraw', 'value'],
  ['expiresraw', 'expirationDate'],
  ['sendforraw', 'secure'],
  ['httponlyraw', 'httpOnly'],
  ['samesiteraw', 'sameSite'],
  ['thisdomainonlyraw', 'hostOnly'],
]);
const KEYS = new Map([
  ...Exported.keyof().options.map((key) => [key.toLowerCase(), key] as const),
  ...QUICK_MANAGER_KEYS,
]);

interface CookieEntry {
  row: number;
  read(): Exported;
}

export interface ParsedSignInState {
  state: OriginStorage & { cookies: Cookie[] };
  expired: number;
  /** `row` is the line, or the position in the list. */
  errors: RowError[];
}

// No message quotes a cookie: on a broken line, any part may be its value.

function expiryOf({ session, expirationDate, expires, expiry }: Exported): number {
  const time = expirationDate ?? expires ?? expiry ?? 0;
  if (session || /^session$/i.test(String(time))) return -1;
  const isDate = /^\d{4}-\d\d-\d\d|GMT$/.test(String(time));
  const number = isDate ? Date.parse(String(time)) / 1000 : Number(time);
  if (!Number.isFinite(number)) refuse('Its expiry is not a time.');
  if (number <= 0) return -1;
  return number > LARGEST_SECONDS ? Math.min(number / 1000, LARGEST_SECONDS) : number;
}

function toCookie(exported: Exported): Cookie {
  const { partitionKey } = exported;
  const [name, value] = [exported.name.trim(), exported.value.trim()];
  // Cookie Quick Manager writes the domain as a URL, such as https://.example.com/.
  const domain = exported.domain.trim().replace(/^https?:\/\/([^/]*).*/, '$1');
  const bare = domain.replace(/^\./, '');
  const host = /[\s/@?#]/.test(bare) ? '' : hostOf(`http://${bare}`);
  if (!host) refuse('Its domain is not a host name.');
  if (/[\p{Cc};]/u.test(name + value) || name.includes('=') || !(name || value))
    refuse('Its name or value is empty, or holds a character that no cookie can.');
  if (Buffer.byteLength(name + value) > MAX_COOKIE_BYTES) refuse(`It is larger than ${MAX_COOKIE_BYTES} bytes.`);
  // Browsers drop a __Host- cookie that has a domain or a path, and either prefix without Secure.
  const hostPrefix = /^__Host-/i.test(name);
  const hostOnly = hostPrefix || (exported.hostOnly ?? !domain.startsWith('.')) || /^[\d.]+$|^\[/.test(host);
  const secure = Boolean(exported.secure) || /^__(Host|Secure)-/i.test(name);
  const sameSite = SAME_SITE.get(String(exported.sameSite).toLowerCase());
  const partition = typeof partitionKey === 'string' ? { topLevelSite: partitionKey } : partitionKey;
  return {
    name,
    value,
    domain: hostOnly ? host : `.${host}`,
    path: hostPrefix ? '/' : exported.path || '/',
    expires: expiryOf(exported),
    httpOnly: Boolean(exported.httpOnly),
    secure,
    // Firefox exports "none" for cookies that never said, and Chromium refuses None without Secure.
    ...(sameSite && (secure || sameSite !== 'None') && { sameSite }),
    ...(partition?.topLevelSite && {
      partitionKey: {
        topLevelSite: partition.topLevelSite,
        hasCrossSiteAncestor: partition.hasCrossSiteAncestor ?? true,
      },
    }),
  };
}

function fromJson(entry: unknown): Exported {
  if (!isRecord(entry)) refuse('It is not an object.');
  const respelled = Object.entries(entry).map(([key, value]) => [KEYS.get(foldName(key)), value]);
  const result = Exported.safeParse(Object.fromEntries(respelled));
  return result.data ?? refuse(`Its "${String(result.error?.issues[0]?.path[0])}" is missing or of the wrong type.`);
}

function fromNetscape(line: string): Exported {
  const httpOnly = line.startsWith(HTTP_ONLY);
  const text = line.slice(httpOnly ? HTTP_ONLY.length : 0);
  const tabbed = text.split('\t').map((part) => part.trim());
  // A paste often turns the tabs into spaces.
  const parts = tabbed.length === 7 ? tabbed : (NETSCAPE_LINE.exec(text)?.slice(1) ?? []);
  const [domain, subdomains = '', path, secure = '', expires, name = '', value = ''] = parts;
  if (!domain || ![subdomains, secure].every((flag) => /^(true|false)$/i.test(flag)))
    refuse('A line needs seven fields: domain, subdomains, path, secure, expiry, name and value.');
  return {
    domain,
    hostOnly: /false/i.test(subdomains),
    path,
    secure: /true/i.test(secure),
    expires,
    name,
    value,
    httpOnly,
  };
}

/** The value of a `Cookie` request header. It has no attributes, so each is a session cookie of the host of `siteUrl`. */
function listHeaderEntries(header: string, siteUrl: string | undefined): CookieEntry[] {
  if (!siteUrl)
    refuse('Cookies written as name=value name no domain, so they need an account on one site. Export them as JSON.');
  const pairs = header
    .replace(/^cookie:/i, '')
    .split(';', MAX_COOKIES + 1)
    .filter((pair) => pair.trim());
  return pairs.map((pair, index) => ({
    row: index + 1,
    read() {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair.trim()) ?? [];
      if (!name || COOKIE_ATTRIBUTE.test(name)) refuse('It is not the name=value of a cookie.');
      return { name, value, domain: hostOf(siteUrl), hostOnly: true, secure: siteUrl.startsWith('https:') };
    },
  }));
}

function listTextEntries(text: string, siteUrl: string | undefined): CookieEntry[] {
  const lines = splitLines(text, MAX_COOKIES * 3).filter(
    (line) => !/^(#|```)/.test(line.text) || line.text.startsWith(HTTP_ONLY),
  );
  const [first] = lines;
  if (first && /^set-cookie:/i.test(first.text))
    refuse('These are Set-Cookie response headers. Use the Cookie request header, or export the cookies as JSON.');
  // Base64 padding would be read as the separator of a name=value pair.
  if (first && /^[\w+/-]{40,}={0,2}$/.test(first.text))
    refuse('The cookies seem to be base64-encoded. Decode them, or export them as JSON.');
  if (first && lines.length === 1 && /^(cookie:\s*)?[^\s=;]+=/i.test(first.text))
    return listHeaderEntries(first.text, siteUrl);
  return lines.map((line) => ({ row: line.row, read: () => fromNetscape(line.text) }));
}

function parseJsonExport(text: string): { entries: CookieEntry[]; origins?: unknown } {
  // The strict parser keeps the digits of long numbers; the other one names the line of a mistake.
  const json = parseJson(text) ?? parseJsonText(text, 'The JSON');
  const origins = isRecord(json) ? json.origins : undefined;
  const list: unknown = isRecord(json) ? (json.cookies ?? (origins ? [] : [json])) : json;
  if (!Array.isArray(list)) refuse('The JSON is not a list of cookies or a storage state. Export it again.');
  return { entries: list.map((entry: unknown, index) => ({ row: index + 1, read: () => fromJson(entry) })), origins };
}

/** Netscape text, a cookie extension's JSON, Playwright's storage state, or a `Cookie` header that was sent to `siteUrl`. */
export function parseSignInState(text: string, now: number, siteUrl?: string): ParsedSignInState {
  const { entries, origins } = looksLikeJson(text)
    ? parseJsonExport(text)
    : { entries: listTextEntries(text, siteUrl), origins: [] };
  if (entries.length > MAX_COOKIES) refuse(`That is more than ${MAX_COOKIES.toLocaleString('en')} cookies.`);
  const originStorage = parseOriginStorage(origins);
  const errors: RowError[] = [];
  const all: Cookie[] = [];
  for (const entry of entries) noteRowError(errors, entry.row, () => all.push(toCookie(entry.read())));
  if (all.length === 0 && listOrigins(originStorage).length === 0)
    refuse(`No cookies were found. ${errors[0] ? `Row ${errors[0].row}: ${errors[0].message}` : 'The file is empty.'}`);
  const cookies = all.filter(({ expires }) => expires < 0 || expires * 1000 > now);
  return { state: { ...originStorage, cookies }, expired: all.length - cookies.length, errors };
}
