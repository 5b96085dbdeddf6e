import { adoptRunExpectations } from '../runs/routines/adoption';
import { taskFromRun } from '../runs/routines/from-run';
import { Repairs } from '../runs/routines/repairs';
import { versionsOf } from '../runs/routines/versions';
import type { Core } from './core';
import type { Handlers } from './dispatcher';

export function routineHandlers({ services, tasks, runner, recordings }: Core, closing: AbortSignal): Handlers {
  const repairs = new Repairs(services, tasks, runner, closing);
  return {
    'routines.from_run': ({ id }) => taskFromRun(services, id),
    'routines.versions': ({ id }) => versionsOf(services.store, tasks.withRoutine(id).id),
    'routines.edit': ({ id, steps }) => tasks.reviseRoutine(id, steps, 'Edited'),
    'routines.restore': ({ id, version }) => tasks.restoreRoutine(id, version),
    'routines.adopt': ({ id }) => adoptRunExpectations(services, tasks, id),
    'routines.repairs': () => repairs.list(),
    'routines.accept': ({ id }, { client }) => repairs.accept(id, client),
    'routines.reject': ({ id }) => repairs.reject(id),

    'recording.start': ({ profile_id, purpose }, { signal }) => recordings.start(profile_id, purpose, signal),
    'recording.get': ({ profile_id }) => recordings.find(profile_id)?.state() ?? null,
    'recording.point': ({ profile_id, point, as, ...options }, { signal }) =>
      recordings.get(profile_id).point(point, as, options, signal),
    'recording.preview': ({ profile_id }) => recordings.get(profile_id).preview(),
    'recording.remove_step': ({ profile_id, index }) => recordings.get(profile_id).remove(index),
    'recording.save_routine': ({ profile_id, name }) => recordings.saveRoutine(profile_id, name),
    'recording.save_sign_in': ({ profile_id }) => recordings.saveSignIn(profile_id),
    'recording.discard': ({ profile_id }) => recordings.discard(profile_id),
  };
}
