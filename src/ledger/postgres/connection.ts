import { Socket } from 'node:net';
import { DatabaseError, type Client, type Notification, type QueryResultRow } from 'pg';
import { Emitter } from '../../common/emitter';
import { codeOf } from '../../common/errors';
import { Serial } from '../../common/serial';
import type { Address } from './address';
import { connect } from './connect';
import { DatabaseFailure, explain } from './failure';
import { ensureSchema } from './schema';

export interface Timeouts {
  /** How long the server may wait for a lock. */
  lockMs: number;
  /** How long the server may be silent before it counts as gone. A slow line is not silent. */
  patienceMs: number;
}

export interface Statement {
  text: string;
  values?: unknown[];
  /** With a name it is planned once for each connection. */
  name?: string;
  /** In place of the connection's. */
  patienceMs?: number;
}

const NO_SUCH_TABLE = /^(42P01|3F000)$/;

/** One connection, made when it is needed and again after it was lost. Statements take turns. */
export class Connection {
  readonly notified = new Emitter<Notification>();
  readonly lost = new Emitter<DatabaseFailure>();
  readonly #turns = new Serial();
  readonly #closing = new AbortController();
  #client: Client | undefined;

  constructor(
    private readonly address: Address,
    private readonly timeouts: Timeouts,
  ) {}

  /** Of the server's process, as its notifications name it. */
  get processId(): number | undefined {
    return (this.#client as { processID?: number } | undefined)?.processID;
  }

  /** Rejects with a `DatabaseFailure`. */
  rows<Row extends QueryResultRow>(statement: Statement): Promise<Row[]> {
    return this.#turns.run(async () => {
      this.#closing.signal.throwIfAborted();
      try {
        return await this.#runWithTables<Row>(statement);
      } catch (error) {
        this.#closing.signal.throwIfAborted();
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
    const client = this.#client;
    this.#client = undefined;
    // The goodbye is written at once. A server that is gone would never answer it.
    void client?.end();
    client?.connection.stream.destroy();
    this.#closing.abort(new Error('The ledger is closed.'));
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
    const socket = socketOf(client).setTimeout(patienceMs ?? this.timeouts.patienceMs);
    try {
      return (await client.query<Row>(query)).rows;
    } finally {
      socket.setTimeout(0);
    }
  }

  async #open(): Promise<Client> {
    const client = await connect(this.address, this.#closing.signal);
    const socket = socketOf(client).setTimeout(this.timeouts.patienceMs);
    socket.on('timeout', () =>
      socket.destroy(new DatabaseFailure('unreachable', 'The database did not answer in time.')),
    );
    this.#client = client
      .on('error', (error) => this.#drop(client, error))
      .on('notification', (notification) => this.notified.emit(notification));
    try {
      this.#closing.signal.throwIfAborted();
      await client.query(sessionSettings(this.timeouts));
      await ensureSchema(client);
      return client;
    } catch (error) {
      this.#drop(client, error);
      throw error;
    }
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

/**
 * A limit on statements would count the time that their rows take to travel, and a large one would
 * never cross a slow line. A plan that was made while the tables were empty is kept, so it must
 * not count on that.
 */
function sessionSettings({ lockMs, patienceMs }: Timeouts): string {
  return `SET statement_timeout = 0;
    SET lock_timeout = ${lockMs};
    SET idle_in_transaction_session_timeout = ${patienceMs};
    SET default_transaction_isolation = 'read committed';
    SET search_path = pg_catalog;
    SET enable_seqscan = off;
    SET enable_bitmapscan = off;
    SET plan_cache_mode = force_generic_plan;
    SET jit = off`;
}
