import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { Bound } from '../../ledger/agent';
import { pathBelow } from '../../policy/path-below';
import type { Workplace } from '../../policy/standpoints';
import { checkoutOf } from './worktree';

/**
 * The bounds of an agent that another creates in `folder`: the creator's own folder and bounds, or
 * their twins in a worktree. Anywhere else the same rules would reach further, so that is refused.
 */
export async function boundsFor(
  creator: Workplace,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<Bound[]> {
  const own = realpathSync.native(creator.folder);
  const wanted = realpathSync.native(folder);
  const [from, to] = await Promise.all(
    [own, wanted].map((each) => checkoutOf(each, env).catch(() => undefined)),
  );
  const isWorktree = from && to?.isWorktree && from.repository === to.repository;
  const twinOf = (each: string): string =>
    isWorktree ? path.join(to.top, path.relative(from.top, each)) : each;
  if (pathBelow(twinOf(own), wanted) === undefined) {
    throw new Error(
      `${folder} is neither inside your own folder nor inside its twin in a worktree. ` +
        'Only the owner can add an agent there.',
    );
  }
  const inherited = [{ folder: own }, ...creator.bounds];
  if (twinOf(own) === own) {
    return inherited;
  }
  // The files that its creator may not touch are still within its reach.
  return inherited.flatMap((bound) => [
    { ...bound, folder: twinOf(bound.folder) },
    { ...bound, isFloor: true },
  ]);
}
