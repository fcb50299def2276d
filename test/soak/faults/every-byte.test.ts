// In these files a flipped byte can leave another valid content, so each byte is tried.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { AttachmentFiles } from '../../../src/extension/panel/attachment-files';
import { Seen } from '../../../src/knot/watch/seen';
import { Identity } from '../../../src/ledger/identity';
import type { Span } from '../../../src/ledger/spans';
import { Journal } from '../../../src/ledger/sqlite/journal';
import { Chapter } from '../../../src/ledger/sqlite/words/chapter';
import { CacheWriter, readCache } from '../../../src/room/sharing/files';
import { entry } from '../../ledger/support/entries';
import { tempFolder } from '../../support/sandbox';

/** What `read` makes of the file with each byte changed in turn, without repeats. */
async function readingsOf(file: string, read: () => unknown): Promise<unknown[]> {
  const sound = readFileSync(file);
  const readings = new Set<string>();
  for (const offset of sound.keys()) {
    for (const mask of [0x01, 0x40]) {
      const damaged = Buffer.from(sound);
      damaged[offset] ^= mask;
      writeFileSync(file, damaged);
      readings.add(JSON.stringify((await read()) ?? null));
    }
  }
  return [...readings].sort().map((each) => JSON.parse(each));
}

test('no flip makes a home lose its key, or take another', async () => {
  const home = tempFolder();
  const { key } = await Identity.load(home);

  const read = async () => (await Identity.load(home)).key;
  expect(await readingsOf(path.join(home, 'key.pem'), read)).toEqual([key]);
});

test('a damaged key is reported and mended', async () => {
  const home = tempFolder();
  await Identity.load(home);
  const file = path.join(home, 'key.pem');
  const sound = readFileSync(file, 'utf8');
  writeFileSync(file, sound.replace('BEGIN', 'BEGAN'));
  const warnings: string[] = [];

  await Identity.load(home, { warn: (message) => warnings.push(message) });

  expect(warnings).toEqual([expect.stringContaining(`${file} was damaged`)]);
  expect(readFileSync(file, 'utf8')).toBe(sound);
});

test('no flip makes syncing or the offers go by what was never saved', async () => {
  const file = path.join(tempFolder(), 'progress.json');
  const saved = { shared: [1, 250] };
  await new CacheWriter(file, () => saved, console).save();

  const read = () => readCache(file, z.object({ shared: z.array(z.number()) }));
  expect(await read()).toEqual(saved);
  expect(await readingsOf(file, read)).toEqual([null]);
});

test('no flip makes a rig take a strand for changed, and run its knot again', async () => {
  const file = path.join(tempFolder(), 'seen.json');
  const seen = new Seen(file);
  seen.note('notes/a.md', { stamp: '', digest: 'c0ffee' });
  seen.save();

  const read = () => [...new Seen(file).files];
  expect(read()).toEqual([...seen.files]);
  expect(await readingsOf(file, read)).toEqual([[]]);
});

test('no flip changes what is attached to a draft without a warning', async () => {
  const folder = tempFolder();
  const warnings: string[] = [];
  const files = new AttachmentFiles(folder, (message) => warnings.push(message));
  files.write('scope', [{ kind: 'file', path: '/project/a.ts' }]);
  const file = path.join(folder, ...readdirSync(folder));

  const read = () => ({ kept: files.read('scope').length, warned: warnings.splice(0).length });
  expect(read()).toEqual({ kept: 1, warned: 0 });
  expect(await readingsOf(file, read)).toEqual([{ kept: 0, warned: 1 }]);
});

test('no flip makes the index of words send a search past a match', async () => {
  const file = path.join(tempFolder(), '0');
  const span: Span = [1, 128];
  const header = { lastHash: entry(128).hash, spans: [[span]], unknown: 0 };
  writeFileSync(file, Chapter.of(header, new Map([['QUINCE', 1]])).bytes);

  const read = () => Chapter.read(readFileSync(file))?.spansWith(['QUINCE']);
  expect(read()).toEqual([span]);
  expect(await readingsOf(file, read)).toEqual([null]);
});

test('no flip makes an acknowledged batch look like one that a crash cut short', async () => {
  const file = path.join(tempFolder(), 'journal');
  const journal = new Journal(file);
  journal.restart({ format: 1, follows: 0 });
  journal.append([entry(1)]);

  function isKeptOrMissed(): boolean {
    const { batches, damagedLines, isTerminated } = journal.read();
    return batches.length === 1 || damagedLines.length > 0 || isTerminated;
  }
  expect(await readingsOf(file, isKeptOrMissed)).toEqual([true]);
});
