// What the actions on a conversation's rows ask of the editor, which asks the user the rest.
import * as z from 'zod';

const scope = z.string();

const wishSchema = z.discriminatedUnion('kind', [
  /** `text` is that of the owner's message, which the composer then gets. */
  z.object({ kind: z.literal('before'), row: z.string(), text: z.string().optional() }),
  z.object({ kind: z.literal('retry'), turn: z.string() }),
  z.object({ kind: z.literal('edit'), turn: z.string(), text: z.string() }),
  z.object({ kind: z.literal('checkpoint'), name: z.string() }),
  z.object({ kind: z.literal('bringBack'), rewind: z.string(), isFilesOnly: z.boolean() }),
]);

export const rewindRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('goBack'), scope, wish: wishSchema }),
  z.object({ type: z.literal('setCheckpoint'), scope, turn: z.string() }),
]);

/** One of the ways in which the user can ask for a rewind. */
export type Wish = z.infer<typeof wishSchema>;
export type RewindRequest = z.infer<typeof rewindRequestSchema>;

export interface RewindAnswers {
  /** Not done if the user has declined, or if there was nothing to do. */
  goBack: { isDone: boolean };
  setCheckpoint: undefined;
}
