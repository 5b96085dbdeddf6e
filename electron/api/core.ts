import type { SettingsStore } from '#shared/settings';
import type { AgentServices } from '../agent/services';
import { openFleet } from '../profiles/fleet';
import { Batches } from '../runs/batches';
import { Launcher } from '../runs/launch';
import { Review } from '../runs/review';
import { Recordings } from '../runs/routines/recordings';
import { Runner } from '../runs/runner';
import { Tasks } from '../runs/tasks';
import { SessionPool } from '../sessions/pool';
import { OpenQuestions } from '../sessions/questions';
import type { Store } from '../store/store';

/** Everything that the handlers call. */
export interface Core {
  services: AgentServices;
  runner: Runner;
  launcher: Launcher;
  tasks: Tasks;
  batches: Batches;
  review: Review;
  recordings: Recordings;
}

export function assembleCore(store: Store, settings: SettingsStore, consoleOpen: boolean): Core {
  const fleet = openFleet(store);
  const pool = new SessionPool(store, fleet, settings);
  const services = { store, fleet, pool, settings, consoleOpen, questions: new OpenQuestions(store.changes) };
  const runner = new Runner(services);
  const launcher = new Launcher(services, runner);
  const tasks = new Tasks(store);
  return {
    services,
    runner,
    launcher,
    tasks,
    batches: new Batches(services, runner, launcher),
    review: new Review(services),
    recordings: new Recordings(services, tasks),
  };
}
