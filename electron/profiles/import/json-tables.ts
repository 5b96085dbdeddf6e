import { z } from 'zod';
import { BelayError } from '#shared/errors';
import { parseJsonText } from '#shared/util/json-text';
import { isRecord } from '../../trust/json';
import { MAX_COLUMNS } from '../tables/header';
import { MAX_ROWS, TOO_MANY_ROWS } from '../tables/delimited-text';
import { createTable, type Table } from '../tables/read-table';

const Text = z.string().nullish();

const BitwardenItem = z.object({
  name: Text,
  archivedDate: Text,
  deletedDate: Text,
  login: z
    .object({ uris: z.array(z.object({ uri: Text })).nullish(), username: Text, password: Text, totp: Text })
    .nullish(),
});

const KeeperRecord = z.object({
  title: Text,
  login: Text,
  password: Text,
  login_url: Text,
  custom_fields: z.record(z.string(), z.unknown()).nullish(),
});

function parseEntries<Entry>(schema: z.ZodType<Entry>, entries: unknown[]): Entry[] {
  return entries.map((entry, index) => {
    const { data, error } = schema.safeParse(entry);
    if (data) return data;
    const path = error?.issues[0]?.path.join('.');
    throw new BelayError('bad_input', `Entry ${index + 1}${path ? `: "${path}"` : ''} has the wrong type.`);
  });
}

/** Gives the entries the column names of Bitwarden's CSV export. */
function convertBitwardenItems(items: unknown[]): Record<string, unknown>[] {
  return parseEntries(BitwardenItem, items).map(({ name, login, archivedDate, deletedDate }) => ({
    name,
    login_uri: login?.uris?.map(({ uri }) => uri).join(','),
    login_username: login?.username,
    login_password: login?.password,
    login_totp: login?.totp,
    archivedDate: archivedDate ?? deletedDate,
  }));
}

function convertKeeperRecords(records: unknown[]): Record<string, unknown>[] {
  return parseEntries(KeeperRecord, records).map(({ title, login, password, login_url, custom_fields }) => {
    const totp = Object.entries(custom_fields ?? {}).find(([key]) => /^(\$oneTimeCode|TFC:Keeper)/.test(key))?.[1];
    return { Title: title, Login: login, Password: password, 'Website Address': login_url, TOTP: [totp].flat()[0] };
  });
}

function findEntries(json: unknown): unknown[] {
  if (Array.isArray(json)) return json;
  if (!isRecord(json)) return [];
  const { encrypted, items, records } = json;
  if (encrypted === true)
    throw new BelayError('bad_input', 'The export is encrypted. Export it again as unencrypted JSON or CSV.');
  const hasKey = (list: unknown, key: string): list is unknown[] =>
    Array.isArray(list) && list.some((entry) => isRecord(entry) && key in entry);
  if (hasKey(items, 'login')) return convertBitwardenItems(items);
  if (hasKey(records, 'login_url')) return convertKeeperRecords(records);
  const [list, otherList] = Object.values(json).filter((value) => Array.isArray(value) && value.some(isRecord));
  if ('id' in json) return [json];
  if (Array.isArray(list) && !otherList) return list;
  throw new BelayError(
    'bad_input',
    'The JSON is not a list of accounts, nor an export of Bitwarden or Keeper. Export it as CSV.',
  );
}

function getCellText(value: unknown, name: string, entryNumber: number): string {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new BelayError(
      'bad_input',
      `Entry ${entryNumber}: "${name}" is too large for a JSON number. Put it in quotes.`,
    );
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return value;
  return Array.isArray(value) && value.every((item) => typeof item === 'string')
    ? value.join(',')
    : JSON.stringify(value);
}

/** A list of objects as a table with a column for each key. A row's number is its position in the list, from 1. */
export function parseJsonTable(text: string): Table {
  const entries = findEntries(parseJsonText(text, 'The JSON')).map((entry, index) => {
    if (isRecord(entry)) return new Map(Object.entries(entry));
    throw new BelayError('bad_input', `Entry ${index + 1} of the JSON list is not an object.`);
  });
  if (entries.length > MAX_ROWS) throw new BelayError('bad_input', TOO_MANY_ROWS);
  const names = [...new Set(entries.flatMap((entry) => [...entry.keys()]))];
  if (names.length > MAX_COLUMNS) throw new BelayError('bad_input', `The entries have more than ${MAX_COLUMNS} keys.`);
  const grid = entries.map((entry, index) => names.map((name) => getCellText(entry.get(name), name, index + 1)));
  return createTable(names, grid, 0);
}
