import type { AgentControls } from '../agents/controls';
import type { Obstacle, StartStep } from '../agents/obstacle';
import type { Attachment } from '../ledger/attachment';
import type { MessageRow } from '../ledger/folds/rows';

export interface ConversationView {
  scope: string;
  /** Absent until the first message. */
  title?: string;
  /** When it was opened. */
  time: number;
  isArchived: boolean;
  /** `waiting`: a question is open, or a request, which it can also be after its turn has ended. */
  activity: 'idle' | 'working' | 'waiting';
  /** Whether Stop has a turn to end. */
  hasTurn: boolean;
  /** The messages that wait for a turn to end or a request to be answered, oldest first. */
  queue: QueuedMessage[];
  agent: AgentState;
}

export interface QueuedMessage extends Pick<MessageRow, 'speaker' | 'source'> {
  turn: string;
  text: string;
  /** Their texts are cut to a preview. */
  attachments: Attachment[];
}

/** The state of the process behind a conversation: the one thing here that is not a fold. */
export type AgentState =
  | { state: 'stopped' }
  /** `steps` holds each one so far, the current one last. */
  | { state: 'starting'; steps: (StartStep & { since: number })[] }
  /** `warnings` say what weakens its gate. One that dozes has no process until it is needed. */
  | {
      state: 'ready';
      warnings: string[];
      whyNoTools?: string;
      controls: AgentControls;
      isDozing?: boolean;
    }
  | { state: 'blocked'; obstacle: Obstacle };
