import {
  appendFileSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readSnapshot } from '../../src/ledger/sqlite/snapshot';
import { entries, entry } from './support/entries';
import { allTimes, flipByte, Site } from './support/site';

/** What a crash leaves: records 1 and 2 in the database, and the batches 3, 4 and 5-6 in the journal. */
async function crashedSite(): Promise<Site> {
  const site = new Site();
  await site.fill(entries(1, 2));
  const store = await site.open();
  for (const batch of [[entry(3)], [entry(4)], entries(5, 6)]) {
    await store.append(batch);
  }
  return site.copy();
}

describe('the journal', () => {
  test('is replayed after a crash, without a warning', async () => {
    const site = await crashedSite();
    expect(await allTimes(await site.open())).toEqual([1, 2, 3, 4, 5, 6]);
    expect(site.warnings).toEqual([]);
  });

  test('loses only the whole of a torn batch, and keeps its bytes', async () => {
    const site = await crashedSite();
    const whole = readFileSync(site.file('journal'));
    const torn = whole.subarray(whole.lastIndexOf('\n', -2) + 1, -20);
    truncateSync(site.file('journal'), whole.length - 20);
    const store = await site.open();
    expect(site.kept('journal.torn-')).toEqual([torn]);
    expect(site.warnings).toEqual([expect.stringMatching(/unfinished write.*journal\.torn-/)]);
    await store.append([entry(7)]);
    expect(await allTimes(await site.read())).toEqual([1, 2, 3, 4, 7]);
    expect(await store.check()).toEqual([]);
  });

  test('keeps a last batch that lacks only its newline', async () => {
    const site = await crashedSite();
    truncateSync(site.file('journal'), statSync(site.file('journal')).size - 1);
    await (await site.open()).append([entry(7)]);
    expect(await allTimes(await site.read())).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  test('is recovered from a tail of zeros, as a power cut can leave', async () => {
    const site = await crashedSite();
    appendFileSync(site.file('journal'), Buffer.alloc(4096));
    expect(await allTimes(await site.open())).toEqual([1, 2, 3, 4, 5, 6]);
  });

  test('fails the check when its last line is complete but damaged', async () => {
    const site = await crashedSite();
    flipByte(site.file('journal'), 'Message 6');
    expect(await (await site.read()).check()).toEqual([expect.stringMatching(/last line of/)]);
  });

  test('with a damaged line in the middle can be read, but not written until mended', async () => {
    const site = await crashedSite();
    flipByte(site.file('journal'), 'Message 4');
    const before = site.contents();
    const complaint = `Line 3 of ${site.file('journal')} is damaged`;
    await expect(site.open()).rejects.toThrow(complaint);
    const reader = await site.read();
    expect(await allTimes(reader)).toEqual([1, 2, 3, 5, 6]);
    expect(await reader.check()).toEqual([expect.stringContaining(complaint)]);
    expect(site.contents()).toEqual(before);

    const lines = readFileSync(site.file('journal'), 'utf8').split('\n');
    writeFileSync(site.file('journal'), lines.toSpliced(2, 1).join('\r\n'));
    expect(await allTimes(await site.open())).toEqual([1, 2, 3, 5, 6]);
  });

  test('is missed when it is gone', async () => {
    const site = await crashedSite();
    rmSync(site.file('journal'));
    expect(await (await site.read()).check()).toEqual([
      expect.stringMatching(/journal is missing/),
    ]);
    expect(await allTimes(await site.open())).toEqual([1, 2]);
  });

  test('acknowledges nothing once it has been deleted under the writer', async () => {
    const site = new Site();
    const store = await site.open();
    rmSync(site.file('journal'));
    await expect(store.append([entry(1)])).rejects.toThrow(`Cannot write ${site.file('journal')}`);
  });
});

describe.each<[string, (file: string) => void, number]>([
  ['has a flipped byte', (file) => flipByte(file, 'Message 1'), 1],
  ['has a flipped byte in its format number', (file) => flipByte(file, 62), 1],
  ['is cut short', (file) => truncateSync(file, 8192), 1],
  ['is overwritten', (file) => writeFileSync(file, 'rubble'), 1],
  ['is emptied', (file) => truncateSync(file), 0],
  ['is missing', (file) => rmSync(file), 0],
])('a database that %s', (_, damage, copiesKept) => {
  test.each(['ledger.sqlite', 'spare.sqlite'])('is named, kept and rebuilt: %s', async (name) => {
    const site = await crashedSite();
    damage(site.file(name));
    const damaged = site.kept(name).slice(0, copiesKept);
    const reader = await site.read();
    expect(await allTimes(reader)).toEqual([1, 2, 3, 4, 5, 6]);
    expect(await reader.check()).toEqual([expect.stringContaining(site.file(name))]);

    await site.fill([entry(7)]);
    const mended = await site.read();
    expect(await allTimes(mended)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    expect(await mended.check()).toEqual([]);
    expect(site.kept('.damaged-')).toEqual(damaged);
  });

  test('is refused, untouched, when the spare is no better', async () => {
    const site = await crashedSite();
    damage(site.file('ledger.sqlite'));
    damage(site.file('spare.sqlite'));
    const before = site.contents();
    const complaint = /ledger\.sqlite is .*spare\.sqlite is .*backup, or move/;
    await expect(site.open()).rejects.toThrow(complaint);
    await expect(site.read()).rejects.toThrow(complaint);
    expect(site.contents()).toEqual(before);
  });
});

test('a flipped byte is noticed anywhere in the database', async () => {
  const site = await crashedSite();
  const file = site.file('ledger.sqlite');
  const header = [0, 16, 24, 68, 71, 72, 99];
  const pageEnds = Array.from(
    { length: statSync(file).size / 4096 },
    (_, page) => page * 4096 + 4095,
  );
  for (const offset of [...header, ...pageEnds]) {
    flipByte(file, offset);
    expect(readSnapshot(file).fault, `offset ${offset}`).toMatch(/damaged/);
    flipByte(file, offset);
  }
  expect(readSnapshot(file).fault).toBeUndefined();
});

test('a database that is older than the journal gives way to the spare', async () => {
  const site = new Site();
  await site.fill([entry(1)]);
  const old = readFileSync(site.file('ledger.sqlite'));
  await site.fill([entry(2)]);
  writeFileSync(site.file('ledger.sqlite'), old);
  expect(await allTimes(await site.open())).toEqual([1, 2]);
  expect(site.warnings).toEqual([expect.stringMatching(/out of date \(it has 1 of 2 records\)/)]);
});

test('a database that is damaged under a live writer is kept too', async () => {
  const site = new Site();
  const store = await site.open();
  await store.append([entry(1)]);
  writeFileSync(site.file('ledger.sqlite'), 'rubble');
  await store.close();
  expect(site.kept('.damaged-').map(String)).toEqual(['rubble']);
  expect(await allTimes(await site.read())).toEqual([1]);
});
