import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { installStagedWorkspace, stageWorkspace } from '../../electron/shell/workspace-swap';
import { createTempDirectory } from '../support/scratch';

vi.mock('node:fs', async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, renameSync: vi.fn(original.renameSync) };
});

const FILE_NAMES = ['belay.db', 'workspace.json', 'settings.json', join('profiles', 'p1')];

function writeWorkspace(directory, content) {
  mkdirSync(join(directory, 'profiles'));
  for (const name of FILE_NAMES) writeFileSync(join(directory, name), content);
}

const readWorkspace = (directory) => FILE_NAMES.map((name) => readFileSync(join(directory, name), 'utf8'));

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])(
  'a swap that stops after %i renames is completed at the next start',
  async (count) => {
    const directory = createTempDirectory();
    writeWorkspace(directory, 'old');
    for (const name of ['belay.db-wal', 'notes.txt']) writeFileSync(join(directory, name), 'old');
    const { keptDirectory } = await stageWorkspace(directory, async (staged) => writeWorkspace(staged, 'new'));

    const rename = vi.mocked(renameSync);
    for (let index = 0; index < count; index++) rename.mockImplementationOnce(rename.getMockImplementation());
    rename.mockImplementationOnce(() => {
      throw new Error('Killed.');
    });
    expect(() => installStagedWorkspace(directory)).toThrow('Killed.');
    installStagedWorkspace(directory);

    expect(readWorkspace(directory)).toEqual(FILE_NAMES.map(() => 'new'));
    expect(readWorkspace(keptDirectory)).toEqual(FILE_NAMES.map(() => 'old'));
    expect(readdirSync(keptDirectory)).toContain('belay.db-wal');
    expect(readdirSync(directory).filter((name) => /^restore|wal$|notes/.test(name))).toEqual(['notes.txt']);
  },
);

test('a workspace that was not completely built is discarded', () => {
  const directory = createTempDirectory();
  writeWorkspace(directory, 'old');
  mkdirSync(join(directory, 'restore.building'));
  writeWorkspace(join(directory, 'restore.building'), 'new');
  installStagedWorkspace(directory);
  expect(readWorkspace(directory)).toEqual(FILE_NAMES.map(() => 'old'));
  expect(readdirSync(directory)).not.toContain('restore.building');
});
