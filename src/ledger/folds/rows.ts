import type { Attachment } from '../attachment';
import type { Call, Diff } from '../call';
import type { Source, Speaker } from '../discord-patches';
import type { ChangedFile, InboxNote } from '../files/patches';
import type { StaleFlag } from '../knowledge/note';
import type { Question, Values } from '../question';
import type { Patch, Place, PlanStep } from '../verbs';
import type { Position } from './order';

/** One item of a conversation, as every surface shows it. */
export type Row =
  | MessageRow
  | TextRow
  | PlanRow
  | ToolRow
  | QuestionRow
  | ShellRow
  | NoticeRow
  | DraftRow
  | RewindRow
  | EndingRow;

interface RowBase {
  id: string;
  /** Rows are shown in this order. Its hash names the record to ask "why?" about. */
  position: Position;
  /** The agent no longer knows of it. */
  isRewound?: boolean;
}

export interface MessageRow extends RowBase {
  kind: 'message';
  text: string;
  /** Who speaks, if not the owner: the names of other agents, or "Startup prompt". */
  from?: string;
  /** Present if it is from someone whom the owner has admitted. `from` then has their name. */
  speaker?: Speaker;
  /** Present if it was written in Discord. */
  source?: Source;
  /** It tells what watches have seen. */
  isFired?: boolean;
  /** Their texts are cut to a preview. */
  attachments: Attachment[];
  /** It waits for the turn before it to end. */
  isQueued: boolean;
  /** The owner took it out of the queue, so it is no part of the conversation. */
  isDropped: boolean;
  /** It was still queued when its turn was ended, so the agent never got it. */
  isUnsent?: boolean;
}

export interface TextRow extends RowBase {
  /** A `quote` is what the agent reports as the user's words. */
  kind: 'reply' | 'thought' | 'quote';
  /** Markdown from the agent. */
  text: string;
}

export interface PlanRow extends RowBase {
  kind: 'plan';
  steps: PlanStep[];
}

export type ToolStatus = 'running' | 'waiting' | 'denied' | 'completed' | 'failed' | 'abandoned';

export interface ToolRow extends RowBase {
  kind: 'tool';
  call: Call;
  status: ToolStatus;
  /** The rule that judged the call; absent if it has not come to the gate. */
  rule?: string;
  /** The part of the call that the rule is about, such as `Read(.env)` for `cat .env`. */
  subject?: string;
  /** Present if it ran without passing the gate: what `rule` would have said. */
  bypassed?: 'allow' | 'ask' | 'deny';
  /** Present if the owner was asked. */
  approval?: Approval;
  /** Both ends of a long output. The ledger has all of it. */
  output: string;
  isAbridged?: boolean;
  /** What the agent says it changed; before that, what it proposed. */
  diffs: Diff[];
  /** What Quipu saw it change on disk, if anything. */
  changes?: FileChanges;
}

export interface FileChanges {
  /** The first of them. The counts are of all. */
  files: FileChange[];
  count: number;
  uncertainCount: number;
  cannotUndoCount: number;
}

/** Its paths are relative to the room's folder. */
export interface FileChange extends Omit<ChangedFile, 'edit' | 'change' | 'movedTo'> {
  change: ChangedFile['change'] | 'renamed';
}

export interface QuestionRow extends RowBase, Question {
  kind: 'question';
  scope: string;
  status: 'open' | 'answered' | 'declined' | 'withdrawn';
  values?: Values;
}

/** A command that the owner ran with `!`. */
export interface ShellRow extends RowBase {
  kind: 'shell';
  scope: string;
  command: string;
  output: string;
  /** Absent while it runs. */
  end?: Patch<'shell.ended'>;
  /** `pending`: once it has ended, its result goes with the next prompt. */
  delivery: 'pending' | 'sent' | 'discarded';
}

/** Something that Quipu has to say, in plain text. */
export interface NoticeRow extends RowBase {
  kind: 'notice';
  text: string;
  /** What a primer says of it, if anything. */
  told?: Record<string, string>;
}

/** What has become of lines that the agent wrote. */
export interface DraftRow extends RowBase, InboxNote {
  kind: 'draft';
  /** Whether the agent has been told. */
  isDelivered: boolean;
}

/** The owner put the conversation, its edits or both back to an earlier point. */
export interface RewindRow extends RowBase {
  kind: 'rewind';
  /** What was done, as a sentence. */
  text: string;
  movesConversation: boolean;
  /** How many files it changed. */
  fileCount: number;
  /** What it took away is still away. */
  canBringBack: boolean;
}

export interface EndingRow extends RowBase {
  kind: 'ending';
  /** The artifact of the turn. */
  turn: string;
  outcome: 'replied' | 'stopped' | 'failed' | 'interrupted';
  /** Why it failed, or why a reply was cut short. Plain text. */
  detail?: string;
  /** The turn in which Quipu goes on by itself, to tell the agent why it was denied. */
  next?: string;
  /** The message was still queued, so the agent never got it. */
  isUnsent: boolean;
  /** Absent if the turn never ran, or was interrupted. */
  attribution?: Attribution;
  /** How many files the turn changed, if any. */
  fileCount?: number;
  /** The names that the owner has given to the point after this turn, if any. */
  checkpoints?: string[];
  /** The invalidations that the reply rests on, if any. */
  staleFlags?: StaleFlag[];
}

/** Where a reply came from. An author is `owner`, `quipu`, or the names of other agents. */
export interface Attribution {
  /** The row that opened the turn: a message, or Quipu's notice. All the turn's rows follow it. */
  opening: RowBase;
  author: string;
  /** Present for a guest's message. `author` then has their id. */
  speaker?: Speaker;
  /** Present if the message was written in Discord. */
  source?: Source;
  /** When the message was written. */
  time: number;
  toolCount: number;
  /** `call` is the id of the tool's row. */
  answers: { call: string; outcome: 'allowed' | 'denied'; author: string; place: Place }[];
}

export interface Approval {
  /** The artifact of the call, which names the request in a `settle` command. */
  id: string;
  scope: string;
  call: Call;
  /** The rule that asks. */
  rule: string;
  /** The rules that "Always allow" offers. Empty if no allow rule would stop the asking. */
  proposals: string[];
  /** Present if the turn goes back to someone other than the owner. */
  guest?: Speaker;
  /** When the owner was asked. */
  time: number;
  /** Absent while the request is open. */
  settlement?: Settlement;
}

export type Settlement =
  | { outcome: 'allowed' | 'denied'; place: Place; reason?: string; time: number }
  | { outcome: 'cancelled'; reason: string; time: number };
