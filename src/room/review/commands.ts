import * as z from 'zod';
import type { ChangedTurn, ChangeList, FileChanges, Preview } from './views';

/** Whose edits are reviewed: those of one turn, conversation, agent, or taking of offers. */
export const subjectSchema = z.union([
  z.object({ turn: z.string() }),
  z.object({ scope: z.string() }),
  z.object({ agent: z.string() }),
  z.object({ take: z.string() }),
]);

/** Without `hunks`, all of the subject's in that file, but for those that have been kept. */
const partSchema = z.object({ path: z.string(), hunks: z.array(z.string()).optional() });

const subject = subjectSchema;
/** Without `parts`, every file. Half of a rename brings the other half with it. */
const selection = { subject, parts: z.array(partSchema).optional() };
const direction = z.enum(['undo', 'redo']);

export const reviewCommandSchemas = [
  /** The latest turns that have changed files, newest first. */
  z.object({ type: z.literal('listChangedTurns') }),
  /** Folds no file. */
  z.object({ type: z.literal('listChanges'), subject }),
  z.object({ type: z.literal('readChanges'), subject, paths: z.array(z.string()) }),
  z.object({ type: z.literal('keepChanges'), ...selection }),
  /** Changes nothing. */
  z.object({ type: z.literal('previewReversal'), ...selection, direction }),
  /** Does what the preview with that `token` has shown, or else nothing. */
  z.object({ type: z.literal('reverseChanges'), ...selection, direction, token: z.string() }),
] as const;

export type Subject = z.infer<typeof subjectSchema>;
export type Part = z.infer<typeof partSchema>;

export interface ReviewResults {
  listChangedTurns: { turns: ChangedTurn[] };
  listChanges: ChangeList;
  readChanges: { files: FileChanges[] };
  previewReversal: Preview;
  /** The other direction on `parts` takes it back. `delays` has the files that are not written yet. */
  reverseChanges: { parts: Part[]; delays: { path: string; reason: string }[] };
}
