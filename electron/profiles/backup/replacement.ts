import { existsSync } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { BelayError } from '#shared/errors';
import {
  COUNTED_TABLES,
  getBackupRowCounts,
  listKeptBackups,
  setKeptPath,
  type KeptBackup,
  type RowCounts,
} from '../../store/backup-records';
import type { Database } from '../../store/database';
import type { Store } from '../../store/store';
import { parseJson } from '../../trust/json';
import { readArchive, readArchiveHeader } from './archive';
import { Manifest } from './contents';

/** How many of a path's most recent kept backups stay, in addition to the fullest one. */
const RECENT_KEPT_COUNT = 3;

/** The backup that a new one is about to replace. */
export interface ExistingBackup {
  id: string;
  /** Undefined unless this workspace descends from it. */
  rowCounts: RowCounts | undefined;
}

async function readArchiveId(path: string): Promise<string | undefined> {
  await using file = await open(path);
  return (await readArchiveHeader(file))?.id;
}

/** Returns undefined if there is no backup at `path` that `passphrase` opens. */
export async function readManifest(path: string, passphrase: string): Promise<Manifest | undefined> {
  if (!existsSync(path)) return undefined;
  await using file = await open(path);
  try {
    for await (const { content } of readArchive(file, passphrase))
      return Manifest.safeParse(parseJson(content.toString())).data;
  } catch (error) {
    if (!(error instanceof BelayError)) throw error;
  }
  return undefined;
}

/** Throws `conflict` unless `path` is unused or holds a backup of this workspace. */
export async function inspectTarget(
  { database, vault }: Store,
  path: string,
  passphrase: string,
): Promise<ExistingBackup | undefined> {
  if (!existsSync(path) || (await stat(path)).size === 0) return undefined;
  const id = await readArchiveId(path);
  if (id === undefined)
    throw new BelayError('conflict', `${path} exists and is not a Belay backup. Choose another name.`);
  const rowCounts = getBackupRowCounts(database, id);
  if (rowCounts) return { id, rowCounts };

  // A backup of format 1, or one made after the backup that this workspace was restored from, has the same vault key.
  const manifest = await readManifest(path, passphrase);
  const vaultKey = vault.state === 'new' ? null : vault.requireOpen().toString('base64');
  if (manifest && [vaultKey, null].includes(manifest.vault_key)) return { id, rowCounts: undefined };
  const description = manifest
    ? 'a backup of another workspace'
    : 'a backup that has another passphrase and may be of another workspace';
  throw new BelayError('conflict', `${path} is ${description}. It was not replaced: choose another name, or move it.`);
}

async function chooseKeptPath(path: string): Promise<string> {
  const { dir, name, ext } = parse(path);
  const date = (await stat(path)).mtime.toLocaleDateString('sv');
  for (let index = 1; ; index++) {
    const keptPath = join(dir, `${name}.kept-${date}${index > 1 ? `-${index}` : ''}${ext}`);
    if (!existsSync(keptPath)) return keptPath;
  }
}

/** Renames the backup at `path` if it may hold anything that the new one, with `rowCounts`, lacks. Returns a notice. */
export async function keepIfFuller(
  database: Database,
  path: string,
  existing: ExistingBackup,
  rowCounts: RowCounts,
): Promise<string | undefined> {
  const oldCounts = existing.rowCounts;
  const shrunkTables = COUNTED_TABLES.filter((table) => oldCounts && oldCounts[table] > rowCounts[table]);
  if ((oldCounts && shrunkTables.length === 0) || !existsSync(path)) return undefined;
  const keptPath = await chooseKeptPath(path);
  setKeptPath(database, existing.id, path, keptPath);
  await rename(path, keptPath);
  const differences = shrunkTables.map((table) => `${table}: ${oldCounts?.[table]}, now ${rowCounts[table]}`);
  const reason = oldCounts ? `holds more (${differences.join('; ')})` : 'may hold data that this workspace lacks';
  return `The earlier backup ${reason}, so it was kept as ${keptPath}.`;
}

function compareByFullness(a: KeptBackup, b: KeptBackup): number {
  const table = COUNTED_TABLES.find((name) => a.rowCounts[name] !== b.rowCounts[name]);
  return table ? b.rowCounts[table] - a.rowCounts[table] : 0;
}

/** Bounds the disk use of a regular backup to `path`. Returns a notice for each file removed. */
export async function pruneKeptBackups(database: Database, path: string): Promise<string[]> {
  const backups: KeptBackup[] = [];
  for (const backup of listKeptBackups(database, path))
    if ((await readArchiveId(backup.keptPath).catch(() => undefined)) === backup.id) backups.push(backup);
  const [fullest] = backups.toSorted(compareByFullness);
  const notices: string[] = [];
  for (const { id, keptPath } of backups.slice(RECENT_KEPT_COUNT).filter((backup) => backup !== fullest)) {
    await rm(keptPath, { force: true });
    setKeptPath(database, id, path, null);
    notices.push(`Removed ${keptPath}. The fullest and the ${RECENT_KEPT_COUNT} latest kept backups remain.`);
  }
  return notices;
}
