import { describe, expect, it } from 'vitest';
import { erasureArtifactOf } from '../../src/ledger/erasure';
import { understand, type Entry } from '../../src/ledger/record';
import type { Target } from '../../src/room/erasure/commands';
import { consequencesOf } from '../../src/room/erasure/wording';
import { faultsOf, filesHolding, SECRET } from '../support/erasure';
import { exchange, forge, sharedPeers, type Peer } from '../support/peers';
import { until, type Chat } from '../support/room';
import { arm, TAIL } from '../support/watches';

const MESSAGE = `The key is ${SECRET}, please deploy`;

function erase({ room }: Peer, target: Target = { text: SECRET }) {
  return room.run({ type: 'erase', target, place: 'panel' });
}

async function recordOf(peer: Peer, verb: string): Promise<Entry> {
  return (await peer.entries()).find((entry) => entry.verb === verb);
}

/** As folds read it. */
async function patchAt({ ledger }: Peer, { hash }: Entry): Promise<unknown> {
  return understand((await ledger.store.get([hash]))[0])?.patch;
}

function erasureBy({ identity }: Peer, entry: Entry, remains?: unknown): Entry {
  const patch = { verb: entry.verb, ...(remains !== undefined && { remains }) };
  const [artifact, time] = [erasureArtifactOf(entry), Math.max(Date.now(), entry.time + 1)];
  return forge(identity, { verb: 'record.erased', artifact, patch, time, causes: [entry.hash] });
}

async function expectGone(...peers: Peer[]): Promise<void> {
  for (const { site, ledger } of peers) {
    await expect.poll(() => filesHolding(site.home)).toEqual([]);
    await ledger.erasures.finish();
    expect(await faultsOf(site)).toEqual([]);
    expect(site.warnings).toEqual([]);
  }
}

async function remember(chat: Chat, rule: string): Promise<void> {
  const turn = await chat.send('run node --eval 1');
  const [approval, remember] = [await chat.request(), { rules: [rule], for: 'room' as const }];
  await chat.room.run({ type: 'settle', approval, decision: 'allow', place: 'panel', remember });
  await chat.ending(turn);
}

describe('an author’s erasure', () => {
  it('leaves the same words everywhere, in any order of arrival', async () => {
    const [ann, bob, cy] = await sharedPeers('Ann', 'Bob', 'Cy');
    await (await bob.chat()).ask(MESSAGE);
    const before = await bob.entries();
    await ann.pull(bob);
    await erase(bob);
    await erase(bob, { text: 'please' });

    await ann.pull(bob);
    await cy.receiveShuffled([...before, ...(await bob.entries())], 3);

    await expectGone(ann, bob, cy);
    const message = await recordOf(bob, 'channel.message');
    for (const peer of [ann, bob, cy]) {
      await expect
        .poll(() => patchAt(peer, message))
        .toMatchObject({ text: 'The key is [erased], [erased] deploy' });
    }
  });

  it('binds only once the author is admitted', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', isAdmitted: false });
    await (await bob.chat()).ask(MESSAGE);
    await ann.pull(bob);
    await erase(bob);
    await ann.pull(bob);
    await ann.ledger.erasures.finish();
    expect(filesHolding(ann.site.home)).not.toEqual([]);

    await ann.admit(bob);

    await expectGone(ann);
  });

  it('cannot change what its record means, or make it vanish', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    await (await bob.chat()).ask('say Hello');
    await ann.pull(bob);
    const [end, message] = [
      await recordOf(bob, 'turn.replied'),
      await recordOf(bob, 'channel.message'),
    ];
    const moved = { ...(message.patch as object), place: 'discord', text: 'Other words' };

    await ann.ledger.receive([erasureBy(bob, end), erasureBy(bob, message, moved)]);
    await ann.ledger.erasures.finish();

    expect(await patchAt(ann, end)).toEqual(end.patch);
    expect(await patchAt(ann, message)).toEqual({ ...(message.patch as object), text: '[erased]' });
  });
});

