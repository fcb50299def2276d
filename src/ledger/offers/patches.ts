import * as z from 'zod';
import { changedFileSchema } from '../files/patches';

/** Of any home, each named `<hash of its edit>/<index>`. */
const hunks = z.array(z.string());

export const OFFER_PATCHES = {
  // offers:<path>
  /** An owner's word on a conflict between homes. Of several on one hunk, the latest counts. */
  'offer.ruled': z.object({ keeps: hunks, drops: hunks }),
  /** They are no longer offered on this home. To everyone else it means nothing. */
  'offer.dismissed': z.object({ hunks }),

  // take:<id>
  /** The edits by which the owner took offers in one go, so that they can be undone together. */
  'offer.taken': z.object({ files: z.array(changedFileSchema) }),
};

export function offersArtifact(path: string): string {
  return `offers:${path}`;
}
