import * as z from 'zod';
import { placeSchema } from './place';

export const positionSchema = z.object({ time: z.number(), hash: z.string() });

const hunksByFile = z.array(z.object({ path: z.string(), hunks: z.array(z.string()) }));

export const FRONTIER_PATCHES = {
  // rewind:<id>
  /**
   * Puts a conversation, its edits or both back as they were at the record `to`. `from` is its last
   * record before this one, so a rewind to there takes this one back.
   */
  'frontier.rewind': z.object({
    to: positionSchema,
    from: positionSchema,
    reason: z.enum(['message', 'retry', 'edit', 'checkpoint', 'bringBack']),
    /** The name, if it returns to a checkpoint. */
    checkpoint: z.string().optional(),
    /** False if only files go back. */
    movesConversation: z.boolean(),
    /** Absent if the files stay as they are. */
    files: z.object({ undone: hunksByFile, redone: hunksByFile }).optional(),
    place: placeSchema.optional(),
  }),

  // turn:<id>, the turn that the checkpoint follows
  /** `at` is the record to rewind to. */
  'frontier.checkpoint': z.object({
    name: z.string(),
    at: positionSchema,
    place: placeSchema.optional(),
  }),
  'frontier.unpinned': z.object({ name: z.string() }),
};
