import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { afterTurns, answer, SAM, sendAsGuest, trustingSite } from '../support/guests';
import { knot, RigShop } from '../support/rig';
import { Chat, until } from '../support/room';
import { tempFolder } from '../support/sandbox';
import { Member, teamOf } from '../support/team';
import { feed, TAIL } from '../support/watches';

const WRITE = 'write a.txt a';

async function expectAsked(chat: Chat): Promise<void> {
  expect(await answer(chat, 'deny')).toMatchObject({ guest: SAM, proposals: [] });
}

/** A guest's request that is still open after a restart. */
async function leftOpen() {
  const site = trustingSite();
  const first = await site.chat();
  await sendAsGuest(first, `${WRITE}\nwrite b.txt b`);
  await first.request();
  await first.room.close();
  return { site, chat: await site.chat() };
}

describe('a guest’s turn', () => {
  it('reads unasked and asks for the rest, and the owner’s next one is free again', async () => {
    const site = trustingSite();
    writeFileSync(site.file('b.txt'), 'b');
    const chat = await site.chat();

    await sendAsGuest(
      chat,
      `read b.txt\nrun cat b.txt\n${WRITE}\nunasked set-status {"status":"x"}`,
    );
    expect((await answer(chat, 'deny')).rule).toContain('on behalf of Sam (guest)');
    expect((await answer(chat, 'deny')).call).toMatchObject({ name: 'mcp__quipu__set-status' });
    await chat.ask(WRITE);

    expect(chat.tools.map(({ status }) => status).join()).toBe(
      'completed,completed,denied,denied,completed',
    );
  });

  it('asks for a read outside the folder, which the owner’s turn does not', async () => {
    const chat = await trustingSite().chat();
    const outside = path.join(tempFolder(), 'diary.txt');
    writeFileSync(outside, 'Dear diary');

    await sendAsGuest(chat, `read ${outside}`);
    await expectAsked(chat);
    await chat.ask(`read ${outside}`);

    expect(chat.tools.map(({ status }) => status)).toEqual(['denied', 'completed']);
  });

  it.each(['echo a > a.txt', 'ls ..'])('is stopped if the agent runs %s unasked', async (line) => {
    const chat = await trustingSite().chat();

    const ending = await chat.ending(await sendAsGuest(chat, `sneak ${line}\nwait`));

    expect(ending.detail).toContain('without passing the gate, although you had not allowed it');
  });

  it('leaves no subagent behind for the owner’s turn', async () => {
    const site = trustingSite();
    writeFileSync(site.file('done'), '');
    const chat = await site.chat();

    await chat.ending(await sendAsGuest(chat, 'say Nothing delegated'));
    await chat.ask('say Same process');
    await chat.ending(await sendAsGuest(chat, 'delegate done helper Look around'));
    expect(site.pids).toHaveLength(1);
    await chat.ask('say Another process');

    expect(site.pids).toHaveLength(2);
    expect(new Set(site.prompts.map(({ sessionId }) => sessionId)).size).toBe(1);
  });
});

describe('a guest’s turn stays theirs', () => {
  it('when it is sent again, or rewound and run again, and cannot be reworded', async () => {
    const chat = await trustingSite().chat();
    const { room, scope } = chat;
    const turn = await sendAsGuest(chat, WRITE);
    await expectAsked(chat);
    await afterTurns(chat, 1);
    const back = { type: 'rewind', scope, point: { before: turn }, what: 'conversation' } as const;

    await room.run({ type: 'sendAgain', scope, turn, place: 'panel' });
    await expectAsked(chat);
    await afterTurns(chat, 2);
    await expect(room.run({ ...back, resend: { text: 'x', place: 'panel' } })).rejects.toThrow(
      'Only a message of yours',
    );
    await room.run({ ...back, resend: { place: 'panel' } });
    await expectAsked(chat);
  });

  it('through retries after a failure, with its context', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    await sendAsGuest(chat, `${WRITE}\nfail Broken`, { context: 'Kim said hello.' });

    for (const count of [1, 2]) {
      await expectAsked(chat);
      await afterTurns(chat, count);
      await chat.room.run({ type: 'retry', scope: chat.scope });
    }
    await expectAsked(chat);

    expect(site.prompts[2].blocks).toContain('Kim said hello.');
  });

  it('in the turn that passes a denial’s reason on, and when that is run again', async () => {
    const site = trustingSite();
    const chat = await site.chat();
    const { room, scope } = chat;
    await sendAsGuest(chat, WRITE);
    const denial = { decision: 'deny', reason: 'No.', place: 'panel' } as const;
    await room.run({ type: 'settle', approval: await chat.request(), ...denial });
    await afterTurns(chat, 2);

    const point = { before: chat.endings[1].turn };
    const resend = { place: 'panel' } as const;
    await room.run({ type: 'rewind', scope, point, what: 'conversation', resend });
    await afterTurns(chat, 3);

    const prompts = (await site.records()).filter(({ verb }) => verb === 'turn.prompted');
    expect(prompts).toMatchObject(Array(3).fill({ patch: { guest: SAM } }));
  });

  it('when it resumes after a restart: only the allowed call passes', async () => {
    const { site, chat } = await leftOpen();

    await answer(chat, 'allow');
    await expectAsked(chat);

    expect([existsSync(site.file('a.txt')), existsSync(site.file('b.txt'))]).toEqual([true, false]);
  });

  it('and does not spend what the owner allowed for a turn of their own', async () => {
    const site = trustingSite();
    site.settings['quipu.permissions'] = {};
    const first = await site.chat();
    await first.send(WRITE);
    const owners = await first.request();
    await first.room.close();
    const chat = await site.chat();
    await chat.sendFromTerminal('until go');
    await sendAsGuest(chat, WRITE);
    await until(() => site.prompts.length === 2);

    await chat.settle(owners, 'allow');
    writeFileSync(site.file('go'), '');

    await expectAsked(chat);
  });
});

