// What the rows of a conversation ask of the editor.
import { z } from 'zod';

const scope = z.string();

export const readingRequestSchema = z.discriminatedUnion('type', [
  /** `path` is absolute or relative to the room's folder. Lines and columns count from 1. */
  z.object({
    type: z.literal('openFile'),
    scope,
    path: z.string(),
    line: z.number().optional(),
    endLine: z.number().optional(),
    column: z.number().optional(),
  }),
  z.object({ type: z.literal('copy'), scope, text: z.string() }),
]);

export type ReadingRequest = z.infer<typeof readingRequestSchema>;

export interface ReadingAnswers {
  openFile: undefined;
  copy: undefined;
}
