import { once } from 'node:events';
import path from 'node:path';
import { inspect } from 'node:util';
import { Worker } from 'node:worker_threads';
import { build } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseAddress } from '../../src/ledger/postgres/address';
import type { DatabaseFailure } from '../../src/ledger/postgres/failure';
import { PostgresStore } from '../../src/ledger/postgres/postgres-store';
import { entry } from '../ledger/support/entries';
import { PASSWORD, postgresForFile, startPostgres } from '../support/postgres';
import { tempFolder } from '../support/sandbox';
import { linkTo } from './link';
import { openStore } from './postgres-stores';

const server = postgresForFile({ tls: true });

describe('a URL', () => {
  test('is read as libpq reads it', () => {
    expect(parseAddress('postgresql://a%40b:p@s+s%2F#?@[::1]:6543/d%20b')).toMatchObject({
      ...{ host: '::1', port: 6543, user: 'a@b', database: 'd b', sslMode: 'prefer' },
      options: { password: 'p@s+s/#?' },
    });
    expect(parseAddress('postgres:///db?host=/run/postgresql&user=ann')).toMatchObject({
      ...{ host: '/run/postgresql', port: 5432, user: 'ann', sslMode: 'disable' },
    });
    expect(parseAddress('postgres://h/db?sslrootcert=system').sslMode).toBe('verify-full');
    expect(parseAddress('postgres://h/db?ssl=require').sslMode).toBe('require');
  });

  test.each([
    [`mysql://u:${PASSWORD}@h/db`, /not of the form/],
    [`postgres://u:${PASSWORD}/x@h/db`, /%2F/],
    [`postgres://u:${PASSWORD}%@h/db`, /%25/],
    [`postgres://u@h/db?${PASSWORD}=require`, /option that Quipu does not know/],
    [`postgres://u@h/db?sslmode=${PASSWORD}`, /sslmode that is none of/],
    ['postgres://u@h/db?ssl=verify-full', /ssl that is none of/],
    ['postgres://u@h/db?channel_binding=required', /channel_binding that is none of/],
    ['postgres://u@h/db?sslmode=verify-ca', /sslrootcert/],
    ['postgres://u@h:99999/db', /port/],
  ])('is refused without being repeated: %s', (url, sentence) => {
    expect(() => parseAddress(url)).toThrow(sentence);
    expect(() => parseAddress(url)).not.toThrow(PASSWORD);
  });

  test('is all that counts, whatever PG variables say', async () => {
    const database = await server.newDatabase();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PGPASSWORD', PASSWORD);
    vi.stubEnv('PGOPTIONS', '-c default_transaction_read_only=on');
    vi.stubEnv('PGSSLMODE', 'verify-full');
    vi.stubEnv('PGREPLICATION', 'true');
    expect(await (await openStore(database)).append([entry(1)])).toHaveLength(1);
    expect(await refusal(database.url.replace(`:${PASSWORD}`, ''))).toMatch(/the URL has none/);
  });
});

describe('a failure', () => {
  test('names its cause and no part of the URL', async () => {
    const { url, name, sql } = await server.newDatabase();
    expect(await refusal(url.replace('@', 'x@'))).toMatch(/refused the user name or the password/);
    expect(await refusal(`${url}x`)).toMatch(/no database of the name/);
    await sql(`ALTER DATABASE ${name} OWNER TO postgres`);
    expect(await refusal(url)).toMatch(/lacks a privilege/);
    await sql('CREATE SCHEMA quipu AUTHORIZATION quipu');
    expect(await (await openStore({ url })).count()).toBe(0);
  });

  test('comes when the server is silent, and when a lock is held too long', async () => {
    const database = await server.newDatabase();
    const link = await linkTo(database);
    link.freeze();
    expect(await refusal(`${link.url}?connect_timeout=1`)).toMatch(/did not answer in time/);

    await openStore(database);
    const store = await openStore(database, { lockMs: 100 });
    const locker = await database.connect();
    await locker.query('BEGIN; LOCK quipu.records');
    await expect(store.append([entry(1)])).rejects.toMatchObject({ kind: 'busy' });
    await locker.query('COMMIT');
    await expect.poll(() => store.append([entry(1)])).toHaveLength(1);
  });
});

