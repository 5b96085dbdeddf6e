import type { Task } from '#shared/api/runs';
import type { Contract } from '#shared/contract';
import { BelayError } from '#shared/errors';
import type { Routine } from '#shared/routine';
import { nearest } from '#shared/validate';
import { newId } from '../store/ids';
import type { Store } from '../store/store';
import { refuseSavedSecret } from './pasted-secrets';
import { keepVersion, versionsOf } from './routines/versions';

/** Names that look the same are the same, whichever way an accent or a space was typed. */
const tidyName = (name: string): string => name.normalize('NFC').replace(/\s+/g, ' ').trim();

/** Saved tasks. */
export class Tasks {
  constructor(private readonly store: Store) {}

  list(): Task[] {
    return this.store.database
      .all<Omit<Task, 'contract'> & { contract: string }>('SELECT * FROM tasks ORDER BY name COLLATE NOCASE')
      .map((row) => ({ ...row, contract: JSON.parse(row.contract) as Contract }));
  }

  get(idOrName: string): Task {
    const tasks = this.list();
    const task = tasks.find(({ id, name }) => id === idOrName || name === tidyName(idOrName));
    if (task) return task;
    const hint =
      tasks.length > 0
        ? ` The nearest is "${nearest(
            idOrName,
            tasks.map(({ name }) => name),
          )}".`
        : '';
    throw new BelayError('not_found', `There is no saved task "${idOrName}".${hint}`);
  }

  /** `note` says where a routine's steps came from, if they are new. */
  save(typedName: string, contract: Contract, id?: string, note?: string): Task {
    const name = tidyName(typedName);
    const namesake = this.store.database.get<{ id: string }>('SELECT id FROM tasks WHERE name = ?', name)?.id;
    if (id !== undefined && namesake !== undefined && namesake !== id)
      throw new BelayError('conflict', `Another task is already called "${name}".`);
    refuseSavedSecret(this.store.vault, { ...contract, name });
    const task = { id: id ?? namesake ?? newId('task'), name, contract: { ...contract, name }, updated_at: Date.now() };
    if (contract.routine) task.contract.routine = keepVersion(this.store, task.id, contract.routine, note);
    this.store.database.run(
      'INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?)',
      task.id,
      name,
      JSON.stringify(task.contract),
      task.updated_at,
    );
    this.store.changes.touch('tasks');
    return task;
  }

  withRoutine(idOrName: string): Task & { routine: Routine } {
    const task = this.get(idOrName);
    const { routine } = task.contract;
    if (!routine) throw new BelayError('bad_input', `"${task.name}" has no routine: a model does it each time.`);
    return { ...task, routine };
  }

  /** The task's outputs follow the values that the steps read. */
  reviseRoutine(idOrName: string, steps: Routine['steps'], note: string): Task {
    const { id, name, contract, routine } = this.withRoutine(idOrName);
    const reads = steps.flatMap(({ action }) => (action.kind === 'read' ? [[action.name, action.as] as const] : []));
    const output = reads.length > 0 ? Object.fromEntries(reads) : undefined;
    return this.save(name, { ...contract, output, routine: { ...routine, steps } }, id, note);
  }

  restoreRoutine(idOrName: string, version: number): Task {
    const { id, name } = this.withRoutine(idOrName);
    const older = versionsOf(this.store, id).find(({ routine }) => routine.version === version);
    if (!older) throw new BelayError('not_found', `"${name}" has no version ${version}.`);
    return this.reviseRoutine(id, older.routine.steps, `Restored version ${version}`);
  }

  delete(idOrName: string): void {
    this.store.database.run('DELETE FROM tasks WHERE id = ?', this.get(idOrName).id);
    this.store.changes.touch('tasks');
  }
}
