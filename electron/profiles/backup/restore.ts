import { existsSync } from 'node:fs';
import { appendFile, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Area } from '#shared/api/app';
import type { OutputOf, ParsedInputOf } from '#shared/api/index';
import type { Client } from '#shared/client';
import { BelayError } from '#shared/errors';
import type { Caller } from '#shared/events';
import { parseRecoveryKey } from '#shared/recovery-key';
import type { SettingsStore } from '#shared/settings';
import { validate } from '#shared/validate';
import { Changes } from '../../store/changes';
import { Database } from '../../store/database';
import { copyDatabase } from '../../store/database-copy';
import { Ledger } from '../../store/ledger';
import { RunLog } from '../../store/run-log';
import type { Store } from '../../store/store';
import { copyWorkspaceIdentity } from '../../store/workspace-database';
import { parseJson } from '../../trust/json';
import { withPath } from '../files';
import type { Job } from '../pace';
import { OBSERVED_TABLES, type Records } from '../records';
import { readArchive } from './archive';
import { ATTACHMENT, DATABASE, FILE_PATTERNS, isSound, MANIFEST, Manifest, SETTINGS } from './contents';
import { withScratch } from './scratch';
import { mergeSettings, retainRestoredHistory } from './settings';

const WORK_TABLES = ['profiles', 'deleted_profiles', 'proxies', 'sites', 'tasks', 'runs', 'writes'];
const BackedUpSettings = z.record(z.string(), z.unknown()).optional();

interface UnpackedBackup {
  manifest: Manifest;
  /** Undefined in a backup of format 1. */
  settings: Record<string, unknown> | undefined;
  attachmentCount: number;
  attachmentBytes: number;
}

/** Returns why a backup cannot be restored into `store` itself, or undefined if it can. */
export function getRestoreObstacle({ database, vault }: Store): string | undefined {
  const usedTables = WORK_TABLES.filter((table) => database.get(`SELECT 1 FROM ${table} LIMIT 1`));
  if (usedTables.length > 0) return `This workspace already has ${usedTables.join(', ').replace('_', ' ')}.`;
  return vault.state === 'locked' ? 'The vault of this workspace is locked.' : undefined;
}

function assertRestorable(store: Store): void {
  const obstacle = getRestoreObstacle(store);
  if (obstacle)
    throw new BelayError(
      'conflict',
      `${obstacle} "belay restore --new-workspace" keeps it and restores into a new one.`,
    );
}

async function unpack(path: string, secret: string, directory: string, job: Job): Promise<UnpackedBackup> {
  await using file = await open(path);
  const { size } = await file.stat();
  const attachmentNames = new Set<string>();
  let attachmentBytes = 0;
  const documents = new Map<string, Buffer[]>([MANIFEST, SETTINGS].map((name) => [name, []]));
  for await (const { name, content, position } of readArchive(file, secret)) {
    job.signal.throwIfAborted();
    job.progress({ done: position, total: size });
    if (documents.get(name)?.push(content)) continue;
    if (name !== DATABASE && !Object.values(FILE_PATTERNS).some((pattern) => pattern.test(name)))
      throw new BelayError('bad_input', 'The backup holds something that this Belay does not know. Update Belay.');
    if (ATTACHMENT.test(name)) {
      attachmentNames.add(name);
      attachmentBytes += content.length;
    }
    await mkdir(dirname(join(directory, name)), { recursive: true, mode: 0o700 });
    await appendFile(join(directory, name), content, { mode: 0o600 });
  }
  const parseDocument = (name: string): unknown => parseJson(Buffer.concat(documents.get(name) ?? []).toString());
  return {
    manifest: validate(Manifest, parseDocument(MANIFEST), 'Backup'),
    settings: documents.get(SETTINGS)?.length
      ? validate(BackedUpSettings, parseDocument(SETTINGS), 'Backup')
      : undefined,
    attachmentCount: attachmentNames.size,
    attachmentBytes,
  };
}

