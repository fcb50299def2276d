import { once } from 'node:events';
import { appendFile, chmod, cp, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Client, type QueryResultRow } from 'pg';
import { codeOf } from '../../../src/common/errors';
import { certificatesIn, makeCertificates, type Certificates } from './certificates';
import { createCluster, guard, PASSWORD } from './cluster';
import { Programs } from './programs';

export { PASSWORD };

const PORT_ATTEMPTS = 5;

export interface ServerOptions {
  /** Off unless asked for: only a power cut would show the difference. */
  fsync?: boolean;
  /** With `client-certificate`, the user `quipu` gets in only over TLS and with one. */
  tls?: boolean | 'client-certificate';
  /** More lines for postgresql.conf. */
  settings?: Record<string, string>;
}

export interface Database {
  name: string;
  /** For its owner `quipu`, who is no superuser. */
  url: string;
  /** Runs SQL as the superuser, on a connection of its own, and answers with the rows. */
  sql<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]>;
  /** A superuser's connection that stays open, for transactions. It ends with the server. */
  connect(): Promise<Client>;
  /** Ends those of `quipu`, and waits until they are gone. */
  killConnections(): Promise<void>;
}

/** A real PostgreSQL on a loopback port. It needs no test runner, so benchmarks use it too. */
export class PostgresServer {
  port = 0;
  #folder = '';
  #programs: Programs | undefined;
  #cleanUp: (() => Promise<void>) | undefined;
  #databases = 0;

  constructor(private readonly options: ServerOptions = {}) {}

  get data(): string {
    return path.join(this.#folder, 'data');
  }

  get certificates(): Certificates {
    return certificatesIn(this.#folder);
  }

  /** After `stop` it comes back on the same port, with its data. */
  async start(): Promise<void> {
    if (this.#programs) {
      this.#programs.handOver(this.#folder);
      await this.#launch();
      return;
    }
    this.#programs = await Programs.find();
    this.#folder = await mkdtemp(path.join(tmpdir(), 'quipu-postgres-'));
    this.#cleanUp = guard(this.#programs, this.#folder);
    await createCluster(this.#programs, this.#folder);
    await this.#configure();
    this.#programs.handOver(this.#folder);
    await this.#launchOnFreePort();
    await this.database('postgres').sql(`CREATE ROLE quipu LOGIN PASSWORD '${PASSWORD}'`);
  }

  /** `immediate` is a crash: the next start recovers from the WAL. */
  stop(mode: 'fast' | 'immediate' = 'fast'): Promise<void> {
    return this.run('pg_ctl', ['stop', '-m', mode, '-D', this.data]);
  }

  async restart(mode?: 'fast' | 'immediate'): Promise<void> {
    await this.stop(mode);
    await this.start();
  }

  /** Copies the data of a stopped server. The answer puts the copy back, while it is stopped again. */
  async backUp(): Promise<() => Promise<void>> {
    const copy = path.join(await mkdtemp(path.join(this.#folder, 'backup-')), 'data');
    await cp(this.data, copy, { recursive: true });
    await chmod(copy, 0o700);
    return async () => {
      await rm(this.data, { recursive: true });
      await rename(copy, this.data);
    };
  }

  async dispose(): Promise<void> {
    await this.#cleanUp?.();
  }

  /** Runs one of PostgreSQL's programs, such as `pg_dump`. It may write beside `data`. */
  async run(name: string, args: string[]): Promise<void> {
    if (!this.#programs) {
      throw new Error('PostgreSQL has not been started.');
    }
    await this.#programs.run(name, args);
  }

  async newDatabase(): Promise<Database> {
    const name = `ledger_${++this.#databases}`;
    await this.database('postgres').sql(`CREATE DATABASE ${name} OWNER quipu`);
    return this.database(name);
  }

  database(name: string): Database {
    const connect = async (): Promise<Client> => {
      const account = { user: 'postgres', password: PASSWORD, database: name };
      const client = new Client({ host: '127.0.0.1', port: this.port, ssl: false, ...account });
      await client.on('error', () => undefined).connect();
      return client;
    };
    const sql: Database['sql'] = async <Row>(text: string, values?: unknown[]) => {
      const client = await connect();
      try {
        return (await client.query(text, values)).rows as Row[];
      } finally {
        await client.end();
      }
    };
    const killConnections = async (): Promise<void> => {
      const theirs = `FROM pg_stat_activity WHERE usename = 'quipu' AND datname = $1`;
      let left = await sql<{ pid: number }>(`SELECT pid, pg_terminate_backend(pid) ${theirs}`, [
        name,
      ]);
      while (left.length > 0) {
        left = await sql(`SELECT pid ${theirs} AND pid = ANY($2)`, [
          name,
          left.map(({ pid }) => pid),
        ]);
      }
    };
    const url = `postgres://quipu:${PASSWORD}@127.0.0.1:${this.port}/${name}`;
    return { name, url, sql, connect, killConnections };
  }

  async #configure(): Promise<void> {
    const { fsync = false, tls = false } = this.options;
    const { server, serverKey, authority } = this.certificates;
    const settings = {
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      shared_buffers: '32MB',
      max_connections: 150,
      max_wal_size: '512MB',
      fsync,
      ...(tls && {
        ssl: true,
        ssl_cert_file: server,
        ssl_key_file: serverKey,
        ssl_ca_file: authority,
      }),
      ...this.options.settings,
    };
    const lines = Object.entries(settings).map(
      ([name, value]) => `${name} = '${String(value).replaceAll('\\', '/')}'\n`,
    );
    await appendFile(path.join(this.data, 'postgresql.conf'), lines.join(''));
    if (tls) {
      await makeCertificates(this.#folder);
    }
    if (tls === 'client-certificate') {
      const rules = 'host all postgres all scram-sha-256\nhostssl all quipu all cert\n';
      await writeFile(path.join(this.data, 'pg_hba.conf'), rules);
    }
  }

  /** Another process may take a port between our finding it free and the server's binding it. */
  async #launchOnFreePort(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      this.port = await freePort();
      try {
        return await this.#launch();
      } catch (error) {
        if (attempt === PORT_ATTEMPTS) {
          throw error;
        }
      }
    }
  }

  async #launch(): Promise<void> {
    const log = path.join(this.#folder, 'log');
    try {
      await this.run('pg_ctl', ['start', '-D', this.data, '-l', log, '-o', `-p ${this.port}`]);
    } catch (error) {
      const said = await readFile(log, 'utf8').catch(() => '');
      throw new Error(`PostgreSQL did not start.\n${said.slice(-2000)}`, { cause: error });
    }
  }
}

/** Below the ports that systems hand out, so that none takes it while the server restarts. */
async function freePort(): Promise<number> {
  for (;;) {
    const probe = createServer().listen(15_000 + Math.floor(Math.random() * 15_000), '127.0.0.1');
    try {
      await once(probe, 'listening');
    } catch (error) {
      if (codeOf(error) === 'EADDRINUSE') {
        continue;
      }
      throw error;
    }
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), 'close');
    return port;
  }
}
