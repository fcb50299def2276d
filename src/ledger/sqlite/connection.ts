import type { Database, SqlJsStatic, SqlValue, Statement } from 'sql.js';

/** A database in memory, whose statements are prepared once. */
export class Connection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(sqlite: SqlJsStatic, bytes?: Uint8Array) {
    this.#database = new sqlite.Database(bytes);
    this.#configure();
  }

  script(sql: string): void {
    this.#database.exec(sql);
  }

  run(sql: string, parameters: SqlValue[] = []): void {
    this.#prepare(sql).run(parameters);
  }

  rows<Row>(sql: string, parameters: SqlValue[] = []): Row[] {
    const statement = this.#prepare(sql);
    const rows: Row[] = [];
    try {
      statement.bind(parameters);
      while (statement.step()) {
        rows.push(statement.getAsObject() as Row);
      }
    } finally {
      statement.reset();
    }
    return rows;
  }

  /** The first column of each row. */
  values<Value>(sql: string, parameters: SqlValue[] = []): Value[] {
    return this.rows<object>(sql, parameters).map((row) => Object.values(row)[0] as Value);
  }

  transaction<Result>(work: () => Result): Result {
    this.run('BEGIN');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      this.run('ROLLBACK');
      throw error;
    }
  }

  /** sql.js exports by closing and reopening, which frees every statement and resets pragmas. */
  export(): Uint8Array {
    this.#statements.clear();
    const bytes = this.#database.export();
    this.#configure();
    return bytes;
  }

  close(): void {
    this.#database.close();
  }

  #configure(): void {
    this.script('PRAGMA journal_mode = MEMORY; PRAGMA locking_mode = EXCLUSIVE');
  }

  #prepare(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
