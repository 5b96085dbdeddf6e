import { covers, hostOf } from '#shared/domains';
import type { Site } from '#shared/site';

/** The sites whose domains cover `url`, which may lack its scheme. */
export function findSitesByUrl(url: string, sites: Site[]): Site[] {
  const host = hostOf(url.includes('://') ? url : `http://${url}`);
  return sites.filter(({ domains }) => covers(domains, host));
}

/** The sites that `name` denotes: by id, else by id in any case, else as a domain or URL. */
export function findSites(name: string, sites: Site[]): Site[] {
  const matches = [
    sites.filter(({ id }) => id === name),
    sites.filter(({ id }) => id.toLowerCase() === name.toLowerCase()),
    findSitesByUrl(name, sites),
  ];
  return matches.find((found) => found.length > 0) ?? [];
}
