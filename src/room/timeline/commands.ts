import * as z from 'zod';
import { positionSchema } from '../../ledger/frontier-patches';
import { KINDS } from './kinds';
import type { Mark, Participant, RecordAnswer, TimelinePage } from './views';

const MOST_ITEMS = 500;

/** Conditions are joined by "and". Case does not matter. */
const filterSchema = z.object({
  /** A participant's id: what they did, and all that was said and done in their conversations. */
  agent: z.string().optional(),
  /** A part of a path. */
  file: z.string().optional(),
  kind: z.enum(KINDS).optional(),
  /** A part of what a record tells, a verb, or the start of a hash. */
  text: z.string().optional(),
  /** Also the records that the story is complete without. */
  withBookkeeping: z.boolean().optional(),
});

/** These only read, and the room's length does not change what they cost. */
export const timelineCommandSchemas = [
  /** The records next to `from`, without it. If it is absent, from the far end of the ledger. */
  z.object({
    type: z.literal('timelinePage'),
    direction: z.enum(['older', 'newer']),
    from: positionSchema.optional(),
    filter: filterSchema.optional(),
    limit: z.int().positive().max(MOST_ITEMS),
  }),
  /** Apart from the page, since it folds the files that the records edit, and later records change it. */
  z.object({ type: z.literal('timelineFates'), hashes: z.array(z.string()).max(MOST_ITEMS) }),
  z.object({ type: z.literal('timelineParticipants') }),
  /** `withoutFates` leaves the marks of `timelineFates` out, and so waits for no file's history. */
  z.object({
    type: z.literal('whyRecord'),
    hash: z.string(),
    withoutFates: z.boolean().optional(),
  }),
] as const;

export type TimelineFilter = z.infer<typeof filterSchema>;

export interface TimelineResults {
  timelinePage: TimelinePage;
  /** By hash, for those that no longer stand. */
  timelineFates: { fates: Record<string, Mark[]> };
  /** The owner, Quipu, and every agent that the room has had. */
  timelineParticipants: { participants: Participant[] };
  whyRecord: RecordAnswer;
}
