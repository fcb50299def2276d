// What conflict cards, lists of changed files and stale flags ask of the editor.
import * as z from 'zod';

const scope = z.string();
const conflict = z.string();
/** Its letter. */
const draft = z.string();

export const fileRequestSchema = z.discriminatedUnion('type', [
  /** `path` is relative to the room's folder, in which the agent need not work. */
  z.object({ type: z.literal('openRoomFile'), scope, path: z.string(), line: z.int().positive() }),
  z.object({
    type: z.literal('reviewChanges'),
    scope,
    turn: z.string(),
    path: z.string().optional(),
  }),
  z.object({ type: z.literal('showNote'), scope, id: z.string() }),
  z.object({ type: z.literal('takeDraft'), scope, conflict, draft }),
  z.object({ type: z.literal('compareDraft'), scope, conflict, draft }),
  z.object({ type: z.literal('writeResolution'), scope, conflict }),
]);

export type FileRequest = z.infer<typeof fileRequestSchema>;

export type FileAnswers = Record<FileRequest['type'], undefined>;
