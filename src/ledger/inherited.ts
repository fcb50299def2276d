import * as z from 'zod';
import { attachmentSchema } from './attachment';
import { callSchema, diffSchema } from './call';

/** A row that a conversation has taken over from another. It is history, and decides nothing. */
export const inheritedRowSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('message'),
    text: z.string(),
    attachments: z.array(attachmentSchema),
    from: z.string().optional(),
  }),
  z.object({ kind: z.enum(['reply', 'thought', 'quote']), text: z.string() }),
  z.object({
    kind: z.literal('notice'),
    text: z.string(),
    /** What a primer says of it, if anything. */
    told: z.record(z.string(), z.string()).optional(),
  }),
  z.object({
    kind: z.literal('tool'),
    call: callSchema,
    status: z.enum(['denied', 'completed', 'failed', 'abandoned']),
    output: z.string(),
    diffs: z.array(diffSchema),
  }),
]);

export type InheritedRow = z.infer<typeof inheritedRowSchema>;
