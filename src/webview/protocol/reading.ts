// What the rows of a conversation ask of the editor.
import * as z from 'zod';

const scope = z.string();
const ordinal = z.number().int().positive().optional();

export const readingRequestSchema = z.discriminatedUnion('type', [
  /** `path` is absolute or relative to the agent's folder. Lines and columns count from 1. */
  z.object({
    type: z.literal('openFile'),
    scope,
    path: z.string(),
    line: ordinal,
    endLine: ordinal,
    column: ordinal,
  }),
  z.object({
    type: z.literal('openDiff'),
    scope,
    path: z.string(),
    oldText: z.string().nullable(),
    newText: z.string(),
  }),
  z.object({
    type: z.literal('openOutput'),
    scope,
    call: z.string(),
    /** Selects an occurrence of the text, after `ordinal` others. */
    sought: z.object({ text: z.string(), ordinal: z.int().nonnegative() }).optional(),
  }),
  z.object({ type: z.literal('copy'), scope, text: z.string() }),
  z.object({ type: z.literal('readTheme'), scope, name: z.string() }),
]);

export type ReadingRequest = z.infer<typeof readingRequestSchema>;

export interface ReadingAnswers {
  openFile: undefined;
  openDiff: undefined;
  openOutput: undefined;
  copy: undefined;
  /** `rules` is absent if the theme's file is out of the host's reach. */
  readTheme: { rules?: TokenRule[] };
}

/** How a colour theme paints the tokens of some TextMate scopes. */
export interface TokenRule {
  scope?: string | string[];
  settings: { foreground?: string };
}
