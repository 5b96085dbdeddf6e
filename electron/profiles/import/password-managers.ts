import type { ColumnRole } from '#shared/api/imports';
import { foldName } from '#shared/util/fold-name';

/** The layout of a password manager's export. Column names are folded and separated by spaces. */
export interface ExportFormat {
  name: string;
  /** The columns by which the format is recognized. */
  signature: string;
  /** The columns that are imported. */
  roles: Record<string, ColumnRole>;
  /** The format's other columns. They are never stored: notes and custom fields hold recovery codes and keys. */
  ignored: string;
  /** The column that holds the username of an entry whose username column is empty. */
  alternateUsername?: string;
  /** The columns that are set on an archived or deleted entry. */
  inactiveMarkers?: string;
  /** Whether the layout was inferred from the cells, so that the login columns need confirmation. */
  isInferred?: boolean;
}

const LOGIN_ROLES = { url: 'site', username: 'username', password: 'password' } as const;

export const BITWARDEN: ExportFormat = {
  name: 'Bitwarden',
  signature: 'name loginuri loginusername loginpassword',
  roles: { name: 'id', loginuri: 'site', loginusername: 'username', loginpassword: 'password', logintotp: 'totp' },
  ignored: 'folder collections favorite type notes fields reprompt archiveddate deleteddate',
  inactiveMarkers: 'archiveddate deleteddate',
};

/** Keeper's files have no header row: the reader supplies these names. */
export const KEEPER: ExportFormat = {
  name: 'Keeper',
  signature: 'title login password websiteaddress',
  roles: { title: 'id', login: 'username', password: 'password', websiteaddress: 'site', totp: 'totp' },
  ignored: 'folder notes sharedfolder customfields',
};

/** The first format whose signature matches is used, so a signature comes before any subset of it. */
const FORMATS: ExportFormat[] = [
  BITWARDEN,
  KEEPER,
  {
    name: '1Password',
    signature: 'title url username password favorite archived',
    roles: { ...LOGIN_ROLES, title: 'id', otpauth: 'totp' },
    ignored: 'favorite archived tags notes',
    inactiveMarkers: 'archived',
  },
  {
    name: 'LastPass',
    signature: 'url username password extra name grouping',
    roles: { ...LOGIN_ROLES, name: 'id', totp: 'totp' },
    ignored: 'extra grouping fav',
  },
  {
    name: 'KeePassXC',
    signature: 'group title username password url notes',
    roles: { ...LOGIN_ROLES, title: 'id', totp: 'totp' },
    ignored: 'group notes icon lastmodified created tags',
  },
  {
    name: 'KeePass',
    signature: 'account loginname password website comments',
    roles: { account: 'id', loginname: 'username', password: 'password', website: 'site' },
    ignored: 'comments',
  },
  {
    name: 'Dashlane',
    signature: 'username username2 title password url',
    roles: { ...LOGIN_ROLES, title: 'id', otpsecret: 'totp', otpurl: 'totp' },
    ignored: 'username2 username3 note category',
    alternateUsername: 'username2',
  },
  {
    name: 'Proton Pass',
    signature: 'type name url username password createtime',
    roles: { ...LOGIN_ROLES, name: 'id', totp: 'totp' },
    ignored: 'type email note createtime modifytime vault',
    alternateUsername: 'email',
  },
  {
    name: 'NordPass',
    signature: 'name url username password cardholdername',
    roles: { ...LOGIN_ROLES, name: 'id', totp: 'totp' },
    ignored:
      'additionalurls note cardholdername cardnumber cvc pin expirydate zipcode folder sharedfolder fullname ' +
      'phonenumber email address1 address2 city country state type customfields',
  },
  {
    name: 'Firefox',
    signature: 'url username password httprealm',
    roles: LOGIN_ROLES,
    ignored: 'httprealm formactionorigin guid timecreated timelastused timepasswordchanged',
  },
  {
    name: 'Safari',
    signature: 'title url username password',
    roles: { ...LOGIN_ROLES, title: 'id', otpauth: 'totp' },
    ignored: 'notes',
  },
  { name: 'Chrome', signature: 'name url username password', roles: { ...LOGIN_ROLES, name: 'id' }, ignored: 'note' },
];

export function findExportFormat(columnNames: string[]): ExportFormat | undefined {
  const names = new Set(columnNames.map(foldName));
  return FORMATS.find(({ signature }) => signature.split(' ').every((name) => names.has(name)));
}

/** The role that `format` gives the column `name`, or undefined if the column is not one of the format's. */
export function getFormatRole(format: ExportFormat, name: string): ColumnRole | undefined {
  const folded = foldName(name);
  if (Object.hasOwn(format.roles, folded)) return format.roles[folded];
  return format.ignored.split(' ').includes(folded) ? 'ignore' : undefined;
}
