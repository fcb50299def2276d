import type { Part } from '../../room/review/commands';
import type { BlockView } from '../../room/review/views';
import type { Review } from './review';

/** What Keep, Undo and Redo act on: a block, or else a file, or else the whole review. */
export interface Target {
  review: Review;
  path?: string;
  block?: BlockView;
}

export function partsOf({ path, block }: Target): Part[] | undefined {
  return path === undefined ? undefined : [{ path, hunks: block?.hunks }];
}
