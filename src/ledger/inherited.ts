import * as z from 'zod';
import { attachmentSchema } from './attachment';
import { callSchema, diffSchema } from './call';

/** A row that a fork or a move has brought into a conversation. It is history, and decides nothing. */
export const inheritedRowSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('message'),
    text: z.string(),
    attachments: z.array(attachmentSchema),
    from: z.string().optional(),
  }),
  z.object({ kind: z.enum(['reply', 'thought', 'quote', 'notice']), text: z.string() }),
  z.object({
    kind: z.literal('tool'),
    call: callSchema,
    status: z.enum(['denied', 'completed', 'failed', 'abandoned']),
    output: z.string(),
    diffs: z.array(diffSchema),
  }),
]);

export type InheritedRow = z.infer<typeof inheritedRowSchema>;
