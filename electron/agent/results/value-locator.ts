import { count } from '#shared/count';
import type { ElementDescriptor } from '#shared/descriptor';
import type { EventOf } from '#shared/events';
import { type CollectionCandidate, convertColumns, type ReportedRow } from '#shared/model/collection';
import type { Output, OutputEvidence, OutputType } from '#shared/output';
import { getDigits } from '#shared/util/field-text';
import { parseBoolean } from '#shared/util/locale-booleans';
import { BrowserError } from '../../browser/profile-browser';
import type { ValueCandidate } from '../../browser/value-reader';
import { rethrowProgrammingError } from '../../logging/programming-error';
import { showsText } from '../../trust/result';
import { matchTable, type TableMatch } from '../../trust/results/table-match';
import type { RunContext } from '../run-context';
import { type TableDriver, TableReader } from './table-reader';

type Anchor = EventOf<'values_anchored'>['anchors'][number];
type Noted<Candidate> = Candidate & { step: number };
type MatchedTable = Noted<CollectionCandidate> & TableMatch;

export interface LocatedValues {
  output: Output;
  anchors: Anchor[];
  /** Why a value is not where its name says, or not whole. */
  problems: string[];
}

function showsRaw(candidate: ValueCandidate, raw: string, as: OutputType): boolean {
  if (as === 'number') return getDigits(candidate.raw) === getDigits(raw);
  return as === 'date' ? candidate.raw.includes(raw) : candidate.raw.toLowerCase() === raw.toLowerCase();
}

/** Whether the model reported every row that it could see. Rows below the viewport are none that it chose to leave out. */
function isWholePage({ reportedIndexes, inView }: MatchedTable): boolean {
  const lastSeenIndex = inView.includes(true) ? inView.lastIndexOf(true) : inView.length;
  const firstOmittedIndex = reportedIndexes.indexOf(-1);
  return (
    firstOmittedIndex < 0 ||
    (firstOmittedIndex > lastSeenIndex && reportedIndexes.slice(firstOmittedIndex).every((index) => index < 0))
  );
}

/** Whether a selection of rows can be complete without the table's other pages: it is the table's start, or the goal names each row. */
function isSelfContained(reported: ReportedRow[], { reportedIndexes }: MatchedTable, goal: string): boolean {
  const isNamed = (row: ReportedRow): boolean =>
    Object.values(row).some((cell) => typeof cell === 'string' && cell.length > 1 && showsText(goal, cell));
  return reported.every(isNamed) || reported.every((_, index) => reportedIndexes[index] === index);
}

/** Whether the goal asks for the rows that `name` stands for with no condition, as in "Report all invoices." */
function asksForAllRows(goal: string, name: string): boolean {
  const noun = RegExp.escape(name.split('_').at(-1)?.replace(/s$/, '') ?? name);
  return new RegExp(
    `\\b(all|every|alle|tou(te)?s|tod[ao]s|tutt[ei]) (of )?(the |my |our |les |l[ao]s )?${noun}s?([.!]|$)`,
    'i',
  ).test(goal);
}

/** Finds where each value that a model reports stands. That confirms it, and lets the run be saved as a routine. */
export class ValueLocator {
  readonly #values: Noted<ValueCandidate>[] = [];
  readonly #tables: Noted<CollectionCandidate>[] = [];
  #notedState = '';

  constructor(
    private readonly context: RunContext,
    private readonly driver: TableDriver,
  ) {}

