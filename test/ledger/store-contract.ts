import { describe, expect, test } from 'vitest';
import { compare } from '../../src/ledger/folds/order';
import { fingerprint } from '../../src/ledger/identity';
import { scan } from '../../src/ledger/reader';
import type { Entry } from '../../src/ledger/record';
import type { Query, Store } from '../../src/ledger/store';
import {
  entries,
  entry,
  KEY,
  OTHER_KEY,
  seededRandom,
  textOfSize,
  timesOf,
} from './support/entries';

/** Makes a new, empty place, and answers with a function that opens the store there. */
export type StorePlace = () => () => Promise<Store>;

/** What every `Store` must do. */
export function describeStore(name: string, newPlace: StorePlace): void {
  async function storeWith(held: Entry[]): Promise<Store> {
    const store = await newPlace()();
    await store.append(held);
    return store;
  }

  describe(`${name}: appending`, () => {
    test('answers with the new entries, numbered in order of arrival', async () => {
      const store = await storeWith([entry(5)]);
      expect(await store.append([entry(9), entry(5), entry(2), entry(9)])).toEqual([
        { ...entry(9), seq: 2 },
        { ...entry(2), seq: 3 },
      ]);
      expect(await store.append([])).toEqual([]);
    });

    test('keeps the earlier envelope of two duplicates, whichever comes first', async () => {
      const open = newPlace();
      const store = await open();
      const earlier = { ...entry(5), time: 3, signature: entry(3).signature };
      await store.append([entry(5)]);
      expect(await store.append([earlier])).toEqual([]);
      expect(await store.append([{ ...entry(5), time: 4 }])).toEqual([]);
      await store.close();
      expect(await (await open()).query({ limit: 9 })).toEqual([{ ...earlier, seq: 1 }]);
    });

    test('counts an imported entry as new when it is then made here', async () => {
      const store = await storeWith([{ ...entry(1), imported: true }]);
      const ours = { home: fingerprint(KEY), limit: 9 };
      expect(await store.query(ours)).toEqual([]);
      expect(await store.append([entry(1)])).toEqual([{ ...entry(1), seq: 1 }]);
      expect(await store.append([{ ...entry(1), imported: true }])).toEqual([]);
      expect(await store.query(ours)).toEqual([{ ...entry(1), seq: 1 }]);
    });

    test('keeps nothing of a batch that has a malformed entry', async () => {
      const store = await storeWith([]);
      await expect(store.append([entry(1), { ...entry(2), hash: 'abc' }])).rejects.toThrow(/hash/);
      expect(await store.query({ limit: 9 })).toEqual([]);
    });

    test('gives every kind of entry back whole, also after reopening', async () => {
      const unusual = [
        entry(1, { verb: 'knot.untied', role: 'robot', effect: 'magic', patch: [1, null] }),
        { ...entry(2, { v: 7 }), novelty: { deep: [true] } },
        entry(3, { target: { artifact: 'a', anchor: 'b', line: 3 } as Entry['target'] }),
        entry(4, { patch: { text: "\0 \ud800 é 😀 '; DROP TABLE entries; --\r\n" } }),
        entry(5, { patch: textOfSize(3_000_000) }),
        entry(6, { patch: null, patch_hash: entry(1).hash }),
        entry(7, { signature: 'not base64!', channel: `"'%_ ü`, artifact: '007' }),
        entry(8, { caused_by: [entry(1).hash, entry(2).hash], time: 1798182836192.001 }),
      ];
      const expected = unusual.map((each, index) => ({ ...each, seq: index + 1 }));
      const open = newPlace();
      const store = await open();
      expect(await store.append(unusual)).toEqual(expected);
      await store.close();
      expect(await (await open()).query({ limit: 9 })).toEqual(expected);
    });

    test('finishes appends that began before it closed, and refuses later ones', async () => {
      const open = newPlace();
      const store = await open();
      await Promise.all([store.append([entry(1)]), store.append([entry(2)]), store.close()]);
      await expect(store.append([entry(3)])).rejects.toThrow(/closed/);
      expect(timesOf(await (await open()).query({ limit: 9 }))).toEqual([1, 2]);
    });
  });

  describe(`${name}: reading`, () => {
    test('gets the hashes that it holds', async () => {
      const store = await storeWith(entries(1, 3));
      expect(timesOf(await store.get([entry(2).hash, entry(4).hash, 'nonsense']))).toEqual([2]);
      expect(await store.get([])).toEqual([]);
    });

    test('completes a prefix of any length', async () => {
      const held = entries(1, 100);
      const store = await storeWith(held);
      const hashes = held.map(({ hash }) => hash).sort();
      for (const length of [0, 1, 2, 3, 64]) {
        const prefix = entry(1).hash.slice(0, length);
        const matching = hashes.filter((hash) => hash.startsWith(prefix));
        expect(await store.complete(prefix, 5)).toEqual(matching.slice(0, 5));
      }
      expect(await store.complete('%', 5)).toEqual([]);
    });

    test('knows the latest time in channels and among hashes', async () => {
      const other = entry(7, { channel: 'other' });
      const store = await storeWith([...entries(1, 3), other]);
      expect(await store.latestTime([], [])).toBe(0);
      expect(await store.latestTime(['unknown'], [entry(9).hash])).toBe(0);
      expect(await store.latestTime(['main'], [entry(1).hash])).toBe(3);
      expect(await store.latestTime(['main'], [other.hash])).toBe(7);
      expect(await store.latestTime(['main', 'other'], [])).toBe(7);
    });

    test('finds what is still open, and lets no other home close it', async () => {
      const store = await storeWith([
        entry(1, { artifact: 'call:a', verb: 'tool.asked' }),
        entry(2, { artifact: 'call:a', verb: 'tool.approved' }),
        entry(3, { artifact: 'call:b', verb: 'tool.asked' }),
        entry(4, { artifact: 'call:b', verb: 'tool.approved', key: OTHER_KEY }),
        entry(5, { artifact: 'call:c', verb: 'tool.asked', key: OTHER_KEY }),
      ]);
      const open = { verbs: ['tool.asked'], unless: ['tool.approved', 'tool.denied'], limit: 9 };
      expect(timesOf(await store.query(open))).toEqual([5]);
      expect(timesOf(await store.query({ ...open, home: fingerprint(KEY) }))).toEqual([3]);
    });

    test('pages through entries of one time without a gap or a repeat', async () => {
      const held = entries(1, 1200, { time: 1 });
      const found = [];
      for await (const { hash } of scan(await storeWith(held))) {
        found.push(hash);
      }
      expect(found).toEqual(held.map(({ hash }) => hash).sort());
    });

    test('reads in order of arrival after a seq', async () => {
      const store = await storeWith([entry(5), entry(2), entry(9, { key: OTHER_KEY }), entry(1)]);
      const read = async (query: Query): Promise<number[]> => timesOf(await store.query(query));
      expect(await read({ arrivedAfter: 0, limit: 3 })).toEqual([5, 2, 9]);
      expect(await read({ arrivedAfter: 3, limit: 3 })).toEqual([1]);
      expect(await read({ arrivedAfter: 4, limit: 3 })).toEqual([]);
      expect(await read({ arrivedAfter: 1, home: fingerprint(KEY), limit: 3 })).toEqual([2, 1]);
      expect(await read({ arrivedAfter: 0, newestFirst: true, limit: 2 })).toEqual([1, 9]);
    });

    test('answers any query as a plain filter would', async () => {
      const random = seededRandom(1);
      const pick = <Item>(items: Item[]): Item =>
        items[Math.floor(random() * items.length)] as Item;
      const maybe = <Item>(item: Item): Item | undefined => (random() < 0.35 ? item : undefined);
      const some = (items: string[]): string[] => items.filter(() => random() < 0.4);
      const artifacts = [...'abcdefghijklmnopqrstuvwxyz0123456789'];
      const verbs = ['asked', 'approved', 'denied', 'said', 'ended', 'main'];
      const held = Array.from({ length: 200 }, (_, number) =>
        entry(number, {
          time: Math.floor(random() * 40),
          channel: pick(['main', 'other']),
          artifact: pick(artifacts),
          verb: pick(verbs),
          key: pick([KEY, OTHER_KEY]),
        }),
      );
      const store = await storeWith(held);
      for (let round = 0; round < 400; round++) {
        const query: Query = {
          channel: maybe(pick(['main', 'other', 'unknown'])),
          artifacts: maybe(some(artifacts)),
          verbs: maybe(some([...verbs, 'unknown'])),
          unless: maybe(some(verbs)),
          home: maybe(fingerprint(KEY)),
          after: maybe(pick(held)),
          before: maybe(pick(held)),
          newestFirst: maybe(true),
          limit: pick([1, 7, 500]),
        };
        expect(await store.query(query), JSON.stringify(query)).toMatchObject(filter(held, query));
      }
      expect(await store.check()).toEqual([]);
    });
  });

  describe.each([10, 10_000])(`${name}: erasing a patch of %i characters`, (size) => {
    const patch = textOfSize(size);
    const [first, twin] = [entry(1, { patch }), entry(2, { patch })];
    const erased = { by: entry(9).hash, remains: { text: 'Left' } };
    const wipe = { hash: first.hash, ...erased };

    test('leaves its remains for good, and the rest of the entry as it was', async () => {
      const open = newPlace();
      const store = await open();
      await store.append([first]);
      await store.erase([wipe, { hash: entry(7).hash, by: erased.by }]);
      const expected = [{ ...first, patch: null, erased, seq: 1 }];
      expect(await store.get([first.hash])).toEqual(expected);
      expect(await store.check()).toEqual([]);
      await store.close();
      expect(await (await open()).query({ limit: 9 })).toEqual(expected);
    });

    test('replaces earlier remains', async () => {
      const store = await storeWith([first]);
      await store.erase([wipe]);
      await store.erase([{ hash: first.hash, by: entry(8).hash }]);
      expect((await store.get([first.hash]))[0].erased).toEqual({ by: entry(8).hash });
    });

    test('is not undone by appending the entry again, even with an earlier envelope', async () => {
      const store = await storeWith([first]);
      await store.erase([wipe]);
      expect(await store.append([first, { ...first, time: 0.5 }])).toEqual([]);
      expect(await store.get([first.hash])).toMatchObject([{ patch: null, erased, time: 0.5 }]);
    });

    test('leaves whole another entry with that patch, earlier or later', async () => {
      const store = await storeWith([first, twin]);
      await store.erase([wipe]);
      expect(await store.get([twin.hash])).toMatchObject([{ patch }]);
      await store.erase([{ ...wipe, hash: twin.hash }]);
      await store.append([entry(3, { patch })]);
      const patches = (await store.query({ limit: 9 })).map((each) => each.patch);
      expect(patches).toEqual([null, null, patch]);
      expect(await store.check()).toEqual([]);
    });

    test('cannot be claimed by an entry itself', async () => {
      const store = await storeWith([{ ...first, patch: null, erased }]);
      expect(await store.get([first.hash])).toEqual([{ ...first, patch: null, seq: 1 }]);
    });
  });
}

function filter(held: Entry[], query: Query): Entry[] {
  const { channel, artifacts, verbs, unless = [], home, after, before } = query;
  const considered = held.filter(({ key }) => !home || fingerprint(key) === home);
  const closed = considered.filter(({ verb }) => unless.includes(verb));
  return considered
    .filter((each) => !channel || each.channel === channel)
    .filter(({ target }) => !artifacts || artifacts.includes(target.artifact))
    .filter(({ verb }) => !verbs || verbs.includes(verb))
    .filter(({ target }) => !closed.some((other) => other.target.artifact === target.artifact))
    .filter((each) => !after || compare(each, after) > 0)
    .filter((each) => !before || compare(each, before) < 0)
    .sort((a, b) => (query.newestFirst ? compare(b, a) : compare(a, b)))
    .slice(0, query.limit);
}
