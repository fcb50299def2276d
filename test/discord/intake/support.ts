import { expect } from 'vitest';
import type { Interaction } from '../../../src/ledger/record';
import type { Channel } from '../../support/discord/model';
import type { DiscordSite } from '../../support/discord/site';
import { viewOf, type Chat } from '../../support/room';

/** The texts of the messages that a conversation has got. */
export function heardBy(chat: Chat): string[] {
  return chat.rows.flatMap((row) => (row.kind === 'message' ? row.text : []));
}

export async function expectHeard(chat: Chat, texts: string[]): Promise<void> {
  await expect.poll(() => heardBy(chat)).toEqual(texts);
}

export async function messagesIn(site: DiscordSite): Promise<Interaction<'channel.message'>[]> {
  return (await site.records()).filter((record) => record.verb === 'channel.message');
}

export function conversationsOf({ room }: DiscordSite) {
  return viewOf(room).agents.flatMap((agent) => agent.conversations);
}

export function textsWith(channel: Channel, part: string): string[] {
  return channel.texts.filter((text) => text.includes(part));
}

/** What an agent was told after the words of a prompt. */
export async function contextOf(site: DiscordSite, words: string): Promise<string> {
  const blocks = () => site.prompts.find((prompt) => prompt.blocks[0] === words)?.blocks;
  await expect.poll(blocks).toBeDefined();
  return blocks().find((block) => block.includes('Discord thread'));
}

export function excerptOf(context: string): object[] {
  const lines = context.split('\n').filter((line) => line.startsWith('{'));
  return lines.map((line) => JSON.parse(line));
}
