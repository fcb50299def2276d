import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readAll, readEntries } from '../../src/ledger/reader';
import type { Entry } from '../../src/ledger/record';
import { OWNER } from '../../src/room/authors';
import { exportChunks } from '../../src/room/data/export';
import { leaveSharedRoom } from '../../src/room/members/joining';
import { exchange, forge, Peer, sharedPeers, stranger } from '../support/peers';
import { Chat } from '../support/room';
import { readTimeline } from '../support/timeline';

const HOUR = 3_600_000;
const RULE = { verb: 'rule.remembered', artifact: 'rule:1', patch: { rule: 'Bash' } } as const;
const DRAFT = { ...RULE, author: OWNER, channel: 'room', causes: [] };

async function held({ ledger }: Peer, { hash }: { hash: string }) {
  return (await ledger.store.get([hash]))[0];
}

async function importInto({ room, site }: Peer, text: string) {
  const file = site.file('export.jsonl');
  writeFileSync(file, text);
  return room.run({ type: 'importLedger', id: 'import', file });
}

async function exportOf({ ledger }: Peer): Promise<string> {
  let whole = '';
  for await (const { text } of exportChunks(ledger.store)) {
    whole += text;
  }
  return whole;
}

describe('a record that arrives', () => {
  test('replaces, re-times and re-marks nothing that is held', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const own = await held(ann, { hash: await ann.ledger.commit(DRAFT) });
    const [theirs] = await ann.ledger.receive([
      forge(bob.identity, { ...RULE, artifact: 'rule:2' }),
    ]);
    const earlier = [
      forge(ann.identity, { ...RULE, time: 1 }),
      forge(bob.identity, { ...RULE, artifact: 'rule:2', time: 1 }),
    ];
    expect(earlier.map(({ hash }) => hash)).toEqual([own.hash, theirs.hash]);

    expect(await ann.ledger.receive(earlier)).toEqual([]);
    await ann.reopen();
    expect([await held(ann, own), await held(ann, theirs)]).toEqual([own, theirs]);
  });

  test('becomes this home’s when it is made here, with the content that it came without', async () => {
    const [ann] = await sharedPeers('Ann');
    const replayed = { ...forge(ann.identity, RULE), patch: null };
    await ann.ledger.receive([replayed]);
    await ann.ledger.commit(DRAFT);
    await ann.reopen();

    expect(ann.view.remembered).toMatchObject([{ rule: 'Bash' }]);
    expect(await held(ann, replayed)).not.toHaveProperty('synced');
  });

  test('sets none of the marks itself, and nor does a line of an import', async () => {
    const [ann] = await sharedPeers('Ann');
    const key = await stranger();
    const marks = { granted: 'owner', importedFirst: true, erased: { by: 'a'.repeat(64) } };
    const row = { ...forge(key, RULE), ...marks, imported: false, 'imported\0': null };
    const line = { ...forge(key, { ...RULE, artifact: 'rule:2' }), ...marks, synced: true };
    await ann.ledger.receive([row as unknown as Entry]);
    await importInto(ann, JSON.stringify(line));

    const marksOf = async (entry: Entry) =>
      Object.keys(await held(ann, entry))
        .filter((field) => !(field in forge(key, RULE)))
        .sort();
    expect(await marksOf(row as unknown as Entry)).toEqual([
      'imported',
      'seq',
      'synced',
      'unverified',
    ]);
    expect(await marksOf(line as Entry)).toEqual(['imported', 'seq']);
  });

  test('that was imported counts as synced once its key is admitted, and stays until then', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', isAdmitted: false });
    const chat = await bob.chat();
    const { position } = await chat.ask('say Hello');
    await importInto(ann, await exportOf(bob));
    await ann.pull(bob);

    expect((await Chat.watch(ann.room, chat.scope)).story).toEqual(chat.story);
    expect(ann.ledger.members.roleOf(await held(ann, position))).toBeUndefined();
    await ann.admit(bob);
    expect(ann.ledger.members.roleOf(await held(ann, position))).toBe('agent');
  });
});

