import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import type { Identity } from '../../src/ledger/identity';
import type { Entry } from '../../src/ledger/record';
import { roomStorage } from '../../src/room/home';
import { AllClear } from '../../src/room/members/all-clear';
import { forge, sharedPeers, stranger, type Peer } from '../support/peers';
import { until } from '../support/room';

function remark(identity: Identity, text: string): Entry {
  return forge(identity, { verb: 'later.verb', artifact: `later:${text}`, patch: { text } });
}

function fileOf({ site }: Peer): string {
  return path.join(roomStorage(site.home, site.folder), 'scratch', 'all-clear.json');
}

/** Ann has counted a conversation of Bob's, found nothing, and opened her room again. */
async function afterCleanCount(): Promise<Peer[]> {
  const [ann, bob] = await sharedPeers('Ann', 'Bob');
  await bob.chat();
  await ann.pull(bob);
  await ann.reopen();
  expect(await ann.room.run({ type: 'listUnverified' })).toEqual({});
  await ann.reopen();
  return [ann, bob];
}

/** Stores it without the room hearing of it, as if the room had been killed at that moment. */
async function slipIn({ ledger }: Peer, entries: Entry[]): Promise<void> {
  await ledger.store.raw.append(entries.map((each) => ({ ...each, imported: true, synced: true })));
}

it('spares an opening room the records that were counted before', async () => {
  const [ann, bob] = await afterCleanCount();
  await ann.ledger.receive([remark(bob.identity, 'new')]);
  const read: string[] = [];
  const tally = {
    add({ verb }: Entry) {
      read.push(verb);
      return false;
    },
  };

  const allClear = new AllClear(ann.ledger.store, fileOf(ann), ann.site.options.log);

  expect(await allClear.stillHolds(tally)).toBe(true);
  expect(read).toEqual(['agent.identity', 'later.verb']);
});

it('hides nothing that arrives later, and no finding at any later opening', async () => {
  const [ann] = await afterCleanCount();
  const eve = await stranger();

  await ann.ledger.receive([remark(eve, 'one')]);
  expect(await until(() => ann.view.unverified)).toMatchObject({ count: 1 });

  for (let opening = 0; opening < 2; opening++) {
    await ann.reopen();
    expect(await until(() => ann.view.unverified)).toMatchObject({ count: 1 });
  }
});

it('hides nothing that the room never heard of, however many records came before it', async () => {
  const [ann, bob] = await afterCleanCount();
  const honest = Array.from({ length: 600 }, (_, index) => remark(bob.identity, String(index)));
  await slipIn(ann, [...honest, remark(await stranger(), 'last')]);

  await ann.reopen();

  expect(await until(() => ann.view.unverified)).toMatchObject({ count: 1 });
});

it('ends with the roster that it was given under, even if its file outlasts that', async () => {
  const [ann, bob] = await afterCleanCount();
  const ahead = { verb: 'later.verb', artifact: 'later:a', patch: {}, time: Date.now() + 3600_000 };
  await ann.ledger.receive([forge(bob.identity, ahead)]);
  await ann.reopen();
  await ann.room.run({ type: 'listUnverified' });
  await ann.reopen();
  const given = readFileSync(fileOf(ann));
  await ann.remove(bob);
  await ann.room.close();
  writeFileSync(fileOf(ann), given);

  await ann.reopen();

  const { findings } = await until(() => ann.view.unverified);
  expect(findings).toMatchObject([{ doubt: 'removed', count: 1 }]);
});
