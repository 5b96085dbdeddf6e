import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fsync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { seal, unseal } from '../../store/sealing';

// An archive is a sequence of frames, each a length and then sealed bytes whose label has the frame's
// index. Frame 0 lists the files as JSON; the others hold their contents, concatenated.
//
// A profile has hundreds of small files, for which a synchronous call is several times cheaper than a trip through the
// thread pool. So the calls are synchronous, and the loops yield to the event loop.

const LENGTH_BYTES = 4;
const FRAME_BYTES = 1024 * 1024;
const MAX_FRAME_BYTES = 256 * FRAME_BYTES;
const CHUNK_BYTES = 128 * 1024;
const TIME_SLICE_MS = 4;
const COMPRESSION = { params: { [constants.ZSTD_c_compressionLevel]: -5 }, chunkSize: CHUNK_BYTES };

export interface FileEntry {
  /** Relative to the root, with forward slashes. */
  path: string;
  size: number;
}

export interface Archive {
  path: string;
  key: Buffer;
  /** Authenticated, so that an archive does not open as another one or in another profile. */
  label: string;
  isCompressed: boolean;
}

export class DamagedArchiveError extends Error {
  override name = 'DamagedArchiveError';
}

let timeSliceEnd = 0;

export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() < timeSliceEnd) return;
  await setImmediate();
  timeSliceEnd = performance.now() + TIME_SLICE_MS;
}

function openFile(path: string, flags: string): Disposable & { descriptor: number } {
  const descriptor = openSync(path, flags, 0o600);
  return { descriptor, [Symbol.dispose]: () => closeSync(descriptor) };
}

/** Resolves when the content of the file at `path` is on the disk. */
export async function syncFile(path: string): Promise<void> {
  using file = openFile(path, 'r+');
  await promisify(fsync)(file.descriptor);
}

/** Returns the regular files under `relativePath`, or none if it does not exist. */
export async function listFiles(root: string, relativePath: string): Promise<(FileEntry & { mtimeMs: number })[]> {
  const files = [];
  const paths = [relativePath];
  for (const path of paths) {
    await yieldToEventLoop();
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile()) files.push({ path, size: stats.size, mtimeMs: stats.mtimeMs });
    else if (stats?.isDirectory()) for (const name of readdirSync(join(root, path))) paths.push(`${path}/${name}`);
  }
  return files;
}

export async function removeDirectory(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })) return;
  for (const entry of readdirSync(path, { withFileTypes: true })) {
    await yieldToEventLoop();
    if (entry.isDirectory()) await removeDirectory(join(path, entry.name));
    else unlinkSync(join(path, entry.name));
  }
  rmdirSync(path);
}

async function writeFrames(
  descriptor: number,
  { key, label, isCompressed }: Archive,
  root: string,
  files: FileEntry[],
): Promise<void> {
  let frameIndex = 0;
  const writeFrame = (content: Buffer): void => {
    const sealed = seal(
      key,
      `${label} ${frameIndex++}`,
      isCompressed ? zstdCompressSync(content, COMPRESSION) : content,
    );
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(sealed.length);
    writeFileSync(descriptor, length);
    writeFileSync(descriptor, sealed);
  };
  writeFrame(Buffer.from(JSON.stringify(files.map(({ path, size }) => ({ path, size })))));
  const frame = Buffer.allocUnsafe(FRAME_BYTES);
  let frameLength = 0;
  for (const { path, size } of files.filter((each) => each.size > 0)) {
    using source = openFile(join(root, path), 'r');
    for (let position = 0; position < size;) {
      await yieldToEventLoop();
      const length = Math.min(size - position, FRAME_BYTES - frameLength);
      const byteCount = readSync(source.descriptor, frame, frameLength, length, position);
      if (byteCount === 0) throw new Error(`${path} was truncated while it was read.`);
      position += byteCount;
      frameLength = (frameLength + byteCount) % FRAME_BYTES;
      if (frameLength === 0) writeFrame(frame);
    }
  }
  if (frameLength > 0) writeFrame(frame.subarray(0, frameLength));
}

/** Replaces the archive atomically. With `isDurable`, the replacement also survives a power cut. */
export async function writeArchive(
  archive: Archive,
  root: string,
  files: FileEntry[],
  isDurable: boolean,
): Promise<void> {
  const temporaryPath = `${archive.path}.${randomUUID()}.part`;
  mkdirSync(dirname(archive.path), { recursive: true, mode: 0o700 });
  try {
    {
      using file = openFile(temporaryPath, 'wx');
      await writeFrames(file.descriptor, archive, root, files);
    }
    // ext4 flushes a file that is renamed over another, which an archive that need not be durable can do without.
    if (isDurable) await syncFile(temporaryPath);
    else rmSync(archive.path, { force: true });
    renameSync(temporaryPath, archive.path);
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}

function* readFrames({ path, key, label, isCompressed }: Archive): Generator<Buffer, never> {
  using file = openFile(path, 'r');
  const readBytes = (length: number): Buffer => {
    const bytes = Buffer.allocUnsafe(Math.min(length, MAX_FRAME_BYTES));
    if (readSync(file.descriptor, bytes) < length) throw new DamagedArchiveError(`${path} is truncated.`);
    return bytes;
  };
  for (let frameIndex = 0; ; frameIndex++) {
    let content = readBytes(readBytes(LENGTH_BYTES).readUInt32BE());
    try {
      content = unseal(key, `${label} ${frameIndex}`, content);
    } catch (error) {
      throw new DamagedArchiveError(`${path} is damaged.`, { cause: error });
    }
    yield isCompressed ? zstdDecompressSync(content, { chunkSize: CHUNK_BYTES }) : content;
  }
}

/** Returns the files that it created under `root`. Throws `DamagedArchiveError`, and may then have created some. */
export async function extractArchive(archive: Archive, root: string): Promise<FileEntry[]> {
  using frames = readFrames(archive);
  const files = JSON.parse(frames.next().value.toString()) as FileEntry[];
  const createdDirectories = new Set<string>();
  let frame: Buffer = Buffer.alloc(0);
  for (const { path, size } of files) {
    // An archive can come from a backup that somebody else made.
    if (path.split(/[/\\]/).includes('..')) throw new DamagedArchiveError(`${archive.path} names the file ${path}.`);
    const directory = dirname(join(root, path));
    if (!createdDirectories.has(directory)) mkdirSync(directory, { recursive: true, mode: 0o700 });
    createdDirectories.add(directory);
    using target = openFile(join(root, path), 'w');
    for (let remaining = size; remaining > 0;) {
      await yieldToEventLoop();
      if (frame.length === 0) frame = frames.next().value;
      const part = frame.subarray(0, remaining);
      writeFileSync(target.descriptor, part);
      frame = frame.subarray(part.length);
      remaining -= part.length;
    }
  }
  return files;
}
