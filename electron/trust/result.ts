import type { Contract } from '#shared/contract';
import { count } from '#shared/count';
import type { Output, OutputEvidence, OutputSchema, OutputType, OutputValue } from '#shared/output';
import { parseBoolean } from '#shared/util/locale-booleans';
import { collectFormatSamples, type LocaleContext } from '#shared/util/locale-context';
import { findDates, parseDate } from '#shared/util/locale-dates';
import { findNumbers, parseNumber } from '#shared/util/locale-numbers';
import { contentProblem } from './file-content';
import { decoded, matchesGlob } from './url-pattern';

export interface SeenPage {
  url: string;
  step: number;
  text: string;
  /** The page's language and the browser's locale. */
  locales: string[];
}

type Scalar = Exclude<OutputValue, unknown[]>;
type Row = Record<string, Scalar>;
interface Finding {
  value: OutputValue;
  raw: string;
}

/** In a card or a list item, a cell may come with a label and a line of other text. */
const LINES_PER_CELL = 3;
/** Letters of scripts that put spaces between words, and digits. */
const WORD_PART = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

function comparable(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u00ad\u200b-\u200f\u202a-\u202e]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}

/** Whether the edge of a match cuts through a word or a number: `active` is not in `inactive`, nor `12` in `12.5`. */
function cuts(inside: string, next: string, afterNext: string): boolean {
  if (/\d/.test(inside) && /[.,]/.test(next) && /\d/.test(afterNext)) return true;
  return WORD_PART.test(inside) && WORD_PART.test(next);
}

function showsWhole(text: string, wanted: string): boolean {
  if (wanted === '') return false;
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    const end = start + wanted.length;
    const cutBefore = cuts(text.charAt(start), text.charAt(start - 1), text.charAt(start - 2));
    if (!cutBefore && !cuts(text.charAt(end - 1), text.charAt(end), text.charAt(end + 1))) return true;
  }
  return false;
}

export function showsText(text: string, expected: string): boolean {
  return showsWhole(comparable(text), comparable(expected));
}

/** A page's text or one line of it, with its numbers and dates parsed only on demand. */
class PageIndex {
  #text?: string;
  #numbers?: Map<number, string>;
  #dates?: Map<string, string>;
  #context?: LocaleContext;
  #lines?: PageIndex[];

  constructor(
    readonly page: SeenPage,
    readonly text: string = page.text,
    private readonly parent?: PageIndex,
  ) {}

