import path from 'node:path';
import { remembered } from '../../common/remembered';
import type { LinkCheck } from '../../ledger/offers/outside';
import { leadsOutside } from '../../ledger/offers/unsafe-path';
import { pathBelow } from '../../policy/path-below';
import { realPath } from '../permissions/real-path';

/** It asks the disk once about each path, so make one for each count of the records. */
export function linkCheckIn(folder: string): LinkCheck {
  const rootOf = remembered(() => realPath(folder));
  return remembered((name: string) => {
    const below = pathBelow(rootOf(), realPath(path.join(rootOf(), name)));
    return below === undefined || leadsOutside(below);
  });
}
