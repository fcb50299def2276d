import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Entry } from '../../../src/ledger/record';
import { verify } from '../../../src/ledger/verify';
import { PATCHES } from '../../../src/ledger/verbs';
import { BadLine } from '../../../src/room/data/bad-line';
import { parseLine } from '../../../src/room/data/parse-line';
import { readStoredLedger } from '../../../src/room/data/stored-ledger';
import { newId } from '../../../src/room/ids';
import { entriesIn, exportOf, fileWith, jsonLines, Signer } from '../../data/support';
import { Site } from '../../support/room';
import { SEED } from '../support/size';
import { damage, runs } from './damage';

const TOKENS = ['\n', '\r\n', '"', '\\', '{', '}', ',', '\ufeff', '\\u0000', 'null', '"a":1,', '9'];
const REFUSAL = /^Line \d+ [^\n]{10,400}\. Nothing was imported\.$/;

const name = fc.string({ unit: 'grapheme', maxLength: 8 }).filter((each) => !each.includes('\0'));
const json = fc
  .jsonValue({ stringUnit: 'grapheme' })
  .map((each) => JSON.parse(JSON.stringify(each)));
/** Known verbs get patches that they do not expect. */
const content = fc.record({
  verb: fc.oneof(name, fc.constantFrom(...Object.keys(PATCHES))),
  channel: fc.oneof(name, fc.constant('room')),
  artifact: name,
  patch: json.filter((each) => each !== null),
});
const contents = fc.array(content, { minLength: 1, maxLength: 4 });

/** What a hash or the signature covers. */
function sealed(entry: Entry): unknown {
  const { hash, time, patch, verb, channel, actor, role, target } = entry;
  return [hash, time, patch, verb, channel, actor, role, target.artifact, target.anchor];
}

/** One room for all the cases of a test, since opening one costs more than many imports. */
async function importer() {
  const site = new Site();
  const room = await site.open();
  const signer = await Signer.of();
  const file = fileWith('');
  let cases = 0;
  return {
    /** Each is caused by the one before, and none is like a record of an earlier case. */
    chain(all: Partial<Entry>[]): Entry[] {
      const entries: Entry[] = [];
      for (const fields of all) {
        const caused_by = entries.slice(-1).map(({ hash }) => hash);
        entries.push(signer.sign({ ...fields, caused_by, effect: `case ${++cases}` }));
      }
      return entries;
    },
    run(bytes: Buffer) {
      writeFileSync(file, bytes);
      return room.run({ type: 'importLedger', id: newId(), file, name: 'backup.jsonl' });
    },
    async imported(): Promise<Entry[]> {
      return entriesIn(await exportOf(site)).filter(({ effect }) => effect.startsWith('case '));
    },
    faults: async () => (await readStoredLedger(site.options, verify)).faults,
  };
}

describe(`an import (seed ${SEED})`, () => {
  test('of any signed records, in any order and saved anyhow, is exported as it came', async () => {
    const into = await importer();
    const saved = fc.constantFrom<(text: string) => Buffer>(
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`),
      (text) => Buffer.from(`\ufeff${text.trimEnd()}`, 'utf16le'),
    );
    const expected: Entry[] = [];

    await fc.assert(
      fc.asyncProperty(contents, saved, fc.boolean(), async (all, save, isReversed) => {
        const entries = into.chain(all);
        const outcome = await into.run(
          save(jsonLines(isReversed ? entries.toReversed() : entries)),
        );
        expect(outcome).toMatchObject({ records: entries.length, added: entries.length });
        expected.push(...entries);
      }),
      runs(30, 2000),
    );
    expect(await into.imported()).toEqual(expected);
    expect(await into.faults()).toEqual([]);
  });

  test('of a damaged file adds only true records, or names a line and adds none', async () => {
    const into = await importer();
    const expected: Entry[] = [];
    let refusals = 0;

    await fc.assert(
      fc.asyncProperty(contents, damage(TOKENS), async (all, spoil) => {
        const entries = into.chain(all);
        const bytes = spoil(Buffer.from(jsonLines(entries)));
        const outcome = await into.run(bytes).catch((error: Error) => error);
        if (outcome instanceof Error) {
          refusals++;
          expect(outcome.message).toMatch(REFUSAL);
        } else {
          // A chain that is cut between two lines is still sound.
          expected.push(...entries.slice(0, outcome.added));
          expect(outcome.added).toBe(outcome.records);
        }
      }),
      runs(150, 10_000),
    );
    expect((await into.imported()).map(sealed)).toEqual(expected.map(sealed));
    expect(await into.faults()).toEqual([]);
    expect(Math.min(refusals, expected.length)).toBeGreaterThan(0);
  });

  test('refuses a record in which any one field was replaced by any value', async () => {
    const [, good] = (await Signer.of()).chain(2);
    const field = fc.constantFrom(...Object.keys(good));

    fc.assert(
      fc.property(field, fc.oneof(json, fc.constant(undefined)), (key, value) => {
        // Whether a patch may be missing depends on the other lines.
        fc.pre(value !== good[key] && !(key === 'patch' && value === null));
        const text = JSON.stringify({ ...good, [key]: value });
        expect(() => parseLine({ number: 1, text, share: 0 }, 'home')).toThrow(BadLine);
      }),
      runs(300, 50_000),
    );
  });
});
