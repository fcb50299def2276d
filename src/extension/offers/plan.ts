import type { OfferSelection } from '../../room/offers/commands';
import type { OfferPreview } from '../../room/offers/views';
import type { FolderRoom } from '../rooms/folder-room';

/** What Take and Dismiss act on: one member's changes to some files. */
export interface Target {
  room: FolderRoom;
  /** A fingerprint. */
  member: string;
  memberName: string;
  paths: string[];
  /** Also what does not fit, in place of the lines here. */
  replaces?: boolean;
}

/** A preview, whose token lets the room do just what it shows. */
export interface Plan extends OfferPreview {
  target: Target;
}

export async function planOf(target: Target): Promise<Plan> {
  const client = await target.room.open();
  return { ...(await client.run({ type: 'previewOffers', ...selectionOf(target) })), target };
}

export function selectionOf({ member, paths, replaces = false }: Target): OfferSelection {
  return { member, paths, replaces };
}

export function pathsIn({ files, left }: Plan): string[] {
  return [...new Set([...files, ...left].map(({ path }) => path))];
}
