import ipaddr from 'ipaddr.js';
import { unescape } from 'node:querystring';
import { type Environment, PROXY_VARIABLES } from '#shared/environment';
import { BelayError } from '#shared/errors';
import type { Route, Upstream } from '#shared/proxy';
import { type Endpoint, endpointOf } from './dial';

/** How Belay reaches a model service or remote host for one client. A profile's traffic never uses this. */
export interface ServiceNetwork {
  environment: Environment;
  /** PEM certificates to trust beside the system's. */
  certificates: string[];
}

const PROXY_SCHEMES: Record<string, [protocol: Upstream['protocol'], defaultPort: number]> = {
  'http:': ['http', 80],
  'https:': ['https', 443],
  'socks5:': ['socks5', 1080],
  'socks5h:': ['socks5', 1080],
};

export const isTlsUrl = ({ protocol }: URL): boolean => protocol === 'https:' || protocol === 'wss:';

const isLoopbackHost = (host: string): boolean => /^(.+\.)?localhost$|^127(\.\d+){3}$|^\[::1\]$/.test(host);
const removeBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

function parseProxyVariable(name: string, value: string): Upstream {
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  const scheme = url && PROXY_SCHEMES[url.protocol];
  // `value` may hold a password, so the message does not quote it.
  if (!scheme || !url.hostname || url.pathname.length > 1 || url.search || url.hash)
    throw new BelayError(
      'bad_input',
      `${name} must be an http, https or socks5 URL such as http://user:password@proxy.example:8080, with any / ? or # in the login percent-encoded.`,
    );
  const [protocol, defaultPort] = scheme;
  const login = { username: unescape(url.username), password: unescape(url.password) };
  return { protocol, host: url.hostname, port: Number(url.port) || defaultPort, ...login };
}

/** An entry of `NO_PROXY` is `*`, a CIDR range, or an IP address or domain (with its subdomains) and an optional port. */
function matchesNoProxyEntry(entry: string, { host, port }: Endpoint): boolean {
  if (entry === '*') return true;
  const hostname = removeBrackets(host);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(hostname) ? ipaddr.parse(hostname) : null;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, entryPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const domain = removeBrackets(name).replace(/^\*?\./, '');
  return (!entryPort || Number(entryPort) === port) && (hostname === domain || hostname.endsWith(`.${domain}`));
}

/**
 * Returns the route to `url` that the proxy variables of `environment` select. If it has none, those of this process
 * apply, since MCP clients start their servers with almost no variables. Throws `bad_input` for a malformed proxy.
 */
export function selectServiceRoute(url: URL, environment: Environment): Route {
  const variables: Environment = PROXY_VARIABLES.some((name) => environment[name]) ? environment : process.env;
  const names = isTlsUrl(url) ? (['https_proxy', 'HTTPS_PROXY'] as const) : (['http_proxy', 'HTTP_PROXY'] as const);
  const name = names.find((candidate) => variables[candidate]?.trim());
  if (!name) return 'direct';
  const target = endpointOf(url);
  const exclusions = (variables.no_proxy || variables.NO_PROXY || '').toLowerCase().split(/[\s,;]+/);
  if (exclusions.some((entry) => entry && matchesNoProxyEntry(entry, target))) return 'direct';
  const proxy = parseProxyVariable(name.toUpperCase(), variables[name]?.trim() ?? '');
  // A proxy on another machine cannot reach this machine's loopback interface.
  return isLoopbackHost(target.host) && !isLoopbackHost(proxy.host) ? 'direct' : proxy;
}
