import * as z from 'zod';
import type { OfferList, OfferPreview, Verdict } from './views';

/** Without `member`, everyone's offers. Without `paths`, every file. A rename comes whole. */
const selection = {
  /** A fingerprint. */
  member: z.string().optional(),
  paths: z.array(z.string()).optional(),
  /** Also what does not fit or is in a conflict, in place of the lines here. Needs `member`. */
  replaces: z.boolean().optional(),
};

export const offerCommandSchemas = [
  z.object({ type: z.literal('listOffers') }),
  /** Changes nothing. */
  z.object({ type: z.literal('previewOffers'), ...selection }),
  /** Does what the preview with that `token` has shown, or else nothing. */
  z.object({ type: z.literal('takeOffers'), ...selection, token: z.string() }),
  /** Hides all that the preview with that `token` has shown, also what it would have left. */
  z.object({ type: z.literal('dismissOffers'), ...selection, token: z.string() }),
  /** Without `paths`, of every file in which members' changes meet. */
  z.object({ type: z.literal('readVerdicts'), paths: z.array(z.string()).optional() }),
  /**
   * For an owner of the shared room. Choosing a draft writes no file: the draft is then offered to
   * each home that lacks it. `text` is written here, in place of the drafts, and offered likewise.
   */
  z.object({
    type: z.literal('ruleOnConflict'),
    path: z.string(),
    conflict: z.string(),
    choice: z.union([z.object({ draft: z.string() }), z.object({ text: z.string() })]),
  }),
] as const;

export type OfferSelection = z.infer<z.ZodObject<typeof selection>>;

export interface OfferResults {
  listOffers: OfferList;
  previewOffers: OfferPreview;
  /** Review and undo have `{ take }` as a subject. `delays` has the files that are not written yet. */
  takeOffers: { take: string; paths: string[]; delays: { path: string; reason: string }[] };
  dismissOffers: { paths: string[] };
  /** By path. */
  readVerdicts: { verdicts: Verdict[] };
  ruleOnConflict: { delay?: string };
}
