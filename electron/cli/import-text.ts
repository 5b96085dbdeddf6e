import type { ColumnRole } from '#shared/api/imports';
import type { ImportReport, ProxyImportReport } from '#shared/api/profiles';
import { count } from '#shared/count';
import { formatRowChange } from '#shared/format/import-report';
import { COLUMN_ROLES } from '#shared/import-options';
import { proxyAddress } from '#shared/profile';
import { oneLine, table } from './terminal';

const ROLE_HINTS: Partial<Record<ColumnRole, string>> = {
  field: 'not secret: exported, and readable by tasks and models',
  ignore: 'not stored',
  username: "typed into the site's sign-in form",
  password: "kept in the vault, and typed into the site's sign-in form",
  proxy_user: 'sent to the proxy only',
  proxy_password: 'kept in the vault, and sent to the proxy only',
};

/** Quotes `text` so that the platform's shell passes it on as one unchanged argument. */
function quoteArgument(text: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_=.@-]*$/u.test(text)) return text;
  return process.platform === 'win32'
    ? `"${text.replaceAll('"', '""')}"`
    : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

function formatChoices(question: string, choices: [flag: string, hint: string | undefined][]): string {
  const width = Math.max(...choices.map(([flag]) => flag.length));
  const lines = choices.map(([flag, hint = '']) => `  ${flag.padEnd(width)}  ${hint}`.trimEnd());
  return [`${oneLine(question)} Add one of:`, ...lines].join('\n');
}

/** Each open question with the flags that answer it. */
export function formatQuestions({ column_questions, rename_questions }: ImportReport): string[] {
  const columnTexts = column_questions.map(({ name, reason, choices }) =>
    formatChoices(
      `What does the column "${name}" hold? ${reason}`,
      choices.map((role) => [`--column ${quoteArgument(`${oneLine(name)}=${role}`)}`, ROLE_HINTS[role]]),
    ),
  );
  if (columnTexts.length > 0) return [...columnTexts, `--column also accepts: ${COLUMN_ROLES.join(', ')}.`];
  const renameTexts = rename_questions
    .filter(({ answer }) => answer === undefined)
    .map(({ row, profile_id, label, candidates }) =>
      formatChoices(`Row ${row}: is "${label}" a new name for an account of "${profile_id}"?`, [
        ...candidates.map((candidate): [string, string] => [
          `--rename ${quoteArgument(`${row}=${candidate}`)}`,
          'keeps its history and secrets',
        ]),
        [`--add ${row}`, 'an additional account'],
      ]),
    );
  return renameTexts.length > 1
    ? [...renameTexts, 'To answer all at once, add --unmatched rename or --unmatched add.']
    : renameTexts;
}

function formatCounts({ created, updated, unchanged }: ImportReport['profiles']): string {
  return `${created} new, ${updated} updated, ${unchanged} unchanged`;
}

/** A dry run lists every row that changes something. An import lists those that changed stored values. */
export function formatImportReport(report: ImportReport): string {
  const { applied, error_count, question_count, statuses } = report;
  const obstacles = [
    error_count > 0 && count(error_count, 'error'),
    question_count > 0 && count(question_count, 'open question'),
  ].filter(Boolean);
  if (obstacles.length > 0) return `Nothing was imported: ${obstacles.join(' and ')}.`;
  const listed = report.preview.filter(({ status }) => status !== 'unchanged' && !(applied && status === 'new'));
  const unlistedCount = statuses.renamed + statuses.changed + (applied ? 0 : statuses.new) - listed.length;
  const rows = listed.map((row) => [
    row.row,
    row.status,
    row.profile.id,
    row.account?.label,
    proxyAddress(row.profile.proxy),
    formatRowChange(row),
  ]);
  return [
    table(['ROW', 'STATUS', 'PROFILE', 'ACCOUNT', 'PROXY', 'CHANGES'], rows, ''),
    unlistedCount > 0 && `And ${count(unlistedCount)} more.`,
    `${applied ? 'Imported' : 'A dry run, so nothing was changed. Read'} ${count(report.rows, 'row')}.`,
    `Profiles: ${formatCounts(report.profiles)}.`,
    `Accounts: ${formatCounts(report.accounts)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function formatProxyImport({ applied, proxies }: ProxyImportReport): string {
  const { new: added = [], changed = [] } = Object.groupBy(proxies, ({ status }) => status);
  const rows = changed.map((proxy) => [proxy.row, proxy.status, proxyAddress(proxy), proxy.profiles]);
  const counts = `${count(added.length, 'new proxy', 'new proxies')}${changed.length > 0 ? ` and ${count(changed.length, 'changed password')}` : ''}`;
  return [
    table(['ROW', 'STATUS', 'PROXY', 'PROFILES'], rows, ''),
    applied ? `Imported ${counts}.` : `Read ${counts}. Nothing was changed.`,
  ]
    .filter(Boolean)
    .join('\n');
}
