import PQueue from 'p-queue';
import type { ProxyCheck } from '#shared/api/profiles';
import { messageOf } from '#shared/errors';
import type { Route } from '#shared/proxy';
import type { Settings } from '#shared/settings';
import { NetworkFailure } from '../network/failure';
import { fetchThrough } from '../network/fetch-through';
import { parseEgress } from '../trust/egress';
import { edit } from './draft';
import { echoUrls, trustedCertificates } from './echo';
import type { Job } from './pace';
import { routeThrough } from './proxy-pool';
import type { ProxyRecord, Records } from './records';

const AT_ONCE = 16;

async function ask(route: Route, urls: string[], certificates: string[], signal: AbortSignal): Promise<ProxyCheck> {
  let error = '';
  for (const url of urls) {
    try {
      const { status, body, milliseconds } = await fetchThrough(route, url, certificates, signal);
      const exit = status === 200 ? parseEgress(body) : null;
      if (exit) return { at: Date.now(), ...exit, milliseconds, error: null };
      error = `${new URL(url).host} answered ${status}, without an address and a country`;
    } catch (failure) {
      signal.throwIfAborted();
      error = messageOf(failure);
      // Another echo service cannot help when the proxy itself is at fault.
      if (failure instanceof NetworkFailure && failure.kind !== 'site') break;
    }
  }
  return { at: Date.now(), ip: null, country: null, milliseconds: null, error };
}

/** Stores each result as it comes. It verifies no profile: that is asked from inside the profile's own browser. */
export async function checkProxies(
  records: Records,
  proxies: ProxyRecord[],
  settings: Settings,
  job: Job,
): Promise<void> {
  const certificates = await trustedCertificates(settings);
  let done = 0;
  const checks = proxies.map((proxy) => {
    const route = routeThrough(records.store.vault, proxy);
    return async () => {
      job.signal.throwIfAborted();
      const check = await ask(route, echoUrls(settings), certificates, job.signal);
      if (check.ip && proxy.pinned_ip && check.ip !== proxy.pinned_ip)
        check.error = `It exits at ${check.ip}, and is pinned to ${proxy.pinned_ip}`;
      if (records.find('proxies', proxy.id) === proxy)
        edit(records, (draft) => draft.put('proxy_checks', proxy.id, check));
      job.progress({ done: ++done, total: proxies.length });
    };
  });
  await new PQueue({ concurrency: AT_ONCE }).addAll(checks);
}
