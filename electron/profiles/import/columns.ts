import { EXPORT_COLUMNS, type ColumnQuestion, type ColumnRole } from '#shared/api/imports';
import { BelayError } from '#shared/errors';
import { foldName } from '#shared/util/fold-name';
import { noSuch } from '../records';
import { looksSecret } from '../values';
import { getAliasRole, type RankedRole } from './column-aliases';
import { findAmbiguousLogin } from './login-columns';
import { getFormatRole } from './password-managers';
import type { AccountTable } from './read-accounts';

const SECRET_VALUE = /^otpauth:|:\/\/[^\s/:]*:[^\s/]*@|^[\w.-]+\.\w+:\d+:[^:\s]+:/i;
const MAPPED_RANK = -1;
const FORMAT_RANK = 100;
const REPEATABLE_ROLES: ColumnRole[] = ['field', 'ignore', 'tags'];
const SECRET_ROLES: ColumnRole[] = ['password', 'totp', 'cookies', 'proxy_password'];

export interface Column {
  name: string;
  /** `ignore` while the column has a question. */
  role: ColumnRole;
}

export interface ColumnMapping {
  columns: Column[];
  questions: ColumnQuestion[];
  notes: string[];
  /** Whether the table is a password manager's export to which no profile or proxy column was added. */
  isLoginList: boolean;
}

/** The name that `{{account.name}}` uses: `Daily Budget` is `daily_budget`. */
export function getFieldName(columnName: string): string {
  if (/^\p{Ll}[\p{L}\p{N}_]*$/u.test(columnName)) return columnName;
  const words = columnName.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join('_') ?? '';
}

export const isSecretRole = (role: ColumnRole): boolean => SECRET_ROLES.includes(role);

/** Resolves each key of `mapping` to a column, whose name it may spell in another case or with other punctuation. */
function resolveMapping(names: string[], mapping: Record<string, ColumnRole>): Map<string, ColumnRole> {
  return new Map(
    Object.entries(mapping).map(([key, role]) => {
      const [name, other] = names.includes(key) ? [key] : names.filter((each) => foldName(each) === foldName(key));
      if (name === undefined || other) throw new BelayError('bad_input', noSuch('column', key, names));
      return [name, role];
    }),
  );
}

function assertDistinctTargets(columns: Column[]): void {
  const namesByTarget = new Map<string, string>();
  for (const { name, role } of columns) {
    if (role === 'ignore' || role === 'tags') continue;
    const target = role === 'field' ? `field "${getFieldName(name)}"` : role;
    const other = namesByTarget.get(target);
    if (other)
      throw new BelayError('bad_input', `Two columns are both the ${target}: "${other}" and "${name}". Ignore one.`);
    namesByTarget.set(target, name);
  }
}

/**
 * Gives each column its role: from `mapping`, from the password manager's format, from a known name, or as one of
 * `storedFields`. Any other column that has values gets a question.
 */
