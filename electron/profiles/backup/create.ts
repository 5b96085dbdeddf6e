import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Settings } from '#shared/settings';
import { countRows, recordBackup } from '../../store/backup-records';
import { copyDatabase } from '../../store/database-copy';
import { assertStrongPassphrase } from '../../store/passphrase-strength';
import type { Store } from '../../store/store';
import { UnusableDatabaseError } from '../../store/workspace-marker';
import { SITE_STORAGE_ARCHIVE } from '../directories/profile-directory';
import { withPath, writeWhole } from '../files';
import type { Fleet } from '../fleet';
import type { Job } from '../pace';
import { createArchiveId, writeArchive, type Frame } from './archive';
import { ATTACHMENT, DATABASE, isSound, MANIFEST, SETTINGS, type Manifest } from './contents';
import { inspectTarget, keepIfFuller, pruneKeptBackups, readManifest } from './replacement';
import { recordTargetPath, withScratch } from './scratch';
import { getChangedSettings } from './settings';

const MIN_REUSED_PASSPHRASE_LENGTH = 8;
const READ_BYTES = 1024 * 1024;

/** A file to archive. Its `name` must match one of `FILE_PATTERNS`. */
interface FileEntry {
  name: string;
  /** Resolves to undefined if the file was removed after it was listed. */
  read(): Promise<Buffer | undefined>;
}

async function listAttachments({ attachments, folder }: Store): Promise<FileEntry[]> {
  const files = existsSync(attachments.folder) ? await readdir(attachments.folder, { recursive: true }) : [];
  return files
    .map((file) => `attachments/${file.replaceAll(sep, '/')}`)
    .filter((name) => ATTACHMENT.test(name))
    .map((name) => ({
      name,
      read: () =>
        readFile(join(folder, name)).catch((error: NodeJS.ErrnoException) => {
          if (error.code !== 'ENOENT') throw error;
          return undefined;
        }),
    }));
}

async function* readFrames(name: string, path: string): AsyncGenerator<Frame> {
  for await (const content of createReadStream(path, { highWaterMark: READ_BYTES }) as AsyncIterable<Buffer>)
    yield { name, content };
}

/** A weak passphrase is accepted only if it is not new: it opens the backup at `path`, or the vault. */
async function assertPassphraseAcceptable({ vault }: Store, path: string, passphrase: string): Promise<void> {
  try {
    await assertStrongPassphrase(passphrase);
  } catch (error) {
    if (passphrase.length < MIN_REUSED_PASSPHRASE_LENGTH) throw error;
    if (!(await readManifest(path, passphrase)) && !(await vault.matchesPassphrase(passphrase))) throw error;
  }
}

/** Work may go on meanwhile: the backup holds the database as it was at one moment. */
export function createBackup(
  { records: { store }, signIns, directories }: Fleet,
  settings: Settings,
  { path, passphrase }: ParsedInputOf<'backup.create'>,
  job: Job,
): Promise<OutputOf<'backup.create'>> {
  const { database, vault } = store;
  return withScratch(store.folder, async (scratch) => {
    const vault_key = vault.state === 'new' ? null : vault.requireOpen().toString('base64');
    const keys = { id: createArchiveId(), passphrase, recoveryPublicKeys: vault.getRecoveryPublicKeys() };
    const existing = await withPath(path, async () => {
      await assertPassphraseAcceptable(store, path, passphrase);
      return inspectTarget(store, path, passphrase);
    });
    const rowCounts = countRows(database);
    const summary = { created_at: Date.now(), profiles: rowCounts.profiles, runs: rowCounts.runs };
    const manifest: Manifest = { ...summary, vault_key };
    recordBackup(database, keys.id, rowCounts);

    if (vault_key !== null) await signIns.saveAll();
    const snapshot = join(scratch, DATABASE);
    await copyDatabase(join(store.folder, DATABASE), snapshot);
    if (!(await isSound(snapshot, job.signal)))
      throw new UnusableDatabaseError(
        'The database is damaged, so no backup was made. Your earlier backups are untouched.',
      );
    const entries = await listAttachments(store);
    const profileDirectories = directories.listPaths();
    const total = Math.ceil((await stat(snapshot)).size / READ_BYTES) + entries.length + profileDirectories.length;
    let done = 0;
    let attachments = 0;
    const advance = (): void => {
      job.signal.throwIfAborted();
      job.progress({ done: ++done, total });
    };

    async function* frames(): AsyncGenerator<Frame> {
      yield { name: MANIFEST, content: Buffer.from(JSON.stringify(manifest)) };
      yield { name: SETTINGS, content: Buffer.from(JSON.stringify(getChangedSettings(settings))) };
      for await (const frame of readFrames(DATABASE, snapshot)) {
        advance();
        yield frame;
      }
      for (const entry of entries) {
        advance();
        const content = await entry.read();
        if (!content) continue;
        if (ATTACHMENT.test(entry.name)) attachments++;
        yield { name: entry.name, content };
      }
      for (const directory of profileDirectories) {
        advance();
        const copyPath = join(scratch, 'site-storage');
        if (!(await directories.copySiteStorage(directory, copyPath))) continue;
        yield* readFrames(`profiles/${basename(directory)}/${SITE_STORAGE_ARCHIVE}`, copyPath);
      }
    }

    await recordTargetPath(scratch, path);
    const { bytes, keptNotice } = await writeWhole(path, async (file) => {
      const size = await writeArchive(file, keys, frames());
      // The earlier backup gives up its name only once the new one is on the disk.
      await file.sync();
      return { bytes: size, keptNotice: existing && (await keepIfFuller(database, path, existing, rowCounts)) };
    });
    const notices = keptNotice ? [keptNotice, ...(await pruneKeptBackups(database, path))] : [];
    return { ...summary, attachments, bytes, notices };
  });
}
