import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Attachments } from './attachments';
import { Changes } from './changes';
import type { Database } from './database';
import { Ledger } from './ledger';
import { lockDataFolder } from './owner-lock';
import { RunLog } from './run-log';
import { Vault } from './vault';
import { openWorkspaceDatabase } from './workspace-database';

/** One data folder, held by this process alone. */
export interface Store {
  folder: string;
  database: Database;
  vault: Vault;
  attachments: Attachments;
  ledger: Ledger;
  log: RunLog;
  changes: Changes;
  close(): void;
}

export function openStore(folder: string): Store {
  mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  using opening = new DisposableStack();
  opening.use(lockDataFolder(folder));
  const database = openWorkspaceDatabase(folder, opening);
  const vault = new Vault(database);
  const changes = new Changes();
  const ledger = new Ledger(database);
  const log = new RunLog(database, ledger, changes);
  const attachments = new Attachments(join(folder, 'attachments'), vault);
  const held = opening.move();
  return { folder, database, vault, attachments, ledger, log, changes, close: () => held.dispose() };
}
