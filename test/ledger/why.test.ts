import { expect, test } from 'vitest';
import type { Entry } from '../../src/ledger/record';
import { why } from '../../src/ledger/why';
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

function caused(time: number, verb: string, ...causes: Entry[]): Entry {
  return entry(time, { verb, caused_by: causes.map(({ hash }) => hash) });
}
