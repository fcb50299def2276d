import { renameSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Draft, Ledger } from '../../src/ledger/ledger';
import { readAll } from '../../src/ledger/reader';
import type { Hash } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { entry } from './support/entries';
import { Site } from './support/site';

test('a record is signed and on disk when it is announced', async () => {
  const site = new Site();
  const ledger = await site.openLedger();
  const copies: Site[] = [];
  ledger.onDidAppend(() => copies.push(site.copy()));
  const { hash, saved } = ledger.append(message('Hello'));
  await saved;
  const store = await (copies[0] as Site).read();
  expect(await store.get([hash])).toMatchObject([{ actor: `owner@${ledger.home}` }]);
  expect(await verify(store)).toEqual({ records: 1, faults: [] });
});

test('records of one instant keep the order in which they were made', async () => {
  const ledger = await new Site().openLedger();
  const hashes = Array.from({ length: 300 }, (_, n) => ledger.append(message(`${n}`)).hash);
  await ledger.flush();
  expect(await hashesIn(ledger)).toEqual(hashes);
});

test('a burst of reports is saved by itself, and at once if something waits for it', async () => {
  const ledger = await new Site().openLedger();
  const burst = (name: string) =>
    Array.from({ length: 50 }, (_, n) =>
      ledger.append({
        ...message(''),
        verb: 'turn.said',
        patch: { offset: 0, text: `${name} ${n}` },
      }),
    );
  const first = burst('first');
  await Promise.all(first.map(({ saved }) => saved));

  // With the timers stopped, only the message can end the wait.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const second = burst('second');
  await vi.advanceTimersByTimeAsync(0);
  expect(await hashesIn(ledger)).toHaveLength(first.length);
  const last = ledger.append(message('Stop that'));
  await last.saved;
  expect(await hashesIn(ledger)).toEqual([...first, ...second, last].map(({ hash }) => hash));
});

test('equal records merge, whatever the order of their causes', async () => {
  const ledger = await new Site().openLedger();
  const announced = announcementsOf(ledger);
  const [a, b] = [ledger.append(message('a')).hash, ledger.append(message('b')).hash];
  const first = ledger.append(message('c', [a, b]));
  await first.saved;
  const second = ledger.append(message('c', [b, a, b]));
  await second.saved;
  expect(second.hash).toBe(first.hash);
  expect(announced).toEqual([a, b, first.hash]);
});

test('a clock that goes back puts no record before its channel or its causes', async () => {
  const ledger = await new Site().openLedger();
  const first = ledger.append(message('first'));
  await first.saved;
  vi.setSystemTime(Date.now() - 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  const second = ledger.append(message('same channel'));
  await second.saved;
  const third = ledger.append({ ...message('other channel', [second.hash]), channel: 'other' });
  await third.saved;
  expect(await hashesIn(ledger)).toEqual([first.hash, second.hash, third.hash]);
  expect(await verify(ledger.store)).toEqual({ records: 3, faults: [] });
});

test('a record comes after one from a clock that is ahead, also after a restart', async () => {
  const site = new Site();
  const ahead = entry(Date.now() + 3_600_000);
  await site.seal([ahead]);
  const ledger = await site.openLedger();
  const first = await ledger.commit(message('first'));
  const further = entry(ahead.time + 1000, { channel: 'other' });
  const [, second] = await Promise.all([
    ledger.admit([further]),
    ledger.commit(message('second', [further.hash])),
  ]);
  expect(await hashesIn(ledger)).toEqual([ahead.hash, first, further.hash, second]);
});

test('a failed write is reported, and tried again ahead of later records', async () => {
  const site = new Site();
  const ledger = await site.openLedger();
  const announced = announcementsOf(ledger);
  const failures: unknown[] = [];
  ledger.onDidFail((error) => failures.push(error));
  renameSync(site.file('journal'), site.file('away'));
  const first = ledger.append(message('first'));
  await expect(first.saved).rejects.toThrow(/Cannot write/);
  const second = ledger.append(message('second', [first.hash]));
  await expect(second.saved).rejects.toThrow(/Cannot write/);
  expect(announced).toEqual([]);
  expect(failures).not.toEqual([]);

  renameSync(site.file('away'), site.file('journal'));
  await expect.poll(() => announced).toEqual([first.hash, second.hash]);
});

test('records of an unknown verb, version or shape are kept and skipped', async () => {
  const store = await new Site().open();
  const unknown = [entry(2, { verb: 'toString' }), entry(3, { v: 2 }), entry(4, { patch: 5 })];
  await store.append([entry(1), ...unknown]);
  expect(await readAll(store, {})).toMatchObject([entry(1)]);
  expect(await store.query({ limit: 9 })).toHaveLength(4);
});

function message(text: string, causes: Hash[] = []): Draft {
  return {
    author: { name: 'owner', role: 'owner' },
    channel: 'main',
    artifact: 'turn:1',
    verb: 'channel.message',
    patch: { text },
    causes,
  };
}

function announcementsOf(ledger: Ledger): Hash[] {
  const hashes: Hash[] = [];
  ledger.onDidAppend((records) => hashes.push(...records.map(({ hash }) => hash)));
  return hashes;
}

async function hashesIn(ledger: Ledger): Promise<Hash[]> {
  return (await readAll(ledger.store, {})).map(({ hash }) => hash);
}
