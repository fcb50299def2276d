import { expect, it } from 'vitest';
import { erasureArtifactOf } from '../../src/ledger/erasure';
import { understand, type Entry } from '../../src/ledger/record';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { forge, Peer, SHARED_ROOM } from '../support/peers';
import { postgresForFile, type Database } from '../support/postgres';
import { disconnect, share, sharedTeam, synced } from '../support/shared-team';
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

async function expectGone(database: Database, text: string, ...peers: Peer[]): Promise<void> {
  await synced(...peers);
  expect(await rowsHolding(database)).toEqual([]);
  for (const peer of peers) {
    expect(filesHolding(peer.site.home)).toEqual([]);
    expect(understand(await messageAt(peer))?.patch).toMatchObject({ text });
    expect(await faultsOf(peer.site)).toEqual([]);
    expect(peer.site.warnings).toEqual([]);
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
  expect([...ann.site.warnings, ...bob.site.warnings].join()).toContain('has lost its patch');
  expect(ann.site.warnings.join()).toContain(`would erase ${message.hash}`);
});
