import type { ShellParser } from './shell/syntax';

export interface FolderEntry {
  name: string;
  type: 'file' | 'folder' | 'link';
}

/** All that the policy may know of the machine. Paths are absolute, and nothing here throws. */
export interface Surroundings {
  /** The folder that the agent works in. */
  folder: string;
  /** The user's home folder. */
  home: string;
  quipuHome: string;
  /** Resolves links and `..` in the order that the system would, also for a missing file. */
  realPath: (file: string) => string;
  /** What is there, following links. */
  typeOf: (file: string) => 'file' | 'folder' | undefined;
  /** Empty for what is not a readable folder. */
  list: (folder: string) => Promise<FolderEntry[]>;
  readText: (file: string) => Promise<string | undefined>;
  /** The files under `folder` that git tracks, or that may differ from HEAD. Empty outside git. */
  trackedFiles: (folder: string, which: 'all' | 'changed') => Promise<string[]>;
  shellParser: () => Promise<ShellParser>;
}
