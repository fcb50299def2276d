import { existsSync, writeFileSync } from 'node:fs';
import { GatewayDispatchEvents } from 'discord-api-types/v10';
import { expect, it } from 'vitest';
import type { Message } from '../support/discord/model';
import { DiscordSite } from '../support/discord/site';
import { afterTurns } from '../support/guests';
import { rewindsOf } from '../support/rewind';
import { until, type Chat } from '../support/room';

async function start(bots?: string[]) {
  const site = await DiscordSite.start({ bots });
  site.settings['quipu.permissions'] = { preset: 'bypass' };
  const { discord } = site;
  return { site, discord, owner: discord.owner };
}

async function expectMark(site: DiscordSite, message: Message, emoji: string, bot = site.bot) {
  await expect.poll(() => message.reactionsOf(bot)).toEqual([emoji]);
}

async function patchesOf(site: DiscordSite, wanted: string) {
  return (await site.records()).filter(({ verb }) => verb === wanted).map(({ patch }) => patch);
}

function liveMessages(chat: Chat): string[] {
  return chat.rows.flatMap((row) => (row.kind === 'message' && !row.isRewound ? row.text : []));
}

it('takes all four on the top-level message, in any spelling, from the owner alone', async () => {
  const { site, discord, owner } = await start();
  const { message, thread, chat } = await site.mention('write a.txt a\nuntil go');
  await until(() => existsSync(site.file('a.txt')));

  for (const other of [discord.human, discord.stranger, discord.peer]) {
    ['🛑', '🔁', '⏪', '🧷'].forEach((emoji) => other.react(message, emoji));
  }
  owner.react(message, '⏪');
  await discord.message(thread, /Nothing was rewound\. scout is in the middle of a turn/);
  owner.react(message, '🧷');
  await discord.message(thread, 'No checkpoint was set. That turn has not ended yet.');
  expect(chat.status.hasTurn).toBe(true);

  owner.react(message, ':octagonal_sign:');
  await expectMark(site, message, '⏹️');
  await discord.message(thread, 'Stopped');

  writeFileSync(site.file('go'), '');
  owner.react(message, '🔁\uFE0F');
  await expectMark(site, message, '🏁');

  owner.unreact(message, '🧷');
  owner.react(message, ':safety_pin:');
  await discord.message(thread, 'Set the checkpoint "Discord 1".');
  await expect.poll(() => chat.endings[1].checkpoints).toEqual(['Discord 1']);

  owner.unreact(message, '⏪');
  owner.react(message, '⏪\uFE0F');
  await discord.message(thread, 'Rewound the conversation from Discord. Files stay as they are.');
  await expect.poll(() => liveMessages(chat)).toEqual([]);
  expect(existsSync(site.file('a.txt'))).toBe(true);

  owner.unreact(message, '🔁\uFE0F');
  owner.react(message, ':repeat:');
  await discord.message(thread, 'Nothing was tried again. That turn is already rewound.');
  owner.unreact(message, ':octagonal_sign:');
  owner.react(message, '🛑');
  await discord.message(thread, 'Nothing was stopped. No turn is running.');

  const place = 'discord';
  expect(await patchesOf(site, 'turn.stopped')).toEqual([{ place }]);
  expect(await patchesOf(site, 'frontier.checkpoint')).toMatchObject([{ place }]);
  expect(await patchesOf(site, 'frontier.rewind')).toMatchObject([
    { place, reason: 'retry' },
    { place, reason: 'message' },
  ]);
  expect(thread.texts.filter((text) => text.startsWith('⚠️ No'))).toHaveLength(4);
  expect(discord.channel.posts).toEqual([message]);
  expect(site.warnings).toEqual([]);
});

it('finds the turn of a reply, a person’s message, the DM transcript and the Workbench', async () => {
  const { site, discord, owner } = await start();
  const { thread, chat } = await site.mention('say One');
  const second = owner.say(thread, 'say Two');
  const reply = await discord.message(thread, /^Two\n/);
  await afterTurns(chat, 2);

  owner.react(await discord.message(site.dm, /───\nOne/), '🧷');
  await expect.poll(() => chat.endings[0].checkpoints).toEqual(['Discord 1']);
  owner.react(await until(() => thread.pins[0]), '🧷');
  await expect.poll(() => chat.endings[1].checkpoints).toEqual(['Discord 2']);

  discord.gateway.copiesOf = (type) => (type === GatewayDispatchEvents.MessageReactionAdd ? 2 : 1);
  owner.react(reply, '🔁');
  await afterTurns(chat, 3);
  owner.unreact(reply, '🔁');
  owner.react(reply, '🔁');
  await afterTurns(chat, 4);
  await expectMark(site, second, '🏁');

  owner.react(second, '⏪');
  await expect.poll(() => liveMessages(chat)).toEqual(['say One']);
  owner.react(discord.stranger.say(thread, 'Hello?'), '🔁');
  await discord.message(thread, 'That message belongs to no turn.');
  expect(rewindsOf(chat)).toHaveLength(3);
  expect(thread.texts.filter((text) => text.startsWith('⚠️ No'))).toHaveLength(1);
});

