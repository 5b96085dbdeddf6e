import { setTimeout as delay } from 'node:timers/promises';
import type { Action } from '#shared/action';
import { count } from '#shared/count';
import type { ElementDescriptor } from '#shared/descriptor';
import { type CollectionPage, MAX_TABLE_PAGES, MAX_TABLE_ROWS, type TextRow } from '#shared/model/collection';
import type { LocaleContext } from '#shared/util/locale-context';
import { BrowserError } from '../../browser/profile-browser';
import { OversizedTableError } from '../../browser/value-reader';
import { halt } from '../../sessions/halt';
import { RowMerger } from '../../trust/results/row-merger';
import { TransientError } from '../errors';
import type { RunContext } from '../run-context';
import { findCursorLink, getLabelKey, isPageSize, listProbeButtons } from '../../trust/results/paging-candidates';
import { says } from '../../trust/words';

/** A control that changes no row within this time, with no request pending, is at its end though it looks enabled. */
const INERT_CONTROL_MS = 3000;
const POLL_MS = 100;

export interface TableDriver {
  /** Takes an action of Belay's own under every guard, and waits for its data. `perform` replaces its input. */
  performAuxiliary(action: Action, intent: string, perform?: () => Promise<void>): Promise<void>;
}

export interface TableReading {
  rows: TextRow[];
  context: LocaleContext;
}

