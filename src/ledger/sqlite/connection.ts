import type { Database, SqlJsStatic, SqlValue, Statement } from 'sql.js';
import { PAGE_BYTES } from './format';

/** A database whose statements are prepared once. */
export class Connection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(sqlite: SqlJsStatic, bytes?: Uint8Array) {
    this.#database = new sqlite.Database(bytes);
    this.#configure();
  }

  get format(): number {
    return this.values<number>('PRAGMA user_version')[0] ?? 0;
  }

  /** In bytes. */
  get size(): number {
    return (this.values<number>('PRAGMA page_count')[0] ?? 0) * PAGE_BYTES;
  }

  script(sql: string): void {
    this.#database.exec(sql);
  }

  run(sql: string, parameters: SqlValue[] = []): void {
    this.#prepare(sql).run(parameters);
  }

  rows<Row>(sql: string, parameters: SqlValue[] = []): Row[] {
    // `getAsObject` would fetch the names again for every row.
    const names = this.#prepare(sql).getColumnNames();
    return this.#results(sql, parameters).map(
      (values) => Object.fromEntries(names.map((name, index) => [name, values[index]])) as Row,
    );
  }

  /** The first column of each row. */
  values<Value>(sql: string, parameters: SqlValue[] = []): Value[] {
    return this.#results(sql, parameters).map(([first]) => first as Value);
  }

  /** For one column of text. Many rows come far sooner as one value. */
  texts(sql: string, parameters: SqlValue[] = []): string[] {
    const all = `WITH found (text) AS (${sql}) SELECT json_group_array(text) FROM found`;
    return JSON.parse(this.values<string>(all, parameters)[0] ?? '[]') as string[];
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

  /** Gives up its lock, and answers with the name by which another connection can attach it. */
  share(): string {
    this.script('PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_schema');
    return (
      this.values<string>("SELECT file FROM pragma_database_list WHERE name = 'main'")[0] ?? ''
    );
  }

  close(): void {
    this.#database.close();
  }

  #results(sql: string, parameters: SqlValue[]): SqlValue[][] {
    const statement = this.#prepare(sql);
    const results: SqlValue[][] = [];
    try {
      statement.bind(parameters);
      while (statement.step()) {
        results.push(statement.get());
      }
    } finally {
      statement.reset();
    }
    return results;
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
