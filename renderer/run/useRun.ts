import { useEffect, useState } from 'react';
import type { RunEvent } from '#shared/events';
import { reduceRun, type Run } from '#shared/run';
import { api } from '../app/api';

interface RunLog {
  run?: Run;
  events: RunEvent[];
  error?: string;
}

const EMPTY: RunLog = { events: [] };

/** Follows one run's log, from its first event on. */
export function useRun(id: string | null | undefined): RunLog {
  const [log, setLog] = useState<RunLog & { id?: string }>(EMPTY);
  useEffect(() => {
    if (!id) return undefined;
    let known = EMPTY;
    return api.subscribe(
      'run.events',
      { id },
      (fresh) => {
        known = { run: fresh.reduce<Run | undefined>(reduceRun, known.run), events: [...known.events, ...fresh] };
        setLog({ ...known, id });
      },
      (error) => setLog({ ...known, id, error: error.message }),
    );
  }, [id]);
  return log.id === id ? log : EMPTY;
}
