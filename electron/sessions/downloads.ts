import { constants, copyFile, mkdir, rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { safeFileName } from '../trust/file-name';

/** Creates a file in the folder under a safe form of the name, numbered if that is taken. `create` must refuse to overwrite. */
export async function createIn(
  folder: string,
  wantedName: string,
  create: (path: string) => Promise<void>,
): Promise<string> {
  await mkdir(folder, { recursive: true });
  const { name, ext } = parse(safeFileName(wantedName));
  for (let copy = 1; ; copy++) {
    const path = join(folder, copy === 1 ? `${name}${ext}` : `${name} (${copy})${ext}`);
    try {
      await create(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

export function keepDownload(folder: string, download: { path: string; suggestedName: string }): Promise<string> {
  return createIn(folder, download.suggestedName, (path) =>
    copyFile(download.path, path, constants.COPYFILE_EXCL),
  ).finally(() => rm(download.path, { force: true }));
}
