// What the composer asks of the editor.
import { z } from 'zod';
import { draftAttachmentSchema, type DraftAttachment } from '../../ledger/attachment';

const scope = z.string();

export const writingRequestSchema = z.discriminatedUnion('type', [
  /** A part that is absent stays as it is. */
  z.object({
    type: z.literal('saveDraft'),
    scope,
    text: z.string().optional(),
    attachments: z.array(draftAttachmentSchema).optional(),
  }),
]);

export type WritingRequest = z.infer<typeof writingRequestSchema>;

export interface WritingAnswers {
  saveDraft: undefined;
}

export interface SavedDraft {
  text: string;
  attachments: DraftAttachment[];
}

/** What a command of the editor wants done in the composer, besides focusing it. */
export interface ComposerTarget {
  kind: 'composer';
}
