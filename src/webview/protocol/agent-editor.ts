// All that crosses between the extension host and the agent editor. The page imports only the types.
import * as z from 'zod';
import { agentDetailsSchema, COSTS } from '../../ledger/agent';

const purposeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('new') }),
  z.object({ kind: z.enum(['edit', 'fork', 'companion']), agent: z.string() }),
  /** Changes an entry of the bench, and no agent. */
  z.object({ kind: z.literal('bench'), entry: agentDetailsSchema }),
]);

/** The fields as they are typed. One that is hidden keeps its value, for when it shows again. */
const draftSchema = z.object({
  name: z.string(),
  /** Until the user types a name, it is that of the folder. */
  isNameOwn: z.boolean(),
  avatar: z.string(),
  folder: z.string(),
  hasWorktree: z.boolean(),
  branch: z.string(),
  type: z.string(),
  command: z.string(),
  /** Empty for none. */
  persona: z.string(),
  activation: z.enum(['passive', 'active']),
  description: z.string(),
  /** Separated by commas. */
  capabilities: z.string(),
  cost: z.enum(COSTS),
  /** `none`, `custom`, or `library:` and the reference to a prompt. */
  startup: z.string(),
  startupText: z.string(),
  options: z.string(),
});

/** What the page has the editor keep, to be restored by after a reload. */
export const formStateSchema = z.object({
  room: z.string(),
  purpose: purposeSchema,
  draft: draftSchema,
});

export const formMessageSchema = z.discriminatedUnion('type', [
  /** Sent by each new page, which knows nothing yet. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('change'), draft: draftSchema }),
  /** The host judges the draft again, since the page's review may be a keystroke behind. */
  z.object({ type: z.literal('submit') }),
  z.object({ type: z.literal('cancel') }),
  z.object({ type: z.literal('browse') }),
  /** The user is back, and may have made the folder meanwhile. */
  z.object({ type: z.literal('focused') }),
  z.object({ type: z.literal('manage'), library: z.enum(['personas', 'prompts']) }),
]);

export type Purpose = z.infer<typeof purposeSchema>;
export type Draft = z.infer<typeof draftSchema>;
export type FormState = z.infer<typeof formStateSchema>;
export type FormMessage = z.infer<typeof formMessageSchema>;

export type FormNews =
  | { type: 'state'; state: FormState }
  | { type: 'review'; review: Review; progress: Progress }
  | { type: 'browsed'; folder: string };

export interface Choice {
  value: string;
  label: string;
}

export interface Note {
  /** A fault keeps the form from being saved. */
  level: 'hint' | 'warning' | 'fault';
  text: string;
}

/** What the host makes of a draft. */
export interface Review {
  title: string;
  /** The label of the primary button. */
  action: string;
  choices: Record<'type' | 'persona' | 'startup', Choice[]>;
  notes: Partial<Record<keyof Draft, Note>>;
  /** Why it cannot be saved. */
  obstacle?: string;
  /** What saving will do. */
  outcome?: string;
}

export type Progress =
  { state: 'editing' } | { state: 'saving' } | { state: 'failed'; cause: string };
