import { pathOfArtifact } from '../files/patches';
import { positionOf, type Position } from '../folds/order';
import { signerOf } from '../members/roles';
import type { Entry, Hash } from '../record';
import { leadsOutside, whyUnsafe } from './unsafe-path';
import { Worktrees } from './worktrees';

/** Whether a link on this machine leads a path out of the room's folder, or into `.git`. */
export type LinkCheck = (path: string) => boolean;

interface Stray {
  home: string;
  position: Position;
  paths: string[];
}

/** Members' records about a file that is neither in the room's folder nor in their own worktrees. */
export class Strays {
  readonly #found = new Map<Hash, Stray>();
  readonly #worktrees = new Worktrees();

  constructor(private readonly isLinkedOut?: LinkCheck) {}

  get all(): Stray[] {
    return [...this.#found.values()];
  }

  /** Entries may come in any order. Answers whether `all` has changed. */
  add(entry: Entry): boolean {
    const count = this.#found.size;
    if (entry.synced && this.#worktrees.learn(entry)) {
      this.all
        .filter((stray) => this.#isExplained(stray))
        .forEach(({ position }) => this.#found.delete(position.hash));
    } else if (entry.synced && /^(file|offers):/.test(entry.target.artifact)) {
      const paths = pathsIn(entry).filter((path) =>
        whyUnsafe(path) ? leadsOutside(path) : this.isLinkedOut?.(path),
      );
      const stray = { home: signerOf(entry), position: positionOf(entry), paths };
      if (!this.#isExplained(stray)) {
        this.#found.set(entry.hash, stray);
      }
    }
    return this.#found.size !== count;
  }

  #isExplained({ home, paths }: Stray): boolean {
    return paths.every((path) => this.#worktrees.hold(home, path));
  }
}

function pathsIn({ verb, target, patch }: Entry): string[] {
  // It repeats the path of the record that was refused.
  if (verb === 'offer.dismissed') {
    return [];
  }
  const { movedFrom, movedTo } = (patch ?? {}) as Record<string, unknown>;
  return [pathOfArtifact(target.artifact), movedFrom, movedTo].filter(
    (path) => typeof path === 'string',
  );
}
