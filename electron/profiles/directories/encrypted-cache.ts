import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../trust/json';
import {
  type Archive,
  DamagedArchiveError,
  extractArchive,
  type FileEntry,
  listFiles,
  removeDirectory,
  writeArchive,
} from './directory-archive';

export const CACHES = 'Caches';
const SEGMENTS = 'Encrypted/cache';
/** Lists the files of each segment as they were extracted. */
const SEGMENT_INDEX = `${CACHES}/Belay Segments`;
const PURGE_MARKER = `${CACHES}/Belay Purged`;
/** Chromium bounds its HTTP cache and its code cache at 32 MiB each, but evicts only while it runs. */
const MAX_CACHE_BYTES = 96 * 1024 * 1024;
const SEGMENT_BYTES = 2 * 1024 * 1024;
/** A smaller segment is always merged into a new one, so that their number stays small. */
const MIN_SEGMENT_BYTES = 256 * 1024;

type CacheFile = FileEntry & { mtimeMs: number };
type SegmentIndex = Record<string, CacheFile[]>;

const getTotalSize = (files: FileEntry[]): number => files.reduce((sum, { size }) => sum + size, 0);
const getFileVersion = ({ path, size, mtimeMs }: CacheFile): string => `${size} ${mtimeMs} ${path}`;

function splitIntoSegments(files: FileEntry[]): FileEntry[][] {
  let offset = 0;
  return [...Map.groupBy(files, ({ size }) => Math.floor(((offset += size) - size) / SEGMENT_BYTES)).values()];
}

/**
 * A profile's HTTP and code caches, which can hold tokens like any response. They are most of a profile's bytes and
 * change little in a run, so they are stored in segments, and only segments with a changed file are written again.
 */
export class EncryptedCache {
  constructor(
    private readonly profileDirectory: string,
    private readonly getArchive: (path: string) => Archive,
  ) {}

  async decrypt(): Promise<void> {
    const index: SegmentIndex = {};
    try {
      for (const name of this.#listSegments()) {
        const files = await extractArchive(this.#getSegment(name), this.profileDirectory);
        index[name] = files.map((file) => ({ ...file, mtimeMs: statSync(this.#resolve(file.path)).mtimeMs }));
      }
      if (existsSync(this.#resolve(CACHES))) writeFileSync(this.#resolve(SEGMENT_INDEX), JSON.stringify(index));
    } catch (error) {
      if (!(error instanceof DamagedArchiveError) && (error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      await this.clear();
    }
  }

  /** Leaves the plaintext files in place. */
  async encrypt(): Promise<void> {
    const files = (await listFiles(this.profileDirectory, CACHES)).filter(({ path }) => path !== SEGMENT_INDEX);
    if (existsSync(this.#resolve(PURGE_MARKER)) || getTotalSize(files) > MAX_CACHE_BYTES) return this.clear();
    const index = this.#readIndex();
    const currentVersions = new Set(files.map(getFileVersion));
    const storedPaths = new Set<string>();
    for (const name of this.#listSegments()) {
      const segmentFiles = index[name] ?? [];
      const isUnchanged = segmentFiles.every((file) => currentVersions.has(getFileVersion(file)));
      if (!isUnchanged || getTotalSize(segmentFiles) < MIN_SEGMENT_BYTES) rmSync(this.#getSegment(name).path);
      else for (const { path } of segmentFiles) storedPaths.add(path);
    }
    // Files that change in every run thus end up apart from those that do not.
    const extractedVersions = new Set(Object.values(index).flat().map(getFileVersion));
    const groups = Map.groupBy(
      files.filter(({ path }) => !storedPaths.has(path)),
      (file) => extractedVersions.has(getFileVersion(file)),
    );
    for (const segmentFiles of groups.values().flatMap(splitIntoSegments))
      await writeArchive(this.#getSegment(randomUUID()), this.profileDirectory, segmentFiles, false);
  }

  async clear(): Promise<void> {
    await removeDirectory(this.#resolve(SEGMENTS));
    await removeDirectory(this.#resolve(CACHES));
  }

  /** For a profile whose browser is running: makes the next `encrypt` discard the cache. */
  async markPurged(): Promise<void> {
    mkdirSync(this.#resolve(CACHES), { recursive: true });
    writeFileSync(this.#resolve(PURGE_MARKER), '');
    await removeDirectory(this.#resolve(SEGMENTS));
  }

  #resolve(relativePath: string): string {
    return join(this.profileDirectory, relativePath);
  }

  #listSegments(): string[] {
    return existsSync(this.#resolve(SEGMENTS)) ? readdirSync(this.#resolve(SEGMENTS)) : [];
  }

  #getSegment(name: string): Archive {
    // Most responses are compressed already.
    return { ...this.getArchive(`${SEGMENTS}/${name}`), isCompressed: false };
  }

  #readIndex(): SegmentIndex {
    const path = this.#resolve(SEGMENT_INDEX);
    return (existsSync(path) && (parseJson(readFileSync(path, 'utf8')) as SegmentIndex | undefined)) || {};
  }
}
