import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fingerprint } from '../../src/ledger/identity';
import type { Entry } from '../../src/ledger/record';
import type { Query, Store } from '../../src/ledger/store';
import { entry, KEY, OTHER_KEY, textOfSize } from './support/entries';
import { Site } from './support/site';

const RUNS = Number(process.env.SEALING_RUNS ?? 4);
const SEED = Number(process.env.SEALING_SEED ?? 1);

const CHANNELS = ['main', 'other', 'rare'];
const VERBS = ['asked', 'approved', 'denied', 'said'];
const ARTIFACTS = [...'abcdefghijklmnopqrs'];
const HOMES = [KEY, OTHER_KEY].map(fingerprint).flatMap((home) => [home, `${home}/imported`]);

/** Few enough that most come again, with another envelope or other marks. */
const POOL = Array.from({ length: 60 }, (_, number) =>
  entry(number, {
    channel: CHANNELS[number % 7 === 0 ? 2 : number % 2],
    verb: VERBS[number % VERBS.length],
    artifact: ARTIFACTS[number % ARTIFACTS.length],
    key: number % 5 === 0 ? OTHER_KEY : KEY,
    patch: textOfSize(number % 11 === 0 ? 5000 + number : number),
  }),
);

const maybe = <Value>(value: fc.Arbitrary<Value>): fc.Arbitrary<Value | undefined> =>
  fc.oneof(fc.constant(undefined), fc.constant(undefined), value);
const time = fc.integer({ min: 1, max: 30 });
const hash = fc.constantFrom(...POOL.map((each) => each.hash));
const marks = fc.constantFrom<Partial<Entry>>(
  {},
  { imported: true },
  { imported: true, synced: true },
  { imported: true, synced: true, patch: null },
);
const arrival = fc
  .tuple(fc.constantFrom(...POOL), time, marks)
  .map(([held, time, marks]): Entry => ({ ...held, time, ...marks }));

const query: fc.Arbitrary<Query> = fc.record({
  channel: maybe(fc.constantFrom(...CHANNELS)),
  artifacts: maybe(fc.subarray(ARTIFACTS)),
  verbs: maybe(fc.subarray(VERBS)),
  unless: maybe(fc.subarray(VERBS, { maxLength: 2 })),
  home: maybe(fc.constantFrom(...HOMES)),
  after: maybe(fc.record({ time, hash })),
  before: maybe(fc.record({ time, hash })),
  arrivedAfter: maybe(fc.nat(40)),
  newestFirst: fc.boolean(),
  limit: fc.constantFrom(1, 3, 99),
});

const step = fc.record({
  arrivals: fc.array(arrival, { minLength: 1, maxLength: 8 }),
  erased: maybe(hash),
  then: fc.constantFrom('go on', 'go on', 'go on', 'go on', 'go on', 'go on', 'crash'),
  queries: fc.array(query, { minLength: 25, maxLength: 25 }),
  hashes: fc.array(hash, { maxLength: 4 }),
});

type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

async function answers(store: Store, { arrivals, erased, queries, hashes }: Step): Promise<object> {
  await (erased && store.erase([{ hash: erased, by: POOL[0].hash }]));
  return {
    added: await store.append(arrivals),
    all: await store.query({ limit: 99 }),
    count: await store.count(),
    found: await Promise.all(queries.map((each) => store.query(each))),
    open: await Promise.all(
      HOMES.map((home) => store.query({ home, verbs: ['asked'], unless: ['said'], limit: 99 })),
    ),
    got: await store.get(hashes),
    completed: await Promise.all(hashes.map((each) => store.complete(each.slice(0, 1), 3))),
    latestIn: await Promise.all(CHANNELS.map((channel) => store.latestTime([channel], []))),
    latestOf: await store.latestTime([], hashes),
  };
}

test('a store that seals answers as one that does not', { timeout: RUNS * 60_000 }, async () => {
  const steps = fc.array(step, { minLength: 20, maxLength: 20 });
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 15 }),
    steps,
    async (recordsPerVolume, steps) => {
      const plain = await new Site().open();
      let site = new Site();
      let sealing = await site.open({ recordsPerVolume });
      for (const each of steps) {
        expect(await answers(sealing, each)).toEqual(await answers(plain, each));
        if (each.then === 'crash') {
          site = site.copy();
          await sealing.close();
          sealing = await site.open({ recordsPerVolume });
        }
      }
      expect(site.volumes()).not.toEqual([]);
      expect(await sealing.check()).toEqual([]);
      await Promise.all([plain.close(), sealing.close()]);
    },
  );
  await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true });
});
