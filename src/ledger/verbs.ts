import * as z from 'zod';
import { agentIdentitySchema } from './agent';
import { attachmentSchema, imageSchema } from './attachment';
import { callSchema, diffSchema } from './call';
import { DATA_PATCHES } from './data-patches';
import { DISCORD_PATCHES, sourceSchema, speakerSchema } from './discord-patches';
import { ERASURE_PATCHES } from './erasure-patches';
import { changedFileSchema, FILE_PATCHES, inboxNoteSchema } from './files/patches';
import { FRONTIER_PATCHES, positionSchema } from './frontier-patches';
import { inheritedRowSchema } from './inherited';
import { KNOWLEDGE_PATCHES } from './knowledge/patches';
import { MEMBER_PATCHES } from './members/patches';
import { OFFER_PATCHES } from './offers/patches';
import { placeSchema } from './place';
import { questionSchema, valuesSchema } from './question';
import { RIG_PATCHES } from './rig-patches';
import { TALK_PATCHES } from './talk-patches';
import { WATCH_PATCHES, watchReportSchema } from './watch-patches';

export { placeSchema };

export const planStepSchema = z.object({
  text: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
});

const segment = z.object({ offset: z.number(), text: z.string() });
const decision = z.object({
  verdict: z.enum(['allow', 'ask', 'deny']),
  rule: z.string(),
  /** The part of the call that the rule is about, such as `Read(.env)` for `cat .env`. */
  subject: z.string().optional(),
  advice: z.string().optional(),
});
const attachments = z.array(attachmentSchema).optional();
/** Whoever it goes back to, if that is not the owner. What it causes asks for all but reads. */
const guest = speakerSchema.optional();
const nothing = z.object({});

/**
 * Every verb with the shape of its patch, grouped by the artifact that it targets.
 * Where a group names several causes, the first are those of its first verb.
 * Stored records outlive this code: add verbs and optional fields, and never change what is here.
 */
