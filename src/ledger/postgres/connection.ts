import { Socket } from 'node:net';
import { DatabaseError, type Client, type QueryResultRow } from 'pg';
import { Emitter } from '../../common/emitter';
import { codeOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { Address } from './address';
import { connect } from './connect';
import { DatabaseFailure, explain } from './failure';
import { ensureSchema } from './schema';

export interface Timeouts {
  /** How long the server may work on one statement. */
  statementMs: number;
  /** How often a listener asks whether the server is still there, and how long it then waits. */
  heartbeatMs: number;
}

export interface Statement {
  text: string;
  values?: unknown[];
  /** With a name it is planned once for each connection. */
  name?: string;
  /** How long the server may be silent, if not for as long as a statement may take. */
  patienceMs?: number;
}

const NO_SUCH_TABLE = /^(42P01|3F000)$/;

/** One connection, made when it is needed and again after it was lost. Statements take turns. */
export class Connection {
  readonly notified = new Emitter<string>();
  readonly lost = new Emitter<DatabaseFailure>();
  readonly #turns = new Serial();
  #client: Client | undefined;
  #end: Error | undefined;

  constructor(
    private readonly address: Address,
    private readonly timeouts: Timeouts,
  ) {}

  /** Rejects with a `DatabaseFailure`. */
  rows<Row extends QueryResultRow>(statement: Statement): Promise<Row[]> {
    return this.#turns.run(async () => {
      if (this.#end) {
        throw this.#end;
      }
      try {
        return await this.#runWithTables<Row>(statement);
      } catch (error) {
        // After anything but the server's own refusal, nobody knows what state it is in.
        if (!(error instanceof DatabaseError) || error.severity === 'FATAL') {
          this.#drop(this.#client, error);
        }
        throw explain(error, this.address.secrets);
      }
    });
  }

  /** Fails the statement that is running, and all later ones. */
  close(): void {
    this.#end = new Error('The ledger is closed.');
    const client = this.#client;
    this.#client = undefined;
    // The goodbye is written at once. A server that is gone would never answer it.
    void client?.end();
    client?.connection.stream.destroy();
  }

  async #runWithTables<Row extends QueryResultRow>(statement: Statement): Promise<Row[]> {
    try {
      return await this.#run<Row>(statement);
    } catch (error) {
      if (!this.#client || !NO_SUCH_TABLE.test(String(codeOf(error)))) {
        throw error;
      }
      await ensureSchema(this.#client).catch((failure: unknown) => {
        this.#drop(this.#client, failure);
        throw failure;
      });
      return this.#run<Row>(statement);
    }
  }

  async #run<Row extends QueryResultRow>({ patienceMs, ...query }: Statement): Promise<Row[]> {
    const client = this.#client ?? (await this.#open());
    const socket = socketOf(client).setTimeout(patienceMs ?? this.#patienceMs);
    try {
      return (await client.query<Row>(query)).rows;
    } finally {
      socket.setTimeout(0);
    }
  }

  get #patienceMs(): number {
    return this.timeouts.statementMs + this.timeouts.heartbeatMs;
  }

  async #open(): Promise<Client> {
    const client = await connect(this.address);
    const socket = socketOf(client).setTimeout(this.#patienceMs);
    socket.on('timeout', () =>
      socket.destroy(new DatabaseFailure('unreachable', 'The database did not answer in time.')),
    );
    try {
      await client.query(sessionSettings(this.timeouts));
      await ensureSchema(client);
      if (this.#end) {
        throw new DatabaseFailure('other', this.#end.message);
      }
    } catch (error) {
      socket.destroy();
      throw error;
    }
    this.#client = client
      .on('error', (error) => this.#drop(client, error))
      .on('notification', ({ payload = '' }) => this.notified.emit(payload));
    return client;
  }

  #drop(client: Client | undefined, error: unknown): void {
    if (client && client === this.#client) {
      this.#client = undefined;
      socketOf(client).destroy();
      this.lost.emit(explain(error, this.address.secrets));
    }
  }
}

function socketOf(client: Client): Socket {
  const { stream } = client.connection;
  if (!(stream instanceof Socket)) {
    throw new TypeError('pg has not connected through a socket.');
  }
  return stream;
}

/** A plan that was made while the tables were empty is kept, so it must not count on that. */
function sessionSettings({ statementMs }: Timeouts): string {
  return `SET statement_timeout = ${statementMs};
    SET idle_in_transaction_session_timeout = ${statementMs};
    SET default_transaction_isolation = 'read committed';
    SET search_path = pg_catalog;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET plan_cache_mode = force_generic_plan;
    SET jit = off`;
}
