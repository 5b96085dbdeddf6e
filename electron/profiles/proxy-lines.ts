import { isIP } from 'node:net';
import type { ColumnRole } from '#shared/api/imports';
import { refuse } from '#shared/errors';
import type { Route, Upstream } from '#shared/proxy';
import { findRegion } from './regions';
import { isMaskedSecret } from './tables/cells';

const MAX_LINE = 2000;

const PROTOCOLS = new Map<string, Upstream['protocol']>([
  ['http', 'http'],
  ['https', 'https'],
  ['socks', 'socks5'],
  ['socks5', 'socks5'],
  // Belay always leaves DNS to the proxy, which is all that the h asks for.
  ['socks5h', 'socks5'],
]);

const HOST = String.raw`(?<host>\[[0-9a-f:.]+\]|[\p{L}\p{N}_.-]+)`;
const ADDRESS = String.raw`${HOST}:(?<port>\d+)`;
const LOGIN = String.raw`(?<username>[^:\s]+):(?<password>.*)`;
const form = (pattern: string): RegExp => new RegExp(`^${pattern}$`, 'iu');

const URL_FORM = form(String.raw`(?:(?<username>[^:]+)(?::(?<password>.*))?@)?${ADDRESS}/?`);
const FORMS = [
  URL_FORM,
  form(`${ADDRESS}[:@]${LOGIN}`),
  form(`${LOGIN}:${ADDRESS}`),
  // A fifth cell could be part of the password or a column of its own, so it matches no form.
  ...[' *, *', ' *; *', String.raw` *\| *`, String.raw`\s+`].map((gap) =>
    form(
      String.raw`${HOST}(?::|${gap})(?<port>\d+)(?:${gap}(?<username>[^\s,;|]+)${gap}(?<password>\S(?:(?!${gap}).)*))?`,
    ),
  ),
];

/**
 * The link that changes a mobile proxy's exit address, which providers append to its line: in brackets with an optional
 * `{remark}`, or after a separator. Without brackets it needs a path, which tells it from a second proxy.
 */
const CHANGE_IP_LINK = /[\s:;,|]?(?:\[https?:\/\/[^\s]*\](?: ?\{.*\})?|(?<=[\s:;,|])https?:\/\/[^\s/@]+\/\S+)$/i;

const TRAILING_COMMENT = /\s+#\s[^@]*$/;
/** The proxy type as the first or the last field of a line, without `://`. */
const LEADING_TYPE = /^(https?|socks\w{0,2})[\s:;,|]+(?=[\w-]+(?:\.[\w-]+)+[\s:;,|]+\d+(?:$|[\s:;,|@]))/i;
const TRAILING_TYPE = /[\s:;,|](https?|socks\w{0,2})$/i;
const REMARK_SUFFIX = /.\{[\p{L}\p{N} _-]+\}$/u;

type Reading = Record<'host' | 'port', string> & Partial<Record<'username' | 'password', string>>;

// No message repeats any part of a line: until it is understood, any part may be the password.

function parseProtocol(name: string): Upstream['protocol'] {
  return PROTOCOLS.get(name.trim().toLowerCase()) ?? refuse('The proxy type must be http, https or socks5.');
}

function hostLikeness({ host }: Reading): number {
  if (isIP(host.replace(/^\[|\]$/g, ''))) return 2;
  return /^localhost$|\.\p{L}/iu.test(host) || /^[\d.]{7,}$/.test(host) ? 1 : 0;
}

function decoded(text: string | undefined): string | undefined {
  try {
    return text && decodeURIComponent(text);
  } catch {
    // A bare % is the password's own.
    return text;
  }
}

function upstreamOf(protocol: Upstream['protocol'], { host, port, username, password }: Reading): Upstream {
  const name = form(HOST).test(host) ? URL.parse(`http://${host}`)?.hostname : undefined;
  // The URL parser would read `10.1` or `010.0.0.1` as some other address.
  if (!name || (isIP(name) && name !== host)) refuse("The proxy's host is not a name or an IP address.");
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535)
    refuse("The proxy's port must be a number from 1 to 65535.");
  if (password && isMaskedSecret(password))
    refuse("The proxy's password is a mask of asterisks or bullets. Copy the line with the password shown.");
  if (password && !username) refuse('The proxy has a password but no username.');
  return { protocol, host: name, port: Number(port), ...(username && { username }), ...(password && { password }) };
}

