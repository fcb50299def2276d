import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { erasureArtifactOf } from '../../src/ledger/erasure';
import { understand, type Entry } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { trustingSite } from '../support/guests';
import { notesIn, ownerNotes } from '../support/knowledge';
import { forge, Peer, SHARED_ROOM } from '../support/peers';
import { postgresForFile, type Database } from '../support/postgres';
import { disconnect, share, sharedTeam, synced } from '../support/shared-team';
import { seenBy, watchLive } from './peer-views';
import { insertByHand } from './postgres-stores';

const MESSAGE = `The key is ${SECRET}, please deploy`;

const server = postgresForFile();

function erase({ room }: Peer) {
  return room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
}

function rowsHolding(database: Database): Promise<unknown[]> {
  return database.sql(`SELECT verb FROM quipu.records AS found WHERE found::text LIKE '%sk-live%'`);
}

async function messageAt({ ledger }: Peer): Promise<Entry> {
  return (await ledger.store.query({ verbs: ['channel.message'], limit: 1 }))[0];
}

function warningsOf(...peers: Peer[]): string[] {
  return peers.flatMap(({ site }) => site.warnings);
}

/** It waits, because one machine's erasure may be answered by another's. */
async function expectGone(database: Database, text: string, ...peers: Peer[]): Promise<void> {
  await synced(...peers);
  await expect.poll(() => rowsHolding(database)).toEqual([]);
  for (const peer of peers) {
    await expect.poll(() => filesHolding(peer.site.home)).toEqual([]);
    await expect.poll(async () => understand(await messageAt(peer))?.patch).toMatchObject({ text });
    await expect.poll(() => faultsOf(peer.site)).toEqual([]);
  }
}

it('reaches the database, a member who was offline and one who joins later', async () => {
  const database = await server.newDatabase();
  const [ann, bob, cy] = await sharedTeam(database, 'Ann', 'Bob', 'Cy');
  await (await bob.chat()).ask(MESSAGE);
  await synced(ann, bob, cy);
  await disconnect(cy);
  expect(await rowsHolding(database)).not.toEqual([]);

  await erase(bob);

  await expect.poll(() => rowsHolding(database)).toEqual([]);
  await expect.poll(() => filesHolding(ann.site.home)).toEqual([]);
  expect(filesHolding(cy.site.home)).not.toEqual([]);
  const dee = await Peer.open('Dee');
  await Promise.all([share(cy, database), share(dee, database)]);
  await expectGone(database, 'The key is [erased], please deploy', ann, bob, cy, dee);
  expect(warningsOf(ann, bob, cy, dee)).toEqual([]);
});

it('reaches a member who was offline until after its author was removed', async () => {
  const database = await server.newDatabase();
  const [ann, bob, cy] = await sharedTeam(database, 'Ann', 'Bob', 'Cy');
  await (await bob.chat()).ask(MESSAGE, 'say Kept.');
  await synced(ann, bob, cy);
  await disconnect(cy);
  await erase(bob);
  await synced(ann, bob);

  await ann.remove(bob);
  await synced(ann);
  // Its author chooses a record's time, so an early one proves nothing.
  const [reply] = await ann.ledger.store.query({ verbs: ['turn.said'], limit: 1 });
  const artifact = erasureArtifactOf(reply);
  const late = {
    verb: 'record.erased',
    artifact,
    patch: { verb: reply.verb },
    time: reply.time + 1,
  };
  const { text, values } = insertByHand(forge(bob.identity, late), SHARED_ROOM);
  await database.sql(text, values);
  await share(cy, database);

  await expectGone(database, 'The key is [erased], please deploy\nsay Kept.', ann, cy);
  expect((await cy.ledger.store.get([reply.hash]))[0].patch).toEqual(reply.patch);
});

it('takes a file’s lines, a note and an open view with it', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', { name: 'Bob', site: trustingSite() });
  const chat = await bob.chat();
  const seen = await watchLive(ann, chat);
  await seen.ending(await chat.send(`write key.txt ${SECRET}`, `say Saved ${SECRET}`));
  await ownerNotes(bob.room, MESSAGE);
  await expect
    .poll(async () => (await ann.room.run({ type: 'listOffers' })).offers)
    .toHaveLength(1);
  rmSync(bob.site.file('key.txt'));

  await erase(bob);

  await expectGone(database, 'write key.txt [erased]\nsay Saved [erased]', ann, bob);
  await expect.poll(() => JSON.stringify([seen.rows, ann.view])).not.toContain('sk-live');
  await expect.poll(() => seen.story).toContain('reply: Saved [erased]');
  await expect.poll(() => notesIn(ann.room)).toMatchObject([{ standing: 'erased' }]);
});

it.for(['host', 'sender'])('takes a guest’s message with its request, for the %s', async (who) => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', { name: 'Bob', canTalk: true });
  const hosted = await ann.chat();
  await (await watchLive(bob, hosted)).ask(MESSAGE);
  await synced(ann, bob);
  const { room } = who === 'host' ? ann : bob;

  await room.run({ type: 'erase', target: { hash: (await messageAt(ann)).hash }, place: 'panel' });

  await expectGone(database, '[erased]', ann, bob);
});

