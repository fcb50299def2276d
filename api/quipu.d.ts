/**
 * What other VS Code extensions can read of Quipu. Copy this file into your project: it imports
 * nothing.
 *
 *     const extension = vscode.extensions.getExtension<QuipuExtension>('quipu.quipu');
 *     const quipu = (await extension?.activate())?.getApi(1);
 *
 * Version 1 only grows: expect new methods, new optional fields and new kinds of rows. Every answer
 * is a copy. Times are milliseconds since 1970. Texts may be an agent's, so show them as text.
 */
export interface QuipuExtension {
  /** Throws for a version that the installed Quipu does not have. */
  getApi(version: 1): QuipuApi;
}

/** A room is named by the path of its workspace folder. A call about any other rejects. */
export interface QuipuApi {
  readonly version: 1;
  /** The folders of this window in which Quipu has been used. */
  rooms(): Promise<string[]>;
  room(folder: string): Promise<Room>;
  /** The requests that wait for the owner, oldest first. */
  approvals(folder: string): Promise<Approval[]>;
  /** The latest rows of a conversation, or those before a page's `earlier`. */
  transcript(folder: string, conversation: string, earlier?: string): Promise<TranscriptPage>;
  /** Undefined if the room has no such turn. */
  turn(folder: string, turn: string): Promise<Turn | undefined>;
  /** The notes that the room's agents share, oldest first, whatever has become of them. */
  knowledge(folder: string): Promise<Note[]>;
  /** A record and all that led to it, newest first, back to the prompt. `record` is a whole hash. */
  why(folder: string, record: string): Promise<Cause[]>;
  /** Why a line is in a file. `file` is absolute or starts from the folder, and lines count from 1. */
  whyLine(folder: string, file: string, line: number): Promise<LineStep[]>;
  /** Some answer about this room may have changed, or it came or went. At most ten a second. */
  onDidChange(listener: (change: Change) => unknown): Disposable;
}

export interface Change {
  readonly folder: string;
}

export interface Disposable {
  dispose(): void;
}

export interface Room {
  folder: string;
  /** The team in the owner's order, then former agents, then those that run knots. */
  agents: Agent[];
  conflicts: Conflict[];
}

export interface Agent {
  id: string;
  name: string;
  /** Such as `claude`. */
  type: string;
  /** Where it works. */
  folder: string;
  /** A `former` agent was removed or imported, and its conversations can only be read. */
  standing: 'member' | 'former' | 'knot';
  presence: 'waiting' | 'working' | 'error' | 'idle' | 'stopped';
  /** What it says that it is doing. */
  status?: string;
  /** Most recently opened first. */
  conversations: Conversation[];
}

export interface Conversation {
  id: string;
  /** Absent until the first message. */
  title?: string;
  /** When it was opened. */
  time: number;
  activity: 'idle' | 'working' | 'waiting';
  isArchived: boolean;
}

export interface Conflict {
  /** Absolute. */
  file: string;
  line: number;
}

/** A call by the two parts of its name in the panel, as in `Bash(npm test)`. */
export interface Call {
  tool: string;
  argument: string;
}

export interface Approval extends Call {
  /** Also the id of the call's row. */
  id: string;
  conversation: string;
  /** The permission rule that asks. */
  rule: string;
  time: number;
}

export interface TranscriptPage {
  /** Oldest first. */
  rows: Row[];
  /** Give this to `transcript` for the page before. Absent at the start of the conversation. */
  earlier?: string;
}

export type Row = MessageRow | TextRow | CallRow | EndingRow;

export interface RowBase {
  id: string;
  /** The hash to ask `why` about. */
  record: string;
  time: number;
  /** The agent no longer knows of it. */
  isRewound: boolean;
}

export interface MessageRow extends RowBase {
  kind: 'message';
  text: string;
  /** Who speaks, if not the owner. */
  from?: string;
  /** The turn that it opens. Absent if it was carried over from another conversation. */
  turn?: string;
}

export interface TextRow extends RowBase {
  /** A reply and a thought are Markdown. `other` is a plan, a notice or the like, in plain words. */
  kind: 'reply' | 'thought' | 'other';
  text: string;
}

export interface CallRow extends RowBase, Call {
  kind: 'call';
  status: 'running' | 'waiting' | 'denied' | 'completed' | 'failed' | 'abandoned';
  /** Both ends of a long one. */
  output: string;
}

export interface EndingRow extends RowBase {
  kind: 'ending';
  turn: string;
  outcome: Outcome;
  /** Why it failed, or why a reply was cut short. */
  detail?: string;
}

export type Outcome = 'replied' | 'stopped' | 'failed' | 'interrupted';

export interface Turn {
  id: string;
  conversation: string;
  /** `dropped`: the owner took its message out of the queue. */
  status: 'queued' | 'running' | 'dropped' | Outcome;
  /** So far, from its message to its ending. */
  rows: Row[];
}

export interface Note {
  id: string;
  /** The hash to ask `why` about. */
  record: string;
  time: number;
  author: Author;
  /** Absent if it was erased. */
  body?: string;
  key?: string;
  /** The ids of notes. */
  derivedFrom: string[];
  /** Agents are given only those that are `live` or in `conflict`. */
  standing:
    'live' | 'conflict' | 'stale' | 'replaced' | 'overridden' | 'rewound' | 'erased' | 'imported';
  /** Present if it, or a note that it derives from, has been invalidated. */
  staleness?: Staleness;
}

export interface Staleness {
  /** The id of the note that was invalidated. */
  source: string;
  by: Author;
  time: number;
  /** Absent if it was erased. */
  reason?: string;
}

export interface Author {
  /** An agent can be called anything, so go by `role`. */
  name: string;
  /** `owner`, `human` or `agent`. */
  role: string;
}

export interface Cause {
  record: string;
  time: number;
  /** Such as `tool.approved`. */
  verb: string;
  /** A name to show. */
  author: string;
  /** What the author does, to follow the name. Empty if they only speak. The wording may change. */
  deed: string;
  /** What is said, or a call's output. A long one is cut short. */
  quote: string;
}

export interface LineStep {
  /** The wording may change. */
  sentence: string;
  /** The words of a prompt. */
  quote?: string;
  /** Absent for what no one record says, such as that Quipu does not know. */
  record?: string;
}
