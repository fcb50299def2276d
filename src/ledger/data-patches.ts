import * as z from 'zod';

export const DATA_PATCHES = {
  'ledger.imported': z.object({
    /** The name of the file, without its folder. Absent for standard input. */
    name: z.string().optional(),
    /** How many records were new. */
    added: z.number(),
    /** It was cancelled or failed after these. */
    isPartial: z.boolean().optional(),
  }),
};
