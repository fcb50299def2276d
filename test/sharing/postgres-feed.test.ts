import { cp, rename, rm } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import type { Cursor } from '../../src/ledger/postgres/cursor';
import { entries, entry, seededRandom, timesOf } from '../ledger/support/entries';
import { postgresForFile, startPostgres } from '../support/postgres';
import { Follower, insertByHand, openStore } from './postgres-stores';

const server = postgresForFile();

describe('the feed', () => {
  test('pages in order of arrival, and counts what remains', async () => {
    const store = await openStore(await server.newDatabase());
    const given = entries(1, 25).reverse();
    await store.append(given);
    const [remaining, found]: [number[], unknown[]] = [[], []];
    let cursor: Cursor | undefined;
    for (let page = 0; page < 4; page++) {
      const read = await store.feed.read(cursor, 10);
      cursor = read.cursor;
      remaining.push(read.remaining);
      found.push(...read.rows.map((row) => row.entry));
    }
    expect(remaining).toEqual([15, 5, 0, 0]);
    expect(found).toEqual(given);
  });

  test('neither waits for an open transaction nor skips it when it commits', async () => {
    const database = await server.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    const [unrelated, late] = [await database.connect(), await database.connect()];
    await unrelated.query('BEGIN; SELECT pg_current_xact_id()');
    await late.query('BEGIN');
    for (const each of entries(1, 3)) {
      await late.query(insertByHand(each));
    }
    await store.append([entry(4)]);
    expect(await follower.times(store)).toEqual([4]);
    await store.append([entry(5)]);
    expect(await follower.times(store)).toEqual([5]);

    await late.query('COMMIT');
    await store.append([entry(6)]);

    expect(await follower.times(store, 2)).toEqual([1, 2, 3, 6]);
    expect(await follower.times(store)).toEqual([]);
    expect(follower.resets).toBe(0);
  });

  test('gives each committed row once, however transactions and reads interleave', async () => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    const random = seededRandom(7);
    const writers = await Promise.all(
      entries(1, 5).map(async () => ({ client: await database.connect(), open: [] as string[] })),
    );
    const [committed, seen]: string[][] = [[], []];
    let cursor: Cursor | undefined;
    const readPage = async (): Promise<number> => {
      const page = await store.feed.read(cursor, 1 + Math.floor(random() * 3));
      cursor = page.cursor;
      seen.push(...page.rows.map(({ hash }) => hash));
      return page.remaining;
    };
    for (let step = 1; step <= 600; step++) {
      const [{ client, open }, chance] = [writers[Math.floor(random() * 5)], random()];
      if (chance < 0.5) {
        await client.query(open.length === 0 ? 'BEGIN' : 'SAVEPOINT within');
        await client.query(insertByHand(entry(step)));
        open.push(entry(step).hash);
      } else if (chance < 0.72) {
        await client.query(chance < 0.68 ? 'COMMIT' : 'ROLLBACK');
        committed.push(...open.splice(0).filter(() => chance < 0.68));
      } else {
        await readPage();
      }
    }
    await expect.poll(readPage, { interval: 1 }).toBe(0);
    expect(seen.sort()).toEqual(committed.sort());
  });

  test('gives rows that were altered by hand, and goes on past malformed and huge ones', async () => {
    const database = await server.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    await store.append(entries(1, 8));
    await follower.rows(store);
    const changes = [
      `patch = '{"text":"Altered"}', extra = '{"granted":"owner","erased":{}}'`,
      `patch = '{"unfinished'`,
      `patch = repeat('[', 100000) || repeat(']', 100000)`,
      `anchor = repeat('x', 70000000)`,
      `extra = '"text"'`,
      `time = 'NaN', caused_by = 'nonsense'`,
      `caused_by = repeat(' ', 2000000)`,
      `caused_by = repeat(' ', 130)`,
    ];
    for (const [index, change] of changes.entries()) {
      await database.sql(`UPDATE quipu.records SET ${change} WHERE time = ${index + 1}`);
    }
    await store.append([entry(9)]);

    const rows = await follower.rows(store);

    expect(rows.map((row) => row.fault ?? row.entry)).toEqual([
      { ...entry(1), patch: { text: 'Altered' } },
      expect.stringContaining('malformed'),
      expect.stringContaining('nested too deeply'),
      'is larger than 64 MB',
      expect.stringContaining('malformed'),
      { ...entry(6), time: 'NaN', caused_by: ['nonsense'] },
      'has more than 1 MB besides its patch',
      { ...entry(8), caused_by: ['', '', ''] },
      entry(9),
    ]);
    expect(follower.resets).toBe(0);
    expect(timesOf(await store.query({ limit: 9 }))).toEqual([1, 9]);
    expect(await store.check()).toHaveLength(7);
  });
});

