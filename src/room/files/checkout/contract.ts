import type { Disposable } from '../../../common/emitter';
import type { Log } from '../../../common/log';
import type { Snapshot } from '../../../ledger/files/snapshot';

export interface CheckoutSite {
  /** A real path, as are all the paths of a checkout. */
  folder: string;
  /** A private folder of the room, outside the workspace. */
  scratch: string;
  env: NodeJS.ProcessEnv;
  log: Log;
  /** Whether the rules deny reading the file. Its bytes are then not even held in memory. */
  isDenied: (file: string) => Promise<boolean>;
}

export interface Change {
  file: string;
  /** What it held at the last `takeChanges` that named it, or else at the start. Absent if unknown. */
  earlier?: Snapshot;
}

/** Git has put other files in place, as by a checkout, merge, rebase, pull or hard reset. */
export interface Switch {
  /** A branch, or the short hash of a detached HEAD. */
  from: string;
  to: string;
  /** How many files differ between the two. */
  fileCount: number;
}

export interface Changes {
  /** Files that may differ from `earlier`, without those that only the switch has changed. */
  files: Change[];
  switched?: Switch;
}

/** One folder on disk that agents work in: which of its files count, and which have changed. */
export interface Checkout {
  /** False for `.git`, ignored files and build output. Needs no `watch`. */
  tracks(file: string): Promise<boolean>;
  /**
   * What git is in the middle of in the repository that holds the file, which may be a nested one.
   * Synchronous, so that a write can follow it at once. Needs no `watch`.
   */
  gitWork(file: string): 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'checkout' | undefined;
  /** Starts watching, once. Resolves when every later change will be noticed. It never rejects. */
  watch(): Promise<void>;
  /** Fires when there may be changes to take. */
  onDidChange(listener: () => void): Disposable;
  /** Every change to a tracked file that was made before this call and has not been taken yet. */
  takeChanges(): Promise<Changes>;
  /** Why changes may go unnoticed here, as a sentence for the owner. */
  readonly trouble: string | undefined;
  close(): Promise<void>;
}
