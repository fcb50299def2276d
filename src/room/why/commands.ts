import * as z from 'zod';
import type { LineAnswer } from './views';

/** These only read. */
export const whyCommandSchemas = [
  /** `file` is absolute. `text` is what the asker sees, if that is not what is on disk. */
  z.object({
    type: z.literal('whyLine'),
    file: z.string(),
    line: z.int().positive(),
    text: z.string().optional(),
  }),
  /** `path` and `edit` are those of a step in an answer. */
  z.object({ type: z.literal('readEdit'), path: z.string(), edit: z.string() }),
] as const;

export interface WhyResults {
  whyLine: LineAnswer;
  /** The file as the edit's author saw it, and as they left it. */
  readEdit: { before: string; after: string };
}
