// All that crosses between the extension host and a panel. The panel imports only the types.
import * as z from 'zod';
import type { Position } from '../../ledger/folds/order';
import type { Approval, QuestionRow } from '../../ledger/folds/rows';
import type { OutgoingMessage } from '../../room/peers/views';
import type { ConflictView, ConversationView, TranscriptChange, WatchView } from '../../room/views';
import { fileRequestSchema, type FileAnswers, type FileRequest } from './files';
import { readingRequestSchema, type ReadingAnswers, type ReadingRequest } from './reading';
import type { Reply } from './reply';
import { rewindRequestSchema, type RewindAnswers, type RewindRequest } from './rewind';
import { roomRequestSchema, type RoomAnswers, type RoomRequest } from './room';
import {
  writingRequestSchema,
  type ComposerTarget,
  type SavedDraft,
  type WritingAnswers,
  type WritingRequest,
} from './writing';

const requestSchema = z.discriminatedUnion('type', [
  roomRequestSchema,
  readingRequestSchema,
  writingRequestSchema,
  fileRequestSchema,
  rewindRequestSchema,
]);

const shortcutSchema = z.enum([
  'getStarted',
  'newConversation',
  'newConversationWith',
  'openFolder',
  'openSettings',
  'resolveConflict',
  'retryRoom',
  'showLog',
  'switchConversation',
  'tryDemo',
]);

export const panelMessageSchema = z.discriminatedUnion('type', [
  /** Sent by each new page, which knows nothing yet. */
  z.object({ type: z.literal('ready') }),
  /** Answers each `transcript` message, so that the host sends them no faster than they arrive. */
  z.object({ type: z.literal('received') }),
  z.object({ type: z.literal('focused') }),
  /** Follows `focused` once there is a click or a key. */
  z.object({ type: z.literal('used') }),
  z.object({ type: z.literal('shortcut'), shortcut: shortcutSchema }),
  z.object({ type: z.literal('request'), id: z.number(), request: requestSchema }),
]);

export type PanelMessage = z.infer<typeof panelMessageSchema>;
export type ConversationRequest =
  RoomRequest | ReadingRequest | WritingRequest | FileRequest | RewindRequest;
/** A request as the host gets it: of a room's command, only the type and scope are checked yet. */
export type UncheckedRequest = z.infer<typeof requestSchema>;
/** A button that stands for one of the editor's commands. */
export type Shortcut = z.infer<typeof shortcutSchema>;
export type Answer<Type extends ConversationRequest['type']> = (RoomAnswers &
  ReadingAnswers &
  WritingAnswers &
  FileAnswers &
  RewindAnswers)[Type];

export type HostMessage =
  /** Heads the parcel that goes out while the page loads, and again once it is ready. */
  | { type: 'headStart' }
  /** `tab` is the address that the page of an editor tab keeps, to be restored by. */
  | { type: 'screen'; screen: Screen; tab?: { room: string; scope: string } }
  /** The saved draft, ahead of a conversation's first screen. Later, the parts changed elsewhere. */
  | { type: 'draft'; scope: string; draft: Partial<SavedDraft> }
  | { type: 'transcript'; scope: string; changes: TranscriptChange[] }
  | { type: 'focus'; target: FocusTarget }
  | Reply;

export type FocusTarget =
  | ComposerTarget
  | { kind: 'approval'; approval: string }
  | { kind: 'conflict'; conflict: string }
  /** Scrolls to a row, which is at `position` or after it. With `sought`, Find opens on that text. */
  | { kind: 'row'; id: string; position: Position; sought?: string }
  | { kind: 'find' };

export type Screen =
  | { kind: 'noFolder' }
  | { kind: 'opening' }
  | { kind: 'unavailable'; folderName: string; cause: string }
  | { kind: 'welcome' }
  /** A tab has lost its conversation: with `folder`, because that has left the window. */
  | { kind: 'gone'; folder?: string }
  | ConversationScreen;

export interface ConversationScreen {
  kind: 'conversation';
  /** The id of its room. */
  room: string;
  /** The one that the agent works in. */
  folder: string;
  agentId: string;
  agentName: string;
  /** Whether the agent is Quipu's own scripted one. */
  isDemo?: boolean;
  /** Those of all the room's agents, by their ids. */
  agentNames: Record<string, string>;
  /** Present if it runs on another member's machine. */
  host?: Host;
  isRemoved: boolean;
  canRewind: boolean;
  /** How many messages for the agent the loop guard holds. */
  heldMessages: number;
  conversation: ConversationView;
  /** This conversation's open requests, oldest first. */
  approvals: Approval[];
  questions: QuestionRow[];
  watches: WatchView[];
  /** The first of those that have a draft of this conversation's, and how many there are. */
  conflicts: ConflictView[];
  conflictCount: number;
  ruleProblems: string[];
  trouble?: string;
}

/** The member whose machine a conversation runs on. */
export interface Host {
  name: string;
  /** Absent if messages can be sent to it. */
  whyReadOnly?: string;
  waitsFor?: 'approval' | 'answer';
  outgoing: OutgoingMessage[];
}
