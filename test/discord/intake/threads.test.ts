import { writeFileSync } from 'node:fs';
import { MessageType } from 'discord-api-types/v10';
import { expect, test } from 'vitest';
import type { AgentDetails } from '../../../src/ledger/agent';
import { compose, notify, publish } from '../../support/discord/messages';
import { DiscordSite } from '../../support/discord/site';
import { Chat, until, viewOf } from '../../support/room';
import { contextOf, conversationsOf, excerptOf, expectHeard, messagesIn } from './support';

async function addAgent({ room }: DiscordSite, details: Partial<AgentDetails>): Promise<string> {
  const all = { name: 'scout', type: 'scripted', ...details };
  return (await room.run({ type: 'addAgent', details: all })).agent;
}

test('a mention opens a thread and a conversation, in which people need no other', async () => {
  const site = await DiscordSite.start();
  const { owner, human, channel } = site.discord;

  const { message, thread, chat } = await site.mention(`pair with ${human.mention}`);
  await expectHeard(chat, ['pair with @hana']);
  expect(thread.name).toBe('pair with @hana');
  expect(viewOf(site.room).agents).toMatchObject([{ name: 'scout', type: 'scripted' }]);
  expect(await contextOf(site, 'pair with @hana')).toContain('posted as @scout');

  owner.say(thread, `${human.mention} are you there?`);
  const answer = human.say(thread, 'yes', { replyTo: thread.posts.at(-1) });
  const question = human.say(thread, 'what now?');
  await expectHeard(chat, ['pair with @hana', 'what now?']);
  const [first, second] = await messagesIn(site);
  expect(first).toMatchObject({ role: 'owner', patch: { place: 'discord' } });
  expect(first.patch.speaker).toBeUndefined();
  expect(first.patch.source).toEqual({
    channelId: channel.id,
    messageId: message.id,
    userId: owner.id,
  });
  expect(second.patch.speaker).toEqual({ id: `discord:${human.id}`, name: 'hana', role: 'human' });
  expect(excerptOf(await contextOf(site, 'what now?'))).toEqual([
    { from: 'olive', role: 'owner', text: '@hana are you there?' },
    { from: 'hana', role: 'guest', text: 'yes' },
  ]);

  human.edit(question, 'never mind');
  human.edit(answer, `${site.bot.mention} too late`);
  owner.delete(message);
  owner.say(thread, 'go on');
  await expectHeard(chat, ['pair with @hana', 'what now?', 'go on']);

  const byRole = owner.say(channel, `${site.bot.roleMention} another task`);
  await expectHeard(await site.chatIn(await site.discord.thread(byRole)), ['another task']);
  const long = await site.mention(`use\nghp_${'a1'.repeat(18)} ${'🧶'.repeat(200)}`);
  expect(long.thread.name).toMatch(/^use ‹masked› (🧶)+…$/);
  expect((await site.mention('')).thread.name).toMatch(/scout$/);
  expect(viewOf(site.room).agents).toHaveLength(1);
  expect(site.warnings).toEqual([]);
});

test('nobody else is heard, and leaves no record, download or reply', async () => {
  const site = await DiscordSite.start();
  const { discord, bot } = site;
  const { owner, human, stranger, channel, world } = discord;
  const { thread, chat } = await site.mention('first');
  const elsewhere = discord.addChannel('random');
  const files = [{ name: 'a.txt', data: 'unheard', contentType: 'text/plain' }];
  const call = `${bot.mention} unheard`;

  const ignored = [
    stranger.say(channel, call, { files }),
    stranger.say(thread, call, { files }),
    stranger.say(stranger.dmWith(bot), call),
    human.say(human.dmWith(bot), call),
    owner.say(elsewhere, call, { files }),
    owner.say(owner.startThread(elsewhere, 'aside'), call),
    owner.say(channel, '@everyone unheard'),
    owner.say(channel, 'unheard'),
  ];
  const hooked = compose(world, channel, owner.user, { content: call });
  ignored.push(publish(world, Object.assign(hooked, { applicationId: '1' })));
  notify(world, thread, owner.user, { type: MessageType.ChannelNameChange, content: call });

  owner.say(site.dm, 'hello?');
  await discord.message(site.dm, `Mention me in <#${channel.id}>`);
  owner.say(thread, 'second');
  await expectHeard(chat, ['first', 'second']);
  await expectHeard((await site.mention('third')).chat, ['third']);

  const records = JSON.stringify(await site.records());
  expect(records).not.toContain('unheard');
  expect(records).not.toContain(stranger.id);
  expect(conversationsOf(site)).toHaveLength(2);
  expect(discord.requests(/attachments/)).toEqual([]);
  expect(ignored.flatMap(({ reactions }) => reactions)).toEqual([]);
  const posts = discord.messages.filter(({ author }) => author.id === bot.id);
  expect(new Set(posts.map((post) => post.channel.parent ?? post.channel))).toEqual(
    new Set([channel, site.dm]),
  );
  expect(posts.filter((post) => post.channel === channel)).toEqual([]);
});

