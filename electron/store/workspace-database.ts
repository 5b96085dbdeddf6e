import { randomInt } from 'node:crypto';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from './database';
import {
  assertDatabaseFileUsable,
  createReplacedError,
  DATABASE_FILE,
  readMarker,
  writeMarker,
} from './workspace-marker';

const getId = (database: Database): number => database.number('PRAGMA application_id');
const getGeneration = (database: Database): number => database.number('SELECT generation FROM workspace');

/** The file appears only once it is complete, so an empty database is never the result of a killed first start. */
function createDatabaseFile(path: string): void {
  const temporaryPath = `${path}.new`;
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(temporaryPath + suffix, { force: true });
  const database = new Database(temporaryPath);
  try {
    database.checkpoint();
  } finally {
    database.close();
  }
  renameSync(temporaryPath, path);
}

/** The database is written first, so the marker is never ahead of it. */
function advanceGeneration(dataDirectory: string, database: Database): void {
  try {
    database.durably(() => {
      if (getId(database) === 0) database.connection.exec(`PRAGMA application_id = ${randomInt(1, 2 ** 31)}`);
      database.run('UPDATE workspace SET generation = generation + 1');
    });
    const id = getId(database);
    // The id is later read from the file header, so it must have left the write-ahead log.
    if (readMarker(dataDirectory).id === id || database.checkpoint())
      writeMarker(dataDirectory, { id, generation: getGeneration(database) });
  } catch {
    // A full disk must not prevent opening or closing. The previous marker stays valid.
  }
}

/** Opens the database that belongs to `dataDirectory`, creating one only if it was never used. `stack` closes it. */
export function openWorkspaceDatabase(dataDirectory: string, stack: DisposableStack): Database {
  const path = join(dataDirectory, DATABASE_FILE);
  assertDatabaseFileUsable(dataDirectory);
  if (!existsSync(path)) createDatabaseFile(path);
  const database = stack.adopt(new Database(path), (opened) => opened.close());
  if (getGeneration(database) < (readMarker(dataDirectory).generation ?? 0))
    throw createReplacedError(dataDirectory, 'an older copy of the database, so its ledger may lack writes');
  advanceGeneration(dataDirectory, database);
  stack.defer(() => advanceGeneration(dataDirectory, database));
  return database;
}

/** Makes `target` acceptable in the data directory of `source`, which it is about to replace. */
export function copyWorkspaceIdentity(source: Database, target: Database): void {
  target.connection.exec(`PRAGMA application_id = ${getId(source)}`);
  target.run('UPDATE workspace SET generation = ?', getGeneration(source));
}
