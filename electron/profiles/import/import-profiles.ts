import type { RowError } from '#shared/api/imports';
import type { ParsedInputOf } from '#shared/api/index';
import type { ImportReport } from '#shared/api/profiles';
import { BelayError } from '#shared/errors';
import type { Fleet } from '../fleet';
import { paced, stage, type Job } from '../pace';
import { parseProxy } from '../proxy-lines';
import { noteRowError } from '../row-errors';
import type { TableRow } from '../tables/read-table';
import { AccountMatcher } from './account-matcher';
import { mapColumns } from './columns';
import { CookiePlan } from './cookie-plan';
import { LoginRowReader } from './login-rows';
import { ImportPlan } from './plan';
import { readAccountTable } from './read-accounts';
import { createRowReader, type ImportRow } from './rows';

const MAX_REPORTED_ROWS = 200;

/** All or nothing: an error or an open question stores nothing. A dry run does everything but store. */
export async function importProfiles(
  fleet: Fleet,
  input: ParsedInputOf<'profiles.import'>,
  job: Job,
): Promise<ImportReport> {
  const { records } = fleet;
  const defaultRoute = input.default_proxy ? parseProxy(input.default_proxy) : undefined;
  const table = await readAccountTable(input.source, input.mapping);
  const storedFields = new Set(records.all('accounts').flatMap(({ fields }) => Object.keys(fields)));
  const { columns, questions, notes, isLoginList } = mapColumns(table, input.mapping, storedFields);
  const hasIds = isLoginList || columns.some(({ role }) => role === 'id');
  const rowNumbers = new Set(table.rows.map(({ row }) => String(row)));
  const unknownRow = Object.keys(input.renames).find((row) => !rowNumbers.has(row));
  if (unknownRow) throw new BelayError('bad_input', `Row ${unknownRow} cannot be renamed or added: it holds no data.`);

  for (;;) {
    const matcher = new AccountMatcher(records, input);
    const cookies = new CookiePlan(fleet);
    const plan = new ImportPlan(records, matcher, cookies, defaultRoute);
    const loginReader =
      isLoginList && table.format
        ? new LoginRowReader(records, columns, table.format, defaultRoute !== undefined)
        : undefined;
    const readRow = createRowReader(
      columns,
      records.all('sites'),
      records.all('profiles').map(({ id }) => id),
    );
    const readRows = (row: TableRow): ImportRow[] => loginReader?.readRows(row) ?? [readRow(row)];
    const errors: RowError[] = [];
    const rows: ImportRow[] = [];
    if (!hasIds && questions.length === 0)
      errors.push({ row: table.headerRow || 1, message: 'No column holds the profile id. Name one "id".' });

    // Errors that come of a column without a role would only distract from its question.
    await paced(hasIds && questions.length === 0 ? table.rows : [], stage(job, 0, 3), (tableRow) =>
      noteRowError(errors, tableRow.row, () => {
        for (const row of readRows(tableRow)) {
          plan.registerRow(row);
          rows.push(row);
        }
      }),
    );
    const failedRows = new Set<number>();
    const passes = [(row: ImportRow) => plan.rotateProxy(row), (row: ImportRow) => plan.applyRow(row)];
    for (const [index, pass] of passes.entries()) {
      await paced(rows, stage(job, 2 + index, 6), (row) => {
        if (!failedRows.has(row.row)) noteRowError(errors, row.row, () => pass(row));
      });
      for (const { row } of errors) failedRows.add(row);
    }
    const skipNotes = loginReader?.getSkipNotes() ?? [];
    if (loginReader && rows.length + errors.length + questions.length === 0)
      errors.push({ row: table.headerRow || 1, message: `No entry can be imported. ${skipNotes.splice(0).join(' ')}` });

    const { open = [], answered = [] } = Object.groupBy(matcher.questions, (question) =>
      question.answer === undefined ? 'open' : 'answered',
    );
    const question_count = questions.length + open.length;
    const applied = !input.dry_run && errors.length + question_count === 0;
    // Another edit came in between, so the plan may be out of date.
    if (applied && !(await plan.draft.commitInSlices(stage(job, 2, 3)))) continue;
    // The profiles are stored by now, so this step cannot be cancelled.
    if (applied)
      await paced(cookies.states, { signal: new AbortController().signal, progress() {} }, ({ profileId, state }) =>
        fleet.signIns.importState(profileId, state),
      );

    return {
      applied,
      rows: loginReader ? rows.length : table.rows.length,
      format: table.format?.name ?? null,
      profiles: plan.profiles,
      accounts: plan.accounts,
      statuses: plan.statusCounts,
      columns,
      column_questions: questions,
      rename_questions: [...open.slice(0, MAX_REPORTED_ROWS), ...answered.slice(0, MAX_REPORTED_ROWS)].toSorted(
        (a, b) => a.row - b.row,
      ),
      question_count,
      preview: plan.getPreview(),
      errors: errors.toSorted((a, b) => a.row - b.row).slice(0, MAX_REPORTED_ROWS),
      error_count: errors.length,
      notes: [...notes, ...skipNotes, ...plan.getNotes(), ...cookies.getNotes()],
    };
  }
}
