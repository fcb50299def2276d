import { expect, test } from 'vitest';
import type { Channel } from '../../support/discord/model';
import type { Saying } from '../../support/discord/person';
import { PASSWORD, postgresForFile } from '../../support/postgres';
import { until } from '../../support/room';
import { openCard } from '../cards/support';
import { teamOn, type Machine } from './support';

const server = postgresForFile();

function repliesBy({ site }: Machine, thread: Channel): string[] {
  return thread.posts
    .filter(({ author, content }) => author.id === site.bot.id && content.includes('traced from'))
    .map(({ content }) => content.split('\n')[0]);
}

test('one member’s bot answers each message of a thread in which two take part', async () => {
  const { discord, ann, bea } = await teamOn(server, 'human');
  await Promise.all([ann.site.connect(), bea.site.connect()]);
  const [scout, rover] = [ann.site.bot, bea.site.bot];
  // Both machines list this person.
  const { thread } = await ann.site.mention('say one', { by: discord.human });
  const first = await discord.message(thread, /^one/);
  async function say(word: string, opening = '', saying?: Saying): Promise<void> {
    discord.human.say(thread, `${opening} say ${word}`.trim(), saying);
    await discord.message(thread, new RegExp(`^${word}`));
  }

  await say('two', rover.mention);
  await say('three');
  await say('four', '', { replyTo: first });
  await say('five');
  await say('six', '@rover');
  await say('seven', rover.mention, { replyTo: first });
  // Each reads in order, so once both have answered these, neither has an earlier one left.
  await say('eight', scout.mention);
  await say('nine', rover.mention);
  expect(repliesBy(ann, thread)).toEqual(['one', 'four', 'five', 'eight']);
  expect(repliesBy(bea, thread)).toEqual(['two', 'three', 'six', 'seven', 'nine']);
});

test('a member’s threads, requests and guests are nothing to another’s bridge', async () => {
  const { database, discord, ann, bea, sync } = await teamOn(server, 'owner');
  // With one name for both bots, every record of Ann's bridge looks like one of Bea's.
  bea.site.setting.bots[0].name = 'scout';
  bea.site.tokens.scout = bea.site.bot.token;
  bea.site.setting.humans = [];
  await Promise.all([ann.site.connect(), bea.site.connect()]);
  const { thread, chat } = await ann.site.mention('run touch Private', { by: discord.human });
  const card = await openCard(ann.person.dmWith(ann.site.bot), 'touch Private');
  await sync();
  await bea.restart(database);

  const mirror = bea.peer.room.run({ type: 'mirrorToDiscord', scope: chat.scope });
  await expect(mirror).rejects.toThrow(/conversation/);
  expect(await bea.person.click(card, 'Allow').privateReply()).toBe('Not authorized');
  bea.person.react(card, '✅');
  bea.person.say(thread, 'say Unasked');
  discord.human.say(thread, `${bea.site.bot.mention} say Unlisted`);
  await until(() => bea.site.bot.commands.length === 1);
  const timeline = bea.person.command(
    discord.channel,
    'timeline',
    { text: 'Private' },
    bea.site.bot,
  );
  expect(await timeline.privateReply()).toBe('There is no such record here.');

  expect(bea.site.view.threads).toEqual([]);
  bea.person.say(thread, `${bea.site.bot.mention} say Own`);
  await discord.message(thread, /^Own/);
  expect(repliesBy(bea, thread)).toEqual(['Own']);
  const posts = discord.messages.filter(({ author }) => author.id === bea.site.bot.id);
  expect(posts.filter(({ text }) => /Private|🔐/.test(text))).toEqual([]);
  expect(ann.peer.view.approvals).toHaveLength(1);

  await sync();
  const shared = JSON.stringify(await bea.peer.entries());
  expect(shared).toContain(card.id);
  for (const secret of [ann.site.bot.token, bea.site.bot.token, PASSWORD]) {
    expect(shared).not.toContain(secret);
  }
});
