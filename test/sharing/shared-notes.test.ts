import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { notesOf } from '../../src/ledger/knowledge/fold';
import type { Note } from '../../src/ledger/knowledge/note';
import type { Member } from '../../src/ledger/members/roster';
import type { Entry, Role } from '../../src/ledger/record';
import {
  agentNotes,
  flagged,
  invalidate,
  notesIn,
  ownerNotes,
  standings,
  toldWithNext,
} from '../support/knowledge';
import { exchange, forge, sharedPeers, shuffled, stranger } from '../support/peers';
import { Site } from '../support/room';

const withTools = (name: string, more = {}) => ({ name, site: new Site('--tools'), ...more });

/** All of a note but who it is to the reader. */
function alike(notes: Note[]): string {
  return JSON.stringify(notes, (key, value) => (key === 'member' ? undefined : value));
}

describe('a member’s note', () => {
  it('reaches our agents with its origin, never as the owner’s, and goes stale across machines', async () => {
    const [ann, bob] = await sharedPeers('Ann', withTools('Bob'));
    const source = await ownerNotes(ann.room, 'The limit is 8.');
    await bob.pull(ann);
    const chat = await bob.chat();

    expect(await toldWithNext(bob.site, chat)).toEqual([
      {
        id: source,
        standing: 'live',
        author: 'Ann',
        role: 'member',
        origin: 'the machine of Ann',
        body: 'The limit is 8.',
      },
    ]);
    await agentNotes(chat, 'Menus nest 8 deep.', { derivedFrom: [source] });
    await expect(invalidate(bob.room, source)).rejects.toThrow(
      'comes from Ann, whose role "owner" outranks yours',
    );
    await invalidate(ann.room, source);
    await exchange(ann, bob);

    for (const { room } of [ann, bob]) {
      expect(Object.values(await standings(room))).toEqual(['stale', 'stale']);
    }
    await expect.poll(() => flagged(chat)).toEqual([true, true]);
    expect(chat.endings[0].staleFlags[0].by.member).toBe('Ann');
    expect((await toldWithNext(bob.site, chat))[0].invalidation).toMatchObject({
      by: 'Ann',
      role: 'member',
    });
  });

  it('wins or loses its key alike everywhere, and the losing agent is told', async () => {
    const peers = await sharedPeers(withTools('Ann'), withTools('Bob'));
    const [ann, bob] = peers;
    const chats = await Promise.all(peers.map((peer) => peer.chat()));
    const loser = await agentNotes(chats[0], 'npm test', { key: 'test' });
    const winner = await agentNotes(chats[1], 'make test', { key: 'test' });
    await ownerNotes(ann.room, 'Tabs', { key: 'indent' });
    await ownerNotes(bob.room, 'Spaces', { key: 'indent' });

    await exchange(...peers);

    expect(await standings(bob.room)).toEqual({
      'npm test': 'overridden',
      'make test': 'live',
      Tabs: 'live',
      Spaces: 'overridden',
    });
    expect(alike(await notesIn(ann.room))).toBe(alike(await notesIn(bob.room)));
    expect(await toldWithNext(ann.site, chats[0])).toContainEqual(
      expect.objectContaining({ id: loser, standing: 'overridden', givesWayTo: winner }),
    );
  });

  it('counts only while its home is admitted, and the agent learns when that ends', async () => {
    const [ann, bob] = await sharedPeers(withTools('Ann'), { name: 'Bob', isAdmitted: false });
    const early = await ownerNotes(bob.room, 'Early');
    await ann.pull(bob);
    expect(await notesIn(ann.room)).toEqual([]);

    await ann.admit(bob);
    const late = 'note:0000000a';
    const patch = { body: 'Late', derivedFrom: [] };
    const append = { verb: 'knowledge.append', artifact: late, patch };
    await ann.ledger.receive([
      forge(bob.identity, { ...append, time: Date.now() + 3_600_000 }),
      forge(bob.identity, {
        ...append,
        artifact: 'note:0000000b',
        patch: { ...patch, body: 'x'.repeat(2001) },
      }),
    ]);
    const chat = await ann.chat();
    expect((await toldWithNext(ann.site, chat)).map(({ id }) => id)).toEqual([early, late]);

    await ann.remove(bob);
    expect(await standings(ann.room)).toEqual({ Early: 'imported' });
    expect(await toldWithNext(ann.site, chat)).toEqual(
      [early, late].map((id) => ({ id, standing: 'withdrawn' })),
    );
    expect(await toldWithNext(ann.site, chat)).toEqual([]);
  });

  it('stands the same in three rooms that get the records in different orders', async () => {
    const peers = await sharedPeers(
      withTools('Ann'),
      withTools('Bob'),
      withTools('Cat', { role: 'agent' }),
    );
    const [ann, bob, cat] = peers;
    const source = await ownerNotes(cat.room, 'Source', { key: 'a' });
    await exchange(...peers);
    for (const peer of peers) {
      const chat = await peer.chat();
      await agentNotes(chat, `Of ${peer.name}`, { key: 'b' });
      await ownerNotes(peer.room, `Derived by ${peer.name}`, { derivedFrom: [source] });
      await agentNotes(chat, `Rewound by ${peer.name}`, { key: 'b' });
      const point = { before: chat.endings.at(-1).turn };
      await peer.room.run({ type: 'rewind', scope: chat.scope, what: 'conversation', point });
    }
    await invalidate(bob.room, source);
    const all = (await Promise.all(peers.map((peer) => peer.entries()))).flat();

    await Promise.all(peers.map((peer, seed) => peer.receiveShuffled(all, seed, 9)));

    const [first, ...others] = await Promise.all(peers.map(({ room }) => notesIn(room)));
    expect(others.map(alike)).toEqual([alike(first), alike(first)]);
    expect(first.filter(({ standing }) => standing === 'live').map(({ body }) => body)).toEqual([
      'Of Cat',
    ]);
    await ann.reopen();
    expect(await notesIn(ann.room)).toEqual(first);
  });
});

