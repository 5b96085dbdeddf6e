import { useRef, useState } from 'react';
import type { CallOptions, Progress } from '#shared/api/client';
import { messageOf } from '#shared/errors';
import { toast } from '../ui/Toast';

export interface Action {
  /** Resolves to whether the work succeeded. Pass `options` on to `api.call` for progress and cancelling. */
  run: (work: (options: CallOptions) => Promise<unknown>) => Promise<boolean>;
  cancel: () => void;
  busy: boolean;
  progress?: Progress;
  error?: string;
}

/** The state of work that a form or a button starts, for showing its progress and its failure in place. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run' | 'cancel'>>({ busy: false });
  const running = useRef<AbortController>(null);
  return {
    ...state,
    cancel: () => running.current?.abort(),
    async run(work) {
      if (running.current) return false;
      const { signal } = (running.current = new AbortController());
      setState({ busy: true });
      try {
        await work({ signal, onProgress: (progress) => setState({ busy: true, progress }) });
        setState({ busy: false });
        return true;
      } catch (error) {
        setState({ busy: false, error: signal.aborted ? undefined : messageOf(error) });
        return false;
      } finally {
        running.current = null;
      }
    },
  };
}

/** For work with no place of its own to show a failure. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => toast(messageOf(error), { tone: 'bad' }));
}
