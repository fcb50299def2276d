import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DiscordSite } from '../../support/discord/site';
import { Chat, until } from '../../support/room';
import { Member } from '../../support/team';
import { cardsIn, expectClosed, mirrored, openCard } from './support';

test('the owner answers in their DM, by button, by reaction or with a reason', async () => {
  const { site, discord, chat, thread, notes } = await mirrored();
  const { owner } = discord;

  const first = await chat.send('run touch one');
  const card = await openCard(site.dm, 'touch one');
  expect(card.text).toContain(`/${thread.id}>) · prompted by you`);
  const [, deny] = card.controls;
  await owner.click(card, 'Allow').acknowledged();
  await expectClosed(card, '✅ Allowed in Discord');
  await chat.ending(first);
  expect(existsSync(site.file('one'))).toBe(true);
  expect(chat.tools[0].approval.settlement).toMatchObject({ outcome: 'allowed', place: 'discord' });
  expect(card.pinged).toEqual([owner.id]);
  expect(notes).toContain('✋ asks: Bash(touch one)  → prompt sent to dm');
  expect(await owner.click(card, deny).privateReply()).toMatch(/already settled[^]*✅ Allowed in/);

  for (const [emoji, outcome] of [
    ['✅', '✅ Allowed'],
    ['✅\uFE0F', '✅ Allowed'],
    [':x:', '❌ Denied'],
  ]) {
    const turn = await chat.send('run touch two');
    const next = await openCard(site.dm, 'touch two');
    owner.react(next, emoji);
    await expectClosed(next, `${outcome} in Discord`);
    await chat.ending(turn);
  }

  await chat.send('run touch three');
  const last = await openCard(site.dm, 'touch three');
  await owner.submit(owner.click(last, 'Deny with a reason'), 'Use the script');
  await expectClosed(last, '❌ Denied in Discord: Use the script');
  await until(() => JSON.stringify(site.prompts).includes('Use the script'));
  expect(existsSync(site.file('three'))).toBe(false);
  expect(cardsIn(thread)).toEqual([]);
});

test('with DMs closed it asks in the thread, where only the owner is heard', async () => {
  const { site, discord, chat, thread, notes } = await mirrored({ bots: ['scout', 'sage'] });
  const { owner, human, peer, stranger } = discord;
  owner.closeDms();
  const speaker = { id: `discord:${human.id}`, name: 'hana', role: 'human' } as const;
  await site.room.run({ type: 'send', scope: chat.scope, text: 'run touch one', speaker });
  const card = await openCard(thread, 'prompted by hana (guest)');

  for (const person of [human, peer, stranger]) {
    person.react(card, '✅');
    for (const button of card.buttons) {
      expect(await person.click(card, button).privateReply()).toBe('Not authorized');
    }
  }
  expect(chat.view.approvals).toHaveLength(1);
  owner.click(card, 'Deny');
  await expectClosed(card, '❌ Denied in Discord');
  expect(card.pinged).toEqual([owner.id]);
  expect(notes).toContain(
    "✋ asks: Bash(touch one)  → prompt sent to channel — DM unavailable: the owner's DMs are closed",
  );

  await chat.send('run touch two');
  const next = await openCard(thread, 'touch two');
  stranger.react(next, '❌');
  owner.react(next, '✅');
  await expectClosed(next, '✅ Allowed in Discord');
  expect(existsSync(site.file('one'))).toBe(false);
});

test('a card follows what happens elsewhere, and keeps a long call attached', async () => {
  const { site, chat } = await mirrored();
  const command = `touch ${'./'.repeat(1500)}end`;
  await chat.send(`run ${command}`);
  const long = await openCard(site.dm, 'Too long to show whole');
  await chat.settle(await chat.request(), 'deny');
  await expectClosed(long, '❌ Denied in the panel');
  expect(long.files).toMatchObject([{ name: 'call.txt', text: expect.stringContaining(command) }]);

  await chat.send('write note.txt hello');
  const edit = await openCard(site.dm, '+hello');
  await chat.stop();
  await expectClosed(edit, '⏹️ Withdrawn');
});

test('a button counts only on its own card, and in its own room', async () => {
  const { site, discord, chat } = await mirrored();
  await chat.send('both touch one | touch two');
  const [one, two] = [await openCard(site.dm, 'touch one'), await openCard(site.dm, 'touch two')];

  const misplaced = discord.owner.click(one, two.controls[0]);
  expect(await misplaced.privateReply()).toContain('does not belong to this message');
  expect(chat.view.approvals).toHaveLength(2);

  await site.stop();
  const other = await DiscordSite.prepare({ discord, bots: ['spare'] });
  other.tokens.spare = site.bot.token;
  await other.connect();
  expect(await discord.owner.click(one, 'Allow').privateReply()).toContain('is not from “project”');
  expect(one.buttons).toContain('Allow');
});

test('a click counts although its acknowledgement is slow, or lost', async () => {
  const { site, discord, chat } = await mirrored();
  await chat.send('both touch one | touch two');
  const [one, two] = [await openCard(site.dm, 'touch one'), await openCard(site.dm, 'touch two')];
  const [allow] = one.controls;

  const slow = discord.hold(/callback/);
  discord.owner.click(one, allow);
  await expectClosed(one, 'Allowed');
  slow.lift();

  discord.fail(/callback/, { with: 502, after: true });
  expect(await discord.owner.click(one, allow).privateReply()).toContain('already settled');

  const edits = discord.hold(/^PATCH/, { times: Infinity });
  expect(await discord.owner.click(two, 'Deny').acknowledged()).toBe('DeferredMessageUpdate');
  edits.lift();
  await expectClosed(two, 'Denied');
});

test('a conversation that is not mirrored asks only for work that a mirrored one gave it', async () => {
  const { site, discord, chat, thread, notes } = await mirrored({ flags: ['--tools'] });
  const apart = await Chat.begin(site.room);
  await apart.send('run touch apart');
  await apart.request();
  const bo = await (await Member.add(site.room, 'Bo')).start();

  await chat.ask('tell Bo run touch handed');
  const card = await openCard(site.dm, 'touch handed');
  expect(card.text).toMatch(/\*\*Bo\*\*.* not mirrored · prompted by the agent /);
  expect(cardsIn(site.dm)).toEqual([card]);
  discord.owner.click(card, 'Allow');
  await until(() => bo.endings.length === 1);

  discord.owner.closeDms();
  await chat.ask('tell Bo run touch private');
  await until(() => notes.find((note) => /touch private.*prompt not sent/.test(note)));
  expect(cardsIn(thread)).toEqual([]);

  await openCard(await site.mirror(apart), 'touch apart');
});

test('a call that Discord could not show whole can be denied there, but not allowed', async () => {
  const { site, discord, chat, thread } = await mirrored();
  const { owner } = discord;
  owner.closeDms();
  discord.withhold(site.bot, 'AttachFiles');

  await chat.send(`run echo ${'long '.repeat(500)}; touch unseen`);
  const card = await openCard(thread, 'did not take the attachment');
  expect(card.text).not.toContain('touch unseen');
  expect(await owner.click(card, 'Allow').privateReply()).toContain('Nothing was allowed');
  owner.react(card, '✅');
  await discord.message(thread, 'Nothing was allowed');

  owner.click(card, 'Deny');
  await expectClosed(card, '❌ Denied in Discord');
  expect(existsSync(site.file('unseen'))).toBe(false);
});