describe('an owner’s erasure of a member’s record', () => {
  it('takes all its words everywhere, and the member’s agent starts afresh', async () => {
    const [ann, bob, cy] = await sharedPeers('Ann', 'Bob', 'Cy');
    const chat = await bob.chat();
    await chat.ask(MESSAGE);
    const { sessionId } = bob.site.prompts[0];
    await exchange(ann, bob, cy);
    const preview = await ann.room.run({ type: 'previewErasure', target: { text: SECRET } });
    expect(consequencesOf(preview).join(' ')).toMatch(/shared database.*All the words.*vacuums/);

    await erase(ann);
    await Promise.all([bob.pull(ann), cy.pull(ann)]);

    await expectGone(ann, bob, cy);
    await exchange(ann, bob, cy);
    const message = await recordOf(bob, 'channel.message');
    for (const peer of [ann, bob, cy]) {
      await expect.poll(() => patchAt(peer, message)).toMatchObject({ text: '[erased]' });
    }
    await chat.ask('Go on');
    expect(bob.site.prompts.at(-1).sessionId).not.toBe(sessionId);
    expect(JSON.stringify(bob.site.prompts.at(-1))).not.toContain('sk-live');
    await expectGone(ann, bob, cy);
  });

  it('revokes a rule and cancels a watch, whatever remains it offers', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    await remember(chat, `Bash(deploy ${SECRET})`);
    await arm(bob.site, chat, { command: `${TAIL} # ${SECRET}` });
    const [rule, watch] = [
      await recordOf(bob, 'rule.remembered'),
      await recordOf(bob, 'watch.armed'),
    ];

    await bob.ledger.receive([
      erasureBy(ann, rule, { rule: 'Bash(*)' }),
      erasureBy(ann, watch, { ...(watch.patch as object), command: 'touch forged' }),
    ]);

    await until(() => chat.view.remembered.length === 0 && chat.view.watches.length === 0);
    await expect.poll(() => patchAt(bob, rule)).toEqual({ rule: '[erased]' });
    await expect.poll(() => patchAt(bob, watch)).toMatchObject({ command: '[erased]' });
    await bob.reopen();
    expect(bob.view).toMatchObject({ remembered: [], watches: [] });
  });

  it('ends a running turn without saying that this owner stopped it', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    const turn = await chat.send(`run node --eval 1 ${SECRET}`);
    await chat.request();
    await ann.pull(bob);
    await erase(ann);

    await bob.pull(ann);

    expect(await chat.ending(turn)).toMatchObject({ outcome: 'stopped' });
    await expectGone(bob);
    expect(await recordOf(bob, 'turn.stopped')).toBeUndefined();
    expect(await recordOf(bob, 'tool.approved')).toBeUndefined();
  });

  it('is carried out on opening, if the room closed first', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    await (await bob.chat()).ask(MESSAGE);
    await ann.pull(bob);
    await erase(ann);
    const marked = (await ann.entries()).map(
      (entry) => ({ ...entry, imported: true, synced: true }) as const,
    );
    await bob.ledger.store.append(marked);

    await bob.reopen();

    await expectGone(bob);
  });
});

describe('an erasure that does not bind', () => {
  it('leaves another member’s record, and structure even if an owner asks', async () => {
    const [ann, bob, cy] = await sharedPeers('Ann', 'Bob', 'Cy');
    await (await bob.chat()).ask(MESSAGE);
    await exchange(ann, bob, cy);
    const targets = await Promise.all(
      ['turn.replied', 'agent.identity', 'member.admitted'].map((verb) => recordOf(bob, verb)),
    );
    const message = await recordOf(bob, 'channel.message');
    const preview = await cy.room.run({ type: 'previewErasure', target: { text: SECRET } });
    expect(consequencesOf(preview).join(' ')).toContain('on this machine only');
    await erase(cy);
    await expectGone(cy);

    await bob.ledger.receive(targets.map((entry) => erasureBy(ann, entry)));
    await exchange(ann, bob, cy);

    for (const peer of [ann, bob]) {
      await peer.ledger.erasures.finish();
      expect(peer.ledger.erasures.shared).toEqual([]);
      for (const entry of [message, ...targets].filter(({ key }) => key !== ann.identity.key)) {
        expect(await patchAt(peer, entry)).toEqual(entry.patch);
      }
      expect(peer.ledger.members.roster.members.size).toBe(3);
    }
    expect([bob.ledger.erasures.owed, cy.ledger.erasures.shared]).toEqual([[], []]);
  });

  it('gives no remains to a record that was made here, even under this home’s key', async () => {
    const [, bob] = await sharedPeers('Ann', 'Bob');
    await remember(await bob.chat(), 'Bash(deploy)');
    const rule = await recordOf(bob, 'rule.remembered');

    await bob.ledger.receive([erasureBy(bob, rule, { rule: 'Bash(*)' })]);

    await expect.poll(() => patchAt(bob, rule)).toEqual({ rule: '[erased]' });
    await expect.poll(() => bob.view.remembered).toEqual([]);
  });
});
