import { expect } from 'vitest';
import type { Channel, Message } from '../../support/discord/model';
import { DiscordSite, type SitePlan } from '../../support/discord/site';
import { Chat, until } from '../../support/room';

/** A site with one mirrored conversation, and the operator notes of its first run. */
export async function mirrored(plan: SitePlan = {}) {
  const site = await DiscordSite.start(plan);
  const notes: string[] = [];
  site.room.watchNews((news) => news.type === 'discord' && notes.push(news.note.text));
  const chat = await Chat.begin(site.room);
  return { site, discord: site.discord, chat, thread: await site.mirror(chat), notes };
}

export function cardsIn(channel: Channel, glyph = '🔐'): Message[] {
  return channel.posts.filter(({ content }) => content.startsWith(glyph));
}

/** Waits for a card that has these words and can be answered. Its conversation's title does not count. */
export function openCard(channel: Channel, words: string, glyph = '🔐'): Promise<Message> {
  return until(() =>
    cardsIn(channel, glyph).find(
      ({ text, buttons }) => text.replace(/“.*”/, '').includes(words) && buttons.length > 0,
    ),
  );
}

export async function expectClosed(card: Message, words: string): Promise<void> {
  await expect.poll(() => card.text).toContain(words);
  expect(card.buttons).toEqual([]);
}

/** A card shows in Discord a moment before the bridge has recorded that it does. */
export async function delivered(site: DiscordSite): Promise<void> {
  await until(() => site.view.waiting === 0);
}
