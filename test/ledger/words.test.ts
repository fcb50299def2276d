import { cpSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { patternFor } from '../../src/common/sought';
import type { Entry } from '../../src/ledger/record';
import type { Span } from '../../src/ledger/spans';
import type { Store } from '../../src/ledger/store';
import { wordsIn } from '../../src/ledger/words';
import { filesHolding } from '../support/erasure';
import { entries, entry } from './support/entries';
import { flipByte, Site } from './support/site';

const SECRET = 'zebrafinch4711marmalade';
/** More than a search reads by itself, so every answer comes from the index. */
const COUNT = 1300;

const said = (number: number, text: string): Entry =>
  entry(number, { artifact: 'text:1', verb: 'turn.said', patch: { offset: number, text } });

/** The entries numbered 1 to `count`, with these in the place of those with their times. */
function amongHay(special: Entry[], count = COUNT): Entry[] {
  return entries(1, count).map((hay) => special.find(({ time }) => time === hay.time) ?? hay);
}

/** Waits until the index is built. */
async function locate(store: Store, text: string): Promise<Span[] | undefined> {
  await expect.poll(() => store.locate?.(wordsIn(text))).toBeDefined();
  return store.locate?.(wordsIn(text));
}

test('a word is placed in its run of records, wherever that is kept', async () => {
  const site = new Site();
  const all = amongHay(
    [
      entry(5, { patch: { text: 'A Quince, and jam' } }),
      entry(300, { patch: { deep: [{ text: `${' '.repeat(5000)}jamboree` }] } }),
      entry(4097, { patch: { text: 'QUINCES' } }),
      entry(4300, { patch: { text: 'quince' } }),
    ],
    4300,
  );
  await site.seal(all.slice(0, 200), all.slice(200, 400));
  const store = await site.open();
  await store.append(all.slice(400));
  expect(await locate(store, 'uinc')).toEqual([
    [1, 128],
    [4097, 4224],
    [4225, 4300],
  ]);
  expect(await locate(store, 'jam quince')).toEqual([[1, 128]]);
  expect(await locate(store, 'jamboree')).toEqual([[257, 384]]);
  expect(await locate(store, 'unheard')).toEqual([]);
  await store.close();
  expect(await (await site.read()).locate?.(['JAMBOREE'])).toEqual([[257, 384]]);
});

test('a word that segments cut apart is placed at each of them, across volumes', async () => {
  const site = new Site();
  const all = amongHay([said(3, 'mar'), said(200, 'mal'), said(600, 'ade')]);
  await site.seal(all.slice(0, 100), all.slice(100));
  expect(await locate(await site.open(), 'marmalade')).toEqual([
    [3, 3],
    [200, 200],
    [513, 640],
  ]);
});

test('the index follows a record to its earlier time, and forgets an erased one', async () => {
  const site = new Site();
  const secret = entry(70, { patch: { text: SECRET } });
  await site.seal(amongHay([secret]));
  const store = await site.open();
  await locate(store, SECRET);
  await store.append([{ ...secret, time: 0.5 }]);
  expect(await locate(store, SECRET)).toEqual([[0.5, 128]]);
  await store.close();
  expect(filesHolding(site.directory, SECRET.toUpperCase())).toHaveLength(1);

  const eraser = await site.open();
  await eraser.erase([{ hash: secret.hash, by: entry(9).hash, remains: { text: 'leftover' } }]);
  expect(filesHolding(site.directory, SECRET.toUpperCase())).toEqual([]);
  expect(await locate(eraser, SECRET)).toEqual([]);
  expect(await locate(eraser, 'leftover')).toEqual([[0.5, 128]]);
});

test('an index that is damaged, missing or of another ledger is made anew, by a writer', async () => {
  const [site, other] = [new Site(), new Site()];
  const index = async (each: Site): Promise<unknown> => {
    const store = await each.open();
    return locate(store, 'quince').finally(() => store.close());
  };
  await site.fill(amongHay([entry(5, { patch: { text: 'quince' } })]));
  await other.fill(entries(2, COUNT));
  await Promise.all([index(site), index(other)]);
  for (const spoil of [
    () => flipByte(site.file('words/0'), 'QUINCE'),
    () => cpSync(other.file('words'), site.file('words'), { recursive: true }),
    () => rmSync(site.file('words'), { recursive: true }),
  ]) {
    spoil();
    const reader = await site.read();
    expect(await reader.locate?.(['QUINCE'])).toBeUndefined();
    await reader.close();
    expect(await index(site)).toEqual([[1, 128]]);
  }
  expect(site.warnings).toEqual([]);
});

test('a run that has lost a patch may hold any word', async () => {
  const site = new Site();
  const large = entry(1, { patch: { text: 'quince'.padEnd(5000) } });
  await site.fill([large, entry(2)]);
  rmSync(site.patchFile(large));
  expect(await locate(await site.read(), 'quince')).toEqual([[1, 2]]);
});

test.each([
  ['οδοσ', 'ΟΔΟΣ'],
  ['ΟΔΟΣ', 'οδοστρωμα'],
  ['cafe\u0301', 'Cafés'],
  ['ß', 'GROẞ'],
  ['日本', 'これは日本語'],
])('the words of %s are within those of %s, which it matches', (sought, text) => {
  expect(text.normalize()).toMatch(patternFor(sought));
  expect(wordsIn(text).join(' ')).toContain(wordsIn(sought).join(' '));
});
