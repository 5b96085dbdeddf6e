import { backup, DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';

const ALL_PAGES = 2 ** 30;
const MAX_ATTEMPTS = 50;
const RETRY_DELAY_MS = 20;

/** Copies the database at `sourcePath`, as it is at one moment, over the one at `targetPath`. Either may be in use. */
export async function copyDatabase(sourcePath: string, targetPath: string): Promise<void> {
  // The copy runs on another thread, where a transaction on a shared connection would block it.
  using source = new DatabaseSync(sourcePath, { readOnly: true });
  for (let attempt = 1; ; attempt++) {
    try {
      await backup(source, targetPath, { rate: ALL_PAGES });
      return;
    } catch (error) {
      // If the target is locked at the first step, Node rejects with SQLITE_OK, "not an error".
      if ((error as { errcode?: number }).errcode !== 0 || attempt === MAX_ATTEMPTS) throw error;
      await sleep(RETRY_DELAY_MS);
    }
  }
}