  get context(): LocaleContext {
    return (this.#context ??= this.parent?.context ?? {
      locales: this.page.locales,
      samples: collectFormatSamples(this.text),
    });
  }

  get lines(): PageIndex[] {
    return (this.#lines ??= this.text
      .split('\n')
      .flatMap((line) => (line.trim() ? new PageIndex(this.page, line, this) : [])));
  }

  find(value: Scalar, type: OutputType): Finding | null {
    const { text } = this;
    if (type === 'number') {
      this.#numbers ??= new Map(findNumbers(text, this.context).map((number) => [number.value, number.raw]));
      // A model gives a number either as the page spells it or as JSON does.
      const parsed =
        typeof value === 'number'
          ? { value }
          : (parseNumber(String(value), this.context) ?? parseNumber(String(value), { locales: ['en'] }));
      return lookUp(this.#numbers, parsed?.value ?? null);
    }
    if (type === 'date') {
      this.#dates ??= new Map(findDates(text, this.context).map((date) => [date.value, date.raw]));
      return lookUp(this.#dates, parseDate(String(value), this.context));
    }
    this.#text ??= comparable(text);
    return showsWhole(this.#text, comparable(String(value)))
      ? { value: String(value).trim(), raw: String(value).trim() }
      : null;
  }
}

function lookUp<Value extends Scalar>(shown: Map<Value, string>, value: Value | null): Finding | null {
  const raw = value === null ? undefined : shown.get(value);
  return raw === undefined ? null : { value, raw };
}

type Found = Finding & { page: SeenPage };

function findScalar(indexes: PageIndex[], value: Scalar, type: OutputType): Found | null {
  for (const index of indexes) {
    const finding = index.find(value, type);
    if (finding) return { ...finding, page: index.page };
  }
  return null;
}

function findUntyped(indexes: PageIndex[], value: Scalar): Found | null {
  if (typeof value === 'number') return findScalar(indexes, value, 'number');
  const isoDate = /^\d{4}-\d\d-\d\d$/.test(String(value));
  return findScalar(indexes, value, 'string') ?? (isoDate ? findScalar(indexes, value, 'date') : null);
}

/** An empty cell, or a yes or no, has no text to look for. */
const listTextCells = (row: Row): Scalar[] =>
  Object.values(row).filter((cell) => cell !== null && cell !== '' && typeof cell !== 'boolean');

/**
 * Whether `page` shows the cells of `row` together: from the line of its `key` cell up to the line on which
 * another row starts. A page with only this row may show them anywhere.
 */
function showsRow(page: PageIndex, row: Row, key: string, keyLines: Map<Scalar, number[]>): boolean {
  const cells = listTextCells(row);
  const starts = [...keyLines.values()].flat();
  return (keyLines.get(row[key] ?? null) ?? []).some((start) => {
    const end = Math.min(start + LINES_PER_CELL * (cells.length + 1), ...starts.filter((other) => other > start));
    const isAlone = starts.length === keyLines.get(row[key] ?? null)?.length;
    const isTableLine = page.lines[start]?.text.includes('\t');
    const lines = isAlone && !isTableLine ? [page] : page.lines.slice(start, end);
    return cells.every((cell) => findUntyped(lines, cell));
  });
}

/** Rows may come from several pages of a list. Each must stand whole on one of them. */
function findTable(indexes: PageIndex[], rows: Row[], latest: SeenPage): Found | null {
  const isConfirmedBy = (key: string): boolean => {
    const values = [...new Set(rows.map((row) => row[key] ?? null))];
    let unconfirmed = rows.filter((row) => listTextCells(row).length > 0);
    for (const page of indexes) {
      if (unconfirmed.length === 0) break;
      const listLines = (value: Scalar): number[] =>
        page.lines.flatMap((line, index) => (findUntyped([line], value) ? index : []));
      const keyLines = new Map(
        values.flatMap((value) => (findUntyped([page], value) ? [[value, listLines(value)] as const] : [])),
      );
      unconfirmed = unconfirmed.filter((row) => !showsRow(page, row, key, keyLines));
    }
    return unconfirmed.length === 0;
  };
  const isConfirmed = rows.length === 0 || Object.keys(rows[0] ?? {}).some(isConfirmedBy);
  return isConfirmed ? { value: rows, raw: count(rows.length, 'row'), page: latest } : null;
}

function findValue(
  indexes: PageIndex[],
  value: OutputValue,
  type: OutputType | undefined,
  files: string[],
): Found | null {
  const page = indexes[0]?.page;
  if (value === null || !page) return null;
  if (Array.isArray(value)) return (type ?? 'table') === 'table' ? findTable(indexes, value, page) : null;
  if (type === 'table') return null;
  const raw = String(value).trim();
  if (type === 'file') {
    const path =
      files.findLast((file) => file === raw || file.split(/[/\\]/).at(-1) === raw) ??
      (files.length === 1 ? files[0] : undefined);
    return path === undefined ? null : { value: path, raw, page };
  }
  // A yes or no is a judgement of the page, not a text on it: the last page stands as its evidence.
  if (type === 'boolean' || (!type && typeof value === 'boolean')) {
    const parsed = parseBoolean(raw);
    return parsed === null ? null : { value: parsed, raw, page };
  }
  return type ? findScalar(indexes, value, type) : findUntyped(indexes, value);
}

/** Gives each value the schema's type and the page that showed it. `missing` names those that no page did. */
export function confirmOutput(
  schema: OutputSchema | undefined,
  data: Output,
  pages: SeenPage[],
  files: string[],
): { output: Output; evidence: OutputEvidence; missing: string[] } {
  const indexes = pages.toReversed().map((page) => new PageIndex(page));
  const results = Object.keys(schema ?? data).map((name) => {
    const given = Object.hasOwn(data, name) ? (data[name] ?? null) : null;
    return { name, given, found: findValue(indexes, given, schema?.[name], files) };
  });
  return {
    output: Object.fromEntries(results.map(({ name, given, found }) => [name, found ? found.value : given])),
    evidence: Object.fromEntries(
      results.flatMap(({ name, found }) =>
        found ? [[name, { raw: found.raw, url: found.page.url, step: found.page.step }]] : [],
      ),
    ),
    missing: results.filter(({ found }) => !found).map(({ name }) => name),
  };
}

export interface FinalState {
  url: string;
  text: string;
  selectorFound: boolean;
  /** Each saved file with its first bytes. */
  files: { name: string; head: Uint8Array }[];
}

/** Why the contract's `success` does not hold, or null when it does. */
export function successProblem({ success }: Contract, state: FinalState): string | null {
  const { url_contains, text_visible, selector, file } = success ?? {};
  if (url_contains && !state.url.includes(url_contains) && !decoded(state.url).includes(url_contains))
    return `The address does not contain "${url_contains}".`;
  if (text_visible) {
    const text = comparable(state.text);
    const alternatives = [text_visible].flat();
    if (!alternatives.some((wanted) => showsWhole(text, comparable(wanted))))
      return `The page does not show ${alternatives.map((wanted) => `"${wanted}"`).join(' or ')}.`;
  }
  if (selector && !state.selectorFound) return `Nothing visible matches the selector ${selector}.`;
  if (!file) return null;
  const named = state.files.filter(({ name }) =>
    matchesGlob(file.toLowerCase(), (name.split(/[/\\]/).at(-1) ?? '').toLowerCase()),
  );
  const problems = named.map(({ name, head }) => contentProblem(name, head));
  return problems.includes(null) ? null : (problems[0] ?? `No saved file is named like ${file}.`);
}
