import { cpSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { ROOM_CHANNEL } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import { sharingFile } from '../../src/room/sharing/files';
import { forge, Peer, SHARED_ROOM, stranger } from '../support/peers';
import { postgresForFile } from '../support/postgres';
import { until } from '../support/room';
import { giveAccess, sharedTeam, synced } from '../support/shared-team';
import { linkTo } from './link';
import { insertByHand } from './postgres-stores';

const server = postgresForFile();

function note(peer: Peer, status: string): Promise<string> {
  const place = { channel: ROOM_CHANNEL, artifact: `status:${peer.name}` };
  const statement = { verb: 'status.set', patch: { status } } as const;
  return peer.ledger.commit({ ...statement, ...place, author: OWNER, causes: [] });
}

describe('syncing', () => {
  it('loses and repeats nothing after a crash between storing and saving the cursor', async () => {
    const [ann, bob] = await sharedTeam(await server.newDatabase(), 'Ann', 'Bob');
    const progress = sharingFile(bob.site, 'progress');
    await bob.reopen();
    cpSync(progress, `${progress}.old`);
    await Promise.all([note(ann, 'received'), note(bob, 'sent')]);
    await synced(ann, bob);
    await bob.room.close();
    cpSync(`${progress}.old`, progress);
    await note(ann, 'meanwhile');

    await bob.reopen();
    await synced(ann, bob);

    expect(await bob.entries()).toEqual(await ann.entries());
    expect(bob.view.sharing).toMatchObject({ state: 'inSync', waiting: 0, reports: [] });
  });

  it('gives up on a database that can be read and keeps refusing to be written', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    // The pause lets each new connection read before its push fails.
    await database.sql(`CREATE FUNCTION busy() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM pg_sleep(0.3); RAISE lock_not_available; END $$;
      CREATE TRIGGER busy BEFORE INSERT ON quipu.records EXECUTE FUNCTION public.busy()`);
    await note(ann, 'waits');

    const { isSynced, sharing } = await ann.room.run({ type: 'syncNow', patienceMs: 60_000 });

    expect(isSynced).toBe(false);
    expect(sharing).toMatchObject({ state: 'offline', waiting: 1, needsFix: false });
    await database.sql('DROP FUNCTION busy CASCADE');
    await until(() => ann.view.sharing.state === 'inSync');
  });

  it('goes on past a row that would fill the memory of whoever parsed it', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    const key = await stranger();
    const [bomb, after] = ['bomb', 'after'].map((artifact) =>
      forge(key, { verb: 'later.verb', artifact, patch: {} }),
    );
    const forger = await database.connect();
    await forger.query('BEGIN');
    await forger.query(insertByHand(bomb, SHARED_ROOM));
    await forger.query(
      `UPDATE quipu.records SET patch = '[' || repeat('{},', 5000000) || '{}]' WHERE hash = $1`,
      [bomb.hash],
    );
    await forger.query(insertByHand(after, SHARED_ROOM));
    await forger.query('COMMIT');

    await synced(ann);

    expect(await ann.ledger.store.get([bomb.hash, after.hash])).toMatchObject([after]);
    expect(ann.view.sharing.reports).toMatchObject([
      { hash: bomb.hash, text: expect.stringContaining('more than 1,000,000 values') as string },
    ]);
  });

  it('keeps a record here that every member would refuse, and says so', async () => {
    const [ann, bob] = await sharedTeam(await server.newDatabase(), 'Ann', 'Bob');
    const artifact = 'x'.repeat(2_000_000);
    const large = forge(await stranger(), { verb: 'later.verb', artifact, patch: {} });

    await ann.ledger.admit([large]);
    const small = await note(ann, 'after it');
    await synced(ann, bob);

    expect(await bob.ledger.store.get([large.hash, small])).toMatchObject([{ hash: small }]);
    expect(ann.view.sharing.reports).toMatchObject([{ hash: large.hash }]);
    expect(bob.view.sharing.reports).toEqual([]);
  });
});

it('leaves no connection once its room is closed, not even of a look at a silent server', async () => {
  const database = await server.newDatabase();
  const [link, silent] = [await linkTo(database), await linkTo(database)];
  const ann = await Peer.open('Ann');
  await giveAccess(ann, link);
  await synced(ann);
  silent.freeze();
  const url = `${silent.url}?connect_timeout=3600`;
  const probe = ann.room.run({ type: 'probeDatabase', url }).catch((error: unknown) => error);
  await until(() => silent.connections === 1);
  expect(link.connections).toBe(2);

  await ann.room.close();

  await until(() => link.connections + silent.connections === 0);
  expect(await probe).toMatchObject({ message: 'Sharing has stopped.' });
});
