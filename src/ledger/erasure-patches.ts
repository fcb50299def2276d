import * as z from 'zod';

export const ERASURE_PATCHES = {
  // erasure:<hash of the erased record>
  'record.erased': z.object({
    /** That of the erased record. */
    verb: z.string(),
    /** What folds read in place of its patch: the same structure, without the erased words. */
    remains: z.unknown().optional(),
    /** For an edit: short digests of the lines on disk that still held what was erased. */
    lingering: z.array(z.string()).optional(),
  }),
};
