import * as z from 'zod';
import type { PastSession } from '../../agents/contract';
import type { Obstacle } from '../../agents/obstacle';
import type { DraftAttachment } from '../../ledger/attachment';

const errand = {
  /** One of the room's agents. Without it, `agentType` or the default type in the room's folder. */
  agent: z.string().optional(),
  agentType: z.string().optional(),
  /** Any name that is not in use, by which `cancelErrand` can end the command. */
  errand: z.string().optional(),
};
const sessionId = z.string();

/** The commands about sessions that an agent already has. Each runs its program for a moment. */
export const sessionCommandSchemas = [
  z.object({ type: z.literal('listSessions'), ...errand }),
  /** Opens a conversation that goes on in the session, unless the session has one already. */
  z.object({ type: z.literal('resumeSession'), ...errand, sessionId }),
  /** Answers with an attachment for a message to any agent, and records nothing. */
  z.object({ type: z.literal('digestSession'), ...errand, sessionId }),
  z.object({ type: z.literal('cancelErrand'), errand: z.string() }),
] as const;

export interface SessionResults {
  listSessions: Outcome<SessionList>;
  resumeSession: Outcome<{ scope: string; isNew: boolean }>;
  digestSession: Outcome<Digest>;
}

export type Outcome<Value> =
  | { outcome: 'done'; value: Value }
  | { outcome: 'blocked'; obstacle: Obstacle }
  | { outcome: 'cancelled' };

export interface SessionList {
  /** Absolute. */
  folder: string;
  /** Newest first. */
  sessions: SessionView[];
  /** The agent has more than these. */
  hasMore: boolean;
}

export interface SessionView extends PastSession {
  title: string;
  /** The conversation of this room that it belongs to. */
  scope?: string;
}

export interface Digest {
  attachment: Extract<DraftAttachment, { kind: 'text' }>;
  /** What the attachment says of this itself, as a sentence. */
  leftOut: string;
}
