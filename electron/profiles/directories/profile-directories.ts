import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDirectoryInUse } from '../../browser/profile-folder';
import { logProgrammingError } from '../../logging/programming-error';
import { explainStorageError } from '../../store/database';
import { folderOf } from '../profiles';
import type { Records } from '../records';
import { yieldToEventLoop } from './directory-archive';
import { ProfileDirectory, SITE_STORAGE_ARCHIVE, type SiteStorageState } from './profile-directory';

/** Chromium exits a moment after the Belay that started it was killed. */
const EXIT_TIMEOUT_MS = 3000;
const EXIT_POLL_MS = 50;

/** A decrypted profile directory, on which a browser may start. */
export interface OpenDirectory {
  state: SiteStorageState;
  /** No page may load before this resolves. */
  committed: Promise<void>;
  /** Encrypts the directory. Call it when the browser has ended. It never rejects, and may be called again. */
  close: () => Promise<void>;
}

/** Keeps the directories of all profiles encrypted while no browser uses them. */
export class ProfileDirectories {
  readonly #queues = new Map<string, Promise<unknown>>();
  readonly #openCounts = new Map<string, number>();
  /** The cause for each closed directory that could not be encrypted. */
  readonly #failures = new Map<string, string>();

  constructor(private readonly records: Records) {}

  get hasFailures(): boolean {
    return this.#failures.size > 0;
  }

  listNotices(): string[] {
    return [...Map.groupBy(this.#failures, ([, cause]) => cause)].map(([cause, failures]) => {
      const subject = failures.length === 1 ? basename(failures[0]?.[0] ?? '') : `${failures.length} profiles`;
      return `The browser data of ${subject} is not encrypted yet. ${cause} Belay keeps trying.`;
    });
  }

  async open(path: string): Promise<OpenDirectory> {
    const decrypted = await this.#runExclusively(path, async (directory) => {
      // A directory that a browser still uses is decrypted already, and the launch reports the conflict.
      if (directory.isDecrypted && !this.#openCounts.has(path)) await waitUntilUnused(path);
      const result = await directory.decrypt();
      this.#openCounts.set(path, (this.#openCounts.get(path) ?? 0) + 1);
      this.#failures.delete(path);
      return result;
    });
    let closing: Promise<void> | undefined;
    const close = async (): Promise<void> => {
      const openCount = (this.#openCounts.get(path) ?? 1) - 1;
      if (openCount > 0) this.#openCounts.set(path, openCount);
      else this.#openCounts.delete(path);
      void this.#runExclusively(path, () => decrypted.committed.catch(logProgrammingError));
      await this.#encrypt(path);
    };
    return { ...decrypted, close: () => (closing ??= close()) };
  }

  /** Encrypts what a crash or an earlier format left. A directory that belongs to no profile of this database stays. */
  async encryptAll(signal: AbortSignal): Promise<void> {
    const root = join(this.records.store.folder, 'profiles');
    let knownPaths: Set<string> | undefined;
    for (const name of existsSync(root) ? readdirSync(root) : []) {
      await yieldToEventLoop();
      if (signal.aborted) return;
      const path = join(root, name);
      if (!this.#getDirectory(path).hasPlaintext) continue;
      knownPaths ??= new Set(this.listPaths());
      if (knownPaths.has(path)) await this.#encrypt(path);
    }
  }

  async waitUntilIdle(): Promise<void> {
    while (this.#queues.size > 0) await Promise.all(this.#queues.values());
  }

  async retryFailures(): Promise<void> {
    // A copy, since each failed attempt inserts its path again.
    const paths = [...this.#failures.keys()];
    for (const path of paths) await this.#encrypt(path);
  }

  /** Returns the directory paths of all profiles, deleted ones too, or of those with `profileId`. */
  listPaths(profileId?: string): string[] {
    const { records } = this;
    return [...records.all('profiles'), ...records.all('deleted_profiles').map(({ profile }) => profile)]
      .filter(({ id }) => profileId === undefined || id === profileId)
      .map((profile) => folderOf(records, profile));
  }

  /** The cache of an open profile is discarded when it closes. */
  clearCache(path: string): Promise<void> {
    return this.#runExclusively(path, async (directory) => {
      if (this.#openCounts.has(path)) await directory.cache.markPurged();
      else await directory.clearCache();
    });
  }

  /** Writes the current archive of the site storage to `targetPath`. Returns false if the profile has none. */
  copySiteStorage(path: string, targetPath: string): Promise<boolean> {
    return this.#runExclusively(path, async (directory) => {
      const archivePath = join(path, SITE_STORAGE_ARCHIVE);
      if (directory.isDecrypted) await directory.snapshotSiteStorage(targetPath);
      else if (existsSync(archivePath)) copyFileSync(archivePath, targetPath);
      else return false;
      return true;
    });
  }

  #encrypt(path: string): Promise<void> {
    return this.#runExclusively(path, async (directory) => {
      const hadFailed = this.#failures.delete(path);
      try {
        if (this.#openCounts.has(path)) return;
        if (!(await waitUntilUnused(path, hadFailed ? 0 : EXIT_TIMEOUT_MS)))
          throw new Error('A browser still has the profile open.');
        await directory.encrypt();
      } catch (error) {
        logProgrammingError(error);
        this.#failures.set(path, explainStorageError(error).message);
      } finally {
        if (hadFailed !== this.#failures.has(path)) this.records.store.changes.touch('app');
      }
    });
  }

  #getDirectory(path: string): ProfileDirectory {
    return new ProfileDirectory(path, this.records.store.vault);
  }

  #runExclusively<Result>(path: string, work: (directory: ProfileDirectory) => Promise<Result>): Promise<Result> {
    const result = (this.#queues.get(path) ?? Promise.resolve()).then(() => work(this.#getDirectory(path)));
    const queue: Promise<void> = Promise.allSettled([result]).then(() => {
      if (this.#queues.get(path) === queue) this.#queues.delete(path);
    });
    this.#queues.set(path, queue);
    return result;
  }
}

async function waitUntilUnused(path: string, timeoutMs = EXIT_TIMEOUT_MS): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (await isDirectoryInUse(path)) {
    if (performance.now() >= deadline) return false;
    await sleep(EXIT_POLL_MS);
  }
  return true;
}
