import { useState, type ReactNode } from 'react';
import type { ProfileEdit } from '#shared/api/profiles';
import { proxyAddress } from '#shared/profile';
import { useQuery } from '../app/query';
import { Field } from '../ui/Field';

const SUGGESTED = 50;

/** A typed proxy, with the stored ones offered as the operator types. */
export function useProxyField(initial: string): { field: ReactNode; change: Pick<ProfileEdit, 'proxy' | 'proxy_id'> } {
  const [text, setText] = useState(initial);
  const search = text.replace(/ #\w+$/, '').slice(0, 200);
  const stored = useQuery('proxies.list', { search, limit: SUGGESTED }, ['profiles']).data?.rows ?? [];
  const [, id] = / #(\w+)$/.exec(text) ?? [];
  const field = (
    <>
      <Field
        label="Proxy"
        required
        list="stored-proxies"
        value={text}
        onChange={setText}
        placeholder="socks5://user:password@host:port"
        hint='A URL, a provider’s line such as host:port:user:password, or "direct" for none.'
      />
      <datalist id="stored-proxies">
        <option value="direct">No proxy</option>
        {stored.map((proxy) => (
          <option key={proxy.id} value={`${proxyAddress(proxy)} #${proxy.id}`}>
            {proxy.check?.country}
          </option>
        ))}
      </datalist>
    </>
  );
  if (text === initial) return { field, change: {} };
  return { field, change: id?.startsWith('proxy_') ? { proxy_id: id } : { proxy: text } };
}
