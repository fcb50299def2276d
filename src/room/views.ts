import type { Obstacle, StartStep } from '../agents/obstacle';
import { compare } from '../ledger/folds/order';
import type { Approval, Row } from '../ledger/folds/rows';
import type { RememberedRule } from '../ledger/folds/permissions';

export type { RememberedRule };
export type { Obstacle, SignInMethod } from '../agents/obstacle';

export interface RoomView {
  folder: string;
  agents: AgentView[];
  /** Open requests, oldest first. */
  approvals: Approval[];
  /** Oldest first. */
  remembered: RememberedRule[];
  /** What is malformed or ignored in the permission settings, as sentences. */
  ruleProblems: string[];
  /** Why records cannot be saved just now, such as a full disk. */
  trouble?: string;
}

export interface AgentView {
  id: string;
  name: string;
  type: string;
  /** Most recently opened first. */
  conversations: ConversationView[];
}

export interface ConversationView {
  scope: string;
  /** Absent until the first message. */
  title?: string;
  /** `waiting`: a request is open, which it can also be after its turn was interrupted. */
  activity: 'idle' | 'working' | 'waiting';
  /** Whether Stop has a turn to end. */
  hasTurn: boolean;
  agent: AgentState;
}

/** The state of the process behind a conversation: the one thing here that is not a fold. */
export type AgentState =
  | { state: 'stopped' }
  /** `steps` holds each one so far, the current one last. */
  | { state: 'starting'; steps: (StartStep & { since: number })[] }
  /** `warnings` say what weakens this agent's gate. */
  | { state: 'ready'; warnings: string[] }
  | { state: 'blocked'; obstacle: Obstacle };

/**
 * A watcher gets one `reset` with the latest rows, then a batch of the other kinds about once a
 * frame. A batch is in no order: rows are placed by `position`.
 */
export type TranscriptChange =
  | { type: 'reset'; rows: Row[]; hasEarlier: boolean }
  /** Adds the row, or replaces the one with its id. */
  | { type: 'row'; row: Row }
  /** Adds to the text of a reply or thought. */
  | { type: 'text'; id: string; text: string };

/** Rows that did not change keep their identity. */
export function applyChanges(rows: Row[], changes: TranscriptChange[]): Row[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  for (const change of changes) {
    switch (change.type) {
      case 'reset':
        byId.clear();
        change.rows.forEach((row) => byId.set(row.id, row));
        break;
      case 'row':
        byId.set(change.row.id, change.row);
        break;
      case 'text': {
        const row = byId.get(change.id);
        if (row?.kind === 'reply' || row?.kind === 'thought') {
          byId.set(row.id, { ...row, text: row.text + change.text });
        }
        break;
      }
    }
  }
  return [...byId.values()].sort((a, b) => compare(a.position, b.position));
}
