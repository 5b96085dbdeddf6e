import ipaddr from 'ipaddr.js';
import type { ParsedInputOf } from '#shared/api/index';
import type { ProxyRow } from '#shared/api/profiles';
import { BelayError } from '#shared/errors';
import { proxyAddress } from '#shared/profile';
import { edit, secretName } from './draft';
import { matcher } from './listing';
import { parseProxy, requireUpstream } from './proxy-lines';
import { loginOf, ProxyPool } from './proxy-pool';
import type { ProfileRecord, ProxyRecord, Records } from './records';
import { proxyView } from './views';

function parseAddress(text: string): string {
  if (!ipaddr.IPv4.isValidFourPartDecimal(text) && !ipaddr.IPv6.isValid(text))
    throw new BelayError('bad_input', `"${text}" is not an IP address.`);
  return ipaddr.process(text).toString();
}

export class Proxies {
  constructor(private readonly records: Records) {}

  #usersOf(id: string): ProfileRecord[] {
    const group = (): Map<string, ProfileRecord[]> =>
      Map.groupBy(this.records.all('profiles'), (profile) => profile.proxy_id);
    return this.records.derived('profiles by proxy', ['profiles'], group).get(id) ?? [];
  }

  row(proxy: ProxyRecord): ProxyRow {
    return {
      ...proxyView(proxy),
      has_password: proxy.password_hash !== null,
      profiles: this.#usersOf(proxy.id).length,
      check: this.records.find('proxy_checks', proxy.id) ?? null,
    };
  }

  list({ search, offset, limit }: ParsedInputOf<'proxies.list'>): { total: number; rows: ProxyRow[] } {
    const matches = matcher(search);
    const found = this.records
      .all('proxies')
      .map((proxy) => ({ proxy, key: `${proxy.host}:${String(proxy.port).padStart(5)} ${proxy.username}` }))
      .filter(({ proxy }) => {
        const check = this.records.find('proxy_checks', proxy.id);
        return (
          !search || matches([proxyAddress(proxy), check?.ip, check?.country, check?.error].join('\n').toLowerCase())
        );
      })
      .toSorted((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
    return { total: found.length, rows: found.slice(offset, offset + limit).map(({ proxy }) => this.row(proxy)) };
  }

  update({ id, proxy: line, pinned_ip }: ParsedInputOf<'proxies.update'>): ProxyRow {
    edit(this.records, (draft) => {
      const old = draft.get('proxies', id);
      const pool = new ProxyPool(draft);
      const upstream = line === undefined ? undefined : requireUpstream(parseProxy(line, old.protocol));
      const proxy = { ...(upstream ? pool.describe(upstream, old) : old), id, pinned_ip: old.pinned_ip };
      if (pinned_ip !== undefined) proxy.pinned_ip = pinned_ip?.trim() ? parseAddress(pinned_ip.trim()) : null;
      if ((pool.find(proxy) ?? old).id !== id)
        throw new BelayError('conflict', 'That proxy is already in the list. Assign it to the profiles instead.');
      if (loginOf(proxy) !== loginOf(old)) this.records.refuseWhileOpen(this.#usersOf(id).map((user) => user.id));
      draft.put('proxies', id, proxy);
      if (proxy.password_hash !== old.password_hash)
        draft.putSecret(secretName(id, 'password'), upstream?.password ?? null);
      if (!draft.changes('proxies', id)) return;
      draft.put('proxy_checks', id, null);
      for (const { key } of this.#usersOf(id)) draft.forgetChecks(key, 'proxy');
    });
    return this.row(this.records.get('proxies', id));
  }

  delete(ids: string[]): number {
    const unique = new Set(ids);
    edit(this.records, (draft) => {
      for (const id of unique) {
        const address = proxyAddress(draft.get('proxies', id));
        const [user, ...others] = this.#usersOf(id);
        const more = others.length > 0 ? ` and ${others.length} more` : '';
        if (user)
          throw new BelayError(
            'conflict',
            `${address} is the proxy of "${user.id}"${more}. Assign another first. Nothing was deleted.`,
          );
        draft.put('proxies', id, null);
        draft.put('proxy_checks', id, null);
        draft.putSecret(secretName(id, 'password'), null);
      }
    });
    return unique.size;
  }
}
