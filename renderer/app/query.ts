import { useCallback, useEffect, useState } from 'react';
import type { Area } from '#shared/api/app';
import type { InputOf, MethodName, OutputOf } from '#shared/api/index';
import { messageOf } from '#shared/errors';
import type { Rows } from '../ui/Table';
import { api } from './api';

/** A busy batch changes things many times a second; a person cannot read faster than this. */
const REFETCH_GAP_MILLISECONDS = 150;
const PAGE_ROWS = 100;

const watchers = new Set<(areas: Area[]) => void>();
api.subscribe('changes', {}, (areas) => watchers.forEach((watcher) => watcher(areas)));

export interface Query<Name extends MethodName> {
  /** Undefined only until the first answer: an old answer stays until the next one is there. */
  data?: OutputOf<Name>;
  /** The input that `data` answers. */
  answered?: InputOf<Name>;
  error?: string;
}

/** Calls a method now and whenever one of the areas changes, with at most one call under way. Returns the disposer. */
export function watchQuery<Name extends MethodName>(
  name: Name,
  input: InputOf<Name>,
  areas: readonly Area[],
  deliver: (answer: Query<Name>) => void,
): () => void {
  const stopped = new AbortController();
  let busy = false;
  let stale = false;

  async function fetchNow(): Promise<void> {
    stale = busy;
    if (busy || stopped.signal.aborted) return;
    busy = true;
    const started = performance.now();
    const answer = await api.call(name, input, { signal: stopped.signal }).then(
      (data) => ({ data, answered: input, error: undefined }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (stopped.signal.aborted) return;
    deliver(answer);
    // A costly query gets at most a quarter of the owner's time.
    const gap = Math.max(REFETCH_GAP_MILLISECONDS, 3 * (performance.now() - started));
    setTimeout(() => {
      busy = false;
      if (stale) void fetchNow();
    }, gap);
  }

  const watcher = (changed: Area[]): void => {
    if (changed.some((area) => areas.includes(area))) void fetchNow();
  };
  watchers.add(watcher);
  void fetchNow();
  return () => {
    watchers.delete(watcher);
    stopped.abort();
  };
}

/** A null input asks nothing. Give the component a `key` where an answer to an older input would mislead. */
export function useQuery<Name extends MethodName>(
  name: Name,
  input: InputOf<Name> | null,
  areas: readonly Area[],
): Query<Name> {
  const [query, setQuery] = useState<Query<Name>>({});
  const request = JSON.stringify([input, areas]);
  useEffect(() => {
    const [asked, watched] = JSON.parse(request) as [InputOf<Name> | null, Area[]];
    if (asked === null) return undefined;
    return watchQuery(name, asked, watched, (answer) => setQuery((last) => ({ ...last, ...answer })));
  }, [name, request]);
  return query;
}

type PagedName = {
  [Name in MethodName]: OutputOf<Name> extends { total: number; rows: unknown[] } ? Name : never;
}[MethodName];
type RowOf<Name extends PagedName> = OutputOf<Name>['rows'][number];

/** Rows for a `Table` from a method that takes `offset` and `limit`. Only the part around what is shown is fetched. */
export function usePagedQuery<Name extends PagedName>(
  name: Name,
  input: Omit<InputOf<Name>, 'offset' | 'limit'>,
  areas: readonly Area[],
): Rows<RowOf<Name>> & Query<Name> {
  const [offset, setOffset] = useState(0);
  const query = useQuery(name, { ...input, offset, limit: PAGE_ROWS * 2 } as InputOf<Name>, areas);
  const first = (query.answered as { offset: number } | undefined)?.offset ?? 0;
  const show = useCallback((index: number) => setOffset(Math.floor(index / PAGE_ROWS) * PAGE_ROWS), []);
  return { ...query, length: query.data?.total ?? 0, at: (index) => query.data?.rows[index - first], show };
}
