import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import initSqlJs from 'sql.js';
import { describe, expect, test } from 'vitest';
import { fingerprint } from '../../src/ledger/identity';
import { Filter } from '../../src/ledger/sqlite/filter';
import { formatOf } from '../../src/ledger/sqlite/format';
import { filesHolding, SECRET } from '../support/erasure';
import { describeStore } from './store-contract';
import { entries, entry, KEY, textOfSize, timesOf } from './support/entries';
import { allTimes, Site } from './support/site';

describeStore('the SQLite store that seals every append', () => {
  const site = new Site();
  return () => site.open({ recordsPerVolume: 1 });
});

describe('sealing', () => {
  test('leaves each record in one plain SQLite file, also after it has changed', async () => {
    const site = new Site();
    await site.seal(entries(1, 2), entries(3, 4));
    await site.fill([entry(5), { ...entry(3), time: 2.5 }]);
    const sqlite = await initSqlJs();
    const times = [...site.volumes(), site.file('ledger.sqlite')].map((file) => {
      const database = new sqlite.Database(readFileSync(file));
      expect(database.exec('PRAGMA integrity_check')[0].values).toEqual([['ok']]);
      return database.exec('SELECT time FROM records ORDER BY seq')[0].values.flat();
    });
    expect(times).toEqual([[1, 2], [2.5, 4], [5]]);
  });

  test('begins by itself at 32 MiB', async () => {
    const site = new Site();
    const store = await site.open();
    // Each takes a page.
    const patch = textOfSize(3500);
    await store.append(entries(1, 7000, { patch }));
    expect(site.volumes()).toEqual([]);
    await store.append(entries(7001, 8200, { patch }));
    await store.close();
    expect(site.volumes()).toHaveLength(1);
    expect(readFileSync(site.file('ledger.sqlite')).length).toBeLessThan(200_000);
  });

  test.each(['ledger.sqlite', 'spare.sqlite', 'journal'])(
    'loses nothing if it stops before %s is replaced',
    async (name) => {
      const site = new Site();
      await site.seal(entries(1, 2));
      const store = await site.open({ recordsPerVolume: 2 });
      mkdirSync(site.file(`${name}.draft`));
      await store.append([{ ...entry(2), time: 1.5 }, ...entries(3, 4)]);
      await store.append([entry(5)]);
      rmSync(site.file(`${name}.draft`), { recursive: true });
      const expected = await store.query({ limit: 9 });
      expect(timesOf(expected)).toEqual([1, 1.5, 3, 4, 5]);

      const crashed = site.copy();
      expect(await (await crashed.read()).query({ limit: 9 })).toEqual(expected);
      await crashed.fill([]);
      expect(await (await crashed.read()).query({ limit: 9 })).toEqual(expected);
      expect(crashed.volumes()).toHaveLength(name === 'ledger.sqlite' ? 1 : 2);
      expect(crashed.warnings).toEqual([]);
    },
  );

  test('keeps choosing the bits of a filter as stored filters have them', () => {
    expect(Buffer.from(Filter.of(['verb a', 'verb b']).bytes).toString('hex')).toBe('8801265482');
  });
});

test('a volume that cannot hold an answer is not read', async () => {
  const site = new Site();
  await site.seal(entries(1, 50, { channel: 'old', verb: 'old' }), entries(51, 100));
  for (const file of [site.volumes()[0], site.volumes('.spare')[0]]) {
    writeFileSync(file, Buffer.alloc(readFileSync(file).length));
  }
  const store = await site.open();
  expect(await store.append([entry(100), entry(101)])).toMatchObject([{ seq: 101 }]);
  expect(await store.count()).toBe(101);
  expect(await store.get([entry(60).hash])).toHaveLength(1);
  expect(await store.latestTime(['main', 'new'], [entry(60).hash])).toBe(101);
  for (const query of [
    { newestFirst: true },
    { channel: 'main' },
    { artifacts: ['turn:60', 'turn:61'] },
    { verbs: ['channel.message'], unless: ['turn.replied'], home: fingerprint(KEY) },
    { after: entry(51) },
    { arrivedAfter: 50 },
    { arrivedAfter: 0, newestFirst: true },
  ]) {
    expect(await store.query({ ...query, limit: 2 })).toHaveLength(2);
  }
  await expect(store.query({ limit: 2 })).rejects.toThrow('Records 1 to 50');
});

