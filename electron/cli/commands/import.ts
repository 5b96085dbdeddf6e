import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ColumnRole, Encoding, RowError } from '#shared/api/imports';
import type { ProxyRow } from '#shared/api/profiles';
import { formatSignInImport } from '#shared/format/import-report';
import { COLUMN_ROLES } from '#shared/import-options';
import { ALL_ROWS, createEncodingOption } from '../options';
import { EXIT, type Session } from '../session';
import { table, warn } from '../terminal';

interface FileOptions {
  dryRun?: boolean;
  encoding?: Encoding;
}

interface ImportOptions extends FileOptions {
  column?: Record<string, ColumnRole>;
  rename?: Record<string, string>;
  add?: Record<string, null>;
  unmatched?: 'add' | 'rename';
  proxy?: string;
}

/** Splits at the last `=`, since a header can contain one and a role cannot. */
function collectColumn(pair: string, earlier: Record<string, ColumnRole> = {}): Record<string, ColumnRole> {
  const [, name, target] = /^(.+)=([^=]*)$/s.exec(pair) ?? [];
  const role = COLUMN_ROLES.find((candidate) => candidate === target?.trim().toLowerCase());
  if (!name || !role)
    throw new InvalidArgumentError(`It must look like HEADER=TARGET, with one of ${COLUMN_ROLES.join(', ')}.`);
  return { ...earlier, [name]: role };
}

function collectRename(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, row, label] = /^(\d+)=(.+)$/s.exec(pair) ?? [];
  if (!row || !label) throw new InvalidArgumentError('It must look like ROW=OLD_NAME, such as 2=acme.');
  return { ...earlier, [row]: label };
}

function collectAddedRow(row: string, earlier: Record<string, null> = {}): Record<string, null> {
  if (!/^\d+$/.test(row)) throw new InvalidArgumentError('It must be a row number.');
  return { ...earlier, [row]: null };
}

function proxyTable(proxies: ProxyRow[]): string {
  const rows = proxies.map(({ id, protocol, host, port, profiles, check }) => [
    id,
    `${protocol}://${host}:${port}`,
    profiles,
    check && (check.error ?? `${check.ip} ${check.country}, ${Math.round(check.milliseconds ?? 0)} ms`),
  ]);
  return table(['PROXY', 'ADDRESS', 'PROFILES', 'LAST CHECK'], rows, 'No proxies yet.');
}

export function addImportCommands(program: Command, session: Session): void {
  function reportErrors(file: string, errors: RowError[]): void {
    for (const { row, message } of errors) warn(`${file}, row ${row}: ${message}`);
    if (errors.length > 0) session.status = EXIT.badInput;
  }

  program
    .command('import <file>')
    .description("add or update profiles and accounts from a table or a password manager's export, all or nothing")
    .option('--dry-run', 'only say what would change')
    .option('--column <header=target>', 'say what a column holds, like "Login=username"; repeatable', collectColumn)
    .option('--rename <row=old-name>', 'this row renames that stored account; repeatable', collectRename)
    .option('--add <row>', 'this row is an additional account, not a rename; repeatable', collectAddedRow)
    .addOption(
      new Option('--unmatched <action>', 'decide for all rows that could be either').choices(['add', 'rename']),
    )
    .option('--proxy <line>', 'the proxy, or "direct", of new profiles whose rows have none')
    .addOption(createEncodingOption("the file's encoding"))
    .action(async (file: string, options: ImportOptions) => {
      const report = await session.call('profiles.import', {
        source: { path: resolve(file), encoding: options.encoding },
        dry_run: options.dryRun,
        mapping: options.column,
        renames: { ...options.add, ...options.rename },
        unmatched: options.unmatched,
        default_proxy: options.proxy,
      });
      const { formatImportReport, formatQuestions } = await import('../import-text');
      report.notes.forEach(warn);
      reportErrors(file, report.errors);
      formatQuestions(report).forEach(warn);
      if (report.question_count > 0) session.status = EXIT.badInput;
      session.print(report, formatImportReport(report));
    });

  const proxy = program.command('proxy').description('proxies');

  proxy
    .command('list')
    .description('list the proxies')
    .action(async () => {
      const { rows } = await session.call('proxies.list', { limit: ALL_ROWS });
      session.print({ proxies: rows }, proxyTable(rows));
    });

  proxy
    .command('import <file>')
    .description("add proxies from a provider's list, one to a line")
    .addOption(new Option('--protocol <name>', 'for lines that name none').choices(['http', 'https', 'socks5']))
    .option('--dry-run', 'only say what would change')
    .option('--keep-passwords', 'a new password at a stored address is an additional proxy, not a rotation')
    .addOption(createEncodingOption("the file's encoding"))
    .action(
      async (file: string, options: FileOptions & { protocol?: ProxyRow['protocol']; keepPasswords?: boolean }) => {
        const report = await session.call('proxies.import', {
          source: { path: resolve(file), encoding: options.encoding },
          protocol: options.protocol,
          keep_passwords: options.keepPasswords,
          dry_run: options.dryRun,
        });
        reportErrors(file, report.errors);
        const { formatProxyImport } = await import('../import-text');
        session.print(report, formatProxyImport(report));
      },
    );

  proxy
    .command('check [ids...]')
    .description('ask the echo service through these proxies, or all')
    .action(async (ids: string[]) => {
      const proxies = await session.call('proxies.check', { ids: ids.length > 0 ? ids : undefined });
      session.print({ proxies }, proxyTable(proxies));
      if (proxies.some(({ check }) => check?.error)) session.status = EXIT.failure;
    });

  program
    .command('cookies')
    .description('sign-ins from another browser')
    .command('import <profile> <file>')
    .description("add a sign-in from Netscape text, a cookie extension's JSON or Playwright's storage state")
    .addOption(createEncodingOption("the file's encoding"))
    .action(async (profile_id: string, file: string, { encoding }: FileOptions) => {
      const report = await session.call('cookies.import', { profile_id, source: { path: resolve(file), encoding } });
      reportErrors(file, report.errors);
      session.print(report, formatSignInImport(report));
    });
}
