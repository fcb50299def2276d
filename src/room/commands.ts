import * as z from 'zod';
import { draftAttachmentSchema } from '../ledger/attachment';
import { sourceSchema, speakerSchema } from '../ledger/discord-patches';
import { valuesSchema } from '../ledger/question';
import { placeSchema } from '../ledger/verbs';
import { dataCommandSchemas, type DataResults } from './data/commands';
import { discordCommandSchemas, type DiscordResults } from './discord/commands';
import { erasureCommandSchemas, type ErasureResults } from './erasure/commands';
import { fileCommandSchemas, type FileResults } from './files/commands';
import { frontierCommandSchemas, type FrontierResults } from './frontier/commands';
import { historyCommandSchemas, type HistoryResults } from './history/commands';
import { inspectCommandSchemas, type InspectResults } from './inspect/commands';
import { knowledgeCommandSchemas, type KnowledgeResults } from './knowledge/commands';
import { memberCommandSchemas, type MemberResults } from './members/commands';
import { offerCommandSchemas, type OfferResults } from './offers/commands';
import { peerCommandSchemas } from './peers/commands';
import { permissionCommandSchemas, type PermissionResults } from './permissions/commands';
import { reviewCommandSchemas, type ReviewResults } from './review/commands';
import { rigCommandSchemas, type RigResults } from './rig/commands';
import { sessionCommandSchemas, type SessionResults } from './sessions/commands';
import { sharingCommandSchemas, type SharingResults } from './sharing/commands';
import { teamCommandSchemas, type TeamResults } from './team/commands';
import { timelineCommandSchemas, type TimelineResults } from './timeline/commands';
import { watchCommandSchemas, type WatchResults } from './watches/commands';
import { whyCommandSchemas, type WhyResults } from './why/commands';

export type { Hit } from './history/commands';

const scope = z.string();

/** All that a surface can ask of a room. Parse with this what came from outside the process. */
export const commandSchema = z.discriminatedUnion('type', [
  ...teamCommandSchemas,
  ...inspectCommandSchemas,
  ...dataCommandSchemas,
  ...sessionCommandSchemas,
  ...sharingCommandSchemas,
  ...fileCommandSchemas,
  ...rigCommandSchemas,
  ...reviewCommandSchemas,
  ...offerCommandSchemas,
  ...watchCommandSchemas,
  ...whyCommandSchemas,
  ...erasureCommandSchemas,
  ...knowledgeCommandSchemas,
  ...frontierCommandSchemas,
  ...timelineCommandSchemas,
  ...discordCommandSchemas,
  ...memberCommandSchemas,
  ...peerCommandSchemas,
  ...historyCommandSchemas,
  ...permissionCommandSchemas,
  /** Opens a conversation with `agent`, or else with the room's agent of a type, added if need be. */
  z.object({
    type: z.literal('newConversation'),
    agent: z.string().optional(),
    agentType: z.string().optional(),
    /** Leaves out the agent's startup prompt. */
    skipsStartup: z.boolean().optional(),
    /** Whoever it is opened for, if not the owner. The startup prompt then runs on their behalf. */
    speaker: speakerSchema.optional(),
    /** One key opens one conversation with the agent, however often it is sent. */
    key: z.string().optional(),
  }),
  /**
   * Records the message and answers. Its turn starts when those before it have ended, or, in a
   * member's conversation, once that member's machine has taken it.
   */
  z.object({
    type: z.literal('send'),
    scope,
    text: z.string(),
    attachments: z.array(draftAttachmentSchema).optional(),
    place: placeSchema.optional(),
    /** Who speaks, if not the owner. The turn then asks for everything but reads. */
    speaker: speakerSchema.optional(),
    /** A conversation takes each Discord message once, however often it is sent. */
    source: sourceSchema.optional(),
    /** For the agent, after the message. It is recorded, but no conversation shows it. */
    context: z.string().optional(),
  }),
  /** Sends the text and attachments of an earlier message as a new one. */
  z.object({ type: z.literal('sendAgain'), scope, turn: z.string(), place: placeSchema }),
  /** These two fail once the message has left the queue. */
  z.object({ type: z.literal('editQueued'), scope, turn: z.string(), text: z.string() }),
  z.object({ type: z.literal('dropQueued'), scope, turn: z.string() }),
  /** Runs a command of the owner's at once. Its result goes with the next prompt. */
  z.object({ type: z.literal('runShell'), scope, command: z.string() }),
  /** Cancels such a command, or keeps its result from the agent. */
  z.object({ type: z.literal('discardShell'), scope, shell: z.string() }),
  /** Without `values`, declines the agent's question. */
  z.object({
    type: z.literal('answer'),
    scope,
    question: z.string(),
    values: valuesSchema.optional(),
  }),
  /** Sets one of the agent's pickers, now and whenever the conversation resumes. */
  z.object({ type: z.literal('choose'), scope, picker: z.string(), value: z.string() }),
  z.object({ type: z.literal('rename'), scope, title: z.string() }),
  /** A message to an archived conversation brings it back. */
  z.object({ type: z.literal('archive'), scope, isArchived: z.boolean() }),
  /** Ends the running turn, or cancels whatever the agent is doing to start. */
  z.object({ type: z.literal('stop'), scope, place: placeSchema }),
  /** For good. `isMerged` says that Quipu removes it for that reason, and not the owner. */
  z.object({
    type: z.literal('removePullRequest'),
    url: z.string(),
    isMerged: z.boolean().optional(),
  }),
  /** Starts the agent ahead of the first message. What goes wrong shows in its `AgentState`. */
  z.object({ type: z.literal('start'), scope }),
  /** Starts the agent afresh, and sends the last message again if its turn failed. */
  z.object({ type: z.literal('retry'), scope }),
  /** Installs the pinned version of the agent, then retries. */
  z.object({ type: z.literal('install'), scope }),
  /** Runs a sign-in method that needs no terminal, then retries. */
  z.object({ type: z.literal('signIn'), scope, method: z.string() }),
  /** Stops the turn and ends the agent's processes. The conversation can go on later. */
  z.object({ type: z.literal('closeAgent'), scope, place: placeSchema }),
]);

export type Command = z.infer<typeof commandSchema>;
export type CommandOf<Type extends Command['type']> = {
  [Each in Command as Each['type']]: Each;
}[Type];

interface Results
  extends
    DataResults,
    HistoryResults,
    PermissionResults,
    DiscordResults,
    TeamResults,
    InspectResults,
    SessionResults,
    SharingResults,
    RigResults,
    FileResults,
    ErasureResults,
    ReviewResults,
    OfferResults,
    WatchResults,
    WhyResults,
    KnowledgeResults,
    FrontierResults,
    MemberResults,
    TimelineResults {
  newConversation: { scope: string };
  /** `turn` comes back in the turn's `EndingRow`. */
  send: { turn: string };
  sendAgain: { turn: string };
  runShell: { shell: string };
}

export type Result<Type extends Command['type']> = Type extends keyof Results
  ? Results[Type]
  : undefined;

export type Handlers = {
  [Type in Command['type']]: (command: CommandOf<Type>) => Promise<Result<Type>>;
};