export const PATCHES = {
  // agent:<id>
  // Caused by its previous change, and the call that created it.
  /** Adds the agent, changes it, or brings it back. */
  'agent.identity': agentIdentitySchema,
  /** `movedTo` is the folder of the room that it has gone to. */
  'agent.removed': z.object({ movedTo: z.string().optional() }),
  /** The owner has stopped an active agent, which no launch starts until it has been started again. */
  'agent.deactivated': nothing,
  'agent.reactivated': nothing,

  // roster
  // Caused by the order before.
  'roster.ordered': z.object({ agents: z.array(z.string()) }),

  // status:<agent>
  // Caused by the agent's call.
  /** What the agent says that it is doing. Empty for nothing. */
  'status.set': z.object({ status: z.string() }),

  // markdown:<agent>
  // Caused by the agent's call.
  'markdown.displayed': z.object({ path: z.string() }),

  // pull:<agent>/<url>, a pull request that the agent has opened
  // Caused by the call's result or the reply; a removal by the note.
  'pull.noted': z.object({ agent: z.string(), url: z.string() }),
  /** By the owner, or by Quipu a day after it was merged. */
  'pull.removed': z.object({ url: z.string(), isMerged: z.boolean() }),

  // mail:<id>, a message from one agent to another
  // Caused by the agent's call; the others by the message, and the prompt or call that brought it.
  'mail.sent': z.object({
    to: z.string(),
    content: z.string(),
    /** How many turns in a row agents have caused, up to the one that sends it. */
    hops: z.number(),
    isBroadcast: z.boolean().optional(),
    /** The loop guard keeps it back until it is released. */
    isHeld: z.boolean().optional(),
    guest,
  }),
  'mail.released': nothing,
  'mail.delivered': nothing,

  // past:<scope>/<n>
  // Caused by the original if that is in this room, else the conversation's opening.
  'row.inherited': z.object({ row: inheritedRowSchema }),

  // scope:<id>
  // Caused by its previous change; an opening by the agent's identity, a first title by a message.
  'scope.opened': z.object({
    agent: z.string(),
    /** Present when it goes on from a conversation of another agent, or from outside the room. */
    origin: z
      .discriminatedUnion('kind', [
        z.object({ kind: z.literal('fork'), scope: z.string() }),
        z.object({ kind: z.literal('move'), sessionId: z.string().optional() }),
        z.object({ kind: z.literal('hand-over'), scope: z.string() }),
        /** A session that the agent had before Quipu knew of it. */
        z.object({ kind: z.literal('import'), sessionId: z.string().optional() }),
      ])
      .optional(),
  }),
  /** The owner has come back to it, which makes it the one that other agents' messages go to. */
  'scope.resumed': nothing,
  'scope.titled': z.object({ title: z.string() }),
  'scope.archived': z.object({ isArchived: z.boolean() }),
  /** The owner's choice in one of the agent's pickers, such as its model. */
  'scope.configured': z.object({ picker: z.string(), value: z.string() }),

  // rewind:<id>, and the checkpoints of turn:<id>
  // Caused by the conversation's last record; a checkpoint by its turn's.
  ...FRONTIER_PATCHES,

  // erasure:<hash of the erased record>
  // Caused by that record, and its earlier erasures.
  ...ERASURE_PATCHES,

  // image:<hash of its bytes>
  'image.added': imageSchema,

  // file:<path>
  // Caused by the file's latest records, and an agent's call.
  ...FILE_PATCHES,

  // blob:<hash of its bytes>, a file that is not merged by line
  'blob.added': z.object({ data: z.string() }),

  // read:<scope>/<path>
  // Caused by the call that read it.
  /** The conversation's agent has seen the file as of these records. */
  'workspace.read': z.object({ path: z.string(), heads: z.array(z.string()) }),

  // checkout:<id>
  // Caused by the call, if an agent did it.
  /** Git has put other files in place. `folder` is relative to the room's. */
  'workspace.switched': z.object({
    folder: z.string(),
    from: z.string(),
    to: z.string(),
    fileCount: z.number(),
  }),

  // told:<turn>
  /** The conversation's agent has been told of the switches of its checkout, up to that one. */
  'workspace.told': z.object({ upTo: positionSchema }),

  // conflict:<id>
  // Caused by the file's record.
  /** These only say which files to fold when the room opens. The conflicts are computed. */
  'conflict.raised': z.object({ path: z.string() }),
  'conflict.closed': nothing,

  // inbox:<id>
  // Caused by the file's record; a delivery by the prompt or call that brought it.
  'inbox.noted': inboxNoteSchema,
  'inbox.delivered': nothing,

  // note:<id> and told:<turn>
  ...KNOWLEDGE_PATCHES,

  // rig, rig:<name> and strand:<id>
  // Caused by the owner's word before; a strand by the edit or run behind it, else the consent.
  ...RIG_PATCHES,

  // import:<id>
  ...DATA_PATCHES,

  // sharing, sharing:<id> and member:<founding>/<home>
  // Caused by the record before on the same artifact.
  ...MEMBER_PATCHES,

  // offers:<path> and take:<id>
  // Caused by the drafts and the ruling before; a take by its edits.
  ...OFFER_PATCHES,
  // talk:<founding>/<sender>/<host>/<id>
  // Caused by its images; the others by the request.
  ...TALK_PATCHES,

  // watch:<id>
  // Caused by the agent's call and its verdict; the others by the arming.
  ...WATCH_PATCHES,

  // thread:<scope>, and the other artifacts of the Discord bridge
  ...DISCORD_PATCHES,

  // rule:<id>
  // Caused by the request; a revocation by the rule.
  /** An allow rule for the whole room, or for one conversation. */
  'rule.remembered': z.object({ rule: z.string(), scope: z.string().optional() }),
  'rule.revoked': z.object({ rule: z.string() }),

  // launch:<hash of the type and its launch command>
  // Caused by the answer before.
  /** The owner's answer to a launch command in the repository's settings. */
  'launch.decided': z.object({ type: z.string(), command: z.string(), isAccepted: z.boolean() }),

  // session:<turn>
  // Caused by the prompt.
  'session.started': z.object({
    sessionId: z.string(),
    /** Present when the agent had forgotten the conversation: why, and what it was told instead. */
    primed: z
      .object({
        reason: z.string(),
        text: z.string(),
        /** Present if it was the owner's doing. */
        after: z.enum(['rewind', 'hand-over']).optional(),
        /** What the text lacks, as a sentence. */
        leftOut: z.string().optional(),
      })
      .optional(),
  }),

  // turn:<id>
  // Caused by the conversation's latest record; a prompt by its message or by what it takes up;
  // an ending by the prompt and the calls' results.
  'channel.message': z.object({
    text: z.string(),
    attachments,
    place: placeSchema.optional(),
    isStartup: z.boolean().optional(),
    /** Absent for the owner. */
    speaker: speakerSchema.optional(),
    /** A message that is sent again keeps it. */
    source: sourceSchema.optional(),
    /** What the surface tells the agent besides, such as what others have said meanwhile. */
    context: z.string().optional(),
    /** For a speaker that is an agent: how many messages in a row are of such, with this one. */
    hops: z.number().optional(),
    /** For a startup prompt. */
    guest,
  }),
  /** These two are about a message that is still queued. */
  'message.edited': z.object({ text: z.string() }),
  'message.dropped': nothing,
  'turn.prompted': z.object({
    /** Present when the turn has no message of its own, but takes up an earlier turn. */
    again: z
      .object({
        after: z.enum(['failure', 'approval', 'denial', 'retry']),
        text: z.string(),
        attachments,
        context: z.string().optional(),
      })
      .optional(),
    /** Present when Quipu prompts with the standing instructions, other agents' messages or a strand. */
    own: z
      .object({
        text: z.string(),
        /** `from` is the sender's name at the time. */
        mail: z.array(z.object({ from: z.string(), content: z.string() })).optional(),
        /** Present for the prompt of a knot, which has its strand attached. */
        strand: z.object({ attachments: z.array(attachmentSchema) }).optional(),
        watches: z.array(watchReportSchema).optional(),
      })
      .optional(),
    guest,
  }),
  'turn.stopped': z.object({ place: placeSchema }),
  /** `next` is the turn in which Quipu goes on by itself, to tell the agent why it was denied. */
  'turn.replied': z.object({ stopReason: z.string(), next: z.string().optional() }),
  'turn.ended': z.object({
    outcome: z.enum(['stopped', 'failed', 'interrupted']),
    detail: z.string().optional(),
  }),

  // text:<turn>/<n>
  // Caused by the prompt.
  'turn.said': segment,
  'turn.thought': segment,
  /** Words that the agent reports as the user's, although they did not come through Quipu. */
  'turn.quoted': segment,

  // usage:<turn>
  // Caused by the prompt.
  /** Tokens in the context and its size, and what the session has cost so far. */
  'turn.metered': z.object({
    revision: z.number(),
    used: z.number(),
    size: z.number(),
    cost: z.object({ amount: z.number(), currency: z.string() }).optional(),
  }),

  // question:<turn>/<n>
  // Caused by the prompt; the others by the question.
  'question.asked': questionSchema,
  /** Without `values`, the owner declined. */
  'question.answered': z.object({ values: valuesSchema.optional() }),
  'question.withdrawn': nothing,

  // shell:<id>, a command that the owner ran
  // The others are caused by its start.
  'shell.started': z.object({ command: z.string() }),
  'shell.printed': segment,
  'shell.ended': z.object({
    outcome: z.enum(['exited', 'cancelled', 'failed', 'interrupted']),
    exitCode: z.number().optional(),
    /** Why it failed, or what ended it. */
    detail: z.string().optional(),
  }),
  /** Its result went with a prompt. */
  'shell.attached': nothing,
  'shell.discarded': nothing,

  // plan:<turn>
  // Caused by the prompt.
  'turn.planned': z.object({ revision: z.number(), steps: z.array(planStepSchema) }),

  // call:<turn>/<n>
  // Caused by the prompt, then by the call's previous record; `workspace.changed` by its edits.
  'tool.requested': z.object({ call: callSchema }),
  'tool.updated': z.object({ revision: z.number(), call: callSchema }),
  'tool.classified': decision,
  /** `proposals` are the rules that "Always allow" offers. */
  'tool.asked': z.object({ proposals: z.array(z.string()).optional(), guest }),
  'tool.approved': z.object({ place: placeSchema }),
  'tool.denied': z.object({ place: placeSchema, reason: z.string().optional() }),
  /** The request was withdrawn before the owner answered it. */
  'tool.cancelled': z.object({ reason: z.string() }),
  /** The agent ran the call although the gate had not let it through. This is what the rules say. */
  'tool.bypassed': decision,
  'tool.executed': z.object({
    status: z.enum(['completed', 'failed']),
    output: z.string(),
    diffs: z.array(diffSchema),
  }),
  /** The turn ended without the agent reporting a result. */
  'tool.abandoned': nothing,
  /** What Quipu found on disk that the call has changed. A call may have several. */
  'workspace.changed': z.object({ files: z.array(changedFileSchema) }),
};

export type Verb = keyof typeof PATCHES;
export type Patch<V extends Verb> = z.infer<(typeof PATCHES)[V]>;
export type Place = z.infer<typeof placeSchema>;
export type Usage = Omit<Patch<'turn.metered'>, 'revision'>;
export type PlanStep = z.infer<typeof planStepSchema>;
