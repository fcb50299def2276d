import path from 'node:path';
import type { Ignore } from 'ignore';
import { pathBelow } from './path-below';

/** The rules of one ignore file, which hold below `folder`. */
export interface IgnoreLayer {
  folder: string;
  rules: Ignore;
}

/**
 * What the last layer that speaks of an entry says. `take` is a line with `!`.
 *
 * An ignored folder around the entry does not count: whoever asks has entered it, because another
 * layer took it back or a search began there.
 */
export function verdictOfLayers(
  layers: IgnoreLayer[],
  entry: string,
  isFolder: boolean,
): 'take' | 'skip' | undefined {
  for (const { folder, rules } of layers.toReversed()) {
    const way = pathBelow(folder, entry) ?? '';
    const { ignored, unignored } = rules.test(isFolder ? `${way}/` : way);
    const isByParent = ignored && way.includes('/') && rules.ignores(`${path.posix.dirname(way)}/`);
    if (unignored || (ignored && !isByParent)) {
      return unignored ? 'take' : 'skip';
    }
  }
  return undefined;
}
