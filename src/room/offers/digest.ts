import * as z from 'zod';
import { summarySchema } from './summary';

/** Raise it when the same records would be summed up differently. */
export const FORMAT = 1;

/** The summaries as of one record, so that a start need not fold every file. It may be thrown away. */
export const digestSchema = z.object({
  format: z.literal(FORMAT),
  /** A hash of the roster that they were made under. */
  roster: z.string(),
  /** The last record to have arrived. Its hash shows whether the store is still the same. */
  cursor: z.object({ seq: z.int(), hash: z.string() }),
  /** The paths that were yet to be surveyed. */
  due: z.array(z.string()),
  summaries: z.array(summarySchema),
});

export type Digest = z.infer<typeof digestSchema>;