describe('a cursor', () => {
  test.each([
    ['DELETE FROM quipu.records WHERE time = 1', [2, 3, 4]],
    ['TRUNCATE quipu.records RESTART IDENTITY', [3, 4]],
    ['TRUNCATE quipu.records, quipu.format, quipu.rooms', [3, 4]],
    ['DROP SCHEMA quipu CASCADE', [3, 4]],
  ])('starts again after %s', async (sql, expected) => {
    const database = await server.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    await store.append(entries(1, 2));
    await follower.rows(store);
    await database.sql(sql);
    await store.append(entries(3, 4));
    expect(await follower.times(store)).toEqual(expected);
    expect(await follower.times(store)).toEqual([]);
    expect(follower.resets).toBe(1);
  });

  test('notices the loss of rows that were pushed and not yet read', async () => {
    const database = await server.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    await follower.rows(store);
    await store.append([entry(1)]);
    await database.sql('TRUNCATE quipu.records');
    await follower.rows(store);
    expect(follower.resets).toBe(1);
  });

  test('notices that loss also in the middle of a catch-up', async () => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    await (await openStore(database)).append(entries(1, 2));
    await store.append([entry(3)]);
    const { cursor } = await store.feed.read(undefined, 1);

    // As in a restored backup, no trigger notes it.
    await database.sql(`SET session_replication_role = replica;
      DELETE FROM quipu.records WHERE time = 3`);

    expect(await store.feed.read(cursor)).toMatchObject({ wasReset: true });
  });

  test('survives a crash, and starts again when older files are put back', async () => {
    const own = await startPostgres();
    const database = await own.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    await store.append([entry(1)]);
    await follower.rows(store);
    await own.stop('immediate');
    await expect(store.count()).rejects.toMatchObject({ kind: 'unreachable' });
    await cp(own.data, `${own.data}.old`, { recursive: true });
    await own.start();
    await store.append([entry(2)]);
    expect([await follower.times(store), follower.resets]).toEqual([[2], 0]);

    await own.stop();
    await rm(own.data, { recursive: true });
    await rename(`${own.data}.old`, own.data);
    await own.start();
    const other = await openStore(database);
    for (const each of entries(3, 5)) {
      await other.append([each]);
    }

    expect([await follower.times(other), follower.resets]).toEqual([[1, 3, 4, 5], 1]);
  });

  test('starts again on a dump that is restored to a younger server', async () => {
    const database = await server.newDatabase();
    const [store, follower] = [await openStore(database), new Follower()];
    await database.sql(
      'DO $$ BEGIN FOR i IN 1..500 LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP; END $$',
    );
    await store.append(entries(1, 3));
    await follower.rows(store);
    const [younger, dump] = [await startPostgres(), `${server.data}.sql`];
    const restored = await younger.newDatabase();
    await server.run('pg_dump', ['--file', dump, database.url]);
    await server.run('psql', ['--set=ON_ERROR_STOP=1', '--file', dump, restored.url]);
    const moved = await openStore(restored);

    expect([await follower.times(moved), follower.resets]).toEqual([[1, 2, 3], 1]);
    await moved.append([entry(4)]);
    expect([await follower.times(moved), follower.resets]).toEqual([[4], 1]);
  });
});
