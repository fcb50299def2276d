import type { AgentIdentity } from '../ledger/agent';
import type { Call } from '../ledger/call';
import type { InboxNote } from '../ledger/files/patches';
import { compare } from '../ledger/folds/order';
import type { Approval, QuestionRow, Row, TextRow } from '../ledger/folds/rows';
import type { RememberedRule } from '../ledger/folds/permissions';
import type { PullRequest } from '../ledger/folds/pull-request';
import type { Clash, Loss } from '../ledger/knowledge/rivals';
import type { Report } from '../ledger/members/report';
import type { Usage } from '../ledger/verbs';
import type { AgentState, ConversationView, QueuedMessage } from './conversation-view';
import type { ImportProgress } from './data/commands';
import type { DiscordView, OperatorNote } from './discord/views';
import type { SwitchNews } from './files/switch-news';
import type { ConflictView } from './files/views';
import type { MembersView } from './members/views';
import type { OffersView } from './offers/views';
import type { PeerView } from './peers/views';
import type { RigNews, RigView } from './rig/views';
import type { SharingView } from './sharing/views';
import type { WatchView } from './watches/views';

export type { AgentState, ConversationView, QueuedMessage };
export type { ConflictView, PullRequest, RememberedRule, WatchView };
export type { AgentCommand, AgentControls, Picker } from '../agents/controls';
export type { Obstacle, SignInMethod } from '../agents/obstacle';

export interface RoomView {
  folder: string;
  /** In the owner's order, each followed by its companions. */
  agents: AgentView[];
  /** Those that have been removed. Their conversations can be read, but not added to. */
  formerAgents: AgentView[];
  /** The agents that run knots, with a conversation for each run. */
  knots: AgentView[];
  /** Absent until the room has looked for one. */
  rig?: RigView;
  /** Absent unless Discord is set up for this room. */
  discord?: DiscordView;
  /** Absent unless the room is shared. */
  members?: MembersView;
  /** How syncing stands. Absent unless the room is shared, or is meant to be. */
  sharing?: SharingView;
  /** What has come from the shared room and counts for nothing. Absent if nothing is known to. */
  unverified?: Report;
  /** Absent unless the room is shared, and until its offers have been read. */
  offers?: OffersView;
  /** The other members, in the roster's order. Absent unless the room is shared, or has been. */
  peers?: PeerView[];
  /** Those who have been removed, or all once this folder has left, if they have had an agent. */
  formerPeers?: PeerView[];
  /** Open requests, oldest first. */
  approvals: Approval[];
  /** Open questions, oldest first. */
  questions: QuestionRow[];
  /** Oldest first. */
  watches: WatchView[];
  /** By path, then by line. */
  conflicts: ConflictView[];
  /** Oldest first. */
  remembered: RememberedRule[];
  /** Newest first, and once for each agent that has it. */
  pullRequests: PullRequest[];
  /** Differs whenever the answer to `listNotes` does. Absent while there are no notes. */
  notesRevision?: string;
  /** Notes in conflict that this home’s owner can settle. Absent if there are none. */
  noteClashes?: Clash[];
  /** What is malformed or ignored in the permission settings, as sentences. */
  ruleProblems: string[];
  /** Why records cannot be saved just now, such as a full disk. */
  trouble?: string;
}

/** How an agent stands, over all its conversations. To the room, a shell is always stopped. */
export type Presence = 'waiting' | 'working' | 'error' | 'idle' | 'stopped';

export interface AgentView extends AgentIdentity {
  /** Absolute. */
  folder: string;
  presence: Presence;
  /** Only imported records know it. It is a former agent until the owner restores it. */
  isImported?: boolean;
  /** What it says that it is doing. */
  status?: string;
  /** The files that it has put on show, newest first. */
  markdownFiles: string[];
  /** How many messages from other agents it is yet to get, and how many the loop guard holds. */
  mail: { waiting: number; held: number };
  /** The conversation that it goes on in. Without one, a start opens a new one. */
  current?: string;
  /** Most recently opened first. */
  conversations: ConversationView[];
}

/** Something that has just happened, and that the owner may want to hear of. */
export type News =
  | { type: 'finished'; scope: string }
  | { type: 'failed'; scope: string; detail: string }
  /** The agent ran a call that the rules deny, without passing the gate. */
  | { type: 'breach'; scope: string; call: Call }
  /** The loop guard holds a message from one agent to another. */
  | { type: 'paused'; from: string; to: string }
  | { type: 'markdown'; agent: string; path: string }
  | { type: 'rig'; news: RigNews }
  | { type: 'discord'; note: OperatorNote }
  /** A file has a new edit, or the owner has ruled on one. `file` is its real path. */
  | { type: 'fileChanged'; file: string }
  /** An agent's draft has lost to someone who outranks it. */
  | { type: 'overridden'; scope: string; file: string; note: InboxNote }
  | ({ type: 'noteOverridden' } & Loss)
  | SwitchNews
  | ({ type: 'importing'; id: string } & ImportProgress)
  /** Changes may go unrecorded, or a merge cannot be written. */
  | { type: 'fileTrouble'; message: string };

/**
 * A watcher gets one `reset` with the latest rows, then a batch of the other kinds about once a
 * frame, and a new `reset` after a rewind. A batch is in no order: rows are placed by `position`.
 */
export type TranscriptChange =
  | { type: 'reset'; rows: Row[]; hasEarlier: boolean; usage?: Usage }
  | { type: 'usage'; usage: Usage }
  /** Adds the row, or replaces the one with its id. */
  | { type: 'row'; row: Row }
  /** Adds to the text of a reply, thought or quote. */
  | { type: 'text'; id: string; text: string };

/**
 * A preview's position is from this time on, which no clock reaches. Records are saved in order, so
 * one that is not saved follows all that are.
 */
export const UNSAVED_TIME = 2 ** 52;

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
        if (row && isText(row)) {
          byId.set(row.id, { ...row, text: row.text + change.text });
        }
        break;
      }
      case 'usage':
        break;
    }
  }
  return [...byId.values()].sort((a, b) => compare(a.position, b.position));
}

export function isText(row: Row): row is TextRow {
  return row.kind === 'reply' || row.kind === 'thought' || row.kind === 'quote';
}

export function isFromAgent(change: TranscriptChange): boolean {
  return change.type !== 'row' || change.row.kind !== 'message';
}
