import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { z } from 'zod';

export const MANIFEST = 'manifest';
export const SETTINGS = 'settings';
export const DATABASE = 'belay.db';
export const ATTACHMENT = /^attachments\/[0-9a-f]{2}\/[0-9a-f]{64}$/;

/** The names of the files in a backup, by the subdirectory of the data directory that they are restored into. */
export const FILE_PATTERNS: Record<string, RegExp> = {
  attachments: ATTACHMENT,
  profiles: /^profiles\/[\w-]+\/Encrypted\/storage$/,
};

export const Manifest = z.object({
  created_at: z.number(),
  profiles: z.int(),
  runs: z.int(),
  /** The key itself moves, since the ledger's fingerprints are made with it. Null if the vault was never set up. */
  vault_key: z.base64().nullable(),
});
export type Manifest = z.infer<typeof Manifest>;

const CHECK = `
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  let sound = false;
  try {
    using database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(workerData);
    sound = database.prepare('PRAGMA quick_check(1)').get().quick_check === 'ok';
  } catch {}
  parentPort.postMessage(sound);`;

/** Reads every page, which takes seconds on a long history, and so runs on another thread. */
export async function isSound(databasePath: string, signal: AbortSignal): Promise<boolean> {
  const worker = new Worker(CHECK, { eval: true, workerData: databasePath, execArgv: ['--no-warnings'] });
  try {
    return (await once(worker, 'message', { signal }))[0] === true;
  } finally {
    await worker.terminate();
  }
}