  /** Notes the likely sites on a page while the model is thinking about it, since it may leave before it reports. */
  async notePage(state: string): Promise<void> {
    const { session, scope, journal, signal } = this.context;
    const { output, task_goal } = scope.contract;
    if (!output || state === this.#notedState || session.browser.dialog) return;
    this.#notedState = state;
    const { steps: step } = journal.run;
    const { values } = session.browser;
    const candidates = await values.listValueCandidates(output, task_goal, signal).catch(rethrowProgrammingError);
    this.#values.push(...(candidates ?? []).map((candidate) => ({ ...candidate, step })));
    if (!Object.values(output).includes('table')) return;
    const tables = await values.listCollectionCandidates(null, signal).catch(rethrowProgrammingError);
    this.#tables.push(...(tables ?? []).map((table) => ({ ...table, step })));
  }

  /** A new conversation takes its own way through the site. */
  clear(): void {
    this.#values.length = 0;
    this.#tables.length = 0;
    this.#notedState = '';
  }

  /** Tables come last, because reading the rest of one leaves the page that the model ended on. */
  async locate(output: Output, evidence: OutputEvidence): Promise<LocatedValues> {
    const located: LocatedValues = { output: { ...output }, anchors: [], problems: [] };
    const schema = Object.entries(this.context.scope.contract.output ?? {});
    const { steps: step } = this.context.journal.run;
    for (const [name, as] of schema) {
      const found = evidence[name];
      if (found && as !== 'table' && as !== 'file') await this.#locateScalar(located, name, as, found, step);
    }
    for (const [name] of schema) {
      const rows = output[name];
      if (!Array.isArray(rows) || !evidence[name]) continue;
      await (rows.length > 0 ? this.#locateTable(located, name, rows, step) : this.#confirmEmpty(located, name));
    }
    return located;
  }

  async #locateScalar(
    located: LocatedValues,
    name: string,
    as: OutputType,
    { raw, step: shownStep }: OutputEvidence[string],
    step: number,
  ): Promise<void> {
    const { session, scope, signal } = this.context;
    const noted = this.#values.filter((candidate) => candidate.name === name);
    if (as === 'boolean') return this.#locateBoolean(located, name, noted);
    const current = await session.browser.values.listCandidatesShowing(raw, as, name, scope.contract.task_goal, signal);
    const showing = [
      ...noted.filter((candidate) => showsRaw(candidate, raw, as)),
      ...current.map((candidate) => ({ ...candidate, step })),
    ];
    const sharedCount = Math.max(0, ...showing.map((candidate) => candidate.sharedCount));
    const steps = new Set([shownStep, ...showing.map((candidate) => candidate.step)]);
    const isQualified =
      showing.length > 0 && showing.every((candidate) => candidate.isQualified && !candidate.isRepeated);
    const better = noted.find((other) => {
      const isPlainer = isQualified && other.isExclusive && !other.isRepeated && other.sharedCount === sharedCount;
      if (isPlainer && as !== 'string' && !showsRaw(other, raw, as) && steps.has(other.step)) return true;
      if (showsRaw(other, raw, as) || other.sharedCount <= sharedCount || (other.isRepeated && showing.length === 0))
        return false;
      if (!steps.has(other.step)) return other.isComplete && other.sharedCount > 1 && sharedCount === 0;
      return other.isComplete || (other.isExclusive && as !== 'string');
    });
    if (better)
      return void located.problems.push(
        `The model gave "${raw}" as ${name}, but the page shows "${better.raw}" for "${better.label}".`,
      );
    // The last page may show the same figure by chance, under another name.
    const site =
      showing.findLast(({ isComplete, element }) => isComplete && element) ??
      showing.findLast(({ element }) => element !== null || current.length > 0);
    const isRounded = as === 'number' && /\p{L}$/u.test(raw);
    if (site?.element)
      located.anchors.push({
        name,
        as,
        step: site.step,
        element: { ...site.element, ...(isRounded && { rounded: true }) },
      });
  }

  /** A yes or no is the model's judgement, unless a control or a text with the output's name states it. */
  #locateBoolean(located: LocatedValues, name: string, noted: Noted<ValueCandidate>[]): void {
    const stated = noted.filter(
      ({ raw, isComplete, isRepeated }) => isComplete && !isRepeated && parseBoolean(raw) !== null,
    );
    const latest = stated.filter(({ step }) => step === stated.at(-1)?.step);
    const site = latest.find(({ raw }) => parseBoolean(raw) === located.output[name]);
    if (site?.element) located.anchors.push({ name, as: 'boolean', step: site.step, element: site.element });
    if (!site && latest[0])
      located.problems.push(
        `The model gave ${JSON.stringify(located.output[name])} as ${name}, but the page shows "${latest[0].raw}" for "${latest[0].label}".`,
      );
  }