test('a sealed ending closes things for the home that it is of now', async () => {
  const asked = entry(1, { artifact: 'call:a', verb: 'tool.asked' });
  const approved = entry(2, { artifact: 'call:a', verb: 'tool.approved' });
  const site = new Site();
  await site.seal([asked, approved].map((each) => ({ ...each, imported: true })));
  const store = await site.open();
  const home = `${fingerprint(KEY)}/imported`;
  const open = { home, verbs: ['tool.asked'], unless: ['tool.approved'], limit: 9 };
  expect(await store.query(open)).toEqual([]);
  await store.append([approved]);
  expect(timesOf(await store.query(open))).toEqual([1]);
});

describe('erasing a sealed record', () => {
  const secrets = [
    entry(1, { patch: { text: SECRET } }),
    entry(2, { patch: { text: `${SECRET} `.repeat(100) } }),
    entry(3, { patch: { text: SECRET.padEnd(10_000) } }),
  ];
  const wipes = secrets.map(({ hash }) => ({ hash, by: entry(9).hash }));

  test('leaves no byte of it in any file, and all other patches', async () => {
    const site = new Site();
    const large = entry(4, { patch: textOfSize(10_000) });
    await site.seal(secrets, [large], [{ ...secrets[0], time: 0.5 }, entry(5)]);
    const [volume] = site.volumes();
    for (const stray of ['draft', 'damaged-2026', 'damaged-2026.draft']) {
      cpSync(volume, `${volume}.${stray}`);
    }
    const store = await site.open();
    await store.erase(wipes);
    expect(filesHolding(site.directory)).toEqual([]);
    await store.append(secrets.map((each) => ({ ...each, time: 0.1 })));
    expect(filesHolding(site.directory)).toEqual([]);
    expect(await store.get([large.hash])).toMatchObject([large]);
    expect(await store.check()).toEqual([]);
  });

  test('is finished at the next open if it was cut short', async () => {
    const site = new Site();
    await site.seal(secrets);
    const store = await site.open();
    mkdirSync(site.file('spare.sqlite.draft'));
    await expect(store.erase(wipes)).rejects.toThrow('spare.sqlite');
    rmSync(site.file('spare.sqlite.draft'), { recursive: true });
    const crashed = site.copy();
    expect(filesHolding(crashed.directory)).not.toEqual([]);
    expect(await (await crashed.open()).check()).toEqual([]);
    expect(filesHolding(crashed.directory)).toEqual([]);
  });
});

describe('a reader', () => {
  test('keeps the volumes that it opened with, though the writer deletes them', async () => {
    const site = new Site();
    await site.seal(entries(1, 2));
    const reader = await site.read();
    await site.seal([{ ...entry(1), time: 0.5 }, entry(3)]);
    expect(await allTimes(reader)).toEqual([1, 2]);
    expect(await reader.check()).toEqual([]);
    expect(await allTimes(await site.read())).toEqual([0.5, 2, 3]);
  });

  test('sees every acknowledged record while the writer seals and rewrites', async () => {
    const site = new Site();
    const writer = await site.open({ recordsPerVolume: 1 });
    await writer.append([entry(1)]);
    let acknowledged = 1;
    let readings = 0;
    const write = async (): Promise<void> => {
      while (readings < 8) {
        await writer.append([{ ...entry(1), time: -acknowledged }, entry(acknowledged + 1)]);
        acknowledged++;
      }
    };
    const read = async (): Promise<void> => {
      for (; readings < 8; readings++) {
        const expected = acknowledged;
        const reader = await site.read();
        const times = await allTimes(reader);
        expect(times.length).toBeGreaterThanOrEqual(expected);
        expect(times.at(-1)).toBe(times.length);
        await reader.close();
      }
    };
    await Promise.all([write(), read().finally(() => (readings = Infinity))]);
    expect(site.warnings).toEqual([]);
  });
});

test('a store of format 1 opens whole, and is of format 2 once it has a volume', async () => {
  const site = new Site();
  cpSync(path.join(import.meta.dirname, 'fixtures', 'format-1'), site.directory, {
    recursive: true,
  });
  const formats = (): unknown[] =>
    ['ledger.sqlite', 'spare.sqlite'].map((name) => formatOf(readFileSync(site.file(name))));
  const expected = [
    ...entries(1, 20),
    entry(21, { patch: textOfSize(5000) }),
    { ...entry(22), imported: true },
    { ...entry(23), patch: null, erased: { by: entry(9).hash } },
    ...entries(24, 26),
  ].map((each, index) => ({ ...each, seq: index + 1 }));

  expect(await (await site.read()).query({ limit: 99 })).toEqual(expected.slice(0, -1));
  await site.fill([]);
  expect(formats()).toEqual([1, 1]);

  await site.seal([entry(26)]);
  expect(formats()).toEqual([2, 2]);
  const store = await site.read();
  expect(await store.query({ limit: 99 })).toEqual(expected);
  expect(await store.check()).toEqual([]);
  expect(site.warnings).toEqual([]);
});
