import { expect, it } from 'vitest';
import { marked, mirroredChat, spokenIn } from '../support/discord/mirrored';
import { DiscordSite } from '../support/discord/site';
import { Chat, until } from '../support/room';
import { Member } from '../support/team';

it('opens one thread, with the last turns as posts and the rest as a file', async () => {
  const site = await DiscordSite.start();
  const { discord, room } = site;
  const chat = await Chat.begin(room);
  const { scope } = chat;
  await chat.ask('think Private', 'say One');
  for (const word of ['Two', 'Three', 'Four']) {
    await chat.ask(`say ${word}`);
  }
  const { turn } = await chat.ask('say Rewound');
  await room.run({ type: 'rewind', scope, point: { before: turn }, what: 'conversation' });
  await room.run({ type: 'rename', scope, title: 'Counting' });
  await chat.send('say Five', 'wait');
  await until(() => chat.story.includes('reply: Five'));

  const [thread, same] = await Promise.all([site.mirror(chat), site.mirror(chat)]);
  expect([same, await site.mirror(chat)]).toEqual([thread, thread]);
  expect(discord.threads.map(({ name }) => name)).toEqual(['Counting']);
  const running = await discord.message(thread, '> say Five');
  await marked(running, '👀');
  await chat.stop();
  await marked(running, '⏹️');
  expect(spokenIn(thread)).toEqual([
    ...['> say Three', 'Three', '> say Four', 'Four'],
    ...['> say Five\n> wait', 'Five\n⏹️ Stopped.'],
  ]);
  expect(thread.posts[0].files[0].text).toMatch(/say One\n\n## .*\n\nOne\n[^]*\nTwo\n$/);
  await discord.message(site.dm, 'Stopped');
  expect(site.dm.posts).toHaveLength(1);

  const taker = await Member.add(room, 'Bob');
  const handed = await room.run({ type: 'handOver', scope, agent: taker.id });
  const next = await site.mirror(await Chat.watch(room, handed.scope));
  await discord.message(next, 'Workbench');
  expect(next.texts[0]).toBe('-# 📥 This conversation was handed over from another.');
  expect(next.posts[1].files[0].text).toContain('Four');
});

it('picks the bot, and says what keeps it from opening a thread', async () => {
  const site = await DiscordSite.prepare({ bots: ['first', 'typed', 'Ada'] });
  site.setting.bots[1].agentType = 'scripted';
  await site.connect();
  const { discord, room } = site;
  async function chatWith(name: string, type = 'scripted') {
    const { id } = await Member.add(room, name, { type });
    return Chat.watch(room, (await room.run({ type: 'newConversation', agent: id })).scope);
  }
  const [first, typed, ada] = site.bots;
  expect((await site.mirror(await chatWith('Ada'))).ownerId).toBe(ada.id);
  expect((await site.mirror(await chatWith('Bob'))).ownerId).toBe(typed.id);
  expect((await site.mirror(await chatWith('Cy', 'demo'))).ownerId).toBe(first.id);
  expect((await site.mirror(await chatWith('Di'), ada)).ownerId).toBe(ada.id);

  const { scope } = await chatWith('Eve');
  const mirror = (rest = {}) => room.run({ type: 'mirrorToDiscord', scope, ...rest });
  await expect(mirror({ scope: 'none' })).rejects.toThrow('no conversation "none"');
  await expect(mirror({ bot: 'none' })).rejects.toThrow('no Discord bot "none". It has "first"');
  discord.withhold(typed, 'CreatePublicThreads');
  await expect(mirror()).rejects.toThrow(/did not open a thread.*Permission/i);
  discord.beginOutage();
  await until(() => site.view.bots[1].connection.state === 'offline');
  await expect(mirror()).rejects.toThrow('"typed" is not connected');
  expect(discord.threads).toHaveLength(4);
});

it('renames the thread within the limit, and unlinks one that is lost', async () => {
  const { site, discord, chat, thread } = await mirroredChat();
  const { room } = site;
  const { scope } = chat;
  await chat.ask('say One');
  await expect.poll(() => thread.name).toBe('say One');
  await room.run({ type: 'rename', scope, title: 'Second' });
  await expect.poll(() => thread.name).toBe('Second');
  await room.run({ type: 'rename', scope, title: 'Third' });
  await chat.ask('say Two');
  await marked(await discord.message(thread, '> say Two'), '🏁');
  expect(discord.requests(/^PATCH \/channels\/\d+$/)).toHaveLength(2);
  await site.restart(() => discord.advance(10 * 60_000));
  await expect.poll(() => thread.name).toBe('Third');

  discord.deleteChannel(thread);
  await expect.poll(() => site.view.threads).toEqual([]);
  const reopened = await Chat.watch(site.room, scope);
  const second = await site.mirror(reopened);
  await discord.message(second, 'Workbench');
  expect(spokenIn(second)).toEqual(['> say One', 'One', '> say Two', 'Two']);

  discord.lock(second);
  await reopened.ask('say Three');
  await expect.poll(() => site.view.threads).toEqual([]);
  const unlinked = (await site.records()).filter(({ verb }) => verb === 'discord.unlinked');
  expect(unlinked.map(({ patch }) => patch)).toEqual([
    { scope, reason: expect.stringContaining('deleted') },
    { scope, reason: expect.stringContaining('locked') },
  ]);
});

it('leaves no spare thread open when Discord’s answers are lost', async () => {
  const site = await DiscordSite.start();
  const { discord } = site;
  const opened = [];
  // discord.js tries again after the first, and gives up at the second.
  for (const fault of [502, 'close'] as const) {
    const lost = discord.fail(/^POST \/channels\/\d+\/threads$/, { with: fault, after: true });
    opened.push(await site.mirror(await Chat.begin(site.room)));
    expect(lost.hits).toBe(1);
  }
  await expect.poll(() => discord.threads.filter(({ isArchived }) => !isArchived)).toEqual(opened);
});

it('unlinks only the bot that has lost its way into a thread', async () => {
  const site = await DiscordSite.start({ bots: ['scout', 'smith'] });
  const { discord } = site;
  const [scout, smith] = site.bots;
  const message = discord.owner.say(discord.channel, `${scout.mention} ${smith.mention} say One`);
  const thread = await discord.thread(message);
  const [shutOut, kept] = [await site.chatIn(thread, scout), await site.chatIn(thread, smith)];
  await until(() => site.bots.every((bot) => message.reactionsOf(bot).includes('🏁')));

  discord.overwrite(discord.channel, scout, { deny: ['SendMessagesInThreads'] });
  await shutOut.ask('say Two');
  await expect.poll(() => site.view.threads.map(({ bot }) => bot)).toEqual(['smith']);
  await kept.ask('say Three');
  await marked(await discord.message(thread, '> say Three'), '🏁');
});

it('leaves no sign of work when the mirroring is stopped in mid-turn', async () => {
  const { site, discord, chat, thread, workbench } = await mirroredChat();
  await chat.send('wait');
  const echo = await discord.message(thread, '> wait');
  await marked(echo, '👀');
  const transcript = await discord.message(site.dm, '> wait');
  await discord.message(thread, '◆ working…');

  await site.room.run({ type: 'stopMirroring', scope: chat.scope });

  await expect.poll(() => [echo.reactions, thread.pins]).toEqual([[], []]);
  await expect.poll(() => workbench.text).toMatch(/\n◆ no longer mirrored$/);
  await expect.poll(() => transcript.text).toContain('The mirroring ended here.');
  expect([chat.status.hasTurn, site.warnings]).toEqual([true, []]);
});

it('takes erased words out of the posts, also if no bridge ran', async () => {
  const site = await DiscordSite.start();
  const { discord } = site;
  const chat = await Chat.begin(site.room);
  for (const words of ['swordfish77', 'Two', 'Three', 'swordfish77 again']) {
    await chat.ask(`say ${words}`);
  }
  const thread = await site.mirror(chat);
  await chat.ask('say swordfish77 and marlin4242');
  await marked(await discord.message(thread, '> say swordfish77 and'), '🏁');
  await discord.message(site.dm, '───\nswordfish77');
  await discord.message(thread, /Workbench.*marlin4242/);
  const everything = () =>
    discord.messages.flatMap(({ text, files }) => [text, ...files.map((file) => file.text)]).join();
  const erase = (text: string) =>
    site.room.run({ type: 'erase', target: { text }, place: 'panel' });
  const count = thread.posts.length;

  await erase('swordfish77');
  await expect.poll(() => `${thread.name} ${everything()}`).not.toContain('swordfish77');
  expect(everything()).toContain('marlin4242');
  await site.stop();
  site.room = await site.open();
  await erase('marlin4242');
  await site.connect();
  await expect.poll(everything).not.toContain('marlin4242');
  expect(thread.posts).toHaveLength(count);
});
