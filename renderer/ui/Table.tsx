import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useId, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react';

const HEAD_HEIGHT = 32;

/** An array will do. `usePagedQuery` gives rows that are fetched as they come into view. */
export interface Rows<Row> {
  length: number;
  at: (index: number) => Row | undefined;
  show?: (firstIndex: number) => void;
}

export interface Column<Row> {
  title: string;
  /** A grid track, such as `120px` or `minmax(160px, 2fr)`. */
  width?: string;
  align?: 'end';
  /** Makes the header a button that sorts by this key. */
  sort?: string;
  cell: (row: Row) => ReactNode;
}

export interface Sort {
  by: string;
  descending: boolean;
}

interface Props<Row> {
  label: string;
  rows: Rows<Row>;
  columns: Column<Row>[];
  rowKey: (row: Row) => string;
  rowHeight?: number;
  /** A plain list: the header is kept for assistive technology only. */
  hideHeader?: boolean;
  /** The highlighted row's key, when the caller keeps it. Arrows, J and K, and a click move it. */
  active?: string | null;
  onActive?: (row: Row) => void;
  /** Enter, and a click: a double click where `onActive` is given too. */
  onOpen?: (row: Row) => void;
  /** One click opens, even with `onActive`. */
  openOnClick?: boolean;
  /** Adds checkboxes. Space toggles a row, Shift extends, and Mod+A calls `onSelectAll`. */
  selected?: ReadonlySet<string>;
  onSelect?: (keys: Set<string>) => void;
  /** For paged rows, whose keys the table does not all know. */
  onSelectAll?: () => void;
  sort?: Sort;
  onSort?: (sort: Sort) => void;
  autoFocus?: boolean;
  empty?: ReactNode;
}

/** The one list and table: only the rows in view are rendered. It fills the space that a flex column leaves it. */
export function Table<Row>(props: Props<Row>): ReactNode {
  return props.rows.length === 0 ? props.empty : <Grid {...props} />;
}

