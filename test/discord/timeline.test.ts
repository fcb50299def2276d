import { expect, it } from 'vitest';
import type { Channel } from '../support/discord/model';
import type { Person } from '../support/discord/person';
import { DiscordSite } from '../support/discord/site';
import { Chat, until } from '../support/room';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

it('registers /timeline only when it differs', async () => {
  const site = await DiscordSite.start();
  const { bot, discord } = site;
  await until(() => bot.registrations === 1);

  await site.restart();
  await until(() => discord.requests(/^GET .*commands$/).length === 2);
  await discord.owner.command(discord.channel, 'timeline').privateReply();
  expect(bot.registrations).toBe(1);

  await site.restart(() => bot.commands[0].options.pop());
  await until(() => bot.registrations === 2);
  expect(bot.commands).toMatchObject([{ options: [{ name: 'count' }, { name: 'text' }] }]);
});

it('tells each person, in private, what is theirs to see', async () => {
  const site = await DiscordSite.start();
  const { owner, human, stranger, peer, channel } = site.discord;
  const { thread, chat } = await site.mention('think Musing\nsay Shared answer', { by: human });
  await until(() => chat.endings.length === 1 && site.bot.commands.length === 1);
  await (await Chat.begin(site.room)).ask('say Unmirrored');
  await chat.ask(`say \`\`\` @everyone ${TOKEN}`);
  const ask = (who: Person, where: Channel, options = {}) =>
    who.command(where, 'timeline', options).privateReply();

  const inThread = await ask(owner, thread);
  expect(inThread).toMatch(/hana \(guest\) +writes in Discord/);
  expect(inThread).toContain('thinks: Musing');
  expect(inThread).not.toContain('Unmirrored');
  expect(inThread).not.toContain(TOKEN);
  expect(inThread.match(/```/g)).toHaveLength(2);
  expect(await ask(owner, channel, { text: 'UNMIRRORED' })).toMatch(/^2 records/);
  expect(await ask(owner, channel, { count: 1 })).toMatch(/^1 record,[^]*ends its turn/);

  const forHuman = await ask(human, channel, { count: 100 });
  expect(forHuman).toContain('> Shared answer');
  expect(forHuman).not.toMatch(/Unmirrored|thinks:/);
  expect(await ask(human, channel, { text: TOKEN.slice(0, 12) })).toBe(
    'There is no such record here.',
  );
  expect([await ask(stranger, thread), await ask(peer, thread)]).toEqual([
    'Not authorized',
    'Not authorized',
  ]);
  expect(await ask(owner, site.discord.addChannel('other'))).toContain(
    'No conversation is mirrored',
  );

  await chat.ask(`say ${'long '.repeat(500)}`);
  const long = owner.command(thread, 'timeline', { text: 'long long' });
  expect(await long.acknowledged()).toBe('DeferredChannelMessageWithSource');
  expect(await long.reply()).toMatchObject({
    content: '2 records, oldest first.',
    files: [{ name: 'timeline.txt', text: expect.stringContaining('> long long') }],
  });
  expect(site.warnings).toEqual([]);
});

it('keeps from a human what came before the mirror, and what was never sent', async () => {
  const site = await DiscordSite.start();
  const chat = await Chat.begin(site.room);
  await chat.ask('say Before');
  const thread = await site.mirror(chat);
  const running = await chat.send('wait');
  const turn = await chat.send('say Withdrawn');
  await until(() => chat.status.queue.length === 1 && site.prompts.length === 2);
  await site.room.run({ type: 'dropQueued', scope: chat.scope, turn });
  await chat.stop();
  await chat.ending(running);
  await until(() => site.bot.commands.length === 1);

  const told = await site.discord.human.command(thread, 'timeline').privateReply();

  expect(told).toContain('> wait');
  expect(told).not.toMatch(/> (say )?(Before|Withdrawn)/);
});
