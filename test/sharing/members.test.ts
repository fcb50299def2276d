import { describe, expect, test } from 'vitest';
import { memberArtifact, ROSTER_VERBS } from '../../src/ledger/members/patches';
import { rosterOf } from '../../src/ledger/members/roster';
import { understand } from '../../src/ledger/record';
import {
  foundSharedRoom,
  joinSharedRoom,
  leaveSharedRoom,
  pinOf,
  recordFounding,
} from '../../src/room/members/joining';
import { exchange, forge, Peer, SHARED_ROOM, sharedPeers, shuffled } from '../support/peers';
import { readTimeline } from '../support/timeline';

const OWNER_GRANT = { name: 'Boss', role: 'owner', canTalk: true };

describe('the roster', () => {
  test('has a newcomer wait until the founder admits its key', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', isAdmitted: false });
    expect(ann.view.members.waiting).toEqual([{ home: bob.home, name: 'Bob' }]);
    expect(bob.view.members.me).toEqual({ home: bob.home, name: 'Bob', standing: 'waiting' });

    const spaced = bob.home.toUpperCase().replaceAll(/.{4}/g, '$& ');
    await ann.room.run({ type: 'admitMember', home: spaced });
    await ann.room.run({ type: 'admitMember', home: bob.home, canTalk: true });
    await bob.pull(ann);
    await bob.reopen();

    expect(bob.view.members).toMatchObject({ me: { standing: 'member' }, waiting: [] });
    expect(bob.view.members.members).toEqual([
      { home: ann.home, name: 'Ann', role: 'owner', canTalk: true },
      { home: bob.home, name: 'Bob', role: 'human', canTalk: true },
    ]);
  });

  test('says what is wrong with a command, and records nothing', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const admit = (home: string, more = {}) => ann.room.run({ type: 'admitMember', home, ...more });
    const before = await ann.entries();
    const unknown = 'a'.repeat(32);

    await expect(admit(bob.home.slice(0, 12))).rejects.toThrow('not a whole fingerprint');
    await expect(admit(unknown)).rejects.toThrow('give it a name');
    await expect(admit(unknown, { name: ' ' })).rejects.toThrow('needs a name');
    await expect(admit(unknown, { name: 'x'.repeat(61) })).rejects.toThrow('at most 60');
    await expect(admit(unknown, { name: 'ann' })).rejects.toThrow('already called');
    await expect(admit(ann.home, { role: 'agent' })).rejects.toThrow('always an owner');
    await expect(ann.remove(ann)).rejects.toThrow('cannot be removed');
    await expect(ann.room.run({ type: 'removeMember', home: unknown })).rejects.toThrow(
      'no member',
    );
    await expect(bob.admit(bob, { role: 'owner' })).rejects.toThrow('Only the founder');
    await expect(bob.remove(ann)).rejects.toThrow('Only the founder');
    await expect((await Peer.open('Cy')).admit(bob)).rejects.toThrow('not shared');
    await admit(bob.home);

    expect(await ann.entries()).toEqual(before);
  });

  test('is one answer in any order, whatever others sign or replay', async () => {
    const [ann, bob, cy] = await sharedPeers('Ann', { name: 'Bob', role: 'owner' }, 'Cy');
    await ann.remove(bob);
    await ann.admit(bob);
    await ann.remove(cy);
    const elsewhere = { ...ann.pin, founding: 'f'.repeat(64) };
    const admission = { verb: 'member.admitted', patch: OWNER_GRANT, time: Date.now() + 1000 };
    const forged = [
      forge(bob.identity, { ...admission, artifact: memberArtifact(ann.pin, bob.home) }),
      forge(ann.identity, { ...admission, artifact: memberArtifact(elsewhere, cy.home) }),
      forge(cy.identity, {
        verb: 'member.announced',
        artifact: memberArtifact(ann.pin, ann.home),
        patch: { name: 'Mallory' },
      }),
    ];
    const { roster } = ann.ledger.members;
    const entries = [...(await ann.entries()), ...forged];

    expect([...roster.members.values()].map(({ name, role }) => `${name} ${role}`)).toEqual([
      'Ann owner',
      'Bob human',
    ]);
    for (let seed = 0; seed < 50; seed++) {
      expect(rosterOf(ann.pin, shuffled(entries, seed))).toEqual(roster);
    }
    await cy.receiveShuffled(entries, 1, 2);
    expect(cy.ledger.members.roster).toEqual(roster);
    expect(cy.view.members.me.standing).toBe('removed');
    const marked = await ann.ledger.receive(forged);
    expect(marked.map(({ unverified }) => unverified)).toEqual(['roster', 'elsewhere', 'roster']);
  });

  test('makes no former member of a key that was turned away', async () => {
    const [ann, eve] = await sharedPeers('Ann', { name: 'Eve', isAdmitted: false });
    const { scope } = await eve.chat();
    await ann.pull(eve);
    await ann.remove(eve);
    await ann.reopen();

    expect(await ann.ledger.store.query({ channel: scope, limit: 1 })).toEqual([]);
    expect(ann.view.formerPeers).toEqual([]);
    expect((await readTimeline(ann.room)).map(({ name }) => name).join()).not.toContain('Eve');
    expect((await ann.room.run({ type: 'listUnverified' })).report.findings).toMatchObject([
      { home: eve.home, isSuspicious: false, sentence: expect.stringContaining('was turned away') },
    ]);

    expect(await ann.room.run({ type: 'admitMember', home: eve.home })).toMatchObject({
      name: 'Eve',
    });
    expect(await ann.ledger.store.query({ channel: scope, limit: 1 })).toHaveLength(1);
  });

  test('keeps a removal whose patch the database has taken away', async () => {
    const [ann, bob, cy] = await sharedPeers('Ann', 'Bob', 'Cy');
    await ann.remove(cy);
    const entries = (await ann.entries()).filter(({ verb }) => ROSTER_VERBS.includes(verb));
    await bob.ledger.receive(entries.map((entry) => ({ ...entry, patch: null })));

    expect([...bob.ledger.members.roster.removed.keys()]).toEqual([cy.home]);
  });

  test('caps each role by its grant, this home’s own too', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const { scope } = await bob.chat();
    await exchange(ann, bob);
    const opening = async ({ ledger }: Peer) =>
      (await ledger.store.query({ channel: scope, verbs: ['scope.opened'], limit: 1 }))[0];
    const roleAt = async (peer: Peer) => peer.ledger.members.roleOf(await opening(peer));

    expect((await opening(ann)).role).toBe('owner');
    expect(understand(await opening(ann)).role).toBe('human');
    expect([await roleAt(ann), await roleAt(bob)]).toEqual(['human', 'human']);

    await ann.remove(bob);
    await exchange(ann, bob);
    expect([await roleAt(ann), await roleAt(bob)]).toEqual([undefined, undefined]);
    expect(understand(await opening(ann))).toBeDefined();
  });
});

