import { ACTIVE_STATUSES, type Run } from '#shared/run';
import type { Store } from '../store/store';

/** Resolves when each of the runs has ended or needs review. */
export function waitForRuns(
  { log }: Store,
  ids: string[],
  signal: AbortSignal,
  onProgress: (done: number) => void = () => {},
): Promise<Run[]> {
  const active = new Set(ids.filter((id) => ACTIVE_STATUSES.includes(log.get(id).status)));
  const wanted = new Set(ids);
  const waiting = new AbortController();
  return new Promise<void>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error), { signal: waiting.signal });
    log.listen(({ id, status }) => {
      if (!wanted.has(id)) return;
      if (ACTIVE_STATUSES.includes(status)) active.add(id);
      else if (active.delete(id)) onProgress(wanted.size - active.size);
      if (active.size === 0) resolve();
    }, waiting.signal);
    if (active.size === 0) resolve();
    else signal.throwIfAborted();
  })
    .finally(() => waiting.abort())
    .then(() => ids.map((id) => log.get(id)));
}
