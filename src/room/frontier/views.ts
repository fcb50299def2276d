import type { Position } from '../../ledger/folds/order';
import type { Preview } from '../review/views';

/** Its files and stops are those of the conversation's own edits. */
export interface RewindPreview extends Preview {
  /** How many turns the agent will forget, and how many rewound ones it gets back. */
  forgottenTurns: number;
  restoredTurns: number;
  /** False if the conversation stands there already, or only files go back. */
  movesConversation: boolean;
}

export interface Checkpoint {
  name: string;
  /** The turn that it follows. */
  turn: string;
  at: Position;
  /** When it was named. */
  time: number;
  /** It lies in a rewound part, which a return to it brings back. */
  isRewound: boolean;
}

export interface HandOverPreview {
  /** In characters: what the next agent will be told, and the most that it could be. */
  size: number;
  budget: number;
  /** What it will not be told, as a sentence. */
  leftOut: string;
}
