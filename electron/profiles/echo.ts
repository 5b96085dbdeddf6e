import { readFile } from 'node:fs/promises';
import type { Settings } from '#shared/settings';
import { withPath } from './files';

export const DEFAULT_ECHO_URLS = ['https://www.cloudflare.com/cdn-cgi/trace', 'https://api.country.is/'];

/** The services that say where a request came from, in the order to ask them. */
export function echoUrls(settings: Settings): string[] {
  return settings['egress.url'] ? [settings['egress.url']] : DEFAULT_ECHO_URLS;
}

/** PEM certificates to trust beside the system's. */
export async function trustedCertificates(settings: Settings): Promise<string[]> {
  const path = settings['tls.certificates'];
  return path ? [await withPath(path, () => readFile(path, 'utf8'))] : [];
}
