// What the composer asks of the editor.
import * as z from 'zod';
import type { Library, Prompt } from '../../room/prompts/setting';
import { draftAttachmentSchema, type DraftAttachment } from '../../ledger/attachment';

export type { Library, Prompt };

const scope = z.string();

export const writingRequestSchema = z.discriminatedUnion('type', [
  /** A part that is absent stays as it is. */
  z.object({
    type: z.literal('saveDraft'),
    scope,
    text: z.string().optional(),
    attachments: z.array(draftAttachmentSchema).optional(),
  }),
  /** What `@query` may stand for, best first. */
  z.object({ type: z.literal('findMentions'), scope, query: z.string() }),
  /** Makes an attachment of a file or folder that was dragged from the editor. */
  z.object({ type: z.literal('resolveDrop'), scope, uri: z.string(), acceptsImages: z.boolean() }),
  z.object({ type: z.literal('listPrompts'), scope }),
  /** Fills in a prompt's variables for this conversation's agent. */
  z.object({ type: z.literal('expandPrompt'), scope, text: z.string() }),
  z.object({ type: z.literal('managePrompts'), scope }),
  z.object({ type: z.literal('reportFocus'), scope, isFocused: z.boolean() }),
]);

export type WritingRequest = z.infer<typeof writingRequestSchema>;

export interface WritingAnswers {
  saveDraft: undefined;
  findMentions: Mention[];
  resolveDrop: DraftAttachment;
  listPrompts: Library;
  expandPrompt: string;
  managePrompts: undefined;
  reportFocus: undefined;
}

export interface SavedDraft {
  text: string;
  attachments: DraftAttachment[];
}

export interface Mention {
  label: string;
  detail: string;
  attachment: DraftAttachment;
}

/** What a command of the editor wants done in the composer, besides focusing it. */
export interface ComposerTarget {
  kind: 'composer';
  opensPrompts?: boolean;
  /** The command has sent a message for the user, so the view goes to its answer. */
  hasSent?: boolean;
}
