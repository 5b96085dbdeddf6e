import { proxyAddress } from '#shared/profile';
import type { Route, Upstream } from '#shared/proxy';
import { newId } from '../store/ids';
import type { Vault } from '../store/vault';
import { secretName, type Draft } from './draft';
import type { ProxyRecord } from './records';

/** Finds a draft's proxies by address and login, so that equal ones are stored once. */
export class ProxyPool {
  #byLogin: Map<string, ProxyRecord> | undefined;

  constructor(private readonly draft: Draft) {}

  get #index(): Map<string, ProxyRecord> {
    return (this.#byLogin ??= new Map(this.draft.all('proxies').map((proxy) => [loginOf(proxy), proxy])));
  }

  find(proxy: ProxyRecord): ProxyRecord | undefined {
    return this.#index.get(loginOf(proxy));
  }

  /** The record for an upstream. One that leaves out its password, as an export does, keeps that of `current`. */
  describe(upstream: Upstream, current?: ProxyRecord | null): ProxyRecord {
    const { protocol, host, port, username = null, password } = upstream;
    const kept = username !== null && username === current?.username && host === current.host;
    const unsaid = kept ? current.password_hash : null;
    const password_hash = password ? this.draft.vault.keyedHash(password) : unsaid;
    return { id: newId('proxy'), protocol, host, port, username, pinned_ip: null, password_hash };
  }

  add(upstream: Upstream, current?: ProxyRecord | null): ProxyRecord {
    const proxy = this.describe(upstream, current);
    const known = this.find(proxy);
    if (known) return known;
    const password = upstream.password ?? (proxy.password_hash && current && passwordOf(this.draft.vault, current));
    this.draft.put('proxies', proxy.id, proxy);
    if (password) this.draft.putSecret(secretName(proxy.id, 'password'), password);
    this.#index.set(loginOf(proxy), proxy);
    return proxy;
  }
}

export function loginOf(proxy: ProxyRecord): string {
  return `${proxyAddress(proxy)} ${proxy.password_hash}`;
}

export function passwordOf(vault: Vault, proxy: ProxyRecord): string | undefined {
  return vault.get(secretName(proxy.id, 'password'));
}

export function routeThrough(vault: Vault, proxy: ProxyRecord | null): Route {
  if (!proxy) return 'direct';
  const { protocol, host, port, username } = proxy;
  const password = passwordOf(vault, proxy);
  return { protocol, host, port, ...(username !== null && { username }), ...(password && { password }) };
}
