import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BelayError } from '#shared/errors';
import { removePartialFiles } from '../files';

const SCRATCH_DIRECTORY = 'backup-scratch';
/** Holds the path of the backup being written, so that its partial file is found after a kill. */
const TARGET_FILE = 'target';

const activeDirectories = new Set<string>();
const startupCleanups = new Map<string, Promise<void>>();

async function clearScratch(directory: string): Promise<void> {
  const targetPath = await readFile(join(directory, TARGET_FILE), 'utf8').catch(() => undefined);
  if (targetPath) await removePartialFiles(targetPath);
  await rm(directory, { recursive: true, force: true });
}

/** Removes what a killed backup or restore left. Call it once, when `dataDirectory` is opened. */
export function removeBackupLeftovers(dataDirectory: string): Promise<void> {
  const directory = join(dataDirectory, SCRATCH_DIRECTORY);
  const cleanup = clearScratch(directory).finally(() => startupCleanups.delete(directory));
  startupCleanups.set(directory, cleanup);
  return cleanup;
}

export function recordTargetPath(scratchDirectory: string, targetPath: string): Promise<void> {
  return writeFile(join(scratchDirectory, TARGET_FILE), targetPath, { mode: 0o600, flush: true });
}

/** Runs `work` with an empty directory on the disk of `dataDirectory`. Throws `conflict` if one is in use. */
export async function withScratch<Result>(
  dataDirectory: string,
  work: (scratchDirectory: string) => Promise<Result>,
): Promise<Result> {
  const directory = join(dataDirectory, SCRATCH_DIRECTORY);
  if (activeDirectories.has(directory)) throw new BelayError('conflict', 'A backup or a restore is already under way.');
  activeDirectories.add(directory);
  try {
    await startupCleanups.get(directory);
    await clearScratch(directory);
    await mkdir(directory, { mode: 0o700 });
    return await work(directory);
  } finally {
    await clearScratch(directory).finally(() => activeDirectories.delete(directory));
  }
}
