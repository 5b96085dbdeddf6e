import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, test } from 'vitest';
import { deriveAhead } from '../../electron/store/passphrase';
import { openStore } from '../../electron/store/store';
import { createTempDirectory } from '../support/scratch';

const RELEASED_DIRECTORY = join(import.meta.dirname, '..', 'fixtures', 'format-1');

function createUsedDirectory() {
  const directory = createTempDirectory();
  openStore(directory).close();
  return directory;
}

function copyDirectory(source) {
  const directory = createTempDirectory();
  cpSync(source, directory, { recursive: true });
  return directory;
}

function readFiles(directory) {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'owner.lock')
    .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), 'base64')]);
}

function writeForeignDatabase(path) {
  rmSync(path);
  using database = new DatabaseSync(path);
  database.exec('CREATE TABLE notes (text)');
}

function expectRefusal(directory, message) {
  const files = readFiles(directory);
  deriveAhead(directory, 'any passphrase');
  expect(() => openStore(directory)).toThrow(new RegExp(`${message}.*belay restore --new-workspace`));
  expect(readFiles(directory)).toEqual(files);
}

describe.each([
  ['the current format', createUsedDirectory],
  ['format 1', () => copyDirectory(RELEASED_DIRECTORY)],
])('a used data directory of %s', (_, createDirectory) => {
  test.each([
    ['empty', (path) => writeFileSync(path, '')],
    ['missing', (path) => rmSync(path)],
    ['damaged', (path) => writeFileSync(path, Buffer.alloc(8192))],
    ['not a Belay database', writeForeignDatabase],
  ])('is refused and unchanged when its database is %s', (state, breakFile) => {
    const directory = createDirectory();
    breakFile(join(directory, 'belay.db'));
    expectRefusal(directory, `is ${state}`);
  });
});

test('the write-ahead log beside an emptied database is preserved', () => {
  const directory = createUsedDirectory();
  writeFileSync(join(directory, 'belay.db'), '');
  writeFileSync(join(directory, 'belay.db-wal'), 'the last transactions');
  expectRefusal(directory, 'is empty');
});

test('the database of another workspace is refused until the marker is deleted', () => {
  const directory = createUsedDirectory();
  for (const source of [RELEASED_DIRECTORY, createUsedDirectory()]) {
    copyFileSync(join(source, 'belay.db'), join(directory, 'belay.db'));
    expectRefusal(directory, 'not the database.*delete workspace.json');
  }
  rmSync(join(directory, 'workspace.json'));
  openStore(directory).close();
});

test('an older copy of the database is refused, and an older copy of the whole directory opens', () => {
  const directory = createUsedDirectory();
  const olderDirectory = copyDirectory(directory);
  openStore(directory).close();
  copyFileSync(join(olderDirectory, 'belay.db'), join(directory, 'belay.db'));
  expectRefusal(directory, 'an older copy');
  openStore(olderDirectory).close();
});

test('a directory opens after a kill at the first start or later, and with a truncated marker', () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'belay.db.new'), 'partial');
  writeFileSync(join(directory, 'settings.json'), '{}');
  const store = openStore(directory);
  store.database.run("INSERT INTO sites VALUES ('shop', '{}')");
  const killedDirectory = copyDirectory(directory);
  store.close();
  writeFileSync(join(directory, 'workspace.json'), '');
  for (const path of [killedDirectory, directory]) {
    const reopened = openStore(path);
    expect(reopened.database.number('SELECT count(*) FROM sites')).toBe(1);
    reopened.close();
  }
});