  async #confirmEmpty(located: LocatedValues, name: string): Promise<void> {
    const { session, scope, signal } = this.context;
    if (!asksForAllRows(scope.contract.task_goal, name)) return;
    const tables = await session.browser.values.listCollectionCandidates(null, signal);
    const { rows = [] } =
      tables.find(({ element }) => !element.items && showsText(element.section ?? name, name)) ?? {};
    if (rows.length > 0) located.problems.push(`${name} is empty, but the page shows ${count(rows.length, 'row')}.`);
  }

  async #locateTable(located: LocatedValues, name: string, reported: ReportedRow[], step: number): Promise<void> {
    const { session, scope, signal } = this.context;
    const current = await session.browser.values.listCollectionCandidates(reported.at(-1) ?? null, signal);
    const tables = [...this.#tables, ...current.map((table) => ({ ...table, step }))];
    const matches = tables.flatMap((table): MatchedTable[] => {
      const match = matchTable(reported, table);
      return match ? [{ ...table, ...match }] : [];
    });
    const countRows = ({ reportedIndexes }: MatchedTable): number =>
      reportedIndexes.filter((index) => index >= 0).length;
    const last = matches
      .filter((match) => match.step === matches.at(-1)?.step)
      .toSorted((a, b) => countRows(b) - countRows(a))[0];
    if (!last) return;
    if (last.problem) return void located.problems.push(`In ${name}, ${last.problem}`);
    const getIdentity = ({ element: { columns, selector, items } }: CollectionCandidate): string =>
      JSON.stringify(items ? [selector, items] : columns);
    const pages = matches.filter((match) => getIdentity(match) === getIdentity(last));
    // A goal such as "the 10 newest" asks for the start of the table, not for all of it.
    const isPrefix = new RegExp(`(?<!\\d)${reported.length}(?!\\d)`).test(scope.contract.task_goal);
    const isAll = asksForAllRows(scope.contract.task_goal, name);
    const first = pages.findLast(
      (page) =>
        page.reportedIndexes[0] === 0 &&
        (isPrefix || isAll || isWholePage(page)) &&
        !pages.some(
          (other) =>
            other.step < page.step &&
            isWholePage(other) &&
            other.reportedIndexes[0] === 0 &&
            other.rows.length < page.rows.length,
        ),
    );
    // Otherwise the model chose some of the rows, which only it can repeat.
    if (!first || !(isPrefix || isAll || isWholePage(last))) {
      const hasUnreadPages = tables.every((table) => getIdentity(table) !== getIdentity(last) || table.hasMoreRows);
      if (isAll && last.reportedIndexes.includes(-1))
        located.problems.push(`${name} lacks rows of the table, though the goal asks for all.`);
      else if (hasUnreadPages && !isPrefix && !isSelfContained(reported, last, scope.contract.task_goal))
        located.problems.push(`${name} may lack rows. The model chose them without reading the table's further pages.`);
      return;
    }
    const columns = Object.fromEntries(
      Object.entries(last.columns).map(([key, column]) => [key, last.element.columns?.[column] ?? column]),
    );
    const element: ElementDescriptor = { ...first.element, columns };
    const anchor: Anchor = {
      name,
      as: 'table',
      step: first.step,
      last_step: last.step,
      element,
      ...(isPrefix && { max_rows: reported.length }),
    };
    const problem = isPrefix
      ? null
      : last.step === step
        ? await this.#completeTable(located, name, element, reported)
        : (last.hasMoreRows || last.reportedIndexes.includes(-1)) &&
          'It has further rows, which the model did not read.';
    if (problem) located.problems.push(`${name} is not whole. ${problem}`);
    else located.anchors.push(anchor);
  }

  /** The model reported every row that it saw, so it means the whole table. Reads the rest, if there is one. */
  async #completeTable(
    located: LocatedValues,
    name: string,
    element: ElementDescriptor,
    reported: ReportedRow[],
  ): Promise<string | null> {
    try {
      const { rows, context } = await new TableReader(this.context, this.driver, element).read(false);
      if (rows.length <= reported.length) return null;
      located.output[name] = convertColumns(rows, context);
      this.context.journal.note(
        `The model reported ${reported.length} rows of ${name}. Belay read all ${rows.length}.`,
      );
      return null;
    } catch (error) {
      if (error instanceof BrowserError && error.fault.startsWith('target_')) return error.message;
      throw error;
    }
  }
}
