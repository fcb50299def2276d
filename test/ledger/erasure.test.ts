import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { erasureArtifactOf } from '../../src/ledger/erasure';
import type { Ledger } from '../../src/ledger/ledger';
import { understand, type Entry } from '../../src/ledger/record';
import { verify } from '../../src/ledger/verify';
import { OWNER } from '../../src/room/authors';
import { filesHolding, SECRET } from '../support/erasure';
import { tempFolder } from '../support/sandbox';
import { entries, entry } from './support/entries';
import { Site } from './support/site';

const SMALL = { text: SECRET };
const LARGE = { text: SECRET.padEnd(10_000) };

async function say(ledger: Ledger, patch: { text: string }, turn = 'turn:1'): Promise<Entry> {
  const draft = { author: OWNER, channel: 'main', artifact: turn, causes: [] };
  return read(ledger, await ledger.commit({ ...draft, verb: 'channel.message', patch }));
}

function recordErasure(ledger: Ledger, subject: Entry, text = '[erased]'): Promise<string> {
  return ledger.commit({
    author: OWNER,
    channel: 'room',
    artifact: erasureArtifactOf(subject),
    verb: 'record.erased',
    patch: { verb: subject.verb, remains: { text } },
    causes: [subject.hash],
  });
}

async function read({ store }: Ledger, hash: string): Promise<Entry> {
  return (await store.get([hash]))[0];
}

async function copy(from: Ledger, to: Ledger): Promise<void> {
  await to.store.append(await from.store.query({ limit: 99 }));
  await to.erasures.finish();
}

describe('the files of a store', () => {
  const secrets = [entry(500, { patch: SMALL }), entry(501, { patch: LARGE })];
  const wipes = secrets.map(({ hash }) => ({ hash, by: entry(9).hash }));

  test('keep no byte of it, in a free page, the journal, a patch or a file set aside', async () => {
    const site = new Site();
    const overflowing = entry(502, { patch: { text: `${SECRET} `.repeat(100) } });
    await site.fill([...entries(1, 200), overflowing, ...entries(201, 400)]);
    const store = await site.open();
    await store.append(secrets);
    const strays = ['journal.torn-2026-01-01T000000.000Z', 'spare.sqlite.damaged-2026', 'x.draft'];
    strays.forEach((name) => writeFileSync(site.file(name), SECRET));
    writeFileSync(`${site.patchFile(secrets[1])}.damaged-2026`, SECRET);
    expect(filesHolding(site.directory)).toHaveLength(8);

    await store.erase([...wipes, { hash: overflowing.hash, by: entry(9).hash }]);
    expect(filesHolding(site.directory)).toEqual([]);

    await store.append(secrets.map((each) => ({ ...each, time: 1 })));
    expect(filesHolding(site.directory)).toEqual([]);
    expect(await store.query({ limit: 999 })).toHaveLength(403);
  });

  test('are finished at the next open if only one database could be rewritten', async () => {
    const site = new Site();
    await site.fill(secrets);
    const store = await site.open();
    mkdirSync(site.file('spare.sqlite.draft'));
    await expect(store.erase(wipes)).rejects.toThrow('spare.sqlite');
    rmSync(site.file('spare.sqlite.draft'), { recursive: true });
    const crashed = site.copy();
    expect(filesHolding(crashed.directory)).toHaveLength(2);
    expect(await (await crashed.read()).check()).toEqual([expect.stringContaining('An erasure')]);

    expect(await (await crashed.open()).check()).toEqual([]);
    expect(filesHolding(crashed.directory)).toEqual([]);
  });

  test('are not touched by a reader', async () => {
    const site = new Site();
    await site.fill(secrets);
    await expect((await site.read()).erase(wipes)).rejects.toThrow('read-only');
  });
});

describe('a recorded erasure', () => {
  test('is a fault until it is carried out, which a crash only puts off', async () => {
    const [site, home] = [new Site(), tempFolder()];
    const ledger = await site.openLedger(home);
    const message = await say(ledger, LARGE);
    await recordErasure(ledger, message);
    const crashed = site.copy();
    const { faults } = await verify(await crashed.read());
    expect(faults).toEqual([expect.stringContaining(`erases ${message.hash}, which will be done`)]);

    const reopened = await crashed.openLedger(home);
    await reopened.erasures.finish();
    expect(filesHolding(crashed.directory)).toEqual([]);
    expect(await verify(reopened.store)).toEqual({ records: 2, faults: [] });
  });

  test('takes the remains of an earlier one', async () => {
    const site = new Site();
    const ledger = await site.openLedger();
    const message = await say(ledger, { text: `hunter2 ${SECRET}` });
    for (const left of [`[erased] ${SECRET}`, '[erased] [erased]']) {
      await recordErasure(ledger, message, left);
      await ledger.erasures.finish();
      expect(understand(await read(ledger, message.hash)).patch).toEqual({ text: left });
    }
    expect(filesHolding(site.directory)).toEqual([]);
    expect((await verify(ledger.store)).faults).toEqual([]);
  });

  test('does not swallow the same words when they are said again', async () => {
    const ledger = await new Site().openLedger();
    const first = await say(ledger, LARGE);
    await recordErasure(ledger, first);
    await ledger.erasures.finish();
    expect(await say(ledger, LARGE)).toMatchObject({ patch: LARGE });
    expect(await read(ledger, first.hash)).toMatchObject({ patch: null });
  });

  test('excuses no other missing patch, and no other remains', async () => {
    const ledger = await new Site().openLedger();
    const [first, second] = [await say(ledger, SMALL), await say(ledger, SMALL, 'turn:2')];
    const by = await recordErasure(ledger, first);
    await ledger.store.erase([
      { hash: first.hash, by, remains: { text: 'Forged' } },
      { hash: second.hash, by },
    ]);
    expect((await verify(ledger.store)).faults).toEqual([
      expect.stringContaining(`${first.hash} has other remains`),
      `Record ${second.hash} has lost its patch.`,
    ]);
  });

  test('by the author holds in another home, whether that had the content or not', async () => {
    const [author, early, late] = await Promise.all([1, 2, 3].map(() => new Site().openLedger()));
    const message = await say(author, SMALL);
    await copy(author, early);
    await recordErasure(author, message);
    await author.erasures.finish();
    for (const other of [early, late]) {
      await copy(author, other);
      expect(understand(await read(other, message.hash)).patch).toEqual({ text: '[erased]' });
      expect((await verify(other.store)).faults).toEqual([]);
    }
  });

  test('by another home neither takes nor rewrites a record of this one', async () => {
    const home = tempFolder();
    const [own, stranger] = [await new Site().openLedger(home), await new Site().openLedger()];
    const message = await say(own, SMALL);
    await copy(own, stranger);
    await recordErasure(stranger, message, 'Words that were never said');
    await stranger.erasures.finish();
    const restored = await new Site().openLedger(home);
    await Promise.all([copy(stranger, own), copy(stranger, restored)]);

    expect(await read(own, message.hash)).toEqual(message);
    expect(understand(await read(restored, message.hash))).toBeUndefined();
    expect((await verify(own.store)).faults).toEqual([]);
    expect((await verify(restored.store)).faults).toEqual([]);
  });
});
