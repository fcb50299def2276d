// All that crosses between the extension host and a panel. The panel imports only the types.
import { z } from 'zod';
import type { Approval } from '../ledger/folds/rows';
import type { Result } from '../room/commands';
import type { ConversationView, TranscriptChange } from '../room/views';

const scope = z.string();

/**
 * Narrower than the room's commands on purpose. A panel shows what agents wrote, so it names
 * neither a program to run nor the place that an answer is recorded as coming from.
 */
const conversationRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('send'), scope, text: z.string() }),
  z.object({ type: z.literal('stop'), scope }),
  z.object({ type: z.literal('retry'), scope }),
  z.object({ type: z.literal('install'), scope }),
  z.object({ type: z.literal('signIn'), scope, method: z.string() }),
  z.object({
    type: z.literal('settle'),
    scope,
    approval: z.string(),
    decision: z.enum(['allow', 'deny']),
    reason: z.string().optional(),
    remember: z
      .object({ rules: z.array(z.string()), for: z.enum(['conversation', 'room']) })
      .optional(),
  }),
  z.object({ type: z.literal('consent'), scope, launch: z.string(), isAccepted: z.boolean() }),
  z.object({
    type: z.literal('earlierRows'),
    scope,
    before: z.object({ time: z.number(), hash: z.string() }),
  }),
]);

const shortcutSchema = z.enum([
  'newConversation',
  'newConversationWith',
  'openFolder',
  'openSettings',
  'retryRoom',
  'showLog',
]);

export const panelMessageSchema = z.discriminatedUnion('type', [
  /** Sent by each new page, which knows nothing yet. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('draft'), scope, text: z.string() }),
  z.object({ type: z.literal('shortcut'), shortcut: shortcutSchema }),
  z.object({ type: z.literal('request'), id: z.number(), request: conversationRequestSchema }),
]);

export type PanelMessage = z.infer<typeof panelMessageSchema>;
export type ConversationRequest = z.infer<typeof conversationRequestSchema>;
/** A button that stands for one of the editor's commands. */
export type Shortcut = z.infer<typeof shortcutSchema>;
export type Answer<Type extends ConversationRequest['type']> = Result<Type>;

export type HostMessage =
  | { type: 'screen'; screen: Screen }
  /** The saved draft, sent ahead of a conversation's first screen. */
  | { type: 'draft'; scope: string; text: string }
  | { type: 'transcript'; scope: string; changes: TranscriptChange[] }
  | { type: 'focus'; target: FocusTarget }
  | { type: 'answer'; id: number; answer: unknown }
  | { type: 'refusal'; id: number; message: string };

export type FocusTarget = { kind: 'composer' } | { kind: 'approval'; approval: string };

export type Screen =
  | { kind: 'noFolder' }
  | { kind: 'opening' }
  | { kind: 'unavailable'; folderName: string; cause: string; isHeld: boolean }
  | { kind: 'welcome' }
  | ConversationScreen;

export interface ConversationScreen {
  kind: 'conversation';
  folder: string;
  agentName: string;
  conversation: ConversationView;
  /** This conversation's open requests, oldest first. */
  approvals: Approval[];
  ruleProblems: string[];
  trouble?: string;
}