describe('what a guest’s turn causes asks too', () => {
  it('mail, the startup prompt that it sets off, and the mail in answer', async () => {
    const site = trustingSite();
    const [ada] = await teamOf(site, 'Ada');
    const startupPrompt = { kind: 'custom', text: 'write start.txt s' } as const;
    const bob = await Member.add(ada.room, 'Bob', { startupPrompt });
    const chat = await ada.start();

    await sendAsGuest(chat, `tell Bob tell $sender ${WRITE}`);
    await answer(chat, 'allow');
    const bobs = await bob.chat();
    await expectAsked(bobs);
    expect((await answer(bobs, 'allow')).guest).toEqual(SAM);

    await expectAsked(chat);
  });

  it('the startup prompt of a conversation that is opened for a guest', async () => {
    const room = await trustingSite().open();
    const { id } = await Member.add(room, 'Bob', {
      startupPrompt: { kind: 'custom', text: WRITE },
    });

    const { scope } = await room.run({ type: 'newConversation', agent: id, speaker: SAM });

    await expectAsked(await Chat.watch(room, scope));
  });

  it('mail that the owner’s turn looks for, which comes afterwards with other mail', async () => {
    const site = trustingSite();
    const [ada, bob] = await teamOf(site, 'Ada', 'Bob');
    const [chat, busy] = [await ada.start(), await bob.start()];
    await busy.send('until go', 'tool check-messages', 'write mine.txt m', 'until end');
    await sendAsGuest(chat, `tell Bob ${WRITE}`);
    await answer(chat, 'allow');
    await afterTurns(chat, 1);

    writeFileSync(site.file('go'), '');
    await until(() => busy.tools[1]?.status === 'completed');
    await chat.ask('tell Bob say From the owner');
    writeFileSync(site.file('end'), '');

    await expectAsked(busy);
    expect(busy.tools[0].output).toContain('only when this turn has ended: 1');
    expect(busy.tools[0].output).not.toContain(WRITE);
  });

  it('the fires of a watch, also after a restart', async () => {
    const site = trustingSite();
    writeFileSync(site.file('app.log'), '');
    const first = await site.chat();
    await sendAsGuest(first, `tool watch ${JSON.stringify({ name: 'log', command: TAIL })}`);
    expect((await answer(first, 'allow')).call).toMatchObject({ command: TAIL });
    await afterTurns(first, 1);
    await first.room.close();
    const chat = await site.chat();
    await chat.room.run({ type: 'launch' });

    feed(site, 'news');
    await afterTurns(chat, 2);

    const fired = (await site.records()).findLast(({ verb }) => verb === 'turn.prompted');
    expect(fired.patch).toMatchObject({ own: { watches: [{ name: 'log' }] }, guest: SAM });
  });

  it('the run of a knot whose strand it has changed', async () => {
    const shop = new RigShop({ ...knot('check', 'menus', [WRITE]), 'menus/.keep': '' });
    await shop.start();
    const chat = await Chat.begin(shop.room);

    await sendAsGuest(chat, 'write menus/lunch.md soup');
    await answer(chat, 'allow');

    await expectAsked(await shop.running());
  });
});
