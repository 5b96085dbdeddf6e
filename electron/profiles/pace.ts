import { setImmediate } from 'node:timers/promises';
import type { Progress } from '#shared/api/client';

const SLICE_MILLISECONDS = 15;

/** Long work that can be watched and cancelled. */
export interface Job {
  signal: AbortSignal;
  progress(progress: Progress): void;
}

/** Visits every item, letting other work run between slices. */
export async function paced<Item>(items: readonly Item[], job: Job, visit: (item: Item) => void): Promise<void> {
  let sliceEnd = 0;
  for (const [done, item] of items.entries()) {
    if (performance.now() > sliceEnd) {
      job.progress({ done, total: items.length });
      await setImmediate();
      job.signal.throwIfAborted();
      sliceEnd = performance.now() + SLICE_MILLISECONDS;
    }
    visit(item);
  }
}

/** Reports a job's progress as that of one among several equal stages. */
export function stage(job: Job, index: number, stages: number): Job {
  return {
    signal: job.signal,
    progress: ({ done, total }) =>
      job.progress({ done: Math.floor(((index + done / total) / stages) * 100), total: 100 }),
  };
}