/** Whether `password` ends in a `{remark}` or a country code, which providers also append to a line. */
function hasAmbiguousSuffix(password: string): boolean {
  const [, countryCode] = /.:([A-Z]{2})$/.exec(password) ?? [];
  return REMARK_SUFFIX.test(password) || Boolean(countryCode && findRegion(countryCode));
}

/** Rewrites a leading or trailing type field as the line's scheme. */
function moveTypeToScheme(line: string): string {
  if (line.includes('://')) return line;
  if (LEADING_TYPE.test(line)) return line.replace(LEADING_TYPE, '$1://');
  const [, type] = TRAILING_TYPE.exec(line) ?? [];
  const rest = line.replace(TRAILING_TYPE, '');
  // In `host:port:user:socks5` the last field is the password.
  return type && FORMS.some((pattern) => pattern.test(rest)) ? `${type}://${rest}` : line;
}

/** A URL, a provider's line or `direct`. A line that reads two ways is refused, not guessed at. */
export function parseProxy(text: string, fallback: Upstream['protocol'] = 'http'): Route {
  const line = text.trim();
  if (line.toLowerCase() === 'direct') return 'direct';
  if (line.length > MAX_LINE) refuse(`The proxy is longer than ${MAX_LINE} characters.`);
  const bareLine = line.replace(TRAILING_COMMENT, '').replace(CHANGE_IP_LINK, '').trimEnd();
  const [, scheme, rest = bareLine] = /^([a-z][a-z0-9]*):\/\/(.*)$/i.exec(moveTypeToScheme(bareLine)) ?? [];
  const protocol = scheme ? parseProtocol(scheme) : fallback;

  const url = bareLine.startsWith(`${scheme}://`) ? (URL_FORM.exec(rest)?.groups as Reading | undefined) : undefined;
  if (url) return upstreamOf(protocol, { ...url, username: decoded(url.username), password: decoded(url.password) });

  const readings = FORMS.flatMap((pattern) => (pattern.exec(rest)?.groups as Reading | undefined) ?? []);
  const best = Math.max(...readings.map(hostLikeness));
  const [first, ...others] = readings.filter((reading) => hostLikeness(reading) === best);
  if (!first)
    refuse(
      'Write the proxy as host:port, host:port:user:password, a URL like socks5://user:password@host:port, or direct. Further columns need a header row.',
    );
  if (others.some(({ host, port }) => host !== first.host || port !== first.port))
    refuse('This proxy can be read with the host first or last. Write it as http://user:password@host:port.');
  if (first.password?.includes('://'))
    refuse('The password seems to include a link. Remove it, or write the proxy as http://user:password@host:port.');
  if (first.password && rest.endsWith(first.password) && hasAmbiguousSuffix(first.password))
    refuse(
      'The line ends in a remark or a country code that could be part of the password. Remove it, or write the proxy as http://user:password@host:port.',
    );
  return upstreamOf(protocol, first);
}

export type ProxyCells = Partial<Record<Extract<ColumnRole, `proxy${string}`>, string>>;

/** The proxy that a table row gives in one cell or in several. Undefined if it gives none. */
export function parseProxyCells(cells: ProxyCells): Route | undefined {
  const { proxy, proxy_type, proxy_host, proxy_port, proxy_user, proxy_password } = cells;
  if (proxy && proxy_host) refuse('It has both a proxy and a proxy host. Keep one.');
  const address = proxy ?? proxy_host;
  if (!address) {
    if (proxy_port ?? proxy_user ?? proxy_password) refuse("The proxy's host is missing.");
    return /^(direct|no[ _]?proxy)$/i.test(proxy_type ?? '') ? 'direct' : undefined;
  }
  if (address.toLowerCase() === 'direct') return 'direct';
  if (proxy_port && !/^\d+$/.test(proxy_port)) refuse("The proxy's port must be a number from 1 to 65535.");
  const route = parseProxy(proxy_port ? `${address}:${proxy_port}` : address, parseProtocol(proxy_type ?? 'http'));
  if (route !== 'direct' && proxy_type && route.protocol !== parseProtocol(proxy_type))
    refuse(`The proxy's address has the type ${route.protocol}, but its type column has ${parseProtocol(proxy_type)}.`);
  if (route === 'direct' || !(proxy_user ?? proxy_password)) return route;
  const login = { username: proxy_user ?? route.username, password: proxy_password ?? route.password };
  return upstreamOf(route.protocol, { host: route.host, port: String(route.port), ...login });
}

export function requireUpstream(route: Route): Upstream {
  return route === 'direct' ? refuse('"direct" is not a proxy. Set it on a profile instead.') : route;
}