it('returns to a checkpoint by ⏪ on its cue, and takes that back by ⏪ on the next', async () => {
  const { site, discord, owner } = await start();
  const { message, thread, chat } = await site.mention('say One');
  await afterTurns(chat, 1);
  owner.react(message, '🧷');
  const checkpoint = await discord.message(thread, '"Discord 1". ⏪ here returns to it.');
  owner.say(thread, 'say Two');
  await afterTurns(chat, 2);

  owner.react(checkpoint, '⏪');
  const rewind = await discord.message(thread, /from Discord to the checkpoint.*takes that back/);
  await expect.poll(() => liveMessages(chat)).toEqual(['say One']);

  owner.react(rewind, '⏪');
  await discord.message(thread, /Brought the conversation back.* Files stay as they are\./);
  await expect.poll(() => liveMessages(chat)).toEqual(['say One', 'say Two']);

  const named = { scope: chat.scope, name: 'Discord 1' };
  await site.room.run({ type: 'removeCheckpoint', ...named });
  await site.room.run({ type: 'checkpoint', ...named });
  owner.unreact(checkpoint, '⏪');
  owner.react(checkpoint, '⏪');
  await discord.message(
    thread,
    'Nothing was rewound. The checkpoint "Discord 1" has been removed.',
  );
  expect(rewindsOf(chat)).toHaveLength(2);
});

it('keeps a guest’s turn a guest’s, and takes no 🔁 on a card for a retry', async () => {
  const { site, discord, owner } = await start();
  const { message, chat } = await site.mention('write a.txt a', { by: discord.human });
  const card = await discord.message(site.dm, '🔐');
  await chat.settle(await chat.request(), 'deny');
  await afterTurns(chat, 1);

  owner.react(card, '🔁');
  owner.react(message, '🔁');

  await chat.request();
  expect(chat.view.approvals).toMatchObject([{ guest: { name: 'hana' } }]);
  owner.react(card, '🛑');
  await expectMark(site, message, '⏹️');
  expect(rewindsOf(chat)).toHaveLength(1);
  expect(discord.messages.filter(({ text }) => text.includes('Nothing was'))).toEqual([]);
});

it('has each bot of a thread act once, on its own conversation', async () => {
  const { site, discord, owner } = await start(['scout', 'smith']);
  const [scout, smith] = site.bots;
  const message = owner.say(discord.channel, `${scout.mention} ${smith.mention} \nwait`);
  const thread = await discord.thread(message);
  const chats = [await site.chatIn(thread, scout), await site.chatIn(thread, smith)];
  await until(() => site.prompts.length === 2);

  owner.react(message, '🛑');
  await expectMark(site, message, '⏹️', scout);
  await expectMark(site, message, '⏹️', smith);

  const own = owner.say(thread, `${smith.mention} say Mine`);
  await expectMark(site, own, '🏁', smith);
  owner.react(own, '⏪');
  owner.react(message, '🧷');

  await expect
    .poll(() => chats.map((chat) => chat.endings[0].checkpoints))
    .toEqual([['Discord 1'], ['Discord 1']]);
  expect(chats.map((chat) => rewindsOf(chat).length)).toEqual([0, 1]);
  expect(await patchesOf(site, 'turn.stopped')).toHaveLength(2);
  expect(thread.texts.filter((text) => text.startsWith('⚠️ No'))).toEqual([]);
});

it('after an outage obeys a new 🛑, but neither a spent one nor a ⏪', async () => {
  const { site, discord, owner } = await start();
  const { message: first, thread, chat } = await site.mention('say One');
  const running = owner.say(thread, 'until go\nsay Done');
  await expectMark(site, running, '👀');

  async function outage(meanwhile = () => {}): Promise<void> {
    const { logins } = site.bot;
    discord.beginOutage();
    meanwhile();
    discord.endOutage();
    await until(() => site.bot.logins > logins);
    await site.connected();
  }

  await outage(() => {
    owner.react(first, '⏪');
    discord.human.react(running, '🛑');
    owner.react(running, '🛑');
  });
  await expectMark(site, running, '⏹️');

  owner.react(running, '🔁');
  await expectMark(site, running, '👀');
  await outage();
  owner.react(first, '🧷');
  await discord.message(thread, 'Set the checkpoint');
  writeFileSync(site.file('go'), '');

  await expectMark(site, running, '🏁');
  await expect.poll(() => liveMessages(chat)).toEqual(['say One', 'until go\nsay Done']);
});

it('sends a message that a restart caught in the queue, and rewinds nothing for it', async () => {
  const { site, discord, owner } = await start();
  const { thread, chat: before } = await site.mention('wait');
  await until(() => site.prompts.length === 1);
  const queued = discord.human.say(thread, 'say Queued');
  await until(() => liveMessages(before).includes('say Queued'));
  await site.restart();
  await discord.message(thread, /Not sent\..* Write it again, or as the owner react with 🔁/);
  await expectMark(site, queued, '⚠️');

  const chat = await site.chatIn(thread);
  await expectMark(site, owner.say(thread, 'say Later'), '🏁');
  owner.react(queued, '🔁');
  await expectMark(site, queued, '🏁');
  await afterTurns(chat, 4);
  expect(rewindsOf(chat)).toEqual([]);

  // From now on it stands for the turn that has run.
  owner.unreact(queued, '🔁');
  owner.react(queued, '🔁');
  await afterTurns(chat, 5);
  await expect
    .poll(() => liveMessages(chat))
    .toEqual(['wait', 'say Queued', 'say Later', 'say Queued']);
  expect((await patchesOf(site, 'channel.message')).at(-1)).toMatchObject({
    speaker: { name: 'hana' },
  });
});