export function mapColumns(
  table: AccountTable,
  mapping: Record<string, ColumnRole>,
  storedFields: Set<string>,
): ColumnMapping {
  const { format } = table;
  const mappedRoles = resolveMapping(table.columns, mapping);
  const isOwnExport = EXPORT_COLUMNS.every((name, index) => table.columns[index] === name);
  const getAddedRole = (name: string): ColumnRole | undefined => {
    const formatRole = format && getFormatRole(format, name);
    const role = mappedRoles.get(name) ?? formatRole ?? getAliasRole(name)?.role;
    return role === formatRole ? undefined : role;
  };
  const isLoginList =
    format !== undefined && !isOwnExport && !table.columns.some((name) => /^(id|proxy)/.test(getAddedRole(name) ?? ''));
  const hasSecretValues = (index: number): boolean =>
    table.rows.some(({ cells }) => SECRET_VALUE.test(cells[index]?.slice(0, 2000) ?? ''));

  const candidates = table.columns.map((name, index): RankedRole | undefined => {
    const mappedRole = mappedRoles.get(name);
    if (mappedRole) return { role: mappedRole, rank: MAPPED_RANK };
    if (isOwnExport && index >= EXPORT_COLUMNS.length && storedFields.has(name)) return undefined;
    const formatRole = format && getFormatRole(format, name);
    const alias = getAliasRole(name);
    if (isLoginList)
      return formatRole ? { role: formatRole, rank: 0 } : { role: alias?.role ?? 'ignore', rank: FORMAT_RANK };
    if (!formatRole || (alias && [alias.role, 'ignore'].includes(formatRole))) return alias;
    const isStoredField = formatRole === 'site' && storedFields.has(getFieldName(name));
    return isStoredField ? undefined : { role: formatRole, rank: FORMAT_RANK };
  });
  const questions: ColumnQuestion[] = [];
  const notes: string[] = [];
  const missingRoles = (roles: ColumnRole[]): ColumnRole[] =>
    roles.filter((role) => !candidates.some((candidate) => candidate?.role === role));
  const hasProxyAddress = missingRoles(['proxy', 'proxy_host']).length < 2;
  const addressRole: ColumnRole = missingRoles(['proxy_port']).length > 0 ? 'proxy' : 'proxy_host';
  const missingAddressRoles = hasProxyAddress ? [] : [addressRole];

  function resolveRole(name: string, index: number): ColumnRole {
    const candidate = candidates[index];
    const role = candidate?.role;
    if (role === 'ignore' || role === 'tags' || (role && role !== 'field' && candidate.rank === MAPPED_RANK))
      return role;
    const rivals = candidates.flatMap((other, otherIndex) =>
      other && otherIndex !== index && other.role === role && !REPEATABLE_ROLES.includes(other.role)
        ? [{ ...other, name: table.columns[otherIndex] }]
        : [],
    );
    const isMapped = mappedRoles.has(name);
    const rival = rivals.find(({ rank }) => rank <= (candidate?.rank ?? 0));
    if (role && !isMapped && !rival) return role;

    const isSecret = looksSecret(name) || (role !== undefined && isSecretRole(role)) || hasSecretValues(index);
    const canBeField = !isSecret && getFieldName(name) !== '';
    if (isMapped && !canBeField)
      notes.push(
        `"${name}" was left out: ${isSecret ? 'it seems to hold secrets, and fields are not kept secret' : 'a field needs a name'}.`,
      );
    if (canBeField && (isMapped || storedFields.has(getFieldName(name)))) return 'field';
    // An entry's title gives way to an added id column, as its email does to its username.
    const isUnusedFormatColumn = format && ['id', 'ignore'].includes(getFormatRole(format, name) ?? '');
    if (isMapped || isUnusedFormatColumn || table.rows.every(({ cells }) => !cells[index])) return 'ignore';
    const likelyRoles =
      rival && role
        ? [role]
        : missingRoles(isSecret ? ['password', 'totp'] : ['id', 'account', 'username', 'password']).concat(
            missingAddressRoles,
          );
    questions.push({
      name,
      reason: rival ? `Both it and "${rival.name}" could be the ${role}.` : 'Its name is not known.',
      choices: [...(canBeField ? ['field' as const] : []), 'ignore', ...likelyRoles],
    });
    return 'ignore';
  }

  const resolved = table.columns.map((name, index): Column => ({ name, role: resolveRole(name, index) }));
  questions.push(...findAmbiguousLogin(table, resolved).filter(({ name }) => !mappedRoles.has(name)));
  const questionNames = new Set(questions.map(({ name }) => name));
  const columns = resolved.map(({ name, role }): Column => ({ name, role: questionNames.has(name) ? 'ignore' : role }));
  assertDistinctTargets(columns);

  const fields = columns.filter(({ role }) => role === 'field').map(({ name }) => getFieldName(name));
  if (fields.length > 0) notes.push(`Kept as account fields: ${fields.join(', ')}.`);
  const ignored = columns.filter(
    ({ name, role }) => role === 'ignore' && !questionNames.has(name) && !mappedRoles.has(name),
  );
  if (format && !isOwnExport) notes.push(`Read as an export of ${format.name}.`);
  if (format && ignored.length > 0) notes.push(`Not stored: ${ignored.map(({ name }) => name).join(', ')}.`);
  return { columns, questions, notes, isLoginList };
}
