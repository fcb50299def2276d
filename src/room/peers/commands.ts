import * as z from 'zod';

/** A message to a member's conversation is an ordinary `send`. */
export const peerCommandSchemas = [
  /** Takes back a pending one, unless its host takes it first, or puts a refused one away. */
  z.object({ type: z.literal('withdrawMessage'), scope: z.string(), turn: z.string() }),
] as const;
