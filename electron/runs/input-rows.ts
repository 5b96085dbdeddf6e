import type { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import { templateNames } from '#shared/templates';
import { foldName } from '#shared/util/fold-name';
import type { Fleet } from '../profiles/fleet';
import { findSites } from '../profiles/site-lookup';
import { findSpreadsheetDamage } from '../profiles/tables/cells';
import { getKeyColumn } from '../profiles/tables/inputs';
import type { Target } from './targets';

type InputRow = Record<string, string>;

/** A column that identifies the account of a row. */
interface IdentifyingColumn {
  name: string;
  matchesTarget(cell: string, target: Target): boolean;
}

const normalizeKey = (text: string): string => text.trim().normalize('NFKC').toLowerCase();
const getLabel = ({ profile, account }: Target): string => account?.label ?? profile.id;

function findIdentifyingColumns(
  fleet: Fleet,
  contract: Contract,
  rows: InputRow[],
  names: string[],
): IdentifyingColumn[] {
  const inputNames = new Set(templateNames(contract));
  const sites = fleet.sites.list();
  const isProfileId = (cell: string): boolean => fleet.records.find('profiles', cell) !== undefined;
  const hasAccountColumn = names.some((name) => getKeyColumn(name) === 'account');

  function getMatcher(name: string): IdentifyingColumn['matchesTarget'] | undefined {
    const isInput = inputNames.has(name);
    const role = getKeyColumn(name) ?? foldName(name);
    if (role === 'account') return (cell, target) => normalizeKey(cell) === normalizeKey(getLabel(target));
    if (role === 'id') {
      // Beside an account column, a task's own {{id}} may be that of an order or a campaign.
      if (isInput && hasAccountColumn && !rows.some((row) => isProfileId(row[name]?.trim() ?? ''))) return undefined;
      return (cell, { profile }) =>
        isProfileId(cell) ? cell === profile.id : normalizeKey(cell) === normalizeKey(profile.id);
    }
    if (isInput) return undefined;
    if (role === 'site' || role === 'siteid')
      return (cell, { account }) => !account || findSites(cell, sites).some(({ id }) => id === account.site_id);
    if (role === 'username')
      return (cell, { account }) => !account?.username || normalizeKey(cell) === normalizeKey(account.username);
    if (role === 'identity')
      return (cell, { account }) => !account || normalizeKey(cell) === normalizeKey(account.identity);
    return undefined;
  }

  return names.flatMap((name) => {
    const matchesTarget = getMatcher(name);
    return matchesTarget ? [{ name, matchesTarget }] : [];
  });
}

/** `rows` without the columns that neither identify an account nor fill one of the task's inputs. */
export function removeUnusedColumns(contract: Contract, rows: InputRow[]): InputRow[] {
  const keptNames = new Set([...templateNames(contract).map(foldName), 'site', 'siteid', 'username', 'identity']);
  const isKept = ([name]: [string, string]): boolean =>
    getKeyColumn(name) !== undefined || keptNames.has(foldName(name));
  return rows.map((row) => Object.fromEntries(Object.entries(row).filter(isKept)));
}

/**
 * Returns a lookup of each target's inputs: the one row whose filled identifying columns all name that target.
 * The lookup throws `bad_input` for no row, for several, and for a row that names an account of two targets.
 */
export function createInputLookup(fleet: Fleet, contract: Contract, rows: InputRow[]): (target: Target) => InputRow {
  if (rows.length === 0) return () => ({});
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const [accountColumn, idColumn] = ['account', 'id'].map((role) => names.find((name) => getKeyColumn(name) === role));
  if (!accountColumn && !idColumn)
    throw new BelayError(
      'bad_input',
      `The inputs need an "account" or "id" column to say whose each row is. They have: ${names.join(', ')}.`,
    );
  const columns = findIdentifyingColumns(fleet, contract, rows, names);
  const indexedIdColumn = columns.find(({ name }) => name === idColumn)?.name;
  const getCell = (row: InputRow, name: string | undefined): string => (name && row[name]?.trim()) || '';
  const createKey = (id: string, label: string): string => `${normalizeKey(id)}\n${normalizeKey(label)}`;
  const rowsByKey = Map.groupBy(rows, (row) => createKey(getCell(row, indexedIdColumn), getCell(row, accountColumn)));
  const inputNames = new Set(templateNames(contract));
  const recipients = new Map<InputRow, Target>();

  return (target) => {
    const [id, label] = [target.profile.id, getLabel(target)];
    const [row, otherRow] = [createKey(id, label), createKey('', label), createKey(id, '')]
      .flatMap((key) => rowsByKey.get(key) ?? [])
      .filter((candidate) =>
        columns.every((column) => {
          const cell = getCell(candidate, column.name);
          return !cell || column.matchesTarget(cell, target);
        }),
      );
    if (!row || otherRow)
      throw new BelayError(
        'bad_input',
        `The inputs have ${row ? 'several rows' : 'no row'} for ${label} in profile ${id}. ` +
          `Rows are matched by ${columns.map(({ name }) => `"${name}"`).join(' and ')}.`,
      );
    const recipient = recipients.get(row);
    if (recipient && getCell(row, accountColumn))
      throw new BelayError(
        'bad_input',
        `The inputs row for ${label} matches an account of ${recipient.profile.id} and one of ${id}. ` +
          `Tell them apart with ${recipient.profile.id === id ? 'a "site"' : 'an "id"'} column.`,
      );
    recipients.set(row, target);
    // An empty cell is a missing value, so that a template never fills in as nothing. An unused column may be a
    // secret, and inputs are stored with the run.
    const entries = Object.entries(row).filter(([name, value]) => value !== '' && inputNames.has(name));
    const problem = entries.map(([name, value]) => findSpreadsheetDamage(name, value)).find(Boolean);
    if (problem) throw new BelayError('bad_input', `The inputs row for ${label}: ${problem}`);
    return Object.fromEntries(entries);
  };
}
