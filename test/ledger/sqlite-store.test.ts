import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import initSqlJs, { type Database } from 'sql.js';
import { describe, expect, test } from 'vitest';
import { select } from '../../src/ledger/sqlite/select';
import type { Query } from '../../src/ledger/store';
import { describeStore } from './store-contract';
import { entries, entry, textOfSize } from './support/entries';
import { allTimes, flipByte, Site } from './support/site';

describeStore('the SQLite store', () => {
  const site = new Site();
  return () => site.open();
});

describe('the database file', () => {
  test('is plain SQLite with every record once the store is closed', async () => {
    const site = new Site();
    await site.fill([entry(1)]);
    const [result] = (await databaseOf(site)).exec('SELECT hash, verb, patch FROM records');
    expect(result?.values).toEqual([[entry(1).hash, 'channel.message', '{"text":"Message 1"}']]);
  });

  test('is left alone by an append, and catches up when the store is idle', async () => {
    const site = new Site();
    const store = await site.open();
    await store.append(entries(1, 3));
    expect(await countInDatabase(site)).toBe(0);
    await expect.poll(() => countInDatabase(site)).toBe(3);
  });

  test('catches up in a store that is never idle, once the journal is large', async () => {
    const site = new Site();
    const store = await site.open();
    for (let first = 1; first < 3000; first += 100) {
      await store.append(entries(first, first + 99, { patch: textOfSize(2000) }));
    }
    expect(await countInDatabase(site)).toBeGreaterThan(1000);
    expect(await allTimes(await site.read())).toHaveLength(3000);
  });

  test.each<[Omit<Query, 'limit'>, string]>([
    [{ after: entry(1) }, 'by_time (time>?)'],
    [{ channel: 'a', before: entry(1), newestFirst: true }, 'by_channel (channel=? AND time<?)'],
    [{ channel: 'a', verbs: ['b'] }, 'by_channel_and_verb (channel=? AND verb=?)'],
    [{ verbs: ['a', 'b'], after: entry(1) }, 'by_verb (verb=? AND time>?)'],
    [{ artifacts: ['a'], channel: 'b' }, 'by_artifact (artifact=?)'],
    [{ verbs: ['a'], unless: ['b'], home: 'c' }, 'by_artifact (artifact=? AND verb=?)'],
  ])('has an index for query %#', async (query, index) => {
    const site = new Site();
    await site.fill([entry(1)]);
    const { sql, parameters } = select({ ...query, limit: 1 });
    const [plan] = (await databaseOf(site)).exec(`EXPLAIN QUERY PLAN ${sql}`, parameters);
    expect(plan?.values.join('\n')).toContain(index);
    expect(plan?.values.join('\n')).not.toMatch(/SCAN (found|entries)/);
  });

  test('finds the latest record of a verb without sorting all of them', async () => {
    const site = new Site();
    await site.fill([entry(1)]);
    const { sql, parameters } = select({ verbs: ['a'], newestFirst: true, limit: 1 });
    const [plan] = (await databaseOf(site)).exec(`EXPLAIN QUERY PLAN ${sql}`, parameters);
    expect(plan?.values.join('\n')).toMatch(/FOR (LAST TERM|RIGHT PART) OF ORDER BY/);
  });

  test('is refused, with nothing touched, if its format is newer', async () => {
    const site = new Site();
    await site.fill([entry(1)]);
    const database = await databaseOf(site);
    database.run('PRAGMA user_version = 3; CREATE TABLE later (value)');
    writeFileSync(site.file('ledger.sqlite'), database.export());
    rmSync(site.file('lease'));
    const before = site.contents();
    await expect(site.open()).rejects.toThrow(/ledger\.sqlite is in format 3.*Update Quipu/);
    await expect(site.read()).rejects.toThrow(/format 3/);
    expect(site.contents()).toEqual(before);
    expect(existsSync(site.file('lease'))).toBe(false);
  });
});