function Grid<Row>(props: Props<Row>): ReactNode {
  const {
    label,
    rows,
    columns,
    rowKey,
    rowHeight = 36,
    hideHeader,
    active,
    onActive,
    onOpen,
    selected,
    onSelect,
    autoFocus,
  } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [ownCursor, setCursor] = useState(-1);
  const headHeight = hideHeader ? 0 : HEAD_HEIGHT;
  // oxlint-disable-next-line react/incompatible-library -- the rule is for React Compiler, which the build does not use
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: headHeight,
    scrollPaddingStart: headHeight,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();
  const keyAt = (index: number): string | undefined => {
    const row = index < 0 ? undefined : rows.at(index);
    return row === undefined ? undefined : rowKey(row);
  };
  const indexes = (from: number, to: number): number[] =>
    Array.from({ length: to - from + 1 }, (_, step) => from + step);
  const cursor =
    active === undefined || keyAt(ownCursor) === active
      ? ownCursor
      : indexes(0, rows.length - 1).findIndex((index) => keyAt(index) === active);

  const { show } = rows;
  const firstShown = items[0]?.index ?? 0;
  useEffect(() => show?.(firstShown), [show, firstShown]);
  useEffect(() => {
    if (cursor >= 0) virtualizer.scrollToIndex(cursor);
  }, [cursor, virtualizer]);
  useEffect(() => {
    if (autoFocus && !document.activeElement?.matches('input, textarea, [role=tab]')) scroller.current?.focus();
  }, [autoFocus]);

  function moveTo(index: number): void {
    setCursor(index);
    const row = rows.at(index);
    if (row !== undefined) onActive?.(row);
  }

  function select(from: number, to: number, on: boolean): void {
    const keys = new Set(selected);
    for (const key of indexes(Math.min(from, to), Math.max(from, to)).map(keyAt)) {
      if (key !== undefined) keys[on ? 'add' : 'delete'](key);
    }
    onSelect?.(keys);
  }

  const toggle = (index: number, extend: boolean): void =>
    select(extend && cursor >= 0 ? cursor : index, index, !selected?.has(keyAt(index) ?? ''));
  const selectAll = props.onSelectAll ?? (() => select(0, rows.length - 1, true));

  function press(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget) return;
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1;
    const withMod = event.ctrlKey || event.metaKey;
    const move = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    }[event.key];
    const row = cursor < 0 ? undefined : rows.at(cursor);
    if (move && !withMod) {
      const index = Math.max(0, Math.min(rows.length - 1, cursor + move));
      if (event.shiftKey) select(Math.max(cursor, 0), index, true);
      moveTo(index);
    } else if (event.key === 'Enter' && !withMod && onOpen && row !== undefined) onOpen(row);
    else if (event.key === ' ' && selected) toggle(cursor, false);
    else if (event.key === 'a' && withMod && selected) selectAll();
    else if (event.key === 'Escape' && selected?.size) onSelect?.(new Set());
    else return;
    event.preventDefault();
  }

  function click(event: MouseEvent, index: number, row: Row): void {
    const target = event.target as Element;
    if (target.closest('button')) return;
    const ticking = event.shiftKey || event.ctrlKey || event.metaKey || target.closest('.table-tick');
    const selecting = selected && (ticking || !(onOpen ?? onActive));
    if (selecting) toggle(index, event.shiftKey);
    moveTo(index);
    if (!selecting && (!onActive || props.openOnClick || event.detail === 2)) onOpen?.(row);
  }

  const tracks = columns.map((column) => column.width ?? 'minmax(100px, 1fr)');
  const gridTemplateColumns = [...(selected ? ['20px'] : []), ...tracks].join(' ');
  return (
    <div
      ref={scroller}
      className="table"
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-multiselectable={selected && true}
      aria-activedescendant={items.some((item) => item.index === cursor) ? `${id}-${cursor}` : undefined}
      onKeyDown={press}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
        <div
          role="row"
          aria-rowindex={1}
          className={hideHeader ? 'visually-hidden' : 'table-head'}
          style={{ gridTemplateColumns }}
        >
          {selected && (
            <div role="columnheader" className="table-tick">
              <input
                type="checkbox"
                aria-label="Select all"
                checked={selected.size >= rows.length}
                onChange={(event) => (event.target.checked ? selectAll() : onSelect?.(new Set()))}
              />
            </div>
          )}
          {columns.map((column, index) => (
            <Header key={index} column={column} sort={props.sort} onSort={props.onSort} />
          ))}
        </div>
        {items.map(({ index, start }) => {
          const row = rows.at(index);
          if (row === undefined) return null;
          const key = rowKey(row);
          return (
            <div
              key={key}
              id={`${id}-${index}`}
              role="row"
              className="table-row"
              aria-rowindex={index + 2}
              aria-selected={selected ? selected.has(key) : index === cursor}
              data-active={index === cursor || undefined}
              style={{ gridTemplateColumns, height: rowHeight, top: start }}
              onClick={(event) => click(event, index, row)}
            >
              {selected && (
                <div role="gridcell" className="table-tick">
                  <input type="checkbox" aria-label="Select" tabIndex={-1} checked={selected.has(key)} readOnly />
                </div>
              )}
              {columns.map((column, position) => (
                <div key={position} role="gridcell" data-align={column.align}>
                  {column.cell(row)}
                </div>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Header<Row>({
  column,
  sort,
  onSort,
}: Pick<Props<Row>, 'sort' | 'onSort'> & { column: Column<Row> }): ReactNode {
  const by = column.sort;
  const order = by && sort?.by === by ? (sort.descending ? 'descending' : 'ascending') : undefined;
  return (
    <div role="columnheader" data-align={column.align} aria-sort={order}>
      {by && onSort ? (
        <button type="button" onClick={() => onSort({ by, descending: order === 'ascending' })}>
          {column.title}
          {order && (order === 'descending' ? <ArrowDown aria-hidden /> : <ArrowUp aria-hidden />)}
        </button>
      ) : (
        column.title
      )}
    </div>
  );
}
