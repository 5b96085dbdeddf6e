import type { ColumnRole } from '#shared/api/imports';
import { foldName } from '#shared/util/fold-name';

/** When a table has several names for one role, the earliest here gets it. */
const ALIASES: Record<Exclude<ColumnRole, 'field' | 'ignore'>, string> = {
  id: 'id profileid profile profilename name title',
  site: 'site siteid platform website service domain',
  account: 'account accountlabel label accountname',
  identity: 'identity expectedidentity signedinas',
  entry_url: 'entryurl starturl',
  proxy: 'proxy proxyurl proxyline proxyaddress proxyserver proxyinfo',
  region: 'region proxyregion countrycode country proxycountry geo',
  timezone: 'timezone tz',
  locale: 'locale language lang',
  tags: 'tags tag group groups groupname',
  username: 'username loginusername login user email',
  password: 'password loginpassword pass passwd pwd pw',
  totp: 'totp totpsecret totpseed totpkey logintotp fakey 2fa 2fakey 2fasecret otp otpsecret otpauth otpurl',
  cookies: 'cookies cookie',
  proxy_type: 'proxytype proxyprotocol proxyscheme protocol',
  proxy_host: 'proxyhost proxyip host',
  proxy_port: 'proxyport port',
  proxy_user: 'proxyuser proxyusername proxylogin',
  proxy_password: 'proxypassword proxypass proxypwd',
};

/** The role that a column has, unless another column has the same role with a lower `rank`. */
export interface RankedRole {
  role: ColumnRole;
  rank: number;
}

const ROLES_BY_ALIAS = new Map(
  Object.entries(ALIASES).flatMap(([role, names]) =>
    names.split(' ').map((name, rank) => [name, { role: role as ColumnRole, rank }] as const),
  ),
);

export function getAliasRole(columnName: string): RankedRole | undefined {
  return ROLES_BY_ALIAS.get(foldName(columnName));
}
