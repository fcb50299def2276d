import { lstatSync } from 'node:fs';
import path from 'node:path';
import { pathBelow } from '../../policy/path-below';

/** Throws if the way from the rig to `file` has a link. One that came with a clone may lead anywhere. */
export function refuseLinks(rig: string, file: string): void {
  for (let step = file; pathBelow(rig, step); step = path.dirname(step)) {
    if (lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new Error(`${step} is a link, and a rig writes through none.`);
    }
  }
}
