import type { BlockState } from '../../ledger/files/blocks';
import type { ChangedFile } from '../../ledger/files/patches';

export interface ChangedTurn {
  turn: string;
  /** The agent's name. */
  author: string;
  /** Its beginning. */
  prompt: string;
  time: number;
  fileCount: number;
}

export interface ChangeList {
  /** The agent's name. */
  author: string;
  /** The beginning of a turn's prompt, or a conversation's title. */
  topic?: string;
  /** By path. A file that the subject has created and deleted again is left out. */
  files: ListedFile[];
}

export interface ListedFile extends Pick<
  ChangedFile,
  'path' | 'change' | 'movedFrom' | 'movedTo' | 'isUncertain'
> {
  /** Absolute. */
  file: string;
}

export interface FileChanges {
  path: string;
  /** The file without the subject's edits, and as it is. Words in brackets stand for a binary one. */
  before: string;
  now: string;
  /** Whether it is there, as text that an editor can open. */
  isText: boolean;
  blocks: BlockView[];
  /** Why the disk does not hold `now`. */
  delay?: string;
}

export interface BlockView {
  /** Names it in a `Part`. */
  hunks: string[];
  state: BlockState;
  /** Its place in `now`, from 1, and how many lines it has there. */
  line: number;
  lineCount: number;
  /** In lines, net. */
  added: number;
  removed: number;
  /** Its first line with words, or what it does to the file as a whole. */
  summary: string;
  /** The names of those who have changed its lines since, or whose drafts are against it. */
  others: string[];
  /** It happened while the agent's call ran, but something else may have done it. */
  isUncertain: boolean;
  /** False where the bytes were not kept. */
  canUndo: boolean;
}

export interface Preview {
  token: string;
  /** Exactly those that will change. */
  files: PreviewedFile[];
  /** What will be left as it is. */
  stops: StopView[];
}

export interface PreviewedFile {
  path: string;
  /** Absolute. */
  file: string;
  change: ChangedFile['change'];
  blockCount: number;
  now: string;
  after: string;
}

export interface StopView {
  path: string;
  line: number;
  /** A sentence, which names whoever is in the way. */
  reason: string;
}
