import type { FleetRow } from '#shared/api/profiles';
import type { Account, Profile, Proxy } from '#shared/profile';
import type { AccountRecord, ProfileRecord, ProxyRecord, RecordReader } from './records';

export function proxyView({ password_hash: _hash, ...proxy }: ProxyRecord): Proxy {
  return proxy;
}

export function accountView(reader: RecordReader, { key, ...account }: AccountRecord): Account {
  return { ...account, checks: reader.find('checks', key) ?? {} };
}

export function rowView(reader: RecordReader, record: ProfileRecord, account: AccountRecord | null): FleetRow {
  const { key, proxy_id: _proxy, account_ids: _accounts, ...profile } = record;
  const proxy = reader.proxyOf(record);
  return {
    profile: { ...profile, proxy: proxy ? proxyView(proxy) : 'direct', checks: reader.find('checks', key) ?? {} },
    account: account && accountView(reader, account),
  };
}

export function profileView(reader: RecordReader, record: ProfileRecord): Profile {
  const accounts = reader.accountsOf(record).map((account) => accountView(reader, account));
  return { ...rowView(reader, record, null).profile, accounts };
}
