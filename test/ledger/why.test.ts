import { expect, test } from 'vitest';
import type { Entry } from '../../src/ledger/record';
import { startOfChain, why } from '../../src/ledger/why';
import { entry, timesOf } from './support/entries';
import { Site } from './support/site';

const earlierTurn = caused(1, 'turn.replied');
const message = caused(2, 'channel.message', earlierTurn);
const prompted = caused(3, 'turn.prompted', message);
const said = caused(4, 'turn.said', prompted);
const requested = caused(5, 'tool.requested', prompted);
const executed = caused(6, 'tool.executed', requested);
const replied = caused(7, 'turn.replied', prompted, executed);

test('the chain has each cause once, newest first, and ends at the message', async () => {
  const store = await new Site().open();
  await store.append([earlierTurn, message, prompted, said, requested, executed, replied]);
  const chain = await why(store, replied.hash);
  expect(timesOf(chain.entries)).toEqual([7, 6, 5, 3, 2]);
  expect(chain.missing).toEqual([]);
});

test('a cause that the store lacks is named', async () => {
  const store = await new Site().open();
  await store.append([executed]);
  expect(await why(store, executed.hash)).toMatchObject({
    entries: [executed],
    missing: [requested.hash],
  });
});

test('the start of a long chain is that of the whole, and is read without the rest', async () => {
  const store = await new Site().open();
  const strands = [1, 2, 3].map((first) => [caused(first, 'turn.said')]);
  for (let time = 4; time <= 300; time++) {
    const strand = strands[time % 3];
    strand.push(caused(time, 'turn.said', strand.at(-1)));
  }
  const last = caused(301, 'turn.replied', ...strands.map((strand) => strand.at(-1)));
  await store.append([...strands.flat(), last]);

  const [start, whole] = [await startOfChain(store, last.hash, 20), await why(store, last.hash)];

  expect(whole.entries).toHaveLength(301);
  expect(start.entries.slice(0, 20)).toEqual(whole.entries.slice(0, 20));
  expect(start.entries.length).toBeGreaterThan(20);
  expect(start.entries.length).toBeLessThan(30);
  expect(await startOfChain(store, last.hash, 301)).toEqual(whole);
});

function caused(time: number, verb: string, ...causes: Entry[]): Entry {
  return entry(time, { verb, caused_by: causes.map(({ hash }) => hash) });
}
