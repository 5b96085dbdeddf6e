import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { CheckName } from '#shared/checks';
import { newId } from '../store/ids';
import { seal } from '../store/sealing';
import type { Vault } from '../store/vault';
import { paced, type Job } from './pace';
import { RecordReader, type Records, type TableName, type Tables } from './records';

/** A null value deletes. */
type Change = [table: TableName | 'secrets', id: string, value: unknown];

/** Changes to records and secrets that are stored together or not at all. Reading a draft shows them. */
export class Draft extends RecordReader {
  readonly vault: Vault;
  readonly #revision: number;
  readonly #tables = new Map<TableName, Map<string, unknown>>();
  readonly #secrets = new Map<string, string | null>();

  constructor(readonly records: Records) {
    super();
    this.vault = records.store.vault;
    this.#revision = records.revision;
  }

  find<Name extends TableName>(name: Name, id: string): Tables[Name] | undefined {
    const changed = this.#tables.get(name)?.get(id) as Tables[Name] | null | undefined;
    return changed === undefined ? this.records.find(name, id) : (changed ?? undefined);
  }

  all<Name extends TableName>(name: Name): Tables[Name][] {
    const ids = new Set([...this.records.table(name).keys(), ...(this.#tables.get(name)?.keys() ?? [])]);
    return [...ids].flatMap((id) => this.find(name, id) ?? []);
  }

  /** Null deletes. */
  put<Name extends TableName>(name: Name, id: string, record: Tables[Name] | null): void {
    const table = this.#tables.get(name) ?? new Map<string, unknown>();
    this.#tables.set(name, table);
    if (isDeepStrictEqual(record, this.records.find(name, id) ?? null)) table.delete(id);
    else table.set(id, record);
  }

  putSecret(name: string, value: string | null): void {
    if (value !== null && value === this.vault.get(name)) this.#secrets.delete(name);
    else this.#secrets.set(name, value);
  }

  changes(name: TableName, id: string): boolean {
    return this.#tables.get(name)?.has(id) ?? false;
  }

  changesSecret(name: string): boolean {
    return this.#secrets.has(name);
  }

  forgetChecks(key: string, ...names: CheckName[]): void {
    const checks = { ...this.find('checks', key) };
    for (const name of names) delete checks[name];
    this.put('checks', key, Object.keys(checks).length > 0 ? checks : null);
  }

  commit(): void {
    const { database } = this.records.store;
    const changes = this.#list();
    database.transaction(() => {
      for (const change of changes) {
        const [table, id, value] = change;
        if (value === null) database.run(`DELETE FROM ${table} WHERE ${keyColumn(table)} = ?`, id);
        else database.run(`INSERT OR REPLACE INTO ${table} VALUES (?, ?)`, id, this.#encode(change));
      }
    });
    this.#publish();
  }

  /**
   * For many changes. The connection is shared, so no transaction may span a pause: rows are prepared aside in slices,
   * then moved in at once. False, with nothing stored, if another edit came first.
   */
  async commitInSlices(job: Job): Promise<boolean> {
    const { database } = this.records.store;
    const staged = newId('temp.staged');
    database.connection.exec(
      `CREATE TABLE ${staged} (target TEXT, id TEXT, value ANY, PRIMARY KEY (target, id)) STRICT, WITHOUT ROWID`,
    );
    try {
      const changes = this.#list();
      const slices = Array.from({ length: Math.ceil(changes.length / 200) }, (_, index) => index * 200);
      await paced(slices, job, (start) =>
        database.transaction(() => {
          for (const change of changes.slice(start, start + 200))
            database.run(`INSERT INTO ${staged} VALUES (?, ?, ?)`, change[0], change[1], this.#encode(change));
        }),
      );
      if (this.#revision !== this.records.revision) return false;
      database.durably(() => {
        for (const table of [...this.#tables.keys(), 'secrets' as const]) {
          const rows = `FROM ${staged} WHERE target = '${table}'`;
          database.run(`DELETE FROM ${table} WHERE ${keyColumn(table)} IN (SELECT id ${rows} AND value IS NULL)`);
          database.run(`INSERT OR REPLACE INTO ${table} SELECT id, value ${rows} AND value IS NOT NULL ORDER BY id`);
        }
      });
      this.#publish();
      await setImmediate();
      return true;
    } finally {
      database.connection.exec(`DROP TABLE ${staged}`);
    }
  }

  #list(): Change[] {
    return [...this.#tables, ['secrets', this.#secrets] as const].flatMap(([table, changed]) =>
      Array.from(changed, ([id, value]): Change => [table, id, value]),
    );
  }

  #encode([table, id, value]: Change): string | Buffer | null {
    if (value === null) return null;
    return table === 'secrets'
      ? seal(this.vault.requireOpen(), id, Buffer.from(value as string))
      : JSON.stringify(value);
  }

  #publish(): void {
    for (const [name, changed] of this.#tables) {
      if (changed.size === 0) continue;
      const table: Map<string, unknown> = this.records.table(name);
      for (const [id, record] of changed) {
        if (record === null) table.delete(id);
        else table.set(id, record);
      }
      this.records.changed(name);
      if (name === 'sites' || name === 'accounts') this.records.store.changes.touch('sites');
      this.records.store.changes.touch('profiles');
    }
  }
}

function keyColumn(table: Change[0]): string {
  return table === 'secrets' ? 'name' : 'id';
}

/** Stores what `work` drafts, unless it throws. */
export function edit<Result>(records: Records, work: (draft: Draft) => Result): Result {
  const draft = new Draft(records);
  const result = work(draft);
  draft.commit();
  return result;
}

/** A secret's name in the vault. `owner` is a profile's or an account's key, or a proxy's id. */
export function secretName(owner: string, kind: 'password' | 'totp' | 'sign-in'): string {
  return `${owner}/${kind}`;
}
