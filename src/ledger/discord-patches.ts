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
    'contest',
    'override',
    'note',
  ]),
  scope: z.string().optional(),
  turn: z.string().optional(),
  /** Of the request, question or conflict. For a cue, the hash of the record that it tells of. */
  id: z.string().optional(),
  /** It is the last message of a reply. */
  isLast: z.boolean().optional(),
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
    /** The thread also gets what came up to `since`, in short. */
    hasHistory: z.boolean().optional(),
  }),
  /** Without a reason, the owner has ended it. */
  'discord.unlinked': z.object({ scope: z.string(), reason: z.string().optional() }),

  // mirror:<thread>/<scope> and mirror:erasures
  /** Discord has all that the records up to this one call for. The latest counts. */
  'discord.mirrored': z.object({ upTo: positionSchema }),

  // post:<hash of its key>
  /** A message is about to be sent. Its `likeness` finds it in the channel if no answer comes. */
  'discord.posting': z.object({
    channelId: z.string(),
    likeness: z.string(),
    digest: z.string(),
    /** Of a post that is expected to change, so that it can be closed even if no answer comes. */
    open: z
      .object({ post: z.string(), bot: z.string(), about: subjectSchema, isDm: z.boolean() })
      .optional(),
  }),
  /** How the post stands. The latest counts. */
  'discord.posted': z.object({
    post: z.string(),
    bot: z.string(),
    channelId: z.string(),
    messageId: z.string(),
    about: subjectSchema,
    isDm: z.boolean(),
    /** Discord's error code, if it is in the channel because a DM was refused. */
    dmRefusal: z.number().optional(),
    /** Of its body. Absent while edits go unrecorded. */
    digest: z.string().optional(),
    /** The artifact of its `discord.opened`, while it is open. */
    opening: z.string().optional(),
    isPinned: z.boolean().optional(),
    isDeleted: z.boolean().optional(),
  }),

  // discord:<message id>
  /** Leads from a message to its post. */
  'discord.identified': z.object({ post: z.string() }),

  // opening:<hash>
  /** The post is expected to change, until `discord.closed`. */
  'discord.opened': z.object({ post: z.string(), kind: subjectSchema.shape.kind }),
  /** On a post's own artifact, it says that Discord has refused the post. */
  'discord.closed': z.object({}),

  // admitted:<channel>/<bot>
  /** The bot hears the messages after `start`, and of each user those after the id given for them. */
  'discord.admitted': z.object({
    bot: z.string(),
    start: z.string(),
    users: z.record(z.string(), z.string()),
  }),

  // cursors:<channel>/<bot>
  /** The bot has dealt with all messages up to `floor`, and in some channels up to a later one. */
  'discord.read': z.object({
    bot: z.string(),
    floor: z.string(),
    ahead: z.record(z.string(), z.string()),
  }),

  // card:<id of the first conflict that it offered>
  /** The conflict that a card offers from now on. Its drafts are in the order of their letters. */
  'discord.offered': z.object({
    conflict: z.string(),
    path: z.string(),
    line: z.number(),
    drafts: z.array(
      z.object({
        hunk: z.string(),
        scope: z.string().optional(),
        /** How many hunks it has, in a conflict between members. */
        size: z.number().optional(),
      }),
    ),
  }),
};

export type Speaker = z.infer<typeof speakerSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type Subject = z.infer<typeof subjectSchema>;