describe('the fold of three homes’ notes', () => {
  const role = fc.constantFrom<Role>('owner', 'human', 'agent');
  const deed = fc.record({
    home: fc.nat(2),
    isOwner: fc.boolean(),
    invalidates: fc.boolean(),
    key: fc.constantFrom(undefined, 'a', 'b'),
    causes: fc.array(fc.nat(), { maxLength: 2 }),
    derives: fc.boolean(),
  });

  it('is the same for each of them, in any order, with one home’s notes in force under a key', async () => {
    const keys = await Promise.all([stranger(), stranger(), stranger()]);
    const property = fc.property(
      fc.array(deed, { maxLength: 14 }),
      role,
      role,
      fc.nat(),
      (deeds, second, third, seed) => {
        const roles: Role[] = ['owner', second, third];
        const members = new Map<string, Member>(
          keys.map(({ home }, index) => [
            home,
            { home, name: `M${index}`, role: roles[index], canTalk: false },
          ]),
        );
        const pin = { room: 'r', founder: keys[0].home, founding: 'f' };
        const roster = { ...pin, members, removed: new Map(), waiting: new Map() };
        const entries: Entry[] = [];
        for (const [
          time,
          { home, isOwner, invalidates, key, causes, derives },
        ] of deeds.entries()) {
          const notes = entries.filter(({ verb }) => verb === 'knowledge.append');
          const earlier = causes.flatMap((index) => notes[index % notes.length] ?? []);
          const by = {
            time,
            causes: earlier.map(({ hash }) => hash),
            ...(!isOwner && { name: 'ada', role: 'agent' }),
          };
          const id = `note:${String(time).padStart(8, '0')}`;
          const derivedFrom = derives
            ? earlier.map(({ target }) => target.artifact.split('/')[0])
            : [];
          const record =
            invalidates && earlier[0]
              ? {
                  verb: 'knowledge.invalidate',
                  artifact: earlier[0].target.artifact,
                  patch: { reason: 'No.' },
                }
              : {
                  verb: 'knowledge.append',
                  artifact: key ? `${id}/${key}` : id,
                  patch: { body: id, key, derivedFrom },
                };
          entries.push(forge(keys[home], { ...by, ...record }));
        }

        const [first, ...others] = keys.map(({ home }, index) => {
          const held = entries.map((entry): Entry =>
            entry.actor.endsWith(home) ? entry : { ...entry, imported: true, synced: true },
          );
          return notesOf(shuffled(held, seed + index), home, { home, roster, hasLeft: false });
        });

        expect(others.map(alike)).toEqual([alike(first), alike(first)]);
        for (const key of ['a', 'b']) {
          const inForce = first.filter(
            (note) => note.key === key && ['live', 'conflict'].includes(note.standing),
          );
          expect(new Set(inForce.map(({ author }) => author.home)).size).toBeLessThanOrEqual(1);
        }
      },
    );
    fc.assert(property, { numRuns: 200 });
  });
});
