import type { Tracked } from '../surroundings';

/** Which files a program would look inside. */
export interface Search {
  /** Absolute. A file among them is read whatever the other fields say. */
  roots: string[];
  skipsHidden?: boolean;
  /** The ignore files that it honours, weakest first. `.gitignore` counts only in a repository. */
  ignoreFiles?: string[];
  followsLinks?: boolean;
  /** It reads files that git tracks, and no others. */
  tracked?: Tracked;
  /**
   * Its own filters, given the way from the root with forward slashes. `take` overrides
   * `skipsHidden` and `ignoreFiles`, as ripgrep's globs do; undefined leaves it to them.
   */
  filter?: (way: string, isFolder: boolean) => 'take' | 'skip' | undefined;
  /** How to leave out files of these names, such as "Add --exclude=.env". */
  advise: (names: string[]) => string;
}
