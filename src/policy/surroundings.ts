import type { ShellParser } from './shell/syntax';

export interface FolderEntry {
  name: string;
  type: 'file' | 'folder' | 'link';
}

/** Revisions as the agent wrote them. A `difference` with only one is against the files on disk. */
export interface Comparison {
  kind: 'commits' | 'difference' | 'since-fork';
  revisions: string[];
}

/** All the files that git tracks, those that may differ from HEAD, or those that a patch holds. */
export type Tracked = 'all' | 'changed' | Comparison;

/** Untracked files, chosen as `git clean` chooses them. */
export interface Untracked {
  ignored: 'not' | 'too' | 'only';
  /** Patterns as in `.gitignore`, which count even where the ignore files do not. */
  alsoIgnored: string[];
  pathspecs: string[];
}

/** All that the policy may know of the machine. Paths are absolute, and nothing here throws. */
export interface Surroundings {
  /** The folder that the agent works in. */
  folder: string;
  /** The user's home folder. */
  home: string;
  quipuHome: string;
  /** The variables that agents start with: Quipu's own, and those that the user gives each type. */
  environments: Partial<Record<string, string>>[];
  /** Resolves links and `..` in the order that the system would, also for a missing file. */
  realPath: (file: string) => string;
  /** What is there, following links. */
  typeOf: (file: string) => 'file' | 'folder' | undefined;
  /** Empty for what is not a readable folder. */
  list: (folder: string) => Promise<FolderEntry[]>;
  readText: (file: string) => Promise<string | undefined>;
  /** Those under `folder`. All of them if git cannot tell which differ, and none outside git. */
  trackedFiles: (folder: string, which: Tracked) => Promise<string[]>;
  untrackedFiles: (folder: string, which: Untracked) => Promise<string[]>;
  shellParser: () => Promise<ShellParser>;
}
