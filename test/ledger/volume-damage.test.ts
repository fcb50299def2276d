import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { setAsideIn } from '../../src/ledger/sqlite/scrub';
import { entries, entry, timesOf } from './support/entries';
import { allTimes, flipByte, Site } from './support/site';

const ALL = timesOf(entries(1, 100));

async function sealedSite(): Promise<{ site: Site; volume: string; spare: string }> {
  const site = new Site();
  await site.seal(entries(1, 100));
  return { site, volume: site.volumes()[0], spare: site.volumes('.spare')[0] };
}

describe.each([
  ['a flipped byte in a record', (file: string) => flipByte(file, 'Message 50')],
  ['a flipped byte in its header', (file: string) => flipByte(file, 17)],
  ['half of it cut off', (file: string) => truncateSync(file, readFileSync(file).length / 2)],
  ['its file deleted', (file: string) => rmSync(file)],
])('a volume with %s', (_, damage) => {
  test('is named and read around by a reader, and rebuilt by the writer', async () => {
    const { site, volume, spare } = await sealedSite();
    damage(volume);
    const before = site.contents();
    const reader = await site.read();
    expect(await allTimes(reader)).toEqual(ALL);
    expect(await reader.check()).toEqual([expect.stringContaining(`${volume} is`)]);
    expect(site.warnings.splice(0)).toEqual([expect.stringContaining('No record is lost')]);
    expect(site.contents()).toEqual(before);
    await reader.close();

    const writer = await site.open();
    expect(await allTimes(writer)).toEqual(ALL);
    expect(site.warnings).toEqual([expect.stringContaining('it was rebuilt')]);
    expect(readFileSync(volume).equals(readFileSync(spare))).toBe(true);
    expect(await writer.check()).toEqual([]);
  });
});

test('the check finds a flipped byte in any page of either copy', async () => {
  const { site, volume, spare } = await sealedSite();
  const store = await site.read();
  const { length } = readFileSync(volume);
  for (const file of [volume, spare]) {
    for (let offset = 7; offset < length; offset += 4096) {
      flipByte(file, offset);
      expect(await store.check()).toContainEqual(expect.stringContaining(`${file} is damaged`));
      flipByte(file, offset);
    }
  }
  expect(await store.check()).toEqual([]);
});

test('two copies that are damaged in different pages still give every record', async () => {
  const { site, volume, spare } = await sealedSite();
  flipByte(volume, 'Message 99');
  flipByte(spare, 'Message 1"');
  expect(await allTimes(await site.open())).toEqual(ALL);
  expect(setAsideIn(site.directory)).toEqual([expect.stringContaining(`${volume}.damaged-`)]);
});

test('a page that both copies lack fails only what needs it, until one is restored', async () => {
  const { site, volume, spare } = await sealedSite();
  const backup = readFileSync(spare);
  [volume, spare].forEach((file) => flipByte(file, 'Message 99'));
  const store = await site.open();
  const loss = `${volume} is damaged (wrong checksum or size), and ${spare} is damaged`;
  await expect(allTimes(store)).rejects.toThrow(loss);
  await expect(store.append([entry(101), entry(99)])).rejects.toThrow(loss);
  expect(await store.check()).toEqual([expect.stringContaining(loss)]);
  expect(await store.get([entry(1).hash])).toMatchObject([entry(1)]);
  expect(await store.append([entry(101)])).toMatchObject([{ seq: 101 }]);
  await store.close();

  writeFileSync(spare, backup);
  expect(await allTimes(await site.open())).toEqual([...ALL, 101]);
});

test('a volume that cannot be written anew holds up no checkpoint', async () => {
  const { site, volume, spare } = await sealedSite();
  [volume, spare].forEach((file) => flipByte(file, 'Message 99'));
  await site.fill([{ ...entry(1), time: 0.5 }, entry(101)]);
  expect(site.warnings).toContainEqual(expect.stringContaining('Restore either file'));
  expect(readFileSync(site.file('journal'), 'utf8')).not.toContain('Message');
  const store = await site.read();
  expect(await store.get([entry(1).hash, entry(101).hash])).toMatchObject([
    { time: 0.5, seq: 1 },
    { time: 101 },
  ]);
});

test('a damaged list of volumes is taken from the spare database', async () => {
  const { site } = await sealedSite();
  flipByte(site.file('ledger.sqlite'), '000000001-');
  expect(await allTimes(await site.open())).toEqual(ALL);
  expect(site.warnings[0]).toContain('ledger.sqlite is damaged');
});

describe('the store is refused, with nothing changed,', () => {
  async function expectRefusal(site: Site, complaint: string): Promise<void> {
    const before = site.contents();
    await expect(site.open()).rejects.toThrow(complaint);
    await expect(site.read()).rejects.toThrow(complaint);
    expect(site.contents()).toEqual(before);
  }

  test('if both copies of a volume are missing', async () => {
    const { site, volume, spare } = await sealedSite();
    [volume, spare].forEach((file) => rmSync(file));
    await expectRefusal(site, `${volume} is missing, and ${spare} is missing`);
  });

  test('if only the volumes are left', async () => {
    const { site } = await sealedSite();
    ['ledger.sqlite', 'spare.sqlite', 'journal'].forEach((name) => rmSync(site.file(name)));
    await expectRefusal(site, 'has records up to number 100');
  });

  test('if an older backup was copied over it', async () => {
    const { site } = await sealedSite();
    const backup = site.copy();
    await site.seal([entry(101)]);
    cpSync(backup.directory, site.directory, { recursive: true });
    await expectRefusal(site, 'has records up to number 101');
  });
});
