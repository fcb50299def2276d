import { expect, test } from 'vitest';
import { DiscordSite } from '../../support/discord/site';
import { Chat, until } from '../../support/room';
import { delivered } from '../cards/support';
import {
  contextOf,
  conversationsOf,
  excerptOf,
  expectHeard,
  heardBy,
  messagesIn,
  textsWith,
} from './support';

const PAUSED = 'paused until a person writes here';

/** A script on which two bots answer each other that many times. */
function rally(times: number): string {
  const calls = Array.from({ length: times }, (_, n) => (n % 2 === 0 ? '@bolt' : '@scout'));
  return `${calls.map((call) => `say ${call} `).join('')}done`;
}

test('every named bot answers in one thread, and an unaddressed message gets one', async () => {
  const site = await DiscordSite.start({ bots: ['scout', 'bolt', 'late'] });
  const { discord, bots } = site;
  const { owner, human, peer } = discord;
  const [scoutBot, boltBot, lateBot] = bots;
  const { thread, chat: scout } = await site.mention(`${boltBot.mention} hello`);
  const bolt = await site.chatIn(thread, boltBot);
  await until(() => textsWith(thread, 'You said: hello').length === 2);
  expect(discord.threads).toEqual([thread]);
  expect(await contextOf(site, 'hello')).toMatch(/addressed there: @(bolt|scout), @late, <@\d+>/);

  owner.say(thread, `${boltBot.mention} only you`);
  await discord.message(thread, 'You said: only you');
  human.say(thread, 'to the last speaker');
  await discord.message(thread, 'You said: to the last speaker');
  const replyTo = thread.posts.find(({ author }) => author.id === scoutBot.id);
  human.say(thread, `${peer.mention} not for ours`);
  peer.say(thread, 'bots have to name', { replyTo });
  human.say(thread, 'to the one replied to', { replyTo });
  await discord.message(thread, 'You said: to the one replied to');

  owner.say(thread, `${lateBot.mention} join us`);
  await expectHeard(await site.chatIn(thread, lateBot), ['join us']);
  await expectHeard(scout, ['hello', 'to the one replied to']);
  await expectHeard(bolt, ['hello', 'only you', 'to the last speaker']);
  expect(excerptOf(await contextOf(site, 'join us'))).toEqual(
    expect.arrayContaining([
      { from: 'olive', role: 'owner', text: '@scout @bolt hello' },
      { from: 'bolt', role: 'bot', text: 'You said: only you' },
      { from: 'hana', role: 'guest', text: 'to the last speaker' },
      { from: 'peer', role: 'bot', text: 'bots have to name' },
    ]),
  );

  await site.restart(() => {
    owner.say(thread, `${boltBot.mention} while away`);
    owner.say(thread, 'and this too');
  });
  await discord.message(thread, 'You said: and this too');
  const taken = (await messagesIn(site)).filter(({ patch }) => patch.text === 'and this too');
  expect(taken.map(({ channel }) => channel)).toEqual([bolt.scope]);
});

test('one of our bots hears another’s whole reply once, and nothing else of it', async () => {
  const site = await DiscordSite.start({ bots: ['scout', 'bolt'] });
  const { thread, chat: scout } = await site.mention('hello');
  await scout.ask('plan ask @bolt', 'think of @bolt', 'say nothing for anybody');

  const paragraphs = ['a_b', 'c', 'd'].map((word) => `${word} `.repeat(400).trim());
  await scout.ask(`say @bolt ${paragraphs.join('\\n\\n')}`);
  const bolt = await site.chatIn(thread, site.bots[1]);
  await until(() => bolt.endings.length === 1);
  site.discord.owner.say(thread, '@bolt that is all');
  await expectHeard(bolt, [paragraphs.join('\n\n'), 'that is all']);
  const { patch } = (await messagesIn(site)).find(({ channel }) => channel === bolt.scope);
  expect(patch.speaker).toEqual({ id: `discord:${site.bot.id}`, name: 'scout', role: 'agent' });
});

test('the history that a thread begins with addresses nobody', async () => {
  const site = await DiscordSite.start({ bots: ['scout', 'bolt'] });
  const chat = await Chat.begin(site.room);
  await chat.ask('say @bolt long ago');
  const thread = await site.mirror(chat);
  await chat.ask('say @bolt now');

  await expectHeard(await site.chatIn(thread, site.bots[1]), ['now']);
  expect(excerptOf(await contextOf(site, 'now'))).toContainEqual({
    from: 'scout',
    role: 'bot',
    text: '@bolt long ago',
  });
});