const getRowKeys = ({ rows }: CollectionPage): string => rows.map(({ key }) => key).join('\n');
const getPath = (url: string): string => url.replace(/\?[^#]*|#$/g, '');
const createIncompleteError = (detail: string): BrowserError =>
  new BrowserError('target_missing', `The table could not be read whole. ${detail}`);

/** Reads one table or list through all of its pages, or throws. */
export class TableReader {
  readonly #merger = new RowMerger();
  #page!: CollectionPage;
  #pageNumber = 1;
  /** The label keys of the controls that turned out to page through this table. */
  readonly #learnedLabels: { next?: string; more?: string } = {};

  constructor(
    private readonly context: RunContext,
    private readonly driver: TableDriver,
    private readonly descriptor: ElementDescriptor,
    private readonly maxRows = Infinity,
  ) {}

  /** With `restoresPage`, the table shows its first page again afterwards, for the steps that follow. */
  async read(restoresPage: boolean): Promise<TableReading> {
    await this.#readPage();
    for (let turn = 0; turn < MAX_TABLE_PAGES && (await this.#turnPage('previous')); turn++) this.#pageNumber = 1;
    const firstUrl = this.context.session.browser.identity.getPageUrl();
    if (this.#page.isScrolled) await this.#scroll('start');
    const first = this.#page;
    this.#refuseOversized(first);
    await this.#learnControl();
    const seenPages = new Set<string>();
    do {
      if (seenPages.has(getRowKeys(this.#page)))
        throw createIncompleteError('Its "next" control leads back to an earlier page.');
      seenPages.add(getRowKeys(this.#page));
      await this.#collectPage();
    } while (this.#merger.rowCount < this.maxRows && (await this.#turnPage('next')));
    const { remainingPageCount } = this.#page;
    if (remainingPageCount && this.#merger.rowCount < this.maxRows)
      throw createIncompleteError(
        `The page states ${count(remainingPageCount, 'further page')}, and no control leads there.`,
      );
    const rows = this.#verifyRows(first.total).slice(0, this.maxRows);
    if (restoresPage) await this.#returnToStart(firstUrl);
    return { rows: rows.map(({ cells }) => cells), context: first.context };
  }

  async #readPage(): Promise<void> {
    const { session, signal } = this.context;
    const page = await session.browser.values
      .readCollectionPage(this.descriptor, this.#pageNumber, signal, this.maxRows)
      .catch((error: unknown) => {
        if (error instanceof OversizedTableError) this.#throwLimit(`has more than ${MAX_TABLE_ROWS} rows`);
        throw error;
      });
    // An empty state may also say "try again", or that nothing could be found.
    if (says('failure', page.notice.replace(/^no\b.*|.*\bfind\b.*/i, '')))
      throw new TransientError(`The table shows "${page.notice}" in place of its rows.`);
    const findLearned = (kind: 'next' | 'more'): Action | undefined =>
      page.candidates.find((candidate) => getLabelKey(candidate) === this.#learnedLabels[kind])?.action;
    this.#page = { ...page, next: page.next ?? findLearned('next'), more: page.more ?? findLearned('more') };
  }

  /** A full page with no known way on may have a control in other words. A link shows it by its URL, a button by its effect. */
  async #learnControl(): Promise<void> {
    const { next, more, rows, total, candidates } = this.#page;
    const isWhole = total?.isCertain ? total.counts.includes(rows.length) : !isPageSize(rows.length);
    if ((next ?? more) || isWhole || rows.length >= this.maxRows) return;
    const pageUrl = this.context.session.browser.identity.getPageUrl();
    const link = findCursorLink(candidates, pageUrl);
    if (link) this.#learnedLabels.next = getLabelKey(link);
    for (const button of link ? [] : listProbeButtons(candidates, pageUrl)) {
      await this.driver.performAuxiliary(button.action, 'See whether this adds rows to the table');
      if (getPath(this.context.session.browser.identity.getPageUrl()) !== getPath(pageUrl)) {
        await this.driver.performAuxiliary({ kind: 'back' }, 'Return to the table');
        continue;
      }
      if (!(await this.#waitForOtherRows())) continue;
      if (!rows.every(({ key }, index) => key === this.#page.rows[index]?.key))
        throw createIncompleteError(`"${button.label}" shows other rows, which may or may not be its next page.`);
      this.#learnedLabels.more = getLabelKey(button);
      break;
    }
    if (candidates.length > 0) await this.#readPage();
  }

  #refuseOversized({ total, rows, next }: CollectionPage): void {
    const rowCount = Math.min(this.maxRows, (total?.isCertain && total.counts[0]) || 0);
    if (rowCount > MAX_TABLE_ROWS || (next && rowCount / rows.length > MAX_TABLE_PAGES))
      this.#throwLimit(`has ${rowCount} rows`);
  }

  #throwLimit(problem: string): never {
    throw halt(
      'limit_reached',
      `The table ${problem}. Belay reads at most ${MAX_TABLE_ROWS} rows on ${MAX_TABLE_PAGES} pages: filter it first, or set the step's max_rows.`,
    );
  }

  #addRows(): number {
    const addedCount = this.#merger.addDrawnRows(this.#page.rows);
    if (addedCount === null)
      throw new TransientError('The rows of the table changed or were skipped while it was being scrolled.');
    if (this.#merger.rowCount > MAX_TABLE_ROWS) this.#throwLimit(`has more than ${MAX_TABLE_ROWS} rows`);
    return addedCount;
  }

  /** Collects one page: scrolls to the end of its range, and uses "load more" until that is gone. */
  async #collectPage(): Promise<void> {
    this.#merger.beginPage();
    this.#addRows();
    for (let loadCount = 1; this.#merger.rowCount < this.maxRows;) {
      const { more, canScroll, next, total } = this.#page;
      const isWhole = total?.isCertain && (next ?? total.counts.includes(this.#merger.rowCount));
      if (more && !isWhole) {
        if (++loadCount > MAX_TABLE_PAGES) this.#throwLimit(`loads more than ${MAX_TABLE_PAGES} times`);
        if (!(await this.#changeRows(more, 'Load more rows'))) return;
        this.#addRows();
        continue;
      }
      if (isWhole || !canScroll) return;
      await this.#scroll('forward');
      if (this.#addRows() > 0) continue;
      if (this.#page.canScroll) await this.#scroll('end');
      if (this.#addRows() === 0 && !this.#page.more) return;
    }
  }

  async #scroll(to: 'start' | 'forward' | 'end'): Promise<void> {
    const { session, signal } = this.context;
    const scroll = (): Promise<void> => session.browser.values.scrollCollection(this.descriptor, to, signal);
    await this.driver.performAuxiliary(
      { kind: 'scroll', dx: 0, dy: to === 'start' ? -1 : 1 },
      'Scroll through the table',
      scroll,
    );
    await this.#readPage();
  }

  async #changeRows(action: Action, intent: string): Promise<boolean> {
    await this.driver.performAuxiliary(action, intent);
    return this.#waitForOtherRows();
  }

  async #waitForOtherRows(): Promise<boolean> {
    const before = getRowKeys(this.#page);
    const deadline = performance.now() + INERT_CONTROL_MS;
    for (;;) {
      await this.#readPage();
      if (getRowKeys(this.#page) !== before) return true;
      if (performance.now() > deadline) return false;
      await delay(POLL_MS, null, { signal: this.context.signal });
    }
  }

  async #turnPage(direction: 'next' | 'previous'): Promise<boolean> {
    const { [direction]: control, heading, total, rows } = this.#page;
    const isLast = total?.isCertain && total.counts.includes(this.#merger.listRows().length);
    if (!control || rows.length === 0 || (direction === 'next' && isLast)) return false;
    const step = direction === 'next' ? 1 : -1;
    if (this.#pageNumber + step > MAX_TABLE_PAGES) this.#throwLimit(`has more than ${MAX_TABLE_PAGES} pages`);
    this.#pageNumber += step;
    const hasChanged = await this.#changeRows(control, `Open the ${direction} page of the table`);
    if (!hasChanged) this.#pageNumber -= step;
    const removePageNumber = (text: string): string => text.replace(/\W*(page|seite|página|pagina)\s*\d+.*/i, '');
    if (removePageNumber(this.#page.heading) !== removePageNumber(heading))
      throw createIncompleteError(`Its "${direction}" control leads from "${heading}" to "${this.#page.heading}".`);
    return hasChanged;
  }

  /** The total is the one stated at the start: if rows were removed since, one has been skipped. */
  #verifyRows(total: CollectionPage['total']): ReturnType<RowMerger['listRows']> {
    const readings = [this.#merger.listRows(), this.#merger.listRows(true)] as const;
    const [rows] = readings;
    const agreeing = readings.find(({ length }) => total?.counts.includes(length));
    const [stated = 0] = total?.counts ?? [];
    const looksLikePage = this.#pageNumber > 1 || isPageSize(rows.length);
    if (agreeing || !total || rows.length >= this.maxRows) return agreeing ?? rows;
    if (!total.isCertain && !(stated > rows.length && looksLikePage)) return rows;
    const detail = `The page states ${stated} rows, and ${rows.length} could be read.`;
    throw this.#page.total?.counts[0] === stated
      ? createIncompleteError(detail)
      : new TransientError(`The table changed while it was being read. ${detail}`);
  }

  async #returnToStart(firstUrl: string): Promise<void> {
    while (this.#pageNumber > 1 && (await this.#turnPage('previous')));
    if (this.#pageNumber > 1) {
      if (firstUrl === this.context.session.browser.identity.getPageUrl())
        throw new BrowserError(
          'target_missing',
          'The table has no way back to its first page, where the next step starts.',
        );
      await this.driver.performAuxiliary({ kind: 'navigate', url: firstUrl }, 'Open the first page of the table');
    } else if (this.#page.isScrolled) await this.#scroll('start');
  }
}
