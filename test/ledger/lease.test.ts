import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { LeaseHeldError } from '../../src/ledger/sqlite/lease';
import { allTimes, Site } from './support/site';
import { buildWriter, Writer } from './support/writer';

test('a second open in one process is refused until the first is closed', async () => {
  const site = new Site();
  const first = await site.open();
  await expect(site.open()).rejects.toBeInstanceOf(LeaseHeldError);
  await expect(site.open()).rejects.toMatchObject({ pid: process.pid });
  await first.close();
  expect(await allTimes(await site.open())).toEqual([]);
});

test('the process that holds the lease is named, and loses it when killed', async () => {
  const site = new Site();
  const writer = new Writer(buildWriter());
  await writer.open(site);
  await expect(site.open()).rejects.toThrow(`in use by process ${writer.pid}`);
  await writer.kill();
  expect(await allTimes(await site.open())).toEqual([]);
});

test('a live process that has the pid of a dead holder holds nothing', async () => {
  const site = new Site();
  await site.fill([]);
  writeFileSync(site.file('lease.pid'), String(process.ppid));
  expect(await allTimes(await site.open())).toEqual([]);
});

test('of several processes that race for a new or abandoned lease, one wins', async () => {
  const site = new Site();
  const script = buildWriter();
  let racers = Array.from({ length: 6 }, () => new Writer(script));
  await Promise.all(racers.map((racer) => racer.order({ type: 'count' })));
  while (racers.length > 1) {
    const outcomes = await Promise.all(racers.map((racer) => racer.open(site)));
    const winners = racers.filter((_, index) => !outcomes[index]?.error);
    expect(winners).toHaveLength(1);
    expect(outcomes.filter(({ error }) => error?.includes('in use'))).toHaveLength(
      racers.length - 1,
    );
    await winners[0]?.kill();
    racers = racers.filter((racer) => !winners.includes(racer));
  }
});
