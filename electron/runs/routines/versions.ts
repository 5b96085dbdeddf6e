import type { RoutineVersion } from '#shared/api/routines';
import type { Routine } from '#shared/routine';
import { diffRoutines } from '#shared/routine-text';
import type { Store } from '../../store/store';

/** Newest first. */
export function versionsOf({ database }: Store, taskId: string, limit: number = -1): RoutineVersion[] {
  const sql = 'SELECT routine, note, created_at FROM routine_versions WHERE task_id = ? ORDER BY version DESC LIMIT ?';
  return database
    .all<Omit<RoutineVersion, 'routine'> & { routine: string }>(sql, taskId, limit)
    .map((row) => ({ ...row, routine: JSON.parse(row.routine) as Routine }));
}

/** Gives the routine the number that it has in this task: a new one, unless its steps are the latest version's. */
export function keepVersion(store: Store, taskId: string, routine: Routine, note: string | undefined): Routine {
  const latest = versionsOf(store, taskId, 1)[0]?.routine;
  if (latest && diffRoutines(latest, routine).every(({ kind }) => kind === 'same'))
    return { ...routine, version: latest.version };
  const kept = { ...routine, version: latest ? latest.version + 1 : routine.version };
  const values = [taskId, kept.version, JSON.stringify(kept), note ?? (latest ? 'Edited' : 'Saved'), Date.now()];
  store.database.run('INSERT INTO routine_versions VALUES (?, ?, ?, ?, ?)', ...values);
  return kept;
}
