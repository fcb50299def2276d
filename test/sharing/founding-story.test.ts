import { expect, it } from 'vitest';
import { readEntries } from '../../src/ledger/reader';
import { recordFounding } from '../../src/room/members/joining';
import { Narrator } from '../../src/room/story/narrator';
import { SHARED_ROOM, sharedPeers } from '../support/peers';

it('tells of one founding, though another machine has raced for it', async () => {
  const [ann, bob] = await sharedPeers('Ann', 'Bob');
  await recordFounding(bob.ledger, SHARED_ROOM);
  await ann.pull(bob);

  const { store } = ann.ledger;
  const narrator = await Narrator.load(store, ann.site.folder);
  const foundings = await readEntries(store.raw, { verbs: ['sharing.founded'] });
  const told = await Promise.all(foundings.map((entry) => narrator.tell(entry)));

  expect(told.sort()).toEqual([
    `founds the shared room ${SHARED_ROOM}`,
    `tries to found the shared room ${SHARED_ROOM}`,
  ]);
});
