import { GatewayDispatchEvents } from 'discord-api-types/v10';
import { expect, test } from 'vitest';
import { conversationKey } from '../../../src/discord/intake/joining';
import { addReaction } from '../../support/discord/reactions';
import { DiscordSite } from '../../support/discord/site';
import { until, viewOf } from '../../support/room';
import { conversationsOf, expectHeard, messagesIn, textsWith } from './support';

async function textsIn(site: DiscordSite): Promise<string[]> {
  return (await messagesIn(site)).map(({ patch }) => patch.text);
}

test('a lost event is made up for by the next, and a repeated one counts once', async () => {
  const site = await DiscordSite.start();
  const { discord } = site;
  const { owner, gateway } = discord;
  const { thread, chat } = await site.mention('first');

  gateway.copiesOf = (type) => (type === GatewayDispatchEvents.MessageCreate ? 0 : 1);
  owner.say(thread, 'lost');
  gateway.copiesOf = () => 2;
  const fault = discord.fail(/^GET .*messages$/, { with: 502, times: 6 });
  owner.say(thread, 'repeated');
  await expectHeard(chat, ['first', 'lost', 'repeated']);
  expect(fault.hits).toBe(6);

  discord.beginOutage();
  owner.say(thread, 'in the outage');
  await until(() => site.view.bots[0].connection.state !== 'connected');
  discord.endOutage();
  await expectHeard(chat, ['first', 'lost', 'repeated', 'in the outage']);
});

test('a restart catches up on all that has news, past a page, and asks no idle thread', async () => {
  const site = await DiscordSite.start();
  const { discord, bot } = site;
  const { owner, stranger, channel } = discord;
  const { thread: archived } = await site.mention('first');
  const idle = Array.from({ length: 5 }, () => owner.startThread(channel, 'idle'));
  idle.forEach((thread) => owner.say(thread, `${bot.mention} idle`));
  for (const thread of [archived, ...idle]) {
    await discord.message(thread, 'You said');
  }
  await site.restart(() => idle.forEach((thread) => owner.say(thread, 'once more')));
  for (const thread of idle) {
    await discord.message(thread, 'You said: once more');
  }
  // The bot's own replies are news to the next catching up, too.
  const readsOfIdle = () =>
    discord.requests(new RegExp(`^GET .*(${idle.map(({ id }) => id).join('|')})/messages$`));
  const reads = readsOfIdle().length;
  await site.restart();
  await until(() => readsOfIdle().length >= reads + idle.length);
  owner.say(archived, 'second');
  await discord.message(archived, 'You said: second');

  await site.stop();
  const before = readsOfIdle().length;
  for (let n = 0; n < 230; n++) {
    stranger.say(channel, 'chatter');
    stranger.say(archived, 'chatter');
  }
  owner.say(archived, 'before archiving');
  discord.archive(archived);
  for (let n = 0; n < 110; n++) {
    discord.archive(owner.startThread(channel, 'archived later'));
  }
  const mention = owner.say(channel, `${bot.mention} new task`);
  const opened = owner.startThread(mention, 'by hand');
  owner.say(opened, 'and its detail');
  await site.connect();

  await expectHeard(await site.chatIn(archived), ['first', 'second', 'before archiving']);
  await expectHeard(await site.chatIn(opened), ['new task', 'and its detail']);
  expect(readsOfIdle()).toHaveLength(before);
  const cursors = (await site.records()).filter(({ verb }) => verb === 'discord.read');
  expect(cursors.length).toBeLessThan(await textsIn(site).then(({ length }) => length));
});

test('nothing old is run: not at first, not for somebody admitted later, not if it was served', async () => {
  const site = await DiscordSite.prepare();
  const { discord, bot } = site;
  const { owner, stranger, channel } = discord;
  const old = owner.say(channel, `${bot.mention} from before`);
  owner.say(owner.startThread(old, 'old'), `${bot.mention} from before`);
  await site.connect();
  const { thread, chat } = await site.mention('first');
  await expectHeard(chat, ['first']);

  await site.stop();
  stranger.say(channel, `${bot.mention} as a stranger`);
  stranger.say(thread, 'as a stranger');
  addReaction(discord.world, owner.say(channel, `${bot.mention} served`), bot.id, '🏁');
  owner.say(thread, 'second');
  site.setting.humans.push(stranger.id);
  await site.connect();

  stranger.say(thread, 'as a guest');
  await expectHeard(await site.chatIn(thread), ['first', 'second', 'as a guest']);
  await expectHeard((await site.mention('last')).chat, ['last']);
  expect(await textsIn(site)).toEqual(['first', 'second', 'as a guest', 'last']);
});

test('what is written in a new thread waits for the mention that it is on', async () => {
  const site = await DiscordSite.start();
  const { discord, bot } = site;
  const files = [{ name: 'a.txt', data: 'a', contentType: 'text/plain' }];
  const download = discord.hold(/attachments/);
  const mention = discord.owner.say(discord.channel, `${bot.mention} first`, { files });
  await download.reached();

  const thread = await discord.thread(mention);
  discord.owner.say(thread, 'second');
  await until(() => discord.requests(new RegExp(`^GET .*${thread.id}/messages$`)).length > 0);
  download.lift();
  await expectHeard(await site.chatIn(thread), ['first', 'second']);
});

test('a stop between any two steps gives one conversation with the message', async () => {
  const site = await DiscordSite.start();
  const { discord, bot } = site;
  const { owner, channel } = discord;
  const files = [{ name: 'a.txt', data: 'a', contentType: 'text/plain' }];
  async function interrupt(text: string, request: RegExp, meanwhile?: (id: string) => unknown) {
    const hold = discord.hold(request, { after: true });
    const message = owner.say(channel, `${bot.mention} ${text}`, { files });
    await hold.reached();
    await meanwhile?.(message.id);
    await site.restart(() => hold.lift());
    await expectHeard(await site.chatIn(await discord.thread(message)), [text]);
  }

  await interrupt('after the thread', /^POST .*threads$/);
  await interrupt('after the conversation', /^POST .*threads$/, (id) => {
    const agent = viewOf(site.room).agents[0].id;
    return site.room.run({ type: 'newConversation', agent, key: conversationKey('scout', id) });
  });
  await interrupt('after the link', /attachments/);
  expect(viewOf(site.room).agents).toHaveLength(1);
  expect(conversationsOf(site)).toHaveLength(3);
  expect(discord.threads).toHaveLength(3);
  expect(discord.messages.filter(({ text }) => /left out|did not get/.test(text))).toEqual([]);
});

test('a refusal that Discord had not taken when the room closed is told after all', async () => {
  const site = await DiscordSite.prepare();
  site.setting.bots[0].agentType = 'nonesuch';
  await site.connect();
  const { discord, bot } = site;
  const fault = discord.fail(/^POST .*messages$/, { with: 502, times: Infinity });
  const message = discord.owner.say(discord.channel, `${bot.mention} refused`);
  await fault.reached();

  await site.restart(() => fault.lift());
  await expect.poll(() => message.reactions).toEqual(['⚠️']);
  expect(textsWith(discord.channel, 'scout did not get this message')).toHaveLength(1);
});
