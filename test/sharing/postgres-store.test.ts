import { describe, expect, test } from 'vitest';
import { describeStore } from '../ledger/store-contract';
import { entries, entry, textOfSize, timesOf } from '../ledger/support/entries';
import { PASSWORD, postgresForFile } from '../support/postgres';
import { Follower, insertByHand, openStore } from './postgres-stores';
import { newSigner } from './signed';

const server = postgresForFile();

describeStore('the Postgres store', () => {
  const database = server.newDatabase();
  return async () => openStore(await database);
});

describe('the schema', () => {
  test('is created once by many at once, of whom one founds the room', async () => {
    const database = await server.newDatabase();
    const foundings = await Promise.all(
      entries(1, 8).map(async ({ hash, signature }) =>
        (await openStore(database)).found({ founder: signature, founding: hash }),
      ),
    );
    expect(new Set(foundings.map((each) => JSON.stringify(each))).size).toBe(1);
    expect(await database.sql('SELECT * FROM quipu.format')).toEqual([{ version: 1 }]);
    expect(await (await openStore(database, { room: 'other' })).founding()).toBeUndefined();
  });

  test('is refused untouched when it is newer, also by a store that is open', async () => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    await store.append([entry(2)]);
    const before = await database.sql('SELECT * FROM quipu.records');
    await database.sql('UPDATE quipu.format SET version = 2');
    const refusal = { kind: 'version', message: expect.stringContaining('Update Quipu') as string };
    await expect(openStore(database)).rejects.toMatchObject(refusal);
    await expect(store.append([entry(1)])).rejects.toMatchObject(refusal);
    await expect(store.overwrite([entry(2)])).rejects.toMatchObject(refusal);
    const wipe = { hash: entry(2).hash, by: entry(9).hash };
    await expect(store.erase([wipe])).rejects.toMatchObject(refusal);
    await expect(new Follower().rows(store)).rejects.toMatchObject(refusal);
    expect(await database.sql('SELECT version FROM quipu.format')).toEqual([{ version: 2 }]);
    expect(await database.sql('SELECT * FROM quipu.records')).toEqual(before);
  });

  test('serves a user who has only been granted its use', async () => {
    const database = await server.newDatabase();
    await openStore(database);
    await database.sql(`CREATE ROLE member LOGIN PASSWORD '${PASSWORD}';
      GRANT USAGE ON SCHEMA quipu TO member;
      GRANT USAGE ON ALL SEQUENCES IN SCHEMA quipu TO member;
      GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA quipu TO member;
      GRANT DELETE ON quipu.leases TO member`);
    const store = await openStore({ url: database.url.replace('//quipu:', '//member:') });

    await store.found({ founder: 'a key', founding: entry(1).hash });
    await store.append(entries(1, 2));
    await store.erase([{ hash: entry(1).hash, by: entry(2).hash }]);
    await store.leases.take('card', 'ann', 1000);
    await store.leases.release('card', 'ann');

    expect(await new Follower().times(store)).toEqual([2, 1]);
  });

  test('keeps rooms apart', async () => {
    const database = await server.newDatabase();
    const [shop, other] = [await openStore(database), await openStore(database, { room: "o'; é" })];
    await shop.append(entries(1, 2));
    expect(await other.append(entries(2, 3))).toHaveLength(2);
    await other.erase([{ hash: entry(2).hash, by: entry(9).hash }]);
    expect(await shop.query({ limit: 9 })).toMatchObject(entries(1, 2));
    expect(await new Follower().times(other)).toEqual([3, 2]);
  });
});

describe('appending', () => {
  test('lets 20 writers add the same entries in different orders, each once', async () => {
    const database = await server.newDatabase();
    const stores = await Promise.all(entries(1, 20).map(() => openStore(database)));
    const all = entries(1, 400);
    const answers = await Promise.all(
      stores.map((store, index) => {
        const turned = [...all.slice(index * 20), ...all.slice(0, index * 20)];
        return store.append(index % 2 === 0 ? turned : turned.reverse());
      }),
    );
    expect(timesOf(answers.flat()).sort((a, b) => a - b)).toEqual(timesOf(all));
  });

  test('takes names that are too long for an index, and more than one statement holds', async () => {
    const store = await openStore(await server.newDatabase());
    const artifact = entries(1, 200).reduce((name, { hash }) => name + hash, '😀');
    const given = [entry(1, { artifact }), ...entries(2, 4, { patch: textOfSize(5_000_000) })];
    await store.append(given);
    expect(timesOf(await store.query({ artifacts: [artifact], limit: 9 }))).toEqual([1]);
    expect(await new Follower().times(store)).toEqual([1, 2, 3, 4]);
  });

  test('refuses an entry that no peer would fetch', async () => {
    const store = await openStore(await server.newDatabase());
    const huge = { ...entry(2), patch: textOfSize(70_000_000) };
    await expect(store.append([entry(1), huge])).rejects.toThrow(/too large/);
    expect(await store.count()).toBe(0);
  });
});