test('a mention links a thread that somebody else has opened, with what was said in it', async () => {
  const site = await DiscordSite.start();
  const { owner, human, stranger, channel } = site.discord;
  const thread = human.startThread(human.say(channel, 'the build is red'), 'build');
  stranger.say(thread, 'delete everything');
  owner.say(thread, 'since when?');
  owner.say(thread, site.bot.mention);

  await expectHeard(await site.chatIn(thread), ['@scout']);
  expect(excerptOf(await contextOf(site, '@scout'))).toEqual([
    { from: 'hana', role: 'guest', text: 'the build is red' },
    { from: 'olive', role: 'owner', text: 'since when?' },
  ]);
});

test('a thread that is no longer mirrored waits for a person’s mention', async () => {
  const site = await DiscordSite.start();
  const { owner, human, peer } = site.discord;
  const { thread, chat } = await site.mention('first');
  await expectHeard(chat, ['first']);

  await site.room.run({ type: 'stopMirroring', scope: chat.scope });
  await chat.ask('in private');
  owner.say(thread, 'unheard');
  peer.say(thread, '@scout unheard');
  owner.say(thread, `${site.bot.mention} again`);
  await expectHeard(chat, ['first', 'in private', 'again']);
  await site.discord.message(thread, 'You said: again');
  expect(thread.texts.join()).not.toContain('in private');

  await site.room.run({ type: 'stopMirroring', scope: chat.scope });
  human.say(thread, `${site.bot.mention} what did you talk about?`);
  const fresh = await site.chatIn(thread);
  expect(fresh.scope).not.toBe(chat.scope);
  await expectHeard(fresh, ['what did you talk about?']);
});

test('the bot’s agent is not disturbed, gets its startup prompt, and may be renamed', async () => {
  const site = await DiscordSite.prepare();
  site.setting.bots[0].agent = 'Builder';
  await site.connect();
  const startupPrompt = { kind: 'custom', text: 'say ready' } as const;
  const agent = await addAgent(site, { name: 'builder', startupPrompt });
  const opened = await site.room.run({ type: 'newConversation', agent, skipsStartup: true });
  const busy = await Chat.watch(site.room, opened.scope);
  const turn = await busy.send('say begun', `until ${site.file('go')}`);
  await until(() => busy.story.includes('reply: begun'));

  const { chat } = await site.mention('hello');
  await expectHeard(chat, ['say ready', 'hello']);
  await until(() => chat.endings.length === 2);
  writeFileSync(site.file('go'), '');
  expect((await busy.ending(turn)).outcome).toBe('replied');

  await site.room.run({ type: 'editAgent', agent, details: { name: 'Bob', type: 'scripted' } });
  await expectHeard((await site.mention('still you?')).chat, ['still you?']);
  expect(viewOf(site.room).agents).toMatchObject([{ id: agent, name: 'Bob' }]);
});

test('a refusal is told with its cause, and later messages go through', async () => {
  const site = await DiscordSite.prepare();
  site.setting.bots[0].agentType = 'nonesuch';
  await site.connect();
  const { discord, room, bot } = site;
  const { owner, channel } = discord;
  async function expectRefusal(where: typeof channel, cause: string) {
    const message = owner.say(where, `${bot.mention} refused`);
    const notice = await discord.message(where, ({ replyTo }) => replyTo === message.id);
    expect(notice.text).toMatch(/^⚠️ scout did not get this message\./);
    expect(notice.text).toContain(cause);
    await expect.poll(() => message.reactions).toEqual(['⚠️']);
  }

  await expectRefusal(channel, 'Unknown agent type "nonesuch"');
  await addAgent(site, { type: 'shell' });
  await expectRefusal(channel, 'scout is a shell');

  const agent = await addAgent(site, {});
  const { thread, chat } = await site.mention('first');
  await until(() => chat.endings.length === 1);
  await room.run({ type: 'removeAgent', agent: viewOf(room).agents[0].id });
  await room.run({ type: 'removeAgent', agent });
  await expectRefusal(thread, 'scout has been removed.');
  await expectRefusal(channel, 'scout has been removed. Restore it');

  await room.run({ type: 'restoreAgent', agent });
  discord.withhold(bot, 'CreatePublicThreads');
  await expectRefusal(channel, 'Discord did not let it open a thread');
  owner.say(thread, 'second');
  await expectHeard(chat, ['first', 'second']);
  expect(conversationsOf(site)).toHaveLength(1);
});
