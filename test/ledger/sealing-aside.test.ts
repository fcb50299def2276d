import { statSync, writeFileSync } from 'node:fs';
import initSqlJs from 'sql.js';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../src/ledger/record';
import { writeSnapshots } from '../../src/ledger/sqlite/snapshot';
import { Table } from '../../src/ledger/sqlite/table';
import { filesHolding, SECRET } from '../support/erasure';
import { entries, entry, textOfSize, timesOf } from './support/entries';
import { Site } from './support/site';

/** Each takes a page, and together they are enough to be sealed by another thread. */
const FILLING = entries(11, 700, { patch: textOfSize(3500) });
const RECORDS_PER_VOLUME = 600;
const MIB = 1024 * 1024;

const secrets = [1, 2].map((number) => entry(number, { patch: { text: SECRET } }));
const wipeOf = ({ hash }: Entry) => ({ hash, by: entry(9).hash });

describe('while a large volume is written', () => {
  test('the store answers, and keeps what is added or changed meanwhile', async () => {
    const site = new Site();
    const store = await site.open({ recordsPerVolume: RECORDS_PER_VOLUME });
    const imported = { ...entry(2), imported: true } as const;
    const sealed = store.append([entry(1), imported, ...FILLING]);
    const late = entry(701, { channel: 'late', verb: 'late' });
    const changed = store.append([{ ...entry(1), time: 0.5 }, entry(2), late]);
    expect(await Promise.race([sealed, store.count()])).toBe(FILLING.length + 3);
    await Promise.all([sealed, changed]);
    await store.close();

    const reader = await site.read();
    expect(site.volumes()).toHaveLength(1);
    expect(await reader.get([entry(1).hash, entry(2).hash, late.hash])).toEqual([
      { ...entry(1), time: 0.5, seq: 1 },
      { ...entry(2), seq: 2 },
      { ...late, seq: FILLING.length + 3 },
    ]);
    expect(await reader.check()).toEqual([]);
    expect(site.warnings).toEqual([]);
  });

  test('an erasure of one of its records still reaches every file', async () => {
    const site = new Site();
    const store = await site.open({ recordsPerVolume: RECORDS_PER_VOLUME });
    await Promise.all([store.append([...secrets, ...FILLING]), store.erase(secrets.map(wipeOf))]);
    expect(site.volumes()).toHaveLength(1);
    expect(filesHolding(site.directory)).toEqual([]);
  });

  test('for one erasure, the store takes appends and a second erasure', async () => {
    const site = new Site();
    await site.seal([...secrets, ...FILLING]);
    const store = await site.open();
    const erased = secrets.map((secret) => store.erase([wipeOf(secret)]));
    expect(await Promise.race([...erased, store.append([entry(701)])])).toMatchObject([entry(701)]);
    await Promise.race(erased);
    expect(filesHolding(site.directory)).toEqual([]);
    await Promise.all(erased);
    expect(await store.check()).toEqual([]);
  });

  test('a failure is named, and loses nothing', async () => {
    const site = new Site();
    const store = await site.open({ recordsPerVolume: RECORDS_PER_VOLUME });
    writeFileSync(site.file('volumes'), '');
    await store.append(FILLING);
    expect(site.warnings).toEqual([expect.stringMatching(/volumes.*safe in the journal/)]);
    expect(await store.count()).toBe(FILLING.length);
  });
});

test('a large store from before there were volumes becomes several, once it is opened', async () => {
  const site = new Site();
  const all = entries(1, 12_500, { patch: textOfSize(3500) });
  await writeFormat1(site, all);
  await (await site.open()).close();

  const sizes = site.volumes().map((file) => statSync(file).size / MIB);
  expect(sizes).toEqual([expect.closeTo(27, -1), expect.closeTo(27, -1)]);
  const store = await site.read();
  expect(await store.count()).toBe(all.length);
  const middle = await store.query({ arrivedAfter: 6200, limit: 100 });
  expect(middle).toEqual(all.slice(6200, 6300).map((each) => ({ ...each, seq: each.time })));
  expect(timesOf(await store.query({ newestFirst: true, limit: 1 }))).toEqual([all.length]);
  expect(site.warnings).toEqual([]);
});

async function writeFormat1(site: Site, all: Entry[]): Promise<void> {
  await site.fill([]);
  const table = new Table(await initSqlJs());
  table.transaction(() => all.forEach((each, index) => table.insert(each, index + 1)));
  writeSnapshots([site.file('ledger.sqlite')], table.export(), console);
  table.close();
}
