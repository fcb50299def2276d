import { expect, test } from 'vitest';
import { CardLease } from '../../../src/discord/cards/contest/lease';
import { openStore } from '../../sharing/postgres-stores';
import { postgresForFile } from '../../support/postgres';

const server = postgresForFile();

/** Makes leases for a holder and a conflict, which has one letter for each draft. */
async function leasing() {
  const database = await server.newDatabase();
  const { leases } = await openStore(database);
  const leaseOf = (holder: string, drafts: string) =>
    new CardLease(
      leases,
      holder,
      Array.from(drafts, (hunk) => ({ hunk })),
    );
  return { database, leaseOf };
}

test('a conflict stays with its card while one draft lasts', async () => {
  const { leaseOf } = await leasing();
  expect(await leaseOf('ann', 'bc').take()).toBe('leased');
  expect(await leaseOf('bea', 'cab').take()).toBeUndefined();
  expect(await leaseOf('ann', 'bc').finish()).toBe('ours');

  expect(await leaseOf('bea', 'ac').take()).toBe('theirs');
  expect(await leaseOf('ann', 'ac').take()).toBe('ours');
  expect(await leaseOf('bea', 'ad').take()).toBe('theirs');
  expect(await leaseOf('bea', 'de').take()).toBe('leased');
});

test('of two cards whose conflicts have grown into one, one stays', async () => {
  const { leaseOf } = await leasing();
  expect(await leaseOf('ann', 'bc').finish()).toBe('ours');
  expect(await leaseOf('bea', 'ad').finish()).toBe('ours');
  expect(await leaseOf('ann', 'bcda').finish()).toBe('theirs');
  expect(await leaseOf('bea', 'bcda').finish()).toBe('ours');
});

test('a lease that has run out is still good, until another takes it', async () => {
  const { database, leaseOf } = await leasing();
  const expire = () => database.sql(`UPDATE quipu.leases SET until = now() - interval '1 hour'`);
  const [ann, bea] = [leaseOf('ann', 'ab'), leaseOf('bea', 'ab')];
  await ann.take();
  await expire();
  expect([await ann.renew(), await bea.take()]).toEqual([true, undefined]);
  await expire();
  expect([await bea.take(), await ann.renew()]).toEqual(['leased', false]);
  expect([await ann.finish(), await bea.finish()]).toEqual([undefined, 'ours']);
  expect(await ann.finish()).toBe('theirs');
});
