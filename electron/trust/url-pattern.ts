/** Stands for one path segment that is an id, where `*` would also cover whatever follows it. */
export const ID_PLACEHOLDER = '{id}';

export function looksLikeId(segment: string): boolean {
  return /^(?:[a-z]{1,8}[-_])?\d+$|^(?=.*\d)[0-9a-f-]{12,}$|^(?=.*\d.*\d)(?:[a-z]{1,8}_)?[a-z0-9]{14,}$/i.test(
    segment.slice(0, 200),
  );
}

export function withIdPlaceholders(path: string): string {
  return path.replace(/[^/]+/g, (segment) => (looksLikeId(segment) ? ID_PLACEHOLDER : segment));
}

/** `*` is any run of characters. Each literal part is taken at its first place, so nothing is ever tried twice. */
export function matchesGlob(glob: string, text: string): boolean {
  const [first = '', ...parts] = glob.split('*');
  const last = parts.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function hostMatches(authority: string, url: URL): boolean {
  const [, host = '', port] = /^(.*?)(?::(\d+|\*))?$/.exec(authority) ?? [];
  const name = host.includes('*') ? host.toLowerCase() : (URL.parse(`http://${host}`)?.hostname ?? '');
  const actualPort = url.port || (url.protocol.endsWith('s:') && url.protocol !== 'ws:' ? '443' : '80');
  return matchesGlob(name, url.hostname.replace(/\.$/, '')) && matchesGlob(port ?? '*', actualPort);
}

/**
 * Scheme, host and path are matched apart, so a `*` in the host never reaches into the path.
 * The query and the fragment count only when the pattern has one, and the port likewise.
 */
export function matchesUrl(pattern: string, url: URL): boolean {
  const [, scheme = '', authority = '', rest = ''] = /^([^:]+):\/\/([^/?#]*)(.*)$/.exec(pattern) ?? [];
  if (!matchesGlob(`${scheme}:`, url.protocol)) return false;
  const path = rest.includes(ID_PLACEHOLDER) ? withIdPlaceholders(url.pathname) : url.pathname;
  const target =
    decoded(path) + decoded(rest.includes('?') ? url.search : '') + decoded(rest.includes('#') ? url.hash : '');
  const glob = rest === '' && authority.endsWith('*') ? '*' : decoded(rest.startsWith('/') ? rest : `/${rest}`);
  return matchesGlob(glob, target) && hostMatches(authority, url);
}
