import type { Source } from '#shared/api/imports';
import type { OutputOf } from '#shared/api/index';
import { BelayError } from '#shared/errors';
import { foldName } from '#shared/util/fold-name';
import { looksSecret } from '../values';
import { findCellProblem } from './cells';
import { readTable } from './read-table';
import { unescapeFormula } from './write-table';

const KEY_COLUMNS = new Map<string, 'account' | 'id'>([
  ['account', 'account'],
  ['accountlabel', 'account'],
  ['id', 'id'],
  ['profile', 'id'],
  ['profileid', 'id'],
]);

/** Whether the column `name` holds the account label or the profile id. */
export function getKeyColumn(name: string): 'account' | 'id' | undefined {
  return KEY_COLUMNS.get(foldName(name));
}

/** A task's inputs, a row per account. */
export async function readInputs(source: Source): Promise<OutputOf<'tables.read'>> {
  const table = await readTable(source, {
    isKnownName: (name) => getKeyColumn(name) !== undefined,
    advice: 'One column must be named "account" or "id", and the others after the inputs.',
  });
  const names = table.columns.map((name) => getKeyColumn(name) ?? name);
  const duplicate = names.find((name, index) => names.indexOf(name) < index);
  if (duplicate) throw new BelayError('bad_input', `Two columns both mean "${duplicate}". Rename or remove one.`);
  const left_out = names.filter((name) => looksSecret(name) || foldName(name) === 'proxy');
  const keptColumns = [...names.entries()].filter(([, name]) => !left_out.includes(name));
  const rows = table.rows.map(({ row, cells, problem }) => {
    const entries = keptColumns.map(([index, name]) => [name, unescapeFormula(cells[index] ?? '')] as const);
    const message = problem ?? entries.map(([name, cell]) => findCellProblem(name, cell)).find(Boolean);
    if (message) throw new BelayError('bad_input', `Row ${row}: ${message}`);
    const inputs = Object.fromEntries(entries);
    if (!inputs.account && !inputs.id) throw new BelayError('bad_input', `Row ${row} names no account.`);
    return inputs;
  });
  return { columns: keptColumns.map(([, name]) => name), rows, left_out };
}