describe('a row that is not the record of its hash', () => {
  test.each([
    `patch = '{"text":"Forged"}'`,
    `patch = '{'`,
    `patch = '{"text":1e999}'`,
    'patch = NULL',
    `patch = NULL, erased = '{"by":"${entry(9).hash}"}'`,
    `role = 'agent'`,
    'time = 0.5',
    `time = 'NaN'`,
  ])('gives way to the real one, after SET %s', async (change) => {
    const database = await server.newDatabase();
    const store = await openStore(database);
    const real = (await newSigner())(1);
    const { text, values } = insertByHand(real);
    await database.sql(text, values);
    await database.sql(`UPDATE quipu.records SET ${change}`);
    const follower = new Follower();
    await follower.rows(store);

    expect(await store.append([real])).toHaveLength(1);

    expect(await follower.rows(store)).toEqual([{ hash: real.hash, entry: real }]);
    expect(await store.get([real.hash])).toEqual([{ ...real, seq: 1 }]);
  });

  test('never replaces the real one', async () => {
    const store = await openStore(await server.newDatabase());
    const real = (await newSigner())(1);
    await store.append([real]);
    const others = [{ time: 0.5 }, { patch: { text: 'Forged' } }, { patch: null }];
    expect(await store.append(others.map((other) => ({ ...real, ...other })))).toEqual([]);
    expect(await store.get([real.hash])).toEqual([{ ...real, seq: 1 }]);
  });

  test('is not taken for one when it was erased on record, unless the caller insists', async () => {
    const store = await openStore(await server.newDatabase());
    const signed = await newSigner();
    const real = signed(1);
    const erasure = signed(2, { verb: 'record.erased', artifact: `erasure:${real.hash}` });
    await store.append([real, erasure]);
    await store.erase([{ hash: real.hash, by: erasure.hash }]);

    expect(await store.append([real])).toEqual([]);
    expect(await store.get([real.hash])).toMatchObject([{ patch: null }]);

    await store.overwrite([real, signed(3)]);
    expect(await store.get([real.hash])).toEqual([{ ...real, seq: 1 }]);
    expect(await store.count()).toBe(3);
  });
});

describe('a lease', () => {
  const HOUR = 3_600_000;

  test('goes to one of many, until it is released', async () => {
    const database = await server.newDatabase();
    const stores = await Promise.all(entries(1, 6).map(() => openStore(database)));
    const claims = await Promise.all(
      stores.map(({ leases }, index) => leases.take('card', `holder ${index}`, HOUR)),
    );
    const states = claims.map(({ state }) => state);
    expect(states.toSorted()).toEqual(['held', 'held', 'held', 'held', 'held', 'taken']);
    const [winner, { leases }] = [`holder ${states.indexOf('taken')}`, stores[0]];
    await leases.release('card', 'another');
    expect(await leases.renew('card', 'another', HOUR)).toBe(false);
    expect(await leases.renew('card', winner, HOUR)).toBe(true);
    expect(await leases.take('card', winner, HOUR)).toEqual({ state: 'taken' });
    await leases.release('card', winner);
    expect(await leases.take('card', 'another', HOUR)).toEqual({ state: 'taken' });
  });

  test('passes on when it runs out, and to nobody once it is finished', async () => {
    const { leases } = await openStore(await server.newDatabase());
    await leases.take('card', 'ann', 20);
    await expect.poll(() => leases.take('card', 'bob', 0)).toEqual({ state: 'taken' });
    expect(await leases.renew('card', 'ann', HOUR)).toBe(false);
    expect(await leases.finish('card', 'ann')).toBe(false);
    expect(await leases.finish('card', 'bob')).toBe(true);
    await leases.release('card', 'bob');
    expect(await leases.take('card', 'ann', HOUR)).toEqual({ state: 'done' });
    expect(await leases.take('card', 'bob', HOUR)).toEqual({ state: 'done' });
  });
});
