import type { Action } from '../action';
import type { ElementDescriptor } from '../descriptor';
import type { OutputValue } from '../output';
import type { LocaleContext } from '../util/locale-context';
import { parseDate } from '../util/locale-dates';
import { parseNumber } from '../util/locale-numbers';

export const MAX_TABLE_ROWS = 20_000;
export const MAX_TABLE_PAGES = 500;

const EMPTY_CELL = /^[-–—]?$/;
/** Leaves out codes such as `007` and names such as `Sale 2`. */
const AMOUNT = /^(?!0\d)(?:[A-Z]{0,2}\p{Sc}[A-Z]{0,2}|[^\p{L}#])+$/u;

export type TextRow = Record<string, string>;
export type ReportedRow = Extract<OutputValue, unknown[]>[number];

export interface DrawnRow {
  cells: TextRow;
  /** Equal for two rows with the same text and links. */
  key: string;
  /** Its position and height in the scrolled content, in CSS pixels. */
  offset: number;
  height: number;
}

/** A control just below a table that may lead to more rows, though its label and markup do not say so. */
export interface ControlCandidate {
  label: string;
  /** Where it leads, if it is a link. */
  url: string | undefined;
  action: Action;
}

/** The rows of a table or list that the page has drawn, with the ways to reach the others. */
export interface CollectionPage {
  rows: DrawnRow[];
  context: LocaleContext;
  /** The page's main heading. A "Next" that changes it leads to another record, not to more rows. */
  heading: string;
  /** The text that stands in place of the rows, if there are none. */
  notice: string;
  isChanging: boolean;
  canScroll: boolean;
  isScrolled: boolean;
  /** The actions that show other rows. */
  next?: Action;
  previous?: Action;
  more?: Action;
  candidates: ControlCandidate[];
  /** How many pages follow, if the page states its number and their count. */
  remainingPageCount?: number;
  /** The row counts that agree with what the page states. `isCertain` if the statement is surely about this table. */
  total?: { counts: number[]; isCertain: boolean };
}

/** Stands for a page that has drawn more than `MAX_TABLE_ROWS` rows. */
export interface OversizedPage {
  isOversized: true;
  isChanging: false;
}

/** A table or list that a model's rows may have come from. */
export interface CollectionCandidate {
  element: ElementDescriptor;
  rows: TextRow[];
  context: LocaleContext;
  /** For each row, whether it is in the viewport, where a model can see it. */
  inView: boolean[];
  /** The page offers more rows than it has drawn. */
  hasMoreRows: boolean;
}

/** A column becomes numbers only if every filled cell in it is one, with a single reading. Otherwise it stays text. */
export function convertColumns(rows: TextRow[], context: LocaleContext): ReportedRow[] {
  const converted: ReportedRow[] = rows.map((row) => ({ ...row }));
  for (const key of Object.keys(rows[0] ?? {})) {
    const texts = rows.map((row) => row[key] ?? '');
    const filled = texts.filter((text) => !EMPTY_CELL.test(text));
    if (filled.length === 0 || !filled.every((text) => AMOUNT.test(text))) continue;
    // One cell of each shape is all the evidence that the column has.
    const peers = [...new Map(filled.map((text) => [text.replace(/\d/g, '9'), text])).values()];
    const numbers = texts.map((text) => (EMPTY_CELL.test(text) ? undefined : parseNumber(text, { ...context, peers })));
    if (numbers.some((number) => number === null || number?.isRounded)) continue;
    for (const [index, row] of converted.entries()) row[key] = numbers[index]?.value ?? null;
  }
  return converted;
}

const normalizeCell = (text: string): string => text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();

/** Whether a cell with `text` shows `value`, as a model would report it. */
export function isCellShowing(text: string, value: ReportedRow[string] | undefined, context: LocaleContext): boolean {
  if (value === null || value === undefined || value === '')
    return !/[\p{L}\p{N}]/u.test(text) || /^n\/?a$/i.test(text);
  if (typeof value === 'boolean') return !/^(true|false)$/.test(text) || text === String(value);
  if (typeof value === 'number') return parseNumber(text, context)?.value === value;
  return (
    normalizeCell(text) === normalizeCell(value) ||
    (/^\d{4}-\d\d-\d\d$/.test(value) && parseDate(text, context) === value) ||
    (/^-?\d+(\.\d+)?$/.test(value) && parseNumber(text, context)?.value === Number(value))
  );
}
