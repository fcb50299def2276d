import path from 'node:path';
import type { Checkout } from '../contract';
import { stampOf, statsOf, textOf } from '../disk';
import { parseSettings, type Settings } from './settings';

export type GitWork = ReturnType<Checkout['gitWork']>;

export interface Reading {
  input?: string;
  env?: NodeJS.ProcessEnv;
  /** By default the top of the repository. */
  folder?: string;
}

/** What git prints. Undefined if it fails or is not installed. */
export type Reader = (
  args: string[],
  reading: Reading & { folder: string },
) => Promise<Buffer | undefined>;

/** An older lock was left behind by a git that died. */
const STALE_LOCK_MS = 60_000;

/** A rebase comes first, because it picks and merges on its way. */
const SIGNS_OF_WORK: [string, GitWork][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** One working tree of git's. It is only ever read. */
export class Repository {
  /** Holds what linked worktrees share, such as the configuration. */
  readonly commonDir: string;
  #settings: { stamp: string; value: Promise<Settings> } | undefined;

  constructor(
    readonly top: string,
    readonly gitDir: string,
    private readonly reader: Reader,
  ) {
    this.commonDir = path.resolve(gitDir, textOf(this.own('commondir')).trim());
  }

  /** The path of one of git's own files, such as `HEAD`. */
  own(name: string): string {
    return path.join(this.gitDir, name);
  }

  stamp(...names: string[]): string {
    return names.map((name) => stampOf(statsOf(this.own(name)))).join();
  }

  /** Milliseconds since git wrote one of its own files. Infinite if there is none. */
  ageOf(name: string): number {
    return Math.abs(Date.now() - (statsOf(this.own(name))?.mtimeMs ?? Infinity));
  }

  work(): GitWork {
    const sign = SIGNS_OF_WORK.find(([name]) => statsOf(this.own(name)));
    return sign?.[1] ?? (this.isLocked() ? 'checkout' : undefined);
  }

  isLocked(): boolean {
    return this.ageOf('index.lock') < STALE_LOCK_MS;
  }

  read(args: string[], reading: Reading = {}): Promise<Buffer | undefined> {
    return this.reader(args, { folder: this.top, ...reading });
  }

  /** The output of a command that was given `-z`. */
  async fields(args: string[], reading?: Reading): Promise<string[] | undefined> {
    return (await this.read(args, reading))?.toString().split('\0').slice(0, -1);
  }

  settings(): Promise<Settings> {
    const stamp = stampOf(statsOf(path.join(this.commonDir, 'config')));
    if (this.#settings?.stamp !== stamp) {
      this.#settings = {
        stamp,
        value: this.fields(['config', '--list', '-z']).then(parseSettings),
      };
    }
    return this.#settings.value;
  }
}
