import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { once } from 'node:events';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PostgresStore } from '../../src/ledger/postgres/postgres-store';
import { ROOM_CHANNEL } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { OWNER } from '../../src/room/authors';
import { sharingFile } from '../../src/room/sharing/files';
import { Ranges } from '../../src/room/sharing/ranges';
import { Sharing } from '../../src/room/sharing/sharing';
import { forge, Peer, SHARED_ROOM, stranger } from '../support/peers';
import { PASSWORD, postgresForFile, startPostgres, type Database } from '../support/postgres';
import { until } from '../support/room';
import { disconnect, giveAccess, share, sharedTeam, synced } from '../support/shared-team';

const server = postgresForFile();

function note(peer: Peer, status: string): Promise<string> {
  const place = { channel: ROOM_CHANNEL, artifact: `status:${peer.name}` };
  const statement = { verb: 'status.set', patch: { status } } as const;
  return peer.ledger.commit({ ...statement, ...place, author: OWNER, causes: [] });
}

async function holds(peer: Peer, hash: string): Promise<boolean> {
  return (await peer.ledger.store.get([hash])).length > 0;
}

async function hashesIn(database: Database): Promise<string[]> {
  const rows = await database.sql('SELECT hash FROM quipu.records ORDER BY time, hash');
  return rows.map(({ hash }) => hash);
}

function storeOn({ url }: Database): PostgresStore {
  const store = new PostgresStore({ url, room: SHARED_ROOM });
  onTestFinished(() => store.abort());
  return store;
}

function syncNow(peer: Peer, patienceMs = 60_000) {
  return peer.room.run({ type: 'syncNow', patienceMs });
}

describe('a shared room', () => {
  it('carries a conversation to the other member by itself', async () => {
    const [ann, bob] = await sharedTeam(await server.newDatabase(), 'Ann', 'Bob');
    expect(bob.view.members).toMatchObject({ founder: ann.home, me: { standing: 'member' } });

    await (await ann.chat()).ask('say hello');

    const made = await ann.entries();
    await expect.poll(() => bob.entries()).toEqual(expect.arrayContaining(made));
    await until(() => [ann, bob].every(({ view }) => view.sharing.state === 'inSync'));
    expect([...ann.site.warnings, ...bob.site.warnings]).toEqual([]);
  });

  it('works on while the database is away, and catches up both ways', async () => {
    const own = await startPostgres();
    const [ann, bob] = await sharedTeam(await own.newDatabase(), 'Ann', 'Bob');
    await own.stop('immediate');

    const [fromAnn, fromBob] = [await note(ann, 'one'), await note(bob, 'two')];
    expect(await syncNow(ann)).toMatchObject({
      isSynced: false,
      sharing: { state: 'offline', waiting: 1, needsFix: false },
    });

    await own.start();
    await until(async () => (await holds(bob, fromAnn)) && holds(ann, fromBob));
    await until(() => ann.view.sharing.state === 'inSync');
  });

  it('gives up waiting for a server that never answers, and closes at once', async () => {
    const silent = createServer((socket) => socket.on('error', () => undefined).resume());
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void silent.close());
    const ann = await Peer.open('Ann');
    const { port } = silent.address() as AddressInfo;
    await giveAccess(ann, { url: `postgres://a@127.0.0.1:${port}/b?connect_timeout=3600` });

    expect(await syncNow(ann, 50)).toMatchObject({
      isSynced: false,
      sharing: { state: 'connecting' },
    });
    await ann.room.close();
  });

  it('finds a row of which no notification told', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    await database.sql(`CREATE OR REPLACE FUNCTION quipu.stamp() RETURNS trigger LANGUAGE plpgsql
      AS $$ BEGIN NEW.tx := pg_current_xact_id(); NEW.size := 1; RETURN NEW; END $$`);
    const entry = forge(await stranger(), { verb: 'later.verb', artifact: 'x', patch: {} });

    await storeOn(database).append([entry]);

    await until(() => holds(ann, entry.hash));
  });

  it('fills an emptied database again, under the same founder, from any member', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
    await disconnect(ann);

    await database.sql('DROP SCHEMA quipu CASCADE');
    await synced(bob);

    expect(await hashesIn(database)).toEqual((await bob.entries()).map(({ hash }) => hash));
    const eve = await Peer.open('Eve');
    await share(eve, database);
    expect(eve.view.members.founder).toBe(ann.home);
  });

  it('needs its cache for speed only, and does not believe it of a restored ledger', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
    const backup = path.join(bob.site.root, 'backup');
    await bob.room.close();
    cpSync(bob.site.ledgerFolder, backup, { recursive: true });
    await bob.reopen();
    const later = await note(ann, 'after the backup');
    await synced(ann, bob);
    await Promise.all([ann.room.close(), bob.room.close()]);

    rmSync(bob.site.ledgerFolder, { recursive: true });
    cpSync(backup, bob.site.ledgerFolder, { recursive: true });
    writeFileSync(sharingFile(ann.site, 'progress'), '{"found');
    await Promise.all([ann.reopen(), bob.reopen()]);
    await synced(ann, bob);

    expect(await holds(bob, later)).toBe(true);
    expect(await bob.entries()).toEqual(await ann.entries());
  });

  it('shows the progress of a long catch-up, and sends what was imported', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    const key = await stranger();
    const old = Array.from({ length: 2500 }, (_, n) =>
      forge(key, { verb: 'later.verb', artifact: `x:${n}`, patch: { n } }),
    );
    await ann.ledger.admit(old);
    await until(async () => (await hashesIn(database)).length > old.length + 2);

    const bob = await Peer.open('Bob');
    const totals: number[] = [];
    bob.room.watchRoom(
      ({ sharing }) => sharing?.state === 'catchingUp' && totals.push(sharing.total),
    );
    await share(bob, database);

    expect(totals[0]).toBeGreaterThan(old.length);
    expect(await holds(bob, old.at(-1).hash)).toBe(true);
  });

  it('does not download its own rows, unless they were changed', async () => {
    const database = await server.newDatabase();
    const [ours, theirs] = [storeOn(database), storeOn(database)];
    const key = await stranger();
    const [a, b, c] = ['a', 'b', 'c'].map((artifact) =>
      forge(key, { verb: 'v', artifact, patch: {} }),
    );
    await ours.append([a, b]);
    await theirs.append([c]);
    await database.sql(`UPDATE quipu.records SET patch = '1' WHERE hash = $1`, [b.hash]);

    const { rows } = await ours.feed.readOthers(undefined);

    expect(rows.map(({ hash }) => hash)).toEqual([c.hash, b.hash]);
  });

  it('lends the leases to the room while it is connected', async () => {
    const { url } = await server.newDatabase();
    const { ledger, site } = await Peer.open('Ann');
    const access = async () => ({ url, room: SHARED_ROOM });
    const sharing = new Sharing(ledger, { ...site.options, access });
    onTestFinished(() => sharing.close());
    const take = (holder: string) => sharing.leases.take('card', holder, 60_000);
    await expect(take('one')).rejects.toThrow('not connected');

    await sharing.sync(60_000);

    expect([await take('one'), await take('two')]).toMatchObject([
      { state: 'taken' },
      { state: 'held' },
    ]);
  });
});