describe('TLS', () => {
  test('is used and checked as sslmode says', async () => {
    const warnings = vi.fn();
    process.on('warning', warnings);
    onTestFinished(() => void process.off('warning', warnings));
    const { authority, stranger } = server.certificates;
    const isEncrypted = async (query: string, host = '127.0.0.1'): Promise<boolean> => {
      const { url, name, sql } = await server.newDatabase();
      await openStore({ url: `${url.replace('127.0.0.1', host)}?${query}` });
      const [{ ssl }] = await sql<{ ssl: boolean }>(
        `SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
          WHERE usename = 'quipu' AND datname = $1`,
        [name],
      );
      return ssl;
    };
    expect(await isEncrypted('')).toBe(true);
    expect(await isEncrypted('sslmode=disable')).toBe(false);
    expect(await isEncrypted('sslmode=allow')).toBe(false);
    expect(await isEncrypted('sslmode=require&channel_binding=require')).toBe(true);
    expect(await isEncrypted(`sslmode=verify-ca&sslrootcert=${authority}`, 'localhost')).toBe(true);
    expect(await isEncrypted(`sslmode=verify-full&sslrootcert=${authority}`)).toBe(true);

    const { url } = await server.newDatabase();
    const misnamed = url.replace('127.0.0.1', 'localhost');
    expect(await refusal(`${url}?sslmode=verify-full`)).toMatch(/not from a trusted authority/);
    expect(await refusal(`${url}?sslmode=require&sslrootcert=${stranger}`)).toMatch(/trusted/);
    expect(await refusal(`${misnamed}?sslmode=verify-full&sslrootcert=${authority}`)).toMatch(
      /for another host/,
    );
    expect(await refusal(`${url}?sslrootcert=${authority}.absent`)).toMatch(/cannot be read/);
    expect(await refusal(`${url}?sslmode=disable&channel_binding=require`)).toMatch(/binding/);
    expect(warnings).not.toHaveBeenCalled();
  });

  test('is done without only where the URL allows that', async () => {
    const plain = await startPostgres();
    const { url } = await plain.newDatabase();
    expect(await (await openStore({ url })).count()).toBe(0);
    expect(await refusal(`${url}?sslmode=require`)).toMatch(/does not offer TLS/);
    await plain.stop();
    expect(await refusal(url)).toMatch(/No database is listening/);
  });

  test('presents a client certificate', async () => {
    const strict = await startPostgres({ tls: 'client-certificate' });
    const { url } = await strict.newDatabase();
    const { client, clientKey, serverKey } = strict.certificates;
    const certified = `${url}?sslmode=allow&sslcert=${client}&sslkey=${clientKey}`;
    expect(await (await openStore({ url: certified })).count()).toBe(0);
    expect(await refusal(url)).toMatch(/a client certificate/);
    expect(await refusal(`${url}?sslcert=${client}&sslkey=${serverKey}`)).toMatch(/and its key/);
  });
});

describe('a listener', () => {
  test('is woken for its own room, and told when its connection is killed', async () => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    const listener = { onWake: vi.fn(), onLost: vi.fn() };
    await store.listen(listener);
    await (await openStore(database, { room: 'other' })).append([entry(1)]);
    await (await openStore(database)).append([entry(1), entry(2)]);
    await expect.poll(() => listener.onWake.mock.calls).toHaveLength(1);

    await database.killConnections();

    await expect.poll(() => listener.onLost.mock.calls).toMatchObject([[{ kind: 'unreachable' }]]);
    expect(listener.onWake).toHaveBeenCalledOnce();
    expect(await store.count()).toBe(2);
  });

  test('is not woken by its own store', async () => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    const listener = { onWake: vi.fn(), onLost: vi.fn() };
    await store.listen(listener);

    await store.append([entry(1)]);
    await (await openStore(database)).append([entry(2)]);

    await expect.poll(() => listener.onWake.mock.calls).not.toHaveLength(0);
    expect(await store.count()).toBe(2);
    expect(listener.onWake).toHaveBeenCalledOnce();
  });

  test('is told when a read finds the server silent', async () => {
    const link = await linkTo(await server.newDatabase());
    const store = await openStore(link, { patienceMs: 3000 });
    const lost: DatabaseFailure[] = [];
    await store.listen({ onWake: vi.fn(), onLost: (failure) => lost.push(failure) });
    link.freeze();

    await expect(store.count()).rejects.toMatchObject({ kind: 'unreachable' });

    expect(lost).toMatchObject([{ message: 'The database did not answer in time.' }]);
  });
});

test('closing ends an attempt to connect', async () => {
  const link = await linkTo(await server.newDatabase());
  link.freeze();
  const store = new PostgresStore({ url: `${link.url}?connect_timeout=3600`, room: 'shop' });
  const counting = store.count().catch((error: unknown) => error);
  await expect.poll(() => link.connections).toBe(1);

  await store.close();

  expect(await counting).toMatchObject({ message: 'The ledger is closed.' });
  await expect.poll(() => link.connections).toBe(0);
});

test('the store works bundled, in a worker that ends once it is closed', async () => {
  const { url } = await server.newDatabase();
  const outfile = path.join(tempFolder(), 'worker.js');
  const contents = `
    import { parentPort, workerData } from 'node:worker_threads';
    import { PostgresStore } from '../../src/ledger/postgres/postgres-store';
    const store = new PostgresStore({ url: workerData.url, room: 'shop' });
    store.founding().then(async () => {
      await store.listen({ onWake() {}, onLost() {} });
      parentPort.postMessage(await store.append([workerData.entry]));
      await store.close();
    });`;
  await build({
    ...{ stdin: { contents, resolveDir: __dirname }, outfile, bundle: true, minify: true },
    ...{ platform: 'node', format: 'cjs', mainFields: ['module', 'main'] },
  });
  const worker = new Worker(outfile, { workerData: { url, entry: entry(1) } });
  expect(await Promise.all([once(worker, 'message'), once(worker, 'exit')])).toEqual([
    [[{ ...entry(1), seq: 1 }]],
    [0],
  ]);
});

/** Why the store does not open. Nothing that is printed of the error may show the URL. */
async function refusal(url: string): Promise<string> {
  const error = await openStore({ url }).then(
    () => new Error('It opened.'),
    (failure: unknown) => failure as Error,
  );
  expect(inspect(error, { showHidden: true })).not.toMatch(
    new RegExp(`${PASSWORD}|127\\.0\\.0\\.1|ledger_\\d`),
  );
  return error.message;
}
