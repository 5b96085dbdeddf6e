import { once } from 'node:events';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Worker } from 'node:worker_threads';
// oxlint-disable-next-line import/default -- the build gives this module its default export
import keyWorker from './key-worker?worker-script';
import { assertDatabaseFileUsable, DATABASE_FILE } from './workspace-marker';

let ahead: { passphrase: string; salt: Uint8Array; key: Promise<Buffer> } | undefined;

/** Electron's own `scrypt` does the work twice, the first time on the calling thread, which freezes the window. */
async function derive(passphrase: string, salt: Uint8Array): Promise<Buffer> {
  const password = new TextEncoder().encode(passphrase.normalize('NFKC'));
  const worker = new Worker(keyWorker, { eval: true, workerData: { password, salt } });
  const [key] = (await once(worker, 'message')) as [Uint8Array];
  return Buffer.from(key);
}

export function keyFromPassphrase(passphrase: string, salt: Uint8Array): Promise<Buffer> {
  const begun = ahead;
  ahead = undefined;
  const isSame = begun?.passphrase === passphrase && Buffer.compare(begun.salt, salt) === 0;
  return isSame ? begun.key : derive(passphrase, salt);
}

/** Starts on the key that a folder's vault is about to ask for, so that it is worked out while Belay loads. */
export function deriveAhead(folder: string, passphrase: string): void {
  try {
    assertDatabaseFileUsable(folder);
    using database = new DatabaseSync(join(folder, DATABASE_FILE), { readOnly: true });
    const salt = database.prepare("SELECT salt FROM key_slots WHERE kind = 'passphrase'").get()?.salt;
    if (salt instanceof Uint8Array) ahead = { passphrase, salt, key: derive(passphrase, salt) };
  } catch {
    // A new folder has no vault yet, and opening the store explains any other failure.
  }
}
