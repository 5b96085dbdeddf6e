import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { BelayError } from '#shared/errors';

export const DATABASE_FILE = 'belay.db';
export const MARKER_FILE = 'workspace.json';
/** Files in these directories are useless without the database that they were written with. */
export const DEPENDENT_DIRECTORIES = ['attachments', 'profiles', 'sign-in-reserve'];

// Offsets in the header of a SQLite file.
const HEADER_BYTES = 100;
const USER_VERSION_OFFSET = 60;
const APPLICATION_ID_OFFSET = 68;
const SQLITE_MAGIC = 'SQLite format 3\0';

/** Records which database belongs to a data directory. `id` is its `application_id`. */
interface WorkspaceMarker {
  id: number;
  generation: number;
}

/** The data directory cannot be opened with its present database. Only a restore, or repairing the file, helps. */
export class UnusableDatabaseError extends BelayError {
  /** `problem` is the cause and any remedy other than a restore. */
  constructor(readonly problem: string) {
    super('failed', `${problem} Nothing was deleted. To restore a backup, run "belay restore --new-workspace FILE".`);
  }
}

/** Returns an empty object if the marker is absent, as before format 4, or unreadable. */
export function readMarker(dataDirectory: string): Partial<WorkspaceMarker> {
  try {
    return { ...(JSON.parse(readFileSync(join(dataDirectory, MARKER_FILE), 'utf8')) as Partial<WorkspaceMarker>) };
  } catch {
    return {};
  }
}

export function writeMarker(dataDirectory: string, marker: WorkspaceMarker): void {
  const path = join(dataDirectory, MARKER_FILE);
  writeFileSync(`${path}.new`, JSON.stringify(marker), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

export function createReplacedError(dataDirectory: string, description: string): UnusableDatabaseError {
  return new UnusableDatabaseError(
    `${join(dataDirectory, DATABASE_FILE)} is ${description}. Put the right file back, or delete ${MARKER_FILE} in that directory to use this one as it is.`,
  );
}

function readHeader(path: string): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return header.subarray(0, readSync(descriptor, header));
  } finally {
    closeSync(descriptor);
  }
}

function hasEntries(directory: string): boolean {
  return existsSync(directory) && readdirSync(directory).length > 0;
}

/**
 * Throws `UnusableDatabaseError` if the database of a used `dataDirectory` is missing, empty or another one. It reads
 * the file header without SQLite, which would delete the write-ahead log or apply it to the wrong file. Call it only
 * while this process has no connection to the file: closing a descriptor releases the process's POSIX locks on it.
 */
export function assertDatabaseFileUsable(dataDirectory: string): void {
  const path = join(dataDirectory, DATABASE_FILE);
  const hasLog = (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > 0;
  const createLostError = (state: string): UnusableDatabaseError =>
    new UnusableDatabaseError(
      `${path} is ${state}, but this data directory has been used. Put the file back, or move the directory away to start with an empty one.`,
    );
  if (!existsSync(path)) {
    const hasFiles = DEPENDENT_DIRECTORIES.some((name) => hasEntries(join(dataDirectory, name)));
    if (hasLog || hasFiles || existsSync(join(dataDirectory, MARKER_FILE))) throw createLostError('missing');
    return;
  }
  const header = readHeader(path);
  if (header.length === 0) throw createLostError('empty');
  if (header.length < HEADER_BYTES || !header.toString('latin1').startsWith(SQLITE_MAGIC))
    throw new UnusableDatabaseError('The database is damaged.');
  // Before format 4, a killed first start left the schema version in the log only.
  if (header.readInt32BE(USER_VERSION_OFFSET) === 0 && !hasLog) throw createLostError('not a Belay database');
  const { id } = readMarker(dataDirectory);
  if (id !== undefined && id !== header.readInt32BE(APPLICATION_ID_OFFSET))
    throw createReplacedError(dataDirectory, 'not the database that this data directory was last used with');
}
