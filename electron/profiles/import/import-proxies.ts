import type { RowError, Source } from '#shared/api/imports';
import type { ParsedInputOf } from '#shared/api/index';
import type { ProxyImportReport } from '#shared/api/profiles';
import { BelayError } from '#shared/errors';
import type { Upstream } from '#shared/proxy';
import { foldName } from '#shared/util/fold-name';
import { Draft } from '../draft';
import type { Fleet } from '../fleet';
import { paced, stage, type Job } from '../pace';
import { parseProxy, parseProxyCells, requireUpstream, type ProxyCells } from '../proxy-lines';
import { ProxyPool } from '../proxy-pool';
import { ProxyRotation } from '../proxy-rotation';
import { noteRowError } from '../row-errors';
import { splitLines } from '../source';
import { findCellProblem } from '../tables/cells';
import { previewRows, selectDelimiter } from '../tables/delimited-text';
import { findHeader, type HeaderRule } from '../tables/header';
import { parseTable, readWorkbookOrText, type Table } from '../tables/read-table';

const MAX_PROXIES = 50_000;

type ProxyRole = Exclude<keyof ProxyCells, 'proxy_host'>;

/** Column names without their `proxy` prefix. In a list of proxies, a login is the proxy's. */
const COLUMN_NAMES: Record<ProxyRole, RegExp> = {
  proxy: /^(|proxies|list|url|line|address|server|host|hostname|ip|ipaddress|endpoint)$/,
  proxy_port: /^port$/,
  proxy_type: /^(protocol|scheme|type)$/,
  proxy_user: /^(user|username|login)$/,
  proxy_password: /^(pass|password|passwd|pwd)$/,
};

function getProxyRole(columnName: string): ProxyRole | undefined {
  const name = foldName(columnName);
  const roles = Object.keys(COLUMN_NAMES) as ProxyRole[];
  return name ? roles.find((role) => COLUMN_NAMES[role].test(name.replace(/^proxy/, ''))) : undefined;
}

const HEADER_RULE: HeaderRule = {
  isKnownName: (name) => getProxyRole(name) !== undefined,
  advice: 'Name the columns "host", "port", "username" and "password", or a single column "proxy".',
};

interface ProxyEntry {
  row: number;
  parse(protocol: Upstream['protocol']): Upstream;
}

/** Columns with other names, such as a country, are not read. */
function listTableEntries({ columns, rows }: Table): ProxyEntry[] {
  const roles = columns.map(getProxyRole);
  const duplicateIndex = roles.findIndex((role, index) => role && roles.indexOf(role) < index);
  if (duplicateIndex >= 0)
    throw new BelayError(
      'bad_input',
      `The columns "${columns[roles.indexOf(roles[duplicateIndex])]}" and "${columns[duplicateIndex]}" mean the same. Remove one.`,
    );
  const missingLogin = roles.includes('proxy_user') !== roles.includes('proxy_password');
  if (missingLogin && roles.includes(undefined))
    throw new BelayError('bad_input', `Only one column of the login was recognized. ${HEADER_RULE.advice}`);
  return rows.map(({ row, cells, problem }) => ({
    row,
    parse(protocol) {
      const message =
        problem ??
        cells.map((cell, index) => roles[index] && findCellProblem(columns[index] ?? '', cell)).find(Boolean);
      if (message) throw new BelayError('bad_input', message);
      const values = Object.fromEntries(
        roles.flatMap((role, index) => (role && cells[index] ? [[role, cells[index]]] : [])),
      );
      return requireUpstream(parseProxyCells({ proxy_type: protocol, ...values }) ?? parseProxy(''));
    },
  }));
}

function listLineEntries(text: string): ProxyEntry[] {
  const isHeader = (line: string): boolean => line.length < 200 && line.split(/[\s,;:|@]+/).every(getProxyRole);
  // Empty lines and comments do not count towards MAX_PROXIES.
  return splitLines(text, MAX_PROXIES * 3)
    .map(({ row, text: line }) => ({ row, line: line.replace(/^"([^"]*)"$/, '$1') }))
    .filter(({ line }) => line && !/^(#|\/\/|```)/.test(line) && !isHeader(line))
    .map(({ row, line }) => ({ row, parse: (protocol) => requireUpstream(parseProxy(line, protocol)) }));
}

async function readProxyEntries(source: Source): Promise<ProxyEntry[]> {
  const content = await readWorkbookOrText(source, HEADER_RULE);
  if (typeof content !== 'string') return listTableEntries(content);
  const rows = previewRows(content, selectDelimiter(content, HEADER_RULE));
  const header = rows[findHeader(rows, HEADER_RULE).index] ?? [];
  // A proxy has a port, so a row with a digit-only cell is data even if its login is "user" and "pass".
  const hasHeader =
    header.filter(Boolean).length > 1 &&
    header.some((name) => getProxyRole(name) === 'proxy') &&
    !header.some((name) => /^\s*\d+\s*$|:\d/.test(name));
  return hasHeader ? listTableEntries(parseTable(content, HEADER_RULE)) : listLineEntries(content);
}

/** All or nothing. A dry run does everything but store. */
export async function importProxies(
  fleet: Fleet,
  input: ParsedInputOf<'proxies.import'>,
  job: Job,
): Promise<ProxyImportReport> {
  const entries = await readProxyEntries(input.source);
  if (entries.length === 0) throw new BelayError('bad_input', 'There are no proxies in it. Put one on each line.');
  if (entries.length > MAX_PROXIES)
    throw new BelayError('bad_input', `That is more than ${MAX_PROXIES.toLocaleString('en')} proxies. Split the list.`);
  const draft = new Draft(fleet.records);
  const rotation = new ProxyRotation(draft);
  const errors: RowError[] = [];
  const parsed: { row: number; upstream: Upstream }[] = [];
  await paced(entries, stage(job, 0, 3), (entry) =>
    noteRowError(errors, entry.row, () => {
      const upstream = entry.parse(input.protocol);
      rotation.registerUpstream(upstream);
      parsed.push({ row: entry.row, upstream });
    }),
  );

  const pool = new ProxyPool(draft);
  const proxies: ProxyImportReport['proxies'] = [];
  const seenIds = new Set<string>();
  await paced(parsed, stage(job, 1, 3), ({ row, upstream }) =>
    noteRowError(errors, row, () => {
      const rotated = input.keep_passwords ? undefined : rotation.findRotatedProxy(upstream);
      if (rotated && upstream.password) rotation.replacePassword(rotated, upstream.password);
      const proxy = rotated ? draft.get('proxies', rotated.id) : pool.add(upstream);
      const isUnchanged = seenIds.has(proxy.id) || !draft.changes('proxies', proxy.id);
      const status = isUnchanged ? 'unchanged' : rotated ? 'changed' : 'new';
      proxies.push({ ...fleet.proxies.row(proxy), row, known: status !== 'new', status });
      seenIds.add(proxy.id);
    }),
  );
  const applied = !input.dry_run && errors.length === 0;
  if (applied && !(await draft.commitInSlices(stage(job, 2, 3)))) return importProxies(fleet, input, job);
  return { applied, proxies, errors: errors.toSorted((a, b) => a.row - b.row) };
}
