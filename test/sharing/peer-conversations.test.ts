import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Command } from '../../src/room/commands';
import { ownCopyOf } from '../../src/room/peers/own-copy';
import { forge, sharedPeers, type Peer } from '../support/peers';
import { Chat, Site, until } from '../support/room';
import { answerOf } from '../support/knowledge';
import { follow, seenBy } from './peer-views';

/** A reply in three segments, which a test can deliver one at a time. */
function replyOf({ identity }: Peer, channel: string) {
  const segments = ['One ', 'two ', 'three'];
  return segments.map((text, index) => {
    const patch = { offset: segments.slice(0, index).join('').length, text };
    const time = Date.now() + index;
    return forge(identity, { verb: 'turn.said', artifact: 'text:0a/1', channel, patch, time });
  });
}

describe('a member’s conversation', () => {
  it('is listed under that member, live, and in none of our own lists', async () => {
    const [ann, bob] = await sharedPeers({ name: 'Ann', site: new Site('--tools') }, 'Bob');
    const chat = await bob.chat();
    const turn = await chat.send('write a.txt a', 'until go');
    const request = await chat.request();
    await chat.send('say Later.');
    const seen = await follow(ann, bob, chat);

    await expect
      .poll(() => seenBy(ann, chat))
      .toMatchObject({
        title: 'write a.txt a until go',
        activity: 'waiting',
        waitsFor: 'approval',
        queue: [{ text: 'say Later.' }],
      });
    expect(ann.view).toMatchObject({ agents: [], formerAgents: [], approvals: [], knots: [] });
    expect(ann.view.peers.map(({ name }) => name)).toEqual(['Bob']);
    expect(seen.tools).toMatchObject([{ status: 'waiting' }]);

    // Bob is only a human in the room, but the owner of his machine.
    await chat.settle(request, 'allow');
    await until(() => chat.tools[0].status === 'completed');
    await ann.pull(bob);
    await expect.poll(() => seenBy(ann, chat).activity).toBe('working');
    await expect.poll(() => seen.tools[0].approval.settlement?.outcome).toBe('allowed');

    writeFileSync(bob.site.file('go'), '');
    await chat.ending(turn);
    await until(() => chat.endings.length === 2);
    await ann.pull(bob);
    await expect.poll(() => seenBy(ann, chat)).toMatchObject({ activity: 'idle', queue: [] });
    await expect.poll(() => seen.story).toEqual(chat.story);

    const [theirs] = ann.view.peers[0].agents;
    const colleagues = await answerOf(await ann.chat(), 'list-agents');
    expect(JSON.stringify(colleagues)).not.toContain(theirs.id);
  });

  it('can be read, searched and exported, and refuses all else', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    const { turn } = await chat.ask('say Marmalade.');
    await chat.send('write a.txt a');
    const approval = await chat.request();
    await follow(ann, bob, chat);
    await until(() => seenBy(ann, chat).waitsFor);
    const { scope } = chat;
    const agent = bob.view.agents[0].id;
    const details = { name: 'Mine', type: 'scripted' };
    const before = await ann.ledger.store.count();

    const commands: Command[] = [
      { type: 'start', scope },
      { type: 'stop', scope, place: 'panel' },
      { type: 'sendAgain', scope, turn, place: 'panel' },
      { type: 'runShell', scope, command: 'echo a' },
      { type: 'rename', scope, title: 'Mine' },
      { type: 'archive', scope, isArchived: true },
      { type: 'rewind', scope, what: 'conversation', point: { before: turn } },
      { type: 'handOver', scope, agentType: 'scripted' },
      { type: 'keepChanges', subject: { scope } },
      { type: 'settle', approval, decision: 'allow', place: 'panel' },
      { type: 'newConversation', agent },
      { type: 'startAgent', agent },
      { type: 'restoreAgent', agent },
      { type: 'removeAgent', agent },
      { type: 'editAgent', agent, details },
      { type: 'addAgent', details, forkOf: agent },
    ];
    for (const command of commands) {
      await expect(ann.room.run(command), command.type).rejects.toThrow(/only Bob can/i);
    }

    expect(await ann.ledger.store.count()).toBe(before);
    const { hits } = await ann.room.run({ type: 'search', text: 'marmalade', limit: 5 });
    expect(hits.map((hit) => hit.scope)).toEqual([scope, scope]);
    const { markdown } = await ann.room.run({ type: 'exportMarkdown', scope });
    expect(markdown).toContain('## Bob, ');
    expect(markdown).not.toContain('## You');
  });

  it('follows the roster', async () => {
    const [ann, bob] = await sharedPeers('Ann', { name: 'Bob', isAdmitted: false });
    const chat = await bob.chat();
    await chat.send('write a.txt a');
    await chat.request();
    await ann.pull(bob);
    const seen = await Chat.watch(ann.room, chat.scope);
    expect([ann.view.peers, seen.rows]).toEqual([[], []]);
    await expect.poll(() => bob.view.peers[0]?.whyReadOnly).toBe('Ann has not admitted you yet.');

    await ann.admit(bob);
    await expect.poll(() => seenBy(ann, chat)?.activity).toBe('waiting');
    await expect.poll(() => seen.tools[0]?.status).toBe('waiting');

    await ann.remove(bob);
    await expect
      .poll(() => ann.view)
      .toMatchObject({
        peers: [],
        formerPeers: [{ name: 'Bob', whyReadOnly: expect.stringContaining('removed') }],
      });
    expect(seenBy(ann, chat).activity).toBe('idle');
    await expect.poll(() => seen.tools[0].status).toBe('abandoned');
  });

  it('is no import of ours once it is known as a member’s', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    await ann.ledger.admit(await bob.entries());
    await until(() => ann.view.formerAgents.length === 1);

    await follow(ann, bob, chat);

    await expect.poll(() => ann.view.formerAgents).toEqual([]);
  });

  it('streams a reply segment by segment, and puts a late one in its place', async () => {
    const [ann, bob, cat] = await sharedPeers('Ann', 'Bob', 'Cat');
    const chat = await bob.chat();
    const [inOrder, outOfOrder] = [await follow(ann, bob, chat), await follow(cat, bob, chat)];
    const [one, two, three] = replyOf(bob, chat.scope);
    const deliver = async (peer: Peer, seen: Chat, segment: typeof one, text: string) => {
      await peer.ledger.receive([segment]);
      await expect.poll(() => seen.story).toEqual([`reply: ${text}`]);
    };

    await deliver(ann, inOrder, one, 'One ');
    await deliver(ann, inOrder, two, 'One two ');
    await deliver(cat, outOfOrder, one, 'One ');
    await deliver(cat, outOfOrder, three, 'One three');
    await deliver(cat, outOfOrder, two, 'One two three');

    expect(inOrder.changes.map(({ type }) => type)).toEqual(['reset', 'row', 'text']);
  });

  it.for([1, 2, 3])('ends the same in any order of delivery (%i)', async (seed) => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    const first = await chat.send('say One.', 'write a.txt a', 'plan A,B', 'stream 3');
    await chat.settle(await chat.request(), 'allow');
    await chat.ending(first);
    const { turn } = await chat.ask('say Two.');
    const { scope } = chat;
    await bob.room.run({ type: 'rewind', scope, what: 'conversation', point: { before: turn } });
    await chat.send('run touch b.txt');
    await chat.request();
    await bob.room.run({ type: 'rename', scope, title: 'Named' });
    const live = await Chat.watch(ann.room, scope);

    await ann.receiveShuffled(await bob.entries(), seed, 2);

    await expect.poll(() => live.rows).toEqual((await Chat.watch(ann.room, scope)).rows);
    expect(live.story).toEqual(chat.story);
    await expect
      .poll(() => seenBy(ann, chat))
      .toMatchObject({ title: 'Named', waitsFor: 'approval' });
    const { peers } = ann.view;
    await ann.reopen();
    expect(ann.view.peers).toEqual(peers);
  });

  it('catches up on finished turns without publishing a view', async () => {
    const [ann, bob] = await sharedPeers('Ann', 'Bob');
    const chat = await bob.chat();
    await follow(ann, bob, chat);
    // The first view of the offers would otherwise be published at any moment.
    await ann.room.run({ type: 'listOffers' });
    const told = (verb: string, artifact: string, patch: object) =>
      forge(bob.identity, { verb, artifact, patch, channel: chat.scope });
    const titles = [];
    ann.room.watchRoom(() => titles.push(seenBy(ann, chat).title));

    for (let batch = 0; batch < 10; batch++) {
      const turns = Array.from({ length: 20 }, (_, index) => `turn:${batch}x${index}`);
      await ann.ledger.receive(
        turns.flatMap((turn) => [
          told('channel.message', turn, { text: turn }),
          told('turn.prompted', turn, {}),
          told('turn.replied', turn, { stopReason: 'end_turn' }),
        ]),
      );
    }
    await ann.ledger.receive([told('scope.titled', `scope:${chat.scope}`, { title: 'Done' })]);

    await until(() => titles.includes('Done'));
    // The first is the watch's own, and the conversation's arrival may be announced after it.
    expect(titles.length).toBeLessThanOrEqual(3);
  });
});

describe('a link in a member’s conversation', () => {
  it('leads to this folder’s copy of the file, and never outside', async () => {
    const { root, folder } = new Site();
    const inside = path.join(folder, 'src', 'a.ts');
    const outside = path.join(root, 'notes', 'private.txt');
    for (const file of [inside, outside]) {
      mkdirSync(path.dirname(file));
      writeFileSync(file, '');
    }
    symlinkSync(path.dirname(outside), path.join(folder, 'link'), 'junction');

    for (const name of ['src/a.ts', '/home/bob/work/src/a.ts', 'C:\\work\\src\\a.ts']) {
      expect(await ownCopyOf(name, folder)).toBe(inside);
    }
    for (const name of [outside, '../notes/private.txt', 'link/private.txt', '~/x', '..', '']) {
      expect(await ownCopyOf(name, folder)).toBeUndefined();
    }
  });
});
