import * as z from 'zod';
import type { TypeAmong } from '../command-type';

export const rigCommandSchemas = [
  /** Looks for rigs again. With a name, switches to that one for good. It starts if it is enabled. */
  z.object({ type: z.literal('loadRig'), name: z.string().optional() }),
  /** Starts the rig. `consent` is the token of what the owner was shown, if it asks for any. */
  z.object({ type: z.literal('enableRig'), consent: z.string().optional() }),
  /** Stops watching and running. What was running stays in the queue. */
  z.object({ type: z.literal('disableRig') }),
  /** A paused rig queues changes, and starts no run. */
  z.object({ type: z.literal('pauseRig'), isPaused: z.boolean() }),
  /** Queues strands for a knot, whether or not they have changed. */
  z.object({
    type: z.literal('runKnot'),
    loom: z.string(),
    knot: z.string(),
    files: z.array(z.string()).min(1),
  }),
  z.object({ type: z.literal('listStrands'), loom: z.string(), knot: z.string() }),
  z.object({ type: z.literal('retryRun'), id: z.string() }),
  /** Stops those entries or takes them from the queue. Without `ids`, all. */
  z.object({ type: z.literal('cancelRuns'), ids: z.array(z.string()).optional() }),
  /** Queues the held changes, or lets them go. Fails unless `count` is how many there are. */
  z.object({
    type: z.literal('answerHeld'),
    count: z.int(),
    isAccepted: z.boolean(),
    /** Nobody has looked at them, so the cap on runs holds for them. */
    isUnseen: z.boolean().optional(),
  }),
  /** Keeps changes of a file waiting for that long, as while it is typed in. Zero ends the wait. */
  z.object({ type: z.literal('deferStrand'), file: z.string(), ms: z.int().min(0).max(60_000) }),
] as const;

export type RigCommandType = TypeAmong<typeof rigCommandSchemas>;

export interface RigResults {
  listStrands: { files: string[] };
}
