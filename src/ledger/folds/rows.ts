import type { Call, Diff } from '../call';
import type { Place, PlanStep } from '../verbs';
import type { Position } from './order';

/** One item of a conversation, as every surface shows it. */
export type Row = MessageRow | TextRow | PlanRow | ToolRow | NoticeRow | EndingRow;

interface RowBase {
  id: string;
  /** Rows are shown in this order. Its hash names the record to ask "why?" about. */
  position: Position;
}

export interface MessageRow extends RowBase {
  kind: 'message';
  text: string;
  /** It waits for the turn before it to end. */
  isQueued: boolean;
}

export interface TextRow extends RowBase {
  kind: 'reply' | 'thought';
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
  /** The start of the output. The ledger has `outputLength` characters of it. */
  output: string;
  outputLength: number;
  /** What the agent says it changed; before that, what it proposed. */
  diffs: Diff[];
}

/** Something that Quipu has to say, in plain text. */
export interface NoticeRow extends RowBase {
  kind: 'notice';
  text: string;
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
  /** When the owner was asked. */
  time: number;
  /** Absent while the request is open. */
  settlement?: Settlement;
}

export type Settlement =
  | { outcome: 'allowed' | 'denied'; place: Place; reason?: string; time: number }
  | { outcome: 'cancelled'; reason: string; time: number };
