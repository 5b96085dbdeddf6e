import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { logProgrammingError } from '../../logging/programming-error';
import type { Vault } from '../../store/vault';
import {
  type Archive,
  DamagedArchiveError,
  extractArchive,
  type FileEntry,
  listFiles,
  removeDirectory,
  syncFile,
  writeArchive,
} from './directory-archive';
import { CACHES, EncryptedCache } from './encrypted-cache';
import { getLegacyCacheDirectory } from './legacy-cache';

const PROFILE = 'Default';
const ARCHIVES = 'Encrypted';
const BROWSER_ARCHIVE = `${ARCHIVES}/browser`;
export const SITE_STORAGE_ARCHIVE = `${ARCHIVES}/storage`;
/** Present while `PROFILE` is complete and newer than the archives. */
const OPEN_MARKER = `${PROFILE}/Belay Open`;
/** What sites store, which is portable between machines. The rest of `PROFILE` is the browser's own state. */
const SITE_STORAGE = ['Local Storage', 'IndexedDB', 'WebStorage', 'Service Worker', 'File System'].map(
  (name) => `${PROFILE}/${name}`,
);
/** Chromium recreates these. On Windows a running browser's `LOCK` cannot be read. */
const DISPOSABLE_FILE = /\/(LOCK|LOG|LOG\.old|Belay Open)$/;
const MAX_SNAPSHOT_ATTEMPTS = 10;

/** `missing`: the directory has no site storage, not even an empty one. `damaged`: its archive did not open. */
export type SiteStorageState = 'present' | 'missing' | 'damaged';

const isSiteStorage = ({ path }: FileEntry): boolean => SITE_STORAGE.some((prefix) => path.startsWith(`${prefix}/`));

/**
 * A Chromium user data directory. While it is closed, everything that a site could have influenced is in encrypted
 * archives. Each method can be cut off at any point without loss; calls must not overlap, nor a browser be running.
 */
export class ProfileDirectory {
  readonly cache: EncryptedCache;

