import type { ColumnRole } from '#shared/api/imports';
import type { AccountEdit } from '#shared/api/profiles';
import { BelayError } from '#shared/errors';
import type { Site } from '#shared/site';
import type { ProfileChange } from '../editor';
import { parseProxyCells } from '../proxy-lines';
import { noSuch } from '../records';
import { parseLocale, parseRegion, parseTimezone } from '../regions';
import { findSites } from '../site-lookup';
import { findCellProblem, isMaskedSecret } from '../tables/cells';
import type { TableRow } from '../tables/read-table';
import { unescapeFormula } from '../tables/write-table';
import { parseName, parseTags } from '../values';
import { getFieldName, isSecretRole, type Column } from './columns';

/** One parsed row. An empty cell is undefined, and so changes nothing. */
export interface ImportRow {
  row: number;
  profile: ProfileChange;
  account: Partial<AccountEdit> | null;
  fields: Record<string, string>;
  /** The fields named after the table's secret columns, which an earlier import may have stored in the clear. */
  removedFields: string[];
  /** The unparsed cell of the cookies column. */
  cookies?: string;
}

const ACCOUNT_ROLES = ['site', 'account', 'identity', 'entry_url', 'username', 'password', 'totp'] as const;

const EMAIL_WITH_PASSWORD = /^[^\s@:;|]+@[\w-]+(\.[\w-]+)+[:;|][^@\s]\S*$/;

/** Why a secret in `values` is unusable or would be stored unencrypted, or undefined. The message never quotes it. */
function findSecretProblem({ username, password, entry_url }: Partial<Record<ColumnRole, string>>): string | undefined {
  if (password && isMaskedSecret(password))
    return 'The password is a mask of asterisks or bullets. Enter the password, or leave the cell empty to keep the stored one.';
  if (username && !password && EMAIL_WITH_PASSWORD.test(username))
    return 'The username seems to be an email address followed by a password. Move the password to a "password" column.';
  if (entry_url && URL.parse(entry_url)?.password)
    return 'The entry_url contains a password, which would be stored unencrypted. Remove the login from the URL.';
  return undefined;
}

function resolveSiteId(name: string, sites: Site[]): string {
  const [site, other] = findSites(name, sites);
  const ids = sites.map(({ id }) => id);
  if (!site) throw new BelayError('bad_input', `${noSuch('site', name, ids)} Add the site first.`);
  if (other)
    throw new BelayError('bad_input', `"${name}" could be the site ${site.id} or ${other.id}. Write the site's id.`);
  return site.id;
}

/** Returns the reader of one table's rows. It throws `bad_input` for a row that is wrong in itself. */
export function createRowReader(
  columns: Column[],
  sites: Site[],
  storedProfileIds: string[] = [],
): (row: TableRow) => ImportRow {
  const storedIdsByLowerCase = Map.groupBy(storedProfileIds, (id) => id.toLowerCase());
  const fieldNames = columns.map(({ name }) => getFieldName(name));
  const siteIds = new Map<string, string>();
  return ({ row, cells, problem }) => {
    if (problem) throw new BelayError('bad_input', problem);
    const values: Partial<Record<ColumnRole, string>> = {};
    const fields: [string, string][] = [];
    const removedFields: string[] = [];
    const tags: string[] = [];
    for (const [index, { name, role }] of columns.entries()) {
      const cell = cells[index];
      if (!cell || role === 'ignore') continue;
      const cellProblem = role !== 'cookies' && findCellProblem(name, cell);
      if (cellProblem) throw new BelayError('bad_input', cellProblem);
      const fieldName = fieldNames[index] ?? name;
      if (isSecretRole(role)) removedFields.push(fieldName);
      const value = isSecretRole(role) ? cell : unescapeFormula(cell);
      if (role === 'field') fields.push([fieldName, value]);
      else if (role === 'tags') tags.push(value);
      else values[role] = value;
    }
    const secretProblem = findSecretProblem(values);
    if (secretProblem) throw new BelayError('bad_input', secretProblem);
    const { site, account, identity, entry_url, username, password, totp } = values;
    if (site && !siteIds.has(site)) siteIds.set(site, resolveSiteId(site, sites));
    const site_id = site && siteIds.get(site);
    const label = account && parseName('account label', account);
    const id = parseName('profile id', values.id ?? '');
    const similarIds = storedIdsByLowerCase.get(id.toLowerCase());
    if (similarIds && !similarIds.includes(id))
      throw new BelayError(
        'bad_input',
        `The id "${id}" differs only in case from the profile "${similarIds[0]}". Write that id to update it, or another id to add a profile.`,
      );
    return {
      row,
      profile: {
        id,
        route: parseProxyCells(values),
        region: values.region && parseRegion(values.region),
        timezone: values.timezone && parseTimezone(values.timezone),
        locale: values.locale && parseLocale(values.locale),
        tags: tags.length > 0 ? parseTags(tags) : undefined,
      },
      account: ACCOUNT_ROLES.some((role) => values[role])
        ? { site_id, label, identity, entry_url, username, password, totp }
        : null,
      fields: Object.fromEntries(fields),
      removedFields,
      cookies: values.cookies,
    };
  };
}
