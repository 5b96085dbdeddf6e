import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { seal, unseal } from '../../store/sealing';
import type { Store } from '../../store/store';

const LENGTH_BYTES = 4;
const SPARE_BYTES = 256 * 1024;

/**
 * One preallocated file for each open profile, which takes its sign-in while the database cannot. Overwriting a file in
 * place needs no free space, except on a copy-on-write file system.
 */
export class ReserveFiles {
  readonly #directory: string;

  constructor(private readonly store: Store) {
    this.#directory = join(store.folder, 'sign-in-reserve');
  }

  listProfileKeys(): string[] {
    return existsSync(this.#directory) ? readdirSync(this.#directory) : [];
  }

  /** Makes room for a text of `byteCount` bytes and more, and discards what the file held. */
  allocate(profileKey: string, byteCount: number): void {
    mkdirSync(this.#directory, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#directory, profileKey), Buffer.alloc(byteCount + SPARE_BYTES), { mode: 0o600 });
  }

  write(profileKey: string, text: string): void {
    const sealed = seal(this.store.vault.requireOpen(), `reserve ${profileKey}`, zstdCompressSync(text));
    const content = Buffer.concat([Buffer.alloc(LENGTH_BYTES), sealed]);
    content.writeUInt32BE(sealed.length);
    const descriptor = openSync(join(this.#directory, profileKey), 'r+');
    try {
      writeFileSync(descriptor, content);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Returns undefined if nothing was written, or the write was cut off. */
  read(profileKey: string): string | undefined {
    const path = join(this.#directory, profileKey);
    if (!existsSync(path)) return undefined;
    const content = readFileSync(path);
    const key = this.store.vault.requireOpen();
    try {
      const sealed = content.subarray(LENGTH_BYTES, LENGTH_BYTES + content.readUInt32BE());
      return zstdDecompressSync(unseal(key, `reserve ${profileKey}`, sealed)).toString();
    } catch {
      return undefined;
    }
  }

  remove(profileKey: string): void {
    rmSync(join(this.#directory, profileKey), { force: true });
  }
}