  constructor(
    readonly path: string,
    private readonly vault: Vault,
  ) {
    this.cache = new EncryptedCache(path, (relativePath) => this.#getArchive(relativePath));
  }

  get hasPlaintext(): boolean {
    return this.#exists(PROFILE) || this.#exists(CACHES);
  }

  /** Whether `PROFILE` is the current state: in use, left by a crash, or from before directories were encrypted. */
  get isDecrypted(): boolean {
    return this.#exists(OPEN_MARKER) || (this.#exists(PROFILE) && !this.#exists(SITE_STORAGE_ARCHIVE));
  }

  /** The browser may start when this resolves. No page may load before `committed` resolves too. */
  async decrypt(): Promise<{ state: SiteStorageState; committed: Promise<void> }> {
    if (this.isDecrypted) {
      await this.#adoptLegacyCache();
      return { state: 'present', committed: this.#commit([]) };
    }
    await this.#removePlaintext();
    try {
      await this.#extractOrDiscard(BROWSER_ARCHIVE, [PROFILE]);
      const hasArchive = this.#exists(SITE_STORAGE_ARCHIVE);
      const files = await this.#extractOrDiscard(SITE_STORAGE_ARCHIVE, SITE_STORAGE);
      await this.cache.decrypt();
      return { state: files ? 'present' : hasArchive ? 'damaged' : 'missing', committed: this.#commit(files ?? []) };
    } catch (error) {
      await this.#removePlaintext();
      throw error;
    }
  }

  async encrypt(): Promise<void> {
    if (this.isDecrypted) {
      await this.#adoptLegacyCache();
      // A directory from before format 4 has no marker, and must stay current until every archive is written.
      if (!this.#exists(OPEN_MARKER)) await this.#commit([]);
      try {
        await this.#writeArchives();
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
        await this.clearCache();
        await this.#writeArchives();
      }
      rmSync(join(this.path, OPEN_MARKER), { force: true });
    }
    await this.#removePlaintext();
  }

  async clearCache(): Promise<void> {
    await this.#adoptLegacyCache();
    await this.cache.clear();
  }

  /**
   * Writes the site storage of a decrypted directory as an archive at `targetPath`. A browser may be running: LevelDB and
   * SQLite recover from a copy made at one moment as from a crash, so the copy is repeated until no file came or went.
   */
  async snapshotSiteStorage(targetPath: string): Promise<void> {
    const listStorage = async (): Promise<FileEntry[]> =>
      (await Promise.all(SITE_STORAGE.map((path) => this.#listFiles(path)))).flat();
    // LevelDB only appends to its log, so a longer one leaves the copy valid.
    const getVersion = (file: FileEntry): unknown => (file.path.endsWith('.log') ? file.path : file);
    for (let attempt = 1; ; attempt++) {
      try {
        const files = await listStorage();
        await writeArchive({ ...this.#getArchive(SITE_STORAGE_ARCHIVE), path: targetPath }, this.path, files, false);
        if (isDeepStrictEqual(files.map(getVersion), (await listStorage()).map(getVersion))) return;
        throw new Error(`The site storage of ${basename(this.path)} kept changing. Close the profile and try again.`);
      } catch (error) {
        if (attempt === MAX_SNAPSHOT_ATTEMPTS) throw error;
      }
    }
  }

  #exists(relativePath: string): boolean {
    return existsSync(join(this.path, relativePath));
  }

  #getArchive(relativePath: string): Archive {
    return {
      path: join(this.path, relativePath),
      key: Buffer.from(this.vault.keyedHash('profile directory key'), 'hex'),
      label: `${basename(this.path)}/${relativePath}`,
      isCompressed: true,
    };
  }

  async #listFiles(relativePath: string): Promise<FileEntry[]> {
    return (await listFiles(this.path, relativePath)).filter(({ path }) => !DISPOSABLE_FILE.test(path));
  }

  /** Returns null if the archive is missing or damaged. A damaged one is kept under another name. */
  async #extractOrDiscard(relativePath: string, directories: string[]): Promise<FileEntry[] | null> {
    const archive = this.#getArchive(relativePath);
    if (!existsSync(archive.path)) return null;
    try {
      return await extractArchive(archive, this.path);
    } catch (error) {
      if (!(error instanceof DamagedArchiveError)) throw error;
      for (const directory of directories) await removeDirectory(join(this.path, directory));
      renameSync(archive.path, `${archive.path}.damaged`);
      return null;
    }
  }

  /** After a power cut, the marker must not vouch for `files` that never reached the disk. */
  #commit(files: FileEntry[]): Promise<void> {
    const committed = (async () => {
      const paths = files.values().map(({ path }) => join(this.path, path));
      const syncRemaining = async (): Promise<void> => {
        // Chromium may already have replaced a file.
        for (const path of paths) await syncFile(path).catch(logProgrammingError);
      };
      await Promise.all([syncRemaining(), syncRemaining()]);
      mkdirSync(join(this.path, PROFILE), { recursive: true, mode: 0o700 });
      writeFileSync(join(this.path, OPEN_MARKER), '');
    })();
    committed.catch(logProgrammingError);
    return committed;
  }

  async #writeArchives(): Promise<void> {
    if (this.#exists(ARCHIVES))
      for (const name of readdirSync(join(this.path, ARCHIVES)))
        if (name.endsWith('.part')) rmSync(join(this.path, ARCHIVES, name));
    const files = await this.#listFiles(PROFILE);
    const [storageFiles, browserFiles] = [files.filter(isSiteStorage), files.filter((file) => !isSiteStorage(file))];
    const writeOtherArchives = async (): Promise<void> => {
      const filledFiles = browserFiles.filter(({ size }) => size > 0);
      await writeArchive(this.#getArchive(BROWSER_ARCHIVE), this.path, filledFiles, false);
      await this.cache.encrypt();
    };
    // The others are written while this one is being synced to the disk.
    const writes = [
      writeArchive(this.#getArchive(SITE_STORAGE_ARCHIVE), this.path, storageFiles, true),
      writeOtherArchives(),
    ];
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  async #removePlaintext(): Promise<void> {
    await removeDirectory(join(this.path, PROFILE));
    await removeDirectory(join(this.path, CACHES));
  }

  /** Moves the caches of a directory from before format 4 into `CACHES`. One outside the directory is deleted. */
  async #adoptLegacyCache(): Promise<void> {
    if (this.#exists(ARCHIVES) || this.#exists(OPEN_MARKER)) return;
    const system = { platform: process.platform, homeDirectory: homedir(), environment: process.env };
    const outsideDirectory = getLegacyCacheDirectory(this.path, system);
    if (outsideDirectory) await removeDirectory(outsideDirectory);
    for (const path of [`${PROFILE}/Cache`, `${PROFILE}/Code Cache`].filter((each) => this.#exists(each))) {
      await removeDirectory(join(this.path, CACHES, path));
      mkdirSync(join(this.path, CACHES, PROFILE), { recursive: true, mode: 0o700 });
      renameSync(join(this.path, path), join(this.path, CACHES, path));
    }
  }
}
