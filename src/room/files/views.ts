/** Who made an edit. */
export interface Writer {
  /** An agent's name, "You" for the owner, or "An outside edit". */
  name: string;
  agent?: string;
  scope?: string;
}

export interface DraftView {
  /** A, B and so on, by hash. */
  letter: string;
  hash: string;
  /** The id of its first hunk, by which it is known again when the other drafts change. */
  hunk: string;
  writers: Writer[];
  /** Both ends of a long one. `readConflict` has all of it. Empty if the draft deletes the lines. */
  text: string;
  /** False if `text` only describes it, as for a binary file. */
  isText: boolean;
  /** Whether the file holds it meanwhile. */
  isShown: boolean;
}

export interface ConflictView {
  /** Changes whenever its drafts do, so that nobody chooses between drafts that they have not seen. */
  id: string;
  /** Relative to the room's folder. */
  path: string;
  /** Absolute. */
  file: string;
  /** Where it begins in the file, from 1. */
  line: number;
  drafts: DraftView[];
  /** False if no draft is text. */
  canWrite: boolean;
}
