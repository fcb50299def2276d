import * as z from 'zod';

const wholeNumber = z.string().regex(/^-?\d{1,20}$/);

/** A place in the feed's order: by transaction, and within one by `seq`. */
const placeSchema = z.object({ tx: wholeNumber, seq: wholeNumber });

/**
 * How far a room's feed has been read. Transactions get their numbers as they begin and show their
 * rows as they commit, so reading passes some that are still open. It neither waits for those nor
 * forgets them: they are `gaps`, which every read looks into until they have ended.
 */
export const cursorSchema = z.object({
  /** Changes when the tables are made anew and when rows are deleted. */
  epoch: z.string(),
  /** The furthest row that was read. */
  head: placeSchema.extend({ arrived: z.string() }).optional(),
  gaps: z.array(placeSchema),
  /** Of the rows that were last counted, how many are unread. */
  remaining: z.number(),
});

export type Cursor = z.infer<typeof cursorSchema>;
export type Place = z.infer<typeof placeSchema>;

/** Before any `seq`, also one that was written by hand. */
export const FIRST_SEQ = '-9223372036854775808';

export interface Progress {
  /** The last row of the page. */
  last: Cursor['head'];
  /** Whether the page ended before the rows did. */
  isCut: boolean;
  /** The transactions that were open as it was read. */
  open: string[];
}

export function advance(cursor: Cursor, { last, isCut, open }: Progress): Cursor {
  const head =
    last && (!cursor.head || BigInt(last.tx) >= BigInt(cursor.head.tx)) ? last : cursor.head;
  const unfinished = cursor.gaps.flatMap((gap) => {
    if (isCut && last && BigInt(gap.tx) >= BigInt(last.tx)) {
      return gap.tx === last.tx ? { tx: gap.tx, seq: last.seq } : gap;
    }
    return open.includes(gap.tx) ? gap : [];
  });
  const passed = open
    .filter((tx) => BigInt(tx) > BigInt(cursor.head?.tx ?? 0) && BigInt(tx) < BigInt(head?.tx ?? 0))
    .map((tx) => ({ tx, seq: FIRST_SEQ }));
  return { ...cursor, ...(head && { head }), gaps: [...unfinished, ...passed] };
}
