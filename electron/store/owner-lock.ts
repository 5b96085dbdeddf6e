import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { BelayError } from '#shared/errors';

const SQLITE_BUSY = 5;

/** An exclusive SQLite lock is a file lock, which every OS frees when the process dies. Throws `conflict` if it is taken. */
export function lockDataFolder(folder: string): Disposable {
  const lock = new DatabaseSync(join(folder, 'owner.lock'));
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    throw new BelayError('conflict', `Another Belay process has ${folder} open.`);
  }
  return lock;
}
