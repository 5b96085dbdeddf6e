import type { DrawnRow } from '#shared/model/collection';

/** The length of the longest end of `earlier` that is also the start of `later`. */
function measureOverlap(earlier: readonly DrawnRow[], later: readonly DrawnRow[]): number {
  for (let length = Math.min(earlier.length, later.length); length > 0; length--) {
    const start = earlier.length - length;
    if (later.every((row, index) => index >= length || row.key === earlier[start + index]?.key)) return length;
  }
  return 0;
}

const hasEqualRows = (rows: readonly DrawnRow[]): boolean => new Set(rows.map(({ key }) => key)).size < rows.length;

/** Joins the batches of a table. A row that is added at the top meanwhile pushes one from each batch into the next. */
export class RowMerger {
  readonly #batches: DrawnRow[][] = [];
  #pageRows: DrawnRow[] = [];
  rowCount = 0;

  beginPage(): void {
    this.#pageRows = [];
  }

  /**
   * Adds the drawn rows that the open page has not shown yet. Returns how many those are, or null if they do not
   * continue the rows before them.
   */
  addDrawnRows(drawn: readonly DrawnRow[]): number | null {
    const known = this.#pageRows;
    const last = known.at(-1);
    const hasGrown = drawn.length >= known.length && known.every((row, index) => row.key === drawn[index]?.key);
    // A virtual grid draws a window of its rows, each at its own offset.
    const added =
      hasGrown || !last
        ? drawn.slice(known.length)
        : drawn.filter(({ offset }) => offset > last.offset + last.height / 2);
    if (!hasGrown && last) {
      const [first] = added;
      const redrawn = drawn.find(({ offset }) => Math.abs(offset - last.offset) <= last.height / 2);
      const isContinuous = redrawn
        ? redrawn.key === last.key
        : !first || first.offset - last.offset < 1.9 * last.height;
      if (!isContinuous) return null;
    }
    if (added.length > 0) this.#batches.push(added);
    known.push(...added);
    this.rowCount += added.length;
    return added.length;
  }

  /** Returns all rows. A repetition at the edge of two batches is dropped, unless `keepsRepeats` or rows are not unique. */
  listRows(keepsRepeats = false): DrawnRow[] {
    const batches = this.#batches;
    if (keepsRepeats || batches.some(hasEqualRows)) return batches.flat();
    const seenKeys = new Set<string>();
    return batches.flatMap((batch, index) => {
      // A table that offers both "load more" and page numbers shows whole batches twice.
      const isRepeated = batch.length > 1 && batch.every(({ key }) => seenKeys.has(key));
      for (const { key } of batch) seenKeys.add(key);
      return isRepeated ? [] : batch.slice(measureOverlap(batches[index - 1] ?? [], batch));
    });
  }
}
