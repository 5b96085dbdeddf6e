import { open, readdir, rename, rm, type FileHandle } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, normalize } from 'node:path';
import { BelayError } from '#shared/errors';
import { newId } from '../store/ids';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  EBUSY: 'another program has it open',
};

/** Runs `work` on a file that the operator named, and explains the ways in which that name can be wrong. */
export async function withPath<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  if (!isAbsolute(path)) throw new BelayError('bad_input', `"${path}" must be a full path.`);
  try {
    return await work();
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''];
    throw cause ? new BelayError('bad_input', `Cannot use ${path}: ${cause}.`) : error;
  }
}

const activePartialPaths = new Set<string>();

/** Removes the partial files that a killed `writeWhole` left beside `path`. One that cannot be removed is skipped. */
export async function removePartialFiles(path: string): Promise<void> {
  const prefix = `${basename(path)}.part_`;
  for (const name of await readdir(dirname(path)).catch(() => [])) {
    const partialPath = join(dirname(path), name);
    if (
      name.startsWith(prefix) &&
      /^[0-9a-f]{12}$/.test(name.slice(prefix.length)) &&
      !activePartialPaths.has(partialPath)
    )
      await rm(partialPath, { force: true }).catch(() => {});
  }
}

/** The file appears whole or not at all, and a failure leaves an older one as it was. */
export function writeWhole<Result>(path: string, write: (file: FileHandle) => Promise<Result>): Promise<Result> {
  return withPath(path, async () => {
    await removePartialFiles(path);
    const partial = normalize(`${path}.${newId('part')}`);
    using activity = new DisposableStack();
    activePartialPaths.add(partial);
    activity.defer(() => activePartialPaths.delete(partial));
    const file = await open(partial, 'wx', 0o600);
    try {
      const result = await write(file);
      await file.sync();
      await file.close();
      await rename(partial, path);
      return result;
    } finally {
      await file.close();
      await rm(partial, { force: true });
    }
  });
}