test('two bots are stopped by the loop guard, also after a restart, and released by a person', async () => {
  const site = await DiscordSite.start({ bots: ['scout', 'bolt'] });
  const { discord } = site;
  const { human, peer } = discord;
  const byBots = async () => (await messagesIn(site)).filter(({ role }) => role === 'agent');

  const { thread } = await site.mention(rally(8));
  await discord.message(thread, PAUSED);
  expect(await byBots()).toHaveLength(4);

  await delivered(site);
  await site.restart();
  // One bot comes to the peer's message only when the other has taken the person's.
  const lagging = discord.hold(
    ({ bot, line }) => bot === site.bots[1] && /^GET .*messages$/.test(line),
    { times: Infinity },
  );
  peer.say(thread, '@scout @bolt still paused');
  human.say(thread, `${site.bot.mention} ${rally(2)}`);
  await discord.message(thread, /^@bolt say @scout done/);
  lagging.lift();
  await discord.message(thread, 'You said: done');
  expect(await byBots()).toHaveLength(6);
  expect(textsWith(thread, PAUSED)).toHaveLength(1);
});

test('the guard is also reset from the panel, and by a person who talks to the peer', async () => {
  const site = await DiscordSite.start();
  site.settings['quipu.loopGuardTurns'] = 1;
  const { human, peer } = site.discord;
  const { thread, chat } = await site.mention('start');
  async function expectPause(times: number, text: string) {
    peer.say(thread, `${site.bot.mention} ${text}`, { pingsNobody: true });
    peer.say(thread, '@scout one too many');
    await expect.poll(() => textsWith(thread, PAUSED)).toHaveLength(times);
  }

  await expectPause(1, 'first');
  await chat.ask('from the panel');
  await expectPause(2, 'second');
  human.say(thread, `${peer.mention} go on`);
  await expectPause(3, 'third');
  await expectHeard(chat, ['start', 'first', 'from the panel', 'second', 'third']);
});

test('a peer cannot get round the guard by opening threads', async () => {
  const site = await DiscordSite.start();
  site.settings['quipu.loopGuardTurns'] = 2;
  const { discord } = site;
  const { peer, channel } = discord;
  ['one', 'two', 'three', 'four'].forEach((text) => peer.say(channel, `@scout ${text}`));
  await discord.message(channel, 'They can start no other');
  const own = peer.startThread(channel, 'its own');
  peer.say(own, '@scout five');
  discord.human.say(own, '@scout a person');
  await expectHeard(await site.chatIn(own), ['a person']);

  await expectHeard((await site.mention('six', { by: peer })).chat, ['six']);
  const titles = () => conversationsOf(site).map(({ title }) => title);
  await expect.poll(() => titles().slice(-2)).toEqual(['two', 'one']);
  expect(titles()).not.toContain('three');
  expect(textsWith(channel, 'They can start no other')).toHaveLength(1);
});

test('of another Quipu, only a whole reply is heard', async () => {
  const site = await DiscordSite.start();
  const { discord } = site;
  const { thread, chat } = await site.mention('say hello');
  const reply = await discord.message(thread, 'traced from');
  const footer = reply.content.replace('hello', '');
  const workbench = await until(() => thread.pins[0]);

  discord.peer.say(thread, `${workbench.content}\nask @scout`);
  discord.peer.say(thread, '🔐 **Permission request: Bash**\necho @scout');
  discord.peer.say(thread, '@scout first part');
  discord.peer.say(thread, `last part${footer}`);
  discord.owner.say(thread, 'end');
  await expectHeard(chat, ['say hello', 'first part\n\nlast part', 'end']);
});

test('a guest is capped at ten messages a minute and told once, and the owner is not', async () => {
  const site = await DiscordSite.start();
  const { owner, human } = site.discord;
  const { thread, chat } = await site.mention('start');
  const texts = (who: string) => Array.from({ length: 13 }, (_, n) => `${who} ${n}`);

  texts('guest').forEach((text) => human.say(thread, text));
  texts('owner').forEach((text) => owner.say(thread, text));
  await until(() => heardBy(chat).includes('owner 12'));
  expect(heardBy(chat)).toEqual(['start', ...texts('guest').slice(0, 10), ...texts('owner')]);
  await site.discord.message(thread, 'You said: owner 12');
  expect(textsWith(thread, 'hana has sent more than 10 messages')).toHaveLength(1);
});