/** A `target` that has content is renamed, not removed: it may belong to a database that was lost. */
async function installDirectory(source: string, target: string): Promise<void> {
  if (!existsSync(source)) return;
  if (existsSync(target) && (await readdir(target)).length > 0)
    await rename(target, `${target}.before-restore-${Date.now()}`);
  await rm(target, { recursive: true, force: true });
  await rename(source, target);
}

/** Nothing is verified here yet, and nothing may start by itself: the old machine may still be doing the same work. */
function bringToRest(database: Database, caller: Caller): void {
  for (const table of OBSERVED_TABLES) database.run(`DELETE FROM ${table}`);
  if (database.get("SELECT 1 FROM pragma_table_info('schedules') WHERE name = 'enabled'"))
    database.run('UPDATE schedules SET enabled = 0');
  const ledger = new Ledger(database);
  const log = new RunLog(database, ledger, new Changes());
  for (const { id } of ledger.pending()) ledger.end(id, { outcome: 'unknown', status: null });
  for (const { id } of log.withStatus('queued', 'running', 'awaiting_approval', 'paused')) {
    const detail = 'It was unfinished when the backup was made, and may have gone on afterwards on the old machine.';
    log.append(id, { actor: 'belay', caller }, { type: 'run_ended', status: 'cancelled', detail });
  }
}

/** Everything is unpacked and checked aside. The workspace then changes in one transaction. */
export async function restoreBackup(
  records: Records,
  settingsStore: SettingsStore,
  { path, passphrase, vault_passphrase }: ParsedInputOf<'backup.restore'>,
  job: Job & { client: Client },
): Promise<OutputOf<'backup.restore'>> {
  const { store } = records;
  const { vault } = store;
  assertRestorable(store);
  if (vault.state === 'new' && vault_passphrase === undefined && parseRecoveryKey(passphrase))
    throw new BelayError('bad_input', 'A restore by recovery key needs a new passphrase for the vault.');
  return withScratch(store.folder, async (scratch) => {
    const unpacked = await withPath(path, () => unpack(path, passphrase, scratch, job));
    const { vault_key, ...summary } = unpacked.manifest;
    if (!(await isSound(join(scratch, DATABASE), job.signal)))
      throw new BelayError('bad_input', 'The database in this backup is damaged. Nothing was restored.');
    using opened = new DisposableStack();
    const next = opened.adopt(new Database(join(scratch, DATABASE)), (database) => database.close());
    next.transaction(() => bringToRest(next, job.client.caller));
    copyWorkspaceIdentity(store.database, next);
    // Without a keychain, a vault that has no passphrase yet takes the backup's, which is not a new one.
    if (vault.state === 'new')
      await vault.unlock(vault_passphrase ?? passphrase, {
        allowWeak: (vault_passphrase ?? passphrase) === passphrase,
      });
    else if (vault_passphrase !== undefined && !vault.hasPassphrase) await vault.setPassphrase(vault_passphrase);
    const useKey = await vault.adopt(vault_key === null ? vault.requireOpen() : Buffer.from(vault_key, 'base64'), next);

    job.signal.throwIfAborted();
    assertRestorable(store);
    // Settings go first, so that retention never sees the restored history with the old ones.
    const { settings, notices } = unpacked.settings
      ? mergeSettings(settingsStore.read(), unpacked.settings)
      : retainRestoredHistory(settingsStore.read(), unpacked.attachmentBytes);
    settingsStore.write(settings);
    for (const name of Object.keys(FILE_PATTERNS))
      await installDirectory(join(scratch, name), join(store.folder, name));
    assertRestorable(store);
    await copyDatabase(join(scratch, DATABASE), join(store.folder, DATABASE));
    records.reload();
    useKey();
    store.changes.touch(...Area.options);
    return { ...summary, attachments: unpacked.attachmentCount, notices };
  });
}
