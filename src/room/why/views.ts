import type { Hash } from '../../ledger/record';

/** Why a line is in a file. */
export interface LineAnswer {
  /** Relative to the room's folder. */
  path: string;
  /** From 1. */
  line: number;
  /** Absent if the rules deny reading the file. */
  text?: string;
  /** The edit that the line comes from with all that led to it, then what has happened to it since. */
  steps: Step[];
}

export interface Step {
  /** A `note` has no record of its own to go on from. */
  kind: 'edit' | 'call' | 'approval' | 'prompt' | 'choice' | 'note';
  sentence: string;
  /** The words of a prompt. */
  quote?: string;
  /** Whether it is about a later edit, which only moved, reformatted or restored the line. */
  isLater?: boolean;
  record?: { hash: Hash; time: number };
  /** Where a conversation shows it. */
  row?: { scope: string; id: string };
  /** For an edit: the name that the file had then. */
  path?: string;
}
