import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Journal, type JournalContent } from '../../../src/ledger/sqlite/journal';
import type { Entry } from '../../../src/ledger/record';
import { entry } from '../../ledger/support/entries';
import { tempFolder } from '../../support/sandbox';
import { SEED } from '../support/size';
import { damage, linesOf, runs } from './damage';

const HEADER = { format: 1, follows: 7 };
const TOKENS = ['\n', '\r\n', '\n\n', '\0\0\0\0', ' ', '\ufeff', '[]', '00000000 '];

const patch = fc.record({ text: fc.string({ unit: 'binary' }), more: fc.jsonValue() });
const batches = fc
  .array(fc.array(patch, { minLength: 1, maxLength: 3 }), { maxLength: 4 })
  .map((all) => all.map((batch, at) => batch.map((each) => entry(at, { patch: each }))))
  .map((all): Entry[][] => JSON.parse(JSON.stringify(all)));

/** Checksummed by the format's description, so that no case has to wait for the disk. */
function lineOf(json: string): string {
  return `${crc32(json).toString(16).padStart(8, '0')} ${json}\n`;
}

function bytesOf(written: Entry[][]): Buffer {
  return Buffer.from([HEADER, ...written].map((each) => lineOf(JSON.stringify(each))).join(''));
}

function reader(): (bytes: Buffer | string) => JournalContent {
  const file = path.join(tempFolder(), 'journal');
  return (bytes) => {
    writeFileSync(file, bytes);
    return new Journal(file).read();
  };
}

describe(`the journal (seed ${SEED})`, () => {
  test('gives back what was appended', () => {
    const file = path.join(tempFolder(), 'journal');
    const journal = new Journal(file);
    const returns = (written: Entry[][]) => {
      journal.restart(HEADER);
      written.forEach((batch) => journal.append(batch));

      expect(readFileSync(file)).toEqual(bytesOf(written));
      expect(journal.read()).toMatchObject({ header: HEADER, batches: written, damagedLines: [] });
    };
    fc.assert(fc.property(batches, returns), runs(20, 1000));
  });

  test('cut anywhere, has every whole batch before the cut and no damage', () => {
    const read = reader();
    const keepsStart = (written: Entry[][], place: number) => {
      const bytes = bytesOf(written);
      const cut = bytes.subarray(0, place % (bytes.length + 1));
      // A line is whole without its newline.
      const whole = linesOf(bytes.subarray(0, cut.length + 1)).filter((each) => each.at(-1) === 10);
      const content = read(cut);

      expect(content.batches).toEqual(written.slice(0, Math.max(whole.length - 1, 0)));
      expect(content.damagedLines).toEqual([]);
    };
    fc.assert(fc.property(batches, fc.nat(), keepsStart), runs(200, 20_000));
  });

  test('damaged anyhow, invents nothing, keeps each sound line and reports each other', () => {
    const read = reader();
    fc.assert(
      fc.property(batches, damage(TOKENS), (written, spoil) => {
        const sound = linesOf(bytesOf(written)).map((line) => line.toString().trim());
        const damaged = spoil(bytesOf(written));
        const lines = linesOf(damaged);
        const placeOf = (line: Buffer) => sound.indexOf(line.toString().trim());
        // A line is still sound if another byte stands where its newline was.
        const places = lines.map((line) => Math.max(placeOf(line), placeOf(line.subarray(0, -1))));
        const content = read(damaged);

        expect(content.batches).toEqual(places.filter((at) => at > 0).map((at) => written[at - 1]));
        expect(content.header).toEqual(places.includes(0) ? HEADER : undefined);
        const reported = [...content.damagedLines, ...(content.torn ? [lines.length] : [])];
        expect(reported).toEqual(places.flatMap((at, index) => (at === -1 ? index + 1 : [])));
      }),
      runs(400, 50_000),
    );
  });

  test('takes a line with a right checksum, but no batch or header, as damaged', () => {
    const read = reader();
    const other = fc.oneof(fc.json(), fc.string()).filter((json) => json.trim() !== '[]');
    const isDamaged = (json: string) => {
      const content = read(lineOf(json) + bytesOf([[entry(1)]]).toString());

      expect(content).toMatchObject({ header: HEADER, batches: [[entry(1)]], damagedLines: [1] });
    };
    fc.assert(fc.property(other, isDamaged), runs(200, 20_000));
  });
});

test('a file with more than 1,000 damaged lines is refused as no journal', () => {
  const read = reader();

  expect(read('\n'.repeat(1001)).damagedLines).toHaveLength(1000);
  expect(() => read('\n'.repeat(1002))).toThrow(/journal has more than 1,000 damaged lines/);
});
