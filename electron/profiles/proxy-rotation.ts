import { proxyAddress } from '#shared/profile';
import type { Upstream } from '#shared/proxy';
import { secretName, type Draft } from './draft';
import type { ProfileRecord, ProxyRecord } from './records';

/** The address with the username and without the password. */
export function getUpstreamAddress(upstream: Upstream): string {
  return proxyAddress({ ...upstream, username: upstream.username ?? null });
}

/**
 * Recognizes a rotated proxy password. Some providers select a session or a country by the password, so one address
 * can stand for several proxies: a new password replaces the old one only where each side has exactly one.
 */
export class ProxyRotation {
  readonly #storedByAddress: Map<string, ProxyRecord[]>;
  readonly #profilesByProxy: Map<string, ProfileRecord[]>;
  readonly #importedPasswords = new Map<string, Set<string>>();

  constructor(private readonly draft: Draft) {
    this.#storedByAddress = Map.groupBy(draft.records.all('proxies'), proxyAddress);
    this.#profilesByProxy = Map.groupBy(draft.records.all('profiles'), ({ proxy_id }) => proxy_id);
  }

  /** Call it for every imported proxy before the other methods. */
  registerUpstream(upstream: Upstream): void {
    if (!upstream.password) return;
    const address = getUpstreamAddress(upstream);
    this.#importedPasswords.set(address, (this.#importedPasswords.get(address) ?? new Set()).add(upstream.password));
  }

  getProfiles(proxyId: string): ProfileRecord[] {
    return this.#profilesByProxy.get(proxyId) ?? [];
  }

  /** The stored proxies that have the address of `upstream`, if none of them has its password. */
  findOutdatedProxies(upstream: Upstream): ProxyRecord[] {
    const stored = this.#storedByAddress.get(getUpstreamAddress(upstream)) ?? [];
    if (!upstream.password || stored.length === 0) return [];
    const passwordHash = this.draft.vault.keyedHash(upstream.password);
    return stored.some(({ password_hash }) => password_hash === passwordHash) ? [] : stored;
  }

  /** The proxy whose password `upstream` replaces, if the store and the import each have one at that address. */
  findRotatedProxy(upstream: Upstream): ProxyRecord | undefined {
    if (this.#importedPasswords.get(getUpstreamAddress(upstream))?.size !== 1) return undefined;
    const [proxy, other] = this.findOutdatedProxies(upstream);
    return other ? undefined : proxy;
  }

  /** Keeps the proxy's id and pinned address. Throws `conflict` while a profile that uses it is open. */
  replacePassword(proxy: ProxyRecord, password: string): void {
    const { draft } = this;
    if (draft.changes('proxies', proxy.id)) return;
    const profiles = this.getProfiles(proxy.id);
    draft.records.refuseWhileOpen(profiles.map(({ id }) => id));
    draft.put('proxies', proxy.id, { ...proxy, password_hash: draft.vault.keyedHash(password) });
    draft.putSecret(secretName(proxy.id, 'password'), password);
    draft.put('proxy_checks', proxy.id, null);
    for (const { key } of profiles) draft.forgetChecks(key, 'proxy');
  }
}