describe('joining', () => {
  test('pins one shared room until the owner leaves it', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const rival = await Peer.open('Cy');
    const pin = await foundSharedRoom(rival.ledger, SHARED_ROOM, 'Cy');
    const before = await bob.entries();

    await bob.join(ann);
    await expect(bob.join(rival)).rejects.toThrow('another room of that name. Leave that one');
    await expect(foundSharedRoom(bob.ledger, 'mine', 'Bob')).rejects.toThrow('cannot join "mine"');
    expect(await bob.entries()).toEqual(before);

    await leaveSharedRoom(bob.ledger);
    expect(bob.view.members).toBeUndefined();
    await joinSharedRoom(bob.ledger, pin, 'Bob');
    expect(bob.view.members.founder).toBe(rival.home);
  });

  test('is not moved by a pin that arrives, even under this home’s key', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const patch = { ...ann.pin, founder: bob.home };
    const pin = { verb: 'sharing.joined', artifact: 'sharing', patch, time: Date.now() + 1000 };
    await ann.ledger.receive([forge(bob.identity, pin), forge(ann.identity, pin)]);
    await ann.reopen();

    expect(ann.pin.founder).toBe(ann.home);
  });

  test('takes a pin only from a sound founding record', async () => {
    const ann = await Peer.open('Ann');
    const entry = await recordFounding(ann.ledger, 'lab');

    expect(pinOf(entry)).toEqual({ room: 'lab', founder: ann.home, founding: entry.hash });
    expect(pinOf({ ...entry, patch: { room: 'other' } })).toBeUndefined();
    expect(ann.view.members).toBeUndefined();
  });
});
