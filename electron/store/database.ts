import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { BelayError, messageOf } from '#shared/errors';
import { MIGRATIONS } from './migrations';
import { UnusableDatabaseError } from './workspace-marker';

const SQLITE_FULL = 13;
const SQLITE_DAMAGED = new Set([11, 26]);
const MAX_CACHED_STATEMENTS = 500;

/** Puts a full disk or a damaged file in the operator's words. */
export function explainStorageError(error: unknown): BelayError {
  if (error instanceof BelayError) return error;
  const { errcode = 0, code } = (error ?? {}) as { errcode?: number; code?: string };
  if (code === 'ENOSPC' || (errcode & 0xff) === SQLITE_FULL) {
    return new BelayError('failed', 'The disk is full. Nothing stored was lost: free some space and try again.');
  }
  if (SQLITE_DAMAGED.has(errcode & 0xff)) return new UnusableDatabaseError('The database is damaged.');
  return new BelayError('failed', messageOf(error), { cause: error });
}

export class Database {
  readonly connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  constructor(path: string, migrations: readonly string[] = MIGRATIONS) {
    this.connection = new DatabaseSync(path);
    try {
      this.#migrate(migrations);
    } catch (error) {
      this.connection.close();
      throw explainStorageError(error);
    }
  }

  #migrate(migrations: readonly string[]): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > migrations.length) {
      throw new BelayError(
        'conflict',
        `This data folder has format ${version}, and this Belay reads up to ${migrations.length}. Update Belay.`,
      );
    }
    this.connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST');
    migrations.slice(version).forEach((sql, index) => {
      this.transaction(() => this.connection.exec(`${sql}; PRAGMA user_version = ${version + index + 1}`));
    });
  }

  #prepared(sql: string, readBigInts: boolean = false): StatementSync {
    if (this.#statements.size > MAX_CACHED_STATEMENTS) this.#statements.clear();
    const statement = this.#statements.get(sql) ?? this.connection.prepare(sql);
    this.#statements.set(sql, statement);
    statement.setReadBigInts(readBigInts);
    return statement;
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The first column of the first row. */
  number(sql: string, ...values: SQLInputValue[]): number {
    return Number(Object.values(this.get<object>(sql, ...values) ?? {})[0] ?? 0);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    // The result has the last rowid too, and the search index leaves one that no number can hold.
    return Number(this.#prepared(sql, true).run(...values).changes);
  }

  /** All or nothing. Inside another transaction it joins that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.connection.isTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.isTransaction) this.run('ROLLBACK');
      throw error;
    }
  }

  /** A transaction that is on the disk when it returns, and so survives a power cut. */
  durably<Result>(work: () => Result): Result {
    if (this.connection.isTransaction) return work();
    this.connection.exec('PRAGMA synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.connection.exec('PRAGMA synchronous = NORMAL');
    }
  }

  /** Moves the write-ahead log into the database file and empties it. Returns false if another connection blocks that. */
  checkpoint(): boolean {
    return this.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
  }

  /** A durable transaction whose deleted rows remain neither in the database file nor in its write-ahead log. */
  writeAndErase(work: () => void): void {
    this.connection.exec('PRAGMA secure_delete = ON');
    try {
      this.durably(work);
    } finally {
      this.connection.exec('PRAGMA secure_delete = FAST');
    }
    this.checkpoint();
  }

  close(): void {
    this.connection.close();
  }
}

/** A WHERE clause from the conditions whose value is given. */
export function where(
  conditions: Record<string, SQLInputValue | undefined>,
): [clause: string, ...values: SQLInputValue[]] {
  const given = Object.entries(conditions).filter((entry): entry is [string, SQLInputValue] => entry[1] !== undefined);
  return [
    given.length > 0 ? `WHERE ${given.map(([sql]) => sql).join(' AND ')}` : '',
    ...given.map(([, value]) => value),
  ];
}
