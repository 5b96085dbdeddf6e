import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { lockDataFolder } from '../store/owner-lock';
import { DATABASE_FILE, DEPENDENT_DIRECTORIES, MARKER_FILE } from '../store/workspace-marker';

// A new workspace is built inside the data directory and then takes the place of the present one, so every client keeps
// its path. The name of its directory records the phase, and each phase can be repeated after a kill.
const BUILDING_DIRECTORY = 'restore.building';
const READY_DIRECTORY = 'restore.ready';
const INSTALLING_DIRECTORY = 'restore.installing';
const PREVIOUS_DIRECTORY = 'previous-workspaces';
/** Holds the name under which the present workspace will be kept. */
const KEPT_NAME_FILE = 'kept-name';
/** The files of a new workspace that are not installed. */
const BOOKKEEPING_FILES = [KEPT_NAME_FILE, 'owner.lock'];
const WORKSPACE_ENTRIES = [
  ...['', '-wal', '-shm', '-journal'].map((suffix) => DATABASE_FILE + suffix),
  MARKER_FILE,
  'settings.json',
  'settings-backup.json',
  ...DEPENDENT_DIRECTORIES,
];

/**
 * Calls `build` with an empty directory, which the next `installStagedWorkspace` makes the workspace of `dataDirectory`.
 * Also returns where the present workspace will then be. The caller holds the lock of `dataDirectory`.
 */
export async function stageWorkspace<Result>(
  dataDirectory: string,
  build: (directory: string) => Promise<Result>,
): Promise<{ result: Result; keptDirectory: string }> {
  const directory = join(dataDirectory, BUILDING_DIRECTORY);
  mkdirSync(directory, { mode: 0o700 });
  try {
    const result = await build(directory);
    const keptName = new Date().toISOString().replace(/[:.]/g, '-');
    writeFileSync(join(directory, KEPT_NAME_FILE), keptName, { flush: true });
    renameSync(directory, join(dataDirectory, READY_DIRECTORY));
    return { result, keptDirectory: join(dataDirectory, PREVIOUS_DIRECTORY, keptName) };
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

function listWorkspaceEntries(stagedDirectory: string): string[] {
  return readdirSync(stagedDirectory).filter((name) => !BOOKKEEPING_FILES.includes(name));
}

function moveEntries(names: string[], source: string, target: string): void {
  for (const name of names) if (existsSync(join(source, name))) renameSync(join(source, name), join(target, name));
}

/** Installs a complete staged workspace, and removes an incomplete one. Call it before opening `dataDirectory`. */
export function installStagedWorkspace(dataDirectory: string): void {
  const building = join(dataDirectory, BUILDING_DIRECTORY);
  const ready = join(dataDirectory, READY_DIRECTORY);
  const installing = join(dataDirectory, INSTALLING_DIRECTORY);
  if (![building, ready, installing].some((path) => existsSync(path))) return;
  using _lock = lockDataFolder(dataDirectory);
  rmSync(building, { recursive: true, force: true });
  if (existsSync(ready)) {
    const keptDirectory = join(dataDirectory, PREVIOUS_DIRECTORY, readFileSync(join(ready, KEPT_NAME_FILE), 'utf8'));
    mkdirSync(keptDirectory, { recursive: true, mode: 0o700 });
    moveEntries([...WORKSPACE_ENTRIES, ...listWorkspaceEntries(ready)], dataDirectory, keptDirectory);
    renameSync(ready, installing);
  }
  if (!existsSync(installing)) return;
  moveEntries(listWorkspaceEntries(installing), installing, dataDirectory);
  rmSync(installing, { recursive: true });
}