describe('joining', () => {
  it('gives those who share at once one founder', async () => {
    const database = await server.newDatabase();
    const peers = await Promise.all(['Ann', 'Bob', 'Eve'].map((name) => Peer.open(name)));

    await Promise.all(peers.map((peer) => share(peer, database)));
    await synced(...peers);

    expect(new Set(peers.map(({ view }) => view.members.founder)).size).toBe(1);
    expect(peers[0].view.members.waiting).toHaveLength(2);
  });

  it('says beforehand what is there and what would be sent, and sends nothing', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await Promise.all([Peer.open('Ann'), Peer.open('Bob')]);
    const look = (url: string) => bob.room.run({ type: 'previewSharing', url, room: SHARED_ROOM });
    await (await bob.chat()).ask('say hello');

    const first = await look(database.url);
    expect(first).toMatchObject({ database: { state: 'new' }, home: bob.home });
    expect(first.kinds.map(({ kind }) => kind)).toContain('Messages and replies');
    expect(await hashesIn(database)).toEqual([]);

    await share(ann, database);
    const records = (await ann.entries()).length;
    expect((await look(database.url)).database).toEqual({
      state: 'exists',
      founder: ann.home,
      records,
    });
    expect((await look(database.url.replace(PASSWORD, 'wrong'))).database).toEqual({
      state: 'unreachable',
      reason: 'The database refused the user name or the password.',
    });
  });

  it('exchanges nothing with a founder other than the expected or the pinned one', async () => {
    const [first, second] = [await server.newDatabase(), await server.newDatabase()];
    const [ann, bob, eve] = await Promise.all(['Ann', 'Bob', 'Eve'].map((name) => Peer.open(name)));
    const refusal = async (access: Parameters<typeof giveAccess>[1]) => {
      await giveAccess(bob, access);
      const { sharing } = await syncNow(bob);
      return sharing.state === 'offline' && sharing.needsFix && sharing.reason;
    };
    expect(await refusal({ url: first.url, founder: ann.home })).toContain('has no room named');
    // Bob would keep trying, and join as soon as Ann has founded it.
    await disconnect(bob);
    await Promise.all([share(ann, first), share(eve, second)]);
    const before = await hashesIn(second);

    expect(await refusal({ url: second.url, founder: ann.home })).toContain(
      `by the key ${eve.home}`,
    );
    await share(bob, first);
    expect(await refusal({ url: second.url })).toContain('holds another room named');
    expect(await hashesIn(second)).toEqual(before);

    await first.sql('UPDATE quipu.rooms SET founder = $1', [eve.home]);
    const look = await eve.room.run({ type: 'previewSharing', url: first.url, room: SHARED_ROOM });
    expect(look.database).toMatchObject({ reason: expect.stringContaining('no valid record') });
  });

  it('stays out after leaving, until it is told to join again', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');

    expect(await bob.room.run({ type: 'leaveSharing' })).toEqual({ room: SHARED_ROOM });
    const alone = await note(bob, 'alone');
    await bob.reopen();
    expect(await syncNow(bob)).toEqual({ isSynced: false, sharing: undefined });

    await bob.room.run({ type: 'loadSharing', rejoins: true });
    await synced(ann, bob);
    expect(await holds(ann, alone)).toBe(true);
    expect(bob.view.members.me.standing).toBe('member');
  });

  it('keeps the URL out of its view, its log and its files', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    const seen: unknown[] = [ann.view];
    for (const url of [`${database.url}x`, `${database.url}?${PASSWORD}=1`, `mysql:${PASSWORD}`]) {
      await giveAccess(ann, { url });
      expect((await syncNow(ann)).sharing).toMatchObject({ state: 'offline', needsFix: true });
      seen.push(ann.view);
    }
    await ann.room.close();

    const files = readdirSync(ann.site.home, { recursive: true, withFileTypes: true })
      .filter((file) => file.isFile())
      .map((file) => readFileSync(path.join(file.parentPath, file.name), 'latin1'));
    expect(existsSync(sharingFile(ann.site, 'progress'))).toBe(true);
    expect(JSON.stringify([seen, ann.site.warnings, files])).not.toContain(PASSWORD);
  });
});

