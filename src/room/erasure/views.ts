import type { Position } from '../../ledger/folds/order';

/** What an erasure takes, and what it does besides. It holds none of the erased words. */
export interface ErasureView {
  /** Oldest first. */
  records: ErasedRecord[];
  /** Those whose agent has seen it, and will go on in a new session. */
  conversations: { scope: string; title?: string; isBusy: boolean }[];
  /** Those whose history begins anew. */
  files: ErasedFile[];
  /** What is ended first, so that it does not run or hold with other words than it had. */
  endings: Ending['kind'][];
  /** Records that hold the text, and keep it. */
  kept: { hash: string; verb: string; reason: string }[];
  /** How many files that recovery had set aside are deleted. */
  setAside: number;
  /** Present if the room is shared, or once was. */
  sharing?: SharedReach;
}

export interface SharedReach {
  /** The room has left, so the erasure reaches no other machine. */
  hasLeft: boolean;
  /** If not, it reaches the database, and the members only once this machine is admitted. */
  isAdmitted: boolean;
  /** How many of the records other members made. */
  ofMembers: number;
  /** How many of those a host made from this home's message, and so will erase with it. */
  ofHosts: number;
  /** Whether all of them are erased elsewhere too. */
  isOwner: boolean;
}

export interface ErasedRecord extends Position {
  verb: string;
  artifact: string;
}

export interface ErasedFile {
  /** Relative to the room's folder. */
  path: string;
  /** The file on disk still holds what is erased. */
  isStillThere: boolean;
  hasConflict: boolean;
}

export interface Ending {
  kind: 'message' | 'shell' | 'rule' | 'watch';
  id: string;
}
