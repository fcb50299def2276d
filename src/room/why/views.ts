import type { Position } from '../../ledger/folds/order';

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
  /** A `choice` is the owner's in a conflict. A `note` is what no one record says. */
  kind: 'edit' | 'call' | 'approval' | 'prompt' | 'choice' | 'note';
  sentence: string;
  /** The words of a prompt. */
  quote?: string;
  /** Whether it is about a later edit, which only moved, reformatted or restored the line. */
  isLater?: boolean;
  record?: Position;
  /** Where a conversation shows it. */
  row?: { scope: string; id: string; position: Position };
  /** For an edit: the name that the file had then. */
  path?: string;
}
