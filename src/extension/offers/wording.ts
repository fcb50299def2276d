import { counted } from '../../common/counted';
import type { ListedOffer } from '../../room/offers/views';
import { describePlace } from '../../webview/shared/file-place';
import { dotted } from '../dotted';
import { clipped } from '../notification-text';
import { shortened } from '../review/outcomes';
import { changeOf } from '../review/wording';
import type { Plan, Target } from './plan';
import { placeHere, type Contest } from './shelves';

/** Such as "Bea’s changes to a.txt" or "Bea’s changes to 3 files". */
export function describeTarget({ memberName, paths: own }: Target, paths = own): string {
  const where = paths.length === 1 ? clipped(paths.join()) : counted(paths.length, 'file');
  return `${memberName}’s changes to ${where}`;
}

/** Such as "does not fit · +2 −1". What needs a look comes first, since a narrow view cuts the end. */
export function describeOffer(offer: ListedOffer): string {
  const { fits, added, removed } = offer;
  const isPartly = fits.fits + fits.wins > 0;
  return dotted(
    fits.conflict > 0 && (isPartly ? 'partly in conflict' : 'in conflict'),
    fits.misfit > 0 && (isPartly ? 'partly fits' : 'does not fit'),
    fits.wins > 0 && 'overrides yours',
    changeOf(offer),
    [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(' '),
  );
}

/** A sentence for each way in which an offer does not simply merge. */
export function explainOffer({ fits }: ListedOffer): string[] {
  return [
    fits.conflict > 0 && 'An equal has changed the same lines, and no owner has ruled yet.',
    fits.misfit > 0 && 'The lines here are not those that it changed.',
    fits.wins > 0 && 'It has won over a draft in your file, and takes its place.',
  ].filter((sentence) => sentence !== false);
}

export function describeLeft({ left }: Plan): string[] {
  return shortened(
    left.map((each) => `${describePlace({ ...each, path: clipped(each.path) })}: ${each.reason}`),
  );
}

/** All of them, since a member could hide one among many. */
export function describeCautions({ files }: Plan): string[] {
  return files
    .filter(({ cautions }) => cautions.length > 0)
    .map(({ path, cautions }) => `${path}: ${cautions.join(' ')}`);
}

/** By the line in this folder's own draft, if it has one. */
export function placeOf({ room, path, conflict }: Contest): { path: string; line?: number } {
  const [own] = conflict.drafts.flatMap((draft) => placeHere(room, draft) ?? []);
  return { path, line: (own ?? conflict.drafts[0]?.places[0])?.line };
}