it('takes the image of a request that nobody has taken', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', { name: 'Bob', canTalk: true });
  const { scope } = await watchLive(bob, await ann.chat());
  await disconnect(ann);
  const image = {
    kind: 'image',
    name: 'a.png',
    mimeType: 'image/png',
    data: btoa(SECRET),
  } as const;
  await bob.room.run({ type: 'send', scope, text: 'Look', attachments: [image] });
  const [{ hash }] = await bob.ledger.store.query({ verbs: ['talk.requested'], limit: 1 });

  await bob.room.run({ type: 'erase', target: { hash }, place: 'panel' });

  expect(filesHolding(bob.site.home)).toEqual([]);
});

it('leaves no turn open for one who joins while the author is away', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
  const chat = await bob.chat();
  const turn = { author: OWNER, channel: chat.scope, artifact: 'turn:0a', causes: [] };
  await bob.ledger.commit({ ...turn, verb: 'turn.prompted', patch: {} });
  const patch = { outcome: 'failed', detail: MESSAGE } as const;
  await bob.ledger.commit({ ...turn, verb: 'turn.ended', patch });
  await synced(ann, bob);
  await disconnect(bob);
  await erase(ann);
  await synced(ann);

  const cy = await Peer.open('Cy');
  await share(cy, database);

  await expect.poll(() => seenBy(cy, chat)?.activity).toBe('idle');
});

it('holds when a member who still has the content fills an emptied database', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
  await (await bob.chat()).ask(MESSAGE);
  await synced(ann, bob);
  await disconnect(bob);
  await erase(ann);
  await synced(ann);
  expect(await rowsHolding(database)).toEqual([]);
  await disconnect(ann);
  await database.sql('TRUNCATE quipu.records');
  await share(bob, database);
  expect(await rowsHolding(database)).not.toEqual([]);

  await share(ann, database);

  await synced(ann, bob);
  const cy = await Peer.open('Cy');
  await share(cy, database);
  await expectGone(database, '[erased]', ann, bob, cy);
  expect(warningsOf(ann, bob, cy)).toEqual([]);
});

it('is done again to a row that gets its content back', async () => {
  const database = await server.newDatabase();
  const [ann] = await sharedTeam(database, 'Ann');
  await (await ann.chat()).ask(MESSAGE);
  const { hash, patch } = await messageAt(ann);
  await synced(ann);
  await erase(ann);
  await synced(ann);

  await database.sql('UPDATE quipu.records SET patch = $2, erased = NULL WHERE hash = $1', [
    hash,
    JSON.stringify(patch),
  ]);

  await expect.poll(() => rowsHolding(database)).toEqual([]);
});

it('is not a patch that was nulled, even beside the erasure of a member who may not', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
  await (await ann.chat()).ask(MESSAGE);
  await synced(ann, bob);
  const message = await messageAt(ann);
  const erasure = forge(bob.identity, {
    ...{ verb: 'record.erased', artifact: erasureArtifactOf(message) },
    patch: { verb: message.verb, remains: { ...(message.patch as object), text: 'Forged' } },
  });
  const forger = await database.connect();
  await forger.query('BEGIN');
  await forger.query(insertByHand(erasure, SHARED_ROOM));
  await forger.query('UPDATE quipu.records SET patch = NULL, erased = $2 WHERE hash = $1', [
    message.hash,
    JSON.stringify({ by: erasure.hash }),
  ]);
  await forger.query('COMMIT');

  await synced(ann, bob);
  const cy = await Peer.open('Cy');
  await share(cy, database);

  for (const peer of [ann, bob, cy]) {
    expect((await messageAt(peer)).patch).toEqual(message.patch);
  }
  expect(warningsOf(ann, bob).join()).toContain('has lost its patch');
  expect(ann.site.warnings.join()).toContain(`would erase ${message.hash}`);
});

it('takes a whole conversation from the database and from a member’s copy, and leaves another', async () => {
  const database = await server.newDatabase();
  const [ann, bob] = await sharedTeam(database, 'Ann', { name: 'Bob', site: trustingSite() });
  const [chat, other] = [await bob.chat(), await ann.chat()];
  const { scope } = chat;
  const seen = await watchLive(ann, chat);
  await seen.ending(await chat.send(`think ${SECRET}`, `run echo ${SECRET}`, `say ${SECRET}`));
  await bob.room.run({ type: 'rename', scope, title: SECRET });
  await other.ask('say Ann stays.');
  await synced(ann, bob);
  expect(filesHolding(ann.site.home)).not.toEqual([]);

  await bob.room.run({ type: 'erase', target: { conversation: scope }, place: 'panel' });

  await synced(ann, bob);
  await expect.poll(() => rowsHolding(database)).toEqual([]);
  await expect.poll(() => JSON.stringify([seen.rows, ann.view])).not.toContain('sk-live');
  for (const peer of [ann, bob]) {
    await expect.poll(() => filesHolding(peer.site.home)).toEqual([]);
    await expect.poll(() => faultsOf(peer.site)).toEqual([]);
    expect(JSON.stringify(await peer.entries())).toContain('say Ann stays.');
  }
  expect(warningsOf(ann, bob)).toEqual([]);
});
