import type { Database } from './database';

/** In order of importance. */
export const COUNTED_TABLES = [
  'profiles',
  'accounts',
  'proxies',
  'sites',
  'tasks',
  'schedules',
  'runs',
  'writes',
] as const;
export type RowCounts = Record<(typeof COUNTED_TABLES)[number], number>;

export interface KeptBackup {
  id: string;
  keptPath: string;
  rowCounts: RowCounts;
}

export function countRows(database: Database): RowCounts {
  const entries = COUNTED_TABLES.map((table) => [table, database.number(`SELECT count(*) FROM ${table}`)]);
  return Object.fromEntries(entries) as RowCounts;
}

/** Call it before the snapshot, so that a workspace restored from backup `id` descends from it too. */
export function recordBackup(database: Database, id: string, rowCounts: RowCounts): void {
  database.durably(() =>
    database.run('INSERT INTO backups (id, row_counts) VALUES (?, ?)', id, JSON.stringify(rowCounts)),
  );
}

/** Returns undefined unless `database` descends from backup `id`. */
export function getBackupRowCounts(database: Database, id: string): RowCounts | undefined {
  const row = database.get<{ row_counts: string }>('SELECT row_counts FROM backups WHERE id = ?', id);
  return row && (JSON.parse(row.row_counts) as RowCounts);
}

export function setKeptPath(database: Database, id: string, path: string, keptPath: string | null): void {
  database.run('UPDATE backups SET path = ?, kept_path = ? WHERE id = ?', path, keptPath, id);
}

/** The backups that were renamed from `path` to keep them, newest first. */
export function listKeptBackups(database: Database, path: string): KeptBackup[] {
  const sql = 'SELECT * FROM backups WHERE path = ? AND kept_path IS NOT NULL ORDER BY rowid DESC';
  return database
    .all<{ id: string; kept_path: string; row_counts: string }>(sql, path)
    .map((row) => ({ id: row.id, keptPath: row.kept_path, rowCounts: JSON.parse(row.row_counts) as RowCounts }));
}
