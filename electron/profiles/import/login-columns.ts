import type { ColumnQuestion } from '#shared/api/imports';
import { foldName } from '#shared/util/fold-name';
import type { Column } from './columns';
import type { AccountTable } from './read-accounts';

const PROXY_ROLE_BY_LOGIN_ROLE = { username: 'proxy_user', password: 'proxy_password' } as const;
/** A proxy line that is only an address, with or without a scheme and a port. */
const PROXY_WITHOUT_LOGIN = /^(?!direct$)(\w+:\/\/)?(\[[\da-f:.]+\]|[^\s:@,;|]+)([\s:,;|]+\d+)?\/?$/i;

/** Whether the login column at `loginIndex` can belong to the table's proxies. */
function canBeProxyLogin({ rows, format }: AccountTable, columns: Column[], loginIndex: number): boolean {
  const addressIndex = columns.findIndex(({ role }) => role === 'proxy' || role === 'proxy_host');
  const proxyColumns = columns.filter(({ role }) => role.startsWith('proxy'));
  // Providers' lists name their columns host and port, and a login beside those is usually the proxy's.
  const hasUnprefixedAddress = proxyColumns.some(
    ({ name, role }) => (role === 'proxy_host' || role === 'proxy_port') && !foldName(name).startsWith('proxy'),
  );
  if (hasUnprefixedAddress) return true;
  if (format) return false;
  if (!rows.some(({ cells }) => PROXY_WITHOUT_LOGIN.test(cells[addressIndex]?.slice(0, 300) ?? ''))) return false;
  const previous = columns.slice(0, loginIndex).findLast(({ role }) => role !== 'username' && role !== 'password');
  const namesAccount = columns.some(({ role }) => ['site', 'account', 'identity'].includes(role));
  return !namesAccount || (previous !== undefined && proxyColumns.includes(previous));
}

/** The questions for username and password columns that may not be the site's: its sign-in form would receive them. */
export function findAmbiguousLogin(table: AccountTable, columns: Column[]): ColumnQuestion[] {
  const hasValues = (index: number): boolean => table.rows.some(({ cells }) => cells[index]);
  if (!hasValues(columns.findIndex(({ role }) => role === 'password'))) return [];
  return columns.flatMap(({ name, role }, index): ColumnQuestion[] => {
    if (role !== 'username' && role !== 'password') return [];
    if (table.format?.isInferred)
      return [
        { name, reason: `The file has no header row; this is its column ${index + 1}.`, choices: [role, 'ignore'] },
      ];
    const proxyRole = PROXY_ROLE_BY_LOGIN_ROLE[role];
    const isSiteLogin = foldName(name) === `login${role}` || columns.some((other) => other.role === proxyRole);
    if (isSiteLogin || !canBeProxyLogin(table, columns, index)) return [];
    return [{ name, reason: `It could be the proxy's ${role} or the site's.`, choices: [proxyRole, role] }];
  });
}
