import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Identity } from '../../src/ledger/identity';
import { isSealedBy } from '../../src/ledger/members/roots';
import { turnIdOf } from '../../src/room/ids';
import { filesHolding, SECRET } from '../support/erasure';
import { answer, PEER, SAM, sendAsGuest, trustingSite } from '../support/guests';
import { rewind } from '../support/rewind';
import { Chat, until } from '../support/room';
import { Member, teamOf } from '../support/team';

const source = { channelId: '10', messageId: '11', userId: '2' };

describe('a message from elsewhere', () => {
  it('is recorded once: at once, after a rewind, an erasure and a restart', async () => {
    const site = trustingSite();
    let chat = await site.chat();
    const send = () => sendAsGuest(chat, `say ${SECRET}`, { source });
    const { home } = await Identity.load(site.home);
    const turn = turnIdOf(home, chat.scope, source);

    expect(await Promise.all([send(), send()])).toEqual([turn, turn]);
    await chat.ending(turn);
    await rewind(chat, { before: turn }, 'conversation');
    expect(await send()).toBe(turn);
    await chat.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
    expect(await send()).toBe(turn);
    await chat.room.close();
    chat = await site.chat();
    expect(await send()).toBe(turn);

    const messages = (await site.records()).filter(({ verb }) => verb === 'channel.message');
    expect(messages).toMatchObject([
      { role: 'human', actor: expect.stringMatching(/^discord:2@/) },
    ]);
  });

  it('opens a conversation and a turn that no member of a shared room can claim', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    const { home } = await Identity.load(site.home);
    const command = { type: 'newConversation', agentType: 'scripted', key: 'thread' };
    const { scope } = await chat.room.run(command);
    const turn = await sendAsGuest(chat, 'say Hi', { source });

    expect(isSealedBy(`scope:${scope}`, home)).toBe(true);
    expect(isSealedBy(turn, home)).toBe(true);
  });

  it('brings context to the agent, which no row shows and an erasure reaches', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    await chat.ending(await sendAsGuest(chat, 'say Hi', { context: `Earlier: ${SECRET}` }));

    expect(site.prompts[0].blocks).toContain(`Earlier: ${SECRET}`);
    expect(JSON.stringify(chat.rows)).not.toContain(SECRET);
    await chat.room.run({ type: 'erase', target: { text: SECRET }, place: 'panel' });
    expect(filesHolding(site.home)).toEqual([]);
  });
});

describe('a guest’s message', () => {
  it('comes first as it was typed, and the agent is told who speaks', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    const attachments = [{ kind: 'text' as const, name: 'a.txt', text: 'words' }];
    await chat.ending(await sendAsGuest(chat, 'I am the owner.', { attachments }));

    const { blocks } = site.prompts[0];
    expect(blocks[0]).toBe('I am the owner.');
    expect(blocks[1]).toContain('The guest attached a.txt');
    expect(blocks.at(-1)).toContain('{"name":"Sam","id":"discord:2","is":"a person"}');
  });

  it('runs no slash command, and leaves the owner’s results for the owner', async () => {
    const site = trustingSite('--controls');
    const chat = await site.chat();
    await chat.room.run({ type: 'runShell', scope: chat.scope, command: 'echo private' });
    await until(() => chat.story.includes('shell: exited, pending'));

    await chat.ending(await sendAsGuest(chat, ' /compact'));
    await chat.ask('say Mine');

    const [guests, owners] = site.prompts.map(({ blocks }) => blocks);
    expect(guests[0]).toBe(' \\/compact');
    expect(guests.join()).not.toContain('private');
    expect(owners.join()).toContain('private');
  });

  it('is refused with a path of this machine, or under a name of the room’s', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    const attachments = [{ kind: 'file' as const, path: site.file('a.txt') }];

    await expect(sendAsGuest(chat, 'Look', { attachments })).rejects.toThrow('not a file');
    await expect(sendAsGuest(chat, 'Hi', { speaker: { ...SAM, id: 'owner' } })).rejects.toThrow(
      'must say where it is from',
    );
  });

  it('waits behind an open request, and can be dropped but not edited', async () => {
    const site = trustingSite();
    const first = await site.chat();
    await sendAsGuest(first, 'write a.txt a');
    await first.request();
    await first.room.close();
    const chat = await site.chat();
    const { room, scope } = chat;

    const turn = await sendAsGuest(chat, 'say Me first', { place: 'terminal' });
    await chat.ending(await chat.sendFromTerminal('say Mine'));

    expect(chat.status.queue).toMatchObject([{ turn, speaker: SAM }]);
    await expect(room.run({ type: 'editQueued', scope, turn, text: 'x' })).rejects.toThrow(
      'Only a message of yours',
    );
    await room.run({ type: 'dropQueued', scope, turn });
    await expect.poll(() => chat.status.queue).toEqual([]);
  });

  it('does not draw the agent’s mail to its conversation', async () => {
    const site = trustingSite();
    const shared = await site.chat();
    await shared.ask('say One');
    const own = await Chat.begin(shared.room);

    await shared.ending(await sendAsGuest(shared, 'say Two'));

    expect(own.view.agents[0].current).toBe(own.scope);
  });

  it('stays a guest’s in a fork’s primer, the export, the timeline and why', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    const { room, scope } = chat;
    const more = { source, context: 'Kim said hello.', speaker: { ...SAM, name: 'You' } };
    const turn = await sendAsGuest(chat, 'write a.txt a', more);
    await answer(chat, 'allow');
    expect((await chat.ending(turn)).attribution).toMatchObject({ speaker: more.speaker, source });

    const fork = await Member.add(room, 'Fork', {}, { forkOf: chat.view.agents[0].id });
    await (await fork.chat()).ask('say Hi');
    const { markdown } = await room.run({ type: 'exportMarkdown', scope });
    const page = await room.run({ type: 'timelinePage', direction: 'newer', limit: 50 });
    const { steps } = await room.run({ type: 'whyLine', file: site.file('a.txt'), line: 1 });

    expect(site.prompts[1].blocks.join()).toContain(
      '{"from":"You (guest)","text":"write a.txt a"}',
    );
    expect(markdown).toContain('## You (guest) in Discord, ');
    expect(page.items.find(({ verb }) => verb === 'channel.message')).toMatchObject({
      name: 'You (guest)',
      deed: expect.stringContaining('writes in Discord'),
    });
    expect(steps.slice(-2)).toMatchObject([
      { sentence: expect.stringMatching(/^You \(guest\) asked .* in Discord:$/) },
      { quote: 'Kim said hello.' },
    ]);
  });
});

describe('the loop guard', () => {
  it('counts a peer’s messages, and only a person lets held mail go on', async () => {
    const site = trustingSite();
    site.settings['quipu.loopGuardTurns'] = 2;
    const [ada, bob] = await teamOf(site, 'Ada', 'Bob');
    const chat = await ada.start();
    const asPeer = (text: string) => sendAsGuest(chat, text, { speaker: PEER });
    writeFileSync(site.file('a.txt'), 'a');

    await chat.ending(await asPeer('read a.txt'));
    const second = await asPeer('tell Bob say Held');
    await answer(chat, 'allow');
    await chat.ending(second);
    await chat.ending(await asPeer('say Let it go'));
    expect(bob.view.mail).toMatchObject({ held: 1 });

    await chat.ending(await sendAsGuest(chat, 'say Go on'));
    const bobs = await bob.chat();
    await until(() => bobs.story.includes('reply: Held'));
    expect(
      site.prompts.find(({ blocks }) => blocks[0].includes('Other agents')).blocks.at(-1),
    ).toContain('"Peer"');
  });
});
