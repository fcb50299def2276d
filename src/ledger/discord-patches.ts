import * as z from 'zod';
import { positionSchema } from './frontier-patches';

/** Someone other than the owner, whom the owner has admitted. */
export const speakerSchema = z.object({
  /** Such as `discord:<user id>`. It is the name in the record's actor. */
  id: z.string(),
  /** What they were called at the time. */
  name: z.string(),
  role: z.enum(['human', 'agent']),
});

/** The Discord message that a record stands for. */
export const sourceSchema = z.object({
  channelId: z.string(),
  messageId: z.string(),
  userId: z.string(),
});

/** What a post is about, so that a reaction to it finds its way back. */
export const subjectSchema = z.object({
  kind: z.enum([
    'echo',
    'reply',
    'workbench',
    'transcript',
    'cue',
    'approval',
    'question',
    'conflict',
    'override',
  ]),
  scope: z.string().optional(),
  turn: z.string().optional(),
  /** Of the request, question or conflict. */
  id: z.string().optional(),
});

/** All are in the room's channel, so that no page of a conversation loads them. */
export const DISCORD_PATCHES = {
  // thread:<scope>
  /** The bot speaks for the conversation in that thread, from `since` on if that is given. */
  'discord.linked': z.object({
    scope: z.string(),
    bot: z.string(),
    threadId: z.string(),
    /** The channel that the thread is in. */
    channelId: z.string(),
    since: positionSchema.optional(),
  }),
  /** Without a reason, the owner has ended it. */
  'discord.unlinked': z.object({ scope: z.string(), reason: z.string().optional() }),
};

export type Speaker = z.infer<typeof speakerSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type Subject = z.infer<typeof subjectSchema>;