describe('trust follows the roster', () => {
  test('from waiting to admitted to removed, in a conversation that is open', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', isAdmitted: false });
    const chat = await bob.chat();
    await chat.ask('say One');
    const history = chat.story;
    await ann.pull(bob);
    const seen = await Chat.watch(ann.room, chat.scope);
    expect(seen.story).toEqual([]);

    await ann.admit(bob);
    await expect.poll(() => seen.story).toEqual(history);

    await ann.remove(bob);
    const { position } = await chat.ask('say Two');
    await ann.pull(bob);
    expect((await held(ann, position)).unverified).toBe('removed');
    expect((await Chat.watch(ann.room, chat.scope)).story).toEqual(history);
    const backdated = forge(bob.identity, { ...RULE, time: 1 });
    const [stamped] = await ann.ledger.receive([backdated]);
    expect(ann.ledger.members.roleOf(stamped)).toBeUndefined();
  });

  test('and ends when the owner leaves, with the history kept', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await ann.chat();
    const { position } = await chat.ask('say Hello');
    await bob.pull(ann);
    await leaveSharedRoom(bob.ledger);

    expect((await Chat.watch(bob.room, chat.scope)).story).toEqual(chat.story);
    expect(bob.ledger.members.roleOf(await held(bob, position))).toBeUndefined();
  });

  test('so a page is filled from behind any number of unverified records', async () => {
    const [ann] = await sharedPeers('Ann');
    const hash = await ann.ledger.commit(DRAFT);
    const key = await stranger();
    const flood = Array.from({ length: 1100 }, (_, n) =>
      forge(key, { ...RULE, artifact: `rule:x${n}`, time: Date.now() + (n % 2 ? HOUR : -HOUR) }),
    );
    await ann.ledger.receive(flood);
    const { store } = ann.ledger;
    const verbs = [RULE.verb];

    expect(await store.query({ verbs, newestFirst: true, limit: 1 })).toMatchObject([{ hash }]);
    expect(await readAll(store, { verbs })).toMatchObject([{ hash }]);
    expect(await readEntries(store, { verbs, withUnverified: true })).toHaveLength(1101);
  });
});

describe('another machine’s clock', () => {
  test('may be hours ahead, and does not drag this one’s', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const time = Date.now() + 5 * HOUR;
    const [early] = await ann.ledger.receive([forge(bob.identity, { ...RULE, time })]);
    const plain = await held(ann, { hash: await ann.ledger.commit(DRAFT) });
    const answer = { ...DRAFT, artifact: 'rule:2', causes: [early.hash] };

    expect(early.unverified).toBeUndefined();
    expect(plain.time).toBeLessThan(time - HOUR);
    expect((await held(ann, { hash: await ann.ledger.commit(answer) })).time).toBeGreaterThan(time);
  });

  test('that is years ahead is reported, tops no view, and is not followed as a cause', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const forged = forge(bob.identity, { ...RULE, time: Date.now() + 100_000 * HOUR });
    await ann.ledger.receive([forged]);
    const hash = await ann.ledger.commit({ ...DRAFT, causes: [forged.hash] });

    expect((await held(ann, { hash })).time).toBeLessThan(Date.now() + HOUR);
    expect((await readTimeline(ann.room)).at(-1).hash).toBe(hash);
    await expect.poll(() => ann.view.unverified?.findings).toMatchObject([{ doubt: 'future' }]);
  });
});

describe('an export of a shared room', () => {
  test('has no marks, and can be imported whatever has been forged', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    await chat.ask('say Hello');
    await exchange(ann, bob);
    const intrusion = { verb: 'turn.said', artifact: 'text:1/1', channel: chat.scope };
    const unverified = forge(await stranger(), { ...intrusion, patch: { offset: 0, text: 'x' } });
    const forged = [
      unverified,
      forge(bob.identity, { ...RULE, time: 1e15 }),
      forge(bob.identity, { ...RULE, causes: ['b'.repeat(64)] }),
      forge(bob.identity, { ...RULE, causes: [unverified.hash], time: Date.now() + 1000 }),
      { ...forge(bob.identity, { ...RULE, artifact: 'rule:2' }), patch: null },
    ];
    const before = await exportOf(ann);
    await ann.ledger.receive(forged);

    expect(await exportOf(ann)).toBe(before);
    expect(before).not.toMatch(/"(synced|imported|granted|unverified|seq)"/);
    const fresh = await Peer.open('Cy');
    await importInto(fresh, before);
    expect((await Chat.watch(fresh.room, chat.scope)).story).toEqual(chat.story);
  });
});

describe('erasing', () => {
  test('reaches unverified records, and nothing that they pose as part of', async () => {
    const [ann] = await sharedPeers('Ann');
    const chat = await ann.chat();
    await chat.ask('say Hello');
    const key = await stranger();
    const reply = chat.rows.find(({ id }) => id.startsWith('text:'));
    const saying = (text: string) =>
      forge(key, {
        verb: 'turn.said',
        artifact: reply.id,
        channel: chat.scope,
        patch: { offset: 5, text },
      });
    const forged = [saying('hunter2-secret'), saying('abuse')];
    await ann.ledger.receive(forged);

    for (const target of [{ text: 'hunter2-secret' }, { hash: forged[1].hash }]) {
      await ann.room.run({ type: 'erase', target, place: 'panel' });
    }
    const left = await ann.ledger.store.get(forged.map(({ hash }) => hash));
    expect(left.map(({ patch }) => patch)).toEqual([null, null]);
    expect((await Chat.watch(ann.room, chat.scope)).rows).toContainEqual(reply);
  });
});
