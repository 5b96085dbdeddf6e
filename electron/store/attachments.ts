import { hash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { AttachmentGap } from '#shared/model/attachment-gap';
import type { Database } from './database';
import { seal, unseal } from './sealing';
import type { Vault } from './vault';

/** A file with this suffix outside `put` was left by a crash. */
export const PARTIAL_SUFFIX = '.part';

/** Screenshots and page detail: encrypted files, named by the SHA-256 of their plain bytes. */
export class Attachments {
  constructor(
    readonly folder: string,
    private readonly vault: Vault,
  ) {}

  #path(name: string): string {
    return join(this.folder, name.slice(0, 2), name);
  }

  /** Synchronous, so that no event ever names a file that is not there yet. A damaged file is replaced. */
  put(bytes: Uint8Array): string {
    const name = hash('sha256', bytes);
    const path = this.#path(name);
    if (this.isIntact(name)) {
      // Retention goes by the time of last use.
      utimesSync(path, new Date(), new Date());
      return name;
    }
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(path + PARTIAL_SUFFIX, seal(this.vault.requireOpen(), name, bytes), { mode: 0o600 });
      renameSync(path + PARTIAL_SUFFIX, path);
    } finally {
      rmSync(path + PARTIAL_SUFFIX, { force: true });
    }
    return name;
  }

  /** Whether the file exists, is undamaged, and was encrypted with this vault's key. */
  isIntact(name: string): boolean {
    const key = this.vault.requireOpen();
    try {
      unseal(key, name, readFileSync(this.#path(name)));
      return true;
    } catch {
      return false;
    }
  }

  /** Null if the file is absent, unreadable or damaged; `getAttachmentGap` tells which. */
  async get(name: string): Promise<Buffer | null> {
    if (!existsSync(this.#path(name))) return null;
    const key = this.vault.requireOpen();
    return readFile(this.#path(name))
      .then((sealed) => unseal(key, name, sealed))
      .catch(() => null);
  }

  /** Every name on the disk, a subfolder at a time. */
  async *names(): AsyncGenerator<string[]> {
    const entries = existsSync(this.folder) ? await readdir(this.folder, { withFileTypes: true }) : [];
    for (const entry of entries) if (entry.isDirectory()) yield await readdir(join(this.folder, entry.name));
  }

  stat(name: string): Stats | undefined {
    return statSync(this.#path(name), { throwIfNoEntry: false });
  }

  /** Returns how many bytes that freed. */
  remove(name: string): number {
    const bytes = this.stat(name)?.size ?? 0;
    rmSync(this.#path(name), { force: true });
    return bytes;
  }
}

export function isAttachmentReferenced(database: Database, name: string): boolean {
  return database.get('SELECT 1 FROM run_attachments WHERE hash = ?', name) !== undefined;
}

/** Returns why `attachments.get(name)` returned null. */
export function getAttachmentGap(
  { attachments, database }: { attachments: Attachments; database: Database },
  name: string,
): AttachmentGap {
  if (attachments.stat(name)) return 'damaged';
  return isAttachmentReferenced(database, name) ? 'missing' : 'removed';
}
