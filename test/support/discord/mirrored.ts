import { expect } from 'vitest';
import { Chat } from '../room';
import type { Channel, Message } from './model';
import { DiscordSite, type SitePlan } from './site';

/** A conversation that began in the panel, and its thread. */
export async function mirroredChat(plan?: SitePlan) {
  const site = await DiscordSite.start(plan);
  const chat = await Chat.begin(site.room);
  const thread = await site.mirror(chat);
  const workbench = await site.discord.message(thread, 'Workbench');
  return { site, discord: site.discord, chat, thread, workbench };
}

/** Waits until a message has this reaction and no other. */
export async function marked(message: Message, emoji: string): Promise<void> {
  await expect.poll(() => message.reactions).toEqual([emoji]);
}

/** What a thread's posts say, without the Workbench and the small print. */
export function spokenIn(thread: Channel): string[] {
  return thread.texts
    .filter((text) => !text.includes('**Workbench**'))
    .map((text) => text.replace(/^-# .*$/gm, '').trim())
    .filter(Boolean);
}