test.runIf(process.platform !== 'win32')('every file and folder is private', async () => {
  const site = new Site();
  await site.fill([entry(1, { patch: textOfSize(10_000) })]);
  for (const name of ['.', ...readdirSync(site.directory, { recursive: true, encoding: 'utf8' })]) {
    expect(statSync(site.file(name)).mode & 0o077, name).toBe(0);
  }
});

describe('a large patch', () => {
  const patch = textOfSize(500_000);
  const large = entry(1, { patch });

  test('is stored once, apart from its records', async () => {
    const site = new Site();
    await site.fill(entries(1, 3, { patch }));
    expect(site.kept('patches').map(String)).toEqual([JSON.stringify(patch)]);
    expect(statSync(site.file('ledger.sqlite')).size).toBeLessThan(100_000);
  });

  test.each([
    ['missing', (file: string) => rmSync(file)],
    ['damaged', (file: string) => flipByte(file, 100)],
  ])('reads as null when it is %s, and is named', async (state, damage) => {
    const site = new Site();
    await site.fill([large]);
    damage(site.patchFile(large));
    const store = await site.open();
    expect(await store.get([large.hash])).toEqual([{ ...large, patch: null, seq: 1 }]);
    expect(await store.check()).toEqual([
      expect.stringContaining(`${site.patchFile(large)} is ${state}`),
    ]);
  });

  test('is mended when it comes again, and the damaged file is kept', async () => {
    const site = new Site();
    await site.fill([large]);
    writeFileSync(site.patchFile(large), 'rubble');
    await site.fill([entry(2, { patch })]);
    expect(await (await site.read()).get([large.hash])).toMatchObject([{ patch }]);
    expect(site.kept('.damaged-').map(String)).toEqual(['rubble']);
  });

  test('is not replaced by another that claims its hash', async () => {
    const site = new Site();
    const liar = entry(2, { patch: textOfSize(9000), patch_hash: large.patch_hash });
    await site.fill([large, liar]);
    expect(await (await site.read()).query({ limit: 9 })).toMatchObject([large, liar]);
  });
});

describe('a read-only store', () => {
  test('is empty where there is none, and creates nothing', async () => {
    const site = new Site();
    const store = await site.read();
    expect(await allTimes(store)).toEqual([]);
    expect(await store.check()).toEqual([]);
    await expect(store.append([entry(1)])).rejects.toThrow(/read-only/);
    await store.close();
    expect(existsSync(site.directory)).toBe(false);
  });

  test('shows a live store as it was on opening, and changes nothing', async () => {
    const site = new Site();
    await site.fill([entry(1)]);
    const writer = await site.open();
    await writer.append([entry(2)]);
    const reader = await site.read();
    await writer.append([entry(3)]);
    expect(await allTimes(reader)).toEqual([1, 2]);

    const crashed = site.copy();
    const before = crashed.contents();
    await (await crashed.read()).close();
    expect(crashed.contents()).toEqual(before);
  });

  test('sees every acknowledged record while the writer makes checkpoints', async () => {
    const site = new Site();
    let acknowledged = 0;
    const write = async (): Promise<void> => {
      while (acknowledged < 1500) {
        await site.fill(entries(acknowledged + 1, acknowledged + 100, { patch: textOfSize(3000) }));
        acknowledged += 100;
      }
    };
    const read = async (): Promise<void> => {
      while (acknowledged < 1500) {
        const expected = acknowledged;
        const reader = await site.read();
        const times = await allTimes(reader);
        expect(times.length).toBeGreaterThanOrEqual(expected);
        expect(times.length % 100).toBe(0);
        expect(times.at(-1) ?? 0).toBe(times.length);
        await reader.close();
      }
    };
    await site.fill([]);
    await Promise.all([write(), read()]);
  });
});

async function databaseOf(site: Site): Promise<Database> {
  const sqlite = await initSqlJs();
  return new sqlite.Database(readFileSync(site.file('ledger.sqlite')));
}

async function countInDatabase(site: Site): Promise<unknown> {
  const database = await databaseOf(site);
  const count = database.exec('SELECT count(*) FROM records')[0]?.values[0]?.[0];
  database.close();
  return count;
}