describe('a row that fails its checks', () => {
  const SPOILERS = {
    [`patch = '{"status":"forged"}'`]: 'has a patch that does not match its hash',
    [`role = 'agent'`]: 'does not match its hash',
    'time = time + 1': 'has a signature that is not valid',
    'patch = NULL': 'has lost its patch',
    [`patch = '{'`]: 'holds JSON that is malformed',
    [`caused_by = 'x'`]: 'is not a record: its "caused_by.0"',
  };

  it('is reported, stops nothing, and is put right by whoever has the record', async () => {
    const database = await server.newDatabase();
    const [ann, bob] = await sharedTeam(database, 'Ann', 'Bob');
    await disconnect(bob);
    const spoilt = await Promise.all(Object.keys(SPOILERS).map((change) => note(ann, change)));
    const sound = await note(ann, 'sound');
    await synced(ann);
    await disconnect(ann);
    const honest = await ann.entries();
    for (const [index, change] of Object.keys(SPOILERS).entries()) {
      await database.sql(`UPDATE quipu.records SET ${change} WHERE hash = $1`, [spoilt[index]]);
    }

    await share(bob, database);
    expect(await bob.ledger.store.get([...spoilt, sound])).toMatchObject([{ hash: sound }]);
    await bob.reopen();
    await synced(bob);
    for (const [index, fault] of Object.values(SPOILERS).entries()) {
      const { text } = bob.view.sharing.reports.find(({ hash }) => hash === spoilt[index]);
      expect(text).toContain(fault);
      expect(bob.site.warnings).toContain(text);
    }

    await share(ann, database);
    await synced(ann, bob);
    expect(await ann.entries()).toEqual(honest);
    expect(await bob.entries()).toEqual(honest);
  });

  it('is reported within bounds, however many there are', async () => {
    const database = await server.newDatabase();
    const [ann] = await sharedTeam(database, 'Ann');
    const key = await stranger();
    const posing = Array.from({ length: 300 }, (_, n) => ({
      ...forge(key, { verb: 'v', artifact: `x:${n}`, patch: {} }),
      key: ann.identity.key,
    }));

    await storeOn(database).append(posing);
    await synced(ann);

    expect(ann.view.sharing.reports).toHaveLength(50);
    expect(ann.view.sharing.moreReports).toBe(250);
    expect(ann.site.warnings).toHaveLength(201);
    await ann.room.run({ type: 'dismissReports' });
    expect(ann.view.sharing).toMatchObject({ reports: [], moreReports: 0 });
  });

  it('is not one whose patch was erased', async () => {
    const [ann, bob] = await Promise.all([Peer.open('Ann'), Peer.open('Bob')]);
    const hash = await note(ann, 'a secret');
    await ann.room.run({ type: 'erase', target: { hash } });
    const database = await server.newDatabase();

    await share(ann, database);
    await share(bob, database);

    expect(await bob.ledger.store.get([hash])).toMatchObject([{ patch: null, erased: {} }]);
    expect(bob.view.sharing.reports).toEqual([]);
    expect((await verify(bob.ledger.store)).faults).toEqual([]);
  });
});

it('keeps ranges joined, and finds their gaps', () => {
  const ranges = new Ranges([
    [7, 8],
    [1, 2],
    [4, 4],
    [3, 3],
    [12, 11],
  ]);

  expect(ranges.list).toEqual([
    [1, 4],
    [7, 8],
  ]);
  expect(ranges.size).toBe(6);
  expect([0, 5, 6].map((seq) => ranges.gapAfter(seq))).toEqual([
    [5, 6],
    [6, 6],
    [9, Infinity],
  ]);
});
